#include "analyses/symbolic/Containers.h"

using namespace mlir;

namespace memlint::symbolic {

/// An index that is an argument names one cell, which may be any of the others.
static constexpr Field firstSymbolicCell = Field(1) << 60;

static bool isArgument(const Conditions &conditions, Node index) {
  if (!conditions.isLeaf(index))
    return false;
  Leaf leaf = conditions.getLeaf(index);
  return leaf.kind == Leaf::Symbol && leaf.value == 0 &&
         conditions.getSubject(leaf.id).argument;
}

/// Whether an access to `accessed`, or to an unknown cell, may reach `other`
/// as well.
static bool mayAlsoReach(std::optional<Field> accessed, Field other) {
  return !accessed || (*accessed != other &&
                       std::max(*accessed, other) >= firstSymbolicCell);
}

std::optional<ObjectId> findContainer(Machine &machine, Value memref) {
  Value container = memref ? machine.model.getContainer(memref) : Value();
  return container ? machine.heap.getId(machine.values.get(container))
                   : std::nullopt;
}

std::optional<Field> findCell(Machine &machine, Operation *op) {
  auto [memref, stored, map, operands] = *getAccess(op);

  // The shape may be dynamic, so each index gets a fixed share of the bits.
  unsigned rank = map ? map.getNumResults() : operands.size();
  Field cell = 0;
  for (unsigned dimension = 0; dimension != rank; ++dimension) {
    Node node = map ? machine.values.evaluate(map.getResult(dimension),
                                              map.getNumDims(), operands)
                    : machine.values.get(operands[dimension]);
    node = machine.conditions.simplify(node, machine.conditions.path);
    if (rank == 1 && isArgument(machine.conditions, node))
      return firstSymbolicCell + node.id;
    std::optional<int64_t> index = machine.conditions.getInteger(node);
    if (!index || !llvm::isUIntN(60 / rank, *index))
      return std::nullopt;
    cell = cell << 60 / rank | *index;
  }
  return cell;
}

void clearCells(Machine &machine, ObjectId container,
                std::optional<Field> stored) {
  Condition path = machine.conditions.path;
  for (Field cell : machine.heap[container].cells) {
    if (!mayAlsoReach(stored, cell))
      continue;
    machine.lose(Pointer(machine.heap.readCell(container, cell)), path);
    machine.heap.writeOnPath(container, cell, unset);
  }
}

void accessCell(Machine &machine, Operation *op, ObjectId container) {
  Conditions &conditions = machine.conditions;
  Heap &heap = machine.heap;
  std::optional<Field> cell = findCell(machine, op);
  if (op->getNumResults() == 0) {
    Node stored = machine.values.get(op->getOperand(0));
    clearCells(machine, container, cell);
    if (cell)
      heap.writeOnPath(container, *cell, stored);
    else
      machine.lose(Pointer(stored), conditions.path);
    return;
  }

  Value result = op->getResult(0);
  Node held = cell ? conditions.simplify(heap.readCell(container, *cell),
                                         conditions.path)
                   : unset;
  if (llvm::is_contained(conditions.getLeaves(held), unset))
    for (Field other : heap[container].cells)
      if (mayAlsoReach(cell, other))
        machine.lose(Pointer(heap.readCell(container, other)), conditions.path);
  machine.values.bind(result, machine.fillIn(result.getType(), held));
}

bool isConstantCell(Field cell) { return cell < firstSymbolicCell; }

} // namespace memlint::symbolic
