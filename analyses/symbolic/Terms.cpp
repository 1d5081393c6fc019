#include "analyses/symbolic/Terms.h"

#include "mlir/Interfaces/Utils/InferIntRangeCommon.h"

#include <cmath>
#include <numeric>

using namespace mlir;

namespace memlint::symbolic {

static constexpr uint64_t maxCases = 64;
static constexpr unsigned maxFormulaSize = 16;

unsigned getWidth(Type type) {
  unsigned width = type.isIndex()     ? 64
                   : type.isInteger() ? type.getIntOrFloatBitWidth()
                                      : 0;
  return width <= 64 ? width : 0;
}

Integer Terms::makeUnknown(unsigned width, Subject subject) {
  if (width == 1)
    return subject.min == subject.max ? conditions.makeInteger(subject.min != 0)
                                      : conditions.addFlag(std::move(subject));
  if (width != 0) {
    subject.min = std::max(subject.min, llvm::minIntN(width));
    subject.max = std::min(subject.max, llvm::maxIntN(width));
  }
  return conditions.addSymbol(std::move(subject));
}

Integer Terms::find(const Key &key, unsigned width, Subject subject) {
  auto [entry, isNew] = known.try_emplace(key);
  if (!isNew)
    return entry->second;
  Integer made = makeUnknown(width, std::move(subject));
  return entry->second = made;
}

Integer Terms::add(Integer node, int64_t addend) {
  if (addend == 0)
    return node;
  return conditions.map(node, [&](Node one) {
    Leaf leaf = conditions.getLeaf(one);
    if ((leaf.kind != Leaf::Integer && leaf.kind != Leaf::Symbol) ||
        llvm::AddOverflow(leaf.value, addend, leaf.value))
      return conditions.addSymbol({.isUncertain = true});
    return Integer(conditions.makeLeaf(leaf));
  });
}

static Integer forEachCase(Conditions &conditions,
                           MutableArrayRef<Integer> operands,
                           function_ref<Integer(ArrayRef<Integer>)> compute) {
  Integer *open = llvm::find_if_not(
      operands, [&](Integer operand) { return conditions.isLeaf(operand); });
  if (open == operands.end())
    return compute(operands);
  Integer whole = *open;
  Integer node = conditions.map(whole, [&](Node leaf) {
    *open = Integer(leaf);
    return forEachCase(conditions, operands, compute);
  });
  *open = whole;
  return node;
}

Integer Terms::byCases(ArrayRef<Integer> operands, unsigned width,
                       function_ref<Integer(ArrayRef<Integer>)> compute) {
  uint64_t cases = 1;
  for (Integer operand : operands)
    cases = llvm::SaturatingMultiply<uint64_t>(cases,
                                               conditions.getWeight(operand));
  if (cases > maxCases)
    return makeUnknown(width, {.isUncertain = true});
  SmallVector<Integer> copy(operands);
  return forEachCase(conditions, copy, compute);
}

ConstantIntRanges Terms::getRange(Integer leaf, unsigned width) const {
  Subject subject = conditions.describe(leaf);
  auto clamp = [&](int64_t value) {
    return APInt(width,
                 width == 1 ? -value
                            : std::clamp(value, llvm::minIntN(width),
                                         llvm::maxIntN(width)),
                 /*isSigned=*/true, /*implicitTrunc=*/true);
  };
  if (width == 1 && subject.min != subject.max)
    return ConstantIntRanges::maxRange(1);
  return ConstantIntRanges::fromSigned(clamp(subject.min), clamp(subject.max));
}

Subject Terms::fromRange(const ConstantIntRanges &range) {
  return {range.smin().getSExtValue(), range.smax().getSExtValue()};
}

static ConstantIntRanges infer(Role role, ArrayRef<ConstantIntRanges> ranges,
                               unsigned width) {
  using namespace intrange;
  if (isResize(role)) {
    unsigned from = ranges[0].smin().getBitWidth();
    return width == from                ? ranges[0]
           : width < from               ? truncRange(ranges[0], width)
           : role == Role::ResizeSigned ? extSIRange(ranges[0], width)
                                        : extUIRange(ranges[0], width);
  }
  switch (role) {
    // clang-format off
  case Role::And: return inferAnd(ranges);
  case Role::Or: return inferOr(ranges);
  case Role::Xor: return inferXor(ranges);
  case Role::Add: return inferAdd(ranges);
  case Role::Sub: return inferSub(ranges);
  case Role::Mul: return inferMul(ranges);
  case Role::ShiftLeft: return inferShl(ranges);
  case Role::ShiftRightSigned: return inferShrS(ranges);
  case Role::ShiftRightUnsigned: return inferShrU(ranges);
  case Role::MinSigned: return inferMinS(ranges);
  case Role::MinUnsigned: return inferMinU(ranges);
  case Role::MaxSigned: return inferMaxS(ranges);
  case Role::MaxUnsigned: return inferMaxU(ranges);
  case Role::DivSigned: return inferDivS(ranges);
  case Role::DivUnsigned: return inferDivU(ranges);
  case Role::CeilDivSigned: return inferCeilDivS(ranges);
  case Role::CeilDivUnsigned: return inferCeilDivU(ranges);
  case Role::FloorDivSigned: return inferFloorDivS(ranges);
  case Role::RemSigned: return inferRemS(ranges);
  case Role::RemUnsigned: return inferRemU(ranges);
    // clang-format on
  default:
    llvm_unreachable("not a role of integer arithmetic");
  }
}

static unsigned getSize(const Formula &formula) {
  unsigned size = 1;
  for (const Formula &operand : formula.operands)
    size += getSize(operand);
  return size;
}

/// `formula` lacks only its operands.
Subject Terms::derive(Subject subject, ArrayRef<Integer> leaves,
                      std::optional<Formula> formula) const {
  subject.roots = 0;
  for (Integer leaf : leaves) {
    subject.addOperand(conditions.describe(leaf));
    std::optional<Formula> operand =
        formula ? conditions.getFormula(leaf) : std::nullopt;
    if (operand)
      formula->operands.push_back(std::move(*operand));
    else
      formula.reset();
  }
  if (formula && getSize(*formula) <= maxFormulaSize)
    subject.formula = std::make_shared<Formula>(std::move(*formula));
  // It has one value, and we do not know which.
  subject.isUncertain |= subject.sources.empty();
  return subject;
}

/// A range does not show that `2 * n` is never odd.
void Terms::findGaps(Role role, ArrayRef<Integer> leaves, unsigned width,
                     Subject &subject) const {
  std::optional<int64_t> constant;
  int64_t stride = 0;
  for (Integer leaf : leaves) {
    if (std::optional<int64_t> value = conditions.getInteger(leaf))
      constant = value;
    else
      stride = std::gcd(stride, conditions.describe(leaf).stride);
  }
  bool isSmall = constant && *constant != 0 && llvm::isInt<32>(*constant);
  if (role == Role::Mul && isSmall)
    subject.stride = std::abs(*constant);
  else if (role == Role::ShiftLeft && conditions.getInteger(leaves[1]) &&
           llvm::isUInt<5>(*constant))
    subject.stride = int64_t(1) << *constant;
  else if (role == Role::And && constant && *constant != INT64_MIN &&
           llvm::isShiftedMask_64(*constant))
    subject.stride = *constant & -*constant;
  else if (role == Role::Or || role == Role::ShiftLeft ||
           (constant && (role == Role::And || role == Role::Mul)) ||
           (isDivision(role) && conditions.getInteger(leaves[0])))
    subject.isUncertain = true;

  bool seesLowBits = role == Role::And || (isResize(role) && width == 1);
  bool isRemainder = role == Role::RemSigned || role == Role::RemUnsigned;
  subject.isUncertain |=
      stride > 1 && (seesLowBits   ? stride % 2 == 0
                     : isRemainder ? !isSmall || std::gcd(stride, *constant) > 1
                                   : role == Role::Add || role == Role::Sub ||
                                         role == Role::Xor);
}

/// Flags that are packed into one argument are independent of each other.
std::optional<Roots> Terms::findBitRoot(Role role, ArrayRef<Integer> leaves,
                                        unsigned width) const {
  std::optional<int64_t> mask = role == Role::And
                                    ? conditions.getInteger(leaves[1])
                                : isResize(role) && width == 1 ? 1
                                                               : 0;
  std::optional<Formula> source = conditions.getFormula(leaves[0]);
  if (!mask || !llvm::isPowerOf2_64(*mask) || !source ||
      !(conditions.describe(leaves[0]).roots & bitRoots))
    return std::nullopt;
  uint64_t bit = llvm::Log2_64(*mask);
  const Formula *whole = &*source;
  if ((source->role == Role::ShiftRightSigned ||
       source->role == Role::ShiftRightUnsigned) &&
      source->operands[1].kind == Formula::Constant) {
    bit += source->operands[1].value;
    whole = &source->operands[0];
  }
  if (whole->kind != Formula::Argument || bit >= source->width)
    return std::nullopt;
  return Roots(1) << (argumentRootCount + bit % bitRootCount);
}

Integer Terms::applyToLeaves(Role role, ArrayRef<Integer> leaves,
                             unsigned width, unsigned from) {
  SmallVector<ConstantIntRanges, 2> ranges;
  for (Integer leaf : leaves)
    ranges.push_back(getRange(leaf, from));
  Subject subject = fromRange(infer(role, ranges, width));
  if (subject.min == subject.max)
    return makeUnknown(width, subject);

  // Counters are taken not to wrap around, unless their type is narrow.
  if (width >= 32 && (role == Role::Add || role == Role::Sub)) {
    auto isSmall = [&](std::optional<int64_t> addend) {
      return addend && llvm::isIntN(width / 2, *addend);
    };
    std::optional<int64_t> left = conditions.getInteger(leaves[0]);
    std::optional<int64_t> right = conditions.getInteger(leaves[1]);
    if (isSmall(right))
      return add(leaves[0], role == Role::Add ? *right : -*right);
    if (isSmall(left) && role == Role::Add)
      return add(leaves[1], *left);
  }
  if (role == Role::Mul && conditions.getInteger(leaves[1]) == 1)
    return leaves[0];
  if (isResize(role) && from > 1 && width > 1) {
    Subject operand = conditions.describe(leaves[0]);
    bool keepsSign =
        role == Role::ResizeSigned || operand.min >= 0 || from == width;
    if (width >= from ? keepsSign
                      : llvm::isIntN(width, operand.min) &&
                            llvm::isIntN(width, operand.max))
      return leaves[0];
  }

  Key key{uint64_t(role), width, from};
  append(key, leaves);
  if (auto found = known.find(key); found != known.end())
    return found->second;
  subject = derive(std::move(subject), leaves,
                   Formula{Formula::Operation, role, width, from});
  findGaps(role, leaves, width, subject);
  subject.roots = findBitRoot(role, leaves, width).value_or(subject.roots);
  return find(key, width, std::move(subject));
}

Integer Terms::apply(Role role, ArrayRef<Integer> operands, unsigned width,
                     unsigned from) {
  return byCases(operands, width, [&](ArrayRef<Integer> leaves) {
    return applyToLeaves(role, leaves, width, from);
  });
}

Integer Terms::modulo(Integer lhs, Integer rhs) {
  return byCases({lhs, rhs}, 64, [&](ArrayRef<Integer> leaves) {
    std::optional<int64_t> left = conditions.getInteger(leaves[0]);
    std::optional<int64_t> right = conditions.getInteger(leaves[1]);
    if (left && right > 0)
      return conditions.makeInteger(llvm::mod(*left, *right));
    if (conditions.describe(leaves[0]).min >= 0)
      return applyToLeaves(Role::RemUnsigned, leaves, 64, 64);
    Subject subject = derive({.min = 0}, leaves, std::nullopt);
    if (right > 0)
      subject.max = *right - 1;
    findGaps(Role::RemUnsigned, leaves, 64, subject);
    return find({uint64_t(Role::AffineApply), leaves[0].id, leaves[1].id}, 64,
                std::move(subject));
  });
}

Integer Terms::mix(const Key &function, ArrayRef<Integer> operands,
                   unsigned width, bool isMagnitude) {
  return byCases(operands, width, [&](ArrayRef<Integer> leaves) {
    Key key = function;
    append(key, leaves);
    Subject subject = derive({}, leaves,
                             Formula{.kind = Formula::Opaque,
                                     .width = width,
                                     .value = int64_t(known.size())});
    if (width == 0 && subject.sources.empty())
      subject = {.roots = 0, .isFixed = true};
    subject.isMagnitude = isMagnitude;
    return find(key, width, std::move(subject));
  });
}

Integer Terms::makeReal(double value) {
  return find({uint64_t(Role::Magnitude), llvm::bit_cast<uint64_t>(value)}, 0,
              {.roots = 0, .isFixed = true, .real = value});
}

Integer Terms::compareFloats(unsigned orders, ArrayRef<Integer> operands) {
  return byCases(operands, 1, [&](ArrayRef<Integer> leaves) -> Integer {
    Subject lhs = conditions.describe(leaves[0]);
    Subject rhs = conditions.describe(leaves[1]);
    if (lhs.real && rhs.real) {
      Order order = *lhs.real < *rhs.real    ? Less
                    : *lhs.real > *rhs.real  ? Greater
                    : *lhs.real == *rhs.real ? Equal
                                             : Unordered;
      return orders & order ? always : never;
    }
    Subject subject =
        derive({}, leaves, Formula{.kind = Formula::Order, .value = orders});
    subject.isDifference =
        llvm::equal(subject.sources, llvm::map_range(leaves, [&](Integer leaf) {
                      return conditions.getLeaf(leaf).id;
                    }));
    auto isDecided = [](const Subject &value, const Subject &limit) {
      return limit.real && (!std::isfinite(*limit.real) ||
                            (value.isMagnitude && *limit.real <= 0));
    };
    subject.isUncertain |= isDecided(lhs, rhs) || isDecided(rhs, lhs) ||
                           orders == 0 || orders == 15;
    return find(
        {uint64_t(Role::CompareFloats), orders, leaves[0].id, leaves[1].id}, 1,
        std::move(subject));
  });
}

} // namespace memlint::symbolic
