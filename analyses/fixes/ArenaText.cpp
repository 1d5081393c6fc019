#include "analyses/fixes/ArenaText.h"

#include "analyses/fixes/CapacityError.h"
#include "analyses/fixes/Globals.h"
#include "analyses/fixes/edit/FileView.h"
#include "analyses/model/Sizes.h"
#include "analyses/plan/ArenaLayout.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint {

llvm::Expected<std::string> makeArena(Editor &editor, StringRef type,
                                      uint64_t bytes, uint64_t alignment,
                                      StringRef mark) {
  if (editor.context.options.plan.mode != ArenaMode::Global)
    return llvm::formatv("memref.alloc() {{alignment = {0} : i64{1}{2}} : {3}",
                         alignment, mark.empty() ? "" : ", ", mark, type);
  if (bytes > maxGlobalBytes)
    return refuse("a global of 2 GiB or more may not link");
  return declareGlobal(editor, "global_arena", type, alignment) +
         (mark.empty() ? "" : " {" + mark.str() + "}");
}

/// A memory space in which nothing is freed may have no free to lower to.
static bool mayFreeIn(Editor &editor, StringRef space) {
  if (!editor.context.options.plan.neverFreed.hasSpace(space) ||
      freesInSpace(editor.facts, space))
    return true;
  FileView &file = *editor.context.file;
  const Program *program = file.findProgram(editor.context.unit);
  return program && llvm::any_of(program->functions, [&](unsigned unit) {
           std::shared_ptr<const UnitAnalysis> callee = file.getAnalysis(unit);
           return callee && freesInSpace(callee->getFacts(), space);
         });
}

void freeArena(Editor &editor, const ArenaValue &arena) {
  const BufferFacts &facts = editor.facts;
  if (!mayFreeIn(editor, StringRef(arena.type).drop_back().split(", ").second))
    return;
  for (Block &block : facts.getRoot()->getRegion(0))
    if (facts.timeline.isReachable(&block.back()) &&
        block.getNumSuccessors() == 0 && !facts.model.isDeadEnd(&block.back()))
      editor.insertBefore(
          &block.back(), {"memref.dealloc " + arena.name + " : " + arena.type});
}

std::string findObstacleToArgument(Editor &editor, Value argument,
                                   uint64_t bytes, uint64_t alignment) {
  if (std::optional<uint64_t> size = getByteSize(argument);
      size && *size < bytes)
    return llvm::formatv("argument 0 has {0} bytes, and the arena needs {1}",
                         *size, bytes);
  return editor.context.findObstacleInCallers(bytes, alignment);
}

static std::string formatViewAs(Editor &editor, const Buffer &buffer,
                                const ArenaValue &arena, StringRef offset,
                                StringRef attributes, StringRef type) {
  SmallVector<std::string> sizes;
  if (hasRole(buffer.op, Role::Alloc))
    for (Value size : buffer.op->getOperands())
      sizes.push_back(editor.getName(size));
  return llvm::formatv("memref.view {0}[{1}][{2}]{3} : {4} to {5}", arena.name,
                       offset, llvm::join(sizes, ", "), attributes, arena.type,
                       type);
}

std::string formatView(Editor &editor, const Buffer &buffer,
                       const ArenaValue &arena, StringRef offset) {
  return formatViewAs(editor, buffer, arena, offset,
                      Editor::getAttributes(buffer.op),
                      editor.getType(buffer.value));
}

void replaceWithView(Editor &editor, const Buffer &buffer,
                     const ArenaValue &arena, StringRef offset) {
  auto type = cast<MemRefType>(buffer.value.getType());
  // Its leak may pass to the arena, which the recheck allows only of an op that
  // is written again from its start.
  if (editor.context.options.plan.neverFreed.hasSpace(
          getSpaceName(type.getMemorySpace()))) {
    Offset begin = editor.analysis.getRange(buffer.op).begin;
    editor.replace({begin, begin + 1},
                   editor.unit.getText().substr(begin, 1).str());
  }
  if (type.getLayout().isIdentity())
    return editor.rewrite(buffer.op, formatView(editor, buffer, arena, offset));

  std::string plain =
      debugString(MemRefType(MemRefType::Builder(type).setLayout({})));
  std::string name = editor.reserveName("%view", buffer.value);
  editor.insertBefore(
      buffer.op,
      {name + " = " + formatViewAs(editor, buffer, arena, offset, "", plain)});
  editor.rewrite(buffer.op,
                 llvm::formatv("memref.cast {0}{1} : {2} to {3}", name,
                               Editor::getAttributes(buffer.op), plain,
                               editor.getType(buffer.value)));
}

llvm::Error checkFit(const packing::Packing &packing,
                     std::optional<uint64_t> capacity) {
  if (packing.fit == packing::Fit::Fits)
    return llvm::Error::success();
  return llvm::make_error<CapacityError>(llvm::formatv(
      "{0} in {1} bytes; the best takes {2}",
      packing.fit == packing::Fit::Impossible ? "no plan fits"
                                              : "no plan was found that fits",
      capacity.value_or(0), packing.height));
}

} // namespace memlint
