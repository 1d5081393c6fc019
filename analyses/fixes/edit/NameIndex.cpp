#include "analyses/fixes/edit/NameIndex.h"

#include "analyses/syntax/OpText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace memlint {

bool isNameCharacter(char c) {
  return isAlnum(c) || StringRef("_$.-").contains(c);
}

NameIndex::NameIndex(const ParsedUnit &unit) : unit(unit) {
  StringRef text = unit.getText();
  DenseSet<StringRef> seen;
  for (char sigil : {'%', '^'}) {
    for (size_t at = text.find(sigil); at != StringRef::npos;
         at = text.find(sigil, at + 1)) {
      StringRef spelling = text.substr(
          at, 1 + text.substr(at + 1).take_while(isNameCharacter).size());
      if (seen.insert(spelling).second)
        spellings.push_back(spelling);
      if (sigil == '%')
        placesByToken[Lexer(text, at).next().text].offsets.push_back(at);
    }
  }
  sort(spellings);
}

bool NameIndex::startsAny(StringRef prefix) const {
  auto next = lower_bound(spellings, prefix);
  return next != spellings.end() && next->starts_with(prefix);
}

std::string NameIndex::reserve(StringRef base) {
  unsigned &suffix = nextSuffixes[base];
  while (true) {
    std::string name = base.str();
    if (suffix++ > 0)
      name += "_" + std::to_string(suffix - 2);
    if (!startsAny(name) && reserved.insert(name).second)
      return name;
  }
}

size_t NameIndex::countValues(StringRef name, TextRange range) {
  auto found = placesByToken.find(name);
  if (found == placesByToken.end())
    return 0;
  auto &[offsets, areValues] = found->second;
  if (!std::exchange(areValues, true))
    erase_if(offsets, [&](Offset at) { return !unit.getTree().isValueAt(at); });
  return lower_bound(offsets, range.end) - lower_bound(offsets, range.begin);
}

} // namespace memlint
