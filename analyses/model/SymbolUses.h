// Which functions an op names, and how.

#ifndef MEMLINT_ANALYSES_MODEL_SYMBOLUSES_H
#define MEMLINT_ANALYSES_MODEL_SYMBOLUSES_H

#include "mlir/IR/Operation.h"

#include <string>
#include <vector>

namespace memlint {

bool isInDeviceOp(mlir::Operation *op);

/// A use of a function's symbol.
struct CallEdge {
  /// The symbol's path without `@`, with `::` between the parts of a nested
  /// one.
  std::string callee;
  /// The call may run on several threads at once.
  bool isConcurrent = false;
  /// The symbol is named by something other than a direct call, so it may be
  /// called from anywhere.
  bool isAddressTaken = false;
  /// Each such call is in a kernel, as in the body of a `gpu.launch`.
  bool isOnDevice = true;

  bool operator==(const CallEdge &) const = default;
};

/// What the call graph needs to know of one op in a module.
struct SymbolUses {
  /// The symbols that it may name, sorted. Text gives these before it is
  /// parsed.
  std::vector<std::string> mentions;
  /// The mentions that its IR explains, each callee once.
  std::vector<CallEdge> calls;
  /// No code outside the file can name it.
  bool isPrivate = false;

  /// Fills `calls` and `isPrivate`.
  void read(mlir::Operation *root, bool mayNameSymbols = true);
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_SYMBOLUSES_H
