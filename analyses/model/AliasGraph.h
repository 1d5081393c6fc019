// Which values may name which buffers, on any path.
//
// It errs on the side of more aliases, so it is what fixes rely on. Facts flow
// backwards along the graph once, which keeps a long chain of selects linear.

#ifndef MEMLINT_ANALYSES_MODEL_ALIASGRAPH_H
#define MEMLINT_ANALYSES_MODEL_ALIASGRAPH_H

#include "analyses/model/Effects.h"

#include <limits>

namespace memlint {

/// One operand that an op may free.
struct FreeSite {
  mlir::Operation *op;
  mlir::Value value;
  /// The op's block, seen through any constant-true `scf.if`.
  mlir::Block *block;
  unsigned group = 0;
};

/// What happens to a value and to every alias that derives from it.
struct Reach {
  static constexpr Time never = std::numeric_limits<Time>::max();

  struct Moment {
    Time time;
    mlir::Operation *op = nullptr;
  };

  /// Of the contents.
  Moment firstUse{never}, lastUse{0};
  Moment lastFree{0};
  /// The start of the latest op that may run a use after its own end.
  Moment detachedUse{0};
  /// When the earliest block argument or container that it reaches is defined.
  Time earliestAlias = never;
  /// One op of each kind, or null.
  mlir::Operation *read = nullptr, *capture = nullptr, *returned = nullptr,
                  *hold = nullptr, *addressTaken = nullptr, *stored = nullptr,
                  *compared = nullptr, *isolated = nullptr;
  /// One `Presume` effect.
  struct Presumption {
    mlir::Operation *op = nullptr;
    mlir::Value value;
  } presumption;
  /// One free, and one in another block than that.
  const FreeSite *free = nullptr, *freeElsewhere = nullptr;
  bool hasSeveralFrees = false;
};

/// A place that gives rise to buffers: an alloc, a call result, an argument...
struct Buffer {
  unsigned id;
  mlir::Value value;
  mlir::Operation *op;
  Storage storage;
  Allocator allocator;
  /// A call result that is a new buffer on some paths only.
  bool isMixed = false;
  Visibility visibility = Visibility::Program;
  /// Buffers that share a free, directly or through a chain, share a group.
  unsigned group = 0;
  Reach reach;

  bool canBeReleased() const {
    return reach.free || reach.capture || reach.returned;
  }

  /// Whether the program can tell its address from another buffer's.
  bool isAddressObserved() const {
    return reach.addressTaken || reach.compared || reach.capture ||
           reach.presumption.op;
  }

  mlir::Block *getBlock() const { return mlir::Value(value).getParentBlock(); }
};

/// Loose ops in a module are a fragment, and a GPU's workgroup and private
/// memory goes away with the kernel. Any other heap buffer needs a free.
bool needsFree(const Buffer &buffer);

struct Group {
  llvm::SmallVector<const Buffer *, 1> buffers;
  llvm::SmallVector<const FreeSite *, 1> frees;
};

/// The block that the op is in, seen through any constant-true `scf.if`.
mlir::Block *getEffectiveBlock(mlir::Operation *op);

class AliasGraph {
public:
  AliasGraph(const Timeline &timeline, const EffectModel &model);
  AliasGraph(const AliasGraph &) = delete;

  /// In time order.
  llvm::ArrayRef<Buffer> getBuffers() const { return buffers; }
  llvm::ArrayRef<FreeSite> getFrees() const { return frees; }
  llvm::ArrayRef<Group> getGroups() const { return groups; }
  const Group &getGroup(const Buffer &buffer) const {
    return groups[buffer.group];
  }

  /// The buffer that this very value defines, or null.
  const Buffer *findBuffer(mlir::Value value) const;

  using Filter = llvm::function_ref<bool(mlir::Value)>;

  /// `values` and all that derive from them, without passing a value that
  /// `enter` rejects.
  llvm::SmallVector<mlir::Value> getAliases(mlir::ValueRange values,
                                            Filter enter = nullptr) const;

  /// `value` and all that it derives from. The search goes on past a value only
  /// if `expand` accepts it.
  llvm::SmallVector<mlir::Value> getSources(mlir::Value value,
                                            Filter expand = nullptr) const;

  /// The buffers that the value may name, in time order.
  llvm::SmallVector<const Buffer *> getOrigins(mlir::Value value) const;

  /// The frees that may release the buffer, in time order.
  llvm::SmallVector<const FreeSite *> getFrees(const Buffer &buffer) const;

  /// The values on a shortest way from the buffer to `value`, without the
  /// first.
  llvm::SmallVector<mlir::Value> getChain(const Buffer &buffer,
                                          mlir::Value value) const;

private:
  static constexpr unsigned none = ~0U;

  struct Node {
    /// Null for the contents of a container.
    mlir::Value value;
    llvm::SmallVector<unsigned, 2> sources, targets;
    unsigned buffer = none;
  };

  unsigned getNode(mlir::Value value, bool isContents = false);
  void addEdge(unsigned from, unsigned to);
  void addShape(mlir::Operation *op, const Effect &effect);
  void propagate(const Timeline &timeline, const EffectModel &model);
  void formGroups();
  void findVisibilities(const Timeline &timeline);
  llvm::SmallVector<mlir::Value> search(mlir::ValueRange values, bool isForward,
                                        Filter enter, Filter expand) const;

  std::vector<Node> nodes;
  llvm::DenseMap<mlir::Value, unsigned> valueNodes, contentNodes;
  std::vector<Buffer> buffers;
  std::vector<FreeSite> frees;
  std::vector<Group> groups;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_ALIASGRAPH_H
