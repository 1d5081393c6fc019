// An assertion that release builds keep.

#ifndef MEMLINT_TEST_FUZZ_REQUIRE_H
#define MEMLINT_TEST_FUZZ_REQUIRE_H

#include "llvm/Support/ErrorHandling.h"

namespace memlint {

inline void require(bool holds, const char *property) {
  if (!holds)
    llvm::report_fatal_error(property);
}

} // namespace memlint

#endif // MEMLINT_TEST_FUZZ_REQUIRE_H
