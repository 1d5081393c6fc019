// Walks a function once, and fills in its access model. Its three files read
// control flow, views, and the ops that touch memory.

#ifndef MEMLINT_ANALYSES_ACCESS_MODELBUILDER_H
#define MEMLINT_ANALYSES_ACCESS_MODELBUILDER_H

#include "analyses/access/IndexReader.h"
#include "analyses/access/Inlining.h"
#include "analyses/model/CallSummary.h"
#include "analyses/model/UnitModel.h"
#include "analyses/ops/Indexing.h"
#include "analyses/ops/Threads.h"

namespace memlint::access {

class ModelBuilder {
public:
  ModelBuilder(const UnitModel &facts, AccessModel &model, IndexReader &indices)
      : facts(facts), model(model), indices(indices) {}

  void build();

  std::vector<Input> inputs;
  /// How many ops may have ordered threads so far.
  unsigned phase = 0;

private:
  /// A memref value.
  struct View {
    unsigned memory;
    Point sizes;
    /// Null for the memory itself.
    const View *source = nullptr;
    /// Whether its elements can be found in the memory.
    bool isPlaced = true;
    ViewShape::Kind kind = ViewShape::Same;
    Point offsets, strides;
    llvm::SmallVector<unsigned> dimensions;
    unsigned depth = 0;
  };

  // ReadControl.cpp
  void readArguments(mlir::Block &entry);
  void walk(mlir::Region &region);
  void walk(mlir::Block &block);
  void visit(mlir::Operation *op);
  void visitRegions(mlir::Operation *op, Role role);
  void visitBranch(mlir::Operation *op, const Test &test);
  void visitSwitch(mlir::Operation *op);
  void visitFor(mlir::Operation *op);
  bool visitCountedWhile(mlir::Operation *op);
  void visitParallel(mlir::Operation *op, const ParallelLoop &loop);
  void visitTask(mlir::Operation *op);
  void visitGridQuery(mlir::Operation *op);
  void synchronise(mlir::Operation *op);
  Formula getEdgeGuard(mlir::Block *from, mlir::Block *to);
  void bindRisingArguments(mlir::Block *header, mlir::Block *entering);
  void open(ScopeId id, mlir::Operation *op = nullptr);
  void openGuard(Formula guard);
  void openUnordered();
  /// These give the induction variable's value.
  Linear openLoop(mlir::Operation *op, Scope::Kind kind, mlir::Value variable,
                  const Linear &lower, const Linear &upper, const Linear &step);
  Linear openLanes(mlir::Operation *op, const Linear &count);
  void closeUpTo(ScopeId outer);

  // ReadViews.cpp
  const View &getView(mlir::Value memref);
  /// Valid until it is called again.
  const Point &getSizes(mlir::Value shaped);
  Point makeSizes(mlir::Value shaped, llvm::ArrayRef<Linear> known = {});
  Memory &define(mlir::Value memref, Memory::Kind kind, Point sizes);
  void visitAllocation(mlir::Operation *op, Role role);
  void visitGlobal(mlir::Operation *op);
  void visitDim(mlir::Operation *op);
  void visitView(mlir::Operation *op, const ViewShape &shape);
  void visitSlot(mlir::Operation *op, const ViewShape &shape);
  void requireSliceInside(mlir::Operation *op, const View &view,
                          const Point &sizes);
  void requireCastInside(mlir::Operation *op, const View &view);
  std::optional<Point> locate(const View &view, Point element);
  std::optional<Point> locateInSource(const View &view, const Point &element);
  std::optional<Point> unflatten(Linear place, llvm::ArrayRef<Linear> sizes);

  // ReadAccesses.cpp
  bool visitMemoryOp(mlir::Operation *op, Role role);
  void wrapRows(const View &view, Point &element);
  void visitElementAccess(mlir::Operation *op, const ElementAccess &access);
  void visitStructuredOp(mlir::Operation *op, const StructuredOp &structured);
  void visitDma(mlir::Operation *op, const DmaSide &side);
  bool visitCall(mlir::Operation *op);
  void exposeOperands(mlir::Operation *op);
  void require(Bound bound);
  void requireInside(mlir::Operation *op, mlir::Value memref,
                     const Point &element);
  void requireAligned(mlir::Operation *op, mlir::Value memref,
                      const Point &element, int64_t alignment);
  Access &record(Access::Kind kind, mlir::Operation *op, mlir::Value memref,
                 std::optional<Point> element = std::nullopt);

  const UnitModel &facts;
  AccessModel &model;
  IndexReader &indices;
  ScopeId current = 0;
  /// How many ops so far may have ended the program.
  unsigned exits = 0;

  mlir::SymbolTableCollection symbolTables;
  std::deque<View> viewStorage;
  llvm::DenseMap<mlir::Value, const View *> views;
  llvm::DenseMap<mlir::Value, Point> tensorSizes;
  llvm::DenseMap<std::pair<mlir::Operation *, mlir::Attribute>, const View *>
      globals;
  /// The access behind each loaded value that is only stored again.
  llvm::DenseMap<mlir::Value, unsigned> fetches;
  llvm::DenseMap<mlir::Operation *, unsigned> taskPositions;
  std::vector<unsigned> runningTasks;
  /// Of the innermost grid, and of the innermost structured op.
  Point gridIndices, gridSizes, loopIndices;
};

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_MODELBUILDER_H
