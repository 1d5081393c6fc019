// %a = memref.alloc() : T        %arena = memref.alloc() : memref<Nxi8>
// %b = memref.alloc() : T        %a = memref.view %arena[%arena_at_0][] ...
// ...                       =>   %b = memref.view %arena[%arena_at_64][] ...
// memref.dealloc %a : T          ...
// memref.dealloc %b : T          memref.dealloc %arena : memref<Nxi8>

#include "analyses/fixes/ArenaText.h"
#include "analyses/fixes/CapacityError.h"
#include "analyses/fixes/Globals.h"
#include "analyses/fixes/Proposals.h"
#include "analyses/plan/ArenaLayout.h"
#include "analyses/plan/Pools.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;

namespace memlint::fixes {

static std::string findModeObstacle(const BufferFacts &facts,
                                    const FixContext &context,
                                    ArrayRef<ArenaMembers> arenas) {
  if (context.options.plan.mode == ArenaMode::Global) {
    std::string obstacle = findObstacleToGlobals(facts, context);
    for (const ArenaMembers &members : arenas)
      for (const Buffer *buffer : members.buffers)
        if (obstacle.empty())
          obstacle = findCallbackDuring(facts, context, *buffer);
    return obstacle;
  }
  if (context.options.plan.mode != ArenaMode::Arg)
    return "";
  for (const ArenaMembers &members : arenas)
    if (Value argument = findArenaArgument(facts, members.memorySpace))
      return argument.use_empty() ? ""
                                  : "argument 0 is in use, and an arena would "
                                    "overwrite it";
  return "argument 0 is not a rank-1 i8 memref in the buffers' memory space";
}

/// From where the buffer is overwritten up to `next`, its uses go to a new
/// view.
static void takeOver(Editor &editor, const Slot &slot, Operation *next,
                     const ArenaValue &bank, StringRef offset) {
  Value value = slot.buffer->value;
  std::string name = editor.reserveName("%again", value);
  editor.insertBefore(
      slot.overwrite,
      {name + " = " + formatView(editor, *slot.buffer, bank, offset)});
  editor.rename(value, name,
                {editor.analysis.getRange(slot.overwrite).begin,
                 next ? editor.analysis.getRange(next).begin
                      : Offset(editor.unit.getText().size())});
}

static llvm::Error addArena(Editor &editor, const ArenaMembers &members) {
  const BufferFacts &facts = editor.facts;
  const PlanOptions &options = editor.context.options.plan;
  std::string space = getSpaceName(members.memorySpace);
  if (auto reason = options.unboundedTotals.find(space);
      reason != options.unboundedTotals.end())
    return llvm::make_error<CapacityError>("it may not fit the capacity, as " +
                                           reason->second);
  auto [slots, requests, plan, sizes, alignment] =
      layOut(facts, members, options);
  if (llvm::Error error = checkFit(plan, options.budget.get(space)))
    return error;
  if (options.mode == ArenaMode::Global && plan.height > maxGlobalBytes)
    return refuse("a global of 2 GiB or more may not link");

  std::string prefix = editor.reserveName("%arena");
  Value argument = options.mode == ArenaMode::Arg
                       ? findArenaArgument(facts, members.memorySpace)
                       : Value();
  Lines setUp;
  std::vector<ArenaValue> banks;
  std::vector<uint64_t> starts = {0};
  for (uint64_t size : sizes) {
    starts.push_back(starts.back() + size);
    if (argument) {
      if (std::string obstacle =
              findObstacleToArgument(editor, argument, size, alignment);
          !obstacle.empty())
        return refuse(obstacle);
      banks.push_back({editor.getName(argument), editor.getType(argument)});
      continue;
    }
    banks.push_back({sizes.size() == 1
                         ? prefix
                         : prefix + "_bank_" + std::to_string(banks.size()),
                     formatFlatType(size, "i8", members.memorySpace)});
    llvm::Expected<std::string> op =
        makeArena(editor, banks.back().type, size, alignment);
    if (!op)
      return op.takeError();
    setUp.push_back(banks.back().name + " = " + *op);
  }

  for (auto [slot, offset] : llvm::zip(slots, plan.offsets))
    offset -= starts[slot.bank];
  std::set<uint64_t> offsets(plan.offsets.begin(), plan.offsets.end());
  for (uint64_t offset : offsets)
    setUp.push_back(llvm::formatv("{0}_at_{1} = arith.constant {1} : index",
                                  prefix, offset));
  editor.insertBefore(findArenaStart(facts, members), setUp);

  llvm::SetVector<const Group *> groups;
  for (auto [index, slot] : llvm::enumerate(slots)) {
    std::string offset = prefix + "_at_" + std::to_string(plan.offsets[index]);
    if (slot.overwrite)
      takeOver(editor, slot,
               index + 1 < slots.size() ? slots[index + 1].overwrite : nullptr,
               banks[slot.bank], offset);
    else
      replaceWithView(editor, *slot.buffer, banks[slot.bank], offset);
    groups.insert(&facts.aliases.getGroup(*slot.buffer));
  }
  for (const Group *group : groups)
    editor.eraseFrees(group->frees);

  if (!argument && options.mode != ArenaMode::Global &&
      llvm::any_of(members.buffers, [](const Buffer *buffer) {
        return needsFree(*buffer) || buffer->reach.free;
      }))
    for (const ArenaValue &bank : banks)
      freeArena(editor, bank);
  return llvm::Error::success();
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  const Buffer *selected = nullptr;
  for (const Buffer &buffer : facts.aliases.getBuffers())
    if (!selected && BufferFacts::isHeapAlloc(buffer) &&
        (isUnitSelected(analysis, selection) ||
         isSelected(analysis, selection, buffer.op)))
      selected = &buffer;
  if (!selected)
    return {};

  Operation *root = facts.getRoot();
  std::vector<ArenaMembers> arenas =
      findArenaMembers(analysis.getArenaEligibility());
  size_t count = 0;
  for (const ArenaMembers &members : arenas)
    count += members.buffers.size();
  if (count == 0) {
    // With nothing left but an arena, the job is done.
    if (llvm::any_of(facts.aliases.getBuffers(),
                     [&](const Buffer &buffer) {
                       return !analysis.getArenaEligibility().getObstacle(
                           buffer);
                     }) &&
        !selection)
      return {};
    return {makeRefusal(
        analysis, FixId::Arena, "Pack buffers into an arena", root,
        "no alloc is eligible; for " + facts.getName(selected->value) + ", " +
            getSkipReason(analysis.getArenaEligibility(), *selected))};
  }

  std::string title = llvm::formatv(
      "Pack {0} buffer{1} into {2}{3}", count, count == 1 ? "" : "s",
      arenas.size() == 1 ? "an arena" : "arenas",
      context.options.plan.mode == ArenaMode::Global
          ? " (global: the function stops being thread-safe)"
          : "");
  if (std::string obstacle = findModeObstacle(facts, context, arenas);
      !obstacle.empty())
    return {makeRefusal(analysis, FixId::Arena, title, root, obstacle)};
  Proposal proposal =
      makeProposal(analysis, context, FixId::Arena, title, root,
                   [arenas](Editor &editor) -> llvm::Error {
                     for (const ArenaMembers &members : arenas)
                       if (llvm::Error error = addArena(editor, members))
                         return error;
                     return llvm::Error::success();
                   });
  for (const ArenaMembers &members : arenas)
    for (const Buffer *buffer : members.buffers)
      resolveLeak(analysis, proposal, *buffer);
  return {std::move(proposal)};
}

const FixFor<FixId::Arena> arena{{
    .name = "arena",
    .summary = "Replaces a function's eligible allocs with views of one arena.",
    .propose = propose,
    .changesStorage = true,
    .mayApply = usesHeap,
}};

} // namespace memlint::fixes
