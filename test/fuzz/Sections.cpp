// Splits text, edits it, and compares the result with a fresh split.

#include "analyses/parse/Assembly.h"
#include "analyses/syntax/ExpectedErrors.h"
#include "test/fuzz/Describe.h"
#include "test/fuzz/Require.h"

#include <fuzzer/FuzzedDataProvider.h>

using namespace memlint;

/// Two control bytes stand for text that is long enough to cross the borders of
/// pieces and windows, and to count as a large constant.
static std::string expand(llvm::StringRef bytes, size_t &budget) {
  std::string text;
  for (char byte : bytes) {
    size_t size = byte == 1 ? 2500 : byte == 2 ? largeConstantBytes : 0;
    if (size == 0 || size > budget) {
      text += byte;
      continue;
    }
    budget -= size;
    text += byte == 1 ? std::string(size, ' ')
                      : "dense<\"" + std::string(size, '0') + "\">";
  }
  return text;
}

static void checkUnits(const SourceFile &file, llvm::StringRef text) {
  Offset end = 0;
  for (const Unit &unit : file.getUnits()) {
    require(end <= unit.range.begin && unit.range.size() > 0, "units overlap");
    end = unit.range.end;
    require(file.getSections()[unit.section].range.contains(unit.range),
            "a unit leaves its section");
    require(file.getUnitText(unit).text == unit.range.slice(text),
            "a unit has the wrong text");
    Assembly assembly =
        assemble(file.getLayout(), unit,
                 collectDependencies(file.getLayout(), unit), {});
    require(assembly.unitRange.slice(assembly.text.getText()) ==
                unit.range.slice(text),
            "an assembly lacks its unit");
  }
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider input(data, size);
  size_t budget = 2 * size_t{largeConstantBytes};
  std::vector<std::tuple<uint16_t, uint8_t, uint8_t>> plans(3);
  for (auto &plan : plans)
    plan = {input.ConsumeIntegral<uint16_t>(), input.ConsumeIntegral<uint8_t>(),
            input.ConsumeIntegralInRange<uint8_t>(0, 12)};
  std::string bytes = input.ConsumeRemainingBytesAsString();
  llvm::StringRef rest = bytes;
  std::string text = expand(rest, budget);

  SourceFile file(text);
  for (auto [position, removed, added] : plans) {
    // Counting from the end too reaches what follows a long stretch.
    Offset begin = (position / 2) % (text.size() + 1);
    if (position % 2)
      begin = text.size() - begin;
    TextEdit edit{{begin, std::min<Offset>(text.size(), begin + removed)},
                  expand(rest.take_back(added), budget)};
    rest = rest.drop_back(std::min<size_t>(added, rest.size()));
    text = applyEdits(text, edit);
    file = file.withEdit(edit);
  }

  SourceFile fresh(text);
  require(file.getText().str() == text, "an edit lost text");
  require(describe(file) == describe(fresh), "edits differ from a fresh split");
  checkUnits(file, text);
  for (auto [position, removed, added] : plans) {
    Offset offset = position % (text.size() + 1);
    auto unit = static_cast<ColumnUnit>(removed % 3);
    LineColumn place = file.getText().getPosition(offset, unit);
    require(place == fresh.getText().getPosition(offset, unit) &&
                file.getText().getOffset(place, unit) ==
                    fresh.getText().getOffset(place, unit),
            "an edit moved a position");
    ExpectedErrors(file).covers({Code::ParseError, {offset, offset}, "error"});
  }
  return 0;
}
