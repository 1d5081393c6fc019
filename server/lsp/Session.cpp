#include "server/lsp/Session.h"

#include "analyses/ide/Completion.h"
#include "server/config/Config.h"
#include "llvm/Support/LSP/Logging.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using llvm::lsp::Logger;

namespace memlint::lsp {

template <typename Typed>
Error Session::call(Error (Session::*handler)(Typed), const Params &params) {
  auto typed = readParams<std::remove_cvref_t<Typed>>(params);
  return typed ? (this->*handler)(std::move(*typed)) : typed.takeError();
}

void Session::handleMessage(Expected<json::Value> message) {
  if (!message)
    return client.reply(nullptr, message.takeError());

  json::Object *object = message->getAsObject();
  const json::Value &id = lookUp(*message, "id");
  bool hasId = id.getAsInteger() || id.getAsString();
  auto refuse = [&](StringRef reason) {
    client.reply(hasId ? id : nullptr,
                 makeError(ErrorCode::InvalidRequest, reason));
  };
  if (!object || object->getString("jsonrpc") != "2.0")
    return refuse(R"(a message must be an object with "jsonrpc": "2.0")");
  if (!object->get("method") && (object->get("result") || object->get("error")))
    return client.handleResponse(*message);
  std::optional<StringRef> method = object->getString("method");
  if (!method)
    return refuse("'method' must be a string");
  if (!hasId && object->get("id"))
    return refuse("'id' must be an integer or a string");

  Logger::info("<-- {0}", *method);
  json::Value *given = object->get("params");
  Params params = given ? std::move(*given) : nullptr;
  if (hasId)
    handleRequest(*method, id, std::move(params));
  else if (Error error = handleNotification(*method, params))
    client.showError(*method + ": " +
                     *encodeError(std::move(error)).getString("message"));
}

void Session::handleRequest(StringRef method, const json::Value &id,
                            Params params) {
  auto refuse = [&](ErrorCode code, StringRef reason) {
    client.reply(id, makeError(code, reason));
  };
  if (phase == Phase::ShutDown)
    return refuse(ErrorCode::InvalidRequest, "the server has shut down");
  if (method == "initialize") {
    if (phase == Phase::Running)
      return refuse(ErrorCode::InvalidRequest, "'initialize' was sent twice");
    return client.reply(id, initialize(params));
  }
  if (phase == Phase::Starting)
    return refuse(ErrorCode::ServerNotInitialized,
                  "'initialize' must come first");
  if (method == "shutdown") {
    scheduler.wrapUp(Supervisor::forever);
    phase = Phase::ShutDown;
    return client.reply(id, nullptr);
  }
  if (method == getCommandMethod().name &&
      runsCommand(params, declareCommand)) {
    if (Error error = call(&Session::declare, params))
      return client.reply(id, std::move(error));
    return client.reply(id, nullptr);
  }
  if (Error error = addJob(method, id, std::move(params)))
    client.reply(id, std::move(error));
}

/// Editors count versions afresh when they reopen a file.
static bool isCurrent(const Stamp &stamp, const OpenFile &file) {
  return stamp.version == file.getCurrent().number &&
         stamp.file.value_or(file.getId()) == file.getId();
}

Error Session::addJob(StringRef name, const json::Value &id, Params params) {
  const Method *method = findMethod(name);
  if (!method || method == &getDiagnosticsMethod())
    return makeError(ErrorCode::MethodNotFound, "method not found: " + name);

  Expected<Subject> subject = method->findSubject(params);
  if (!subject)
    return subject.takeError();
  std::shared_ptr<OpenFile> file;
  if (subject->uri) {
    if (Error error = findFile(*subject->uri).moveInto(file))
      return error;
  }
  if (subject->stamp && !isCurrent(*subject->stamp, *file))
    return makeError(ErrorCode::ContentModified,
                     "the file has changed since this fix was offered");
  bool yieldsEdits =
      method->onEdit == OnEdit::Refuse || method->onEdit == OnEdit::Guard;
  if (yieldsEdits && !file->isInSync())
    return makeError(ErrorCode::ContentModified,
                     "an edit to this file was lost; close and reopen it");
  scheduler.addRequest(*method, id, std::move(params), std::move(file),
                       method->onEdit == OnEdit::Refuse);
  return Error::success();
}

Error Session::handleNotification(StringRef method, const Params &params) {
  if (method == "exit")
    exitStatus = isShutDown() ? 0 : 1;
  if (phase != Phase::Running)
    return Error::success();

  if (method == "textDocument/didChange")
    return change(params);
  if (method == "textDocument/didOpen")
    return call(&Session::open, params);
  if (method == "textDocument/didClose")
    return call(&Session::close, params);
  if (method == "textDocument/didSave")
    return call(&Session::save, params);
  if (method == "workspace/didChangeWatchedFiles")
    return call(&Session::handleWatchedFiles, params);

  if (method == "$/cancelRequest") {
    scheduler.cancelRequest(lookUp(params, "id"));
  } else if (method == "window/workDoneProgress/cancel") {
    scheduler.cancelProgress(lookUp(params, "token"));
  } else if (method == "initialized") {
    configFiles.watchWorkspace();
  } else if (method == "workspace/didChangeConfiguration") {
    if (readSettings(lookUp(params, "settings.mlir-memlint"))) {
      scheduler.restartWorkers();
      checkAllAgain();
    }
  }
  return Error::success();
}

static json::Object describeCapabilities(const ClientFeatures &features) {
  json::Array triggers;
  for (char trigger : ide::completionTriggers)
    triggers.push_back(std::string(1, trigger));
  return json::Object{
      {"positionEncoding",
       features.columnUnit == ColumnUnit::Utf8 ? "utf-8" : "utf-16"},
      {"textDocumentSync",
       json::Object{
           {"openClose", true},
           {"change", int(llvm::lsp::TextDocumentSyncKind::Incremental)},
           {"save", true}}},
      {"codeActionProvider",
       json::Object{
           {"codeActionKinds", {quickFixKind, rewriteKind, fixAllKind}},
           {"resolveProvider", true}}},
      {"codeLensProvider", json::Object{{"resolveProvider", true}}},
      {"completionProvider",
       json::Object{{"triggerCharacters", std::move(triggers)}}},
      {"definitionProvider", true},
      {"documentHighlightProvider", true},
      {"documentSymbolProvider", true},
      {"executeCommandProvider",
       json::Object{
           {"commands",
            json::Array{applyFixCommand.str() + features.commandSuffix,
                        declareCommand.str() + features.commandSuffix}}}},
      {"foldingRangeProvider", true},
      {"hoverProvider", true},
      {"inlayHintProvider", true},
      {"referencesProvider", true},
      {"renameProvider",
       features.preparesRenames
           ? json::Value(json::Object{{"prepareProvider", true}})
           : json::Value(true)},
      {"experimental", json::Object{{"memlintMemoryMap", true}}},
  };
}

json::Value Session::initialize(const Params &params) {
  phase = Phase::Running;
  preferences.client = ClientFeatures::read(lookUp(params, "capabilities"));
  for (StringRef path : {"rootUri", "workspaceFolders.0.uri"})
    if (std::optional<StringRef> uri = lookUp(params, path).getAsString())
      workspaceRoot = getLocalPath(*uri).value_or(workspaceRoot);
  readSettings(lookUp(params, "initializationOptions"));
  scheduler.restartWorkers();
  return json::Object{
      {"capabilities", describeCapabilities(preferences.client)},
      {"serverInfo",
       json::Object{{"name", serverName}, {"version", MEMLINT_VERSION}}}};
}

Error Session::declare(const DeclareParams &params) {
  if (Error error = findFile(params.uri).takeError())
    return error;
  if (Error error = configFiles.declare(params))
    return error;
  checkAllAgain();
  return Error::success();
}

bool Session::readSettings(const json::Value &settings) {
  if (!settings.getAsObject())
    return false;
  std::vector<std::string> problems;
  EditorSettings chosen =
      EditorSettings::read(*settings.getAsObject(), workspaceRoot, problems);
  client.forgetErrors();
  for (const std::string &problem : problems)
    client.showError(problem);
  return std::exchange(preferences.editor, chosen) != chosen;
}

void Session::handleFileOnDisk(StringRef uri) {
  std::string path = getLocalPath(uri).value_or("");
  if (is_contained(preferences.editor.irdlFiles, path))
    scheduler.restartWorkers();
  else if (sys::path::filename(path) != configFileName)
    return;
  client.forgetErrors();
  checkAllAgain();
}

Error Session::save(const DocumentParams &params) {
  handleFileOnDisk(params.textDocument.uri);
  return Error::success();
}

Error Session::handleWatchedFiles(const WatchedFilesParams &params) {
  for (const FileRef &file : params.changes)
    handleFileOnDisk(file.uri);
  return Error::success();
}

void Session::check(const std::shared_ptr<OpenFile> &file) {
  configFiles.remember(file->getUri());
  scheduler.addDiagnostics(file);
}

void Session::checkAllAgain() {
  for (const auto &entry : files)
    check(entry.second);
  if (preferences.client.refreshesLenses)
    client.request("workspace/codeLens/refresh", nullptr);
  if (preferences.client.refreshesHints)
    client.request("workspace/inlayHint/refresh", nullptr);
}

Expected<std::shared_ptr<OpenFile>> Session::findFile(StringRef uri) {
  if (std::shared_ptr<OpenFile> file = files.lookup(uri))
    return file;
  return makeError(ErrorCode::InvalidParams, uri + " is not open");
}

Error Session::open(DidOpenParams params) {
  const std::string &uri = params.uri;
  if (std::shared_ptr<OpenFile> earlier = files.lookup(uri)) {
    scheduler.dropStaleJobs(*earlier);
    files.erase(uri);
  }

  int64_t version = params.version.value_or(0);
  if (Error error = checkFileSize(params.text.size())) {
    client.publishSkipped(uri, version, toString(std::move(error)));
    return Error::success();
  }
  files[uri] = std::make_shared<OpenFile>(++lastFileId, uri, version,
                                          std::move(params.text));
  configFiles.watchAbove(uri);
  check(files[uri]);
  return Error::success();
}

Error Session::change(const Params &params) {
  Expected<DidChangeParams> changed = readParams<DidChangeParams>(params);
  if (!changed)
    return changed.takeError();
  // VS Code reverts a file after it has closed it.
  std::shared_ptr<OpenFile> file = files.lookup(changed->uri);
  if (!file)
    return Error::success();
  scheduler.dropStaleJobs(*file);
  Error error = file->change(
      changed->version.value_or(file->getCurrent().number + 1),
      lookUp(params, "contentChanges"), preferences.client.columnUnit);
  check(file);
  if (!error)
    return Error::success();
  return makeError(ErrorCode::InvalidParams,
                   "an edit to " + file->getUri() + " was refused, as " +
                       *encodeError(std::move(error)).getString("message") +
                       ". Close and reopen the file to get fixes again.");
}

Error Session::close(const DocumentParams &params) {
  const std::string &uri = params.textDocument.uri;
  int64_t version = 0;
  if (std::shared_ptr<OpenFile> file = files.lookup(uri)) {
    version = file->getCurrent().number;
    scheduler.dropStaleJobs(*file);
    files.erase(uri);
  }
  client.publishDiagnostics(uri, version, {});
  return Error::success();
}

} // namespace memlint::lsp
