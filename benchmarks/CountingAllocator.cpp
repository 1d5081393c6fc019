// Stands between a lowered program and malloc, and prints one line for each of
// its runs: the result, the mallocs, the peak of the heap and the CPU seconds.

#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>

namespace {
size_t mallocs = 0;
size_t liveBytes = 0;
size_t peakBytes = 0;
} // namespace

// The lowering chooses the names of the allocator's functions.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void *_mlir_memref_to_llvm_alloc(size_t size) {
  void *block = malloc(size);
  ++mallocs;
  liveBytes += malloc_usable_size(block);
  peakBytes = std::max(peakBytes, liveBytes);
  return block;
}

extern "C" void _mlir_memref_to_llvm_free(void *block) {
  liveBytes -= malloc_usable_size(block);
  free(block);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

extern "C" void measure(float (*program)(), int runs) {
  // The heap stays warm: no run pays for fresh pages that another does not.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  for (int run = 0; run < runs; ++run) {
    mallocs = 0;
    peakBytes = liveBytes;
    clock_t start = clock();
    float result = program();
    double seconds = static_cast<double>(clock() - start) / CLOCKS_PER_SEC;
    printf("%.9g %zu %zu %f\n", result, mallocs, peakBytes, seconds);
  }
}
