// Moves a bounds fault that a call's arguments cause to the callee's access.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_CALLEDFAULTS_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_CALLEDFAULTS_H

#include "analyses/text/Finding.h"

namespace memlint {

class FileAnalysis;

/// One finding for each call in the unit and access that it breaks, placed in
/// the file. Its notes are the calls that lead there, outermost first.
std::vector<Finding> findCalledFaults(const FileAnalysis &file, unsigned unit);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_CALLEDFAULTS_H
