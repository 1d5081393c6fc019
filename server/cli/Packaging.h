// An outcome on its way from a worker to the main process.

#ifndef MEMLINT_SERVER_CLI_PACKAGING_H
#define MEMLINT_SERVER_CLI_PACKAGING_H

#include "server/cli/Commands.h"
#include "server/worker/Channel.h"

namespace memlint::cli {

Message pack(Outcome outcome);

/// An error gives a failed outcome.
Outcome unpack(llvm::Expected<Message> message);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_PACKAGING_H
