// %a = memref.alloc() : T        %arena = memref.alloc() : memref<Nxi8>
// %b = memref.alloc() : T        %a = memref.view %arena[%arena_at_0][] ...
// ...                       =>   %b = memref.view %arena[%arena_at_64][] ...
// memref.dealloc %a : T          ...
// memref.dealloc %b : T          memref.dealloc %arena : memref<Nxi8>

#include "analyses/fixes/CapacityError.h"
#include "analyses/fixes/Globals.h"
#include "analyses/fixes/Proposals.h"
#include "analyses/model/Sizes.h"
#include "analyses/plan/ArenaLayout.h"
#include "analyses/plan/Pools.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace mlir;

namespace memlint::fixes {

static Region &getBody(const BufferFacts &facts) {
  return facts.getRoot()->getRegion(0);
}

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

static void replaceWithView(Editor &editor, const Buffer &buffer,
                            const std::string &view) {
  auto type = cast<MemRefType>(buffer.value.getType());
  std::string written = editor.getType(buffer.value);
  std::string attributes = Editor::getAttributes(buffer.op);
  auto makeView = [&](StringRef extra, StringRef result) {
    auto [operands, arenaType] = StringRef(view).split(" : ");
    return (operands + extra + " : " + arenaType + " to " + result).str();
  };
  if (type.getLayout().isIdentity())
    return editor.rewrite(buffer.op, makeView(attributes, written));

  std::string plain =
      debugString(MemRefType(MemRefType::Builder(type).setLayout({})));
  std::string name = editor.reserveName("%view", buffer.value);
  editor.insertBefore(buffer.op, {name + " = " + makeView("", plain)});
  editor.rewrite(buffer.op, llvm::formatv("memref.cast {0}{1} : {2} to {3}",
                                          name, attributes, plain, written));
}

static llvm::Error addArena(Editor &editor, const ArenaMembers &members) {
  const BufferFacts &facts = editor.facts;
  const PlanOptions &options = editor.context.options.plan;
  auto [requests, plan, alignment] = layOut(facts, members, options);
  if (plan.fit != packing::Fit::Fits)
    return llvm::make_error<CapacityError>(llvm::formatv(
        "{0} in {1} bytes; the best takes {2}",
        plan.fit == packing::Fit::Impossible ? "no plan fits"
                                             : "no plan was found that fits",
        options.budget.get(getSpaceName(members.memorySpace)).value_or(0),
        plan.height));

  std::string prefix = editor.reserveName("%arena"), name = prefix;
  std::string type = formatFlatType(plan.height, "i8", members.memorySpace);
  Lines setUp;
  Value argument = options.mode == ArenaMode::Arg
                       ? findArenaArgument(facts, members.memorySpace)
                       : Value();
  if (argument) {
    if (std::optional<uint64_t> size = getByteSize(argument);
        size && *size < plan.height)
      return refuse(
          llvm::formatv("argument 0 has {0} bytes, and the arena needs {1}",
                        *size, plan.height));
    if (std::string obstacle =
            editor.context.findObstacleInCallers(plan.height, alignment);
        !obstacle.empty())
      return refuse(obstacle);
    name = editor.getName(argument);
    type = editor.getType(argument);
  } else if (options.mode == ArenaMode::Global) {
    if (plan.height > maxGlobalBytes)
      return refuse("a global of 2 GiB or more may not link");
    setUp.push_back(name + " = " +
                    declareGlobal(editor, "global_arena", type, alignment));
  } else {
    setUp.push_back(
        llvm::formatv("{0} = memref.alloc() {{alignment = {1} : i64} : {2}",
                      name, alignment, type));
  }

  std::set<uint64_t> offsets(plan.offsets.begin(), plan.offsets.end());
  for (uint64_t offset : offsets)
    setUp.push_back(llvm::formatv("{0}_at_{1} = arith.constant {1} : index",
                                  prefix, offset));
  editor.insertBefore(findArenaStart(facts, members), setUp);

  llvm::SetVector<const Group *> groups;
  for (auto [buffer, offset] : llvm::zip(members.buffers, plan.offsets)) {
    replaceWithView(editor, *buffer,
                    llvm::formatv("memref.view {0}[{1}_at_{2}][] : {3}", name,
                                  prefix, offset, type));
    groups.insert(&facts.aliases.getGroup(*buffer));
  }
  for (const Group *group : groups)
    editor.eraseFrees(group->frees);

  if (argument || options.mode == ArenaMode::Global ||
      llvm::none_of(members.buffers, [](const Buffer *buffer) {
        return needsFree(*buffer) || buffer->reach.free;
      }))
    return llvm::Error::success();
  for (Block &block : getBody(facts))
    if (facts.timeline.isReachable(&block.back()) &&
        block.getNumSuccessors() == 0 && !facts.model.isDeadEnd(&block.back()))
      editor.insertBefore(
          &block.back(),
          {llvm::formatv("memref.dealloc {0} : {1}", name, type)});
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

const FixFor<FixId::Arena> arena{
    "arena", false,
    "Replaces a function's eligible allocs with views of one arena.", propose};

} // namespace memlint::fixes
