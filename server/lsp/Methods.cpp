#include "server/lsp/Methods.h"

#include "server/lsp/handlers/Handlers.h"

namespace memlint::lsp {

constexpr Method methods[] = {
    {"textDocument/publishDiagnostics", handleDiagnostics, OnEdit::Drop},
    {"workspace/executeCommand", handleCommand, OnEdit::Refuse,
     "arguments.0.uri", "arguments.0"},
    {"textDocument/codeLens", handleCodeLenses, OnEdit::Drop},
    {"codeAction/resolve", handleResolveAction, OnEdit::Refuse, "data.uri",
     "data"},
    {"textDocument/codeAction", handleCodeActions, OnEdit::Refuse},
    {"textDocument/rename", handleRename, OnEdit::Refuse},
    {"textDocument/prepareRename", handlePrepareRename, OnEdit::Finish},
    {"textDocument/hover", handleHover, OnEdit::Finish},
    {"textDocument/definition", handleDefinition, OnEdit::Finish},
    {"textDocument/references", handleReferences, OnEdit::Finish},
    {"textDocument/completion", handleCompletion, OnEdit::Finish},
    {"textDocument/documentHighlight", handleHighlight, OnEdit::Drop},
    {"textDocument/documentSymbol", handleSymbols, OnEdit::Drop},
    {"textDocument/foldingRange", handleFolding, OnEdit::Drop},
    {"textDocument/inlayHint", handleInlayHints, OnEdit::Drop},

    {"memlint/memoryMap", handleMemoryMap, OnEdit::Drop},
    {"mlir/convertToBytecode", handleToBytecode, OnEdit::Finish, "uri"},
    {"mlir/convertFromBytecode", handleFromBytecode, OnEdit::Finish, ""},
};

/// A name that is not in the table does not compile.
static consteval const Method &getMethod(std::string_view name) {
  const Method *method = methods;
  while (std::string_view(method->name) != name)
    ++method;
  return *method;
}

const Method &getDiagnosticsMethod() {
  return getMethod("textDocument/publishDiagnostics");
}

const Method &getCommandMethod() {
  return getMethod("workspace/executeCommand");
}

const Method &getLensMethod() { return getMethod("textDocument/codeLens"); }

const Method *findMethod(llvm::StringRef name) {
  const Method *method = std::ranges::find(methods, name, &Method::name);
  return method == std::end(methods) ? nullptr : method;
}

} // namespace memlint::lsp
