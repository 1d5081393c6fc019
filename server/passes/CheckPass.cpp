#include "analyses/checks/Rules.h"
#include "server/config/Config.h"
#include "server/passes/MemlintPass.h"

using namespace mlir;
using llvm::cl::desc;

namespace memlint::passes {
namespace {

class CheckPass : public PassWrapper<CheckPass, MemlintPass> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CheckPass)

  CheckPass() = default;
  CheckPass(const CheckPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "memlint-check"; }
  StringRef getDescription() const override {
    return "Report leaks, double frees and other buffer faults";
  }

private:
  llvm::Error readOptions(Settings &) override {
    return read(minSeverityName, parseSeverityName, minSeverity);
  }

  DiagnosticSeverity convert(Severity severity) const {
    if (severity > Severity::Warning)
      return DiagnosticSeverity::Remark;
    return severity == Severity::Error || werror ? DiagnosticSeverity::Error
                                                 : DiagnosticSeverity::Warning;
  }

  void work(PrintedModule &module, Messages &messages) override {
    markAllAnalysesPreserved();
    for (const memlint::Diagnostic &found :
         module.getDocument().getDiagnostics()) {
      if (found.severity > minSeverity)
        continue;
      mlir::Diagnostic &message = messages.emplace_back(
          module.getLocation(found.range.begin), convert(found.severity));
      message << found.message + " [" + getRule(found.code).name + "]";
      // A note about an op's origin would only repeat its location.
      for (const Note &note : found.notes)
        if (notes && !note.origin)
          message.attachNote(module.getLocation(note.range.begin))
              << Twine(note.message);
    }
    if (!allowIncomplete)
      reportSkips(module, module.getDocument().getSkippedFunctions(),
                  convert(Severity::Warning), messages);
  }

  Option<bool> werror{*this, "werror", desc("Make each warning an error")};
  Option<bool> notes{*this, "notes", desc("Attach each fault's story"),
                     llvm::cl::init(true)};
  Option<bool> allowIncomplete{
      *this, "allow-incomplete",
      desc("Give no warning when a function is skipped")};
  Option<std::string> minSeverityName{
      *this, "min-severity", desc("error, warning, info or hint (default)")};
  Severity minSeverity = Severity::Hint;
};

} // namespace

std::unique_ptr<Pass> createCheckPass() {
  return std::make_unique<CheckPass>();
}

} // namespace memlint::passes
