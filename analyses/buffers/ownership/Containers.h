// Loads and stores of buffers, flags and addresses in local memrefs.

#ifndef MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_CONTAINERS_H
#define MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_CONTAINERS_H

#include "analyses/buffers/ownership/Machine.h"

namespace memlint::ownership {

/// The object of the container that `memref` is, if it is one.
std::optional<ObjectId> findContainer(Machine &machine, mlir::Value memref);

/// Forgets every cell of the container, and loses the buffers in them.
void clearCells(Machine &machine, ObjectId container);

/// Runs a load or a store on the container.
void accessCell(Machine &machine, mlir::Operation *op, ObjectId container);

/// The cell that a load or a store accesses, if its indices are constant.
std::optional<Field> findCell(Machine &machine, mlir::Operation *op);

} // namespace memlint::ownership

#endif // MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_CONTAINERS_H
