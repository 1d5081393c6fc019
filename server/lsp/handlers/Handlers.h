// The handlers that Methods.cpp lists. Each unpacks, calls and replies.

#ifndef MEMLINT_SERVER_LSP_HANDLERS_HANDLERS_H
#define MEMLINT_SERVER_LSP_HANDLERS_HANDLERS_H

#include "server/lsp/handlers/Request.h"

namespace memlint::lsp {

// Diagnostics.cpp
llvm::Error handleDiagnostics(Request &request, const NoParams &);
/// The diagnostics that the editor is to show.
std::vector<Diagnostic> getShownDiagnostics(const Request &request);
/// Adds its members to the object that is open.
void addDiagnostic(const Request &request, const Diagnostic &diagnostic);

// NavigationRequests.cpp
llvm::Error handleHover(Request &request, const PositionParams &params);
llvm::Error handleDefinition(Request &request, const PositionParams &params);
llvm::Error handleReferences(Request &request, const ReferenceParams &params);
llvm::Error handleHighlight(Request &request, const PositionParams &params);
llvm::Error handlePrepareRename(Request &request, const PositionParams &params);
llvm::Error handleRename(Request &request, const RenameParams &params);
llvm::Error handleCompletion(Request &request, const CompletionParams &params);
llvm::Error handleSymbols(Request &request, const DocumentParams &);
llvm::Error handleFolding(Request &request, const DocumentParams &);

// Memory.cpp
llvm::Error handleInlayHints(Request &request, const RangeParams &params);
llvm::Error handleCodeLenses(Request &request, const DocumentParams &);
llvm::Error handleResolveLens(Request &request, const LensParams &params);
/// Why `arena` would fail on the function at the offset, or nothing. Unless
/// `isQuickToCheck`, it only builds the edits, which may still fail their
/// check.
std::string findArenaRefusal(const Request &request, Offset function,
                             const FixOptions &options);

// MapRequest.cpp
llvm::Error handleMemoryMap(Request &request, const MemoryMapParams &params);

// CodeActions.cpp
llvm::Error handleCodeActions(Request &request, const CodeActionParams &params);
llvm::Error handleResolveAction(Request &request, const ResolveParams &params);
llvm::Error handleCommand(Request &request, const ApplyFixParams &params);

// BytecodeRequests.cpp
llvm::Error handleToBytecode(Request &request, const FileRef &);
llvm::Error handleFromBytecode(Request &request, const DiskFileParams &params);

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_HANDLERS_HANDLERS_H
