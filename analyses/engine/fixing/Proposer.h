// Asks a fix what it would do to one unit, and tells it about the file around.

#ifndef MEMLINT_ANALYSES_ENGINE_FIXING_PROPOSER_H
#define MEMLINT_ANALYSES_ENGINE_FIXING_PROPOSER_H

#include "analyses/engine/cache/Budget.h"
#include "analyses/engine/report/Diagnostic.h"
#include "analyses/fixes/Fixes.h"
#include "analyses/fixes/edit/FileView.h"

#include <set>

namespace memlint {

/// An action with edits that nobody has checked yet, or with a refusal.
struct Candidate : CheckedAction {
  unsigned unit = 0;
  /// It was refused for what it does to another unit, which may yet change.
  bool isRefusedForOtherUnit = false;
};

/// The symbols that one proposer hands out are distinct, so its candidates can
/// be applied together. Ranges count from the start of the file.
class Proposer : FileView {
public:
  /// Says whether to build an action's edits. If not, the action is dropped.
  using Filter = llvm::function_ref<bool(const Action &)>;

  /// `file` must be finished. Once it is cancelled, it proposes nothing more.
  Proposer(FileAnalysis &file, FixOptions options, IsCancelled isCancelled = {})
      : file(file), options(std::move(options)),
        isCancelled(std::move(isCancelled)), rooms(file, this->options.plan) {}

  /// What the fix offers at the selection, with no edits built.
  std::vector<Action> list(unsigned unit, FixId id, TextRange selection);

  std::vector<Candidate> build(unsigned unit, FixId id,
                               std::optional<TextRange> selection,
                               Filter isWanted);

  /// Its ranges alone count from the start of the unit, so it can be cached.
  std::optional<MemoryPlan> plan(unsigned unit);

private:
  using Consumer =
      llvm::function_ref<void(Action, const Proposal &, const ParsedUnit &)>;

  void propose(unsigned unit, FixId id, std::optional<TextRange> selection,
               Consumer consume);
  const Program *findProgram(unsigned unit) override;
  std::shared_ptr<const UnitAnalysis> getAnalysis(unsigned unit) override;
  FixContext makeContext(unsigned unit) override;
  const MemoryBudget &getBudget() const override { return options.plan.budget; }
  llvm::Error addEdits(unsigned unit, const ParsedUnit &parsed,
                       std::vector<TextEdit> edits) override;
  void checkTotal(Candidate &candidate);
  std::string findObstacleInCallers(unsigned unit, uint64_t bytes,
                                    uint64_t alignment);
  std::string reserveSymbol(unsigned unit, llvm::StringRef base);

  FileAnalysis &file;
  FixOptions options;
  IsCancelled isCancelled;
  ArenaRooms rooms;
  std::optional<std::map<unsigned, Program>> programs;
  /// Of other units, for the proposal that is being built.
  std::vector<TextEdit> editsElsewhere;
  /// By scope.
  std::set<std::pair<unsigned, std::string>> reservedSymbols;
  /// By scope and base, so that the thousandth name is as quick as the first.
  std::map<std::pair<unsigned, std::string>, unsigned> nextSuffixes;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_FIXING_PROPOSER_H
