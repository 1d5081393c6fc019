// Analyses IR that is already in memory, with callees before their callers.

#ifndef MEMLINT_ANALYSES_CHECKS_MODULEANALYSIS_H
#define MEMLINT_ANALYSES_CHECKS_MODULEANALYSIS_H

#include "analyses/checks/Analysis.h"

namespace memlint {

/// Calls `consume` for each op of the module and of those nested in it, in
/// source order, with the remarks that its callers leave standing.
void analyseModule(
    mlir::Operation *module, const Declarations &declarations,
    const NameValue &nameValue,
    llvm::function_ref<void(const Analysis &, llvm::ArrayRef<Remark>)> consume);

} // namespace memlint

#endif // MEMLINT_ANALYSES_CHECKS_MODULEANALYSIS_H
