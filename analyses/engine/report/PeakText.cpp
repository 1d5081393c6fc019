#include "analyses/engine/report/PeakText.h"

#include "analyses/model/Sizes.h"

namespace memlint {

std::string describePeak(const std::optional<Peak> &peak) {
  if (!peak || (!peak->isBounded && peak->bytes == 0))
    return "unknown";
  return (peak->isBounded ? "" : "at least ") + formatBytes(peak->bytes);
}

std::string describeChange(const std::optional<Peak> &before,
                           const std::optional<Peak> &after) {
  if (!before || !after || !before->isBounded || !after->isBounded ||
      before->bytes == after->bytes)
    return "";
  return after->bytes > before->bytes
             ? "+" + formatBytes(after->bytes - before->bytes)
             : "-" + formatBytes(before->bytes - after->bytes);
}

} // namespace memlint
