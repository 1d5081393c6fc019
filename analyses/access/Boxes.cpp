#include "analyses/access/Boxes.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace memlint::access {

constexpr size_t maxBoxes = 64;

bool overlap(const Box &lhs, const Box &rhs) {
  return all_of(zip(lhs, rhs), [](auto pair) {
    return !std::get<0>(pair).meet(std::get<1>(pair)).isEmpty();
  });
}

void subtract(std::vector<Box> &boxes, const Box &hole) {
  std::vector<Box> rest;
  for (Box &box : boxes) {
    if (!overlap(box, hole)) {
      rest.push_back(std::move(box));
      continue;
    }
    for (auto [side, cut] : zip(box, hole)) {
      Interval whole = side;
      for (Interval part : {Interval{whole.low, cut.low - 1},
                            Interval{cut.high + 1, whole.high}})
        if (!part.isEmpty()) {
          side = part;
          rest.push_back(box);
        }
      side = whole.meet(cut);
    }
  }
  rest.resize(std::min(rest.size(), maxBoxes));
  boxes = std::move(rest);
}

} // namespace memlint::access
