// The buffers that are kept in globals, in arguments, and in local memrefs that
// callees can reach.
//
// Only warnings follow them. To the alias graph, and so to every fix, a buffer
// that is stored there is captured.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_SLOTS_H
#define MEMLINT_ANALYSES_SYMBOLIC_SLOTS_H

#include "analyses/model/CallSummary.h"
#include "analyses/symbolic/Heap.h"
#include "llvm/ADT/MapVector.h"

namespace memlint::symbolic {

class Machine;
struct Edge;

class Slots {
public:
  explicit Slots(Machine &machine) : machine(machine) {}

  /// Gives each slot that outlives the unit the buffer that it starts with.
  void defineInputs();
  /// For an op other than a call with a summary, after its effects.
  void run(mlir::Operation *op);
  void apply(mlir::Operation *call, const CallSummary &summary);
  void summarise(const Edge &exit, CallSummary &summary);
  /// Hands on what is left in the slots that outlive the unit.
  void leave(Condition guard);

private:
  std::optional<Place> findPlace(mlir::Value memref, std::optional<Field> cell);
  std::optional<Place> findPlace(mlir::Operation *call,
                                 const CallSummary::Slot &slot);
  void addInput(std::optional<Place> place);
  void load(mlir::Operation *op, Place place);
  void store(Place place, Node content);
  void forgetAll();
  void describeContent(Node content, const Edge &exit, CallSummary::Slot &slot);

  Machine &machine;
  /// With what each held on entry, or `unset` for a local one.
  llvm::MapVector<Place, Node> places;
  bool hasForgotten = false;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_SLOTS_H
