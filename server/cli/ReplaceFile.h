// Replaces a user's file so that nothing is lost, however the process ends.

#ifndef MEMLINT_SERVER_CLI_REPLACEFILE_H
#define MEMLINT_SERVER_CLI_REPLACEFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace memlint::cli {

/// Writes a new file beside the old one, and renames it. A symbolic link stays,
/// and its target is replaced. A rename would lose a file's other hard links,
/// and any extended attribute that we may not set. Such a file is overwritten
/// while the new file stands by as a copy.
///
/// Refuses a file that is read-only, or has changed since `status` was taken.
llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef text,
                        const llvm::sys::fs::file_status &status);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_REPLACEFILE_H
