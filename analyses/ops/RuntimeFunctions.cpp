#include "analyses/ops/RuntimeFunctions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace memlint {

namespace {
/// Names are parted by spaces. In one, `T` after a `$` stands for each element
/// type's suffix, `W` for each index width, and `R` for each rank.
struct Row {
  StringRef names;
  RuntimeFunction model;
};
} // namespace

static const RuntimeFunction borrows, keeps{.keepsAll = true};
static const RuntimeFunction allocates{{.allocates = {0}}};
static const RuntimeFunction frees{{.frees = {0}}};
static const RuntimeFunction lends{{.lends = {0}}};
static const RuntimeFunction stops{{.neverReturns = true}};

static const Row rows[] = {
    // libc
    {"malloc calloc aligned_alloc", allocates},
    {"free", frees},
    {"realloc", {{.allocates = {0}, .frees = {0}}}},
    {"abort exit _exit _Exit quick_exit __assert_fail", stops},
    {"memcpy memmove memset", {{.views = {{0, 0}}}}},
    {"memcmp strlen printf puts putchar fflush sleep usleep rand srand",
     borrows},

    // RunnerUtils.h and CRunnerUtils.h
    {"printMemref$T printMemref$Rd$T printMemrefShape$T "
     "printMemrefVector4x4xf32 verifyMemRef$T memrefCopy shuffle stdSort$T "
     "print$T printString printOpen printClose printComma printNewline "
     "printFlops nanoTime rtclock rtsrand rtrand rtdrand",
     borrows},
    {"mlirAlloc mlirAlignedAlloc _mlir_memref_to_llvm_alloc "
     "_mlir_memref_to_llvm_aligned_alloc",
     allocates},
    {"mlirFree mlirAlignedFree _mlir_memref_to_llvm_free", frees},

    // SparseTensorRuntime.h. A tensor copies what it is made from.
    {"sparseValues$T sparsePositions$W sparseCoordinates$W "
     "sparseCoordinatesBuffer$W getSparseTensorReaderDimSizes",
     lends},
    {"newSparseTensor lexInsert$T expInsert$T endLexInsert delSparseTensor "
     "sparseLvlSize sparseDimSize getTensorFilename "
     "createCheckedSparseTensorReader getSparseTensorReaderNSE "
     "getSparseTensorReaderReadToBuffers$W$T delSparseTensorReader "
     "createSparseTensorWriter outSparseTensorWriterMetaData "
     "outSparseTensorWriterNext$T delSparseTensorWriter",
     borrows},

    // AsyncRuntime.h, but for the functions that resume a coroutine.
    {"mlirAsyncRuntimeAddRef mlirAsyncRuntimeDropRef "
     "mlirAsyncRuntimeCreateToken mlirAsyncRuntimeCreateValue "
     "mlirAsyncRuntimeCreateGroup mlirAsyncRuntimeAddTokenToGroup "
     "mlirAsyncRuntimeEmplaceToken mlirAsyncRuntimeEmplaceValue "
     "mlirAsyncRuntimeSetTokenError mlirAsyncRuntimeSetValueError "
     "mlirAsyncRuntimeIsTokenError mlirAsyncRuntimeIsValueError "
     "mlirAsyncRuntimeIsGroupError mlirAsyncRuntimeAwaitToken "
     "mlirAsyncRuntimeAwaitValue mlirAsyncRuntimeAwaitAllInGroup "
     "mlirAsyncRuntimeGetValueStorage mlirAsyncRuntimGetNumWorkerThreads "
     "mlirAsyncRuntimePrintCurrentThreadId",
     borrows},

    // The GPU wrappers. Any other keeps its buffers: work on a stream, a handle
    // and a registration all outlast their call.
    {"mgpuMemAlloc", allocates},
    {"mgpuMemFree", frees},
    {"mgpuMemGetDeviceMemRef1dFloat mgpuMemGetDeviceMemRef1dInt32",
     {{.lends = {0}}, true}},
    {"mgpuMemHostUnregister mgpuMemHostUnregisterMemRef mgpuSetDefaultDevice "
     "mgpuStreamCreate mgpuStreamDestroy mgpuStreamSynchronize "
     "mgpuStreamWaitEvent mgpuEventCreate mgpuEventDestroy mgpuEventRecord "
     "mgpuEventSynchronize mgpuModuleLoad mgpuModuleLoadJIT mgpuModuleUnload "
     "mgpuModuleGetFunction mgpuCreateSparseEnv mgpuDestroySparseEnv "
     "mgpuCreateSparseLtEnv mgpuDestroySparseLtEnv",
     borrows},
};

static void expand(StringRef name, const RuntimeFunction &model,
                   StringMap<const RuntimeFunction *> &table) {
  auto [head, rest] = name.split('$');
  if (rest.empty())
    return void(table[name] = &model);
  StringRef choices = rest[0] == 'W'   ? "0 8 16 32 64"
                      : rest[0] == 'R' ? "0 1 2 3 4"
                                       : "F64 F32 F16 BF16 I64 I32 I16 I8 U64 "
                                         "Ind C64 C32";
  for (StringRef choice : split(choices, ' '))
    expand((head + choice + rest.drop_front()).str(), model, table);
}

const RuntimeFunction *findRuntimeFunction(StringRef name) {
  static const StringMap<const RuntimeFunction *> table = [] {
    StringMap<const RuntimeFunction *> table;
    for (const Row &row : rows)
      for (StringRef each : split(row.names, ' '))
        expand(each, row.model, table);
    return table;
  }();
  name.consume_front("_mlir_ciface_");
  const RuntimeFunction *model = table.lookup(name);
  return !model && name.starts_with("mgpu") ? &keeps : model;
}

} // namespace memlint
