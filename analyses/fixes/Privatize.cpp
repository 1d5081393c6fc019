// %a = memref.alloc() : T        scf.parallel ... {
// scf.parallel ... {               %a = memref.alloc() : T
//   ...                      =>    ...
// }                                memref.dealloc %a : T
// memref.dealloc %a : T          }

#include "analyses/access/AccessFacts.h"
#include "analyses/fixes/Proposals.h"
#include "analyses/ops/Threads.h"

using namespace mlir;

namespace memlint::fixes {

/// The innermost parallel loop that holds every use but the frees; or null.
static Operation *findHome(Value buffer, Operation *write) {
  for (Operation *op = write->getParentOp();
       op && !op->isAncestor(buffer.getDefiningOp()); op = op->getParentOp())
    if (getParallelLoop(op) && op->getRegion(0).hasOneBlock() &&
        llvm::all_of(buffer.getUsers(), [&](Operation *user) {
          return hasRole(user, Role::Dealloc) ||
                 (op->isProperAncestor(user) &&
                  !op->getRegion(0).front().back().isAncestor(user));
        }))
      return op;
  return nullptr;
}

static std::string findRefusal(const UnitAnalysis &analysis,
                               const Buffer &buffer, unsigned memory,
                               Operation *home) {
  const BufferFacts &facts = analysis.getFacts();
  if (!home)
    return "it is also used outside the loop";
  if (facts.findUntimedUse(buffer) || buffer.reach.stored ||
      buffer.reach.returned)
    return "it may outlive an iteration";
  if (facts.getVerdict(buffer).hasError)
    return "it has an error to fix first";
  if (isDeviceOp(home) && buffer.storage == Storage::Heap)
    return "a kernel cannot allocate it";
  for (const access::Access &first : analysis.getAccesses().getModel().accesses)
    if (first.memory == memory)
      return first.reads() ? "an iteration reads it before it writes it" : "";
  return "";
}

static llvm::Error moveInto(Editor &editor, const Buffer &buffer,
                            Operation *home) {
  Block &body = home->getRegion(0).front();
  std::string alloc = editor.getText(buffer.op).str();
  // A loop that is lowered to a sequential one would pile allocas up.
  bool isOnHeap = !isDeviceOp(home);
  constexpr StringRef stackOp = "memref.alloca";
  if (size_t at = alloc.find(stackOp);
      isOnHeap && at != std::string::npos && buffer.storage == Storage::Stack)
    alloc.erase(at + stackOp.size() - 1, 1);
  editor.insertBefore(&body.front(), {alloc});
  editor.erase(buffer.op);
  for (Operation *user : buffer.value.getUsers())
    if (hasRole(user, Role::Dealloc))
      editor.erase(user);
  if (isOnHeap)
    editor.insertAfter(body.back().getPrevNode(),
                       {"memref.dealloc " + editor.getOperand(buffer.value) +
                        editor.getLoc(buffer.op)});
  return llvm::Error::success();
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  const AccessFacts &accesses = analysis.getAccesses();
  std::vector<Proposal> proposals;
  for (const access::Conflict &race : accesses.getRaces()) {
    Operation *op = race.access->op;
    unsigned memory = race.access->memory;
    const Buffer *buffer =
        facts.aliases.findBuffer(accesses.getModel().memories[memory].value);
    if (!race.loop || !race.loop->isParallel() || !buffer ||
        !hasRole(buffer->op, Role::Alloc, Role::Alloca) ||
        !isSelected(analysis, selection, op))
      continue;
    std::string title =
        "Give each iteration its own " + facts.getName(buffer->value);
    Operation *home = findHome(buffer->value, op);
    std::string refusal = findRefusal(analysis, *buffer, memory, home);
    auto edit = [buffer, home](Editor &editor) {
      return moveInto(editor, *buffer, home);
    };
    proposals.push_back(
        refusal.empty()
            ? makeProposal(analysis, context, FixId::Privatize, title, op, edit)
            : makeRefusal(analysis, FixId::Privatize, title, op, refusal));
    proposals.back().resolves.emplace_back(Code::DataRace,
                                           analysis.getRange(op));
  }
  return proposals;
}

const FixFor<FixId::Privatize> privatize{
    "privatize", true,
    "Moves a shared scratch buffer into the body of its parallel loop.",
    propose, /*isGuess=*/true};

} // namespace memlint::fixes
