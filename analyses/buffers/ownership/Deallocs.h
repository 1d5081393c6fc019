// `bufferization.dealloc`, and the helper function that it is lowered to.

#ifndef MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_DEALLOCS_H
#define MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_DEALLOCS_H

#include "analyses/buffers/ownership/Machine.h"

namespace memlint::ownership {

/// Frees each listed buffer once, unless it is retained.
void runBufferizationDealloc(Machine &machine, mlir::Operation *op);

/// Fills the helper's two output memrefs, as its body would.
void runDeallocHelper(Machine &machine, mlir::Operation *call);

} // namespace memlint::ownership

#endif // MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_DEALLOCS_H
