#include "analyses/engine/cache/NeverFreed.h"

#include "analyses/placing/UnitAnalysis.h"
#include "analyses/symbolic/BufferFacts.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace mlir;

namespace memlint {

static std::string removeBlanks(std::string text) {
  std::erase_if(text, llvm::isSpace);
  return text;
}

static bool namesSpace(const std::string &name, Attribute space) {
  if (!space)
    return name == "0";
  if (auto number = dyn_cast<IntegerAttr>(space);
      number && name == llvm::toString(number.getValue(), 10, false))
    return true;
  if (auto text = dyn_cast<StringAttr>(space); text && text.getValue() == name)
    return true;
  return removeBlanks(name) == removeBlanks(llvm::formatv("{0}", space));
}

static bool namesFunction(StringRef pattern, Operation *function) {
  auto name =
      function->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
  return name && glob && glob->match(name.getValue());
}

std::vector<TextRange> findIntendedLeaks(const UnitAnalysis &analysis,
                                         const NeverFreed &neverFreed) {
  const BufferFacts &facts = analysis.getFacts();
  bool isDriver = llvm::any_of(neverFreed.functions, [&](StringRef pattern) {
    return namesFunction(pattern, facts.getRoot());
  });
  auto isIntended = [&](const Buffer &buffer) {
    auto type = dyn_cast<BaseMemRefType>(buffer.value.getType());
    return isDriver || llvm::any_of(neverFreed.memorySpaces, [&](auto &name) {
             return type && namesSpace(name, type.getMemorySpace());
           });
  };

  // A call may return several buffers, whose leaks all stand on it.
  llvm::DenseMap<Operation *, bool> areAllIntended;
  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (facts.getVerdict(buffer).leaks)
      areAllIntended.try_emplace(buffer.op, true).first->second &=
          isIntended(buffer);
  std::vector<TextRange> ranges;
  for (auto [op, isListed] : areAllIntended)
    if (isListed)
      ranges.push_back(analysis.getRange(op));
  llvm::sort(ranges);
  return ranges;
}

} // namespace memlint
