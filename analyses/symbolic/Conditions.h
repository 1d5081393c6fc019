// What the diagrams' variables mean, and which path the analysis is on.
//
// A subject is an unknown integer. Its variables only ever say whether it is
// at most some constant, and are encoded so that every assignment of them is
// possible. Different subjects may depend on each other in ways that we do not
// model; their roots say when they might.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_CONDITIONS_H
#define MEMLINT_ANALYSES_SYMBOLIC_CONDITIONS_H

#include "analyses/model/InputCondition.h"
#include "analyses/symbolic/Diagrams.h"

#include <limits>
#include <memory>

namespace memlint::symbolic {

/// A set of the things that a subject is computed from.
using Roots = uint64_t;
constexpr Roots allRoots = ~Roots(0);
/// The low bits stand for arguments, and the next for single bits of them.
constexpr unsigned argumentRootCount = 46, bitRootCount = 16;
constexpr Roots bitRoots = ((Roots(1) << bitRootCount) - 1)
                           << argumentRootCount;
constexpr Roots counterRoot = Roots(1) << 62;
/// For what depends on no argument, such as a thread id.
constexpr Roots ambientRoot = Roots(1) << 63;

struct Subject {
  int64_t min = std::numeric_limits<int64_t>::min();
  int64_t max = std::numeric_limits<int64_t>::max();
  Roots roots = allRoots;
  /// It stands for what the analysis forgot or cannot read, so some of its
  /// values may be impossible. No fault may depend on it.
  bool isUncertain = false;
  /// Set for an argument of the function, which callers choose freely.
  std::optional<unsigned> argument;
  /// A size or a count, which no fault may need to be negative.
  bool isCount = false;
  /// It is always a multiple of this.
  int64_t stride = 1;
  /// A constant that is not an integer, and its value if it is a known float.
  bool isFixed = false;
  std::optional<double> real;
  /// A float that is never negative.
  bool isMagnitude = false;
  /// The subjects that it is computed from, or else itself. None if it is
  /// fixed.
  llvm::SmallVector<unsigned, 2> sources;
  /// It is the difference of its two sources.
  bool isDifference = false;
  /// Set if callers can work it out from their arguments.
  std::shared_ptr<const Formula> formula;
  /// The path on which it was first tested. A test goes both ways there.
  Condition context = always;
  /// "At most this constant", in ascending order.
  llvm::SmallVector<std::pair<int64_t, Condition>, 1> thresholds;
  /// How many of those have a variable of their own.
  unsigned singleTests = 0;

  /// Takes on what the operand depends on. Using a source twice, as `n - n`
  /// does, may leave fewer values than the range says.
  void addOperand(const Subject &operand);
};

class Conditions : public Diagrams {
public:
  using Diagrams::Diagrams;

  /// When the op at hand runs.
  Condition path = always;
  /// Holds in every execution that gets as far as the analysis has.
  struct Assumptions {
    Condition all = always;
    /// Those made since the current pass over a loop began.
    Condition recent = always;
  } assumptions;

  /// What is likely, though not known. No fault may need it to be false.
  Condition usual = always;

  void ruleOut(Condition condition) {
    assumptions = {butNot(assumptions.all, condition),
                   butNot(assumptions.recent, condition)};
  }
  void assume(Condition condition) { ruleOut(butNot(path, condition)); }

  /// What the program has checked, and would otherwise have ended.
  Condition asserted = always;
  void require(Condition condition) {
    assume(condition);
    asserted = butNot(asserted, butNot(path, condition));
  }

  /// Returns the leaf for a new subject.
  Integer addSymbol(Subject subject);
  /// A new condition for a subject that is 0 or 1.
  Condition addFlag(Subject subject);
  Condition addUncertain() { return addFlag({.isUncertain = true}); }

  unsigned countSubjects() const { return subjects.size(); }
  const Subject &getSubject(unsigned id) const { return subjects[id]; }
  const Subject &getOwner(Variable variable) const {
    return subjects[getSubjectId(variable)];
  }
  unsigned getSubjectId(Variable variable) const {
    return owners[variable - 1];
  }

  /// The leaf as a subject: its range, its roots and whether it is uncertain.
  Subject describe(Node leaf) const;

  /// Nothing unless the leaf follows from the arguments in a few steps.
  std::optional<Formula> getFormula(Node leaf) const;

  /// Makes later tests of the integer against these constants cheap, however
  /// many they are.
  void prepareTests(Integer node, llvm::ArrayRef<int64_t> constants);

  /// These take integer diagrams, and compare with sign.
  Condition isAtMost(Integer lhs, Integer rhs);
  Condition isLess(Integer lhs, Integer rhs) {
    return negate(isAtMost(rhs, lhs));
  }
  Condition isEqual(Integer lhs, Integer rhs);
  Condition isLessUnsigned(Integer lhs, Integer rhs);

  /// If the condition is uncertain: one that stands for it and can be true.
  /// Loops are written to run, even where we cannot read their bounds.
  Condition presumePossible(Condition condition);

  /// `usual`, and that every count in the condition is at least 0.
  Condition getUsualInputs(Condition condition);

  /// Narrows conditions that may overlap until exactly one holds wherever any
  /// did. Which one is uncertain, unless data decides.
  llvm::SmallVector<Condition> pickOne(llvm::ArrayRef<Condition> candidates,
                                       bool isData = false);

private:
  Condition testSubject(unsigned id, int64_t limit);
  void addThresholds(unsigned id, llvm::SmallVector<int64_t> limits);
  Condition compareLeaves(Node lhs, Node rhs);
  unsigned getDifference(unsigned lhs, unsigned rhs);

  std::vector<Subject> subjects;
  std::vector<unsigned> owners;
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> differences;
  llvm::DenseMap<std::pair<unsigned, int64_t>, Condition> extraTests;
  llvm::DenseMap<Condition, Condition> presumed;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_CONDITIONS_H
