// `bufferization.dealloc`, and the helper function that it is lowered to.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_DEALLOCS_H
#define MEMLINT_ANALYSES_SYMBOLIC_DEALLOCS_H

#include "analyses/symbolic/Machine.h"

namespace memlint::symbolic {

/// Frees each listed buffer once, unless it is retained.
void runBufferizationDealloc(Machine &machine, mlir::Operation *op);

/// Fills the helper's two output memrefs, as its body would.
void runDeallocHelper(Machine &machine, mlir::Operation *call);

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_DEALLOCS_H
