// What `elevate` and the `global` arena mode share.

#ifndef MEMLINT_ANALYSES_FIXES_GLOBALS_H
#define MEMLINT_ANALYSES_FIXES_GLOBALS_H

#include "analyses/fixes/edit/Editor.h"

namespace memlint {

/// Why the unit cannot keep its buffers in globals, or nothing.
std::string findObstacleToGlobals(const BufferFacts &facts,
                                  const FixContext &context);

/// Why code outside the file may enter the function again while the buffer is
/// alive; or empty.
std::string findCallbackDuring(const BufferFacts &facts,
                               const FixContext &context, const Buffer &buffer);

/// Larger globals do not link under the default code model.
constexpr uint64_t maxGlobalBytes = (uint64_t(1) << 31) - 1;

/// Declares an uninitialized private global. Returns the op text that gets it.
std::string declareGlobal(Editor &editor, llvm::StringRef base,
                          llvm::StringRef type, uint64_t alignment);

/// The type of a flat memref, in MLIR's syntax.
std::string formatFlatType(uint64_t size, llvm::StringRef element,
                           mlir::Attribute memorySpace);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_GLOBALS_H
