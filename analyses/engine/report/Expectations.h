// Writes the `expected-*` comments that announce an error in a lit test.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_EXPECTATIONS_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_EXPECTATIONS_H

#include "analyses/text/Finding.h"
#include "analyses/text/SourceText.h"

namespace memlint {

constexpr llvm::StringLiteral expectErrorId = "expect-error";

/// Comments above the error and its notes, as `-verify-diagnostics` reads them.
std::vector<TextEdit> announceError(const SourceText &text,
                                    const Finding &shown);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_EXPECTATIONS_H
