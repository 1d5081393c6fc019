#include "analyses/fixes/ArenaText.h"

#include "analyses/fixes/CapacityError.h"
#include "analyses/fixes/Globals.h"
#include "analyses/model/Sizes.h"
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

void freeArena(Editor &editor, const ArenaValue &arena) {
  const BufferFacts &facts = editor.facts;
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
