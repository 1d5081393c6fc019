// What the two passes share. Both give the module's text to the same engine as
// the command line, so that they cannot disagree with it.

#ifndef MEMLINT_SERVER_PASSES_MEMLINTPASS_H
#define MEMLINT_SERVER_PASSES_MEMLINTPASS_H

#include "mlir/Pass/Pass.h"
#include "server/passes/PrintedModule.h"

namespace memlint::passes {

std::unique_ptr<mlir::Pass> createCheckPass();
std::unique_ptr<mlir::Pass> createFixPass();

/// A diagnostic that waits for the pass's own thread, where the host's handlers
/// expect it.
using Messages = std::vector<mlir::Diagnostic>;

class MemlintPass : public mlir::OperationPass<mlir::ModuleOp> {
protected:
  using OperationPass::OperationPass;
  MemlintPass(const MemlintPass &other) : OperationPass(other) {}

  /// Puts the pass's options on top of the configuration.
  virtual llvm::Error readOptions(Settings &settings) = 0;

  /// The pass fails if it adds an error.
  virtual void work(PrintedModule &module, Messages &messages) = 0;

  /// Leaves `target` alone if the option was not given.
  template <typename T, typename Target>
  static llvm::Error read(const Option<std::string> &option,
                          llvm::Expected<T> (*parse)(llvm::StringRef),
                          Target &target) {
    if (option.empty())
      return llvm::Error::success();
    llvm::Expected<T> parsed = parse(option);
    if (!parsed)
      return llvm::createStringError(option.getArgStr() + ": " +
                                     toString(parsed.takeError()));
    target = std::move(*parsed);
    return llvm::Error::success();
  }

  static void reportSkips(PrintedModule &module,
                          llvm::ArrayRef<SkippedFunction> skipped,
                          mlir::DiagnosticSeverity severity,
                          Messages &messages);

private:
  void runOnOperation() final;
  llvm::Expected<Settings> loadSettings();

  Option<std::string> config{
      *this, "config",
      llvm::cl::desc("Use this, not the nearest .mlir-memlint.json")};
  Option<std::string> profile{*this, "profile",
                              llvm::cl::desc("default or strict")};
};

} // namespace memlint::passes

#endif // MEMLINT_SERVER_PASSES_MEMLINTPASS_H
