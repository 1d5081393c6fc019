#include "analyses/access/Spread.h"

#include "analyses/access/Boxes.h"
#include "analyses/ops/Indexing.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace memlint::access {

constexpr size_t maxFollowedValues = 256;
constexpr unsigned maxQuestions = 256;

using Values = llvm::SmallSetVector<Value, 8>;

Spread::Spread(const AccessModel &model)
    : model(model), uses(model.memories.size()) {
  for (auto [position, access] : llvm::enumerate(model.accesses))
    if (access.kind == Access::Write)
      writesByOp[access.op].push_back(position);
    else
      uses[access.memory].push_back(position);
}

/// Adds what a loop or a branch makes of a value that it is handed. False if
/// the use is of another kind.
static bool addCarried(OpOperand &use, Values &values) {
  Operation *user = use.getOwner();
  if (getRegionKind(user) == RegionKind::For) {
    auto loop = cast<LoopLikeOpInterface>(user);
    Value carried = loop.getTiedLoopRegionIterArg(&use);
    // It may not run at all.
    if (carried) {
      values.insert(carried);
      values.insert(
          user->getResult(llvm::find(loop.getRegionIterArgs(), carried) -
                          loop.getRegionIterArgs().begin()));
    }
    return bool(carried);
  }
  Operation *parent = user->getParentOp();
  unsigned position = use.getOperandNumber();
  if (!user->hasTrait<OpTrait::IsTerminator>())
    return false;
  if (getRegionKind(parent) == RegionKind::For)
    values.insert(
        cast<LoopLikeOpInterface>(parent).getRegionIterArgs()[position]);
  else if (!hasRole(parent, Role::If, Role::AffineIf))
    return false;
  values.insert(parent->getResult(position));
  return true;
}

static bool onlyComputes(Operation *structured) {
  return structured->getNumResults() == hasRole(structured, Role::Clone) &&
         llvm::all_of(structured->getRegions(), [](Region &body) {
           return llvm::all_of(body.getOps(),
                               [](Operation &op) { return isPure(&op); });
         });
}

/// Nothing if the value may do more than be stored.
std::optional<Spread::Sinks> Spread::findSinks(unsigned position) const {
  Operation *op = model.accesses[position].op;
  Sinks sinks{writesByOp.lookup(op)};
  // A summary does not say what a callee makes of a value.
  if (hasRole(op, Role::Call)) {
    llvm::erase_if(sinks.writes,
                   [&](unsigned each) { return each < position; });
    return op->use_empty() && !sinks.writes.empty() ? std::optional(sinks)
                                                    : std::nullopt;
  }
  if (getStructuredOp(op))
    return onlyComputes(op) ? std::optional(sinks) : std::nullopt;

  sinks.keepsLanes = true;
  Values values;
  values.insert_range(llvm::map_range(op->getResults(), getUnmasked));
  for (size_t next = 0; next != values.size(); ++next) {
    if (next == maxFollowedValues)
      return std::nullopt;
    for (OpOperand &use : values[next].getUses()) {
      Operation *user = use.getOwner();
      if (std::optional<ElementAccess> store = getElementAccess(user)) {
        if (store->stored != use.get() || store->loaded ||
            !writesByOp.contains(user))
          return std::nullopt;
        llvm::append_range(sinks.writes, writesByOp.at(user));
      } else if (!addCarried(use, values)) {
        if (!isPure(user) || user->getNumRegions() != 0 ||
            user->hasTrait<OpTrait::IsTerminator>())
          return std::nullopt;
        sinks.keepsLanes &= user->hasTrait<OpTrait::Elementwise>();
        values.insert_range(llvm::map_range(user->getResults(), getUnmasked));
      }
    }
  }
  return sinks;
}

static SmallVector<ScopeId> getLanes(const AccessModel &model, ScopeId outer,
                                     const Access &access) {
  return llvm::filter_to_vector(
      model.getPath(outer, access.scope),
      [&](ScopeId id) { return model.scopes[id].op == access.op; });
}

bool Spread::mayShowAfterRead(const Query &query, unsigned position,
                              Query::Run run) {
  const Access &read = model.accesses[position];
  std::optional<Sinks> sinks = findSinks(position);
  return !sinks || llvm::any_of(sinks->writes, [&](unsigned sink) {
    if (llvm::is_contained(trail, sink))
      return false;
    const Access &write = model.accesses[sink];
    ScopeId common = model.findCommonScope(read.scope, write.scope);
    Query joint = query;
    Query::Run writing = joint.addRun(write.scope, run, common);
    SmallVector<ScopeId> from = getLanes(model, common, read),
                         to = getLanes(model, common, write);
    if (sinks->keepsLanes && from.size() == to.size())
      for (auto [source, target] : llvm::zip(from, to)) {
        Linear lane = joint.readCounter(source, run);
        joint.require(equal(lane, joint.readCounter(target, writing)));
      }
    return joint.isPossible() &&
           mayShowAfterWrite(joint, sink, writing, position);
  });
}

bool Spread::mayShowAfterWrite(const Query &query, unsigned position,
                               Query::Run run, unsigned source) {
  const Access &write = model.accesses[position];
  const Memory &memory = model.memories[write.memory];
  const Memory &owner =
      memory.pool == none ? memory : model.memories[memory.pool];
  if (owner.kind != Memory::Local || !write.element)
    return true;
  trail.push_back(position);
  llvm::scope_exit leave([&] { trail.pop_back(); });

  Box hull = model.getHull(write);
  // A result that nothing uses at all is no sign of padding.
  bool isUsed = false;
  for (unsigned other : uses[write.memory]) {
    const Access &use = model.accesses[other];
    ScopeId common = model.findCommonScope(write.scope, use.scope);
    ScopeId shared = model.findCommonScope(owner.scope, common);
    isUsed |= other > position;
    if ((other < position && model.scopes[common].loop <= shared) ||
        (other == source && use.element == write.element) ||
        !overlap(hull, model.getHull(use)))
      continue;
    if (++questions > maxQuestions)
      return true;

    Query joint = query;
    Query::Run later = joint.addRun(use.scope, run, shared);
    joint.require(joint.mayPrecede(position, run, other, later, shared));
    auto slice = model.givenSlices.find(other);
    if (const Point *element = slice != model.givenSlices.end() ? &slice->second
                               : use.element                    ? &*use.element
                                                                : nullptr)
      for (Formula &same : joint.isSame(*write.element, run, *element, later))
        joint.require(std::move(same));
    if (joint.isPossible() &&
        (!use.reads() || mayShowAfterRead(joint, other, later)))
      return true;
  }
  return !isUsed;
}

bool Spread::isDropped(const Query &query, unsigned read) {
  questions = 0;
  return !mayShowAfterRead(query, read, 0);
}

} // namespace memlint::access
