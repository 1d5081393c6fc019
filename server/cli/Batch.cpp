#include "server/cli/Batch.h"

#include "server/cli/BaselineWriter.h"
#include "server/cli/CheckReport.h"
#include "server/cli/Packaging.h"
#include "server/cli/PatchPaths.h"
#include "server/cli/ReplaceFile.h"
#include "server/cli/Terminal.h"
#include "server/config/Dialects.h"
#include "server/worker/Isolation.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace memlint::cli {

/// A file of this size uses every core, since it may well be the last one left.
constexpr uint64_t largeFileBytes = 1 << 20;

static bool usesColor(const Options &options, raw_ostream &os) {
  return options.color.value_or(
      os.has_colors() && sys::Process::GetEnv("NO_COLOR").value_or("").empty());
}

namespace {

class Batch {
public:
  Batch(const Options &options, const mlir::DialectRegistry &registry)
      : options(options), registry(registry),
        cores(hardware_concurrency(options.jobs).compute_thread_count()),
        colorOutput(usesColor(options, outs())),
        colorLog(usesColor(options, errs())) {}

  Status run();

private:
  // In a worker.
  Outcome loadDialects(Monitor &monitor);
  Outcome work(const Input &input, Monitor &monitor);

  // In the main process.
  void checkDialects();
  void prepare();
  void conclude();
  void finish(const Input &input, const Outcome &outcome);
  void reportSkips(const Outcome &outcome);
  void print(StringRef output);
  void fail(const Twine &message);
  std::string describeSkips() const;
  void printSummary() const;

  const Options &options;
  const mlir::DialectRegistry &registry;
  const unsigned cores;
  const bool colorOutput;
  const bool colorLog;
  InputList list;
  std::optional<std::string> patchRoot;
  std::shared_ptr<Parser> parser;

  ProgressLine progress;
  Outcome total;
  size_t finishedFiles = 0;
  std::vector<std::string> failures;
  std::optional<CheckReport> report;
  std::optional<BaselineWriter> baselineWriter;
  /// The last character printed for a file, if any.
  std::optional<char> lastPrinted;
};

} // namespace

Outcome Batch::loadDialects(Monitor &monitor) {
  if (Error error = createParser(registry, options.server.dialectPlugins,
                                 options.server.irdlFiles)
                        .moveInto(parser))
    return {.status = Status::Failed, .failure = toString(std::move(error))};
  monitor.attach(*parser);
  return {};
}

Outcome Batch::work(const Input &input, Monitor &monitor) {
  if (!parser)
    if (Outcome outcome = loadDialects(monitor); !parser)
      return outcome;
  unsigned threads = input.status.getSize() >= largeFileBytes
                         ? cores
                         : std::max<size_t>(cores / list.inputs.size(), 1);
  return runJob({options,
                 input,
                 {parser, threads},
                 monitor,
                 colorOutput,
                 colorLog,
                 patchRoot});
}

/// So that a bad plugin is reported once, and not for every file.
void Batch::checkDialects() {
  if (options.server.dialectPlugins.empty() && options.server.irdlFiles.empty())
    return;
  runIsolated(
      1, 1, std::chrono::duration<double>(options.timeoutSeconds),
      [&](size_t, Monitor &monitor) { return pack(loadDialects(monitor)); },
      [&](size_t, Expected<Message> message) {
        Outcome outcome = unpack(std::move(message));
        if (outcome.status == Status::Failed)
          fail("cannot load dialects: " + outcome.failure);
        return true;
      });
}

void Batch::fail(const Twine &message) {
  progress.clear();
  errs() << formatError(message);
  failures.push_back(message.str());
  total.status = Status::Failed;
}

void Batch::print(StringRef output) {
  if (output.empty())
    return;
  progress.clear();
  // Several fixed files make one file of several sections.
  if (lastPrinted && options.command == Command::Fix && !options.diff)
    outs() << (lastPrinted == '\n' ? "" : "\n") << "// -----\n";
  outs() << output;
  outs().flush();
  lastPrinted = output.back();
}

void Batch::reportSkips(const Outcome &outcome) {
  append_range(total.skips, outcome.skips);
  total.isIncomplete |= outcome.isIncomplete;
  for (const Skip &skip : outcome.skips) {
    if (outcome.isIncomplete) {
      fail(skip.describe());
      continue;
    }
    progress.clear();
    errs() << "mlir-memlint: warning: " + makePrintable(skip.describe()) + "\n";
  }
}

void Batch::finish(const Input &input, const Outcome &outcome) {
  if (baselineWriter) {
    baselineWriter->add(input, outcome);
  } else if (report) {
    print(report->add(input, outcome));
  } else if (!options.inPlace) {
    print(outcome.output);
  } else if (outcome.applied > 0) {
    if (Error error = replaceFile(input.name, outcome.output, input.status))
      return fail(input.name +
                  ": cannot replace the file: " + toString(std::move(error)));
  }
  if (!outcome.log.empty()) {
    progress.clear();
    errs() << outcome.log;
  }
  reportSkips(outcome);
  if (outcome.status == Status::Failed)
    return fail(input.name + ": " + outcome.failure);

  ++finishedFiles;
  total.status = std::max(total.status, outcome.status);
  total.applied += outcome.applied;
  total.refused += outcome.refused;
}

/// The end of the last line.
std::string Batch::describeSkips() const {
  if (total.skips.empty())
    return "";
  return formatv(" {0} {1} skipped{2}.",
                 countOf(total.skips.size(), "function"),
                 total.skips.size() == 1 ? "was" : "were",
                 total.isIncomplete ? "; --allow-incomplete accepts that" : "");
}

void Batch::printSummary() const {
  std::string files = countOf(finishedFiles, "file");
  if (list.inputs.empty() && failures.empty()) {
    errs() << "mlir-memlint: warning: found no .mlir file that is not "
              "excluded\n";
  } else if (finishedFiles == 0) {
    return;
  } else if (options.command == Command::Fix) {
    if (patchRoot && total.applied > 0)
      errs() << "mlir-memlint: note: apply the patch in " +
                    makePrintable(*patchRoot) + "\n";
    errs() << formatv("{0} applied and {1} refused in {2}.{3}\n", total.applied,
                      total.refused, files, describeSkips());
  } else if (report) {
    errs() << report->getNotes();
    if (options.format == Format::Text || !total.skips.empty())
      errs() << formatv("{0} in {1}.{2}\n", report->describeCounts(), files,
                        describeSkips());
  }
}

void Batch::prepare() {
  if (options.diff)
    patchRoot = findPatchRoot(list.inputs);
  if (options.newBaseline) {
    if (Error error =
            BaselineWriter::open(*options.newBaseline).moveInto(baselineWriter))
      fail(toString(std::move(error)));
  } else if (options.command == Command::Check) {
    print(report.emplace(options).begin());
  }
}

void Batch::conclude() {
  if (report)
    print(report->end(failures));
  if (!baselineWriter)
    return;
  if (Expected<std::string> summary = baselineWriter->write())
    errs() << *summary;
  else
    fail(toString(summary.takeError()));
}

Status Batch::run() {
  checkDialects();
  if (total.status == Status::Failed)
    return Status::Failed;
  list = findInputs(options);
  for (const std::string &error : list.errors)
    fail(error);
  if (list.hasBadConfig)
    return Status::Failed;

  bool maySearch =
      options.mayPlan() && any_of(list.inputs, [](const Input &input) {
        return input.settings->algorithm == packing::Algorithm::Exact;
      });

  prepare();
  if (options.newBaseline && !baselineWriter)
    return Status::Failed;
  runIsolated(
      list.inputs.size(), cores,
      std::chrono::duration<double>(options.timeoutSeconds),
      [&](size_t job, Monitor &monitor) {
        return pack(work(list.inputs[job], monitor));
      },
      [&](size_t job, Expected<Message> message) {
        finish(list.inputs[job], unpack(std::move(message)));
        if (job + 1 < list.inputs.size())
          progress.show(formatv("[{0}/{1}] {2}", job + 2, list.inputs.size(),
                                list.inputs[job + 1].name));
        return !outs().has_error();
      },
      maySearch ? OnInterrupt::CancelJobs : OnInterrupt::EndProgram);
  progress.clear();
  conclude();
  if (!outs().has_error())
    printSummary();
  return total.status;
}

Status runBatch(const Options &options, const mlir::DialectRegistry &registry) {
  return Batch(options, registry).run();
}

} // namespace memlint::cli
