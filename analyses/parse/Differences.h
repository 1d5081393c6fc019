// The table of spellings that only some MLIR releases accept.

#ifndef MEMLINT_ANALYSES_PARSE_DIFFERENCES_H
#define MEMLINT_ANALYSES_PARSE_DIFFERENCES_H

#include "analyses/parse/MlirRelease.h"
#include "analyses/parse/OpEditor.h"

namespace memlint {

/// Stands for the name of any op whose text may hold this type.
constexpr llvm::StringLiteral pointerVectorType = "!llvm.vec";

struct Difference {
  /// Names its sample in test/cases/spellings.
  llvm::StringRef id;
  /// The names of the ops that it is about, with spaces between.
  llvm::StringRef ops;
  /// Those that accept the spelling.
  MlirReleases releases;
  /// Returns whether the op has the spelling. If MLIR 22 lacks it, the edits
  /// give 22's. If not, any edits give that of the releases that lack it.
  bool (*respell)(OpEditor &);
};

llvm::ArrayRef<Difference> getDifferences();

/// The rows about one op.
llvm::ArrayRef<const Difference *> findDifferences(llvm::StringRef opName);

/// Turns ops that a fix has written for MLIR 22 into another release's.
std::string spellFor(MlirRelease release, llvm::StringRef text);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_DIFFERENCES_H
