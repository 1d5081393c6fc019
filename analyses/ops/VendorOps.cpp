// The dialects of particular GPUs and their APIs.

#include "analyses/ops/Table.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace mlir;

namespace memlint::models {

// Copies run in the background, and descriptors keep the buffer. The rows are
// the ops that do neither.

static const OpModel nvgpuOps[] = {{"ldmatrix"}, {"warpgroup.mma.store"}};

const DialectModel nvgpu{.name = "nvgpu",
                         .isRead = true,
                         .ops = nvgpuOps,
                         .describe = describeAsHeld,
                         .isDevice = true};

static const OpModel amdgpuOps[] = {
    {"raw_buffer_load"},           {"raw_buffer_store"},
    {"raw_buffer_atomic_fadd"},    {"raw_buffer_atomic_fmax"},
    {"raw_buffer_atomic_smax"},    {"raw_buffer_atomic_umin"},
    {"raw_buffer_atomic_cmpswap"}, {"transpose_load"},
    {"fat_raw_buffer_cast"},       {"lds_barrier", Role::Barrier},
};

const DialectModel amdgpu{.name = "amdgpu",
                          .isRead = true,
                          .ops = amdgpuOps,
                          .describe = describeAsHeld,
                          .isDevice = true};

static const OpModel nvvmOps[] = {{"barrier0", Role::Barrier}};

const DialectModel nvvm{.name = "nvvm",
                        .ops = nvvmOps,
                        .isDevice = true,
                        .getVisibility = [](Attribute space) {
                          std::string text = debugString(space);
                          return StringRef(text).contains("<shared")
                                     ? Visibility::Workgroup
                                 : StringRef(text).contains("<local>")
                                     ? Visibility::Thread
                                     : Visibility::Program;
                        }};

static const OpModel rocdlOps[] = {{"barrier", Role::Barrier}};

const DialectModel rocdl{.name = "rocdl", .ops = rocdlOps, .isDevice = true};

const DialectModel spirv{
    .name = "spirv", .isDevice = true, .getVisibility = [](Attribute space) {
      std::string text = debugString(space);
      StringRef storage = StringRef(text).split('<').second.drop_back();
      return storage == "Workgroup" ? Visibility::Workgroup
             : storage == "Function" || storage == "Private"
                 ? Visibility::Thread
                 : Visibility::Program;
    }};

} // namespace memlint::models
