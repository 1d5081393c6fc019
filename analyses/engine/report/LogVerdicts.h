// What `check` and the editor make of the faults in a log. Each names its pass
// where it is first seen, later dumps point there, and an excused one is
// hidden.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_LOGVERDICTS_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_LOGVERDICTS_H

#include "analyses/engine/report/Dump.h"

#include <map>

namespace memlint {

class LogVerdicts {
public:
  explicit LogVerdicts(llvm::ArrayRef<Dump> dumps);

  /// Adds the history to the finding. False if it is not to be shown.
  bool apply(Finding &finding) const;

private:
  struct Verdict {
    bool isShown = true;
    std::string addition;
    std::optional<Note> note;
  };

  std::map<FindingKey, Verdict> verdicts;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_LOGVERDICTS_H
