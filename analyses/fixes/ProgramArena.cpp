// func.func private @f() -> T {     func.func private @f(%arena, %offset) -> T
// {
//   %a = memref.alloc() : T           %a = memref.view %arena[%offset][] ...
//   return %a : T                     return %a : T
// }                             =>  }
// func.func @main() {               func.func @main() {
//                                     %arena = memref.alloc() : memref<Nxi8>
//   %r = call @f()                    %r = call @f(%arena, %arena_at_0)
//   memref.dealloc %r : T             memref.dealloc %arena : memref<Nxi8>

#include "analyses/fixes/FrameWriter.h"
#include "analyses/fixes/Globals.h"
#include "analyses/fixes/Proposals.h"
#include "analyses/fixes/edit/FileView.h"
#include "analyses/plan/ArenaLayout.h"
#include "analyses/plan/Pools.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::fixes {

namespace {
/// A program whose members are chosen, and the IR that they refer to.
struct Choice {
  std::vector<std::shared_ptr<const UnitAnalysis>> analyses;
  std::vector<ProgramFunction> functions;
  std::string refusal;
};
} // namespace

static std::string getName(const UnitAnalysis &analysis) {
  auto name = analysis.getFacts().getRoot()->getAttrOfType<StringAttr>(
      SymbolTable::getSymbolAttrName());
  return name ? name.str() : "";
}

static Choice choose(FileView &file, const Program &program) {
  Choice choice;
  llvm::StringMap<unsigned> positions;
  for (unsigned unit : program.functions) {
    std::shared_ptr<const UnitAnalysis> analysis = file.getAnalysis(unit);
    if (!analysis)
      return {.refusal = "a callee has an error of syntax"};
    const BufferFacts &facts = analysis->getFacts();
    ProgramFunction function{&facts, getName(*analysis)};
    // A comment in a branch would go with it.
    function.isPinned = [&parsed = analysis->getUnit()](Operation *op) {
      return parsed.getOpRange(op)
          .value_or(TextRange())
          .slice(parsed.getText())
          .contains("//");
    };
    for (Operation *op : facts.timeline.getOps())
      if (auto found = positions.find(getCalleeName(op));
          found != positions.end() && hasRole(op, Role::Call))
        function.callees[op] = found->second;
    bool hasStrayCall = false;
    facts.getRoot()->walk([&](CallOpInterface call) {
      hasStrayCall |= positions.contains(getCalleeName(call)) &&
                      !function.callees.contains(call);
    });
    if (hasStrayCall)
      return {.refusal = "@" + function.name + " has a call that never runs"};
    positions[function.name] = choice.functions.size();
    choice.functions.push_back(std::move(function));
    choice.analyses.push_back(std::move(analysis));
  }
  chooseMembers(choice.functions);
  return choice;
}

/// An arena that the entry has already gains nothing from another around it.
static bool hasWork(ArrayRef<ProgramFunction> functions) {
  return llvm::any_of(functions, [&](const ProgramFunction &function) {
    return llvm::any_of(function.members, [&](const Buffer *buffer) {
      return !function.callees.contains(buffer->op) &&
             (&function != &functions.back() || !isPool(buffer->value));
    });
  });
}

static std::string findGlobalObstacle(const ProgramFunction &entry,
                                      const FixContext &context) {
  const BufferFacts &facts = *entry.facts;
  std::string obstacle = findObstacleToGlobals(facts, context);
  for (const Buffer *buffer : entry.members) {
    // A result is alive from the call on, and not only from its first use.
    Span life = facts.getLifetime(*buffer);
    if (!hasRole(buffer->op, Role::Alloc))
      life.begin = facts.timeline.getTime(buffer->value);
    if (obstacle.empty() && context.isCallableFromOutside)
      obstacle = findCallback(facts, life);
  }
  for (Operation *call : llvm::make_first_range(entry.callees))
    if (obstacle.empty() && context.isCallableFromOutside)
      obstacle = findCallback(facts, facts.timeline.getSpan(call));
  return obstacle;
}

static std::string findRefusal(const Choice &choice,
                               const FixContext &context) {
  if (!choice.refusal.empty())
    return choice.refusal;
  if (!hasWork(choice.functions)) {
    for (const ProgramFunction &function : choice.functions)
      if (!function.skipped.empty())
        return "no alloc is eligible; " + function.skipped.front().second;
    return "no alloc is eligible";
  }
  return context.options.plan.mode == ArenaMode::Global
             ? findGlobalObstacle(choice.functions.back(), context)
             : "";
}

static llvm::Expected<std::vector<TextEdit>>
rewrite(const Program &program, const Choice &choice, FixContext &context) {
  if (std::string refusal = findRefusal(choice, context); !refusal.empty())
    return refuse(refusal);
  FileView &file = *context.file;
  PlanOptions options = context.options.plan;
  options.budget = file.getBudget();
  llvm::Expected<ProgramLayout> layout =
      layOutProgram(choice.functions, options);
  if (!layout)
    return layout.takeError();
  for (const ProgramLayout::Arena &arena : layout->arenas)
    if (llvm::Error error = checkFit(
            arena.packing, options.budget.get(getSpaceName(arena.memorySpace))))
      return error;

  auto write = [&](unsigned index,
                   FixContext &own) -> llvm::Expected<std::vector<TextEdit>> {
    Editor editor(*choice.analyses[index], own);
    if (llvm::Error error =
            writeFrame(editor, choice.functions, *layout, index))
      return error;
    return editor.finish();
  };
  for (auto [index, unit] :
       llvm::enumerate(llvm::drop_end(program.functions))) {
    FixContext own = file.makeContext(unit);
    llvm::Expected<std::vector<TextEdit>> edits = write(index, own);
    if (!edits)
      return edits;
    if (llvm::Error error = file.addEdits(
            unit, choice.analyses[index]->getUnit(), std::move(*edits)))
      return error;
  }
  return write(program.functions.size() - 1, context);
}

static std::string makeTitle(const UnitAnalysis &analysis,
                             const Program &program, ArenaMode mode) {
  size_t callees = program.functions.size() - 1;
  return llvm::formatv(
      "Pack the buffers of @{0}{1} into one arena{2}", getName(analysis),
      callees == 0 ? ""
                   : llvm::formatv(" and {0} callee{1}", callees,
                                   callees == 1 ? "" : "s")
                         .str(),
      mode == ArenaMode::Global
          ? " (global: the function stops being thread-safe)"
          : "");
}

static std::vector<Proposal> propose(const UnitAnalysis &analysis,
                                     FixContext &context, Selection selection) {
  const Program *program = context.file->findProgram(context.unit);
  // For one function, an editor offers `arena`.
  if (!program || !isUnitSelected(analysis, selection) ||
      (selection && program->functions.size() == 1))
    return {};
  Operation *root = analysis.getFacts().getRoot();
  std::string title = makeTitle(analysis, *program, context.options.plan.mode);
  if (!program->refusal.empty())
    return {makeRefusal(analysis, FixId::ProgramArena, title, root,
                        program->refusal)};

  // An editor's list must not wait for every callee to be parsed again.
  Proposal proposal{FixId::ProgramArena, title, analysis.getRange(root)};
  if (selection) {
    proposal.build = [program, &context] {
      return rewrite(*program, choose(*context.file, *program), context);
    };
    return {std::move(proposal)};
  }
  auto choice = std::make_shared<Choice>(choose(*context.file, *program));
  size_t left = 0;
  for (const ProgramFunction &function : choice->functions)
    for (StringRef reason : llvm::make_second_range(function.skipped))
      if (left++ == 0)
        title = reason;
  // A function that only calls other entries has nothing to refuse.
  if (choice->refusal.empty() && !hasWork(choice->functions) &&
      ((left == 0 && context.options.plan.entry.empty()) ||
       llvm::any_of(analysis.getFacts().aliases.getBuffers(), isAppliedArena)))
    return {};
  if (left != 0)
    proposal.title += llvm::formatv(", but for {0} alloc{1}: {2}", left,
                                    left == 1 ? "" : "s", title);
  proposal.build = [program, choice, &context] {
    return rewrite(*program, *choice, context);
  };
  return {std::move(proposal)};
}

const FixFor<FixId::ProgramArena> programArena{{
    .name = "program-arena",
    .summary =
        "Plans an entry function and its private callees into one arena.",
    .propose = propose,
    .changesStorage = true,
}};

} // namespace memlint::fixes
