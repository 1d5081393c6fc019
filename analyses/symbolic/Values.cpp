#include "analyses/symbolic/Values.h"

#include "analyses/model/CallSummary.h"
#include "analyses/model/Offsets.h"
#include "analyses/ops/OpChange.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace memlint::symbolic {

/// The same for ops that compute the same function.
static Terms::Key getKey(OpResult result) {
  Operation *op = result.getOwner();
  Terms::Key key{toKey(op->getName().getAsOpaquePointer()),
                 toKey(op->getRawDictionaryAttrs().getAsOpaquePointer()),
                 toKey(result.getType().getAsOpaquePointer()),
                 op->hashProperties(), result.getResultNumber()};
  // Views of one buffer differ in shape.
  for (Value operand : op->getOperands())
    if (isBufferType(operand.getType()))
      key.push_back(toKey(operand.getAsOpaquePointer()));
  return key;
}

/// The orders of two floats for which the predicate holds.
static unsigned getOrders(StringRef predicate) {
  constexpr unsigned ordered = Terms::Less | Terms::Equal | Terms::Greater;
  unsigned unordered = predicate.starts_with("u") ? Terms::Unordered : 0;
  return predicate.ends_with("true")
             ? ordered | Terms::Unordered
             : unordered | llvm::StringSwitch<unsigned>(predicate.drop_front())
                               .Case("eq", Terms::Equal)
                               .Case("ne", Terms::Less | Terms::Greater)
                               .Case("lt", Terms::Less)
                               .Case("le", Terms::Less | Terms::Equal)
                               .Case("gt", Terms::Greater)
                               .Case("ge", Terms::Greater | Terms::Equal)
                               .Case("rd", ordered)
                               .Default(0);
}

Values::Values(Conditions &conditions, Heap &heap, const Timeline &timeline,
               const EffectModel &model, const AliasGraph &aliases)
    : terms(conditions), contents(timeline, model, aliases),
      conditions(conditions), heap(heap), timeline(timeline), model(model),
      aliases(aliases) {
  for (auto [op, effects] : model.getActors()) {
    for (const Effect &effect : effects) {
      doAddressesEscape |= effect.kind == Effect::Capture &&
                           effect.value.getType().isIntOrIndex();
      asksForSizes |= effect.kind == Effect::Inspect &&
                      hasRole(op, Role::Dim) &&
                      !aliases.findBuffer(model.stripViews(effect.value));
    }
  }
}

bool Values::isPureFunction(Operation *op) const {
  return op && op->getNumRegions() == 0 && op->isRegistered() &&
         isMemoryEffectFree(op) && followsItsOperands(op);
}

/// In a graph region, an op can depend on itself.
bool Values::followsItsOperands(Operation *op) const {
  return llvm::none_of(op->getOperands(), [&](Value operand) {
    Operation *source = operand.getDefiningOp();
    return source &&
           timeline.getSpan(source).begin >= timeline.getSpan(op).begin;
  });
}

void Values::bind(Value value, Node node) {
  if (node == unset)
    bound.erase(value);
  else
    bound[value] = node;
}

Node Values::get(Value value) {
  if (auto found = bound.find(value); found != bound.end())
    return heap.resolve(found->second);
  if (isBufferType(value.getType()))
    return unset;

  // Chains of arithmetic are too long to recurse on.
  SmallVector<std::pair<Value, bool>> pending{{value, false}};
  while (!pending.empty()) {
    auto [next, isReady] = pending.pop_back_val();
    if (isReady) {
      Node node = compute(next);
      bound[next] = node;
      continue;
    }
    if (bound.contains(next))
      continue;
    pending.emplace_back(next, true);
    if (Operation *op = next.getDefiningOp(); isPureFunction(op))
      for (Value operand : llvm::reverse(op->getOperands()))
        if (!isBufferType(operand.getType()))
          pending.emplace_back(operand, false);
  }
  return bound[value];
}

Integer Values::evaluate(AffineExpr expr, unsigned dimCount,
                         ValueRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return conditions.makeInteger(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return getInteger(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return getInteger(operands[dimCount + symbol.getPosition()]);

  auto binary = cast<AffineBinaryOpExpr>(expr);
  Integer lhs = evaluate(binary.getLHS(), dimCount, operands);
  Integer rhs = evaluate(binary.getRHS(), dimCount, operands);
  switch (expr.getKind()) {
  case AffineExprKind::Add:
    return terms.apply(Role::Add, {lhs, rhs});
  case AffineExprKind::Mul:
    return terms.apply(Role::Mul, {lhs, rhs});
  case AffineExprKind::FloorDiv:
    return terms.apply(Role::FloorDivSigned, {lhs, rhs});
  case AffineExprKind::CeilDiv:
    return terms.apply(Role::CeilDivSigned, {lhs, rhs});
  default:
    return terms.modulo(lhs, rhs);
  }
}

Integer Values::evaluate(const Formula &formula, Operation *call) {
  ValueRange inputs = cast<CallOpInterface>(call).getArgOperands();
  if (formula.kind == Formula::Size)
    return getSize(inputs[formula.operands[0].value], formula.value);
  if (formula.kind == Formula::Flag)
    return conditions.addFlag({.isUncertain = contents.mayBeConstant(
                                   inputs[formula.operands[0].value])});
  SmallVector<Integer> operands;
  for (const Formula &operand : formula.operands)
    operands.push_back(evaluate(operand, call));
  switch (formula.kind) {
  case Formula::Argument:
    return getInteger(inputs[formula.value]);
  case Formula::Constant:
    return conditions.makeInteger(formula.value);
  case Formula::Real:
    return terms.makeReal(llvm::bit_cast<double>(formula.value));
  case Formula::Order:
    return terms.compareFloats(formula.value, operands);
  case Formula::Operation:
    return terms.apply(formula.role, operands, formula.width, formula.value);
  default:
    return terms.mix({toKey(model.getSummary(call)), uint64_t(formula.value)},
                     operands, formula.width);
  }
}

void Values::prepareTests(Value value, Integer node) {
  if (value.hasOneUse() || conditions.getInteger(node) ||
      !prepared.insert({value, node}).second)
    return;
  auto [entry, isNew] = comparands.try_emplace(value);
  if (isNew)
    for (Operation *user : value.getUsers())
      if (hasRole(user, Role::Compare))
        for (Value operand : user->getOperands())
          if (APInt constant; matchPattern(operand, m_ConstantInt(&constant)))
            entry->second.push_back(constant.getSExtValue());
  conditions.prepareTests(node, entry->second);
}

Condition Values::compare(Operation *op) {
  StringRef predicate = getPredicate(op);
  Value left = op->getOperand(0), right = op->getOperand(1);
  Integer lhs = getInteger(left), rhs = getInteger(right);
  if (isArgument(left) && getDefiningOp(right, Role::NullPointer) &&
      predicate.size() == 2) {
    Condition isNull(terms.find({uint64_t(Role::NullPointer), lhs.id}, 1,
                                {.roots = getRoot(cast<BlockArgument>(left))}));
    return predicate == "eq" ? isNull : conditions.negate(isNull);
  }
  bool areAddresses = model.carriesBuffer(left) && model.carriesBuffer(right);
  if (!areAddresses && !getWidth(left.getType()))
    return conditions.addUncertain();
  if (!areAddresses) {
    prepareTests(left, lhs);
    prepareTests(right, rhs);
  }
  if (predicate == "eq" || predicate == "ne") {
    Condition equal =
        areAddresses
            ? heap.haveSameAddress(Pointer(lhs), Pointer(rhs),
                                   [&] {
                                     return haveSameOffset(
                                         timeline, model, aliases, left, right);
                                   })
            : conditions.isEqual(lhs, rhs);
    return predicate == "eq" ? equal : conditions.negate(equal);
  }
  bool isSigned = predicate.consume_front("s");
  predicate.consume_front("u");
  // With a sign, true is -1.
  if ((predicate == "gt" || predicate == "le") !=
      (isSigned && left.getType().isInteger(1)))
    std::swap(lhs, rhs);
  Condition less = isSigned ? conditions.isLess(lhs, rhs)
                            : conditions.isLessUnsigned(lhs, rhs);
  return predicate.ends_with("t") ? less : conditions.negate(less);
}

std::optional<Node> Values::computeLogic(Operation *op, Role role) {
  auto operand = [&](unsigned index) {
    return getCondition(op->getOperand(index));
  };
  if (role == Role::Select && op->getOperand(0).getType().isInteger(1))
    return conditions.choose(operand(0), get(op->getOperand(1)),
                             get(op->getOperand(2)));
  if (!op->getResult(0).getType().isInteger(1))
    return std::nullopt;
  switch (role) {
  case Role::And:
    return conditions.both(operand(0), operand(1));
  case Role::Or:
    return conditions.either(operand(0), operand(1));
  case Role::Xor:
    return conditions.choose(operand(0), conditions.negate(operand(1)),
                             operand(1));
  case Role::Compare:
    return compare(op);
  default:
    return std::nullopt;
  }
}

Integer Values::computeExtreme(Operation *op, Role role) {
  AffineMap map = getAffineMap(op);
  std::optional<Integer> extreme;
  for (AffineExpr expr : map.getResults()) {
    Integer next = evaluate(expr, map.getNumDims(), op->getOperands());
    extreme = extreme ? terms.apply(role, {*extreme, next}) : next;
  }
  return extreme.value_or(Integer(unset));
}

/// For an op that we know only by the range that it claims for its result.
Integer Values::computeUnread(OpResult result, ArrayRef<Integer> leaves) {
  Operation *op = result.getOwner();
  Subject subject;
  auto inference = dyn_cast<InferIntRangeInterface>(op);
  if (inference && getWidth(result.getType()) &&
      llvm::all_of(op->getOperandTypes(), getWidth)) {
    SmallVector<IntegerValueRange> ranges;
    for (auto [type, leaf] : llvm::zip(op->getOperandTypes(), leaves))
      ranges.emplace_back(terms.getRange(leaf, getWidth(type)));
    inference.inferResultRangesFromOptional(
        ranges, [&](Value value, const IntegerValueRange &range) {
          if (value == result && !range.isUninitialized())
            subject = Terms::fromRange(range.getValue());
        });
  }
  subject.roots = ambientRoot;
  subject.isUncertain = !hasRole(op, Role::ThreadIndex);
  Terms::Key key = getKey(result);
  Terms::append(key, leaves);
  return terms.find(key, getWidth(result.getType()), std::move(subject));
}

Node Values::compute(Value value) {
  Operation *op = value.getDefiningOp();
  Role role = getRole(op);
  // A failed task ends the program when it is awaited, as a failed assert does.
  if (role == Role::IsError && model.getSuspension())
    return never;
  // It gives 0 where the coroutine resumes.
  if (role == Role::Suspend)
    return conditions.makeInteger(0);
  if (!isPureFunction(op))
    return computeOpaque(value);

  if (isRealConstant(op))
    readReals.insert(op);
  unsigned width = getWidth(value.getType());
  if (APInt constant; width && matchPattern(value, m_ConstantInt(&constant)))
    return conditions.makeInteger(width == 1 ? constant.getBoolValue()
                                             : constant.getSExtValue());
  if (APFloat real(0.0); isa<FloatType>(value.getType()) &&
                         value.getType().getIntOrFloatBitWidth() <= 64 &&
                         matchPattern(value, m_ConstantFloat(&real)))
    return terms.makeReal(real.convertToDouble());
  if (!width && op->hasTrait<OpTrait::ConstantLike>())
    return terms.find(getKey(cast<OpResult>(value)), 0,
                      {.roots = 0, .isFixed = true});
  if (role >= Role::AffineApply && role <= Role::AffineMax)
    return computeExtreme(op, role == Role::AffineMin ? Role::MinSigned
                                                      : Role::MaxSigned);
  if (role == Role::Rank)
    return getSize(op->getOperand(0), rankDimension);
  if (role == Role::Dim)
    return getSize(op->getOperand(0),
                   conditions.getInteger(get(op->getOperand(1))).value_or(-1));
  if (std::optional<Node> node = computeLogic(op, role))
    return *node;

  SmallVector<Integer> operands;
  bool readsTable = false;
  for (Value operand : op->getOperands()) {
    operands.push_back(getInteger(operand));
    readsTable |= isa<ShapedType>(operand.getType()) &&
                  matchPattern(operand, m_Constant());
  }
  if (isIntegerArithmetic(role) && width && op->getNumResults() == 1 &&
      op->getNumOperands() == (isResize(role) ? 1 : 2) &&
      llvm::all_of(op->getOperandTypes(), getWidth))
    return terms.apply(role, operands, width,
                       getWidth(op->getOperand(0).getType()));
  if (role == Role::CompareFloats && width == 1)
    return terms.compareFloats(getOrders(getPredicate(op)), operands);
  if ((role == Role::Mix || role == Role::Magnitude) && !readsTable)
    return terms.mix(getKey(cast<OpResult>(value)), operands, width,
                     role == Role::Magnitude);
  return terms.byCases(operands, width, [&](ArrayRef<Integer> leaves) {
    return computeUnread(cast<OpResult>(value), leaves);
  });
}

} // namespace memlint::symbolic
