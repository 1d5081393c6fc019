// Follows faults through the dumps of `--mlir-print-ir-after-all`, to name the
// pass that brought each one in.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_PASSHISTORY_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_PASSHISTORY_H

#include "analyses/syntax/SourceFile.h"
#include "llvm/ADT/StringMap.h"

namespace memlint {

/// Passes rename values and move ops, so a fault is known from dump to dump by
/// its function and its code, and by its message where that is not enough.
class PassHistory {
public:
  /// Takes the errors and warnings of a function in the next dump that shows
  /// it, even if there are none. A new fault has the pass added to its message,
  /// and an old one a note on its first appearance.
  void annotate(const Section &dump, llvm::StringRef function,
                llvm::ArrayRef<Finding *> faults);

private:
  struct Fault {
    Code code;
    std::string message;
    Note firstSeen;
    bool isClaimed = false;
  };

  struct Function {
    const Section *lastDump = nullptr;
    std::vector<Fault> faults;
  };

  llvm::StringMap<Function> functions;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_PASSHISTORY_H
