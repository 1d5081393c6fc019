// Upstream's other dialects. A test fails if one is missing from the table.

#include "analyses/ops/Table.h"

namespace memlint::models {

static const OpModel vectorOps[] = {
    {"type_cast", Role::None, describeAsView},
    {"extract", Role::Mix},
    {"reduction", Role::Mix},
};
static const OpModel tensorOps[] = {{"extract", Role::Mix}, {"dim", Role::Dim}};
static const OpModel mathOps[] = {
    {"absf", Role::Magnitude},  {"sqrt", Role::Magnitude},
    {"rsqrt", Role::Magnitude}, {"exp", Role::Magnitude},
    {"exp2", Role::Magnitude},  {"log", Role::Mix},
    {"isnan", Role::Mix},       {"isinf", Role::Mix},
    {"isfinite", Role::Mix},
};
static const OpModel ubOps[] = {{"unreachable", Role::Unreachable}};

static const DialectModel dialects[] = {
    {.name = "amx", .isRead = true},
    {.name = "linalg", .isRead = true, .regions = RegionKind::Parallel},
    {.name = "vector",
     .isRead = true,
     .ops = vectorOps,
     .regions = RegionKind::Parallel},
    {.name = "x86vector", .isRead = true},

    // Not read: to a fix, any of their ops that takes a buffer is unknown.
    {.name = "tensor", .ops = tensorOps, .regions = RegionKind::Parallel},
    {.name = "math", .ops = mathOps},
    {.name = "ub", .ops = ubOps},
    {.name = "xegpu", .isDevice = true},
    {.name = "xevm", .isDevice = true},
    {"arm_neon"},
    {"arm_sme"},
    {"arm_sve"},
    {"complex"},
    {"dlti"},
    {"emitc"},
    {"irdl"},
    {"ml_program"},
    {"mpi"},
    {"pdl"},
    {"pdl_interp"},
    {"ptr"},
    {"quant"},
    {"shape"},
    {"shard"},
    {"smt"},
    {"sparse_tensor"},
    {"tosa"},
    {"transform"},
    {"wasmssa"},
};

llvm::ArrayRef<DialectModel> getPlainDialects() { return dialects; }

} // namespace memlint::models
