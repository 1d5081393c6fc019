// What `arena` and `program-arena` share: the text of an arena and its slots.

#ifndef MEMLINT_ANALYSES_FIXES_ARENATEXT_H
#define MEMLINT_ANALYSES_FIXES_ARENATEXT_H

#include "analyses/fixes/edit/Editor.h"

namespace memlint {

/// An arena as a function's text names it.
struct ArenaValue {
  std::string name;
  std::string type;
};

/// The op that makes an arena in `allocate` or `global` mode.
llvm::Expected<std::string> makeArena(Editor &editor, llvm::StringRef type,
                                      uint64_t bytes, uint64_t alignment,
                                      llvm::StringRef mark = "");

/// Frees it before each return.
void freeArena(Editor &editor, const ArenaValue &arena);

/// Why the arena cannot be the function's argument 0; or empty.
std::string findObstacleToArgument(Editor &editor, mlir::Value argument,
                                   uint64_t bytes, uint64_t alignment);

/// `memref.view`, with the sizes and attributes of the buffer's alloc.
std::string formatView(Editor &editor, const Buffer &buffer,
                       const ArenaValue &arena, llvm::StringRef offset);

void replaceWithView(Editor &editor, const Buffer &buffer,
                     const ArenaValue &arena, llvm::StringRef offset);

/// The refusal of a packing that does not fit; or success.
llvm::Error checkFit(const packing::Packing &packing,
                     std::optional<uint64_t> capacity);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_ARENATEXT_H
