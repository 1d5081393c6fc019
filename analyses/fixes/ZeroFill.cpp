// %c = memref.alloc() : T            %c = memref.alloc() : T
// linalg.matmul ... outs(%c)     =>  %zero = arith.constant 0.0 : f32
//                                    linalg.fill ins(%zero) outs(%c)
//                                    linalg.matmul ... outs(%c)

#include "analyses/access/AccessFacts.h"
#include "analyses/fixes/Proposals.h"
#include "analyses/ops/Indexing.h"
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
  for (Operation *update : load->loaded.getUsers())
    for (Operation *user : update->getUsers())
      if (std::optional<ElementAccess> store = getElementAccess(user);
          store && store->stored && store->memref == load->memref)
        return load->loaded;
  return {};
}

static std::string findRefusal(const access::UnwrittenRead &fault,
                               const access::Memory &memory, Value old) {
  Type element = cast<BaseMemRefType>(memory.value.getType()).getElementType();
  if (!fault.isFirstTouch)
    return "a part of it is written already";
  if (memory.kind != access::Memory::Local || !memory.value.getDefiningOp())
    return "it is not an alloc or an alloca";
  if (!element.isSignlessIntOrIndex() && !isa<FloatType>(element))
    return "its elements are not plain numbers";
  for (Operation *user : old.getUsers())
    if (!isSum(user))
      return "0 is not the neutral start for " + quote(user);
  return "";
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
  for (const access::UnwrittenRead &fault : accesses.getUnwrittenReads()) {
    Operation *op = fault.read->op;
    Value old = findAccumulated(*fault.read);
    if (!old || !isSelected(analysis, selection, op))
      continue;
    const access::Memory &memory =
        accesses.getModel().memories[fault.read->memory];
    std::string title =
        "Fill " + analysis.getFacts().getName(memory.value) + " with zeros";
    std::string refusal = findRefusal(fault, memory, old);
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

const FixFor<FixId::ZeroFill> zeroFill{
    "zero-fill", true,
    "Fills an accumulator with zeros before the sum that reads it.", propose,
    /*isGuess=*/true};

} // namespace memlint::fixes
