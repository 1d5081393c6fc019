// A document made from text in which `|` marks the cursor, and `«...»` ranges.

#ifndef MEMLINT_TEST_UNIT_IDE_SAMPLE_H
#define MEMLINT_TEST_UNIT_IDE_SAMPLE_H

#include "analyses/engine/Document.h"

#include <gmock/gmock.h>

namespace memlint::ide {

struct Marks {
  std::string text;
  Offset cursor = 0;
  std::vector<TextRange> ranges;

  explicit Marks(llvm::StringRef marked) {
    while (!marked.empty()) {
      auto offset = static_cast<Offset>(text.size());
      if (marked.consume_front("|"))
        cursor = offset;
      else if (marked.consume_front("«"))
        ranges.push_back({offset, offset});
      else if (marked.consume_front("»"))
        ranges.back().end = offset;
      else
        text += std::exchange(marked, marked.drop_front()).front();
    }
  }
};

struct Sample : Marks {
  Document document;

  explicit Sample(llvm::StringRef marked)
      : Marks(marked), document(SourceFile(text), {}, {getParser(), 1}) {}

  /// The text with these ranges marked, which makes a failure easy to read.
  std::string mark(llvm::ArrayRef<TextRange> found) const {
    std::vector<TextEdit> edits;
    for (TextRange range : found)
      edits.push_back({range, "«" + range.slice(text).str() + "»"});
    return applyEdits(text, edits);
  }

private:
  static std::shared_ptr<Parser> getParser() {
    static auto parser = std::make_shared<Parser>();
    return parser;
  }
};

} // namespace memlint::ide

#endif // MEMLINT_TEST_UNIT_IDE_SAMPLE_H
