#include "server/lsp/Methods.h"

#include "server/lsp/handlers/Handlers.h"

namespace memlint::lsp {

static Subject getSubject(const DocumentParams &params) {
  return {params.textDocument.uri};
}
static Subject getSubject(const FileRef &file) { return {file.uri}; }
static Subject getSubject(const Stamp &stamp) { return {stamp.uri, stamp}; }
static Subject getSubject(const ResolveParams &params) {
  return getSubject(params.data);
}
static Subject getSubject(const LensParams &params) {
  return getSubject(params.data);
}
static Subject getSubject(const DiskFileParams &) { return {}; }
static Subject getSubject(const NoParams &) { return {}; }

template <typename Params>
static Params getParamsOf(llvm::Error (*)(Request &, const Params &));

/// The handler's signature says how its parameters are read.
template <auto handler>
static constexpr Method makeMethod(llvm::StringLiteral name, OnEdit onEdit) {
  using Params = decltype(getParamsOf(handler));
  return {name, onEdit,
          [](const llvm::json::Value &value) -> llvm::Expected<Subject> {
            llvm::Expected<Params> params = readParams<Params>(value);
            if (!params)
              return params.takeError();
            return getSubject(*params);
          },
          [](Request &request, const llvm::json::Value &value) {
            llvm::Expected<Params> params = readParams<Params>(value);
            return params ? handler(request, *params) : params.takeError();
          }};
}

constexpr Method methods[] = {
    makeMethod<handleDiagnostics>("textDocument/publishDiagnostics",
                                  OnEdit::Drop),
    makeMethod<handleCommand>("workspace/executeCommand", OnEdit::Refuse),
    makeMethod<handleCodeLenses>("textDocument/codeLens", OnEdit::Follow),
    makeMethod<handleResolveLens>("codeLens/resolve", OnEdit::Finish),
    makeMethod<handleResolveAction>("codeAction/resolve", OnEdit::Refuse),
    makeMethod<handleCodeActions>("textDocument/codeAction", OnEdit::Guard),
    makeMethod<handleRename>("textDocument/rename", OnEdit::Guard),
    makeMethod<handlePrepareRename>("textDocument/prepareRename",
                                    OnEdit::Finish),
    makeMethod<handleHover>("textDocument/hover", OnEdit::Finish),
    makeMethod<handleDefinition>("textDocument/definition", OnEdit::Finish),
    makeMethod<handleReferences>("textDocument/references", OnEdit::Finish),
    makeMethod<handleCompletion>("textDocument/completion", OnEdit::Finish),
    makeMethod<handleHighlight>("textDocument/documentHighlight",
                                OnEdit::Finish),
    makeMethod<handleSymbols>("textDocument/documentSymbol", OnEdit::Finish),
    makeMethod<handleFolding>("textDocument/foldingRange", OnEdit::Finish),
    makeMethod<handleInlayHints>("textDocument/inlayHint", OnEdit::Finish),

    makeMethod<handleMemoryMap>("memlint/memoryMap", OnEdit::Finish),
    makeMethod<handleToBytecode>("mlir/convertToBytecode", OnEdit::Finish),
    makeMethod<handleFromBytecode>("mlir/convertFromBytecode", OnEdit::Finish),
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

const Method &getResolveMethod() { return getMethod("codeAction/resolve"); }

const Method *findMethod(llvm::StringRef name) {
  const Method *method = std::ranges::find(methods, name, &Method::name);
  return method == std::end(methods) ? nullptr : method;
}

} // namespace memlint::lsp
