#include "analyses/access/Query.h"

#include "llvm/ADT/IntEqClasses.h"

using namespace llvm;

namespace memlint::access {

/// With more variables than this, a query counts as past the step limit.
constexpr size_t maxColumns = 96;

Query::Query(const AccessModel &model, ScopeId scope) : model(&model) {
  enter(scope, 0, 0);
}

void Query::enter(ScopeId scope, Run run, unsigned fromDepth) {
  for (ScopeId id : model->getPath(0, scope)) {
    const Scope &each = model->scopes[id];
    if (each.depth <= fromDepth)
      continue;
    if (each.counter != none) {
      Linear counter = readCounter(id, run);
      if (!each.limit.getConstant())
        require(atLeast(read(each.limit, run), counter * each.step));
    }
    if (each.guard != always())
      require(read(each.guard, run));
  }
}

Query::Run Query::addRun(ScopeId scope, Run other, ScopeId shared) {
  runs.push_back({other, model->scopes[shared].depth});
  enter(scope, runs.size() - 1, runs.back().depth);
  return runs.size() - 1;
}

Query::Run Query::findOwner(unsigned variable, Run run) const {
  while (run != 0 && model->getDepth(variable) <= runs[run].depth)
    run = runs[run].with;
  return run;
}

std::optional<unsigned> Query::findColumn(unsigned variable, Run run) const {
  auto found = find(columns, std::pair(variable, findOwner(variable, run)));
  return found == columns.end()
             ? std::nullopt
             : std::optional<unsigned>(found - columns.begin());
}

unsigned Query::getColumn(unsigned id, Run run) {
  if (std::optional<unsigned> known = findColumn(id, run))
    return *known;
  const Variable &variable = model->variables[id];
  unsigned column = columns.size();
  columns.emplace_back(id, findOwner(id, run));
  system.ranges.push_back(variable.range);
  if (!variable.isDerived() || columns.size() > maxColumns)
    return column;

  Linear self = Linear::of(column);
  Linear first = read(variable.first, run), second = read(variable.second, run);
  if (variable.kind == Variable::Quotient) {
    Linear rest = first - self * second.constant;
    require(both(atLeast(rest, 0), less(rest, second)));
    return column;
  }
  Test test =
      variable.kind == Variable::Minimum
          ? isLess(first, second)
          : Test{read(variable.test.yes, run), read(variable.test.no, run)};
  require(either(both(test.yes, equal(self, first)),
                 both(test.no, equal(self, second))));
  return column;
}

Linear Query::read(const Linear &value, Run run) {
  return value.substitute(
      [&](unsigned each) { return Linear::of(getColumn(each, run)); });
}

Formula Query::read(const Formula &formula, Run run) {
  return substitute(
      formula, [&](unsigned each) { return Linear::of(getColumn(each, run)); });
}

std::vector<Formula> Query::isSame(const Point &lhs, Run left, const Point &rhs,
                                   Run right) {
  std::vector<Formula> formulas;
  for (auto [one, other] : zip(lhs, rhs)) {
    Linear first = read(one, left);
    formulas.push_back(equal(first, read(other, right)));
  }
  return formulas;
}

Formula Query::isLastIteration(ScopeId id, Run run) {
  const Scope &loop = model->scopes[id];
  Linear limit = read(loop.limit, run);
  return less(limit, (readCounter(id, run) + 1) * loop.step);
}

Formula Query::mayPrecede(unsigned first, Run firstRun, unsigned second,
                          Run secondRun, ScopeId shared) {
  ScopeId common = model->findCommonScope(model->accesses[first].scope,
                                          model->accesses[second].scope);
  Formula earlier, isTied = always();
  for (ScopeId id : model->getPath(shared, common)) {
    const Scope &loop = model->scopes[id];
    if (loop.kind == Scope::Unordered)
      return either(earlier, isTied);
    if (loop.counter == none)
      continue;
    Linear one = readCounter(id, firstRun), other = readCounter(id, secondRun);
    earlier =
        either(earlier, both(isTied, loop.isParallel() ? differ(one, other)
                                                       : less(one, other)));
    isTied = both(isTied, equal(one, other));
  }
  return first < second ? either(earlier, isTied) : earlier;
}

Point Query::requireInside(const Access &access, Run run) {
  Point element;
  if (access.element)
    for (auto [index, size] :
         zip(*access.element, model->memories[access.memory].sizes)) {
      element.push_back(read(index, run));
      require(both(atLeast(element.back(), 0),
                   less(element.back(), read(size, run))));
    }
  return element;
}

bool Query::hasUnknownWithin(ScopeId scope) const {
  return any_of(make_first_range(columns), [&](unsigned variable) {
    return model->variables[variable].kind == Variable::Unknown &&
           model->getDepth(variable) > model->scopes[scope].depth;
  });
}

bool Query::hasUnknown() const { return is_contained(findParameters(), true); }

void Query::fix(const Solution &solution) {
  for (auto [range, value] : zip(system.ranges, solution.values))
    range = {value, value};
}

Solution Query::findAny(ArrayRef<Formula> goal) const {
  if (columns.size() > maxColumns)
    return {Solution::OverStepLimit};
  System whole = system;
  append_range(whole.formulas, goal);
  return solve(whole);
}

/// An unknown in a loop may depend on the iteration, so we are not free to
/// choose that either. Any but an input may depend on a flag.
std::vector<bool> Query::findParameters() const {
  std::vector<bool> isParameter(columns.size());
  for (auto [column, meaning] : enumerate(columns)) {
    const Variable &variable = model->variables[meaning.first];
    if (variable.kind != Variable::Unknown)
      continue;
    isParameter[column] = true;
    if (meaning.first < model->inputCount)
      continue;
    for (ScopeId id : model->getPath(0, variable.scope))
      if (unsigned counter = model->scopes[id].counter; counter != none)
        if (auto found = findColumn(counter, meaning.second))
          isParameter[*found] = true;
    for (auto [other, flag] : enumerate(make_first_range(columns)))
      if (model->variables[flag].kind == Variable::Flag)
        isParameter[other] = true;
  }
  return isParameter;
}

/// Takes each group of variables that formulas connect by itself.
bool Query::holdsForAll(ArrayRef<Formula> goal,
                        const std::vector<bool> &isParameter) const {
  IntEqClasses classes(columns.size());
  auto connect = [&](const Formula &formula) {
    unsigned last = none;
    forEachVariable(formula, [&](unsigned column) {
      last = last == none ? classes.findLeader(column)
                          : classes.join(last, column);
    });
    return last;
  };
  for_each(system.formulas, connect);
  for_each(goal, connect);
  std::map<unsigned, std::vector<Formula>> goals;
  for (const Formula &formula : goal)
    goals[connect(formula)].push_back(formula);

  for (const auto &[leader, ownGoal] : goals) {
    SmallVector<unsigned> parameters;
    for (unsigned column : seq(columns.size()))
      if (isParameter[column] && classes.findLeader(column) == leader)
        parameters.push_back(column);
    if (parameters.empty())
      continue;
    System part{system.ranges};
    for (const Formula &formula : system.formulas)
      if (connect(formula) == leader)
        part.formulas.push_back(formula);
    if (!alwaysAllows(part, ownGoal, parameters))
      return false;
  }
  return true;
}

Solution Query::findSure(ArrayRef<Formula> goal,
                         const Formula *opposite) const {
  Solution solution = findAny(goal);
  std::vector<bool> isParameter = findParameters();
  if (!solution || !is_contained(isParameter, true))
    return solution;

  // One choice of the unknowns without the fault spares the proof.
  Solution sample = findAny(ArrayRef(opposite, opposite ? 1 : 0));
  if (!sample)
    return sample.kind == Solution::None ? solution : sample;
  Query chosen = *this;
  for (auto [column, value] : enumerate(sample.values))
    if (isParameter[column])
      chosen.system.ranges[column] = {value, value};
  solution = chosen.findAny(goal);
  return solution && holdsForAll(goal, isParameter) ? solution : Solution();
}

bool Query::isCoveredBy(ArrayRef<Query> copies) const {
  std::vector<System> parts;
  for (const Query &copy : copies)
    if (copy.columns.size() <= maxColumns)
      parts.push_back(copy.system);
  return isCovered(system, parts);
}

int64_t Query::evaluate(const Linear &value, const Solution &solution) {
  return value.substitute([&](unsigned each) { return solution.values[each]; })
      .constant;
}

Witness Query::getFlags(const Solution &solution) const {
  Witness witness;
  for (auto [id, value] : zip(make_first_range(columns), solution.values))
    if (model->variables[id].kind == Variable::Flag)
      witness.emplace_back(model->variables[id].value, value);
  return witness;
}

Witness Query::getWitness(ArrayRef<Linear> modelValues,
                          const Solution &solution, Run run) const {
  std::map<unsigned, int64_t> values;
  for (const Linear &value : modelValues)
    model->forEachLeaf(value, [&](unsigned id) {
      const Variable &variable = model->variables[id];
      bool isKnown = bool(variable.value);
      Linear shown =
          (variable.kind == Variable::Counter ? variable.first : Linear::of(id))
              .substitute([&](unsigned each) {
                std::optional<unsigned> column = findColumn(each, run);
                isKnown &= column && *column < solution.values.size();
                return isKnown ? solution.values[*column] : 0;
              });
      if (isKnown)
        values[id] = shown.constant;
    });
  Witness witness;
  for (auto [id, value] : values)
    witness.emplace_back(model->variables[id].value, value);
  return witness;
}

} // namespace memlint::access
