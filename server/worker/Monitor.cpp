#include "server/worker/Monitor.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/ErrorHandling.h"

#include <csignal>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;

namespace memlint {
namespace {

/// The unit that one thread works on, and its first error.
struct Slot {
  std::atomic<bool> isTaken;
  std::atomic<bool> isActive;
  bool hasCrashed;
  UnitKey key;
  TextRange errorRange;
  unsigned errorSize;
  char error[1000];
};

/// A pointer of its own, because a signal handler cannot construct anything.
thread_local Slot *currentSlot = nullptr;

/// Holds a slot for as long as its thread lives.
class ThreadState {
public:
  explicit ThreadState(MutableArrayRef<Slot> slots) {
    Slot *free =
        find_if(slots, [](Slot &slot) { return !slot.isTaken.exchange(true); });
    currentSlot = free == slots.end() ? &unshared : free;

    // The handler needs a stack of its own when the thread's has overflowed.
    stack_t stack = {};
    stack.ss_sp = signalStack.get();
    stack.ss_size = signalStackBytes;
    ::sigaltstack(&stack, nullptr);
  }

  ~ThreadState() {
    stack_t stack = {};
    stack.ss_flags = SS_DISABLE;
    ::sigaltstack(&stack, nullptr);
    std::exchange(currentSlot, nullptr)->isTaken = false;
  }

  void enter(UnitKey key) {
    units.push_back(key);
    publish();
  }

  void leave() {
    units.pop_back();
    publish();
  }

private:
  void publish() {
    currentSlot->errorSize = 0;
    currentSlot->key = units.empty() ? 0 : units.back();
    currentSlot->isActive = !units.empty();
  }

  static constexpr size_t signalStackBytes = 64 << 10;
  std::unique_ptr<char[]> signalStack{new char[signalStackBytes]};
  SmallVector<UnitKey> units;
  Slot unshared = {};
};

ThreadState &getThreadState(MutableArrayRef<Slot> slots) {
  thread_local ThreadState state(slots);
  return state;
}

void recordCrash(int signal, siginfo_t *info, void *) {
  // A signal from another process is no fault of the unit's.
  bool isFromOutside = info->si_code == SI_USER && info->si_pid != ::getpid();
  if (currentSlot && !isFromOutside)
    currentSlot->hasCrashed = true;
  ::raise(signal);
}

} // namespace

struct Monitor::Record {
  std::atomic<bool> isCancelled;
  std::atomic<Clock::rep> lastSignOfLife;
  Slot slots[256];
};

Monitor::Monitor(const Quarantine &quarantine) : quarantine(quarantine) {
  // Fresh pages are zero, and take no memory until they are written.
  void *pages = ::mmap(nullptr, sizeof(Record), PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    report_bad_alloc_error("cannot map memory to share with a worker");
  record = static_cast<Record *>(pages);
}

Monitor::~Monitor() { ::munmap(record, sizeof(Record)); }

void Monitor::attach(Parser &parser) {
  parser.setObserver(this);
  for (const auto &[key, findings] : quarantine)
    parser.quarantine(key, findings);
}

void Monitor::keepAlive() {
  record->lastSignOfLife = Clock::now().time_since_epoch().count();
}

const std::atomic<bool> &Monitor::getCancelFlag() const {
  return record->isCancelled;
}

void Monitor::onBegin(UnitKey key) {
  keepAlive();
  getThreadState(record->slots).enter(key);
}

void Monitor::onError(UnitKey, const Finding &error) {
  if (!currentSlot || currentSlot->errorSize > 0)
    return;
  currentSlot->errorRange = error.range;
  currentSlot->errorSize =
      error.message.copy(currentSlot->error, sizeof(currentSlot->error));
}

void Monitor::onEnd(UnitKey) {
  getThreadState(record->slots).leave();
  keepAlive();
}

void Monitor::installCrashHandler() {
  struct sigaction action = {};
  action.sa_sigaction = recordCrash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND;
  for (int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP})
    ::sigaction(signal, &action, nullptr);

  // Otherwise LLVM may call exit(), which leaves no mark.
  install_fatal_error_handler([](void *, const char *reason, bool) {
    errs() << "mlir-memlint: MLIR gave up: " << reason << '\n';
    std::abort();
  });
}

void Monitor::setCancelled(bool isCancelled) {
  record->isCancelled = isCancelled;
}

Monitor::Clock::time_point Monitor::getLastSignOfLife() const {
  return Clock::time_point(Clock::duration(record->lastSignOfLife));
}

bool Monitor::isInUnit() const {
  return any_of(record->slots,
                [](const Slot &slot) { return slot.isActive.load(); });
}

Quarantine Monitor::collectUnits(bool onlyCrashed) const {
  Quarantine units;
  for (const Slot &slot : record->slots) {
    if (!slot.isActive || (onlyCrashed && !slot.hasCrashed))
      continue;
    std::vector<Finding> &findings = units[slot.key];
    StringRef error =
        StringRef(slot.error, sizeof(slot.error)).take_front(slot.errorSize);
    if (!error.empty())
      findings = {{Code::ParseError, slot.errorRange, error.str()}};
  }
  return units;
}

Quarantine Monitor::getCrashedUnits() const { return collectUnits(true); }

Quarantine Monitor::getUnfinishedUnits() const { return collectUnits(false); }

void Monitor::reset() {
  for (Slot &slot : record->slots)
    slot.isTaken = slot.isActive = slot.hasCrashed = false;
}

} // namespace memlint
