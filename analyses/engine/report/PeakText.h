// How `trace` and the editor word a peak.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_PEAKTEXT_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_PEAKTEXT_H

#include "analyses/engine/report/Dump.h"

namespace memlint {

/// Such as `2.5 MiB`, `at least 16 B` or `unknown`.
std::string describePeak(const std::optional<Peak> &peak);

/// Such as `+1.5 KiB`. Empty if there is no change, or it is not known.
std::string describeChange(const std::optional<Peak> &before,
                           const std::optional<Peak> &after);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_PEAKTEXT_H
