// One file, and all that is known about it. The editor and the command line
// both work through this class.

#ifndef MEMLINT_ANALYSES_ENGINE_DOCUMENT_H
#define MEMLINT_ANALYSES_ENGINE_DOCUMENT_H

#include "analyses/engine/cache/Environment.h"
#include "analyses/engine/cache/Settings.h"
#include "analyses/engine/report/Diagnostic.h"
#include "analyses/fixes/Fixes.h"
#include "analyses/parse/Parser.h"
#include "analyses/syntax/SourceFile.h"

#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace memlint {

class FileAnalysis;
class FileTotals;
struct Dump;
class UnitAnalysis;

/// Call it from one thread at a time, with a stack of `parserStackBytes`.
///
/// Edits only record the text. Every query first brings the results up to date,
/// and repeats only the work that the edits since the last one have spoiled.
/// A `Unit` must be one of `getSource().getUnits()`.
class Document {
public:
  explicit Document(SourceFile source, Settings settings = {},
                    Environment environment = {});
  Document(Document &&) noexcept;
  Document &operator=(Document &&) noexcept;
  ~Document();

  const SourceFile &getSource() const { return source; }
  const Settings &getSettings() const { return settings; }
  Parser &getParser() const { return *environment.parser; }

  /// Results for units that the new text shares with the old are kept.
  void setSource(SourceFile newSource);
  void edit(const TextEdit &edit) { setSource(source.withEdit(edit)); }
  void setSettings(Settings newSettings);

  /// Does now what the next query would do, but can be stopped. Returns false
  /// if it was; the work done so far is kept.
  bool update(const IsCancelled &isCancelled = {});

  /// Frees the IR that the last edit made useless. The next edit would do it,
  /// but a caller that is idle can take that time off the next keystroke.
  void releaseGarbage();

  /// In text order, with severities, suppressions and expected errors applied.
  /// `hidden` holds some of what `getEachFinding` gives.
  std::vector<Diagnostic> getDiagnostics(const FindingSet &hidden = {});

  /// The same, but with none folded into another, and each dump on its own.
  std::vector<Diagnostic> getEachFinding();

  /// What each of its IR dumps shows. A section counts as one if none has a
  /// dump's title.
  std::vector<Dump> getDumps();

  /// The parse and verify errors that no `expected-error` announces, whatever
  /// the settings and suppressions say.
  std::vector<Diagnostic> getSyntaxErrors();

  /// The functions in which a fault could have been missed, in text order, but
  /// for those that an `ignore[not-analysed]` comment excuses.
  std::vector<SkippedFunction> getSkippedFunctions();

  /// The functions that still compute on tensors, so that no plan shows all the
  /// memory that they need. It parses them again.
  std::vector<SkippedFunction> findUnbufferizedFunctions();

  /// Whether some unit was refused for being nested too deeply.
  bool exceedsLimit();

  /// Null if the unit does not parse. It needs no analysis, so it never waits
  /// for other units. Only a few recent units keep their IR.
  std::shared_ptr<const ParsedUnit> getParsedUnit(const Unit &unit);

  /// Null unless the unit is verified and of kind `Ops`.
  std::shared_ptr<const UnitAnalysis> getAnalysis(const Unit &unit);

  /// Whether the unit has a heap alloc or an arena. It needs no IR.
  bool allocates(const Unit &unit);

  /// Stays the same while the unit's analysis and plan do, wherever it moves.
  /// Only units with equal results share one.
  uint64_t getRevision(const Unit &unit);

  /// What the settings ask of fixes and plans. Add a progress callback to it.
  FixOptions getFixOptions() const;

  /// The unit's plan, with ranges in the file; nothing if it allocates nothing.
  /// This one is cached, and quick: it takes `auto` in place of `exact`, and
  /// has one bank and no totals.
  std::optional<MemoryPlan> getPlan(const Unit &unit);
  /// Its totals take the quick plans of its callees.
  std::optional<MemoryPlan> getPlan(const Unit &unit,
                                    const PlanOptions &options);

  FilePlan planFile(const PlanOptions &options);

  /// The totals of the section's entry functions as they are written, so that
  /// `plannedBytes` is `peakBytes`. It plans nothing and needs no IR.
  std::vector<ProgramTotal> getPeaks(const Section &section);

  /// The totals of any function, under the quick plans.
  std::vector<ProgramTotal> getTotals(const Unit &unit);

  /// What an editor offers at the selection, refusals included. It builds no
  /// edits and runs no `exact` search. If cancelled, it leaves some out.
  std::vector<Action> getActions(TextRange selection,
                                 const IsCancelled &isCancelled = {});

  /// Builds the edits of an action that `getActions(selection)` gave for this
  /// same text, and checks the result. Only `id`, `title` and `target` are
  /// read; an empty title takes the first with that id. An error is a refusal.
  /// Without `rechecks` the edits must not be applied: that only finds the
  /// refusals that are quick to find.
  llvm::Expected<std::vector<TextEdit>>
  buildAction(const Action &action, TextRange selection,
              const FixOptions &options, bool rechecks = true,
              const IsCancelled &isCancelled = {});

  /// The same for many actions, which must have their titles, and in about the
  /// time of one: those of one fix are checked together, as `fixAll` checks
  /// them. Sets the edits or the refusal of each.
  void buildActions(llvm::ArrayRef<CheckedAction *> actions,
                    TextRange selection, const FixOptions &options,
                    bool rechecks, const IsCancelled &isCancelled);

  /// Every fix that resolves a diagnostic, each checked, and each with edits
  /// that refer to the present text.
  std::vector<CheckedAction> getDiagnosticFixes();

  /// Works out what applying these fixes everywhere, until nothing changes,
  /// would do. With none named, it takes the safe repairs. The document keeps
  /// its text. If cancelled, it reports the rounds that were finished.
  FixReport fixAll(llvm::ArrayRef<FixId> named, const FixOptions &options,
                   const IsCancelled &isCancelled = {});

private:
  FileAnalysis &getUpToDate();
  FileAnalysis &getCurrent();
  unsigned getIndex(const Unit &unit) const;

  SourceFile source;
  Settings settings;
  Environment environment;
  /// Of `source` unless `isStale`, and perhaps unfinished.
  std::unique_ptr<FileAnalysis> analysis;
  std::unique_ptr<FileAnalysis> garbage;
  /// Of `analysis`, once they are needed.
  std::unique_ptr<FileTotals> peaks, totals;
  bool isStale = true;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_DOCUMENT_H
