// What the parser and the rules report. A finding holds no MLIR object, so it
// can be cached after the IR that it came from is gone.

#ifndef MEMLINT_ANALYSES_SOURCE_FINDING_H
#define MEMLINT_ANALYSES_SOURCE_FINDING_H

#include "analyses/source/Text.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint {

/// rules/Rules.h gives each code's name, default severity and explanation.
enum class Code {
  ParseError,
  VerifyError,
  MissingDealloc,
  LeakOnPath,
  DoubleFree,
  UseAfterFree,
  InvalidFree,
  StackEscape,
  CrossBlockDealloc,
  IneligibleGroup,
  NotAnalysed,
  DeadAlloc,
  RedundantClone,
  AllocInLoop,
  AllocaInLoop,
  OverBudget,
  UnusedSuppression,
  OtherVersion,
};

enum class Severity { Error, Warning, Info, Hint };

/// The place in another file that an op's `loc()` names.
struct Origin {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  bool operator==(const Origin &) const = default;
};

struct Note {
  TextRange range;
  std::string message;
  std::optional<Origin> origin;

  bool operator==(const Note &) const = default;
};

/// Ranges count from the start of the unit until the engine places the finding
/// in its file.
struct Finding {
  Code code = Code::ParseError;
  TextRange range;
  std::string message;
  std::vector<Note> notes;
  /// Set if only some arguments of its function cause it. It is shown if a
  /// caller can pass them.
  std::optional<unsigned> latent;

  bool operator==(const Finding &) const = default;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_SOURCE_FINDING_H
