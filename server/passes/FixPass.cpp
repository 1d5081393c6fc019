#include "analyses/ops/WrittenDialects.h"
#include "server/config/Config.h"
#include "server/passes/MemlintPass.h"

using namespace mlir;
using llvm::cl::desc;

namespace memlint::passes {
namespace {

class FixPass : public PassWrapper<FixPass, MemlintPass> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FixPass)

  FixPass() = default;
  FixPass(const FixPass &other) : PassWrapper(other) {}

  StringRef getArgument() const override { return "memlint-fix"; }
  StringRef getDescription() const override {
    return "Repair buffer faults, or apply refactorings such as arena";
  }
  void getDependentDialects(DialectRegistry &registry) const override {
    registerWrittenDialects(registry);
  }

private:
  llvm::Error readOptions(Settings &settings) override;
  void work(PrintedModule &module, Messages &messages) override;
  std::string findObstacle(Document &document) const;

  ListOption<std::string> apply{
      *this, "apply", desc("The fixes to apply (default: the safe repairs)")};
  Option<bool> unsafe{*this, "unsafe", desc("As --unsafe of 'fix'")};
  Option<std::string> algorithm{
      *this, "algorithm", desc("auto (default), trivial, best-fit or exact")};
  Option<std::string> arenaMode{*this, "arena-mode",
                                desc("allocate (default), arg or global")};
  Option<std::string> banks{*this, "banks",
                            desc("auto (default), single or fast")};
  Option<std::string> capacity{
      *this, "capacity",
      desc("The most heap bytes that may be alive at once, such as 64KiB")};
  Option<std::string> entry{*this, "entry", desc("The entry function")};
  std::vector<FixId> fixes;
};

} // namespace

llvm::Error FixPass::readOptions(Settings &settings) {
  fixes.clear();
  for (const std::string &name : apply)
    if (llvm::Error error = parseFix(name).moveInto(fixes.emplace_back()))
      return error;
  settings.unsafeFixes = unsafe;
  settings.entry = StringRef(entry).ltrim('@');
  if (llvm::Error error = read(algorithm, parseAlgorithm, settings.algorithm))
    return error;
  if (llvm::Error error = read(arenaMode, parseArenaMode, settings.arenaMode))
    return error;
  if (llvm::Error error = read(banks, parseBanks, settings.banks))
    return error;
  return read(capacity, parseByteCount, settings.memoryBudget);
}

std::string FixPass::findObstacle(Document &document) const {
  const std::string &name = document.getSettings().entry;
  if (!name.empty() && std::ranges::count(document.getSource().getUnits(), name,
                                          &Unit::symbol) == 0)
    return "entry: there is no function @" + name;
  if (document.exceedsLimit())
    return "the IR nests too deeply";
  std::vector<memlint::Diagnostic> errors = document.getSyntaxErrors();
  return errors.empty() ? ""
                        : "the IR cannot be read back: " + errors[0].message;
}

void FixPass::work(PrintedModule &module, Messages &messages) {
  auto fail = [&](const Twine &reason) {
    messages.emplace_back(getOperation().getLoc(), DiagnosticSeverity::Error)
        << "memlint-fix: " + reason;
  };
  module.makeLossless();
  Document &document = module.getDocument();
  if (std::string obstacle = findObstacle(document); !obstacle.empty())
    return fail(obstacle);
  reportSkips(module, document.getSkippedFunctions(),
              DiagnosticSeverity::Warning, messages);
  if (llvm::is_contained(fixes, FixId::Arena) ||
      llvm::is_contained(fixes, FixId::ProgramArena))
    reportSkips(module, document.findUnbufferizedFunctions(),
                DiagnosticSeverity::Warning, messages);

  FixOptions options = document.getFixOptions();
  options.presumes = unsafe;
  FixReport report = document.fixAll(fixes, options);
  for (const Action &action : report.refused)
    messages.emplace_back(module.getLocation(action.target.begin),
                          action.exceedsCapacity ? DiagnosticSeverity::Error
                                                 : DiagnosticSeverity::Remark)
        << "refused " + action.id + ": " + action.refusal;
  if (report.edits.empty())
    return markAllAnalysesPreserved();

  OwningOpRef<ModuleOp> fixed = module.parse(report.edits);
  if (!fixed || failed(verify(*fixed)))
    return fail("the fixed IR is not valid here, so nothing was changed");
  getOperation().getBodyRegion().takeBody(fixed->getBodyRegion());
}

std::unique_ptr<Pass> createFixPass() { return std::make_unique<FixPass>(); }

} // namespace memlint::passes
