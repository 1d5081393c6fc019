#include "server/lsp/handlers/SearchMemory.h"

#include "server/lsp/protocol/Messages.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint::lsp {

void SearchMemory::attach(packing::Options &options, bool acceptsStopped) {
  options.onProgress = [this](const packing::Progress &progress) {
    return report(progress);
  };
  options.delegate = [=, this](std::span<const packing::Request> requests,
                               const packing::Options &inner) {
    return pack(requests, inner, acceptsStopped);
  };
}

static bool isSame(const packing::Request &a, const packing::Request &b) {
  return std::tie(a.start, a.end, a.size, a.alignment) ==
         std::tie(b.start, b.end, b.size, b.alignment);
}

packing::Packing SearchMemory::pack(std::span<const packing::Request> requests,
                                    const packing::Options &options,
                                    bool acceptsStopped) {
  if (options.algorithm != packing::Algorithm::Exact)
    return packing::pack(requests, options);

  auto earlier = find_if(results, [&](const Result &result) {
    return result.capacity == options.capacity &&
           std::ranges::equal(result.requests, requests, isSame);
  });
  if (earlier != results.end() && (acceptsStopped || !earlier->wasStopped))
    return earlier->packing;

  Result result{{requests.begin(), requests.end()},
                options.capacity,
                packing::pack(requests, options),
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

bool SearchMemory::report(const packing::Progress &progress) {
  monitor.keepAlive();
  constexpr std::chrono::milliseconds interval(200);
  if (auto now = Monitor::Clock::now(); now - lastReport >= interval) {
    lastReport = now;
    double share =
        double(progress.steps) / std::max<uint64_t>(progress.stepLimit, 1);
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
