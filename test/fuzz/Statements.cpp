// Builds the statements of any text, and runs all that reads them without MLIR.

#include "analyses/parse/Differences.h"
#include "analyses/syntax/Bindings.h"
#include "analyses/text/MappedText.h"
#include "test/fuzz/Require.h"
#include "test/fuzz/TreePrinter.h"

using namespace memlint;
using syntax::Statement;

static void checkNames(const syntax::Tree &tree, bool isUnknown) {
  llvm::StringRef text = tree.getText();
  syntax::Bindings bindings =
      resolveNames(tree, [&](const Statement &) { return isUnknown; });
  for (auto [use, definition] : bindings.definitions)
    require(Lexer(text, use).next().text == Lexer(text, definition).next().text,
            "a name has another's definition");
}

static void checkRespelling(const syntax::Tree &tree,
                            const Statement &statement) {
  llvm::StringRef text = tree.getText();
  syntax::OpText op(tree, statement);
  for (const Difference *row : findDifferences(op[0].getName())) {
    OpEditor editor(tree, op);
    if (!row->respell(editor))
      continue;
    MappedText original;
    original.append(text, {0, static_cast<Offset>(text.size())});
    MappedText respelt = original.withEdits(editor.edits);
    for (Offset offset = 0; offset < respelt.getText().size(); ++offset)
      require(respelt.mapBegin(offset).value_or(0) <= text.size(),
              "a respelt byte comes from nowhere");
  }
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  llvm::StringRef text(reinterpret_cast<const char *>(data), size);
  syntax::KnownStarts starts{{static_cast<Offset>(size / 2)}, size % 4 == 0};
  require(TreePrinter(syntax::Tree(text, starts)).text == text,
          "a corrected tree loses text");
  syntax::Tree tree(text);
  require(TreePrinter(tree).text == text, "the tree loses text");
  checkNames(tree, size % 2);
  tree.walk([&](const Statement &statement, const Statement *) {
    require(tree.findPlace(statement.range.begin).statement == &statement,
            "a statement is not found at its start");
    checkRespelling(tree, statement);
  });
  return 0;
}
