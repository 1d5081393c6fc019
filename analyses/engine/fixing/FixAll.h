// Runs fixes over a whole file.

#ifndef MEMLINT_ANALYSES_ENGINE_FIXING_FIXALL_H
#define MEMLINT_ANALYSES_ENGINE_FIXING_FIXALL_H

#include "analyses/engine/cache/FileAnalysis.h"
#include "analyses/engine/report/Diagnostic.h"
#include "analyses/fixes/Fixes.h"

namespace memlint {

/// As `Document::fixAll`. `file` must be finished, here and below.
FixReport fixAll(FileAnalysis &file, llvm::ArrayRef<FixId> named,
                 FixOptions options, const IsCancelled &isCancelled);

/// As `Document::getDiagnosticFixes`.
std::vector<CheckedAction> findDiagnosticFixes(FileAnalysis &file,
                                               const FixOptions &options);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_FIXING_FIXALL_H
