// The handlers that Methods.cpp lists. Each unpacks, calls and replies.

#ifndef MEMLINT_SERVER_LSP_HANDLERS_HANDLERS_H
#define MEMLINT_SERVER_LSP_HANDLERS_HANDLERS_H

#include "server/lsp/handlers/Request.h"

namespace memlint::lsp {

// Diagnostics.cpp
llvm::Error handleDiagnostics(Request &request);
/// The diagnostics that the editor is to show.
std::vector<Diagnostic> getShownDiagnostics(const Request &request);
/// Adds its members to the object that is open.
void addDiagnostic(const Request &request, const Diagnostic &diagnostic);

// Navigation.cpp
llvm::Error handleHover(Request &request);
llvm::Error handleDefinition(Request &request);
llvm::Error handleReferences(Request &request);
llvm::Error handleHighlight(Request &request);
llvm::Error handlePrepareRename(Request &request);
llvm::Error handleRename(Request &request);
llvm::Error handleCompletion(Request &request);
llvm::Error handleSymbols(Request &request);
llvm::Error handleFolding(Request &request);

// Memory.cpp
llvm::Error handleInlayHints(Request &request);
llvm::Error handleCodeLenses(Request &request);
llvm::Error handleMemoryMap(Request &request);

// CodeActions.cpp
llvm::Error handleCodeActions(Request &request);
llvm::Error handleResolveAction(Request &request);
llvm::Error handleCommand(Request &request);

// Bytecode.cpp
llvm::Error handleToBytecode(Request &request);
llvm::Error handleFromBytecode(Request &request);

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_HANDLERS_HANDLERS_H
