#include "analyses/fixes/FrameWriter.h"

#include "analyses/eligibility/ArenaEligibility.h"
#include "analyses/fixes/Globals.h"
#include "analyses/fixes/Signatures.h"
#include "analyses/fixes/edit/FileView.h"
#include "analyses/plan/Pools.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint {

namespace {

class FrameWriter {
public:
  FrameWriter(Editor &editor, ArrayRef<ProgramFunction> program,
              const ProgramLayout &layout, unsigned index)
      : editor(editor), layout(layout), function(program[index]),
        frame(layout.frames[index]), isEntry(index + 1 == program.size()),
        prefix(editor.reserveName("%arena")) {}

  llvm::Error write();

private:
  std::string getParameter(unsigned number) const {
    return prefix + "_offset" +
           (frame.parameterCount == 1 ? "" : "_" + std::to_string(number));
  }
  std::string getConstant(uint64_t value);
  std::string getOffset(const ProgramLayout::Place &place);
  llvm::Error takeFromCaller(unsigned arena, StringRef mark);
  llvm::Error makeArenas();
  llvm::Error takeParameters();
  llvm::Error passArenas();
  void replaceAllocs();
  void moveScratchToStack();
  void eraseFrees();
  void copyResultsOut();

  Editor &editor;
  const ProgramLayout &layout;
  const ProgramFunction &function;
  const ProgramLayout::Frame &frame;
  const bool isEntry;
  const std::string prefix;
  std::vector<ArenaValue> arenas, toFree;
  /// What goes at the top of the function, and the names that it defines.
  Lines setUp;
  llvm::StringSet<> defined;
  /// For the results of the branches that go.
  llvm::DenseMap<Value, Value> replacements;
};

} // namespace

std::string FrameWriter::getConstant(uint64_t value) {
  std::string name =
      prefix + (isEntry ? "_at_" : "_by_") + std::to_string(value);
  if (defined.insert(name).second)
    setUp.push_back(
        llvm::formatv("{0} = arith.constant {1} : index", name, value));
  return name;
}

std::string FrameWriter::getOffset(const ProgramLayout::Place &place) {
  if (isEntry)
    return getConstant(place.distance);
  std::string base = getParameter(place.parameter);
  if (place.distance == 0)
    return base;
  std::string name = base + "_plus_" + std::to_string(place.distance);
  if (defined.insert(name).second)
    setUp.push_back(llvm::formatv("{0} = arith.addi {1}, {2} : index", name,
                                  base, getConstant(place.distance)));
  return name;
}

llvm::Error FrameWriter::takeFromCaller(unsigned arena, StringRef mark) {
  const auto &[space, packing, alignment] = layout.arenas[arena];
  FixContext &context = editor.context;
  ArenaValue pool{prefix + "_bytes", arenas[arena].type};
  // The arena's attribute may be of another function's context.
  Region &body = editor.facts.getRoot()->getRegion(0);
  auto first = body.getNumArguments() == 0
                   ? MemRefType()
                   : dyn_cast<MemRefType>(body.getArgument(0).getType());
  Value argument = first && formatFlatType(packing.height, "i8",
                                           first.getMemorySpace()) == pool.type
                       ? findArenaArgument(editor.facts, first.getMemorySpace())
                       : Value();
  if (argument && argument.use_empty()) {
    if (std::string obstacle =
            findObstacleToArgument(editor, argument, packing.height, alignment);
        !obstacle.empty())
      return refuse(obstacle);
    pool = {editor.getName(argument), editor.getType(argument)};
  } else if (context.file->findProgram(context.unit)->isEntryNamed) {
    return refuse("argument 0 is not an unused rank-1 i8 memref, and the file "
                  "has calls that could not pass one");
  } else if (!context.options.unsafe) {
    return refuse("argument 0 is not an unused rank-1 i8 memref; --unsafe adds "
                  "one, which changes the signature");
  } else if (llvm::Error error =
                 addParameters(editor, pool, /*isFirst=*/true)) {
    return error;
  }
  setUp.push_back(llvm::formatv(
      "{0} = memref.view {1}[{2}][] {{{3}} : {4} to {5}", arenas[arena].name,
      pool.name, getConstant(0), mark, pool.type, arenas[arena].type));
  return llvm::Error::success();
}

llvm::Error FrameWriter::makeArenas() {
  ArenaMode mode = editor.context.options.plan.mode;
  for (unsigned arena : frame.arenas) {
    uint64_t alignment = layout.arenas[arena].alignment;
    std::string mark = llvm::formatv("{0} = {1} : i64", arenaMark, alignment);
    if (mode == ArenaMode::Arg && arena == 0) {
      if (llvm::Error error = takeFromCaller(arena, mark))
        return error;
      continue;
    }
    llvm::Expected<std::string> op =
        makeArena(editor, arenas[arena].type,
                  layout.arenas[arena].packing.height, alignment, mark);
    if (!op)
      return op.takeError();
    setUp.push_back(arenas[arena].name + " = " + *op);
    if (mode != ArenaMode::Global)
      toFree.push_back(arenas[arena]);
  }
  return llvm::Error::success();
}

llvm::Error FrameWriter::takeParameters() {
  SmallVector<ArenaValue> parameters;
  for (unsigned arena : frame.arenas)
    parameters.push_back(arenas[arena]);
  for (unsigned number = 0; number < frame.parameterCount; ++number)
    parameters.push_back({getParameter(number), "index"});
  return parameters.empty()
             ? llvm::Error::success()
             : addParameters(editor, parameters, /*isFirst=*/false);
}

llvm::Error FrameWriter::passArenas() {
  for (const auto &[call, places] : frame.arguments) {
    SmallVector<ArenaValue> arguments;
    for (unsigned arena : layout.frames[function.callees.lookup(call)].arenas)
      arguments.push_back(arenas[arena]);
    for (const ProgramLayout::Place &place : places)
      arguments.push_back({getOffset(place), "index"});
    if (llvm::Error error = addArguments(editor, call, arguments))
      return error;
  }
  return llvm::Error::success();
}

void FrameWriter::replaceAllocs() {
  for (const auto &[buffer, place] : frame.slots) {
    replaceWithView(editor, *buffer, arenas[place.arena], getOffset(place));
    if (!hasRole(buffer->op, Role::Clone))
      continue;
    Value source = buffer->op->getOperand(0);
    source = replacements.lookup_or(source, source);
    editor.insertAfter(
        buffer->op,
        {llvm::formatv("memref.copy {0}, {1} : {2} to {3}",
                       editor.getName(source), editor.getName(buffer->value),
                       editor.getType(source), editor.getType(buffer->value))});
  }
}

/// A helper that still decides some free needs its scratch, of a few bytes.
void FrameWriter::moveScratchToStack() {
  const BufferFacts &facts = editor.facts;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    if (!hasRole(buffer.op, Role::Alloc) ||
        !facts.model.isScratch(buffer.value) ||
        function.erased.contains(buffer.op) ||
        buffer.op->getNumOperands() != 0 || findPlaceObstacle(facts, buffer))
      continue;
    std::string name = editor.reserveName("%scratch", buffer.value);
    setUp.push_back(name +
                    " = memref.alloca() : " + editor.getType(buffer.value));
    editor.rename(buffer.value, name);
    editor.erase(buffer.op);
    editor.eraseFrees(facts.aliases.getGroup(buffer).frees);
  }
}

void FrameWriter::eraseFrees() {
  editor.eraseFrees(function.droppedEntries);
  for (Operation *op : editor.facts.timeline.getOps())
    if (function.erased.contains(op) &&
        !function.erased.contains(op->getParentOp()))
      editor.erase(op);
  for (const SettledBranch &branch : function.settled) {
    Value kept = branch.values.front();
    kept = replacements.lookup_or(kept, kept);
    replacements[branch.op->getResult(0)] = kept;
    editor.rename(branch.op->getResult(0), editor.getName(kept));
  }
}

/// The entry's caller will free what it is given.
void FrameWriter::copyResultsOut() {
  uint64_t alignment = 1;
  for (const ProgramLayout::Arena &arena : layout.arenas)
    alignment = std::max(alignment, arena.alignment);
  for (OpOperand *operand : function.copiedOut) {
    Value value = operand->get();
    std::string name = editor.reserveName("%result"),
                type = editor.getType(value);
    editor.insertBefore(
        operand->getOwner(),
        {llvm::formatv("{0} = memref.alloc() {{alignment = {1} : i64} : {2}",
                       name, alignment, type),
         llvm::formatv("memref.copy {0}, {1} : {2} to {2}",
                       editor.getName(replacements.lookup_or(value, value)),
                       name, type)});
    for (TextRange use : editor.unit.getUseRanges(value))
      if (editor.analysis.getRange(operand->getOwner()).contains(use))
        editor.replace(use, name);
  }
}

llvm::Error FrameWriter::write() {
  for (const ProgramLayout::Arena &arena : layout.arenas)
    arenas.push_back(
        {arenas.empty() ? prefix : prefix + "_" + std::to_string(arenas.size()),
         formatFlatType(arena.packing.height, "i8", arena.memorySpace)});
  if (llvm::Error error = isEntry ? makeArenas() : takeParameters())
    return error;
  if (llvm::Error error = passArenas())
    return error;
  for (const ProgramLayout::Place &place : llvm::make_second_range(frame.slots))
    getOffset(place);
  moveScratchToStack();
  // Of two insertions at one place, the earlier stands first.
  if (!setUp.empty())
    editor.insertBefore(&editor.facts.getRoot()->getRegion(0).front().front(),
                        setUp);
  eraseFrees();
  replaceAllocs();
  copyResultsOut();
  for (const ArenaValue &arena : toFree)
    freeArena(editor, arena);
  return llvm::Error::success();
}

llvm::Error writeFrame(Editor &editor, ArrayRef<ProgramFunction> program,
                       const ProgramLayout &layout, unsigned function) {
  return FrameWriter(editor, program, layout, function).write();
}

} // namespace memlint
