// The faults that one access shows by itself.

#include "analyses/access/Faults.h"

#include "llvm/ADT/DenseSet.h"

namespace memlint::access {

static std::optional<BrokenBound> check(const AccessModel &model,
                                        const Bound &bound) {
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
  llvm::DenseSet<std::pair<mlir::Operation *, unsigned>> reported;
  for (const Bound &bound : bounds) {
    std::pair<mlir::Operation *, unsigned> key{
        bound.op, bound.kind == Bound::Misalignment};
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
