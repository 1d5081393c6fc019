#include "analyses/access/Inlining.h"

#include <set>

using namespace llvm;

namespace memlint::access {

/// This bounds the depth of the copy's recursion too.
constexpr size_t maxVariables = 1024;

bool Summary::equals(const AccessSummary &other) const {
  const auto &that = static_cast<const Summary &>(other);
  return model == that.model && inputs == that.inputs &&
         unwrittenResults == that.unwrittenResults &&
         stackBytes == that.stackBytes && maySynchronise == that.maySynchronise;
}

std::optional<Linear> Transplant::find(unsigned variable) const {
  auto found = variables.find(variable);
  return found == variables.end() ? std::nullopt : std::optional(found->second);
}

ScopeId Transplant::copyScope(ScopeId id) {
  if (auto found = scopes.find(id); found != scopes.end())
    return found->second;
  const Scope &scope = from.scopes[id];
  ScopeId parent = copyScope(scope.parent);
  ScopeId result =
      scope.counter == none
          ? to.addScope(parent, scope.kind, copy(scope.guard))
          : to.addLoop(parent, scope.kind, 0, copy(scope.limit), scope.step);
  return scopes[id] = result;
}

Linear Transplant::copyVariable(unsigned id) {
  const Variable &variable = from.variables[id];
  if (variable.kind == Variable::Counter)
    return Linear::of(to.scopes[copyScope(variable.scope)].counter);
  Linear first = copy(variable.first), second = copy(variable.second);
  switch (variable.kind) {
  case Variable::Quotient:
    return to.divide(first, second.constant);
  case Variable::Minimum:
    return to.minimum(first, second);
  case Variable::Choice:
    return to.choose({copy(variable.test.yes), copy(variable.test.no)}, first,
                     second);
  default:
    return variable.first == 0
               ? to.makeUnknown(copyScope(variable.scope), variable.range)
               : to.multiply(first, second);
  }
}

Linear Transplant::copy(const Linear &value) {
  return value.substitute([&](unsigned id) {
    if (!variables.contains(id))
      bind(id, copyVariable(id));
    return variables.at(id);
  });
}

Formula Transplant::copy(const Formula &formula) {
  return substitute(formula, [&](unsigned id) { return copy(Linear::of(id)); });
}

Access Transplant::copy(const Access &access) {
  Access result{access.kind, access.memory, copyScope(access.scope)};
  result.isSynchronised = access.isSynchronised;
  if (access.element)
    result.element = map_to_vector<0>(
        *access.element, [&](const Linear &index) { return copy(index); });
  return result;
}

Bound Transplant::copy(const Bound &bound) {
  return {bound.kind,       copyScope(bound.scope), copy(bound.index),
          copy(bound.size), bound.dimension,        bound.alignment};
}

static unsigned getArgument(const Memory &memory) {
  return cast<mlir::BlockArgument>(memory.value).getArgNumber();
}

/// Says only which arguments are written.
static void summariseCoarsely(const AccessModel &model,
                              ArrayRef<unsigned> accesses, Summary &summary) {
  std::set<std::pair<unsigned, Access::Kind>> writes;
  for (unsigned position : accesses) {
    const Access &access = model.accesses[position];
    if (access.reads())
      continue;
    bool isSure =
        access.kind == Access::Write &&
        all_of(model.getPath(0, access.scope), [&](ScopeId id) {
          const Scope &scope = model.scopes[id];
          return scope.guard == always() && model.isNeverNegative(scope.limit);
        });
    writes.emplace(getArgument(model.memories[access.memory]),
                   isSure ? Access::Write : Access::Expose);
  }
  for (auto [argument, kind] : writes)
    summary.model.accesses.push_back({kind, argument, 0});
}

/// For a function of one block: the allocs that it does nothing with but
/// return.
static std::vector<unsigned> findUnwrittenResults(const AccessModel &model) {
  std::vector<unsigned> results;
  for (const Access &access : model.accesses) {
    const Memory &memory = model.memories[access.memory];
    mlir::Operation *alloc = getDefiningOp(memory.value, Role::Alloc);
    if (access.kind == Access::Return && memory.kind == Memory::Local &&
        alloc && access.view == memory.value && alloc->hasOneUse() &&
        access.op->getParentRegion()->hasOneBlock())
      results.push_back(alloc->use_begin()->getOperandNumber());
  }
  return results;
}

Summary summarise(const AccessModel &model, ArrayRef<Input> inputs,
                  ArrayRef<const Bound *> open) {
  SmallVector<unsigned> accesses;
  for (auto [position, access] : enumerate(model.accesses)) {
    const Memory &memory = model.memories[access.memory];
    if (memory.kind == Memory::Argument)
      accesses.push_back(position);
  }

  Summary summary;
  summary.unwrittenResults = findUnwrittenResults(model);
  Transplant transplant(model, summary.model, 0);
  bool isSmall = model.variables.size() + model.scopes.size() <= maxVariables;
  if (isSmall && accesses.size() <= maxSummarised && model.tasks.empty()) {
    for (unsigned position : accesses) {
      const Access &access = model.accesses[position];
      Access &copy =
          summary.model.accesses.emplace_back(transplant.copy(access));
      copy.memory = getArgument(model.memories[access.memory]);
      if (copy.kind == Access::Return)
        copy.kind = Access::Expose;
      if (auto *source = find(accesses, access.source);
          source != accesses.end())
        copy.source = source - accesses.begin();
    }
  } else {
    summariseCoarsely(model, accesses, summary);
  }
  if (isSmall)
    for (const Bound *bound : open)
      summary.model.bounds.push_back(transplant.copy(*bound));
  for (Input input : inputs)
    if (std::optional<Linear> copied = transplant.find(input.variable)) {
      input.variable = copied->terms[0].variable;
      summary.inputs.push_back(input);
    }
  return summary;
}

} // namespace memlint::access
