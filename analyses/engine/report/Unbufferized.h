// Finds the functions whose allocs do not exist yet.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_UNBUFFERIZED_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_UNBUFFERIZED_H

#include "analyses/engine/report/Diagnostic.h"

namespace memlint {

class FileAnalysis;

/// Each is given with its first op that computes a tensor. `file` must be
/// finished.
std::vector<SkippedFunction> findUnbufferizedFunctions(FileAnalysis &file);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_UNBUFFERIZED_H
