// Verifies a unit as part of its file, and forgives what follows only from what
// we cannot see: an unknown dialect, or a symbol outside a dump.

#ifndef MEMLINT_ANALYSES_PARSE_VERIFICATION_H
#define MEMLINT_ANALYSES_PARSE_VERIFICATION_H

#include "analyses/parse/Reading.h"

namespace memlint {

struct Surroundings {
  const Survey &survey;
  /// The unit lacks its real parent.
  bool isDetached = false;
  /// Whether a symbol that the IR lacks may exist all the same.
  llvm::function_ref<bool(mlir::SymbolRefAttr)> mayExist;
  /// Go on after an error, and give one for each op.
  bool findsAll = false;
  bool usesTwoCores = false;
};

struct Verdict {
  std::vector<RawError> errors;
  /// Where the names of ops start that cannot be trusted as they are. Read the
  /// unit again with these as opaque ops.
  std::vector<Offset> opsToHide;
  /// An error was taken back for a reason that may lie anywhere in the unit.
  bool hasForgiven = false;
};

/// Moves each op's `loc(...)` to `unit.origins`, so that errors land on the op.
void resetLocations(RawUnit &unit, mlir::Operation *root);

Verdict verifyOps(const RawUnit &unit, llvm::ArrayRef<mlir::Operation *> ops,
                  const Surroundings &surroundings);

/// For an excerpt whose ops have been moved into a block below the verified
/// `root`: checks those, and all that they bear on. Nothing if it takes
/// `verifyOps` on the whole unit to judge an error.
std::optional<Verdict> verifySpliced(const RawUnit &excerpt,
                                     mlir::Operation *root, mlir::Block &block,
                                     llvm::ArrayRef<mlir::Operation *> ops,
                                     const Surroundings &surroundings);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_VERIFICATION_H
