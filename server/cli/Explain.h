// The `explain` command. With `--all`, it prints docs/rules.md.

#ifndef MEMLINT_SERVER_CLI_EXPLAIN_H
#define MEMLINT_SERVER_CLI_EXPLAIN_H

#include "server/cli/Options.h"

namespace memlint::cli {

Status runExplain(const Options &options);

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_EXPLAIN_H
