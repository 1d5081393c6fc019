#include "analyses/syntax/Logs.h"

#include "analyses/syntax/Lexer.h"
#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace memlint {

static std::string removeColours(StringRef line) {
  std::string plain;
  while (!line.empty()) {
    size_t size = getColourCodeSize(line);
    if (size == 0)
      plain += line.front();
    line = line.drop_front(std::max<size_t>(size, 1));
  }
  return plain;
}

/// The first line of what LLVM, libc, Python or a shell prints for a crash.
static bool startsCrash(StringRef line) {
  return llvm::any_of(std::array{"PLEASE submit a bug report", "Stack dump",
                                 "LLVM ERROR: ", "UNREACHABLE executed",
                                 "Assertion failed: ", "terminate called ",
                                 "Traceback (most recent call last)",
                                 "Segmentation fault", "Aborted"},
                      [&](StringRef start) { return line.starts_with(start); });
}

static bool isSeverity(StringRef word) {
  return llvm::is_contained({"error", "warning", "remark", "note"}, word);
}

LogKind classifyLogLine(StringRef text, Offset position, Offset &reach) {
  constexpr size_t maxPlaceBytes = 512;
  StringRef line = text.substr(position, maxPlaceBytes);
  constexpr StringRef jsonTimes = "[\n{\"wall\"",
                      jsonUserTimes = "[\n{\"user\"";
  reach = std::max<Offset>(
      reach, position + (line.starts_with("[") ? jsonTimes.size() : 0));
  if (line.starts_with(jsonTimes) || line.starts_with(jsonUserTimes))
    return LogKind::Report;

  line = line.take_front(line.find_first_of("\r\n{@"));
  reach = std::max<Offset>(reach, position + line.size());
  if (line.starts_with("===-----") || line.starts_with("Pass Manager with ") ||
      line.starts_with("Operations encountered:"))
    return LogKind::Report;
  if (startsCrash(line))
    return LogKind::Message;
  if (!line.contains(": "))
    return LogKind::None;
  // `place: error: message`, where the place may be missing.
  std::string plain = removeColours(line);
  auto [place, rest] = StringRef(plain).split(": ");
  bool isMessage =
      isSeverity(place) ||
      (!place.contains("//") &&
       ((rest.contains(": ") && isSeverity(rest.split(": ").first)) ||
        rest.contains(": Assertion `")));
  return isMessage ? LogKind::Message : LogKind::None;
}

bool isQuotedInLog(StringRef text, Offset logBegin, Offset position,
                   Offset &reach) {
  constexpr size_t maxEndingBytes = 64;
  std::string before =
      removeColours(text.slice(logBegin, position).take_back(maxEndingBytes));
  if (StringRef(before).rtrim().ends_with("see current operation:"))
    return true;

  // An excerpt has a line below it that holds only a caret.
  size_t begin = std::min(text.find('\n', position), text.size());
  size_t end = std::min(text.find('\n', begin + 1), text.size());
  reach = std::max<Offset>(reach, end);
  StringRef below = text.slice(begin, end);
  return below.contains('^') &&
         StringRef(removeColours(below)).trim(" \t\r\n~") == "^";
}

} // namespace memlint
