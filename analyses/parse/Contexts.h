// The MLIR contexts that units are parsed into.
//
// One thread may analyse a unit while another parses into the same context.
// MLIR's locks make that safe, except while a dialect is being loaded. So a
// context that is in use never loads one: a new context takes its place.

#ifndef MEMLINT_ANALYSES_PARSE_CONTEXTS_H
#define MEMLINT_ANALYSES_PARSE_CONTEXTS_H

#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace memlint {

/// While it lives, it receives what our contexts report on this thread.
class DiagnosticCapture {
public:
  explicit DiagnosticCapture(std::function<void(mlir::Diagnostic &)> handler);
  DiagnosticCapture(const DiagnosticCapture &) = delete;
  ~DiagnosticCapture();

  static void dispatch(mlir::Diagnostic &diagnostic);

private:
  std::function<void(mlir::Diagnostic &)> handler;
  DiagnosticCapture *outer;
};

/// Keeps the first error, as `file:line:column: message`.
class FirstError {
public:
  FirstError();
  llvm::Error take() const { return llvm::createStringError(message); }

private:
  std::string message;
  DiagnosticCapture capture;
};

/// Whether the real dialect is loaded, as it may be because another needs it.
bool isLoadedDialect(mlir::MLIRContext &context, llvm::StringRef name);

/// Has MLIR lock a context from `Contexts::create`.
void allowThreads(mlir::MLIRContext &context);

/// A context is replaced after this much text, which bounds its attributes.
constexpr size_t bytesPerContext = 8 << 20;

class Contexts {
public:
  explicit Contexts(const mlir::DialectRegistry &dialects);

  llvm::Error addIrdlDialects(llvm::StringRef text, llvm::StringRef name);

  bool isKnown(llvm::StringRef dialect) const {
    return knownDialects.contains(dialect);
  }

  /// The shared context, with these dialects loaded, for `bytes` more text. An
  /// unknown dialect gets a stand-in that accepts any attribute.
  std::shared_ptr<mlir::MLIRContext>
  share(llvm::ArrayRef<llvm::StringRef> dialects, size_t bytes);

  /// It is for one thread only.
  std::shared_ptr<mlir::MLIRContext>
  create(llvm::ArrayRef<llvm::StringRef> dialects = {}) const;

private:
  void load(mlir::MLIRContext &context, llvm::StringRef dialect) const;

  mlir::DialectRegistry registry;
  llvm::StringSet<> knownDialects;
  std::vector<std::string> irdlTexts;

  std::mutex mutex;
  std::shared_ptr<mlir::MLIRContext> current;
  llvm::StringSet<> requestedDialects;
  size_t parsedBytes = 0;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_CONTEXTS_H
