// The refusal of a fix whose plan needs more bytes than it may take.

#ifndef MEMLINT_ANALYSES_FIXES_CAPACITYERROR_H
#define MEMLINT_ANALYSES_FIXES_CAPACITYERROR_H

#include "llvm/Support/Error.h"

namespace memlint {

struct CapacityError : llvm::ErrorInfo<CapacityError, llvm::StringError> {
  static inline char ID = 0; // NOLINT(readability-identifier-naming)

  explicit CapacityError(const llvm::Twine &reason)
      : ErrorInfo(reason, llvm::inconvertibleErrorCode()) {}
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_CAPACITYERROR_H
