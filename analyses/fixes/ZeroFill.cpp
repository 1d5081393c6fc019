// %c = memref.alloc() : T            %c = memref.alloc() : T
// linalg.matmul ... outs(%c)     =>  %zero = arith.constant 0.0 : f32
//                                    linalg.fill ins(%zero) outs(%c)
//                                    linalg.matmul ... outs(%c)

#include "analyses/access/AccessFacts.h"
#include "analyses/fixes/Proposals.h"
#include "analyses/ops/Indexing.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::fixes {

/// The old value, if the op reads it to write the same memref again.
static Value findAccumulated(const access::Access &read) {
  if (std::optional<StructuredOp> structured = getStructuredOp(read.op)) {
    for (const StructuredOp::Operand &operand : structured->operands)
      if (operand.isOutput && operand.value == read.view)
        return operand.element;
    return {};
  }
  std::optional<ElementAccess> load = getElementAccess(read.op);
  if (!load)
    return {};
  Value old = getUnmasked(load->loaded);
  for (Operation *update : old.getUsers())
    for (Value result : update->getResults())
      for (Operation *user : getUnmasked(result).getUsers())
        if (std::optional<ElementAccess> store = getElementAccess(user);
            store && store->stored && store->memref == load->memref)
          return old;
  return {};
}

/// Whether a loop takes a result from the same elements in each iteration. That
/// may be a running total, or a sum that was meant to start again.
static bool isTakenRepeatedly(const access::AccessModel &model,
                              const access::Access &read) {
  DenseSet<unsigned> movers;
  for (const access::Linear &index : read.element.value_or(access::Point()))
    model.forEachLeaf(index, [&](unsigned leaf) { movers.insert(leaf); });
  for (access::ScopeId id :
       model.getPath(model.memories[read.memory].scope, read.scope)) {
    const access::Scope &loop = model.scopes[id];
    if (loop.loop != id || loop.kind == access::Scope::Lanes ||
        movers.contains(loop.counter))
      continue;
    return llvm::any_of(
        ArrayRef(model.accesses).take_front(loop.end).drop_front(loop.begin),
        [&](const access::Access &other) {
          return other.memory == read.memory &&
                 other.kind != access::Access::Write &&
                 !(other.reads() && findAccumulated(other));
        });
  }
  return false;
}

/// A user of the old value for which 0 is not neutral; or null.
static Operation *findOtherThanSum(Value old) {
  for (OpOperand &use : old.getUses()) {
    Operation *user = use.getOwner();
    Value carried =
        getRegionKind(user) == RegionKind::For
            ? cast<LoopLikeOpInterface>(user).getTiedLoopRegionIterArg(&use)
            : BlockArgument();
    if (Operation *other = carried      ? findOtherThanSum(carried)
                           : isSum(use) ? nullptr
                                        : user)
      return other;
  }
  return nullptr;
}

static std::string findRefusal(const access::UnwrittenRead &fault,
                               const access::AccessModel &model,
                               ArrayRef<Value> accumulated) {
  const access::Memory &memory = model.memories[fault.read->memory];
  Type element = cast<BaseMemRefType>(memory.value.getType()).getElementType();
  if (!fault.isFirstTouch)
    return "a part of it is written already";
  Operation *maker = memory.value.getDefiningOp();
  if (memory.kind != access::Memory::Local || !maker)
    return "it is not an alloc or an alloca";
  if (isDeviceOp(maker))
    return "it is in a device's memory";
  if (!element.isSignlessIntOrIndex() && !isa<FloatType>(element))
    return "its elements are not plain numbers";
  for (Value old : accumulated)
    if (Operation *other = findOtherThanSum(old))
      return "0 is not the neutral start for " + quote(other);
  if (isTakenRepeatedly(model, *fault.read))
    return "a loop takes its result, so it may need zeros in each iteration";
  return "";
}

/// By memory: the old value of each update that may start from nothing.
static DenseMap<unsigned, SmallVector<Value, 1>>
findAccumulators(const access::AccessModel &model) {
  DenseMap<unsigned, SmallVector<Value, 1>> accumulators;
  for (const access::UnwrittenRead &fault :
       access::findUnwrittenReads(model, /*findsEach=*/true))
    if (Value old = findAccumulated(*fault.read))
      accumulators[fault.read->memory].push_back(old);
  return accumulators;
}

static llvm::Error fill(Editor &editor, Value buffer, Operation *reader) {
  Type element = cast<MemRefType>(buffer.getType()).getElementType();
  std::string zero = editor.reserveName("%zero");
  Lines lines{llvm::formatv("{0} = arith.constant {1} : {2}", zero,
                            isa<FloatType>(element) ? "0.0" : "0", element),
              llvm::formatv("linalg.fill ins({0} : {1}) outs({2}){3}", zero,
                            element, editor.getOperand(buffer),
                            editor.getLoc(reader))};
  if (Operation *nest = buffer.getParentBlock()->findAncestorOpInBlock(*reader))
    editor.insertBefore(nest, lines);
  else
    editor.insertAfter(buffer.getDefiningOp(), lines);
  return llvm::Error::success();
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const AccessFacts &accesses = analysis.getAccesses();
  std::vector<Proposal> proposals;
  DenseMap<unsigned, SmallVector<Value, 1>> accumulators;
  for (const access::UnwrittenRead &fault : accesses.getUnwrittenReads()) {
    Operation *op = fault.read->op;
    Value old = findAccumulated(*fault.read);
    if (!old || !isSelected(analysis, selection, op))
      continue;
    const access::Memory &memory =
        accesses.getModel().memories[fault.read->memory];
    std::string title =
        "Fill " + analysis.getFacts().getName(memory.value) + " with zeros";
    if (proposals.empty())
      accumulators = findAccumulators(accesses.getModel());
    SmallVector<Value, 1> &accumulated = accumulators[fault.read->memory];
    accumulated.push_back(old);
    std::string refusal = findRefusal(fault, accesses.getModel(), accumulated);
    auto edit = [buffer = memory.value, op](Editor &editor) {
      return fill(editor, buffer, op);
    };
    proposals.push_back(
        refusal.empty()
            ? makeProposal(analysis, context, FixId::ZeroFill, title, op, edit)
            : makeRefusal(analysis, FixId::ZeroFill, title, op, refusal));
    proposals.back().resolves.emplace_back(Code::UninitializedRead,
                                           analysis.getRange(op));
  }
  return proposals;
}

const FixFor<FixId::ZeroFill> zeroFill{{
    .name = "zero-fill",
    .isRepair = true,
    .summary = "Fills an accumulator with zeros before the sum that reads it.",
    .propose = propose,
    .isGuess = true,
    .mayApply = hasFinding,
}};

} // namespace memlint::fixes
