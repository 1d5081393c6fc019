#include "analyses/engine/report/Report.h"

#include "analyses/checks/Rules.h"
#include "analyses/engine/cache/Budget.h"
#include "analyses/engine/report/CalledFaults.h"
#include "analyses/engine/report/LogVerdicts.h"
#include "analyses/engine/report/Suppressions.h"
#include "analyses/syntax/ExpectedErrors.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint {

/// With more leaks than this and no free at all, IR is not faulty but young.
constexpr size_t maxLeaksBeforeDeallocation = 4;

/// With more unwritten buffers than this, IR is a test that never runs.
constexpr size_t maxUnwrittenBuffers = 4;

constexpr char dialectNoteEnd[] = "' is unknown, so its ops may use, keep or "
                                  "free any buffer that they are given";

Finding placeFinding(Finding finding, Offset unitBegin) {
  finding.range = finding.range.shifted(unitBegin);
  for (Note &note : finding.notes)
    note.range = note.range.shifted(unitBegin);
  return finding;
}

static void sortByPlace(std::vector<Diagnostic> &diagnostics) {
  auto isBefore = [](const Diagnostic &lhs, const Diagnostic &rhs) {
    return lhs.range.begin < rhs.range.begin;
  };
  if (!is_sorted(diagnostics, isBefore))
    stable_sort(diagnostics, isBefore);
}

/// A global or a declaration names no value, so no fault can hide in it.
static bool mayHoldFault(const SourceFile &source, const Unit &unit) {
  return unit.kind == UnitKind::Ops &&
         source.getText().share(unit.range).text.contains('%');
}

namespace {

/// Reads the file's `expected-error` comments once, and only if asked.
class Announcements {
public:
  explicit Announcements(const SourceFile &source) : source(source) {}

  bool covers(const Finding &error) {
    if (!expected)
      expected.emplace(source);
    return expected->covers(error);
  }

private:
  const SourceFile &source;
  std::optional<ExpectedErrors> expected;
};

} // namespace

/// A syntax error says that its function went unchecked, unless it is hidden.
static std::optional<Finding> findSilentSkip(const FileAnalysis &file,
                                             unsigned index,
                                             Suppressions &suppressions,
                                             Announcements &announced) {
  const UnitRecord &record = file.getRecord(index);
  const Unit &unit = file.getUnit(index);
  if (record.isAnalysable)
    return std::nullopt;
  std::optional<Finding> note;
  for (const Finding &finding : record.findings) {
    if (finding.code == Code::NotAnalysed)
      return std::nullopt;
    if (!isSyntaxError(finding))
      continue;
    Finding error = placeFinding(finding, unit.range.begin);
    if ((!suppressions.silence(error.code, error.range) &&
         file.settings.getSeverity(error.code)) ||
        announced.covers(error))
      return std::nullopt;
    if (!note && mayHoldFault(file.source, unit))
      note = {Code::NotAnalysed, finding.range,
              "a hidden syntax error leaves this unchecked: " +
                  finding.message};
  }
  return note;
}

namespace {

class Reporter {
public:
  Reporter(const FileAnalysis &file, const FindingSet &hidden)
      : file(file), hidden(hidden), suppressions(file),
        totals(getBudgetTotals(file)), announced(file.source) {}

  std::vector<Diagnostic> report(bool isPlain) &&;

private:
  /// A finding of the section in hand.
  struct Item {
    Finding finding;
    unsigned unit;
    bool isCausedByCall = false;
    /// The length of its message before a pass was named.
    size_t plainSize = finding.message.size();
  };

  std::vector<Item> collect(const Section &section);
  void collapseLeaks(const Section &section, std::vector<Item> &items) const;
  static void collapseUnwrittenReads(std::vector<Item> &items);
  static void collapseCalls(std::vector<Item> &items);
  static void merge(std::vector<Item> &items, std::vector<Item>::iterator first,
                    StringRef addition,
                    function_ref<bool(const Item &)> isAlike);
  bool isShown(const Finding &finding);
  bool isShown(const Item &item);
  void add(Finding finding, bool isCausedByCall = false);

  const FileAnalysis &file;
  const FindingSet &hidden;
  Suppressions suppressions;
  std::optional<FileTotals> totals;
  Announcements announced;
  StringSet<> seenDialects;
  std::vector<Diagnostic> diagnostics;
};

} // namespace

std::vector<Reporter::Item> Reporter::collect(const Section &section) {
  std::vector<Item> items;
  bool isHinted = false;
  for (unsigned unit = section.firstUnit; unit < section.endUnit; ++unit) {
    auto take = [&](const Finding &finding) {
      if (!file.isDormant(unit, finding))
        items.push_back(
            {placeFinding(finding, file.getUnit(unit).range.begin), unit});
    };
    const UnitRecord &record = file.getRecord(unit);
    // `mlir-opt` stops at an announced error, so a test leaves the rest of its
    // function unfinished, and frees nothing.
    bool isPastAnnounced = false;
    for (const Finding &finding : record.findings) {
      if (finding.code == Code::OtherVersion && std::exchange(isHinted, true))
        continue;
      bool isError = isSyntaxError(finding);
      if (!isError || !isPastAnnounced)
        take(finding);
      isPastAnnounced |= isError && announced.covers(items.back().finding);
    }
    if (std::optional<Finding> note =
            findSilentSkip(file, unit, suppressions, announced))
      take(*note);
    std::set<std::pair<Code, TextRange>> replaced;
    for (const BreakingCall &fault : file.getResult(unit).callBounds.broken)
      replaced.emplace(fault.code, fault.call.range);
    // What a freed buffer holds is beside the point. The unit keeps that
    // finding, so that the repair of the free does not seem to cause it.
    for (const Finding &finding : file.getResult(unit).findings)
      if (finding.code == Code::UseAfterFree)
        replaced.emplace(Code::UninitializedRead, finding.range);
    for (const Finding &finding : file.getResult(unit).findings)
      if (!replaced.contains({finding.code, finding.range}) &&
          (!isPastAnnounced ||
           getRule(finding.code).severity == Severity::Error))
        take(finding);
    for (Finding &finding : findCalledFaults(file, unit))
      items.push_back({std::move(finding), unit, /*isCausedByCall=*/true});
    if (totals && !isPastAnnounced)
      for (Finding &finding : checkBudget(*totals, unit, file.settings))
        items.push_back({std::move(finding), unit});
    for (const UnknownDialect &dialect : record.unknownDialects)
      if (seenDialects.insert(dialect.name).second)
        take({Code::NotAnalysed, dialect.range,
              "dialect '" + dialect.name + dialectNoteEnd});
  }
  return items;
}

void Reporter::collapseLeaks(const Section &section,
                             std::vector<Item> &items) const {
  auto isLeak = [](const Item &item) {
    return item.finding.code == Code::MissingDealloc ||
           item.finding.code == Code::LeakOnPath;
  };
  size_t count = count_if(items, isLeak);
  if (count <= maxLeaksBeforeDeallocation)
    return;
  for (unsigned unit = section.firstUnit; unit < section.endUnit; ++unit)
    if (file.getResult(unit).hasFree)
      return;

  // A buffer that only some paths return leaks for the same reason as the rest.
  auto first = find_if(items, [](const Item &item) {
    return item.finding.code == Code::MissingDealloc;
  });
  if (first == items.end())
    return;
  merge(items, first,
        formatv("; {0} more buffers leak and nothing is freed, so this IR has "
                "not been through deallocation yet",
                count - 1)
            .str(),
        isLeak);
}

void Reporter::collapseUnwrittenReads(std::vector<Item> &items) {
  auto isRead = [](const Item &item) {
    return item.finding.code == Code::UninitializedRead;
  };
  if (size_t count = count_if(items, isRead); count > maxUnwrittenBuffers)
    merge(items, find_if(items, isRead),
          formatv(", and so are {0} more buffers", count - 1).str(), isRead);
}

/// The calls that break one access share a finding.
void Reporter::collapseCalls(std::vector<Item> &items) {
  std::map<std::pair<Code, TextRange>, SmallVector<Item *, 1>> byAccess;
  for (Item &item : items)
    if (item.isCausedByCall)
      byAccess[{item.finding.code, item.finding.range}].push_back(&item);
  for (ArrayRef<Item *> calls : make_second_range(byAccess)) {
    Finding &first = calls.front()->finding;
    if (calls.size() > 1)
      first.message.insert(calls.front()->plainSize,
                           formatv(" and in {0} more", calls.size() - 1));
    for (Item *other : calls.drop_front())
      append_range(first.notes, std::exchange(other->finding.notes, {}));
  }
  erase_if(items, [](const Item &item) {
    return item.isCausedByCall && item.finding.notes.empty();
  });
}

/// Turns the items that are like the first into notes of it.
void Reporter::merge(std::vector<Item> &items,
                     std::vector<Item>::iterator first, StringRef addition,
                     function_ref<bool(const Item &)> isAlike) {
  first->finding.message.insert(first->plainSize, addition);
  Item merged = std::move(*first);
  items.erase(first);
  for (Item &other : make_filter_range(items, isAlike)) {
    other.finding.message.resize(other.plainSize);
    merged.finding.notes.push_back(
        {other.finding.range, std::move(other.finding.message)});
  }
  erase_if(items, isAlike);
  items.insert(items.begin(), std::move(merged));
}

bool Reporter::isShown(const Finding &finding) {
  // Comments are asked first, so that turning a rule off leaves them in use.
  if (suppressions.silence(finding.code, finding.range) ||
      !file.settings.getSeverity(finding.code) ||
      (!hidden.empty() && hidden.contains(getKey(finding))))
    return false;
  return !isSyntaxError(finding) || !announced.covers(finding);
}

/// A comment on a call excuses what that call causes.
bool Reporter::isShown(const Item &item) {
  bool isExcused = false;
  if (item.isCausedByCall)
    for (const Note &call : item.finding.notes)
      isExcused |= suppressions.silence(item.finding.code, call.range);
  return isShown(item.finding) && !isExcused;
}

void Reporter::add(Finding finding, bool isCausedByCall) {
  Severity severity = *file.settings.getSeverity(finding.code);
  diagnostics.push_back({std::move(finding), severity, isCausedByCall});
}

std::vector<Diagnostic> Reporter::report(bool isPlain) && {
  std::optional<LogVerdicts> verdicts;
  if (!isPlain && hasDumps(file))
    verdicts.emplace(readDumps(file, reportEachFinding(file)));
  for (const Section &section : file.source.getSections()) {
    std::vector<Item> items = collect(section);
    erase_if(items, [&](const Item &item) { return !isShown(item); });
    if (verdicts)
      erase_if(items,
               [&](Item &item) { return !verdicts->apply(item.finding); });
    if (!isPlain) {
      collapseLeaks(section, items);
      collapseUnwrittenReads(items);
      collapseCalls(items);
    }
    for (Item &item : items)
      add(std::move(item.finding), item.isCausedByCall);
  }
  for (Finding &finding : file.source.getFindings())
    if (isShown(finding))
      add(std::move(finding));
  for (Finding &finding : suppressions.findUnused())
    if (isShown(finding))
      add(std::move(finding));
  sortByPlace(diagnostics);
  return std::move(diagnostics);
}

std::vector<Diagnostic> reportDiagnostics(const FileAnalysis &file,
                                          const FindingSet &hidden) {
  return Reporter(file, hidden).report(/*isPlain=*/false);
}

std::vector<Diagnostic> reportEachFinding(const FileAnalysis &file) {
  return Reporter(file, {}).report(/*isPlain=*/true);
}

bool isDialectNote(const Finding &finding) {
  return finding.code == Code::NotAnalysed &&
         finding.message.ends_with(dialectNoteEnd);
}

std::vector<Diagnostic> reportSyntaxErrors(const FileAnalysis &file) {
  ExpectedErrors expected(file.source);
  std::vector<Diagnostic> errors;
  for (Finding &finding : file.source.getFindings())
    if (!expected.covers(finding))
      errors.push_back({std::move(finding)});
  for (auto [index, unit] : enumerate(file.source.getUnits()))
    for (const Finding &finding :
         make_filter_range(file.getRecord(index).findings, isSyntaxError)) {
      Finding error = placeFinding(finding, unit.range.begin);
      if (expected.covers(error))
        break;
      errors.push_back({std::move(error)});
    }
  sortByPlace(errors);
  return errors;
}

std::vector<SkippedFunction> reportSkippedFunctions(const FileAnalysis &file) {
  std::vector<SkippedFunction> skipped;
  Suppressions suppressions(file);
  Announcements announced(file.source);
  for (auto [index, unit] : enumerate(file.source.getUnits())) {
    std::vector<Finding> silent;
    if (std::optional<Finding> note =
            findSilentSkip(file, index, suppressions, announced))
      silent.push_back(std::move(*note));
    for (const Finding &finding :
         concat<const Finding>(file.getRecord(index).findings, silent,
                               file.getResult(index).findings)) {
      TextRange range = finding.range.shifted(unit.range.begin);
      if (finding.code != Code::NotAnalysed ||
          suppressions.silence(finding.code, range))
        continue;
      if (mayHoldFault(file.source, unit))
        skipped.push_back({unit.symbol.str(), range.begin, finding.message});
      break;
    }
  }
  return skipped;
}

} // namespace memlint
