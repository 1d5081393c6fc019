#include "analyses/access/Linear.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::access {

Linear Linear::of(unsigned variable) {
  Linear result;
  result.terms.push_back({variable, 1});
  return result;
}

Linear &Linear::add(const Linear &other, int64_t factor) {
  auto addTo = [&](int64_t &sum, int64_t part) {
    sum = saturate(sum + __int128(part) * factor);
    hasOverflowed |= std::abs(sum) == infinity;
  };
  hasOverflowed |= other.hasOverflowed;
  addTo(constant, other.constant);
  for (Term term : other.terms) {
    Term *place = llvm::partition_point(
        terms, [&](Term own) { return own.variable < term.variable; });
    if (place == terms.end() || place->variable != term.variable)
      place = terms.insert(place, {term.variable, 0});
    addTo(place->factor, term.factor);
    if (place->factor == 0)
      terms.erase(place);
  }
  return *this;
}

Linear Linear::substitute(llvm::function_ref<Linear(unsigned)> replace) const {
  Linear result(constant);
  result.hasOverflowed = hasOverflowed;
  for (Term term : terms)
    result.add(replace(term.variable), term.factor);
  return result;
}

Interval
Linear::getRange(llvm::function_ref<Interval(unsigned)> getRangeOf) const {
  if (hasOverflowed)
    return {};
  Interval sum{constant, constant};
  for (auto [variable, factor] : terms) {
    auto [low, high] = getRangeOf(variable);
    if (factor < 0)
      std::swap(low, high);
    auto addTo = [&](int64_t &end, int64_t part, int64_t open) {
      if (end != open)
        end = saturate(end + __int128(part) * factor);
      if (std::abs(part) == infinity || std::abs(end) == infinity)
        end = open;
    };
    addTo(sum.low, low, -infinity);
    addTo(sum.high, high, infinity);
  }
  return sum;
}

Formula atLeast(const Linear &lhs, const Linear &rhs) {
  Linear excess = lhs - rhs;
  if (std::optional<int64_t> constant = excess.getConstant())
    return *constant >= 0 ? always() : Formula();
  return {Conjunction{std::move(excess)}};
}

Formula both(const Formula &lhs, const Formula &rhs) {
  Formula result;
  for (const Conjunction &left : lhs)
    for (const Conjunction &right : rhs)
      llvm::append_range(result.emplace_back(left), right);
  return result;
}

Formula either(Formula lhs, const Formula &rhs) {
  llvm::append_range(lhs, rhs);
  return llvm::is_contained(lhs, Conjunction()) ? always() : lhs;
}

Formula substitute(const Formula &formula,
                   llvm::function_ref<Linear(unsigned)> replace) {
  Formula result;
  for (const Conjunction &rows : formula) {
    Conjunction kept;
    bool isFalse = false;
    for (const Linear &row : rows) {
      Linear replaced = row.substitute(replace);
      if (std::optional<int64_t> constant = replaced.getConstant())
        isFalse |= *constant < 0;
      else
        kept.push_back(std::move(replaced));
    }
    if (isFalse)
      continue;
    if (kept.empty())
      return always();
    result.push_back(std::move(kept));
  }
  return result;
}

void forEachVariable(const Formula &formula,
                     llvm::function_ref<void(unsigned)> visit) {
  for (const Conjunction &rows : formula)
    for (const Linear &row : rows)
      for (Linear::Term term : row.terms)
        visit(term.variable);
}

} // namespace memlint::access
