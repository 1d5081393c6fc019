// Proves that a read finds its element written. `findUnwrittenReads` is silent
// when in doubt, as a warning must be, and a fix needs the opposite.

#ifndef MEMLINT_ANALYSES_ACCESS_COVERAGE_H
#define MEMLINT_ANALYSES_ACCESS_COVERAGE_H

#include "analyses/access/AccessModel.h"

namespace memlint::access {

/// Whether every run of the read at that position follows a write of its
/// element, in the same run of its memory's scope, whatever the unknowns are.
bool isSurelyWritten(const AccessModel &model, unsigned position);

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_COVERAGE_H
