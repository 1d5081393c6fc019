#include "analyses/eligibility/Reuse.h"

#include "analyses/model/Sizes.h"
#include "analyses/ops/Elementwise.h"

using namespace mlir;

namespace memlint {

/// Null unless the value is an alloc in the op's block whose every use and free
/// is known, and whose address nothing looks at.
static const Buffer *findPlainAlloc(const ArenaEligibility &eligibility,
                                    Value value, Operation *op) {
  const BufferFacts &facts = eligibility.facts;
  const Buffer *buffer = facts.aliases.findBuffer(value);
  if (!buffer || buffer->getBlock() != op->getBlock() ||
      findLifetimeObstacle(facts, *buffer, /*mayEscape=*/true) ||
      facts.findUntimedUse(*buffer) || buffer->isAddressObserved() ||
      buffer->reach.isolated || buffer->reach.stored ||
      buffer->visibility != Visibility::Program || facts.model.getSuspension())
    return nullptr;
  const Group &group = facts.aliases.getGroup(*buffer);
  return group.buffers.size() == 1 && !findFreeObstacle(facts, group) ? buffer
                                                                      : nullptr;
}

static bool canReuse(const BufferFacts &facts, Operation *op,
                     const Buffer &input, const Buffer &output) {
  if (input.reach.lastUse.op != op || input.reach.returned ||
      !llvm::equal(input.op->getOperands(), output.op->getOperands()) ||
      getAlignment(input.value) < getAlignment(output.value) ||
      !isContiguous(cast<MemRefType>(input.value.getType())) ||
      (facts.getVerdict(output).leaks && !facts.getVerdict(input).leaks))
    return false;
  // Another name for either may be read out of step.
  for (Value operand : op->getOperands())
    if (operand != input.value && operand != output.value &&
        llvm::any_of(facts.aliases.getOrigins(operand),
                     [&](const Buffer *each) {
                       return each == &input || each == &output;
                     }))
      return false;
  return true;
}

std::vector<Reuse> findReuses(const ArenaEligibility &eligibility) {
  const BufferFacts &facts = eligibility.facts;
  std::vector<Reuse> reuses;
  DenseMap<const Buffer *, const Buffer *> roots;
  for (Operation *op : facts.timeline.getOps()) {
    SmallVector<Value> inputs = getReusableInputs(op);
    const Buffer *output =
        inputs.empty()
            ? nullptr
            : findPlainAlloc(eligibility, getOverwrittenOperand(op), op);
    if (!output || output->reach.firstUse.op != op)
      continue;
    for (Value value : inputs) {
      const Buffer *input = findPlainAlloc(eligibility, value, op);
      if (!input || !canReuse(facts, op, *input, *output) ||
          llvm::any_of(output->value.getUsers(), [&](Operation *user) {
            return facts.timeline.getSpan(user).begin <
                   facts.timeline.getTime(value);
          }))
        continue;
      const Buffer *root = roots.lookup_or(input, input);
      roots[output] = root;
      reuses.push_back({op, input, output, root});
      break;
    }
  }
  return reuses;
}

} // namespace memlint
