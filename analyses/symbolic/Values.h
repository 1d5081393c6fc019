// What each SSA value is on the current pass over its op.
//
// Buffers and block arguments are bound as the analysis meets them. The other
// scalars are worked out only when a branch or a loop asks for them.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_VALUES_H
#define MEMLINT_ANALYSES_SYMBOLIC_VALUES_H

#include "analyses/symbolic/Contents.h"
#include "analyses/symbolic/Heap.h"
#include "analyses/symbolic/Terms.h"
#include "mlir/IR/AffineMap.h"

namespace memlint::symbolic {

class Values {
public:
  Values(Conditions &conditions, Heap &heap, const Timeline &timeline,
         const EffectModel &model, const AliasGraph &aliases);

  Terms terms;
  Contents contents;
  /// See `Ownership::readReals`.
  llvm::DenseSet<mlir::Operation *> readReals;

  Node get(mlir::Value value);
  Condition getCondition(mlir::Value flag) {
    Node node = get(flag);
    assert(conditions.isCondition(node) && "a flag is 0 or 1");
    return Condition(node);
  }
  Integer getInteger(mlir::Value value) { return Integer(get(value)); }
  Pointer getPointer(mlir::Value value) { return Pointer(get(value)); }
  /// Binding `unset` leaves the value to be worked out on demand.
  void bind(mlir::Value value, Node node);

  /// Whether control flow has to hand the value on.
  bool isTracked(mlir::Value value) const {
    return model.carriesBuffer(value) || value.getType().isIntOrIndex();
  }

  /// A new unknown of a scalar type.
  Integer makeUnknown(mlir::Type type, Subject subject) {
    return terms.makeUnknown(getWidth(type), std::move(subject));
  }
  Integer evaluate(mlir::AffineExpr expr, unsigned dimCount,
                   mlir::ValueRange operands);
  /// Those of an alloc whose size may decide a branch; or none.
  llvm::SmallVector<Integer, 0> getSizes(mlir::Value alloc);
  /// A callee's formula, for one call's arguments.
  Integer evaluate(const Formula &formula, mlir::Operation *call);

private:
  /// For `getSize`: the number of dimensions.
  static constexpr int64_t rankDimension = INT64_MIN;
  static Roots getRoot(mlir::BlockArgument argument);

  Node compute(mlir::Value value);
  Node computeOpaque(mlir::Value value);
  Integer computeUnread(mlir::OpResult result, llvm::ArrayRef<Integer> leaves);
  Integer computeExtreme(mlir::Operation *op, Role role);
  Integer getSize(mlir::Value memref, int64_t dimension);
  /// Whether a test of a value that no pure op computes goes both ways.
  bool isData(mlir::Value value);
  std::optional<Node> computeLogic(mlir::Operation *op, Role role);
  Condition compare(mlir::Operation *op);
  std::optional<Integer> findCarriedSize(mlir::Value memref, int64_t dimension);
  Node computeLoad(mlir::Operation *load, Subject subject);
  void prepareTests(mlir::Value value, Integer node);
  bool isPureFunction(mlir::Operation *op) const;
  bool followsItsOperands(mlir::Operation *op) const;
  bool isArgument(mlir::Value value) const;

  Conditions &conditions;
  Heap &heap;
  const Timeline &timeline;
  const EffectModel &model;
  const AliasGraph &aliases;
  llvm::DenseMap<mlir::Value, Node> bound;
  /// The first op to load each element, and what it gave.
  std::map<Terms::Key, std::pair<mlir::Operation *, unsigned>> loads;
  /// The constants that each value is compared with.
  llvm::DenseMap<mlir::Value, llvm::SmallVector<int64_t, 1>> comparands;
  llvm::DenseSet<std::pair<mlir::Value, Node>> prepared;
  llvm::DenseMap<mlir::Value, bool> wholeNames;
  /// Some op asks for the size of a buffer that has several sources.
  bool asksForSizes = false;
  /// Then what memory and calls give back may say which buffers are the same.
  bool doAddressesEscape = false;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_VALUES_H
