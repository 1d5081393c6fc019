// The names, errors and positions of LSP that both processes use.

#ifndef MEMLINT_SERVER_LSP_PROTOCOL_PROTOCOL_H
#define MEMLINT_SERVER_LSP_PROTOCOL_PROTOCOL_H

#include "analyses/text/SourceText.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"

#include <optional>
#include <string>

namespace memlint::lsp {

using llvm::lsp::ErrorCode;

constexpr llvm::StringLiteral serverName = "mlir-memlint";
constexpr llvm::StringLiteral applyFixCommand = "mlir-memlint.applyFix";
constexpr llvm::StringLiteral declareCommand = "mlir-memlint.declare";
constexpr llvm::StringLiteral showMapCommand = "mlir-memlint.showMemoryMap";

constexpr llvm::StringLiteral quickFixKind = "quickfix";
constexpr llvm::StringLiteral rewriteKind = "refactor.rewrite";
constexpr llvm::StringLiteral fixAllKind = "source.fixAll.memlint";

llvm::Error makeError(ErrorCode code, const llvm::Twine &message);

/// The value at a path such as `textDocument.uri` or `arguments.0`. It is null
/// if anything on the way is missing.
const llvm::json::Value &lookUp(const llvm::json::Value &root,
                                llvm::StringRef path);

/// Nothing unless the URI names a file on this machine.
std::optional<std::string> getLocalPath(llvm::StringRef uri);

/// Nothing unless the path is absolute.
std::optional<std::string> getUri(llvm::StringRef path);

/// Refuses a text that is over the size limit.
llvm::Error checkFileSize(uint64_t bytes);

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_PROTOCOL_PROTOCOL_H
