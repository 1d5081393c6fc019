// Runs lowered programs and watches their heap.
//
// Each buffer has pages of its own, which are locked when it is freed and are
// not handed out again during the run. A fault is recorded and the program goes
// on, so one fault never hides another. Each program prints one line, with a
// `result:faults:peak bytes` triple for each input.

#include "TaskRuntime.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <csetjmp>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

/// runner.py has the same numbers.
enum Fault : uint8_t {
  Leak = 1,
  DoubleFree = 2,
  UseAfterFree = 4,
  InvalidFree = 8,
  Overflow = 16,
  Crash = 32,
};

struct Block {
  char *begin;
  size_t size;
  /// With the padding up to the next block.
  size_t span;
  bool isFreed = false;
};

constexpr size_t heapSize = size_t{1} << 30;
constexpr size_t canarySize = 256;
constexpr char canary = 0x5A;

char *heap = nullptr;
size_t heapUsed = 0;
size_t liveBytes = 0;
size_t peakBytes = 0;
std::vector<Block> blocks;
volatile sig_atomic_t faults = 0;
sigjmp_buf abandonRun;

void record(Fault fault) { faults = faults | fault; }

Block *findBlock(const void *address) {
  const auto *byte = static_cast<const char *>(address);
  auto found = std::ranges::find_if(blocks, [&](const Block &block) {
    return block.begin <= byte && byte < block.begin + block.span;
  });
  return found == blocks.end() ? nullptr : &*found;
}

void checkCanary(const Block &block) {
  const char *end = block.begin + block.size;
  if (std::count(end, end + canarySize, canary) != canarySize)
    record(Overflow);
}

void onSignal(int /*signal*/, siginfo_t *info, void * /*context*/) {
  Block *block = findBlock(info->si_addr);
  if (!block || !block->isFreed) {
    record(Crash);
    siglongjmp(abandonRun, 1);
  }
  record(UseAfterFree);
  mprotect(block->begin, block->span, PROT_READ | PROT_WRITE);
}

void setUp() {
  if (heap)
    return;
  heap = static_cast<char *>(mmap(nullptr, heapSize, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE,
                                  -1, 0));
  if (heap == MAP_FAILED) {
    perror("cannot reserve the checked heap");
    abort();
  }
  struct sigaction action{};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO;
  for (int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
    sigaction(signal, &action, nullptr);
}

template <typename Program>
void runOnce(tasks::Schedule schedule, Program program) {
  setUp();
  tasks::reset(schedule);
  faults = 0;
  liveBytes = peakBytes = 0;
  volatile int32_t result = 0;
  if (sigsetjmp(abandonRun, 1) == 0) {
    result = program();
    tasks::finish();
  }
  for (const Block &block : blocks) {
    if (block.isFreed)
      continue;
    record(Leak);
    checkCanary(block);
  }
  mprotect(heap, heapUsed, PROT_READ | PROT_WRITE);
  heapUsed = 0;
  blocks.clear();
  printf("%" PRId32 ":%d:%zu ", result, faults, peakBytes);
}

} // namespace

// The lowering chooses the names of the allocator's functions.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void *_mlir_memref_to_llvm_alloc(size_t size) {
  static const auto pageSize = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  size_t span = (size + canarySize + pageSize - 1) / pageSize * pageSize;
  if (size > heapSize || span > heapSize - heapUsed) {
    record(Crash);
    siglongjmp(abandonRun, 1);
  }
  char *begin = heap + heapUsed;
  heapUsed += span;
  // No two neighbours start alike, so a read of fresh memory shows in a result.
  memset(begin, static_cast<int>(0x81 + (blocks.size() % 0x7E)), size);
  memset(begin + size, canary, canarySize);
  blocks.push_back({begin, size, span});
  liveBytes += size;
  peakBytes = std::max(peakBytes, liveBytes);
  return begin;
}

extern "C" void _mlir_memref_to_llvm_free(void *address) {
  Block *block = findBlock(address);
  if (!block || block->begin != address)
    return record(InvalidFree);
  if (block->isFreed)
    return record(DoubleFree);
  checkCanary(*block);
  liveBytes -= block->size;
  block->isFreed = true;
  mprotect(block->begin, block->span, PROT_NONE);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

extern "C" void runWithoutInputs(int32_t (*program)()) {
  runOnce(tasks::Schedule::Late, program);
  runOnce(tasks::Schedule::Early, program);
  puts("");
}

extern "C" void runOnAllInputs(int32_t (*program)(bool, bool, bool, int64_t)) {
  for (int64_t count = 0; count < 4; ++count)
    for (unsigned flags = 0; flags < 8; ++flags)
      // Each value of each input meets both schedules.
      runOnce((std::popcount(flags) + count) % 2 ? tasks::Schedule::Early
                                                 : tasks::Schedule::Late,
              [&] { return program(flags & 1, flags & 2, flags & 4, count); });
  puts("");
}
