#include "analyses/access/AccessModel.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace memlint::access {

constexpr unsigned maxSubstitutions = 24;

ScopeId AccessModel::addScope(ScopeId parent, Scope::Kind kind, Formula guard) {
  ScopeId id = scopes.size();
  scopes.push_back({.kind = kind,
                    .parent = parent,
                    .depth = scopes[parent].depth + 1,
                    .loop = kind >= Scope::Unordered ? id : scopes[parent].loop,
                    .guard = std::move(guard)});
  return id;
}

ScopeId AccessModel::addLoop(ScopeId parent, Scope::Kind kind,
                             const Linear &lower, const Linear &limit,
                             int64_t step) {
  ScopeId id = addScope(parent, kind);
  Scope &loop = scopes[id];
  loop.counter = variables.size();
  loop.step = step;
  loop.limit = limit;
  int64_t last = getRange(limit).high;
  variables.push_back(
      {Variable::Counter,
       id,
       {0, last == infinity ? last : divideFloorSigned(last, step)},
       Linear(lower).add(Linear::of(loop.counter), step)});
  return id;
}

Linear AccessModel::makeUnknown(ScopeId scope, Interval range,
                                mlir::Value value) {
  variables.push_back({.kind = Variable::Unknown,
                       .scope = scopes[scope].loop,
                       .range = range,
                       .value = value});
  return Linear::of(variables.size() - 1);
}

Linear AccessModel::intern(Variable variable) {
  std::vector<int64_t> key{variable.kind};
  auto note = [&](const Linear &part) {
    append_values(key, part.constant, part.terms.size());
    for (auto [operand, factor] : part.terms) {
      append_values(key, operand, factor);
      if (getDepth(operand) > scopes[variable.scope].depth)
        variable.scope = variables[operand].scope;
    }
  };
  note(variable.first);
  note(variable.second);
  for (const Conjunction &rows : variable.test.yes) {
    key.push_back(rows.size());
    for_each(rows, note);
  }
  auto [entry, isNew] = interned.try_emplace(std::move(key), variables.size());
  if (isNew)
    variables.push_back(std::move(variable));
  return Linear::of(entry->second);
}

Linear AccessModel::divide(const Linear &dividend, int64_t divisor) {
  Linear whole = divideFloorSigned(dividend.constant, divisor);
  for (auto [variable, factor] : dividend.terms)
    if (factor % divisor == 0)
      whole.add(Linear::of(variable), factor / divisor);
  Linear rest = dividend - whole * divisor;
  Interval range = getRange(rest);
  for (int64_t *end : {&range.low, &range.high})
    if (std::abs(*end) != infinity)
      *end = divideFloorSigned(*end, divisor);
  if (range.low == range.high)
    return whole + range.low;
  return whole + intern({Variable::Quotient, 0, range, rest, divisor});
}

Linear AccessModel::multiply(const Linear &lhs, const Linear &rhs) {
  if (std::optional<int64_t> factor = rhs.getConstant())
    return lhs * *factor;
  if (std::optional<int64_t> factor = lhs.getConstant())
    return rhs * *factor;
  Interval range;
  Interval left = getRoughRange(lhs), right = getRoughRange(rhs);
  if (left.low >= 0 && right.low >= 0)
    range = {0, saturate(__int128(left.high) * right.high)};
  return intern({Variable::Unknown, 0, range, lhs, rhs});
}

Linear AccessModel::minimum(const Linear &lhs, const Linear &rhs) {
  if (isNeverNegative(rhs - lhs))
    return lhs;
  if (isNeverNegative(lhs - rhs))
    return rhs;
  Interval left = getRange(lhs), right = getRange(rhs);
  Interval range{std::min(left.low, right.low),
                 std::min(left.high, right.high)};
  return intern({Variable::Minimum, 0, range, lhs, rhs});
}

Linear AccessModel::choose(const Test &test, const Linear &lhs,
                           const Linear &rhs) {
  if (test.no.empty() || lhs == rhs)
    return lhs;
  if (test.yes.empty())
    return rhs;
  Interval left = getRange(lhs), right = getRange(rhs);
  Interval range{std::min(left.low, right.low),
                 std::max(left.high, right.high)};
  return intern({Variable::Choice, 0, range, lhs, rhs, test});
}

Interval AccessModel::getRoughRange(const Linear &value) const {
  return value.getRange([&](unsigned each) { return variables[each].range; });
}

/// Replaces the latest variable by what bounds it, so that the `%i` of
/// `%i + min(8, 20 - %i)` cancels.
int64_t AccessModel::findMaximum(const Linear &value, unsigned &fuel) const {
  int64_t best = getRoughRange(value).high;
  if (value.terms.size() < 2 || fuel == 0)
    return best;
  --fuel;
  auto [last, factor] = value.terms.back();
  const Variable &variable = variables[last];
  Linear rest = value;
  rest.terms.pop_back();
  auto tryWith = [&](const Linear &bound, int64_t times) {
    return findMaximum(Linear(rest).add(bound, times), fuel);
  };
  if (variable.kind == Variable::Minimum || variable.kind == Variable::Choice) {
    int64_t first = tryWith(variable.first, factor);
    int64_t second = tryWith(variable.second, factor);
    return std::min(best, variable.kind == Variable::Minimum && factor > 0
                              ? std::min(first, second)
                              : std::max(first, second));
  }
  const Scope &loop = scopes[variable.scope];
  if (variable.kind == Variable::Counter && factor > 0 &&
      factor % loop.step == 0 && !loop.limit.terms.empty())
    return std::min(best, tryWith(loop.limit, factor / loop.step));
  if (int64_t divisor = variable.second.constant;
      variable.kind == Variable::Quotient && factor % divisor == 0)
    return std::min(best,
                    tryWith(variable.first - (factor > 0 ? 0 : divisor - 1),
                            factor / divisor));
  int64_t end = factor > 0 ? variable.range.high : variable.range.low;
  return std::abs(end) == infinity ? best
                                   : std::min(best, tryWith(end, factor));
}

Interval AccessModel::getRange(const Linear &value) const {
  if (value.terms.size() < 2)
    return getRoughRange(value);
  unsigned forLow = maxSubstitutions, forHigh = maxSubstitutions;
  return {-findMaximum(value * -1, forLow), findMaximum(value, forHigh)};
}

SmallVector<Interval> AccessModel::getHull(const Access &access) const {
  SmallVector<Interval> hull;
  for (auto [dimension, size] : enumerate(memories[access.memory].sizes)) {
    int64_t most = getRoughRange(size).high;
    hull.push_back({0, most == infinity ? most : most - 1});
    if (access.element)
      hull.back() = hull.back().meet(getRange((*access.element)[dimension]));
  }
  return hull;
}

Interval AccessModel::getByteRange(const Memory &slot) const {
  int64_t bytes = slot.elementBytes == 0 ? infinity : slot.elementBytes;
  for (const Linear &size : slot.sizes)
    bytes = saturate(__int128(bytes) * getRange(size).high);
  Interval start = getRange(slot.offset);
  return {start.low, saturate(__int128(start.high) + bytes - 1)};
}

bool AccessModel::isNeverNegative(const Linear &value) const {
  unsigned fuel = maxSubstitutions;
  return getRoughRange(value).low >= 0 || findMaximum(value * -1, fuel) <= 0;
}

void AccessModel::forEachLeaf(const Linear &value,
                              function_ref<void(unsigned)> visit) const {
  SmallSetVector<unsigned, 8> seen;
  auto add = [&](const Linear &part) {
    for (Linear::Term term : part.terms)
      seen.insert(term.variable);
  };
  add(value);
  for (size_t next = 0; next < seen.size(); ++next) {
    const Variable &variable = variables[seen[next]];
    if (!variable.isDerived()) {
      visit(seen[next]);
      continue;
    }
    add(variable.first);
    add(variable.second);
    forEachVariable(variable.test.yes,
                    [&](unsigned each) { seen.insert(each); });
  }
}

ScopeId AccessModel::findCommonScope(ScopeId lhs, ScopeId rhs) const {
  while (lhs != rhs) {
    ScopeId &later = lhs > rhs ? lhs : rhs;
    later = scopes[later].parent;
  }
  return lhs;
}

SmallVector<ScopeId> AccessModel::getPath(ScopeId outer, ScopeId inner) const {
  SmallVector<ScopeId> path;
  for (; inner > outer; inner = scopes[inner].parent)
    path.push_back(inner);
  std::reverse(path.begin(), path.end());
  return path;
}

std::optional<Linear> AccessModel::flatten(const Memory &memory,
                                           const Point &element) const {
  if (!memory.isRowMajor)
    return std::nullopt;
  Linear place;
  for (auto [size, index] : zip(memory.sizes, element)) {
    if (place != 0 && !size.getConstant())
      return std::nullopt;
    place = place * size.constant + index;
  }
  return place;
}

} // namespace memlint::access
