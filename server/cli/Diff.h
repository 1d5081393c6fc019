// Writes edits as a patch. The edits say what changed, so nothing is searched.

#ifndef MEMLINT_SERVER_CLI_DIFF_H
#define MEMLINT_SERVER_CLI_DIFF_H

#include "analyses/text/Text.h"

namespace memlint::cli {

/// A unified diff that `git apply` and `patch -p1` take. The edits are sorted
/// and do not overlap. Empty if they change nothing.
std::string formatDiff(llvm::StringRef path, llvm::StringRef text,
                       llvm::ArrayRef<TextEdit> edits);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_DIFF_H
