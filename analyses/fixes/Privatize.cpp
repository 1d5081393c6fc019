// %a = memref.alloc() : T        scf.parallel ... {
// scf.parallel ... {               %a = memref.alloc() : T
//   ...                      =>    ...
// }                                memref.dealloc %a : T
// memref.dealloc %a : T          }

#include "analyses/access/AccessFacts.h"
#include "analyses/access/Coverage.h"
#include "analyses/eligibility/Obstacles.h"
#include "analyses/fixes/Proposals.h"
#include "analyses/ops/Indexing.h"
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

static bool isInKernel(Operation *op) {
  while (op && !isDeviceOp(op))
    op = op->getParentOp();
  return op != nullptr;
}

/// The first op in the body that holds a read of the buffer which the model
/// lacks, such as a gather; or null.
static Operation *findHiddenRead(const BufferFacts &facts, const Buffer &buffer,
                                 ArrayRef<access::Access> accesses,
                                 Block &body) {
  DenseSet<std::pair<Operation *, Value>> seen;
  for (const access::Access &each : accesses)
    if (each.kind != access::Access::Write)
      seen.insert({each.op, each.view});
  Operation *first = nullptr;
  for (Value alias : facts.aliases.getAliases(buffer.value))
    for (Operation *user : alias.getUsers()) {
      Operation *top = body.findAncestorOpInBlock(*user);
      if (top && facts.model.hasEffect(user, Effect::Read, alias) &&
          !getStructuredOp(user) && !seen.contains({user, alias}) &&
          (!first || top->isBeforeInBlock(first)))
        first = top;
    }
  return first;
}

static void addWholeRead(access::AccessModel &model, access::ScopeId scope) {
  using namespace access;
  Point element;
  for (const Linear &size : model.memories[0].sizes) {
    scope = model.addLoop(scope, Scope::Lanes, 0, size - 1);
    element.push_back(model.getInductionValue(scope));
  }
  model.accesses.push_back({access::Access::Read, 0, scope, element});
}

/// Whether each iteration of `home` surely reads only what it has written
/// itself. Code that we cannot follow may read any element.
static bool isScratch(const UnitAnalysis &analysis, const Buffer &buffer,
                      const access::Access &racing, Operation *home) {
  using namespace access;
  const AccessModel &model = analysis.getAccesses().getModel();
  ScopeId iteration = racing.scope;
  while (iteration != 0 && model.scopes[iteration].op != home)
    iteration = model.scopes[iteration].parent;
  if (iteration == 0)
    return false;
  const Scope &loop = model.scopes[iteration];
  ArrayRef<access::Access> accesses =
      ArrayRef(model.accesses).take_front(loop.end).drop_front(loop.begin);
  Block &body = home->getRegion(0).front();
  Operation *hidden =
      findHiddenRead(analysis.getFacts(), buffer, accesses, body);

  // The buffer's accesses alone, as they would be after the fix.
  AccessModel moved;
  Transplant transplant(model, moved, 0);
  Memory &memory = moved.memories.emplace_back(
      Memory{Memory::Local, transplant.copyScope(iteration)});
  for (const Linear &size : model.memories[racing.memory].sizes)
    memory.sizes.push_back(transplant.copy(size));
  for (const access::Access &each : accesses) {
    if (model.memories[each.memory].pool == racing.memory)
      return false;
    if (each.memory != racing.memory)
      continue;
    if (hidden &&
        !body.findAncestorOpInBlock(*each.op)->isBeforeInBlock(hidden)) {
      addWholeRead(moved, memory.scope);
      hidden = nullptr;
    }
    access::Access copy = transplant.copy(each);
    copy.memory = 0;
    if (copy.element)
      moved.accesses.push_back(std::move(copy));
    else if (copy.kind != access::Access::Write)
      addWholeRead(moved, copy.scope);
  }
  if (hidden)
    addWholeRead(moved, memory.scope);
  return llvm::all_of(llvm::seq(moved.accesses.size()), [&](size_t position) {
    return !moved.accesses[position].reads() ||
           isSurelyWritten(moved, position);
  });
}

static std::string findRefusal(const UnitAnalysis &analysis,
                               const Buffer &buffer,
                               const access::Access &racing, Operation *home) {
  const BufferFacts &facts = analysis.getFacts();
  if (!home)
    return "it is also used outside the loop";
  if (facts.findUntimedUse(buffer))
    return blameUntimedUse(facts, buffer, "it may be used later by ");
  if (buffer.reach.stored || buffer.reach.returned)
    return "it may outlive an iteration";
  if (facts.getVerdict(buffer).hasError)
    return "it has an error to fix first";
  if (isInKernel(home) && buffer.storage == Storage::Heap)
    return "a kernel cannot allocate it";
  if (buffer.visibility == Visibility::Workgroup)
    return "it is in memory that a workgroup shares";
  if (!isInKernel(home) && !buffer.reach.free &&
      cast<BaseMemRefType>(buffer.value.getType()).getMemorySpace())
    return "it would need a free, which its memory space may not have";
  if (!isScratch(analysis, buffer, racing, home))
    return "an iteration may read what it has not written itself";
  return "";
}

static llvm::Error moveInto(Editor &editor, const Buffer &buffer,
                            Operation *home) {
  Block &body = home->getRegion(0).front();
  std::string alloc = editor.getText(buffer.op).str();
  // A loop that is lowered to a sequential one would pile allocas up.
  bool isOnHeap = !isInKernel(home);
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
    std::string refusal = findRefusal(analysis, *buffer, *race.access, home);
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

const FixFor<FixId::Privatize> privatize{{
    .name = "privatize",
    .isRepair = true,
    .summary =
        "Moves a shared scratch buffer into the body of its parallel loop.",
    .propose = propose,
    .isGuess = true,
    .mayApply = hasFinding,
}};

} // namespace memlint::fixes
