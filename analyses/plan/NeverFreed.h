// Where the user has said that a buffer which is never freed is no leak.

#ifndef MEMLINT_ANALYSES_PLAN_NEVERFREED_H
#define MEMLINT_ANALYSES_PLAN_NEVERFREED_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace memlint {

struct NeverFreed {
  /// As MLIR prints them, or a bare number or name.
  std::vector<std::string> memorySpaces;
  /// Globs of symbol names, without the `@`.
  std::vector<std::string> functions;

  /// `space` is as MLIR prints it, and empty for the default one.
  bool hasSpace(llvm::StringRef space) const;
  bool hasFunction(llvm::StringRef name) const;

  bool operator==(const NeverFreed &) const = default;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PLAN_NEVERFREED_H
