// A question about one or more runs of a function's scopes.

#ifndef MEMLINT_ANALYSES_ACCESS_QUERY_H
#define MEMLINT_ANALYSES_ACCESS_QUERY_H

#include "analyses/access/AccessModel.h"
#include "analyses/access/IntegerSolver.h"

namespace memlint::access {

/// The values of named variables with which a fault happens.
using Witness = std::vector<std::pair<mlir::Value, int64_t>>;

/// Formulas and expressions that it takes or gives are in its own variables,
/// but for the arguments of `read`. Copy it to ask several things.
class Query {
public:
  /// One run of a scope, with its own counters. The first is 0.
  using Run = unsigned;

  /// Supposes that the scope runs.
  Query(const AccessModel &model, ScopeId scope);

  /// Supposes that `scope` runs too, within the same run of `shared` as
  /// `other`.
  Run addRun(ScopeId scope, Run other, ScopeId shared);

  Linear read(const Linear &value, Run run = 0);
  Linear readCounter(ScopeId loop, Run run = 0) {
    return read(Linear::of(model->scopes[loop].counter), run);
  }
  void require(Formula formula) {
    system.formulas.push_back(std::move(formula));
  }

  /// Supposes that the access is in bounds, and gives its element.
  Point requireInside(const Access &access, Run run = 0);

  /// One for each dimension.
  std::vector<Formula> isSame(const Point &lhs, Run left, const Point &rhs,
                              Run right);
  Formula isLastIteration(ScopeId loop, Run run = 0);
  /// Whether the first access may come before the second, by the loops that
  /// they share below `shared`. They are positions in the model's list.
  Formula mayPrecede(unsigned first, Run firstRun, unsigned second,
                     Run secondRun, ScopeId shared);

  /// Whether it speaks of an unknown that may differ within a run of the scope.
  bool hasUnknownWithin(ScopeId scope) const;

  bool hasUnknown() const;

  /// Keeps only this solution.
  void fix(const Solution &solution);

  Solution findAny(llvm::ArrayRef<Formula> goal) const;
  /// True past the step limit.
  bool isPossible() const { return solve(system).kind != Solution::None; }

  /// A solution that meets the goal, provided that there is one whatever the
  /// unknowns are. `opposite`, if given, holds just where the goal does not.
  Solution findSure(llvm::ArrayRef<Formula> goal,
                    const Formula *opposite = nullptr) const;

  /// Whether one of the copies, which suppose more, has a solution for each of
  /// its own. False past the step limit.
  bool isCoveredBy(llvm::ArrayRef<Query> copies) const;

  static int64_t evaluate(const Linear &value, const Solution &solution);
  /// The named variables of the run that the expressions depend on.
  Witness getWitness(llvm::ArrayRef<Linear> modelValues,
                     const Solution &solution, Run run = 0) const;
  Witness getFlags(const Solution &solution) const;

private:
  struct Sharing {
    Run with;
    unsigned depth;
  };

  void enter(ScopeId scope, Run run, unsigned fromDepth);
  Run findOwner(unsigned variable, Run run) const;
  unsigned getColumn(unsigned variable, Run run);
  std::optional<unsigned> findColumn(unsigned variable, Run run) const;
  Formula read(const Formula &formula, Run run);
  std::vector<bool> findParameters() const;
  bool holdsForAll(llvm::ArrayRef<Formula> goal,
                   const std::vector<bool> &isParameter) const;

  const AccessModel *model;
  System system;
  std::vector<Sharing> runs{{0, 0}};
  /// What each of its variables stands for.
  std::vector<std::pair<unsigned, Run>> columns;
};

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_QUERY_H
