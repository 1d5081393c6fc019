// Runs a unit on the machine: ops in Interpreter.cpp, ops with regions in
// Regions.cpp, and branches between blocks in Blocks.cpp.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_INTERPRETER_H
#define MEMLINT_ANALYSES_SYMBOLIC_INTERPRETER_H

#include "analyses/symbolic/Loops.h"

namespace memlint::symbolic {

class Interpreter {
public:
  explicit Interpreter(Machine &machine);

  /// Returns the summary, if the root is a function with a body.
  SummaryRef run();

private:
  void defineInputs();
  /// Runs every op of the block, and returns its terminator or null.
  mlir::Operation *runOps(mlir::Block &block);
  void runOp(mlir::Operation *op);
  void applyEffects(mlir::Operation *op);
  void startUses(mlir::Operation *op);
  void execute(mlir::Operation *op);

  void runRegionOp(mlir::Operation *op);
  void runBranch(mlir::Operation *op);
  llvm::SmallVector<Condition> getRegionGuards(mlir::Operation *op);
  void runScope(mlir::Operation *op);
  void runFor(mlir::Operation *op);
  void runWhile(mlir::Operation *op);
  void runTask(mlir::Operation *op);
  void runUnordered(mlir::Operation *op);
  void finishOp(mlir::Operation *op, const Edge &edge);

  /// The edges that are on their way, by target.
  using Pending = llvm::MapVector<mlir::Block *, llvm::SmallVector<Edge, 2>>;
  /// Returns the join of the region's exits, with their operands.
  Edge runRegion(mlir::Region &region, llvm::ArrayRef<Node> arguments);
  void runBlock(mlir::Block &block, const Edge &entry, Pending &pending);
  void runBlocks(llvm::ArrayRef<mlir::Block *> order, const Loop *current,
                 Pending &pending);
  void runCycle(llvm::ArrayRef<mlir::Block *> order, const Loop &cycle,
                const Edge &entry, Pending &pending);
  llvm::SmallVector<Condition> getSuccessorGuards(mlir::Operation *op);
  /// For a switch, with the default first.
  llvm::SmallVector<Condition> getCaseGuards(mlir::Operation *op,
                                             llvm::ArrayRef<int64_t> labels);
  Condition test(mlir::Operation *op, mlir::Value condition);
  llvm::SmallVector<Node> getAll(mlir::ValueRange range);

  /// Whether anything in the op, or under it, can matter to a buffer.
  bool hasEffects(mlir::Operation *op) const;
  /// Whether it is loops that surely run, around ops that only touch elements.
  bool isPlainNest(mlir::Operation *op) const;

  Machine &machine;
  Conditions &conditions;
  Heap &heap;
  Values &values;
  const Timeline &timeline;
  const EffectModel &model;
  /// By time: how many earlier ops have effects, and how many are not plain.
  std::vector<unsigned> effectCounts, intricateCounts;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_INTERPRETER_H
