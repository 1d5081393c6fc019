#include "server/lsp/Search.h"

#include "server/lsp/Messages.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint::lsp {

void Search::attach(planning::Options &options, bool acceptsStopped) {
  options.onProgress = [this](const planning::Progress &progress) {
    return report(progress);
  };
  options.delegate = [=, this](std::span<const planning::Request> requests,
                               const planning::Options &inner) {
    return pack(requests, inner, acceptsStopped);
  };
}

static bool isSame(const planning::Request &a, const planning::Request &b) {
  return std::tie(a.start, a.end, a.size, a.alignment) ==
         std::tie(b.start, b.end, b.size, b.alignment);
}

planning::Packing Search::pack(std::span<const planning::Request> requests,
                               const planning::Options &options,
                               bool acceptsStopped) {
  if (options.algorithm != planning::Algorithm::Exact)
    return planning::pack(requests, options);

  auto earlier = find_if(results, [&](const Result &result) {
    return result.capacity == options.capacity &&
           std::ranges::equal(result.requests, requests, isSame);
  });
  if (earlier != results.end() && (acceptsStopped || !earlier->wasStopped))
    return earlier->packing;

  Result result{{requests.begin(), requests.end()},
                options.capacity,
                planning::pack(requests, options),
                monitor.getCancelFlag()};
  if (earlier != results.end()) {
    if (earlier->packing.height < result.packing.height)
      result.packing = std::move(earlier->packing);
    results.erase(earlier);
  }
  constexpr size_t maxResults = 64;
  if (results.size() == maxResults)
    results.pop_front();
  return results.emplace_back(std::move(result)).packing;
}

bool Search::report(const planning::Progress &progress) {
  monitor.keepAlive();
  constexpr std::chrono::milliseconds interval(200);
  if (auto now = Monitor::Clock::now(); now - lastReport >= interval) {
    lastReport = now;
    double share =
        double(progress.steps) / std::max<uint64_t>(progress.stepBudget, 1);
    channel.send(makeMessage(
        MessageKind::Progress,
        json::Object{{"percentage", int(100 * std::min(share, 1.0))}},
        formatv("{0:N} bytes so far, and the lower bound is {1:N}. Cancel to "
                "keep this plan.",
                progress.bestHeight, progress.lowerBound)));
  }
  return !monitor.getCancelFlag();
}

} // namespace memlint::lsp
