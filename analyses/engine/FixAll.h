// Runs fixes over a whole file.

#ifndef MEMLINT_ANALYSES_ENGINE_FIXALL_H
#define MEMLINT_ANALYSES_ENGINE_FIXALL_H

#include "analyses/engine/FileAnalysis.h"

namespace memlint {

/// As `Document::fixAll`. `file` must be finished, here and below.
FixReport fixAll(FileAnalysis &file, llvm::ArrayRef<FixId> named,
                 FixOptions options, const IsCancelled &isCancelled);

/// As `Document::getDiagnosticFixes`.
std::vector<CheckedAction> findDiagnosticFixes(FileAnalysis &file,
                                               const FixOptions &options);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_FIXALL_H
