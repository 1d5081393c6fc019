// Numbers a unit's ops so that, loops aside, every execution runs upwards, and
// each loop is one unbroken span of numbers.

#ifndef MEMLINT_ANALYSES_MODEL_TIMELINE_H
#define MEMLINT_ANALYSES_MODEL_TIMELINE_H

#include "analyses/ops/Ops.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <deque>
#include <vector>

#include <bitset>

namespace memlint {

using Time = unsigned;

/// Both ends count.
struct Span {
  Time begin = 0;
  Time end = 0;

  bool contains(Time time) const { return begin <= time && time <= end; }
};

/// Anything that may run its ops more than once.
struct Loop {
  Span span;
  const Loop *parent = nullptr;
  /// The op whose regions repeat; null for a cycle of blocks.
  mlir::Operation *op = nullptr;
  /// The only way into a cycle of blocks; null if it has several.
  mlir::Block *header = nullptr;
  bool isSequential = true;
};

class Timeline {
public:
  explicit Timeline(mlir::Operation *root);

  mlir::Operation *getRoot() const { return root; }

  /// The reachable ops below the root. An op's index is its time. One that
  /// `isIdle` is left out, and has the span of the next.
  llvm::ArrayRef<mlir::Operation *> getOps() const { return ops; }
  bool isReachable(mlir::Operation *op) const { return findSpan(op); }
  /// Whether some op has a successor.
  bool hasBranches() const { return !orders.empty(); }
  /// Whether some op has the role.
  bool has(Role role) const { return roles.test(size_t(role)); }

  /// Whether an op in the span `restoresStack`.
  bool restoresStackIn(Span span) const;

  /// The op and all that is nested in it.
  Span getSpan(mlir::Operation *op) const {
    const Span *span = findSpan(op);
    return span ? *span : Span();
  }
  Span getSpan(mlir::Block *block) const { return blocks.lookup(block).span; }

  /// When the value gets its meaning. A value that a loop carries has the time
  /// of the loop's start.
  Time getTime(mlir::Value value) const;

  /// The reachable blocks of a region that has several, in time order.
  llvm::ArrayRef<mlir::Block *> getOrder(mlir::Region &region) const;

  /// Whether the region has a cycle with more than one way in.
  bool isIrreducible(mlir::Region &region) const {
    return irreducible.contains(&region);
  }

  /// The innermost loop around the block, or null.
  const Loop *getLoop(mlir::Block *block) const {
    return blocks.lookup(block).loop;
  }

  /// The innermost op around the block that may run it later, or null.
  mlir::Operation *getDetachedParent(mlir::Block *block) const {
    return blocks.lookup(block).detachedParent;
  }

  /// The innermost op around the block that is not known to be sequential.
  mlir::Operation *getConcurrentParent(mlir::Block *block) const;

  /// The span of `op`, widened to every loop around it that began after
  /// `since`.
  Span widen(mlir::Operation *op, Time since) const;

private:
  struct BlockInfo {
    Span span;
    const Loop *loop = nullptr;
    mlir::Operation *detachedParent = nullptr;
  };
  struct Cycles;

  const Span *findSpan(mlir::Operation *op) const;
  void visit(mlir::Operation *op, BlockInfo around);
  void visit(mlir::Region &region, BlockInfo around);
  void visit(mlir::Block *block, BlockInfo around);
  void visit(Cycles &cycles, mlir::Block *header, BlockInfo around);
  Loop &openLoop(BlockInfo &around);
  Time now() const { return ops.size(); }

  mlir::Operation *root;
  std::vector<mlir::Operation *> ops;
  llvm::DenseMap<mlir::Operation *, Span> spans;
  llvm::DenseMap<mlir::Block *, BlockInfo> blocks;
  llvm::DenseMap<mlir::Region *, std::vector<mlir::Block *>> orders;
  llvm::DenseSet<mlir::Region *> irreducible;
  std::deque<Loop> loops;
  std::bitset<256> roles;
  std::vector<Time> stackRestores;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_TIMELINE_H
