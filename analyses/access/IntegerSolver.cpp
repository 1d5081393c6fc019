#include "analyses/access/IntegerSolver.h"

#include "mlir/Analysis/Presburger/IntegerRelation.h"
#include "mlir/Analysis/Presburger/PresburgerRelation.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

using namespace llvm;
using namespace mlir::presburger;

namespace memlint::access {

constexpr unsigned maxRounds = 8;
constexpr unsigned maxCases = 256;
/// The Presburger library cannot be interrupted, so it gets only small systems.
constexpr size_t maxVariablesToSample = 20, maxVariablesToProject = 10;
constexpr size_t maxCasesToProject = 8;

using Ranges = std::vector<Interval>;

/// Narrows the ranges by the rows. False if that shows there is no solution.
static bool narrow(const Conjunction &rows, Ranges &ranges) {
  auto getRange = [&](unsigned variable) { return ranges[variable]; };
  bool hasChanged = true;
  for (unsigned round = 0; hasChanged && round < maxRounds; ++round) {
    hasChanged = false;
    for (const Linear &row : rows) {
      int64_t most = row.getRange(getRange).high;
      if (most < 0)
        return false;
      for (auto [variable, factor] : row.terms) {
        Interval &range = ranges[variable];
        Interval old = range;
        int64_t rest =
            most != infinity
                ? saturate(most -
                           __int128(factor) * (factor > 0 ? old.high : old.low))
                : row.getRange([&](unsigned other) {
                       return other == variable ? Interval{0, 0}
                                                : ranges[other];
                     })
                      .high;
        if (std::abs(rest) == infinity)
          continue;
        if (factor > 0)
          range.low = std::max(old.low, divideCeilSigned(-rest, factor));
        else
          range.high = std::min(old.high, divideFloorSigned(rest, -factor));
        if (range.isEmpty())
          return false;
        hasChanged |= range != old;
      }
    }
  }
  return true;
}

static SetVector<unsigned> getVariables(const Conjunction &rows) {
  SetVector<unsigned> variables;
  for (const Linear &row : rows)
    for (Linear::Term term : row.terms)
      variables.insert(term.variable);
  return variables;
}

static int64_t getNearestToZero(Interval range) {
  return std::clamp<int64_t>(0, range.low, range.high);
}

/// Fixes one variable after another, and never goes back.
static bool guess(const Conjunction &rows, Ranges &ranges) {
  SmallVector<unsigned> variables = getVariables(rows).takeVector();
  sort(variables);
  for (unsigned variable : variables) {
    Interval &range = ranges[variable];
    if (range.low == range.high)
      continue;
    range.low = range.high = getNearestToZero(range);
    if (!narrow(rows, ranges))
      return false;
  }
  return all_of(rows, [&](const Linear &row) {
    return row.getRange([&](unsigned each) { return ranges[each]; }).low >= 0;
  });
}

/// The first `dimensions` of the variables are the set's, and the rest local.
static IntegerPolyhedron makePolyhedron(const Conjunction &rows,
                                        const Ranges &ranges,
                                        ArrayRef<unsigned> variables,
                                        unsigned dimensions) {
  IntegerPolyhedron set(PresburgerSpace::getSetSpace(
      dimensions, 0, variables.size() - dimensions));
  auto spell = [&](const Linear &row) {
    SmallVector<int64_t> factors(variables.size());
    for (auto [variable, factor] : row.terms)
      factors[find(variables, variable) - variables.begin()] = factor;
    factors.push_back(row.constant);
    return factors;
  };
  for (const Linear &row : rows) {
    auto opposite = find(rows, row * -1);
    if (opposite == rows.end())
      set.addInequality(spell(row));
    else if (&*opposite >= &row)
      set.addEquality(spell(row));
  }
  for (unsigned variable : variables) {
    auto [low, high] = ranges[variable];
    if (low > -infinity)
      set.addInequality(spell(Linear::of(variable) - low));
    if (high < infinity)
      set.addInequality(spell(high - Linear::of(variable)));
  }
  return set;
}

/// The rows that the ranges leave open, without the fixed variables, in groups
/// that share no variable.
static std::vector<Conjunction> splitOpenRows(const Conjunction &rows,
                                              const Ranges &ranges) {
  Conjunction open;
  EquivalenceClasses<unsigned> classes;
  for (const Linear &row : rows) {
    if (row.getRange([&](unsigned each) { return ranges[each]; }).low >= 0)
      continue;
    const Linear &kept = open.emplace_back(row.substitute([&](unsigned each) {
      auto [low, high] = ranges[each];
      return low == high ? Linear(low) : Linear::of(each);
    }));
    for (Linear::Term term : kept.terms)
      classes.unionSets(kept.terms[0].variable, term.variable);
  }
  MapVector<int64_t, Conjunction> groups;
  for (Linear &row : open)
    groups[row.terms.empty()
               ? int64_t(-1)
               : int64_t(classes.getLeaderValue(row.terms[0].variable))]
        .push_back(std::move(row));
  auto values = groups.values();
  return {values.begin(), values.end()};
}

/// Whether two rows bound one sum so that no integer lies between.
static bool hasOpposedRows(Conjunction rows) {
  for (Linear &row : rows) {
    int64_t divisor = 0;
    for (Linear::Term term : row.terms)
      divisor = std::gcd(divisor, term.factor);
    if (divisor == 0)
      return row.constant < 0;
    for (Linear::Term &term : row.terms)
      term.factor /= divisor;
    row.constant = divideFloorSigned(row.constant, divisor);
  }
  for (auto [index, row] : enumerate(rows))
    for (const Linear &other : ArrayRef(rows).take_front(index))
      if (row.terms.size() == other.terms.size() &&
          (row + other).getConstant().value_or(0) < 0)
        return true;
  return false;
}

/// Leaves a solution in the ranges.
static Solution::Kind solveCase(const Conjunction &rows, Ranges &ranges) {
  for (const Conjunction &group : splitOpenRows(rows, ranges)) {
    if (any_of(group, [](const Linear &row) { return row.hasOverflowed; }))
      return Solution::OverStepLimit;
    if (Ranges guessed = ranges; guess(group, guessed)) {
      ranges = std::move(guessed);
      continue;
    }
    if (hasOpposedRows(group))
      return Solution::None;
    SmallVector<unsigned> variables = getVariables(group).takeVector();
    if (variables.size() > maxVariablesToSample)
      return Solution::OverStepLimit;
    auto sample = makePolyhedron(group, ranges, variables, variables.size())
                      .findIntegerSample();
    if (!sample)
      return Solution::None;
    for (auto [variable, value] : zip(variables, *sample)) {
      if (abs(value) >= infinity)
        return Solution::OverStepLimit;
      ranges[variable] = {int64_t(value), int64_t(value)};
    }
  }
  return Solution::Found;
}

namespace {

/// Visits each choice of one case from every formula that intervals allow.
class CaseWalk {
public:
  /// Returns whether to stop.
  using Visit = function_ref<bool(const Conjunction &, Ranges &)>;

  CaseWalk(const System &system, ArrayRef<Formula> more, Visit visit)
      : visit(visit) {
    for (ArrayRef<Formula> list : {ArrayRef(system.formulas), more})
      for (const Formula &formula : list) {
        if (formula.size() == 1)
          append_range(rows, formula[0]);
        else
          choices.push_back(&formula);
      }
    if (none_of(system.ranges, std::mem_fn(&Interval::isEmpty)) &&
        none_of(choices, [](const Formula *each) { return each->empty(); }))
      walk(choices.size(), system.ranges);
  }

  bool isOverStepLimit() const { return steps > maxCases; }

private:
  bool walk(size_t left, Ranges ranges) {
    if (++steps > maxCases)
      return true;
    if (!narrow(rows, ranges))
      return false;
    if (left == 0)
      return visit(rows, ranges);
    size_t size = rows.size();
    for (const Conjunction &choice : *choices[left - 1]) {
      append_range(rows, choice);
      if (walk(left - 1, ranges))
        return true;
      rows.resize(size);
    }
    return false;
  }

  Visit visit;
  Conjunction rows;
  SmallVector<const Formula *> choices;
  unsigned steps = 0;
};

} // namespace

Solution solve(const System &system) {
  Solution solution;
  CaseWalk walk(system, {}, [&](const Conjunction &rows, Ranges &ranges) {
    Solution::Kind kind = solveCase(rows, ranges);
    if (kind != Solution::None)
      solution.kind = kind;
    if (kind == Solution::Found)
      for (Interval range : ranges)
        solution.values.push_back(getNearestToZero(range));
    return kind == Solution::Found;
  });
  if (walk.isOverStepLimit())
    solution.kind = Solution::OverStepLimit;
  return solution;
}

/// The values of the parameters for which there is a solution.
static std::optional<PresburgerSet> project(const System &system,
                                            ArrayRef<Formula> goal,
                                            ArrayRef<unsigned> parameters) {
  PresburgerSet set =
      PresburgerSet::getEmpty(PresburgerSpace::getSetSpace(parameters.size()));
  bool isTooLarge = false;
  CaseWalk walk(system, goal, [&](const Conjunction &rows, Ranges &ranges) {
    SetVector<unsigned> variables(from_range, parameters);
    variables.insert_range(getVariables(rows));
    isTooLarge = variables.size() > maxVariablesToProject ||
                 set.getNumDisjuncts() == maxCasesToProject ||
                 any_of(rows, std::mem_fn(&Linear::hasOverflowed));
    if (!isTooLarge)
      set.unionInPlace(makePolyhedron(rows, ranges, variables.getArrayRef(),
                                      parameters.size()));
    return isTooLarge;
  });
  if (isTooLarge || walk.isOverStepLimit())
    return std::nullopt;
  return set;
}

static bool isSubset(const PresburgerSet &part, const PresburgerSet &whole) {
  PresburgerRelation explicitly = whole.computeReprWithOnlyDivLocals();
  return explicitly.getNumDisjuncts() <= 2 * maxCasesToProject &&
         part.isSubsetOf(explicitly);
}

bool alwaysAllows(const System &system, ArrayRef<Formula> goal,
                  ArrayRef<unsigned> parameters) {
  std::optional<PresburgerSet> all = project(system, {}, parameters);
  std::optional<PresburgerSet> allowing = project(system, goal, parameters);
  return all && allowing && isSubset(*all, *allowing);
}

bool isCovered(const System &whole, ArrayRef<System> parts) {
  SetVector<unsigned> parameters;
  for (const System &system : concat<const System>(ArrayRef(whole), parts))
    for (const Formula &formula : system.formulas)
      forEachVariable(formula, [&](unsigned variable) {
        if (variable < whole.ranges.size())
          parameters.insert(variable);
      });
  std::optional<PresburgerSet> all =
      project(whole, {}, parameters.getArrayRef());
  if (!all)
    return false;
  PresburgerSet covered = PresburgerSet::getEmpty(all->getSpace());
  for (const System &part : parts)
    if (auto set = project(part, {}, parameters.getArrayRef()))
      covered.unionInPlace(*set);
  return isSubset(*all, covered);
}

} // namespace memlint::access
