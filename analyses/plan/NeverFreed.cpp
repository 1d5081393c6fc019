#include "analyses/plan/NeverFreed.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace memlint {

static std::string removeBlanks(StringRef text) {
  std::string result = text.str();
  std::erase_if(result, isSpace);
  return result;
}

/// A number without its type, or a string without its quotes.
static StringRef getBareName(StringRef space) {
  if (space.empty())
    return "0";
  if (isDigit(space.front()))
    return space.take_while(isDigit);
  return space.front() == '"' ? space.drop_front().drop_back() : space;
}

bool NeverFreed::hasSpace(StringRef space) const {
  return any_of(memorySpaces, [&](StringRef name) {
    return name == getBareName(space) ||
           (!space.empty() && removeBlanks(name) == removeBlanks(space));
  });
}

bool NeverFreed::hasFunction(StringRef name) const {
  return any_of(functions, [&](StringRef pattern) {
    auto glob = expectedToOptional(GlobPattern::create(pattern));
    return glob && glob->match(name);
  });
}

} // namespace memlint
