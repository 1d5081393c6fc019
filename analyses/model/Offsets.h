// Whether two names for one buffer have the same aligned pointer.

#ifndef MEMLINT_ANALYSES_MODEL_OFFSETS_H
#define MEMLINT_ANALYSES_MODEL_OFFSETS_H

#include "analyses/model/AliasGraph.h"

namespace memlint {

/// The value with its views undone, back to one that moves the pointer.
mlir::Value stripUnshiftedViews(const EffectModel &model, mlir::Value value);

/// Whether the two have one address whenever they name one buffer.
bool haveSameOffset(const Timeline &timeline, const EffectModel &model,
                    const AliasGraph &aliases, mlir::Value lhs,
                    mlir::Value rhs);

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_OFFSETS_H
