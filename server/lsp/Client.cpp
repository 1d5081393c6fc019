#include "server/lsp/Client.h"

#include "analyses/checks/Rules.h"
#include "server/lsp/protocol/Protocol.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LSP/Logging.h"

using namespace llvm;
using llvm::lsp::Logger;

namespace memlint::lsp {

void Client::request(StringRef method, const json::Value &params,
                     OnResponse onResponse) {
  call(++lastRequestId, method, params);
  if (onResponse)
    awaitedResponses[lastRequestId] = std::move(onResponse);
}

void Client::handleResponse(const json::Value &response) {
  auto awaited = awaitedResponses.extract(
      lookUp(response, "id").getAsInteger().value_or(0));
  const json::Value &error = lookUp(response, "error");
  if (!error.getAsNull())
    Logger::error("the editor refused a request: {0}", error);
  if (awaited)
    awaited.mapped()(error.getAsNull() ? &lookUp(response, "result") : nullptr);
}

void Client::show(Tone tone, const Twine &message) {
  // VS Code would make a link of `[a](b)`, and names come from the user's file.
  std::string text =
      join(split((serverName + ": " + message).str(), "]("), "] (");
  notify("window/showMessage",
         json::Object{{"type", int(tone)}, {"message", text}});
}

void Client::showError(const Twine &message) {
  std::string text = message.str();
  if (!shownErrors.insert(text).second)
    return;
  Logger::error("{0}", text);
  show(Tone::Error, text);
}

void Client::publishDiagnostics(StringRef uri, int64_t version,
                                json::Array diagnostics) {
  notify("textDocument/publishDiagnostics",
         json::Object{{"uri", uri},
                      {"version", version},
                      {"diagnostics", std::move(diagnostics)}});
}

void Client::publishSkipped(StringRef uri, int64_t version,
                            const Twine &reason) {
  json::Value note = json::Object{
      {"range", llvm::lsp::Range()},
      {"severity", int(llvm::lsp::DiagnosticSeverity::Information)},
      {"code", getRule(Code::NotAnalysed).name},
      {"source", serverName},
      {"message", ("this file was not checked: " + reason).str()}};
  publishDiagnostics(uri, version, json::Array{std::move(note)});
}

void Progress::State::send(Client &client, StringRef kind, json::Object value) {
  value["kind"] = kind;
  client.notify("$/progress",
                json::Object{{"token", token}, {"value", std::move(value)}});
}

void Progress::State::begin(Client &client) {
  if (hasEnded)
    return;
  hasBegun = true;
  json::Object value = latestReport;
  value["title"] = "Searching for a smaller arena";
  send(client, "begin", std::move(value));
}

Progress::Progress(Client &client, json::Value token)
    : client(client), state(new State{std::move(token)}) {}

Progress::~Progress() {
  state->hasEnded = true;
  if (state->hasBegun)
    state->send(client, "end", {});
}

void Progress::report(StringRef message, int64_t percentage) {
  bool isFirst = state->latestReport.empty();
  state->latestReport = json::Object{{"message", message.str()},
                                     {"percentage", percentage},
                                     {"cancellable", true}};
  if (state->hasBegun) {
    state->send(client, "report", state->latestReport);
  } else if (state->token.getAsNull()) {
    static unsigned lastToken = 0;
    state->token = (serverName + "/" + Twine(++lastToken)).str();
    client.request(
        "window/workDoneProgress/create", json::Object{{"token", state->token}},
        [&client = client, state = state](const json::Value *result) {
          if (result)
            state->begin(client);
        });
  } else if (isFirst) {
    state->begin(client);
  }
}

} // namespace memlint::lsp
