#include "analyses/ide/Markdown.h"

#include "llvm/ADT/StringExtras.h"

#include <algorithm>

using llvm::StringRef;

namespace memlint::ide {

constexpr size_t maxCodeBytes = 2000;

/// A run of backticks that is longer than any in the text.
static std::string makeFence(StringRef text, size_t minLength) {
  size_t longest = 0, run = 0;
  for (char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  std::string fence(std::max(minLength, longest + 1), '`');
  return fence;
}

static std::string shorten(StringRef text) {
  if (text.size() <= maxCodeBytes)
    return text.str();
  size_t end = maxCodeBytes;
  while (end > 0 && (text[end] & 0xC0) == 0x80)
    --end;
  return text.take_front(end).str() + "...";
}

static std::string onOneLine(StringRef text) {
  std::string line = shorten(text);
  std::ranges::replace_if(line, llvm::isSpace, ' ');
  return line;
}

std::string inlineCode(StringRef text) {
  std::string line = onOneLine(text);
  std::string fence = makeFence(line, 1);
  std::string padding = fence.size() > 1 || line.empty() ? " " : "";
  return fence + padding + line + padding + fence;
}

std::string codeBlock(StringRef text) {
  std::string code = shorten(text);
  std::string fence = makeFence(code, 3);
  return fence + "mlir\n" + code + "\n" + fence;
}

std::string escapeProse(StringRef text) {
  std::string escaped;
  for (char c : onOneLine(text)) {
    // With `:`, `.` and `@`, a bare address does not become a link.
    if (StringRef("\\`*_[]()<>&!#|~$:.@").contains(c))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// Code spans keep all that is in them.
static void appendPlainLine(StringRef line, std::string &text) {
  while (!line.empty()) {
    StringRef fence = line.take_while([](char c) { return c == '`'; });
    if (line.consume_front("**"))
      continue;
    if (!fence.empty() && line.drop_front(fence.size()).contains(fence)) {
      auto [code, rest] = line.drop_front(fence.size()).split(fence);
      text += code.trim();
      line = rest;
      continue;
    }
    if (line.size() > 1 && line[0] == '\\' && llvm::isPunct(line[1]))
      line = line.drop_front();
    text += line.front();
    line = line.drop_front();
  }
}

std::string toPlainText(StringRef markdown) {
  std::string text;
  StringRef openFence;
  for (StringRef line : llvm::split(markdown, '\n')) {
    StringRef fence = line.ltrim().take_while([](char c) { return c == '`'; });
    if (openFence.empty() ? fence.size() >= 3 && line.count('`') == fence.size()
                          : line.trim() == openFence) {
      openFence = openFence.empty() ? fence : "";
      continue;
    }
    if (openFence.empty())
      appendPlainLine(line, text);
    else
      text += line;
    text += '\n';
  }
  return StringRef(text).trim().str();
}

} // namespace memlint::ide
