#include "analyses/symbolic/Conditions.h"

#include "llvm/ADT/APInt.h"

#include <numeric>

namespace memlint::symbolic {

/// Each test of a subject depends on its neighbours, so they cannot be many.
static constexpr unsigned maxSingleTests = 32;
static constexpr unsigned maxSources = 8;

static int64_t subtract(int64_t lhs, int64_t rhs) {
  return llvm::APInt(64, lhs).ssub_sat(llvm::APInt(64, rhs)).getSExtValue();
}

static int64_t add(int64_t lhs, int64_t rhs) {
  return llvm::APInt(64, lhs).sadd_sat(llvm::APInt(64, rhs)).getSExtValue();
}

void Subject::addOperand(const Subject &operand) {
  roots |= operand.roots;
  isUncertain |= operand.isUncertain;
  for (unsigned source : operand.sources) {
    if (llvm::is_contained(sources, source) || sources.size() == maxSources)
      isUncertain = true;
    else
      sources.push_back(source);
  }
}

Integer Conditions::addSymbol(Subject subject) {
  if (subject.min == subject.max)
    return makeInteger(subject.min);
  if (subject.sources.empty() && !subject.isFixed)
    subject.sources = {unsigned(subjects.size())};
  subjects.push_back(std::move(subject));
  return Integer(makeLeaf({Leaf::Symbol, uint32_t(subjects.size() - 1)}));
}

Condition Conditions::addFlag(Subject subject) {
  subject.min = 0;
  subject.max = 1;
  return negate(isAtMost(addSymbol(std::move(subject)), zero));
}

Subject Conditions::describe(Node node) const {
  Leaf leaf = getLeaf(node);
  if (leaf.kind == Leaf::Integer)
    return {leaf.value, leaf.value, 0};
  if (leaf.kind != Leaf::Symbol)
    return {.isUncertain = true};
  const Subject &subject = subjects[leaf.id];
  return {.min = add(subject.min, leaf.value),
          .max = add(subject.max, leaf.value),
          .roots = subject.roots,
          .isUncertain = subject.isUncertain,
          .stride = subject.stride,
          .isFixed = subject.isFixed,
          .real = subject.real,
          .isMagnitude = subject.isMagnitude,
          .sources = subject.sources};
}

std::optional<Formula> Conditions::getFormula(Node node) const {
  Leaf leaf = getLeaf(node);
  Formula constant{.value = leaf.value};
  if (leaf.kind == Leaf::Symbol && subjects[leaf.id].real)
    return Formula{.kind = Formula::Real,
                   .value = llvm::bit_cast<int64_t>(*subjects[leaf.id].real)};
  if (leaf.kind == Leaf::Integer ||
      (leaf.kind == Leaf::Symbol && subjects[leaf.id].isFixed))
    return constant;
  if (leaf.kind != Leaf::Symbol || !subjects[leaf.id].formula)
    return std::nullopt;
  const Formula &own = *subjects[leaf.id].formula;
  return leaf.value == 0
             ? own
             : Formula{Formula::Operation, Role::Add, 64, 64, {own, constant}};
}

static int64_t roundDown(int64_t limit, int64_t stride) {
  return subtract(limit, llvm::mod(limit, stride));
}

/// Numbers the new intervals in binary, so that each test is a few bits deep.
void Conditions::addThresholds(unsigned id, llvm::SmallVector<int64_t> limits) {
  Subject &subject = subjects[id];
  auto old = std::move(subject.thresholds);
  auto findAbove = [&](int64_t limit) {
    return llvm::partition_point(
        old, [&](const auto &entry) { return entry.first < limit; });
  };
  for (int64_t &limit : limits)
    limit = roundDown(limit, subject.stride);
  llvm::erase_if(limits, [&](int64_t limit) {
    auto *above = findAbove(limit);
    return limit < subject.min || limit >= subject.max ||
           (above != old.end() && above->first == limit);
  });
  llvm::sort(limits);
  limits.erase(llvm::unique(limits), limits.end());
  if (old.empty())
    subject.context = path;

  llvm::SmallVector<Condition> bits;
  while (size_t(1) << bits.size() <= limits.size()) {
    owners.push_back(id);
    bits.push_back(addVariable());
  }
  subject.thresholds = old;
  for (auto [index, limit] : llvm::enumerate(limits)) {
    Condition isAtMostIndex = always;
    for (auto [position, bit] : llvm::enumerate(bits))
      isAtMostIndex = index >> position & 1 ? either(bit, isAtMostIndex)
                                            : both(bit, isAtMostIndex);
    auto *above = findAbove(limit);
    subject.thresholds.emplace_back(
        limit,
        choose(isAtMostIndex, above == old.end() ? always : above->second,
               above == old.begin() ? never : (above - 1)->second));
  }
  llvm::sort(subject.thresholds);
}

void Conditions::prepareTests(Integer node, llvm::ArrayRef<int64_t> constants) {
  // A few tests get a variable each, which lets a report name the one at fault.
  if (constants.size() <= maxSingleTests / 4)
    return;
  for (Node one : getLeaves(node)) {
    Leaf leaf = getLeaf(one);
    if (leaf.kind != Leaf::Symbol)
      continue;
    llvm::SmallVector<int64_t> limits;
    for (int64_t constant : constants) {
      limits.push_back(subtract(constant, leaf.value));
      limits.push_back(subtract(limits.back(), 1));
    }
    addThresholds(leaf.id, std::move(limits));
  }
}

Condition Conditions::testSubject(unsigned id, int64_t limit) {
  Subject &subject = subjects[id];
  if (limit >= subject.max)
    return always;
  limit = roundDown(limit, subject.stride);
  if (limit < subject.min)
    return never;
  auto &thresholds = subject.thresholds;
  auto *above = llvm::partition_point(
      thresholds, [&](const auto &entry) { return entry.first < limit; });
  if (above != thresholds.end() && above->first == limit)
    return above->second;

  if (subject.singleTests == maxSingleTests) {
    if (!extraTests.contains({id, limit})) {
      Condition test = addUncertain();
      extraTests[{id, limit}] = test;
    }
    return extraTests[{id, limit}];
  }
  ++subject.singleTests;
  if (thresholds.empty())
    subject.context = path;
  owners.push_back(id);
  Condition test =
      choose(addVariable(), above == thresholds.end() ? always : above->second,
             above == thresholds.begin() ? never : (above - 1)->second);
  thresholds.insert(above, {limit, test});
  return test;
}

unsigned Conditions::getDifference(unsigned lhs, unsigned rhs) {
  auto [entry, isNew] = differences.try_emplace({lhs, rhs}, subjects.size());
  if (isNew) {
    const Subject &left = subjects[lhs], &right = subjects[rhs];
    Subject difference{subtract(left.min, right.max),
                       subtract(left.max, right.min), /*roots=*/0};
    difference.addOperand(left);
    difference.addOperand(right);
    difference.stride = std::gcd(left.stride, right.stride);
    difference.isDifference =
        llvm::equal(difference.sources, std::array{lhs, rhs});
    if (left.formula && right.formula)
      difference.formula = std::make_shared<Formula>(
          Formula{.kind = Formula::Difference,
                  .operands = {*left.formula, *right.formula}});
    subjects.push_back(std::move(difference));
  }
  return entry->second;
}

Condition Conditions::compareLeaves(Node lhsNode, Node rhsNode) {
  Leaf lhs = getLeaf(lhsNode), rhs = getLeaf(rhsNode);
  for (Leaf::Kind kind : {lhs.kind, rhs.kind})
    if (kind != Leaf::Integer && kind != Leaf::Symbol)
      return addUncertain();
  if (lhs.kind == rhs.kind && lhs.id == rhs.id)
    return lhs.value <= rhs.value ? always : never;

  // Is lhs - rhs <= gap, for their subjects?
  int64_t gap = subtract(rhs.value, lhs.value);
  if (rhs.kind == Leaf::Integer)
    return testSubject(lhs.id, gap);
  if (lhs.kind == Leaf::Symbol && lhs.id < rhs.id)
    return testSubject(getDifference(lhs.id, rhs.id), gap);
  unsigned reversed =
      lhs.kind == Leaf::Integer ? rhs.id : getDifference(rhs.id, lhs.id);
  return negate(testSubject(reversed, subtract(-1, gap)));
}

Condition Conditions::isAtMost(Integer lhs, Integer rhs) {
  return map(lhs, [&](Node left) {
    return map(rhs, [&](Node right) { return compareLeaves(left, right); });
  });
}

Condition Conditions::isEqual(Integer lhs, Integer rhs) {
  Condition atMost = isAtMost(lhs, rhs);
  return both(atMost, isAtMost(rhs, lhs));
}

Condition Conditions::isLessUnsigned(Integer lhs, Integer rhs) {
  Condition lhsIsHuge = isLess(lhs, zero), rhsIsHuge = isLess(rhs, zero);
  Condition less = isLess(lhs, rhs);
  return choose(lhsIsHuge, both(rhsIsHuge, less), either(rhsIsHuge, less));
}

Condition Conditions::presumePossible(Condition condition) {
  auto isUncertain = [&](Variable variable) {
    return getOwner(variable).isUncertain;
  };
  Condition possible = exists(condition, isUncertain);
  if (possible == condition)
    return condition;
  if (!presumed.contains(condition)) {
    Condition sure = negate(exists(negate(condition), isUncertain));
    Condition flag = addFlag({});
    presumed[condition] = choose(flag, possible, sure);
  }
  return presumed[condition];
}

Condition Conditions::getUsualInputs(Condition condition) {
  Condition likely = usual;
  for (Variable variable : getSupport(condition))
    if (getOwner(variable).isCount)
      likely = butNot(likely, testSubject(getSubjectId(variable), -1));
  return likely;
}

llvm::SmallVector<Condition>
Conditions::pickOne(llvm::ArrayRef<Condition> candidates, bool isData) {
  llvm::SmallVector<Condition> firsts;
  Condition earlier = never;
  for (Condition candidate : candidates) {
    firsts.push_back(butNot(candidate, earlier));
    earlier = either(earlier, candidate);
  }
  if (llvm::equal(firsts, candidates))
    return firsts;

  // An index in binary keeps the diagrams linear in the number of candidates.
  llvm::SmallVector<Condition> bits, picked;
  Integer choice =
      isData ? addSymbol({0, int64_t(candidates.size() - 1)}) : zero;
  while (!isData && size_t(1) << bits.size() < candidates.size())
    bits.push_back(addUncertain());
  Condition anyPicked = never;
  for (auto [index, candidate] : llvm::enumerate(candidates)) {
    Condition guard = isData
                          ? both(isEqual(choice, makeInteger(index)), candidate)
                          : candidate;
    for (auto [position, bit] : llvm::enumerate(bits))
      guard = index >> position & 1 ? both(bit, guard) : butNot(guard, bit);
    picked.push_back(guard);
    anyPicked = either(anyPicked, guard);
  }
  for (auto [guard, first] : llvm::zip(picked, firsts))
    guard = either(guard, butNot(first, anyPicked));
  return picked;
}

} // namespace memlint::symbolic
