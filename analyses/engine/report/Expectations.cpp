#include "analyses/engine/report/Expectations.h"

#include "analyses/parse/Advice.h"
#include "analyses/text/Lines.h"

using namespace llvm;

namespace memlint {

std::vector<TextEdit> announceError(const SourceText &text,
                                    const Finding &shown) {
  Finding error = removeAdvice(shown);
  std::string newline = getNewline(text, 0);

  std::vector<TextEdit> edits;
  auto announce = [&](StringRef kind, TextRange range, StringRef message) {
    Offset start = text.getLineRange(text.getLine(range.begin)).begin;
    SharedText before = text.share({start, std::max(start, range.begin)});
    if (before.text.consume_front("\xEF\xBB\xBF"))
      start += 3;
    StringRef indent = before.text.drop_back(before.text.ltrim(" \t").size());
    edits.push_back({{start, start},
                     (indent + "// expected-" + kind + " @below {{" +
                      message.split('\n').first + "}}" + newline)
                         .str()});
  };
  announce("error", error.range, error.message);
  for (const Note &note : error.notes)
    if (!note.origin)
      announce("note", note.range, note.message);
  return edits;
}

} // namespace memlint
