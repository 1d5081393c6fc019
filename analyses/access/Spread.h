// Follows an unwritten value forwards. A kernel may compute on padding, as long
// as the results go only into padding that is sliced away.

#ifndef MEMLINT_ANALYSES_ACCESS_SPREAD_H
#define MEMLINT_ANALYSES_ACCESS_SPREAD_H

#include "analyses/access/Query.h"
#include "llvm/ADT/DenseMap.h"

namespace memlint::access {

class Spread {
public:
  explicit Spread(const AccessModel &model);

  /// Whether what the query's first run of the read gives is only stored in
  /// buffers of which the program uses other elements, and never those.
  bool isDropped(const Query &query, unsigned read);

private:
  struct Sinks {
    llvm::SmallVector<unsigned, 1> writes;
    /// Each lane goes to the same lane.
    bool keepsLanes = false;
  };

  std::optional<Sinks> findSinks(unsigned read) const;
  bool mayShowAfterRead(const Query &query, unsigned read, Query::Run run);
  bool mayShowAfterWrite(const Query &query, unsigned write, Query::Run run,
                         unsigned source);

  const AccessModel &model;
  /// By memory: all that is no write.
  std::vector<std::vector<unsigned>> uses;
  llvm::DenseMap<mlir::Operation *, llvm::SmallVector<unsigned, 1>> writesByOp;
  /// The writes that the value has passed.
  llvm::SmallVector<unsigned> trail;
  unsigned questions = 0;
};

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_SPREAD_H
