#include "analyses/symbolic/Judge.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/SetVector.h"

namespace memlint::symbolic {

using Subjects = llvm::SmallSetVector<unsigned, 8>;

static constexpr unsigned maxAttempts = 8;

static void addSubjects(Conditions &conditions, Node node, Subjects &subjects) {
  llvm::SmallVector<Variable> support = conditions.getSupport(node);
  for (Variable variable : llvm::reverse(support))
    subjects.insert(conditions.getSubjectId(variable));
}

/// The subjects that cannot be chosen freely: the uncertain ones, and those
/// that share a root both with a deciding subject and with another.
static Subjects findEntangled(const Conditions &conditions, const Subjects &all,
                              const Subjects &deciding) {
  Roots relevant = 0, ofArguments = 0, once = 0, twice = 0;
  for (unsigned id : deciding)
    if (!conditions.getSubject(id).isUncertain)
      relevant |= conditions.getSubject(id).roots;
  for (unsigned id : all) {
    const Subject &subject = conditions.getSubject(id);
    Roots roots = subject.isUncertain ? 0 : subject.roots & relevant;
    if (subject.argument) {
      ofArguments |= roots;
    } else {
      twice |= once & roots;
      once |= roots;
    }
  }
  Subjects entangled;
  for (unsigned id : all) {
    const Subject &subject = conditions.getSubject(id);
    if (subject.isUncertain ||
        subject.roots & (subject.argument ? once : twice | ofArguments))
      entangled.insert(id);
  }
  return entangled;
}

/// Whether the tests on the way to the subject's first test may have decided
/// it, as `a < b` and `b < c` decide `a < c`. Comparisons that form no cycle
/// cannot.
static bool mayFollowFromContext(Conditions &conditions, unsigned id) {
  constexpr unsigned constants = ~0U >> 1;
  const Subject &subject = conditions.getSubject(id);
  Subjects earlier;
  addSubjects(conditions, subject.context, earlier);
  addSubjects(conditions, conditions.asserted, earlier);
  earlier.remove(id);
  llvm::EquivalenceClasses<unsigned> related;
  for (unsigned otherId : earlier) {
    const Subject &other = conditions.getSubject(otherId);
    if (other.isUncertain || !(other.roots & subject.roots))
      continue;
    for (unsigned source : other.sources)
      related.unionSets(source,
                        other.isDifference ? other.sources[0] : constants);
  }
  if (subject.isDifference)
    return related.isEquivalent(subject.sources[0], subject.sources[1]);
  return llvm::any_of(subject.sources, [&](unsigned source) {
    return source == id ? related.isEquivalent(source, constants)
                        : related.contains(source);
  });
}

/// Whether an assert may rule out some choices of the deciding arguments, in a
/// way that the diagrams do not show.
static bool mayRelateArguments(Conditions &conditions,
                               const Subjects &deciding) {
  Subjects checked;
  addSubjects(conditions, conditions.asserted, checked);
  return llvm::any_of(checked, [&](unsigned id) {
    const Subject &subject = conditions.getSubject(id);
    return !subject.argument &&
           llvm::any_of(subject.sources, [&](unsigned source) {
             return deciding.contains(source);
           });
  });
}

/// The part of `fault` that no entangled subject can avert.
static Condition findCertainCases(Conditions &conditions, Condition reach,
                                  Condition fault, Condition decider) {
  Subjects deciding, all;
  addSubjects(conditions, decider, deciding);
  for (Node node : {fault, reach, conditions.assumptions.all})
    addSubjects(conditions, node, all);
  Subjects entangled = findEntangled(conditions, all, deciding);

  auto attempt = [&](Condition given,
                     llvm::function_ref<bool(unsigned)> isKept) {
    auto isAdversary = [&](Variable variable) {
      unsigned id = conditions.getSubjectId(variable);
      return entangled.contains(id) && !isKept(id);
    };
    given = conditions.both(given, conditions.assumptions.all);
    return conditions.butNot(
        fault, conditions.exists(conditions.butNot(given, fault), isAdversary));
  };

  Condition cases = attempt(reach, [](unsigned) { return false; });
  if (cases == never && !mayRelateArguments(conditions, deciding))
    cases = attempt(always, [&](unsigned id) {
      return conditions.getSubject(id).argument.has_value();
    });
  llvm::SmallVector<unsigned> candidates(
      llvm::make_filter_range(deciding, [&](unsigned id) {
        const Subject &subject = conditions.getSubject(id);
        return !subject.isUncertain && !subject.argument;
      }));
  // The newest test says the most, and the oldest has the least before it.
  if (candidates.size() > maxAttempts)
    candidates.erase(candidates.begin() + maxAttempts / 2,
                     candidates.end() - maxAttempts / 2);
  for (unsigned kept : candidates) {
    const Subject &subject = conditions.getSubject(kept);
    if (cases != never)
      break;
    if (mayFollowFromContext(conditions, kept))
      continue;
    cases = conditions.both(
        subject.context,
        attempt(subject.context, [&](unsigned id) { return id == kept; }));
  }
  return cases;
}

Judgement judge(Conditions &conditions, Condition reach, Condition bad) {
  Condition fault = conditions.both(reach, bad);
  if (fault != never)
    fault = conditions.both(fault, conditions.assumptions.all);
  if (fault == never)
    return {};
  // Code under an uncertain condition may be dead.
  bad = conditions.both(reach, bad);
  reach = conditions.exists(reach, [&](Variable variable) {
    return conditions.getOwner(variable).isUncertain;
  });
  Condition care = conditions.both(reach, conditions.assumptions.all);
  if (fault == care)
    return {Judgement::Certain, true, conditions.pick(fault)};

  Condition decider = conditions.simplify(bad, care);
  Condition cases = findCertainCases(conditions, reach, fault, decider);
  cases = conditions.both(cases, conditions.getUsualInputs(cases));
  if (cases == never)
    return {Judgement::Possible};

  Judgement judgement{Judgement::Certain, false, conditions.pick(cases)};
  for (Variable variable : conditions.getSupport(decider))
    if (judgement.witness.contains(variable) &&
        !conditions.getOwner(variable).isUncertain)
      judgement.deciding.push_back(variable);
  return judgement;
}

} // namespace memlint::symbolic
