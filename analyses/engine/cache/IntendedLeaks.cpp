#include "analyses/engine/cache/IntendedLeaks.h"

#include "analyses/placing/UnitAnalysis.h"
#include "analyses/plan/ArenaLayout.h"
#include "analyses/symbolic/BufferFacts.h"
#include "mlir/IR/SymbolTable.h"

using namespace mlir;

namespace memlint {

static std::vector<TextRange>
findLeaks(const UnitAnalysis &analysis,
          function_ref<bool(const Buffer &)> isIntended) {
  const BufferFacts &facts = analysis.getFacts();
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

std::vector<TextRange> findIntendedLeaks(const UnitAnalysis &analysis,
                                         const NeverFreed &neverFreed) {
  auto name = analysis.getFacts().getRoot()->getAttrOfType<StringAttr>(
      SymbolTable::getSymbolAttrName());
  bool isDriver = name && neverFreed.hasFunction(name);
  return findLeaks(analysis, [&](const Buffer &buffer) {
    auto type = dyn_cast<BaseMemRefType>(buffer.value.getType());
    return isDriver ||
           (type && neverFreed.hasSpace(getSpaceName(type.getMemorySpace())));
  });
}

std::vector<TextRange> findHostOnlyLeaks(const UnitAnalysis &analysis) {
  return findLeaks(analysis, [](const Buffer &buffer) {
    auto type = dyn_cast<BaseMemRefType>(buffer.value.getType());
    return type && getVisibility(type.getMemorySpace(),
                                 /*isDeviceCode=*/true) != Visibility::Program;
  });
}

} // namespace memlint
