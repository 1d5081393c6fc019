#include "analyses/parse/MlirRelease.h"

namespace memlint {

static std::string getNumber(MlirRelease release) {
  constexpr unsigned oldest = 19;
  return std::to_string(oldest + static_cast<unsigned>(release));
}

std::string MlirReleases::describe() const {
  if (first == MlirRelease::Main)
    return "MLIR's main branch";
  std::string text = "MLIR " + getNumber(first);
  if (last == MlirRelease::Main)
    return text + " and later";
  return first == last ? text : text + " to " + getNumber(last);
}

} // namespace memlint
