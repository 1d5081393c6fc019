// Which names are answerable for freeing which heap buffers.
//
// A buffer is owned by the name that defines it. When it leaves that name's
// scope, through a yield, a loop or a branch, the name that receives it owns it
// in turn. A receiver may also be a buffer that it only borrows, one that was
// in scope before; comparing addresses tells the two apart.

#ifndef MEMLINT_ANALYSES_FIXES_FREES_OWNERS_H
#define MEMLINT_ANALYSES_FIXES_FREES_OWNERS_H

#include "analyses/fixes/frees/Mentions.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/MapVector.h"

namespace memlint {

struct Owner {
  mlir::Value value;
  /// The buffers that it may own.
  llvm::SmallVector<const Buffer *, 1> owned;
  /// The names in scope whose buffer it may borrow instead.
  llvm::SmallVector<mlir::Value, 1> lenders;
  /// Buffers that it may be, which have no name in scope and are not the
  /// heap's.
  llvm::SmallVector<const Buffer *, 0> strangers;
};

class Owners {
public:
  explicit Owners(const BufferFacts &facts);
  Owners(const Owners &) = delete;

  /// The heap buffers that share an owner with these, directly or not; if
  /// `followsFrees`, also those that share a free.
  llvm::SmallVector<const Buffer *>
  getFamily(llvm::ArrayRef<const Buffer *> buffers, bool followsFrees) const;

  /// A buffer that new frees of this one may free, or be compared with, and
  /// that is only presumed to be ours to free; or null.
  const Buffer *findPresumed(const Buffer &buffer) const;

  /// Every owner of the buffers, each once.
  llvm::SmallVector<const Owner *>
  getOwners(llvm::ArrayRef<const Buffer *> buffers) const;

  /// The other results of the owner's op, or arguments of its block, that may
  /// be the same buffer. The first of them owns it.
  struct Twins {
    llvm::SmallVector<mlir::Value> earlier, later;
  };
  Twins getTwins(const Owner &owner) const;

  /// If the value is carried by a loop that frees it on every iteration: the
  /// initial buffer, which the loop takes over. Otherwise null.
  mlir::Value findTakenOver(mlir::Value value) const;
  bool isTakenOver(mlir::Value value) const {
    return takenOverValues.contains(value);
  }

  const Owner *find(mlir::Value value) const;
  mlir::DominanceInfo &getDominance() const { return dominance; }
  MentionFinder &getMentions() const { return mentions; }

private:
  void add(mlir::Value value);
  const Buffer *findPresumedSource(mlir::Value lender) const;

  const BufferFacts &facts;
  mutable mlir::DominanceInfo dominance;
  llvm::MapVector<mlir::Value, Owner> owners;
  /// By buffer id.
  std::vector<llvm::SmallVector<mlir::Value, 1>> ownersOfBuffers;
  llvm::DenseSet<mlir::Value> takenOverValues;
  mutable MentionFinder mentions;
  /// Earlier answers, which keep a long chain of lenders linear.
  mutable llvm::DenseMap<const Buffer *, const Buffer *> presumedByBuffer;
  mutable llvm::DenseMap<mlir::Value, const Buffer *> presumedByLender;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FREES_OWNERS_H
