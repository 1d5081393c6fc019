// What we add to MLIR's errors.

#ifndef MEMLINT_ANALYSES_PARSE_ADVICE_H
#define MEMLINT_ANALYSES_PARSE_ADVICE_H

#include "analyses/text/Finding.h"

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace memlint {

/// Stands between an op and a release, in a message or a note of our own.
constexpr llvm::StringLiteral inSpellingOf = " is in the spelling of ";

/// Names a stray character, or the op that a misspelt one may mean. The error's
/// range is in `text`.
void addAdvice(Finding &error, llvm::StringRef text,
               mlir::MLIRContext &context);

/// The error as `mlir-opt` gives it.
Finding removeAdvice(Finding error);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_ADVICE_H
