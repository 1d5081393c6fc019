// Finds where a use that runs in the background is surely over.

#ifndef MEMLINT_ANALYSES_MODEL_WAITS_H
#define MEMLINT_ANALYSES_MODEL_WAITS_H

#include "analyses/model/Effects.h"

namespace memlint {

struct UseEnd {
  /// The op after which the use is over; null if there is no telling.
  mlir::Operation *op = nullptr;
  /// Set if `op` returns from the unit, with the token at this position.
  std::optional<unsigned> result;
  /// The op that lets the use run on; null if none does.
  mlir::Operation *starter = nullptr;

  bool isWithinUnit() const { return op && !result; }
};

/// The op directly in `region` after which `user` is done with `alias`. That is
/// its ancestor, unless the use is asynchronous.
UseEnd findEndOfUse(const Timeline &timeline, const EffectModel &model,
                    mlir::Operation *user, mlir::Value alias,
                    mlir::Region &region);

/// Whether the unit waits for this argument, unless a task fails first.
bool isAwaited(const Timeline &timeline, const EffectModel &model,
               mlir::BlockArgument token);

/// The results of a coroutine that it makes ready only when its work is done.
std::vector<unsigned> findCompletions(const Timeline &timeline,
                                      const EffectModel &model);

/// The users of the value, and its definition if that holds it.
llvm::SmallVector<mlir::Operation *> getUsersAndHolder(const EffectModel &model,
                                                       mlir::Value value);

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_WAITS_H
