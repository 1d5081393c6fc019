#include "analyses/syntax/SuppressionComment.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace memlint {

std::optional<SuppressionComment> parseSuppressionComment(StringRef comment) {
  auto getRange = [&](StringRef part) {
    auto begin = static_cast<Offset>(part.data() - comment.data());
    return TextRange{begin, static_cast<Offset>(begin + part.size())};
  };

  StringRef rest = comment;
  size_t slashes = 0;
  do {
    slashes = comment.find("//", getRange(rest).begin);
    if (slashes == StringRef::npos)
      return std::nullopt;
    rest = comment.drop_front(slashes).ltrim('/').ltrim();
  } while (!rest.consume_front("memlint:"));

  SuppressionComment result;
  result.range = getRange(comment.drop_front(slashes).rtrim());
  rest = rest.ltrim();
  if (!rest.consume_front("ignore"))
    return result;
  result.coversFile = rest.consume_front("-file");
  rest = rest.ltrim();
  size_t close = rest.find(']');
  if (!rest.starts_with("[") || close == StringRef::npos)
    return result;

  result.range.end = getRange(rest.take_front(close + 1)).end;
  for (StringRef name : split(rest.slice(1, close), ','))
    if (!name.trim().empty())
      result.names.push_back(getRange(name.trim()));
  return result;
}

} // namespace memlint
