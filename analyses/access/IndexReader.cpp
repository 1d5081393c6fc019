#include "analyses/access/IndexReader.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace memlint::access {

/// A condition with more inequalities than this is unknown.
constexpr size_t maxRows = 32;

static bool isSmall(const Formula &formula) {
  size_t rows = 0;
  for (const Conjunction &each : formula)
    rows += each.size();
  return rows <= maxRows;
}

static std::optional<Test> conjoin(const Test &lhs, const Test &rhs) {
  Test test{both(lhs.yes, rhs.yes), either(lhs.no, rhs.no)};
  if (!isSmall(test.yes) || !isSmall(test.no))
    return std::nullopt;
  return test;
}

static std::optional<Test> disjoin(const Test &lhs, const Test &rhs) {
  std::optional<Test> neither = conjoin(lhs.negate(), rhs.negate());
  return neither ? std::optional(neither->negate()) : std::nullopt;
}

static unsigned getWidth(Type type) {
  return type.isIndex() ? 64 : type.getIntOrFloatBitWidth();
}

static bool fits(Interval range, Type type) {
  unsigned width = getWidth(type);
  if (width >= 63 || (width >= 32 && !range.isBounded()))
    return true;
  return width != 0 &&
         Interval{llvm::minIntN(width), llvm::maxIntN(width)}.contains(range);
}

std::optional<Linear> IndexReader::find(Value value) const {
  auto found = integers.find(value);
  return found == integers.end() ? std::nullopt : std::optional(found->second);
}

Linear IndexReader::read(OpFoldResult given) {
  auto value = dyn_cast<Value>(given);
  if (!value)
    return *getConstantIntValue(given);
  if (auto found = integers.find(value); found != integers.end())
    return found->second;

  bool isFlag = value.getType().isInteger(1);
  Linear meaning;
  APInt constant;
  if (auto test = tests.find(value); test != tests.end())
    meaning = model.choose(test->second, 1, 0);
  else if (matchPattern(value, m_ConstantInt(&constant)) &&
           constant.isSignedIntN(62))
    meaning = isFlag ? constant.getBoolValue() : constant.getSExtValue();
  else
    meaning = model.makeUnknown(getScope(value),
                                isFlag ? Interval{0, 1} : Interval(), value);
  return integers[value] = meaning;
}

Linear IndexReader::makeUnknownFrom(const Linear &lhs, const Linear &rhs) {
  ScopeId scope = 0;
  for (const Linear *operand : {&lhs, &rhs})
    for (Linear::Term term : operand->terms)
      scope = std::max(scope, model.variables[term.variable].scope);
  return model.makeUnknown(scope);
}

Linear IndexReader::read(AffineExpr expression, ArrayRef<Linear> operands,
                         unsigned dimensions) {
  if (auto dimension = dyn_cast<AffineDimExpr>(expression))
    return operands[dimension.getPosition()];
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return operands[dimensions + symbol.getPosition()];
  if (auto constant = dyn_cast<AffineConstantExpr>(expression))
    return constant.getValue();
  auto binary = cast<AffineBinaryOpExpr>(expression);
  Linear lhs = read(binary.getLHS(), operands, dimensions);
  Linear rhs = read(binary.getRHS(), operands, dimensions);
  AffineExprKind kind = expression.getKind();
  if (kind == AffineExprKind::Add)
    return lhs + rhs;
  if (kind == AffineExprKind::Mul)
    return model.multiply(lhs, rhs);
  int64_t divisor = rhs.getConstant().value_or(0);
  if (divisor <= 0)
    return makeUnknownFrom(lhs, rhs);
  if (kind == AffineExprKind::Mod)
    return model.modulo(lhs, divisor);
  return model.divide(lhs + (kind == AffineExprKind::CeilDiv ? divisor - 1 : 0),
                      divisor);
}

Point IndexReader::read(AffineMap map, ValueRange operands) {
  Point values;
  values.reserve(operands.size());
  for (Value operand : operands)
    values.push_back(read(operand));
  if (!map)
    return values;
  return llvm::map_to_vector<0>(map.getResults(), [&](AffineExpr result) {
    return read(result, values, map.getNumDims());
  });
}

Linear IndexReader::readMinimum(AffineMap map, ValueRange operands) {
  if (!map && operands.size() == 1)
    return read(operands[0]);
  Point values = read(map, operands);
  if (values.empty())
    return infinity;
  for (const Linear &value : llvm::drop_begin(values))
    values[0] = model.minimum(values[0], value);
  return values[0];
}

Linear IndexReader::readMaximum(AffineMap map, ValueRange operands) {
  if (!map && operands.size() == 1)
    return read(operands[0]);
  Point values = read(map, operands);
  if (values.empty())
    return infinity;
  for (const Linear &value : llvm::drop_begin(values))
    values[0] = model.maximum(values[0], value);
  return values[0];
}

std::optional<Linear> IndexReader::computeDivision(Role role,
                                                   const Linear &dividend,
                                                   int64_t divisor) {
  bool isUnsigned = role == Role::DivUnsigned || role == Role::RemUnsigned ||
                    role == Role::CeilDivUnsigned;
  if (divisor <= 0 || (isUnsigned && !model.isNeverNegative(dividend)))
    return std::nullopt;
  auto roundUp = [&] {
    return model.divide(dividend + (divisor - 1), divisor);
  };
  if (role == Role::CeilDivSigned || role == Role::CeilDivUnsigned)
    return roundUp();
  Linear quotient = model.divide(dividend, divisor);
  if (role != Role::FloorDivSigned && !model.isNeverNegative(dividend))
    quotient = model.choose(testLess(dividend, 0), roundUp(), quotient);
  return role == Role::RemSigned || role == Role::RemUnsigned
             ? dividend - quotient * divisor
             : quotient;
}

std::optional<Linear> IndexReader::compute(Operation *op, Role role) {
  if (role == Role::AffineApply || role == Role::AffineMin)
    return readMinimum(getAffineMap(op), op->getOperands());
  if (role == Role::AffineMax)
    return readMaximum(getAffineMap(op), op->getOperands());
  if (role == Role::Select) {
    Test test = readTest(op->getOperand(0));
    Linear chosen = read(op->getOperand(1));
    return model.choose(test, chosen, read(op->getOperand(2)));
  }
  if (!isIntegerArithmetic(role) || !op->getOperand(0).getType().isIntOrIndex())
    return std::nullopt;

  Linear lhs = read(op->getOperand(0));
  if (role == Role::ResizeSigned)
    return op->getOperand(0).getType().isInteger(1) ? lhs * -1 : lhs;
  if (role == Role::ResizeUnsigned)
    return model.isNeverNegative(lhs) ? std::optional(lhs) : std::nullopt;

  Linear rhs = read(op->getOperand(1));
  int64_t constant = rhs.getConstant().value_or(-1);
  if (isDivision(role))
    return computeDivision(role, lhs, constant);
  bool isShift = constant >= 0 && constant < 62 &&
                 constant < getWidth(op->getResult(0).getType());
  switch (role) {
  case Role::Add:
    return lhs + rhs;
  case Role::Sub:
    return lhs - rhs;
  case Role::Mul:
    return model.multiply(lhs, rhs);
  case Role::And:
    if (constant >= 0 && llvm::isPowerOf2_64(constant + 1))
      return model.modulo(lhs, constant + 1);
    break;
  case Role::ShiftLeft:
    if (isShift)
      return lhs * (int64_t(1) << constant);
    break;
  case Role::ShiftRightSigned:
  case Role::ShiftRightUnsigned:
    if (isShift)
      return computeDivision(role == Role::ShiftRightSigned
                                 ? Role::FloorDivSigned
                                 : Role::DivUnsigned,
                             lhs, int64_t(1) << constant);
    break;
  case Role::MinUnsigned:
  case Role::MaxUnsigned:
    if (!model.isNeverNegative(lhs) || !model.isNeverNegative(rhs))
      break;
    [[fallthrough]];
  case Role::MinSigned:
  case Role::MaxSigned:
    return role == Role::MinSigned || role == Role::MinUnsigned
               ? model.minimum(lhs, rhs)
               : model.maximum(lhs, rhs);
  default:
    break;
  }
  return makeUnknownFrom(lhs, rhs);
}

Test IndexReader::testLess(const Linear &lhs, const Linear &rhs) const {
  if (model.isNeverNegative(rhs - lhs - 1))
    return {};
  return model.isNeverNegative(lhs - rhs) ? Test().negate() : isLess(lhs, rhs);
}

std::optional<Test> IndexReader::compare(StringRef predicate, const Linear &lhs,
                                         const Linear &rhs) {
  if (predicate == "eq" || predicate == "ne") {
    Test differs = *disjoin(testLess(lhs, rhs), testLess(rhs, lhs));
    return predicate == "ne" ? differs : differs.negate();
  }
  bool isSwapped = predicate.ends_with("gt") || predicate.ends_with("le");
  const Linear &small = isSwapped ? rhs : lhs, &large = isSwapped ? lhs : rhs;
  std::optional<Test> test = testLess(small, large);
  if (predicate.starts_with("u")) {
    // Without a sign, a negative number is larger than any other.
    if (model.isNeverNegative(large))
      test = conjoin(*test, testLess(small, 0).negate());
    else if (model.isNeverNegative(small))
      test = disjoin(*test, testLess(large, 0));
    else
      return std::nullopt;
  }
  return predicate.ends_with("e") ? test->negate() : test;
}

std::optional<Test> IndexReader::computeTest(Operation *op, Role role) {
  if (role == Role::Compare) {
    Type type = op->getOperand(0).getType();
    if (!type.isIntOrIndex() || type.isInteger(1))
      return std::nullopt;
    Linear lhs = read(op->getOperand(0));
    return compare(getPredicate(op), lhs, read(op->getOperand(1)));
  }
  if (role != Role::And && role != Role::Or && role != Role::Xor)
    return std::nullopt;
  Test lhs = readTest(op->getOperand(0)), rhs = readTest(op->getOperand(1));
  if (role != Role::Xor)
    return role == Role::And ? conjoin(lhs, rhs) : disjoin(lhs, rhs);
  if (rhs.no.empty())
    return lhs.negate();
  return lhs.no.empty() ? std::optional(rhs.negate()) : std::nullopt;
}

void IndexReader::visit(Operation *op, Role role) {
  if (op->getNumResults() != 1 || !op->getResult(0).getType().isIntOrIndex())
    return;
  Value result = op->getResult(0);
  if (result.getType().isInteger(1)) {
    if (std::optional<Test> test = computeTest(op, role))
      tests[result] = std::move(*test);
    return;
  }
  std::optional<Linear> meaning = compute(op, role);
  // A long sum costs more than it tells.
  if (meaning && !meaning->hasOverflowed && meaning->terms.size() <= maxRows &&
      fits(model.getRoughRange(*meaning), result.getType()))
    bind(result, std::move(*meaning));
}

Test IndexReader::readTest(Value condition) {
  auto found = tests.find(condition);
  return found != tests.end() ? found->second : isLess(0, read(condition));
}

Test IndexReader::readTest(IntegerSet set, ValueRange operands, ScopeId scope) {
  Point values = read(AffineMap(), operands);
  std::optional<Test> test = Test();
  for (auto [row, isEquality] :
       llvm::zip(set.getConstraints(), set.getEqFlags()))
    if (test)
      test = conjoin(*test, *compare(isEquality ? "eq" : "sge",
                                     read(row, values, set.getNumDims()), 0));
  return test ? *test : makeUnknownTest(scope);
}

Test IndexReader::makeUnknownTest(ScopeId scope) {
  return isLess(0, model.makeUnknown(scope, {0, 1}));
}

} // namespace memlint::access
