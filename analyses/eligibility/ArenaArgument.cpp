#include "analyses/eligibility/ArenaArgument.h"

#include "analyses/model/Sizes.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint {

static std::optional<uint64_t> getPoolSize(Value pool) {
  if (std::optional<uint64_t> size = getByteSize(pool))
    return size;
  OpFoldResult size = getDynamicSize(pool, 0);
  return size ? getConstantIntValue(size) : std::nullopt;
}

/// Completes "@caller ...".
static std::string findObstacle(const BufferFacts &facts, Operation *call,
                                uint64_t bytes, uint64_t alignment) {
  Value pool = call->getOperand(0);
  while (Operation *cast = getDefiningOp(pool, Role::Cast))
    pool = cast->getOperand(0);
  std::string name = facts.getName(pool);
  if (!hasRole(pool.getDefiningOp(), Role::Alloc, Role::Alloca))
    return "passes " + name + ", whose bytes may be in use elsewhere";

  const Buffer &buffer = *facts.aliases.findBuffer(pool);
  if (Operation *parent = facts.timeline.getConcurrentParent(call->getBlock());
      parent && !parent->isAncestor(buffer.op))
    return "passes " + name + " to calls that may run at once";
  if (facts.findUntimedUse(buffer) || buffer.reach.returned ||
      buffer.reach.stored)
    return "passes " + name + ", whose bytes may be in use elsewhere";
  Time start = facts.timeline.widen(call, facts.timeline.getTime(pool)).begin;
  for (Value alias : facts.aliases.getAliases(pool)) {
    for (OpOperand &use : alias.getUses()) {
      Operation *user = use.getOwner();
      bool isArena = use.getOperandNumber() == 0 &&
                     getCalleeName(user) == getCalleeName(call);
      if (!isArena && facts.model.hasEffect(user, Effect::Read, alias) &&
          facts.timeline.getSpan(user).end >= start)
        return "still reads " + name + ", which the arena would overwrite";
    }
  }

  std::optional<uint64_t> size = getPoolSize(pool);
  if (!size)
    return "passes " + name + ", whose size is not known";
  if (*size < bytes)
    return llvm::formatv("passes {0} bytes, and the arena needs {1}", *size,
                         bytes);
  if (getAlignment(pool) < alignment)
    return llvm::formatv("aligns {0} to {1} bytes, and the arena needs {2}",
                         name, getAlignment(pool), alignment);
  return "";
}

std::string findObstacleToArenaArgument(const BufferFacts &facts,
                                        StringRef callee, uint64_t bytes,
                                        uint64_t alignment) {
  for (Operation *op : facts.timeline.getOps()) {
    if (getCalleeName(op) != callee)
      continue;
    if (!hasRole(op, Role::Call))
      return "calls it through " + quote(op);
    if (std::string obstacle = findObstacle(facts, op, bytes, alignment);
        !obstacle.empty())
      return obstacle;
  }
  return "";
}

} // namespace memlint
