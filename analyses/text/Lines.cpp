#include "analyses/text/Lines.h"

using namespace llvm;

namespace memlint {

std::string getIndent(const SourceText &text, Offset offset) {
  constexpr Offset step = 64;
  TextRange line = text.getLineRange(text.getLine(offset));
  std::string indent;
  for (Offset at = line.begin; at < line.end; at += step) {
    std::string part = text.copy({at, std::min(at + step, line.end)});
    size_t code = part.find_first_not_of(" \t");
    indent.append(part, 0, code);
    if (code != std::string::npos)
      break;
  }
  return indent;
}

std::string getNewline(const SourceText &text, unsigned line) {
  if (text.getLineCount() == 1)
    return "\n";
  line = std::min(line, text.getLineCount() - 2);
  return text.copy(
      {text.getLineRange(line).end, text.getLineRange(line + 1).begin});
}

bool startsWith(const SourceText &text, Offset offset, StringRef prefix) {
  auto end = static_cast<Offset>(offset + prefix.size());
  return end <= text.size() && text.copy({offset, end}) == prefix;
}

} // namespace memlint
