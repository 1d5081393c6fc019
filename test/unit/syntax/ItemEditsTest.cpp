#include "analyses/syntax/ItemEdits.h"

#include "analyses/syntax/Layout.h"
#include "test/fuzz/Describe.h"
#include "test/unit/engine/LargeFunctions.h"

#include <gmock/gmock.h>

namespace memlint {
namespace {

TEST(ItemEdits, TakesOnlyLinesThatLeaveTheRestAsItWas) {
  std::string text = "func.func @f(%a: !t) {\n" + programs::ballast +
                     "  my.first\n  my.op %a[#map] @g\n  return\n}";
  SourceFile file(text);
  auto takes = [&](llvm::StringRef old, const std::string &typed) {
    Offset begin = text.rfind(old.str());
    TextRange range{begin, Offset(begin + old.size())};
    SourceText edited(applyEdits(text, {{range, typed}}));
    return editBody(*file.getLayout().items[0],
                    {range, Offset(typed.size() - old.size())},
                    edited.share({0, edited.size()})) != nullptr;
  };
  EXPECT_TRUE(takes("my.op", "my.other (%a) : !t // why\n  my.op"));
  for (const char *typed : {"(", "}", "#new", "@h", "// memlint: ignore\n",
                            "\nfunc.func @e()", "\n// -----\n"})
    EXPECT_FALSE(takes("my.op", typed)) << typed;
  EXPECT_FALSE(takes("#map", ""));
  EXPECT_FALSE(takes("return\n}", "return\n} "));
}

TEST(ItemEdits, RandomEditsMatchAFreshSplit) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    programs::LargeFunctionEditor editor(seed);
    SourceFile file(editor.makeFile());
    for (unsigned step = 0; step < 12; ++step)
      for (const TextEdit &edit : editor.makeEdits(file.getText())) {
        file = file.withEdit(edit);
        ASSERT_EQ(describe(file), describe(SourceFile(file.getText().str())))
            << "seed " << seed << ", step " << step;
      }
  }
}

} // namespace
} // namespace memlint
