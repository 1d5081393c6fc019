// What kind of thing a finding is, and how much it matters.

#ifndef MEMLINT_ANALYSES_COMMON_CODE_H
#define MEMLINT_ANALYSES_COMMON_CODE_H

namespace memlint {

/// checks/Rules.h gives each code's name, default severity and explanation.
enum class Code {
#define RULE(code, object) code,
#include "analyses/common/Rules.def"
};

enum class Severity { Error, Warning, Info, Hint };

} // namespace memlint

#endif // MEMLINT_ANALYSES_COMMON_CODE_H
