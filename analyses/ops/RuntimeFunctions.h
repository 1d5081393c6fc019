// What the functions of upstream's runtime libraries and of libc do to buffers.

#ifndef MEMLINT_ANALYSES_OPS_RUNTIMEFUNCTIONS_H
#define MEMLINT_ANALYSES_OPS_RUNTIMEFUNCTIONS_H

#include "analyses/ops/Declarations.h"
#include "llvm/ADT/StringRef.h"

namespace memlint {

struct RuntimeFunction {
  Declaration declaration;
  /// It may keep any buffer that it is given.
  bool keepsAll = false;
};

/// Null if no runtime has that name. None of them calls the program back.
const RuntimeFunction *findRuntimeFunction(llvm::StringRef name);

} // namespace memlint

#endif // MEMLINT_ANALYSES_OPS_RUNTIMEFUNCTIONS_H
