// The check of a finished plan. It must share no code with the packers.

#include "analyses/packing/Packing.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace memlint::packing {

bool isValid(std::span<const Request> requests, const Packing &packing) {
  if (packing.offsets.size() != requests.size())
    return false;

  // At one time, ends sort before starts.
  std::vector<std::tuple<int64_t, bool, size_t>> events;
  uint64_t height = 0;
  for (size_t index = 0; index < requests.size(); ++index) {
    const Request &request = requests[index];
    uint64_t offset = packing.offsets[index];
    if (offset % request.alignment != 0 || offset > UINT64_MAX - request.size)
      return false;
    height = std::max(height, offset + request.size);
    if (request.size > 0 && request.start < request.end) {
      events.emplace_back(request.start, true, index);
      events.emplace_back(request.end, false, index);
    }
  }
  std::ranges::sort(events);

  std::map<uint64_t, uint64_t> liveEnds;
  for (auto [time, isStart, index] : events) {
    uint64_t begin = packing.offsets[index];
    if (!isStart) {
      liveEnds.erase(begin);
      continue;
    }
    uint64_t end = begin + requests[index].size;
    auto above = liveEnds.lower_bound(end);
    if (above != liveEnds.begin() && std::prev(above)->second > begin)
      return false;
    liveEnds.emplace(begin, end);
  }
  return height == packing.height;
}

} // namespace memlint::packing
