#include "analyses/engine/cache/IntendedLeaks.h"

#include "analyses/placing/UnitAnalysis.h"
#include "analyses/plan/ArenaLayout.h"
#include "analyses/symbolic/BufferFacts.h"
#include "mlir/IR/SymbolTable.h"

using namespace mlir;

namespace memlint {

std::vector<TextRange> findIntendedLeaks(const UnitAnalysis &analysis,
                                         const NeverFreed &neverFreed) {
  const BufferFacts &facts = analysis.getFacts();
  auto name = facts.getRoot()->getAttrOfType<StringAttr>(
      SymbolTable::getSymbolAttrName());
  bool isDriver = name && neverFreed.hasFunction(name);
  auto isIntended = [&](const Buffer &buffer) {
    auto type = dyn_cast<BaseMemRefType>(buffer.value.getType());
    return isDriver ||
           (type && neverFreed.hasSpace(getSpaceName(type.getMemorySpace())));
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
