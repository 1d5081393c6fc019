#include "analyses/symbolic/Containers.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace memlint::symbolic {

static constexpr unsigned maxLookBack = 64;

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

/// The buffer that was just stored in the cell that `load` reads, or null.
static Value findStoredBuffer(Machine &machine, Operation *load) {
  Value memref = getAccessedMemRef(load);
  std::optional<Field> cell = findCell(machine, load);
  Operation *op = load->getPrevNode();
  for (unsigned count = 0; op && cell && count != maxLookBack;
       ++count, op = op->getPrevNode()) {
    Value accessed = getAccessedMemRef(op);
    if (accessed == memref && op->getNumResults() == 0 &&
        findCell(machine, op) == cell)
      return op->getOperand(0);
    bool isHarmless =
        accessed ? op->getNumResults() != 0 ||
                       !isBufferType(op->getOperand(0).getType())
                 : hasRole(op, Role::Alloc, Role::Alloca, Role::Dealloc) ||
                       isMemoryEffectFree(op);
    if (!isHarmless)
      break;
  }
  return {};
}

void loadFromSharedMemRef(Machine &machine, Operation *load) {
  Value stored = findStoredBuffer(machine, load);
  if (!stored)
    return;
  Pointer value = machine.values.getPointer(stored);
  // The alias graph does not know this name, so no fix may rely on it.
  machine.lose(value, machine.conditions.path);
  machine.values.bind(load->getResult(0), value);
}

} // namespace memlint::symbolic
