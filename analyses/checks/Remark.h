// What a rule finds. It names ops and values, and knows nothing of text.

#ifndef MEMLINT_ANALYSES_CHECKS_REMARK_H
#define MEMLINT_ANALYSES_CHECKS_REMARK_H

#include "analyses/common/Code.h"
#include "mlir/IR/Value.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint {

struct Remark {
  struct Note {
    /// Null if the note is about the definition of `value`.
    mlir::Operation *op = nullptr;
    std::string message;
    mlir::Value value;
    /// It has no message, and is shown only if the op's `loc()` names a file.
    bool isOrigin = false;

    bool operator==(const Note &) const = default;
  };

  Code code;
  mlir::Operation *op;
  std::string message;
  std::vector<Note> notes;
  /// Its position in the summary's `latentFaults`, if it is one.
  std::optional<unsigned> latent;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_CHECKS_REMARK_H
