// What the command line says to a person.

#ifndef MEMLINT_SERVER_CLI_TERMINAL_H
#define MEMLINT_SERVER_CLI_TERMINAL_H

#include "llvm/ADT/Twine.h"

#include <chrono>
#include <string>

namespace memlint::cli {

/// Replaces control characters and bytes that are not UTF-8, so that text from
/// a file can neither drive the terminal nor start a line of its own.
std::string makePrintable(llvm::StringRef text);

/// "1 file", "2 files".
std::string countOf(size_t count, llvm::StringRef noun);

/// A whole line for stderr: "mlir-memlint: error: MESSAGE".
std::string formatError(const llvm::Twine &message);

/// One line on stderr that is written over. It shows only on a terminal, and
/// only once the work has taken a noticeable time.
class ProgressLine {
public:
  ~ProgressLine() { clear(); }

  void show(const llvm::Twine &text);
  void clear();

private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point nextUpdate = Clock::now() + std::chrono::milliseconds(300);
  bool isShown = false;
};

} // namespace memlint::cli

#endif // MEMLINT_SERVER_CLI_TERMINAL_H
