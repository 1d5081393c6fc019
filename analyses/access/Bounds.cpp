// The faults that one access shows by itself.

#include "analyses/access/Faults.h"

#include "llvm/ADT/DenseSet.h"

namespace memlint::access {

/// Whether the value depends on a computation that we could not follow. A guard
/// that drives such a value out of bounds may simply never hold.
static bool isUnfollowed(const AccessModel &model, const Linear &value) {
  bool result = false;
  model.forEachLeaf(value, [&](unsigned id) {
    const Variable &variable = model.variables[id];
    result |= variable.kind == Variable::Unknown && id >= model.inputCount &&
              !(variable.value && getDefiningOp(variable.value, Role::Load));
  });
  return result;
}

static std::optional<BrokenBound> check(const AccessModel &model,
                                        const Bound &bound) {
  if (isUnfollowed(model, bound.index) &&
      !model.isNeverNegative(bound.index - bound.size) &&
      !model.isNeverNegative(-1 - bound.index))
    return std::nullopt;
  Query query(model, bound.scope);
  Linear index = query.read(bound.index), size = query.read(bound.size);
  Formula inside = both(atLeast(index, 0), less(index, size));
  Formula outside = either(atLeast(index, size), less(index, 0));
  Solution solution = query.findSure(outside, &inside);
  if (!solution)
    return std::nullopt;
  return BrokenBound{&bound, Query::evaluate(index, solution),
                     Query::evaluate(size, solution),
                     query.getWitness({bound.index, bound.size}, solution)};
}

std::vector<BrokenBound> findBrokenBounds(const AccessModel &model,
                                          llvm::ArrayRef<Bound> bounds) {
  std::vector<BrokenBound> faults;
  llvm::DenseSet<std::tuple<mlir::Operation *, unsigned, unsigned>> reported;
  for (const Bound &bound : bounds) {
    std::tuple key{bound.op, bound.origin,
                   unsigned(bound.kind == Bound::Misalignment)};
    if (reported.contains(key))
      continue;
    if (std::optional<BrokenBound> fault = check(model, bound)) {
      reported.insert(key);
      faults.push_back(std::move(*fault));
    }
  }
  return faults;
}

std::vector<const Access *> findWritesToConstants(const AccessModel &model) {
  std::vector<const Access *> writes;
  for (const Access &access : model.accesses)
    if (access.kind == Access::Write &&
        model.memories[access.memory].kind == Memory::Constant &&
        (writes.empty() || writes.back()->op != access.op) &&
        Query(model, access.scope).findSure({}))
      writes.push_back(&access);
  return writes;
}

} // namespace memlint::access
