// What the editor shares with a check in CI, and with `trace`.

#ifndef MEMLINT_SERVER_LSP_HANDLERS_PIPELINES_H
#define MEMLINT_SERVER_LSP_HANDLERS_PIPELINES_H

#include "server/lsp/handlers/Request.h"

namespace memlint::lsp {

/// The findings that the baseline accepts, or that a later dump cures.
FindingSet findExcusedFindings(const Request &request);

/// Writes a lens for the title of each dump, with its peak and its change.
void writeDumpLenses(const Request &request);

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_HANDLERS_PIPELINES_H
