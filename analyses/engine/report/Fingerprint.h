// What identifies a finding from one version of a file to the next. Baselines
// store it, so a change here needs a new version of their format.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_FINGERPRINT_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_FINGERPRINT_H

#include "analyses/syntax/SourceFile.h"

namespace memlint {

/// The symbols of the scopes around the unit, outermost first, and then its
/// own. One that has no name is empty.
std::vector<std::string> getUnitPath(const SourceFile &source,
                                     const Unit &unit);

struct Fingerprint {
  /// Such as `kernels::f`. Empty outside any symbol.
  std::string function;
  /// Of the op's tokens, without the names of values, blocks and aliases.
  uint64_t opHash = 0;
};

Fingerprint getFingerprint(const SourceFile &source, TextRange range);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_FINGERPRINT_H
