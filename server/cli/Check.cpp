// What `check` does with one file.

#include "analyses/engine/report/Fingerprint.h"
#include "analyses/engine/report/Report.h"
#include "server/cli/Commands.h"
#include "server/dumps/DumpTree.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace memlint::cli {
namespace {

class EntryMaker {
public:
  EntryMaker(const Job &job, const SourceFile &source, const NamedText &file,
             std::vector<CheckedAction> checkedFixes)
      : job(job), source(source), file(file), fixes(std::move(checkedFixes)) {
    for (const CheckedAction &fix : fixes)
      for (const auto &finding : fix.resolves)
        index[finding].push_back(&fix);
  }

  Entry make(const Diagnostic &diagnostic) {
    int64_t onceKey =
        isDialectNote(diagnostic) ? xxh3_64bits(diagnostic.message) : 0;
    return {diagnostic.code, diagnostic.severity, onceKey, format(diagnostic)};
  }

private:
  /// It stays the same when lines move or values are renamed.
  std::string takeFingerprint(const Diagnostic &diagnostic) {
    Fingerprint print = getFingerprint(source, diagnostic.range);
    uint64_t hash = print.opHash ^ xxh3_64bits(print.function);
    return formatv("{0:x-16}:{1}", hash, ++repeats[{diagnostic.code, hash}]);
  }

  std::string format(const Diagnostic &diagnostic) {
    if (job.options.format == Format::Text)
      return formatAsText(file, diagnostic, job.colorOutput);
    if (job.options.format == Format::Github)
      return formatForGithub(file, diagnostic);
    ArrayRef<const CheckedAction *> own =
        index[{diagnostic.code, diagnostic.range}];
    if (job.options.format == Format::Json)
      return formatAsJson(file, diagnostic, own);
    return formatAsSarif(file, diagnostic, own, takeFingerprint(diagnostic));
  }

  const Job &job;
  const SourceFile &source;
  const NamedText &file;
  std::vector<CheckedAction> fixes;
  /// The fixes of each finding.
  std::map<std::pair<Code, TextRange>, std::vector<const CheckedAction *>>
      index;
  std::map<std::pair<Code, uint64_t>, unsigned> repeats;
};

} // namespace

Outcome check(const Job &job, Document &document, const NamedText &file,
              bool canBeFixed) {
  const Options &options = job.options;
  if (options.newBaseline)
    return {.output =
                Baseline{.files = {{"", recordFindings(document)}}}.print()};

  Outcome outcome;
  BaselineMatch match;
  if (const Baseline *baseline = job.input.baseline.get()) {
    ArrayRef<BaselineEntry> entries = baseline->getEntries(job.input.name);
    match = matchBaseline(document, entries);
    outcome.accepted = entries.size() - match.stale;
    outcome.stale = match.stale;
  }
  outcome.skips = findSkips(job, document, file, match.accepted);
  outcome.isIncomplete = !outcome.skips.empty() && !options.allowIncomplete;

  match.accepted.merge(findLeaksCuredLater(document, job.input.name));
  std::vector<Diagnostic> diagnostics = document.getDiagnostics(match.accepted);
  std::erase_if(diagnostics, [&](const Diagnostic &diagnostic) {
    return diagnostic.severity > options.minSeverity;
  });
  std::vector<CheckedAction> fixes;
  if (canBeFixed && !diagnostics.empty() &&
      (options.format == Format::Json || options.format == Format::Sarif))
    fixes = document.getDiagnosticFixes();
  EntryMaker maker(job, document.getSource(), file, std::move(fixes));
  for (const Diagnostic &diagnostic : diagnostics) {
    outcome.entries.push_back(maker.make(diagnostic));
    if (diagnostic.severity <= Severity::Warning)
      outcome.status = Status::Problems;
  }
  return outcome;
}

} // namespace memlint::cli
