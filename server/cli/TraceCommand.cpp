// What `trace` does with a log or a folder. It analyses one dump at a time.

#include "analyses/syntax/Lexer.h"
#include "server/cli/Commands.h"
#include "server/cli/Terminal.h"
#include "server/cli/TraceFormats.h"
#include "server/dumps/DumpTree.h"
#include "server/worker/Monitor.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace memlint::cli {

/// The start of the first line at or after `from` that holds a dump's title.
static size_t findTitle(StringRef log, size_t from) {
  for (size_t at = from; (at = log.find(" IR Dump ", at)) != StringRef::npos;
       ++at) {
    size_t begin = log.rfind('\n', at) + 1;
    StringRef lead = log.slice(begin, at);
    if (begin >= from &&
        Lexer(lead).nextWithComments().is(TokenKind::Comment) &&
        (lead.ends_with("// -----//") || lead.ends_with("// ***")))
      return begin;
  }
  return log.size();
}

namespace {

class Tracer {
public:
  explicit Tracer(const Job &job)
      : job(job), document(SourceFile(), *job.input.settings, job.environment) {
  }

  Error addInput();
  Outcome finish() &&;

private:
  Error addFolder();
  void addLog(StringRef log, const DumpFile &file);
  void addPiece(StringRef text, const DumpFile &file, unsigned linesBefore,
                Restart restart = Restart::No);
  void addDump(const Dump &dump, const NamedText &file, ArrayRef<Skip> found);

  const Job &job;
  /// It keeps the results of the functions that a pass has left alone.
  Document document;
  Pipeline pipeline;
  /// By function: its latest skip, and whether that was in its last dump.
  std::map<unsigned, std::pair<Skip, bool>> skips;
};

} // namespace

void Tracer::addDump(const Dump &dump, const NamedText &file,
                     ArrayRef<Skip> found) {
  const SourceFile &source = document.getSource();
  pipeline.places.emplace_back(
      file.name,
      file.locate(source.getSections()[dump.section].range.begin).line);
  PassHistory::Step step = pipeline.history.add(dump);
  for (const PassHistory::Fault &fault :
       pipeline.history.getFaults().drop_front(pipeline.diagnostics.size()))
    pipeline.diagnostics.push_back(
        job.options.format == Format::Json
            ? formatAsJson(file, fault.diagnostic)
            : formatAsText(file, fault.diagnostic, job.colorOutput));

  for (auto [function, id] : zip_equal(dump.functions, step.functions)) {
    TextRange range = source.getUnits()[function.unit].range;
    const Skip *skip = std::ranges::lower_bound(found, file.locate(range.begin),
                                                {}, &Skip::at);
    if (skip != found.end() && skip->at <= file.locate(range.end))
      skips[id] = {*skip, true};
    else if (skips.contains(id))
      skips[id].second = false;
  }
}

void Tracer::addPiece(StringRef text, const DumpFile &file,
                      unsigned linesBefore, Restart restart) {
  job.monitor.keepAlive();
  document.setSource(SourceFile(text.str()));
  NamedText named{file.path, document.getSource().getText(), linesBefore};
  std::vector<Skip> found = findSkips(job, document, named);
  for (Dump &dump : document.getDumps()) {
    if (dump.pass.empty())
      dump.pass = sys::path::stem(file.path);
    file.place(dump);
    dump.restart = std::exchange(restart, Restart::No);
    addDump(dump, named, found);
  }
  document.releaseGarbage();
}

void Tracer::addLog(StringRef log, const DumpFile &file) {
  size_t begin = findTitle(log, 0);
  unsigned lines = log.take_front(begin).count('\n');
  std::vector<StringRef> pieces, titles;
  while (begin < log.size()) {
    pieces.push_back(log.slice(begin, findTitle(log, begin + 1)));
    titles.push_back(pieces.back().split('\n').first.split(" IR Dump ").second);
    begin += pieces.back().size();
  }
  for (auto [piece, restart] : zip_equal(pieces, findRestarts(titles))) {
    addPiece(piece, file, lines, restart);
    lines += piece.count('\n');
  }
}

Error Tracer::addFolder() {
  Expected<std::vector<DumpFile>> files = listDumps(job.input.name);
  if (!files)
    return files.takeError();
  for (const DumpFile &file : *files) {
    Expected<std::string> text = readInput({.name = file.path});
    if (!text)
      return createFileError(file.path, text.takeError());
    if (findTitle(*text, 0) == text->size())
      addPiece(*text, file, 0);
    else
      addLog(*text, file);
  }
  return Error::success();
}

Error Tracer::addInput() {
  if (sys::fs::is_directory(job.input.status))
    return addFolder();
  Expected<std::string> log = readInput(job.input);
  if (!log)
    return log.takeError();
  addLog(*log, {job.input.name});
  return Error::success();
}

Outcome Tracer::finish() && {
  if (pipeline.places.empty())
    return {.status = Status::Failed,
            .failure = "it holds no IR dump; run the compiler with "
                       "--mlir-print-ir-after-all, and keep its stderr"};
  Outcome outcome;
  for (const auto &[skip, isLast] : make_second_range(skips)) {
    outcome.skips.push_back(skip);
    outcome.isIncomplete |= isLast && !job.options.allowIncomplete;
  }
  size_t left = count_if(pipeline.history.getFaults(),
                         [](const auto &fault) { return !fault.curedBy; });
  outcome.status = left == 0 ? Status::Done : Status::Problems;
  if (job.options.format == Format::Json) {
    outcome.output = formatTraceAsJson(pipeline, outcome.skips);
    return outcome;
  }
  outcome.output = formatTraceAsText(pipeline);
  outcome.log = formatv("{0} left after {1}.\n", countOf(left, "fault"),
                        countOf(pipeline.places.size(), "dump"));
  return outcome;
}

Outcome trace(const Job &job) {
  Tracer tracer(job);
  if (Error error = tracer.addInput())
    return {.status = Status::Failed, .failure = toString(std::move(error))};
  return std::move(tracer).finish();
}

} // namespace memlint::cli
