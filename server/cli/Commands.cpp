#include "server/cli/Commands.h"

#include "analyses/symbolic/Ownership.h"
#include "server/cli/Diff.h"
#include "server/cli/Formats.h"
#include "server/cli/PatchPaths.h"
#include "server/cli/SearchProgress.h"
#include "server/map/MemoryMap.h"
#include "server/worker/Monitor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint::cli {

static Outcome fail(const Twine &reason) {
  return {.status = Status::Failed, .failure = reason.str()};
}

std::vector<Skip> findSkips(const Job &job, Document &document,
                            const NamedText &file, const FindingSet &accepted) {
  std::vector<SkippedFunction> skipped = document.getSkippedFunctions();
  std::erase_if(skipped, [&](const SkippedFunction &function) {
    return accepted.contains(getKey(function.asFinding()));
  });
  if (job.options.mayPlan())
    for (SkippedFunction &function : document.findUnbufferizedFunctions())
      if (std::ranges::count(skipped, function.name, &SkippedFunction::name) ==
          0)
        skipped.push_back(std::move(function));
  std::ranges::stable_sort(skipped, {}, &SkippedFunction::offset);

  std::vector<Skip> skips;
  for (const SkippedFunction &function : skipped) {
    StringRef reason = function.reason;
    reason.consume_front("not analysed: ");
    skips.push_back({file.name.str(), function.name,
                     file.locate(function.offset), reason.str()});
  }
  return skips;
}

/// Starts the outcome of `fix` or `plan`, which report only what stops them.
static Outcome reportSyntaxErrors(const Job &job, Document &document,
                                  const NamedText &file) {
  std::vector<Diagnostic> errors = document.getSyntaxErrors();
  return {.status = errors.empty() ? Status::Done : Status::Problems,
          .log = formatAsText(file, errors, job.colorLog),
          .skips = findSkips(job, document, file)};
}

static void noteInterruption(const SearchWatcher &search, const NamedText &file,
                             Outcome &outcome) {
  if (search.wasInterrupted())
    outcome.log +=
        makePrintable(file.name) +
        ": note: the search was interrupted, and kept its best plan\n";
}

static std::string describeFixes(const NamedText &file,
                                 const FixReport &report) {
  std::string log;
  for (const Action &action : report.applied)
    log +=
        formatv("{0}: applied {1}: {2}\n", file.describe(action.target.begin),
                action.id, makePrintable(action.title));
  for (const Action &action : report.refused)
    log +=
        formatv("{0}: refused {1}: {2}\n", file.describe(action.target.begin),
                action.id, makePrintable(action.refusal));
  return log;
}

static Outcome fix(const Job &job, Document &document, const NamedText &file) {
  Outcome outcome = reportSyntaxErrors(job, document, file);
  if (outcome.status != Status::Done)
    outcome.log +=
        makePrintable(file.name) +
        ": note: no fix is made until the file parses and verifies\n";
  FixReport report;
  if (outcome.status == Status::Done && !document.exceedsLimit()) {
    FixOptions options = document.getFixOptions();
    SearchWatcher search(job.monitor);
    search.attach(options.plan.packing);
    options.presumes = job.options.unsafe;
    report = document.fixAll(job.options.fixes, options);
    if (!report.didEveryPlanFit())
      outcome.status = Status::Problems;
    outcome.log += describeFixes(file, report);
    noteInterruption(search, file, outcome);
  }
  outcome.applied = report.applied.size();
  outcome.refused = report.refused.size();

  SharedText old = file.text.share({0, file.text.size()});
  if (job.options.diff && !report.edits.empty())
    outcome.output = formatDiff(getPatchPath(job.input, job.patchRoot),
                                old.text, report.edits);
  else if (!job.options.diff && (!job.options.inPlace || outcome.applied > 0))
    outcome.output = applyEdits(old.text, report.edits);
  return outcome;
}

static Outcome plan(const Job &job, Document &document, const NamedText &file) {
  Outcome outcome = reportSyntaxErrors(job, document, file);
  PlanOptions options = document.getFixOptions().plan;
  // Without a capacity, a plan promises nothing about the rest of the file.
  outcome.isIncomplete = !outcome.skips.empty() && options.budget.isSet() &&
                         !job.options.allowIncomplete;
  SearchWatcher search(job.monitor);
  search.attach(options.packing);

  FilePlan whole = document.planFile(options);
  const std::vector<MemoryPlan> &plans = whole.functions;
  for (const ProgramTotal &total : whole.programs) {
    if (!total.budget || total.fits())
      continue;
    outcome.status = std::max(outcome.status, Status::Problems);
    outcome.log += formatExcess(file, total);
  }
  for (const std::string &function : whole.failures) {
    outcome.status = Status::Failed;
    outcome.failure = "planning @" + function + " crashed or ran out of time";
  }
  noteInterruption(search, file, outcome);

  if (job.options.format == Format::Json)
    outcome.output = formatPlansAsJson(file, whole, outcome.skips);
  else if (job.options.format == Format::CHeader)
    outcome.output = formatPlansAsHeader(file, whole);
  else if (job.options.format == Format::Svg)
    outcome.output = drawMemoryMap(
        plans, [&](Offset offset) { return file.text.getLine(offset) + 1; });
  else if (!plans.empty() || !whole.programs.empty() ||
           (outcome.status == Status::Done && outcome.skips.empty()))
    outcome.output = formatPlansAsText(file, whole);
  return outcome;
}

Outcome runJob(const Job &job) {
  Command command = job.options.command;
  if (job.options.debugInterpreter)
    symbolic::traceTo(&errs());
  if (command == Command::Trace)
    return trace(job);
  Expected<std::string> bytes = readInput(job.input);
  if (!bytes)
    return fail(toString(bytes.takeError()));
  bool isText = !isBytecode(*bytes);
  if (!isText && command == Command::Fix)
    return fail("it is MLIR bytecode, and fixes are edits to text; convert it "
                "with mlir-opt first");
  if (!isText)
    bytes = job.environment.parser->convertFromBytecode(
        *bytes, /*elideConstants=*/true);
  if (!bytes)
    return fail(toString(bytes.takeError()));

  job.monitor.keepAlive();
  Document document(SourceFile(std::move(*bytes)), *job.input.settings,
                    job.environment);
  NamedText file{job.input.name, document.getSource().getText()};
  if (const std::string &entry = document.getSettings().entry;
      !entry.empty() && std::ranges::count(document.getSource().getUnits(),
                                           entry, &Unit::symbol) == 0)
    return fail("--entry: there is no function @" + entry);
  Outcome outcome = command == Command::Check
                        ? check(job, document, file, isText)
                    : command == Command::Fix ? fix(job, document, file)
                                              : plan(job, document, file);

  if (!isText && outcome.status != Status::Done)
    outcome.log +=
        makePrintable(file.name) +
        ": note: this is bytecode, so lines refer to its text form\n";
  if (document.exceedsLimit()) {
    outcome.status = Status::Failed;
    outcome.failure = formatv("it nests deeper than the limit of {0} levels",
                              maxNestingDepth);
  }
  return outcome;
}

} // namespace memlint::cli
