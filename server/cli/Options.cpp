// llvm::cl is not used here: its options are global, so every option of the
// LLVM libraries and of a plugin would become one of ours.

#include "server/cli/Options.h"

#include "server/config/Config.h"
#include "server/config/Names.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <getopt.h>

using namespace llvm;

namespace memlint::cli {
namespace {

struct CommandInfo {
  Command command;
  StringRef name;
  StringRef operands;
  StringRef summary;
};

constexpr CommandInfo commands[] = {
    {Command::Check, "check", "PATH...",
     "Report leaks, double frees and other buffer faults"},
    {Command::Fix, "fix", "PATH...",
     "Repair faults, or apply the refactorings that --apply names"},
    {Command::Plan, "plan", "FILE",
     "Show where each buffer would go in its function's arena"},
    {Command::Trace, "trace", "PATH",
     "Name the pass that brings in each fault, from a log or folder of dumps"},
    {Command::Explain, "explain", "[CODE]",
     "Describe a diagnostic or a fix, or list them all"},
};

// Sets of commands.
constexpr unsigned in(Command command) {
  return 1U << static_cast<unsigned>(command);
}
constexpr unsigned inServe = in(Command::Serve), inCheck = in(Command::Check),
                   inFix = in(Command::Fix), inPlan = in(Command::Plan),
                   inTrace = in(Command::Trace),
                   inExplain = in(Command::Explain),
                   inBatch = inCheck | inFix | inPlan | inTrace, inAll = ~0U;

struct Flag {
  unsigned commands;
  const char *name;
  /// Empty if it takes no value.
  StringRef valueName;
  /// Empty for a flag that editors pass, and that changes nothing.
  StringRef help;
  Error (*apply)(Options &, StringRef value);
  char letter = 0;
};

template <bool Options::*member>
Error turnOn(Options &options, StringRef) {
  options.*member = true;
  return Error::success();
}

template <auto member, auto parse>
Error store(Options &options, StringRef value) {
  return parse(value).moveInto(options.*member);
}

template <auto member, auto parse>
Error storeForServer(Options &options, StringRef value) {
  return parse(value).moveInto(options.server.*member);
}

template <auto member>
Error addPath(Options &options, StringRef value) {
  (options.server.*member).push_back(value.str());
  return Error::success();
}

Error ignore(Options &, StringRef) { return Error::success(); }

Error setPretty(Options &options, StringRef) {
  options.server.isPretty = true;
  return Error::success();
}

Error setLitTest(Options &options, StringRef) {
  options.server.isPretty = options.server.isDelimited = true;
  options.server.logLevel = LanguageServerOptions::LogLevel::Verbose;
  return Error::success();
}

Error addFixes(Options &options, StringRef list) {
  for (StringRef name : split(list, ',')) {
    Expected<FixId> id = parseFix(name);
    if (!id)
      return id.takeError();
    if (!is_contained(options.fixes, *id))
      options.fixes.push_back(*id);
  }
  return Error::success();
}

Expected<std::string> parsePath(StringRef value) { return value.str(); }

Expected<std::string> parseFunctionName(StringRef name) {
  name.consume_front("@");
  return name.str();
}

Expected<Format> parseCheckFormat(StringRef name) {
  return parseName<Format>("format", name,
                           {{"text", Format::Text},
                            {"json", Format::Json},
                            {"sarif", Format::Sarif},
                            {"github", Format::Github}});
}

Expected<Format> parsePlanFormat(StringRef name) {
  return parseName<Format>("format", name,
                           {{"text", Format::Text},
                            {"json", Format::Json},
                            {"svg", Format::Svg},
                            {"c-header", Format::CHeader}});
}

Expected<Format> parseTraceFormat(StringRef name) {
  return parseName<Format>("format", name,
                           {{"text", Format::Text}, {"json", Format::Json}});
}

Expected<std::optional<bool>> parseColor(StringRef name) {
  return parseName<std::optional<bool>>(
      "choice", name,
      {{"auto", std::nullopt}, {"always", true}, {"never", false}});
}

Expected<LanguageServerOptions::LogLevel> parseLogLevel(StringRef name) {
  using Level = LanguageServerOptions::LogLevel;
  return parseName<Level>("level", name,
                          {{"error", Level::Error},
                           {"info", Level::Info},
                           {"verbose", Level::Verbose}});
}

Expected<bool> parseInputStyle(StringRef name) {
  return parseName<bool>("style", name,
                         {{"standard", false}, {"delimited", true}});
}

Expected<unsigned> parseJobs(StringRef value) {
  constexpr unsigned maxJobs = 256;
  unsigned jobs = 0;
  if (value.getAsInteger(10, jobs) || jobs > maxJobs)
    return createStringError("'" + value + "' is not a number from 0 to 256");
  return jobs;
}

Expected<double> parseSeconds(StringRef value) {
  double seconds = 0;
  if (!to_float(value, seconds) || !(seconds > 0))
    return createStringError("'" + value + "' is not a number above 0");
  return seconds;
}

constexpr Flag flags[] = {
    {inCheck, "format", "FORMAT", "text (default), json, sarif or github",
     store<&Options::format, parseCheckFormat>},
    {inPlan, "format", "FORMAT", "text (default), json, svg or c-header",
     store<&Options::format, parsePlanFormat>},
    {inTrace, "format", "FORMAT", "text (default) or json",
     store<&Options::format, parseTraceFormat>},
    {inFix, "apply", "ID,...", "The fixes to apply (default: the safe repairs)",
     addFixes},
    {inFix, "unsafe", "",
     "Trust undeclared functions, elevate what escapes, add arguments",
     turnOn<&Options::unsafe>},
    {inFix, "in-place", "", "Replace each file instead of printing it",
     turnOn<&Options::inPlace>, 'i'},
    {inFix, "diff", "", "Print a patch for git apply", turnOn<&Options::diff>},
    {inCheck, "baseline", "FILE", "Report only what this baseline lacks",
     store<&Options::baseline, parsePath>},
    {inCheck, "write-baseline", "FILE",
     "Record today's findings, and report none",
     store<&Options::newBaseline, parsePath>},
    {inCheck, "statistics", "", "Count the findings of each rule",
     turnOn<&Options::statistics>},
    {inCheck, "min-severity", "LEVEL", "error, warning, info or hint (default)",
     store<&Options::minSeverity, parseSeverityName>},
    {inCheck, "debug-interpreter", "",
     "Print the analysis's state after each op, to stderr",
     turnOn<&Options::debugInterpreter>},
    {inCheck | inFix | inTrace, "profile", "NAME", "default or strict",
     store<&Options::profile, parseProfile>},
    {inFix | inPlan, "algorithm", "NAME",
     "auto (default), trivial, best-fit or exact",
     store<&Options::algorithm, parseAlgorithm>},
    {inFix | inPlan, "arena-mode", "MODE", "allocate (default), arg or global",
     store<&Options::arenaMode, parseArenaMode>},
    {inFix | inPlan, "banks", "CHOICE", "auto (default), single or fast",
     store<&Options::banks, parseBanks>},
    {inFix | inPlan, "capacity", "BYTES",
     "The most heap bytes that may be alive at once, such as 64KiB",
     store<&Options::capacity, parseByteCount>},
    {inFix | inPlan, "entry", "NAME",
     "The entry function (default: each that is public or not called)",
     store<&Options::entry, parseFunctionName>},
    {inExplain, "all", "", "Print the whole manual of rules",
     turnOn<&Options::explainAll>},
    {inBatch | inServe, "mlir-version", "RELEASE",
     "any (default), 19, 20, 21, 22 or main",
     storeForServer<&LanguageServerOptions::mlirVersion, parseMlirVersion>},
    {inBatch, "config", "FILE", "Use this, not the nearest .mlir-memlint.json",
     store<&Options::configPath, parsePath>},
    {inCheck | inFix, "force-exclude", "",
     "Skip excluded paths even when they are named",
     turnOn<&Options::forceExclude>},
    {inCheck | inPlan | inTrace, "allow-incomplete", "",
     "Do not exit with 2 when a function is skipped",
     turnOn<&Options::allowIncomplete>},
    {inBatch, "stdin-filename", "PATH", "The file that '-' stands for",
     store<&Options::stdinName, parsePath>},
    {inBatch | inServe, "load-dialect-plugin", "FILE",
     "Load a dialect plugin, as mlir-opt does",
     addPath<&LanguageServerOptions::dialectPlugins>},
    {inBatch | inServe, "irdl-file", "FILE", "Load dialects defined in IRDL",
     addPath<&LanguageServerOptions::irdlFiles>},
    {inBatch, "color", "WHEN", "auto (default), always or never",
     store<&Options::color, parseColor>},
    {inBatch, "jobs", "N", "The cores to use (default: all)",
     store<&Options::jobs, parseJobs>, 'j'},
    {inBatch, "timeout", "SECONDS",
     "Skip a function that takes longer (default: 60)",
     store<&Options::timeoutSeconds, parseSeconds>},
    {inServe, "log", "LEVEL", "error (default), info or verbose",
     storeForServer<&LanguageServerOptions::logLevel, parseLogLevel>},
    {inServe, "pretty", "", "Indent the JSON that is sent", setPretty},
    {inServe, "input-style", "STYLE",
     "standard (default), or delimited by // -----",
     storeForServer<&LanguageServerOptions::isDelimited, parseInputStyle>},
    {inServe, "lit-test", "", "Delimited input, pretty output, verbose log",
     setLitTest},
    {inServe, "stdio", "", "Use stdin and stdout, which is the default",
     ignore},
    {inServe, "clientProcessId", "PID", "", ignore},
    {inAll, "version", "", "Print the version", turnOn<&Options::showVersion>},
    {inAll, "help", "", "Print this help", turnOn<&Options::showHelp>, 'h'},
};

/// What getopt returns for the first flag; a letter is below it.
constexpr int firstFlagCode = 256;

} // namespace

static SmallVector<const Flag *> getFlags(Command command) {
  SmallVector<const Flag *> found;
  for (const Flag &flag : flags)
    if (flag.commands & in(command))
      found.push_back(&flag);
  return found;
}

static Expected<Command> parseCommand(StringRef name) {
  for (const CommandInfo &info : commands)
    if (info.name == name)
      return info.command;
  return makeUnknownNameError(
      "command", name, map_to_vector(commands, [](const CommandInfo &info) {
        return info.name;
      }));
}

static Error describeUnknownFlag(StringRef argument,
                                 ArrayRef<const Flag *> known) {
  std::vector<std::string> names;
  for (const Flag *flag : known)
    if (!flag->help.empty())
      names.push_back(std::string("--") + flag->name);
  StringRef name = argument.split('=').first;
  if (is_contained(names, name))
    return createStringError(name + " takes no value");
  return makeUnknownNameError(
      "option", name, SmallVector<StringRef>(names.begin(), names.end()));
}

/// `argv[0]` is the program or the command.
static Error parseFlags(int argc, char **argv, Options &options) {
  SmallVector<const Flag *> known = getFlags(options.command);
  std::vector<option> table;
  // Operands come back as code 1, in order, and a missing value as ':'.
  std::string letters = "-:";
  for (auto [index, flag] : enumerate(known)) {
    bool hasValue = !flag->valueName.empty();
    table.push_back({flag->name, hasValue ? required_argument : no_argument,
                     nullptr, static_cast<int>(firstFlagCode + index)});
    if (flag->letter)
      letters += flag->letter + std::string(hasValue ? ":" : "");
  }
  table.push_back({});

  // As in LLVM's tools, one dash will do.
  optind = 0;
  while (true) {
    int at = std::max(optind, 1);
    int code =
        getopt_long_only(argc, argv, letters.c_str(), table.data(), nullptr);
    if (code == -1)
      break;
    if (code == '?')
      return describeUnknownFlag(argv[at], known);
    if (code == ':')
      return createStringError(Twine(argv[at]) + " needs a value");
    if (code == 1) {
      options.operands.emplace_back(optarg);
      continue;
    }
    const Flag *flag =
        code >= firstFlagCode
            ? known[code - firstFlagCode]
            : *find_if(known, [&](auto *each) { return each->letter == code; });
    // An abbreviation would break as soon as another flag began like it.
    StringRef written = StringRef(argv[at]).ltrim('-').split('=').first;
    if (code >= firstFlagCode && written != flag->name)
      return describeUnknownFlag(argv[at], known);
    if (Error error = flag->apply(options, optarg))
      return createStringError(Twine("--") + flag->name + ": " +
                               toString(std::move(error)));
  }
  options.operands.insert(options.operands.end(), argv + optind, argv + argc);
  return Error::success();
}

static StringRef findMisuse(const Options &options) {
  if (options.command == Command::Serve)
    return options.operands.empty() ? "" : "the command comes before options";
  if (options.command == Command::Explain)
    return "";
  if (options.operands.empty())
    return options.command == Command::Plan
               ? "name a file, or '-' for stdin"
               : "name a file, a folder, or '-' for stdin";
  if (options.command == Command::Plan && options.operands.size() > 1)
    return "plan takes one file";
  if (options.command == Command::Trace && options.operands.size() > 1)
    return "trace takes one log or one folder";
  if (options.baseline && options.newBaseline)
    return "--baseline and --write-baseline cannot be used together";
  if (options.inPlace && options.diff)
    return "-i and --diff cannot be used together";
  if (options.inPlace && is_contained(options.operands, "-"))
    return "-i cannot replace stdin";
  return "";
}

Expected<Options> parseOptions(int argc, char **argv) {
  Options options;
  bool hasCommand = argc > 1 && argv[1][0] != '-';
  if (hasCommand)
    if (Error error = parseCommand(argv[1]).moveInto(options.command))
      return error;
  if (Error error = parseFlags(argc - hasCommand, argv + hasCommand, options))
    return error;
  StringRef misuse = findMisuse(options);
  if (!misuse.empty() && !options.showHelp && !options.showVersion)
    return createStringError(misuse);
  return options;
}

bool Options::mayPlan() const {
  return command == Command::Plan || is_contained(fixes, FixId::Arena) ||
         is_contained(fixes, FixId::ProgramArena);
}

Settings Options::override(Settings settings) const {
  settings.profile = profile.value_or(settings.profile);
  settings.algorithm = algorithm.value_or(settings.algorithm);
  settings.arenaMode = arenaMode.value_or(settings.arenaMode);
  settings.mlirVersion = server.mlirVersion.value_or(settings.mlirVersion);
  settings.unsafeFixes = unsafe;
  if (capacity)
    settings.memoryBudget = *capacity;
  settings.entry = entry;
  settings.banks = banks.value_or(settings.banks);
  return settings;
}

static void printOverview(raw_ostream &os) {
  os << "Finds and repairs buffer faults in MLIR, and plans its memory.\n\n"
        "Usage: mlir-memlint COMMAND [OPTIONS] ...\n"
        "       mlir-memlint-server [OPTIONS]\n\nCommands:\n";
  for (const CommandInfo &info : commands)
    os << formatv("  {0,-16}{1}\n", (info.name + " " + info.operands).str(),
                  info.summary);
  os << "\nA PATH is a file, a folder, or '-' for stdin. 'mlir-memlint COMMAND "
        "--help'\nlists a command's options. With no command, it is a language "
        "server.\n\nServer options:\n";
}

void printHelp(Command command, raw_ostream &os) {
  if (command == Command::Serve)
    printOverview(os);
  for (const CommandInfo &info : commands)
    if (info.command == command)
      os << formatv("{0}.\n\nUsage: mlir-memlint {1} [OPTIONS] {2}\n\n"
                    "Options:\n",
                    info.summary, info.name, info.operands);
  for (const Flag *flag : getFlags(command)) {
    std::string usage =
        flag->letter ? formatv("-{0}, ", flag->letter).str() : "";
    usage += (Twine("--") + flag->name + " " + flag->valueName).str();
    if (!flag->help.empty())
      os << formatv("  {0,-28}{1}\n", usage, flag->help);
  }
  if (in(command) & (inBatch | inServe))
    os << "\nExit status: 0 if done, 1 if the IR has problems, 2 if the tool "
          "could not finish.\n";
}

} // namespace memlint::cli
