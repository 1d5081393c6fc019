// The editor, as the front process speaks to it.

#ifndef MEMLINT_SERVER_LSP_CLIENT_H
#define MEMLINT_SERVER_LSP_CLIENT_H

#include "server/lsp/Transport.h"
#include "llvm/ADT/StringSet.h"

#include <functional>
#include <map>

namespace memlint::lsp {

class Client : public MessageWriter {
public:
  using MessageWriter::MessageWriter;

  /// Gets the editor's result, or null if it answered with an error.
  using OnResponse = std::function<void(const llvm::json::Value *result)>;

  void request(llvm::StringRef method, const llvm::json::Value &params,
               OnResponse onResponse = {});
  void handleResponse(const llvm::json::Value &response);

  /// Numbered as in LSP.
  enum class Tone { Error = 1, Warning = 2, Info = 3 };

  void show(Tone tone, const llvm::Twine &message);
  /// Shows each message once, though its cause may come up on every keystroke.
  void showError(const llvm::Twine &message);
  /// Lets the messages show again, after the user has tried to remove a cause.
  void forgetErrors() { shownErrors.clear(); }

  void publishDiagnostics(llvm::StringRef uri, int64_t version,
                          llvm::json::Array diagnostics);
  /// Publishes one note that says why the file was not checked.
  void publishSkipped(llvm::StringRef uri, int64_t version,
                      const llvm::Twine &reason);

private:
  int64_t lastRequestId = 0;
  std::map<int64_t, OnResponse> awaitedResponses;
  llvm::StringSet<> shownErrors;
};

/// One cancellable progress bar. It appears at the first report.
class Progress {
public:
  /// `token` is the request's own, or null to have the editor create one.
  Progress(Client &client, llvm::json::Value token);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  const llvm::json::Value &getToken() const { return state->token; }
  void report(llvm::StringRef message, int64_t percentage);

private:
  /// Shared with the callback that waits for the editor to create the token.
  struct State {
    llvm::json::Value token;
    llvm::json::Object latestReport;
    bool hasBegun = false;
    bool hasEnded = false;

    void send(Client &client, llvm::StringRef kind, llvm::json::Object value);
    void begin(Client &client);
  };

  Client &client;
  std::shared_ptr<State> state;
};

} // namespace memlint::lsp

#endif // MEMLINT_SERVER_LSP_CLIENT_H
