#include "analyses/fixes/frees/GuardedFree.h"

#include "analyses/model/Offsets.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;

namespace memlint {
namespace {

/// When to free: every literal holds, and the buffer is none of `rivals`.
struct Guard {
  llvm::SmallSetVector<std::pair<Value, unsigned>, 2> literals;
  llvm::SmallSetVector<Value, 4> rivals;
  std::set<std::string> globals;
};

class GuardFinder {
public:
  GuardFinder(const BufferFacts &facts, const Owners &owners,
              const Owner &owner)
      : facts(facts), owners(owners), owner(owner) {}

  /// Returns false if the buffer is never the owner's to free.
  bool exclude(Value other);

  /// Returns false if only a flag can tell.
  bool excludeBorrowed();

  Guard guard;

private:
  bool mayBeOwned(Value value) const;
  bool findBranchThatOwns();
  bool findCallThatOwns();

  const BufferFacts &facts;
  const Owners &owners;
  const Owner &owner;
};

} // namespace

bool GuardFinder::mayBeOwned(Value value) const {
  return llvm::any_of(facts.aliases.getOrigins(value),
                      [&](const Buffer *origin) {
                        return llvm::is_contained(owner.owned, origin);
                      });
}

bool GuardFinder::exclude(Value other) {
  other = facts.model.stripViews(other);
  if (other == owner.value)
    return false;
  if (Operation *select = getDefiningOp(other, Role::Select)) {
    for (bool isTrue : {true, false}) {
      if (facts.model.stripViews(select->getOperand(isTrue ? 1 : 2)) !=
          owner.value)
        continue;
      Value rest = select->getOperand(isTrue ? 2 : 1);
      guard.literals.insert({select->getOperand(0), !isTrue});
      return !guard.literals.contains({select->getOperand(0), isTrue}) &&
             (!mayBeOwned(rest) || exclude(rest));
    }
  }
  guard.rivals.insert(other);
  return true;
}

namespace {
/// A value that is one of two, as a condition says.
struct Choice {
  Value condition;
  /// If it is true, and if it is false.
  std::array<Value, 2> values;
};
} // namespace

/// For an argument of the block in which both ways of a `cf.cond_br` meet,
/// each at once or after one other block.
static std::optional<Choice> findChoice(BlockArgument argument) {
  Block *join = argument.getOwner();
  if (!llvm::hasNItems(join->getUses(), 2))
    return std::nullopt;
  Choice choice;
  Operation *fork = nullptr;
  for (BlockOperand &arrival : join->getUses()) {
    auto sender = dyn_cast<BranchOpInterface>(arrival.getOwner());
    if (!sender)
      return std::nullopt;
    BlockOperand *way = &arrival;
    if (sender->getNumSuccessors() == 1 && sender->getBlock()->hasOneUse())
      way = &*sender->getBlock()->use_begin();
    Operation *other = std::exchange(fork, way->getOwner());
    if (!hasRole(fork, Role::CondBranch) || (other && other != fork))
      return std::nullopt;
    choice.values[way->getOperandNumber()] = sender.getSuccessorOperands(
        arrival.getOperandNumber())[argument.getArgNumber()];
  }
  choice.condition = fork->getOperand(0);
  return choice.values[0] && choice.values[1] ? std::optional(choice)
                                              : std::nullopt;
}

static std::optional<Choice> findChoice(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value))
    return findChoice(argument);
  Operation *branch = getDefiningOp(value, Role::If);
  if (!branch)
    return std::nullopt;
  Choice choice{branch->getOperand(0)};
  for (auto [yielded, region] : llvm::zip(choice.values, branch->getRegions()))
    yielded = region.front().getTerminator()->getOperand(
        cast<OpResult>(value).getResultNumber());
  return choice;
}

/// For a branch with one way that always allocates and one that never does.
bool GuardFinder::findBranchThatOwns() {
  std::optional<Choice> choice = findChoice(owner.value);
  if (!choice || owner.owned.size() != 1 || owner.owned.front()->isMixed)
    return false;
  const Buffer *buffer = owner.owned.front();
  if (!owners.find(buffer->value)->lenders.empty())
    return false;
  for (auto [index, value] : llvm::enumerate(choice->values)) {
    if (facts.model.stripViews(value) == buffer->value) {
      guard.literals.insert({choice->condition, index == 0});
      return true;
    }
  }
  return false;
}

/// For a call whose result is new or borrowed, as one of its flags says.
bool GuardFinder::findCallThatOwns() {
  auto result = dyn_cast<OpResult>(owner.value);
  const CallSummary *summary =
      result ? facts.model.getSummary(result.getOwner()) : nullptr;
  auto flag =
      summary ? findDecidingFlag(
                    result.getOwner(), *summary,
                    [&](const CallSummary::Outcome &outcome) {
                      return outcome.results[result.getResultNumber()].kind ==
                             CallSummary::Result::Fresh;
                    })
              : std::nullopt;
  if (!flag || owner.owned.size() != 1 || owner.owned[0]->value != result)
    return false;
  guard.literals.insert(*flag);
  return true;
}

bool GuardFinder::excludeBorrowed() {
  if ((owner.lenders.empty() && owner.strangers.empty()) ||
      findBranchThatOwns() || findCallThatOwns())
    return true;
  std::set<std::string> globals;
  for (const Buffer *stranger : owner.strangers) {
    for (const Effect &effect : facts.model.getEffects(stranger->op))
      if (effect.kind == Effect::Define && effect.value == stranger->value &&
          effect.storage != Storage::Heap && effect.storage != Storage::Global)
        return false;
    for (const std::string &name : facts.model.getGlobals(stranger->value))
      globals.insert(name);
  }
  guard.rivals.insert_range(owner.lenders);
  guard.globals = std::move(globals);
  return true;
}

/// Whether the owner's address is the rival's whenever they are one buffer, and
/// differs from it whenever the owner is no other rival's buffer either.
static bool canCompare(const BufferFacts &facts, const Owner &owner,
                       const Guard &guard) {
  auto isLender = [&](Value value) {
    return llvm::is_contained(owner.lenders, value);
  };
  auto isShifted = [&](Value value) {
    return !isLender(value) && facts.model.isShifted(value);
  };
  if (llvm::any_of(facts.aliases.getSources(owner.value, std::not_fn(isLender)),
                   isShifted))
    return false;
  return llvm::all_of(guard.rivals, [&](Value rival) {
    return isa<BaseMemRefType>(rival.getType()) &&
           (isLender(rival) ||
            haveSameOffset(facts.timeline, facts.model, facts.aliases,
                           owner.value, rival));
  });
}

/// Whether the rival may be freed while the owner is in use. The owner's own
/// buffer could then have been given its address.
static bool mayBeFreedFirst(const FreeWriter &writer, const Owner &owner,
                            Value rival) {
  const BufferFacts &facts = writer.editor.facts;
  Time last = facts.timeline.getTime(owner.value);
  for (const Buffer *owned : owner.owned)
    last = std::max(last, facts.getLifetime(*owned).end);
  for (const Buffer *origin : facts.aliases.getOrigins(rival)) {
    if (writer.erasedGroups.contains(origin->group))
      continue;
    Time defined = facts.timeline.getTime(origin->value);
    for (const FreeSite *free : facts.aliases.getFrees(*origin))
      if (facts.timeline.widen(free->op, defined).begin <= last)
        return true;
  }
  return false;
}

/// Adds lines that compare addresses, and returns the name of the verdict.
static std::string writeComparison(Editor &editor, Value value,
                                   const Guard &guard, Lines &lines) {
  auto takeAddress = [&](Value named, const std::string &operand) {
    std::string address = editor.reserveName("%ptr", named);
    lines.push_back(llvm::formatv(
        "{0} = memref.extract_aligned_pointer_as_index {1} -> index", address,
        operand));
    return address;
  };
  std::string own = takeAddress(value, editor.getOperand(value)), verdict;
  auto compareWith = [&](const std::string &address) {
    std::string differs = editor.reserveName("%owns", value);
    lines.push_back(llvm::formatv("{0} = arith.cmpi ne, {1}, {2} : index",
                                  differs, own, address));
    if (verdict.empty())
      return void(verdict = differs);
    std::string both = editor.reserveName("%owns", value);
    lines.push_back(llvm::formatv("{0} = arith.andi {1}, {2} : i1", both,
                                  verdict, differs));
    verdict = both;
  };
  for (Value rival : guard.rivals)
    compareWith(takeAddress(rival, editor.getOperand(rival)));
  for (StringRef global : guard.globals) {
    std::string name = editor.reserveName("%global");
    lines.push_back(llvm::formatv("{0} = memref.get_global {1}", name, global));
    compareWith(takeAddress(
        {}, llvm::formatv("{0} : {1}", name,
                          global.substr(global.find(" : memref<") + 3))));
  }
  return verdict;
}

Lines writeFree(Editor &editor, Allocator allocator, Value value,
                StringRef loc) {
  std::string operand = editor.getOperand(value) + loc.str();
  if (allocator != Allocator::GpuStream)
    return Lines{
        (allocator == Allocator::Gpu ? "gpu.dealloc " : "memref.dealloc ") +
        operand};
  std::string stream = editor.reserveName("%stream", value);
  std::string freed = editor.reserveName("%freed", value);
  return Lines{stream + " = gpu.wait async",
               freed + " = gpu.dealloc async [" + stream + "] " + operand,
               "gpu.wait [" + freed + "]"};
}

static llvm::Expected<Lines> writeFree(FreeWriter &writer, const Owner &owner) {
  Editor &editor = writer.editor;
  Allocator allocator = owner.owned.front()->allocator;
  for (const Buffer *buffer : owner.owned) {
    allocator = combine(allocator, buffer->allocator);
    if (allocator == Allocator::Other)
      return refuse("it is not known which op frees a buffer from " +
                    quote(buffer->op));
  }
  if (!isa<BaseMemRefType>(owner.value.getType()) ||
      editor.getName(owner.value).empty())
    return refuse("it has no name as a memref");

  return writeFree(editor, allocator, owner.value, writer.loc);
}

/// Whether the condition can hold while that flag argument has that value.
static bool isPossible(const InputCondition &condition, unsigned argument,
                       bool value) {
  SmallVector<bool> possible{false, true};
  for (const InputCondition::Test &test : condition.tests)
    possible.push_back(test.subject.value != argument
                           ? possible[test.ifTrue] || possible[test.ifFalse]
                           : possible[value ? test.ifFalse : test.ifTrue]);
  return possible[condition.root];
}

std::optional<std::pair<Value, bool>>
findDecidingFlag(Operation *call, const CallSummary &summary,
                 function_ref<bool(const CallSummary::Outcome &)> matches) {
  using Outcome = CallSummary::Outcome;
  for (bool value : {true, false}) {
    for (auto [index, flag] :
         llvm::enumerate(cast<CallOpInterface>(call).getArgOperands()))
      if (flag.getType().isInteger(1) &&
          llvm::none_of(summary.outcomes, [&](const Outcome &outcome) {
            return isPossible(outcome.possibleIf, index,
                              matches(outcome) != value);
          }))
        return std::pair(flag, value);
    for (OpResult flag : call->getResults())
      if (llvm::all_of(summary.outcomes, [&](const Outcome &outcome) {
            return outcome.results[flag.getResultNumber()].kind ==
                   (matches(outcome) == value ? CallSummary::Result::True
                                              : CallSummary::Result::False);
          }))
        return std::pair(flag, value);
  }
  return std::nullopt;
}

llvm::Expected<Lines> writeGuardedFree(FreeWriter &writer, const Owner &owner,
                                       const Handover &handover) {
  Editor &editor = writer.editor;
  const Owners &owners = writer.owners;
  GuardFinder finder(editor.facts, owners, owner);
  if (!llvm::all_of(handover.others,
                    [&](Value other) { return finder.exclude(other); }))
    return Lines();
  for (auto [flag, isTrue] : handover.keptIf) {
    APInt constant;
    if (!matchPattern(flag, m_ConstantInt(&constant)))
      finder.guard.literals.insert({flag, isTrue});
    else if (constant.getBoolValue() != isTrue)
      return Lines();
  }
  finder.guard.rivals.insert_range(owners.getTwins(owner).earlier);
  std::optional<std::string> flag;
  if (!finder.excludeBorrowed()) {
    flag = writer.flags.get(owner);
    if (!flag)
      return refuse(editor.facts.getName(owner.value) +
                    " is not always on the heap, and nothing says when it is");
  }
  Lines lines;
  if (llvm::Error error = writeFree(writer, owner).moveInto(lines))
    return error;

  const Guard &guard = finder.guard;
  // Such a scope has one block, so a branch in it stops `scf` from lowering.
  Operation *parent = Value(owner.value).getParentBlock()->getParentOp();
  if (hasRole(parent, Role::AllocaScope) &&
      (flag || !guard.literals.empty() || !guard.rivals.empty() ||
       !guard.globals.empty()) &&
      llvm::none_of(parent->getRegion(0).getOps(), [](Operation &op) {
        return hasRole(&op, Role::If) ||
               (op.getNumRegions() != 0 &&
                getRegionKind(&op) == RegionKind::For);
      }))
    return refuse("its free needs a branch, which would not lower in " +
                  quote(parent));
  if (!guard.rivals.empty() || !guard.globals.empty()) {
    if (!canCompare(editor.facts, owner, guard))
      return refuse("its aliases cannot be told apart by address");
    for (Value rival : guard.rivals)
      if (mayBeFreedFirst(writer, owner, rival))
        return refuse("only its address tells it from " +
                      editor.getName(rival) + ", which may be freed by then");
    Lines test;
    std::string verdict = writeComparison(editor, owner.value, guard, test);
    llvm::append_range(test, wrapInBraces("scf.if " + verdict, lines));
    lines = std::move(test);
  }
  if (flag) {
    std::string owns = editor.reserveName("%owns", owner.value);
    lines = wrapInBraces("scf.if " + owns, lines);
    lines.insert(
        lines.begin(),
        llvm::formatv("{0} = memref.load {1}[] : memref<i1>", owns, *flag));
  }
  for (auto [condition, isTrue] : guard.literals) {
    std::string head = "scf.if " + editor.getName(condition);
    lines = wrapInBraces(isTrue ? head : "} else", lines);
    if (!isTrue)
      lines.insert(lines.begin(), head + " {");
  }
  return lines;
}

} // namespace memlint
