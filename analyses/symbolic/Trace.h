// Prints the interpreter's state, for whoever debugs it. See `traceTo`.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_TRACE_H
#define MEMLINT_ANALYSES_SYMBOLIC_TRACE_H

#include "analyses/symbolic/Machine.h"

namespace memlint::symbolic {

/// Prints the op, its path, its results, and what it has changed in the heap.
void traceOp(Machine &machine, mlir::Operation *op, Heap::Checkpoint before);

/// Such as `(v2 ? #0 : #1)`, where `v` marks a variable, `s` a subject and `#`
/// an object. Only the top of a large diagram is shown.
std::string toString(const Conditions &conditions, Node node);

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_TRACE_H
