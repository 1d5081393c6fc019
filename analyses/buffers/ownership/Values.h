// What each SSA value is on the current pass over its op.
//
// Buffers and block arguments are bound as the analysis meets them. The other
// scalars are worked out only when a branch or a loop asks for them.

#ifndef MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_VALUES_H
#define MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_VALUES_H

#include "analyses/buffers/ownership/Heap.h"
#include "mlir/IR/AffineMap.h"

#include <map>

namespace memlint::ownership {

class Values {
public:
  Values(Conditions &conditions, Heap &heap, const Timeline &timeline,
         const EffectModel &model);

  Node get(mlir::Value value);
  /// Binding `unset` leaves the value to be worked out on demand.
  void bind(mlir::Value value, Node node);

  /// Whether control flow has to hand the value on.
  bool isTracked(mlir::Value value) const {
    return model.carriesBuffer(value) || value.getType().isIntOrIndex();
  }

  /// A new unknown of a scalar type; of `index` if the type is null.
  Node makeUnknown(mlir::Type type, Subject subject = {});
  /// An integer diagram plus a constant.
  Node add(Node node, int64_t addend);
  Node evaluate(mlir::AffineExpr expr, unsigned dimCount,
                mlir::ValueRange operands);
  /// An unknown that is the same for the same `key` and operands.
  Node makeTerm(llvm::ArrayRef<uint64_t> key, llvm::ArrayRef<Node> operands,
                mlir::Type type = {}, Subject subject = {.roots = 0});

private:
  Node compute(mlir::Value value);
  Node computeOpaque(mlir::Value value);
  /// Whether a value that we cannot work out may still have only one value.
  bool mayBeFixed(mlir::Value value);
  std::optional<Node> computeLogic(mlir::Operation *op);
  Node compare(mlir::Operation *op, llvm::StringRef predicate);
  Node computeByCases(mlir::OpResult result,
                      llvm::MutableArrayRef<Node> operands);
  Node computeFromLeaves(mlir::OpResult result, llvm::ArrayRef<Node> operands);
  Subject inferRange(mlir::OpResult result, llvm::ArrayRef<Node> operands);
  std::optional<Roots> findBitRoot(mlir::Operation *op) const;
  bool isPureFunction(mlir::Operation *op) const;
  bool isArgument(mlir::Value value) const;

  Conditions &conditions;
  Heap &heap;
  const Timeline &timeline;
  const EffectModel &model;
  llvm::DenseMap<mlir::Value, Node> bound;
  std::map<llvm::SmallVector<uint64_t, 8>, Node> terms;
  llvm::DenseMap<mlir::Value, bool> constantMemRefs;
  /// Then what memory and calls give back may say which buffers are the same.
  bool doAddressesEscape = false;
};

} // namespace memlint::ownership

#endif // MEMLINT_ANALYSES_BUFFERS_OWNERSHIP_VALUES_H
