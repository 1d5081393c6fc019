#include "analyses/symbolic/Trace.h"

#include "mlir/IR/SymbolTable.h"
#include "llvm/Support/FormatVariadic.h"

#include <mutex>

using namespace mlir;

namespace memlint::symbolic {

static llvm::raw_ostream *traceStream;

void traceTo(llvm::raw_ostream *out) { traceStream = out; }

static std::string toString(const Conditions &conditions, Node node,
                            unsigned depth) {
  if (conditions.isLeaf(node)) {
    Leaf leaf = conditions.getLeaf(node);
    switch (leaf.kind) {
    case Leaf::Integer:
      return std::to_string(leaf.value);
    case Leaf::Unset:
      return "unset";
    case Leaf::Symbol:
      return llvm::formatv("s{0}{1}", leaf.id,
                           leaf.value ? " + " + std::to_string(leaf.value)
                                      : "");
    case Leaf::Object:
      return llvm::formatv("#{0}", leaf.id);
    }
  }
  if (depth == 0)
    return "...";
  Variable top = conditions.getTop(node);
  return llvm::formatv(
      "(v{0}{1} ? {2} : {3})", top,
      conditions.getOwner(top).isUncertain ? " uncertain" : "",
      toString(conditions, conditions.getCofactor(node, top, true), depth - 1),
      toString(conditions, conditions.getCofactor(node, top, false),
               depth - 1));
}

std::string toString(const Conditions &conditions, Node node) {
  return toString(conditions, node, 5);
}

/// Op numbers start again in each unit, and threads interleave the units.
static std::string nameUnit(Operation *root) {
  auto name = root->getAttrOfType<StringAttr>(SymbolTable::getSymbolAttrName());
  return name ? "@" + name.str() : quote(root);
}

void traceOp(Machine &machine, Operation *op, Heap::Checkpoint before) {
  if (!traceStream || machine.model.getEffects(op).empty())
    return;
  const Conditions &conditions = machine.conditions;
  Heap &heap = machine.heap;
  std::string text = llvm::formatv(
      "{0}: op {1} {2} on path {3}\n", nameUnit(machine.timeline.getRoot()),
      machine.timeline.getSpan(op).begin, quote(op),
      toString(conditions, conditions.path));
  for (OpResult result : op->getResults())
    if (isBufferType(result.getType()))
      text += llvm::formatv("  result {0} = {1}\n", result.getResultNumber(),
                            toString(conditions, machine.values.get(result)));
  for (auto [place, old] : heap.getChanges(before))
    text += llvm::formatv(
        "  #{0}.{1} = {2}\n", place.first, heap.getName(place.second),
        toString(conditions, heap.readCell(place.first, place.second)));
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  *traceStream << text;
}

} // namespace memlint::symbolic
