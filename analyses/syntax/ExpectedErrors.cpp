#include "analyses/syntax/ExpectedErrors.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Regex.h"

namespace memlint {

/// The line that `@+1`, `@-2`, `@above` or `@below` means. The last two skip
/// the lines that hold expectations.
static std::optional<unsigned>
readTargetLine(llvm::StringRef &rest, unsigned line,
               const llvm::DenseSet<unsigned> &expectationLines) {
  if (!rest.consume_front("@"))
    return line;
  if (rest.consume_front("unknown"))
    return std::nullopt;
  bool isAbove = rest.consume_front("above");
  if (isAbove || rest.consume_front("below")) {
    while (line != 0 || !isAbove) {
      line += isAbove ? -1 : 1;
      if (!expectationLines.contains(line))
        break;
    }
    return line;
  }
  int distance = 0;
  rest.consume_front("+");
  return rest.consumeInteger(10, distance) ? line : line + distance;
}

ExpectedErrors::ExpectedErrors(const SourceFile &file) : file(file) {
  std::vector<Comment> comments = file.getComments();
  llvm::DenseSet<unsigned> expectationLines;
  for (const Comment &comment : comments)
    if (comment.text.contains("expected-") && comment.text.contains("{{"))
      expectationLines.insert(file.getText().getLine(comment.range.begin));

  for (const Comment &comment : comments) {
    llvm::StringRef rest = comment.text.split("expected-error").second;
    bool hasPatterns = rest.consume_front("-re");
    rest = rest.ltrim();
    std::optional<unsigned> line = readTargetLine(
        rest, file.getText().getLine(comment.range.begin), expectationLines);
    rest = rest.ltrim();
    size_t end = rest.rfind("}}");
    if (rest.starts_with("{{") && end != llvm::StringRef::npos)
      expectations.emplace(line,
                           Expectation{rest.slice(2, end).str(), hasPatterns});
  }
}

static bool matchesPatterns(llvm::StringRef text, llvm::StringRef message) {
  std::string expression;
  while (!text.empty()) {
    auto [literal, rest] = text.split("{{");
    expression += llvm::Regex::escape(literal);
    if (auto [pattern, after] = rest.split("}}"); !pattern.empty())
      expression += ("(" + pattern + ")").str();
    text = rest.split("}}").second;
  }
  return llvm::Regex(expression).match(message);
}

bool ExpectedErrors::covers(const Finding &error) const {
  auto isAnnouncedOn = [&](std::optional<unsigned> line) {
    auto [begin, end] = expectations.equal_range(line);
    return std::any_of(begin, end, [&](const auto &entry) {
      const Expectation &expected = entry.second;
      return expected.hasPatterns
                 ? matchesPatterns(expected.text, error.message)
                 : llvm::StringRef(error.message).contains(expected.text);
    });
  };
  return isAnnouncedOn(file.getText().getLine(error.range.begin)) ||
         isAnnouncedOn(std::nullopt);
}

} // namespace memlint
