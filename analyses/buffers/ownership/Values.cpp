#include "analyses/buffers/ownership/Values.h"

#include "analyses/buffers/CallSummary.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

using namespace mlir;

namespace memlint::ownership {

/// An op is worked out once for each combination of its operands' leaves.
static constexpr uint64_t maxCases = 64;

static Roots getRoot(BlockArgument argument) {
  Roots own = Roots(1) << argument.getArgNumber() % argumentRootCount;
  bool isBitField =
      !argument.getType().isInteger(1) &&
      llvm::any_of(argument.getUsers(),
                   llvm::IsaPred<arith::AndIOp, arith::ShRUIOp, arith::ShRSIOp,
                                 arith::TruncIOp>);
  return isBitField ? own | llvm::maskTrailingOnes<Roots>(bitRootCount)
                                << argumentRootCount
                    : own;
}

/// 0 for a type whose values do not fit a leaf.
static unsigned getWidth(Type type) {
  unsigned width = type.isIndex()     ? 64
                   : type.isInteger() ? type.getIntOrFloatBitWidth()
                                      : 0;
  return width <= 64 ? width : 0;
}

/// An index is a count unless the program itself asks whether it is negative.
static bool isCount(Value value) {
  return value.getType().isIndex() &&
         llvm::none_of(value.getUsers(), [](Operation *user) {
           APInt constant;
           return isa<arith::CmpIOp, index::CmpOp>(user) &&
                  llvm::any_of(user->getOperands(), [&](Value operand) {
                    return matchPattern(operand, m_ConstantInt(&constant)) &&
                           constant.isNonPositive();
                  });
         });
}

static uint64_t toKey(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

Values::Values(Conditions &conditions, Heap &heap, const Timeline &timeline,
               const EffectModel &model)
    : conditions(conditions), heap(heap), timeline(timeline), model(model) {
  for (Operation *op : timeline.getOps())
    for (const Effect &effect : model.getEffects(op))
      doAddressesEscape |= effect.kind == Effect::Capture &&
                           effect.value.getType().isIntOrIndex();
}

bool Values::isPureFunction(Operation *op) const {
  if (!op || op->getNumRegions() != 0 || !op->isRegistered() ||
      !isMemoryEffectFree(op))
    return false;
  // In a graph region, an op can depend on itself.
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

Node Values::makeUnknown(Type type, Subject subject) {
  if (!type)
    return conditions.addSymbol(std::move(subject));
  if (type.isInteger(1))
    return subject.min == subject.max ? conditions.makeInteger(subject.min != 0)
                                      : conditions.addFlag(std::move(subject));
  if (unsigned width = getWidth(type)) {
    subject.min = std::max(subject.min, llvm::minIntN(width));
    subject.max = std::min(subject.max, llvm::maxIntN(width));
  }
  return conditions.addSymbol(std::move(subject));
}

Node Values::makeTerm(ArrayRef<uint64_t> key, ArrayRef<Node> operands,
                      Type type, Subject subject) {
  SmallVector<uint64_t, 8> whole(key);
  llvm::append_range(whole, operands);
  auto [entry, isNew] = terms.try_emplace(std::move(whole));
  if (!isNew)
    return entry->second;
  for (Node operand : operands) {
    Subject part =
        conditions.isLeaf(operand) ? conditions.describe(operand) : Subject();
    subject.roots |= part.roots;
    subject.isUncertain |= part.isUncertain;
  }
  if (subject.roots == 0)
    subject.roots = ambientRoot;
  return entry->second = makeUnknown(type, std::move(subject));
}

Node Values::add(Node node, int64_t addend) {
  if (addend == 0)
    return node;
  return conditions.map(node, [&](Node one) {
    Leaf leaf = conditions.getLeaf(one);
    if ((leaf.kind != Leaf::Integer && leaf.kind != Leaf::Symbol) ||
        llvm::AddOverflow(leaf.value, addend, leaf.value))
      return conditions.addSymbol({.isUncertain = true});
    return conditions.makeLeaf(leaf);
  });
}

Node Values::evaluate(AffineExpr expr, unsigned dimCount, ValueRange operands) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return conditions.makeInteger(constant.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expr))
    return get(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expr))
    return get(operands[dimCount + symbol.getPosition()]);

  auto binary = cast<AffineBinaryOpExpr>(expr);
  Node lhs = evaluate(binary.getLHS(), dimCount, operands);
  Node rhs = evaluate(binary.getRHS(), dimCount, operands);
  std::optional<int64_t> left = conditions.getInteger(lhs);
  std::optional<int64_t> right = conditions.getInteger(rhs);
  AffineExprKind kind = expr.getKind();
  if (kind == AffineExprKind::Add && (left || right))
    return right ? add(lhs, *right) : add(rhs, *left);
  if (int64_t product; kind == AffineExprKind::Mul && left && right &&
                       !llvm::MulOverflow(*left, *right, product))
    return conditions.makeInteger(product);

  Subject subject{.roots = 0};
  if (kind != AffineExprKind::Mul && right > 0) {
    if (left)
      return conditions.makeInteger(
          kind == AffineExprKind::Mod ? llvm::mod(*left, *right)
          : kind == AffineExprKind::FloorDiv
              ? llvm::divideFloorSigned(*left, *right)
              : llvm::divideCeilSigned(*left, *right));
    if (kind == AffineExprKind::Mod)
      subject = {0, *right - 1, 0};
  }
  return makeTerm({uint64_t(kind)}, {lhs, rhs}, Type(), subject);
}

bool Values::isArgument(Value value) const {
  return isa<BlockArgument>(value) && value.getParentBlock()->isEntryBlock() &&
         value.getParentBlock()->getParentOp() == timeline.getRoot();
}

/// Whether the memref is a global constant, or only ever given constants.
static bool holdsConstants(const EffectModel &model, Value memref) {
  if (auto get = memref.getDefiningOp<memref::GetGlobalOp>()) {
    auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
        get, get.getNameAttr());
    return !global || global.getConstant();
  }
  return isa_and_present<memref::AllocOp, memref::AllocaOp>(
             memref.getDefiningOp()) &&
         llvm::all_of(memref.getUsers(), [&](Operation *user) {
           return !model.hasEffect(user, Effect::Write) ||
                  matchPattern(user->getOperand(0), m_Constant());
         });
}

bool Values::mayBeFixed(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return false;
  if (Value memref = getAccessedMemRef(op)) {
    // Many views can share one buffer, as in an arena.
    memref = model.stripViews(memref);
    auto [entry, isNew] = constantMemRefs.try_emplace(memref);
    return isNew ? entry->second = holdsConstants(model, memref)
                 : entry->second;
  }
  if (const CallSummary *summary = model.getSummary(op)) {
    auto isConstant = [](Value input) {
      return matchPattern(input, m_Constant());
    };
    return llvm::any_of(
               summary->outcomes,
               [&](const CallSummary::Outcome &outcome) {
                 return outcome.results[cast<OpResult>(value).getResultNumber()]
                            .kind != CallSummary::Result::Data;
               }) ||
           (value.getType().isInteger(1) &&
            llvm::any_of(op->getOperands(), isConstant));
  }
  return op->getNumRegions() != 0 && op->isRegistered() &&
         isMemoryEffectFree(op);
}

Node Values::computeOpaque(Value value) {
  if (isArgument(value)) {
    auto argument = cast<BlockArgument>(value);
    return makeUnknown(value.getType(), {.roots = getRoot(argument),
                                         .argument = argument.getArgNumber(),
                                         .isCount = isCount(value)});
  }
  return makeUnknown(value.getType(),
                     {.isUncertain = doAddressesEscape || mayBeFixed(value)});
}

Node Values::compare(Operation *op, StringRef predicate) {
  Value left = op->getOperand(0), right = op->getOperand(1);
  Node lhs = get(left), rhs = get(right);
  bool isEquality = predicate == "eq" || predicate == "ne";
  if (isEquality) {
    Node equal = model.carriesBuffer(left) && model.carriesBuffer(right)
                     ? heap.haveSameAddress(lhs, rhs)
                     : conditions.isEqual(lhs, rhs);
    return predicate == "eq" ? equal : conditions.negate(equal);
  }
  bool isSigned = predicate.consume_front("s");
  predicate.consume_front("u");
  // With a sign, true is -1.
  if ((predicate == "gt" || predicate == "le") !=
      (isSigned && left.getType().isInteger(1)))
    std::swap(lhs, rhs);
  Node less = isSigned ? conditions.isLess(lhs, rhs)
                       : conditions.isLessUnsigned(lhs, rhs);
  return predicate.ends_with("t") ? less : conditions.negate(less);
}

std::optional<Node> Values::computeLogic(Operation *op) {
  auto operand = [&](unsigned index) { return get(op->getOperand(index)); };
  if (isa<arith::SelectOp>(op) && op->getOperand(0).getType().isInteger(1))
    return conditions.choose(operand(0), operand(1), operand(2));
  if (!op->getResult(0).getType().isInteger(1))
    return std::nullopt;
  if (isa<arith::AndIOp>(op))
    return conditions.both(operand(0), operand(1));
  if (isa<arith::OrIOp>(op))
    return conditions.either(operand(0), operand(1));
  if (isa<arith::XOrIOp>(op))
    return conditions.choose(operand(0), conditions.negate(operand(1)),
                             operand(1));
  if (auto cmp = dyn_cast<arith::CmpIOp>(op))
    return compare(op, arith::stringifyCmpIPredicate(cmp.getPredicate()));
  if (auto cmp = dyn_cast<index::CmpOp>(op))
    return compare(op, index::stringifyIndexCmpPredicate(cmp.getPred()));
  return std::nullopt;
}

Subject Values::inferRange(OpResult result, ArrayRef<Node> operands) {
  Operation *op = result.getOwner();
  Subject subject;
  if (auto dim = dyn_cast<memref::DimOp>(op)) {
    auto type = dyn_cast<MemRefType>(dim.getSource().getType());
    std::optional<int64_t> index = conditions.getInteger(operands[1]);
    if (type && index >= 0 && index < type.getRank() &&
        !type.isDynamicDim(*index))
      return {type.getDimSize(*index), type.getDimSize(*index)};
    return {.min = 0};
  }
  auto inference = dyn_cast<InferIntRangeInterface>(op);
  if (!inference || !getWidth(result.getType()))
    return subject;

  SmallVector<IntegerValueRange> ranges;
  for (auto [type, operand] : llvm::zip(op->getOperandTypes(), operands)) {
    unsigned width = getWidth(type);
    if (!width)
      return subject;
    Subject known = conditions.describe(operand);
    auto clamp = [&](int64_t value) {
      return APInt(width,
                   width == 1 ? -value
                              : std::clamp(value, llvm::minIntN(width),
                                           llvm::maxIntN(width)),
                   /*isSigned=*/true, /*implicitTrunc=*/true);
    };
    ranges.emplace_back(
        ConstantIntRanges::fromSigned(clamp(known.min), clamp(known.max)));
  }
  inference.inferResultRangesFromOptional(
      ranges, [&](Value value, const IntegerValueRange &range) {
        if (value == result && !range.isUninitialized())
          subject = {range.getValue().smin().getSExtValue(),
                     range.getValue().smax().getSExtValue()};
      });
  return subject;
}

/// Flags that are packed into one argument are independent of each other.
std::optional<Roots> Values::findBitRoot(Operation *op) const {
  APInt mask(1, 1), shift(1, 0);
  if (isa<arith::AndIOp>(op)
          ? !matchPattern(op->getOperand(1), m_ConstantInt(&mask)) ||
                !mask.isPowerOf2()
          : !isa<arith::TruncIOp>(op) ||
                !op->getResult(0).getType().isInteger(1))
    return std::nullopt;
  Value source = op->getOperand(0);
  if (Operation *inner = source.getDefiningOp();
      isa_and_present<arith::ShRUIOp, arith::ShRSIOp>(inner) &&
      matchPattern(inner->getOperand(1), m_ConstantInt(&shift)))
    source = inner->getOperand(0);
  uint64_t bit = mask.logBase2() + shift.getLimitedValue(64);
  if (!isArgument(source) || bit >= getWidth(source.getType()))
    return std::nullopt;
  return Roots(1) << (argumentRootCount + bit % bitRootCount);
}

Node Values::computeFromLeaves(OpResult result, ArrayRef<Node> operands) {
  Operation *op = result.getOwner();
  Subject subject = inferRange(result, operands);
  if (subject.min == subject.max)
    return makeUnknown(result.getType(), subject);

  // Counters are taken not to wrap around, unless their type is narrow.
  unsigned width = getWidth(result.getType());
  if (width >= 32 && isa<arith::AddIOp, arith::SubIOp>(op)) {
    bool isSum = isa<arith::AddIOp>(op);
    std::optional<int64_t> left = conditions.getInteger(operands[0]);
    std::optional<int64_t> right = conditions.getInteger(operands[1]);
    if (right && llvm::isInt<16>(*right))
      return add(operands[0], isSum ? *right : -*right);
    if (left && llvm::isInt<16>(*left) && isSum)
      return add(operands[1], *left);
  }
  if (isa<arith::IndexCastOp, arith::ExtSIOp>(op))
    if (unsigned from = getWidth(op->getOperand(0).getType());
        from > 1 && from <= width)
      return operands[0];

  SmallVector<uint64_t, 8> key{
      toKey(op->getName().getAsOpaquePointer()),
      toKey(op->getRawDictionaryAttrs().getAsOpaquePointer()),
      toKey(result.getType().getAsOpaquePointer()), op->hashProperties(),
      result.getResultNumber()};
  // Views of one buffer differ in shape, and an argument's is its own affair.
  SmallVector<Node> inputs(operands);
  subject.roots = 0;
  for (auto [operand, input] : llvm::zip(op->getOperands(), inputs)) {
    if (!isBufferType(operand.getType()))
      continue;
    key.push_back(toKey(operand.getAsOpaquePointer()));
    if (isArgument(operand)) {
      subject.roots |= getRoot(cast<BlockArgument>(operand));
      input = never;
    }
  }
  if (std::optional<Roots> root = findBitRoot(op)) {
    subject.roots = *root;
    llvm::append_range(key, inputs);
    inputs.clear();
  }
  return makeTerm(key, inputs, result.getType(), subject);
}

Node Values::computeByCases(OpResult result, MutableArrayRef<Node> operands) {
  Node *open = llvm::find_if_not(
      operands, [&](Node operand) { return conditions.isLeaf(operand); });
  if (open == operands.end())
    return computeFromLeaves(result, operands);
  Node whole = *open;
  Node node = conditions.map(whole, [&](Node leaf) {
    *open = leaf;
    return computeByCases(result, operands);
  });
  *open = whole;
  return node;
}

Node Values::compute(Value value) {
  Operation *op = value.getDefiningOp();
  if (!isPureFunction(op))
    return computeOpaque(value);
  if (APInt constant; getWidth(value.getType()) &&
                      matchPattern(value, m_ConstantInt(&constant)))
    return conditions.makeInteger(value.getType().isInteger(1)
                                      ? constant.getBoolValue()
                                      : constant.getSExtValue());
  if (auto apply = dyn_cast<affine::AffineApplyOp>(op))
    return evaluate(apply.getMap().getResult(0), apply.getMap().getNumDims(),
                    apply.getMapOperands());
  if (std::optional<Node> node = computeLogic(op))
    return *node;

  SmallVector<Node> operands;
  uint64_t cases = 1;
  for (Value operand : op->getOperands()) {
    operands.push_back(get(operand));
    cases = llvm::SaturatingMultiply<uint64_t>(
        cases, conditions.getWeight(operands.back()));
  }
  if (cases > maxCases)
    return makeUnknown(value.getType(), {.isUncertain = true});
  return computeByCases(cast<OpResult>(value), operands);
}

} // namespace memlint::ownership
