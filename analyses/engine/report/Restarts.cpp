#include "analyses/engine/report/Restarts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallSet.h"
#include "llvm/ADT/Twine.h"

#include <algorithm>
#include <map>
#include <string>

using namespace llvm;

namespace memlint {

namespace {
struct Step {
  /// Steps are numbered as they first appear.
  size_t number;
  bool hasFailed;
};
} // namespace

static std::vector<Step> readSteps(ArrayRef<StringRef> titles) {
  std::map<std::string, size_t> numbers;
  std::vector<Step> steps;
  for (StringRef title : titles) {
    // The op that the pass ran on may follow.
    auto [start, rest] = title.split(" ('").first.split(" Failed");
    steps.push_back({numbers.try_emplace((start + rest).str(), numbers.size())
                         .first->second,
                     title.contains(" Failed")});
  }
  return steps;
}

std::vector<Restart> findRestarts(ArrayRef<StringRef> titles) {
  std::vector<Step> steps = readSteps(titles);
  std::vector<Restart> restarts(steps.size());
  if (steps.empty())
    return restarts;
  size_t count = std::ranges::max(steps, {}, &Step::number).number + 1;
  size_t last = steps.back().hasFailed ? count - 1 : steps.back().number;

  SmallSet<size_t, 16> seen;
  std::vector<size_t> starts;
  bool isOver = false;
  for (auto [index, step] : enumerate(steps)) {
    if (step.number == 0 && index != 0)
      restarts[index] = Restart::Possible;
    if (step.number == 0 && isOver) {
      starts.push_back(index);
      seen.clear();
    }
    seen.insert(step.number);
    isOver = step.hasFailed || (step.number == last && seen.size() == count);
  }
  if (isOver && count > 1)
    for (size_t start : starts)
      restarts[start] = Restart::Likely;
  return restarts;
}

} // namespace memlint
