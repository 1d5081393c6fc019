#include "analyses/buffers/ownership/Containers.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;

namespace memlint::ownership {

std::optional<ObjectId> findContainer(Machine &machine, Value memref) {
  Value container = memref ? machine.model.getContainer(memref) : Value();
  return container ? machine.heap.getId(machine.values.get(container))
                   : std::nullopt;
}

std::optional<Field> findCell(Machine &machine, Operation *op) {
  OperandRange operands = op->getOperands().drop_front(2 - op->getNumResults());
  AffineMap map;
  if (auto load = dyn_cast<affine::AffineLoadOp>(op))
    map = load.getAffineMap();
  else if (auto store = dyn_cast<affine::AffineStoreOp>(op))
    map = store.getAffineMap();

  // The shape may be dynamic, so each index gets a fixed share of the bits.
  unsigned rank = map ? map.getNumResults() : operands.size();
  Field cell = 0;
  for (unsigned dimension = 0; dimension != rank; ++dimension) {
    Node node = map ? machine.values.evaluate(map.getResult(dimension),
                                              map.getNumDims(), operands)
                    : machine.values.get(operands[dimension]);
    std::optional<int64_t> index = machine.conditions.getInteger(
        machine.conditions.simplify(node, machine.conditions.path));
    if (!index || !llvm::isUIntN(60 / rank, *index))
      return std::nullopt;
    cell = cell << 60 / rank | *index;
  }
  return cell;
}

void clearCells(Machine &machine, ObjectId container) {
  Node path = machine.conditions.path;
  for (Field cell : machine.heap[container].cells) {
    Node held = machine.heap.read(container, cell);
    machine.lose(held, path);
    machine.heap.write(container, cell,
                       machine.conditions.choose(path, unset, held));
  }
}

void accessCell(Machine &machine, Operation *op, ObjectId container) {
  Conditions &conditions = machine.conditions;
  Heap &heap = machine.heap;
  std::optional<Field> cell = findCell(machine, op);
  if (op->getNumResults() == 0) {
    Node stored = machine.values.get(op->getOperand(0));
    if (cell)
      return heap.write(container, *cell,
                        conditions.choose(conditions.path, stored,
                                          heap.read(container, *cell)));
    machine.lose(stored, conditions.path);
    return clearCells(machine, container);
  }

  Value result = op->getResult(0);
  Node held =
      cell ? conditions.simplify(heap.read(container, *cell), conditions.path)
           : unset;
  if (!cell)
    for (Field any : heap[container].cells)
      machine.lose(heap.read(container, any), conditions.path);
  machine.values.bind(result, machine.fillIn(result.getType(), held));
}

} // namespace memlint::ownership
