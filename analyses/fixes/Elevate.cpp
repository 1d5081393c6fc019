//                                memref.global "private" @global_alloc : T
// func.func @f() {               func.func @f() {
//   %a = memref.alloc() : T  =>    %a = memref.get_global @global_alloc : T
//   ...                            ...
//   memref.dealloc %a : T

#include "analyses/fixes/Globals.h"
#include "analyses/fixes/Proposals.h"
#include "analyses/model/Sizes.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::fixes {

static constexpr StringRef caveat = " (the function stops being thread-safe)";

static std::optional<Obstacle> findOwnObstacle(const BufferFacts &facts,
                                               const FixContext &context,
                                               const Buffer &buffer) {
  auto because = [&](std::string reason) {
    return Obstacle{std::move(reason), &buffer, buffer.op};
  };
  if (hasRole(buffer.op, Role::Alloc)) {
    if (std::optional<Obstacle> obstacle = findSizeObstacle(buffer))
      return obstacle;
    if (getByteSize(buffer.value) > maxGlobalBytes)
      return because("has 2 GiB or more, so a global may not link");
    if (buffer.op->getParentOp() != facts.getRoot())
      return because("is not directly in the function's body");
    if (facts.timeline.getLoop(buffer.getBlock()))
      return because("is in a block on a cycle");
    if (getByteSize(buffer.value) == 0 && buffer.isAddressObserved())
      return because("is empty, so a global may share its address");
  }
  std::optional<Obstacle> obstacle =
      findLifetimeObstacle(facts, buffer, context.options.unsafe);
  if (obstacle && !findLifetimeObstacle(facts, buffer, /*mayEscape=*/true))
    obstacle->reason += "; only an unsafe fix elevates it";
  if (std::string callback = findCallbackDuring(facts, context, buffer);
      !obstacle && !callback.empty() && !context.options.unsafe)
    return because("is alive while " + callback);
  return obstacle;
}

static std::optional<Obstacle> findObstacle(const BufferFacts &facts,
                                            const FixContext &context,
                                            const Group &group) {
  for (const Buffer *buffer : group.buffers)
    if (auto obstacle = findOwnObstacle(facts, context, *buffer))
      return obstacle;
  return findFreeObstacle(facts, group);
}

static void elevateAlloc(Editor &editor, Operation *alloc) {
  Value buffer = alloc->getResult(0);
  auto type = cast<MemRefType>(buffer.getType());
  std::string written = editor.getType(buffer);
  std::string attributes = Editor::getAttributes(alloc);
  auto declare = [&](StringRef globalType) {
    return declareGlobal(editor, "global_alloc", globalType,
                         std::max(mallocAlignment, getAlignment(buffer)));
  };
  if (type.getLayout().isIdentity())
    return editor.rewrite(alloc, declare(written) + attributes);

  // A global is always lowered with the identity layout.
  std::string flat =
      formatFlatType(*getElementSpan(type), debugString(type.getElementType()),
                     type.getMemorySpace());
  std::string name = editor.reserveName("%flat", buffer);
  auto [strides, offset] = type.getStridesAndOffset();
  editor.insertBefore(alloc, {name + " = " + declare(flat)});
  editor.rewrite(
      alloc,
      llvm::formatv("memref.reinterpret_cast {0} to offset: [{1}], sizes: "
                    "[{2}], strides: [{3}]{4} : {5} to {6}",
                    name, offset, llvm::iterator_range(type.getShape()),
                    llvm::iterator_range(strides), attributes, flat, written));
}

static Proposal elevateGroups(const UnitAnalysis &analysis, FixContext &context,
                              const std::vector<const Group *> &groups,
                              const std::string &title, Operation *target) {
  SmallVector<const Buffer *> buffers;
  for (const Group *group : groups)
    llvm::append_range(buffers, group->buffers);
  llvm::sort(buffers);
  Proposal proposal = makeProposal(analysis, context, FixId::Elevate, title,
                                   target, [=](Editor &editor) {
                                     for (const Buffer *buffer : buffers)
                                       elevateAlloc(editor, buffer->op);
                                     for (const Group *group : groups)
                                       editor.eraseFrees(group->frees);
                                     return llvm::Error::success();
                                   });
  for (const Buffer *buffer : buffers)
    resolveLeak(analysis, proposal, *buffer);
  return proposal;
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const BufferFacts &facts = analysis.getFacts();
  auto isAlloc = [](const Buffer *buffer) {
    return hasRole(buffer->op, Role::Alloc);
  };
  std::string unitObstacle = findObstacleToGlobals(facts, context);
  std::vector<Proposal> proposals;
  std::vector<const Group *> eligible;
  size_t count = 0;
  for (const Group &group : facts.aliases.getGroups()) {
    if (llvm::none_of(group.buffers, isAlloc))
      continue;
    std::optional<Obstacle> obstacle = findObstacle(facts, context, group);
    bool isEligible = !obstacle && unitObstacle.empty();
    if (isEligible) {
      eligible.push_back(&group);
      count += group.buffers.size();
    }
    for (const Buffer *buffer :
         llvm::make_filter_range(group.buffers, isAlloc)) {
      if (!isSelected(analysis, selection, buffer->op) ||
          (isEligible && !selection))
        continue;
      std::string title =
          "Elevate " + facts.getName(buffer->value) +
          (group.buffers.size() == 1 ? " to a global"
                                     : " and its group to globals") +
          caveat.str();
      if (isEligible) {
        proposals.push_back(
            elevateGroups(analysis, context, {&group}, title, buffer->op));
        break;
      }
      std::optional<Obstacle> own = findOwnObstacle(facts, context, *buffer);
      proposals.push_back(
          makeRefusal(analysis, FixId::Elevate, title, buffer->op,
                      unitObstacle.empty()
                          ? describe(facts, *buffer, own ? *own : *obstacle)
                          : unitObstacle));
    }
  }

  bool isOfferedAlready = selection && eligible.size() == 1 &&
                          llvm::any_of(proposals, [](const Proposal &proposal) {
                            return proposal.refusal.empty();
                          });
  if (count != 0 && !isOfferedAlready &&
      (isUnitSelected(analysis, selection) || !proposals.empty()))
    proposals.push_back(elevateGroups(
        analysis, context, eligible,
        (count == 1
             ? "Elevate " + facts.getName(eligible[0]->buffers[0]->value) +
                   " to a global"
             : "Elevate all " + std::to_string(count) +
                   " eligible allocs to globals") +
            caveat.str(),
        facts.getRoot()));
  return proposals;
}

const FixFor<FixId::Elevate> elevate{{
    .name = "elevate",
    .summary = "Replaces an alloc with a new private, uninitialized global.",
    .propose = propose,
    .changesStorage = true,
    .mayApply = usesHeap,
}};

} // namespace memlint::fixes
