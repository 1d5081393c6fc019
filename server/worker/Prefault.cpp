#include "server/worker/Prefault.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemAlloc.h"

#include <cstdlib>
#include <sys/mman.h>

namespace memlint {

std::unique_ptr<SideJob> prefaultFor([[maybe_unused]] size_t textBytes) {
#if defined(__GLIBC__) && defined(MADV_POPULATE_WRITE)
  // A larger file is mostly constants, or many functions that take turns.
  constexpr size_t irBytesPerByte = 14, step = 256 << 10, most = 24 << 20;
  size_t bytes = irBytesPerByte * textBytes;
  if (bytes < 4 * step || bytes > most)
    return nullptr;
  // Where one block of that size would go, the small ones will.
  void *volatile block = llvm::safe_malloc(bytes);
  uintptr_t begin = llvm::alignTo(reinterpret_cast<uintptr_t>(block), step);
  std::free(block);
  // This changes no byte, and in steps it holds up no other call of mmap.
  return std::make_unique<SideJob>([=] {
    for (uintptr_t at = begin; at + step < begin + bytes; at += step)
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      ::madvise(reinterpret_cast<void *>(at), step, MADV_POPULATE_WRITE);
  });
#else
  return nullptr;
#endif
}

} // namespace memlint
