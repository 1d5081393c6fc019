// A log of several inputs, as from `--split-input-file`, does not say where one
// ends. It shows by the pipeline starting again.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_RESTARTS_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_RESTARTS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace memlint {

/// What the titles say of a dump. `PassHistory` also weighs its IR.
enum class Restart : uint8_t {
  No,
  /// It is of the first pass, which a pipeline may run again.
  Possible,
  /// Also, each stretch between such dumps runs all of several passes.
  Likely,
};

/// One for each title, as it stands after `IR Dump `.
std::vector<Restart> findRestarts(llvm::ArrayRef<llvm::StringRef> titles);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_RESTARTS_H
