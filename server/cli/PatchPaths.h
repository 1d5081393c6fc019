// How a patch names files. `git apply` takes neither `..` nor a link.

#ifndef MEMLINT_SERVER_CLI_PATCHPATHS_H
#define MEMLINT_SERVER_CLI_PATCHPATHS_H

#include "server/cli/Inputs.h"

namespace memlint::cli {

/// Nothing if the current folder holds every input. Else a folder that does:
/// the top of their repository if they are in one.
std::optional<std::string> findPatchRoot(llvm::ArrayRef<Input> inputs);

/// The real file's path from `root`, or from the current folder.
std::string getPatchPath(const Input &input,
                         const std::optional<std::string> &root);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_PATCHPATHS_H
