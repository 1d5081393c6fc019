// Loads and stores of buffers, flags and addresses in local memrefs.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_CONTAINERS_H
#define MEMLINT_ANALYSES_SYMBOLIC_CONTAINERS_H

#include "analyses/symbolic/Machine.h"

namespace memlint::symbolic {

/// The object of the container that `memref` is, if it is one.
std::optional<ObjectId> findContainer(Machine &machine, mlir::Value memref);

/// Forgets the container's cells, and loses the buffers in them. Given the cell
/// of a store, it forgets only the others that the store may reach.
void clearCells(Machine &machine, ObjectId container,
                std::optional<Field> stored = {});

/// Runs a load or a store on the container.
void accessCell(Machine &machine, mlir::Operation *op, ObjectId container);

/// The cell that a load or a store accesses, if its indices are known.
std::optional<Field> findCell(Machine &machine, mlir::Operation *op);

/// Whether the cell is named by constants.
bool isConstantCell(Field cell);

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_CONTAINERS_H
