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

static bool isInKernel(Operation *op) {
  while (op && !isDeviceOp(op))
    op = op->getParentOp();
  return op != nullptr;
}

/// Whether its elements may differ from one iteration of `home` to another.
static bool mayMove(const access::AccessModel &model, Operation *home,
                    const access::Access &each) {
  bool moves = false;
  for (const access::Linear &index : each.element.value_or(access::Point()))
    model.forEachLeaf(index, [&](unsigned leaf) {
      const access::Variable &variable = model.variables[leaf];
      moves |= model.scopes[variable.scope].op == home ||
               (variable.kind == access::Variable::Unknown &&
                leaf >= model.inputCount);
    });
  return moves;
}

/// Whether every iteration makes the write, and to elements that the read can
/// expect whichever iteration it is in.
static bool mayFeed(const access::AccessModel &model, Operation *home,
                    const access::Access &write, const access::Access &read) {
  auto spansRead = [&] {
    return llvm::all_of_zip(
        model.getHull(write), model.getHull(read),
        [](access::Interval given, access::Interval wanted) {
          return given.contains(wanted);
        });
  };
  return (write.element == read.element ||
          (!mayMove(model, home, write) &&
           (!mayMove(model, home, read) || spansRead()))) &&
         llvm::all_of(
             model.getPath(model.findCommonScope(write.scope, read.scope),
                           write.scope),
             [&](access::ScopeId id) {
               return model.scopes[id].guard == access::always();
             });
}

/// Whether each iteration of `home` reads only what it has written itself.
static bool isScratch(const access::AccessModel &model,
                      const access::Access &racing, Operation *home) {
  using namespace access;
  ScopeId iteration = racing.scope;
  while (iteration != 0 && model.scopes[iteration].op != home)
    iteration = model.scopes[iteration].parent;
  const Scope &body = model.scopes[iteration];

  // The buffer's accesses alone, as they would be after the fix.
  AccessModel moved;
  Transplant transplant(model, moved, 0);
  Memory &memory = moved.memories.emplace_back(
      Memory{Memory::Local, transplant.copyScope(iteration)});
  for (const Linear &size : model.memories[racing.memory].sizes)
    memory.sizes.push_back(transplant.copy(size));
  SmallVector<const access::Access *> writes;
  for (const access::Access &each :
       ArrayRef(model.accesses).take_front(body.end).drop_front(body.begin)) {
    if (each.memory != racing.memory)
      continue;
    if (each.reads() &&
        llvm::none_of(llvm::reverse(writes), [&](const access::Access *write) {
          return mayFeed(model, home, *write, each);
        }))
      return false;
    if (each.mayWrite())
      writes.push_back(&each);
    access::Access &copy = moved.accesses.emplace_back(transplant.copy(each));
    copy.memory = 0;
    if (copy.reads())
      copy.kind = access::Access::Read;
  }
  // Here a fault that some loaded value allows is enough.
  for (Variable &variable : moved.variables)
    if (variable.kind == Variable::Unknown &&
        moved.encloses(memory.scope, variable.scope))
      variable.kind = Variable::Flag;
  return findUnwrittenReads(moved).empty();
}

static std::string findRefusal(const UnitAnalysis &analysis,
                               const Buffer &buffer,
                               const access::Access &racing, Operation *home) {
  const BufferFacts &facts = analysis.getFacts();
  if (!home)
    return "it is also used outside the loop";
  if (facts.findUntimedUse(buffer) || buffer.reach.stored ||
      buffer.reach.returned)
    return "it may outlive an iteration";
  if (facts.getVerdict(buffer).hasError)
    return "it has an error to fix first";
  if (isInKernel(home) && buffer.storage == Storage::Heap)
    return "a kernel cannot allocate it";
  if (buffer.visibility == Visibility::Workgroup)
    return "it is in memory that a workgroup shares";
  if (!isScratch(analysis.getAccesses().getModel(), racing, home))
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

const FixFor<FixId::Privatize> privatize{
    "privatize", true,
    "Moves a shared scratch buffer into the body of its parallel loop.",
    propose, /*isGuess=*/true};

} // namespace memlint::fixes
