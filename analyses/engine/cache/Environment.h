// What the work on a file runs with.

#ifndef MEMLINT_ANALYSES_ENGINE_CACHE_ENVIRONMENT_H
#define MEMLINT_ANALYSES_ENGINE_CACHE_ENVIRONMENT_H

#include "analyses/parse/Parser.h"

#include <functional>
#include <memory>

#include "llvm/Support/Threading.h"

namespace memlint {

/// How a document gets its work done. It has no bearing on the results.
struct Environment {
  /// Documents may share one. Its observer also hears of analysing and fixing.
  std::shared_ptr<Parser> parser = std::make_shared<Parser>();
  /// The most threads to use, the caller's included; 0 for one on each core.
  /// None outlives the call that started it.
  unsigned threads = 0;

  unsigned countThreads() const {
    static const unsigned cores =
        llvm::hardware_concurrency().compute_thread_count();
    return threads != 0 ? threads : cores;
  }
  bool hasSpareCore() const { return countThreads() > 1; }
};

/// Polled on the calling thread, before each unit that needs real work.
using IsCancelled = std::function<bool()>;

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_CACHE_ENVIRONMENT_H
