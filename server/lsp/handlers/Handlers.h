// The handlers that Methods.cpp lists. Each unpacks, calls and replies.

#ifndef MEMLINT_SERVER_LSP_HANDLERS_HANDLERS_H
#define MEMLINT_SERVER_LSP_HANDLERS_HANDLERS_H

#include "server/lsp/handlers/Request.h"

namespace memlint::lsp {

// Diagnostics.cpp
Response handleDiagnostics(Request &request);
/// The diagnostics that the editor is to show.
std::vector<Diagnostic> getShownDiagnostics(const Request &request);
llvm::json::Value encodeDiagnostic(const Request &request,
                                   const Diagnostic &diagnostic);

// Navigation.cpp
Response handleHover(Request &request);
Response handleDefinition(Request &request);
Response handleReferences(Request &request);
Response handleHighlight(Request &request);
Response handlePrepareRename(Request &request);
Response handleRename(Request &request);
Response handleCompletion(Request &request);
Response handleSymbols(Request &request);
Response handleFolding(Request &request);

// Memory.cpp
Response handleInlayHints(Request &request);
Response handleCodeLenses(Request &request);
Response handleMemoryMap(Request &request);

// CodeActions.cpp
Response handleCodeActions(Request &request);
Response handleResolveAction(Request &request);
Response handleCommand(Request &request);

// Bytecode.cpp
Response handleToBytecode(Request &request);
Response handleFromBytecode(Request &request);

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_HANDLERS_HANDLERS_H
