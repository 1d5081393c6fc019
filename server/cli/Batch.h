// Runs `check`, `fix` or `plan` over files, on all cores. This process prints
// and writes files, and leaves all parsing to its workers.

#ifndef MEMLINT_SERVER_CLI_BATCH_H
#define MEMLINT_SERVER_CLI_BATCH_H

#include "server/cli/Options.h"

namespace memlint::cli {

Status runBatch(const Options &options, const mlir::DialectRegistry &registry);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_BATCH_H
