// OpenACC and OpenMP.

#include "analyses/ops/Table.h"

using namespace mlir;

namespace memlint::models {

static const OpModel accOps[] = {
    {"atomic.read", Role::None, describeAsUsed},
    {"atomic.write", Role::None, describeAsUsed},
    {"atomic.update", Role::None, describeAsUsed},
};

/// A data op maps its buffer by address until some later op, perhaps in another
/// function, unmaps it. Its result may be the very same memory.
const DialectModel acc{
    .name = "acc", .isRead = true, .ops = accOps, .describe = describeAsKept};

const DialectModel omp{.name = "omp", .endsWithItsRegions = [](Operation *op) {
                         StringRef name = op->getName().stripDialect();
                         return !name.contains("task") &&
                                !name.contains("target");
                       }};

} // namespace memlint::models
