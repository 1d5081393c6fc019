#include "analyses/buffers/ownership/Judge.h"

#include "llvm/ADT/SetVector.h"

namespace memlint::ownership {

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

/// The part of `fault` that no entangled subject can avert.
static Node findCertainCases(Conditions &conditions, Node reach, Node fault,
                             Node decider) {
  Subjects deciding, all;
  addSubjects(conditions, decider, deciding);
  for (Node node : {fault, reach, conditions.assumptions.all})
    addSubjects(conditions, node, all);
  Subjects entangled = findEntangled(conditions, all, deciding);

  auto attempt = [&](Node given, llvm::function_ref<bool(unsigned)> isKept) {
    auto isAdversary = [&](Variable variable) {
      unsigned id = conditions.getSubjectId(variable);
      return entangled.contains(id) && !isKept(id);
    };
    given = conditions.both(given, conditions.assumptions.all);
    return conditions.butNot(
        fault, conditions.exists(conditions.butNot(given, fault), isAdversary));
  };

  Node cases = attempt(reach, [](unsigned) { return false; });
  if (cases == never)
    cases = attempt(always, [&](unsigned id) {
      return conditions.getSubject(id).argument.has_value();
    });
  unsigned attempts = 0;
  for (unsigned kept : deciding) {
    const Subject &subject = conditions.getSubject(kept);
    if (cases != never || attempts == maxAttempts)
      break;
    if (subject.isUncertain || subject.argument)
      continue;
    ++attempts;
    cases = conditions.both(
        subject.context,
        attempt(subject.context, [&](unsigned id) { return id == kept; }));
  }
  return cases;
}

Judgement judge(Conditions &conditions, Node reach, Node bad) {
  Node fault = conditions.both(reach, bad);
  if (fault != never)
    fault = conditions.both(fault, conditions.assumptions.all);
  if (fault == never)
    return {};
  // Code under an uncertain condition may be dead.
  bad = conditions.both(reach, bad);
  reach = conditions.exists(reach, [&](Variable variable) {
    return conditions.getOwner(variable).isUncertain;
  });
  Node care = conditions.both(reach, conditions.assumptions.all);
  if (fault == care)
    return {Judgement::Certain, true, conditions.pick(fault)};

  Node decider = conditions.simplify(bad, care);
  Node cases = findCertainCases(conditions, reach, fault, decider);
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

} // namespace memlint::ownership
