// What the parser and the rules report. A finding holds no MLIR object, so it
// can be cached after the IR that it came from is gone.

#ifndef MEMLINT_ANALYSES_TEXT_FINDING_H
#define MEMLINT_ANALYSES_TEXT_FINDING_H

#include "analyses/common/Code.h"
#include "analyses/text/Text.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint {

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

inline bool isSyntaxError(const Finding &finding) {
  return finding.code == Code::ParseError || finding.code == Code::VerifyError;
}

} // namespace memlint

#endif // MEMLINT_ANALYSES_TEXT_FINDING_H
