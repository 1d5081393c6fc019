#include "server/cli/Explain.h"

#include "analyses/checks/Rules.h"
#include "server/cli/Terminal.h"
#include "server/config/Config.h"
#include "server/config/Names.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace memlint::cli {

static StringRef getKind(const Fix &fix) {
  return fix.isGuess ? "repair" : fix.isRepair ? "safe repair" : "refactoring";
}

static StringRef getDefaultSeverity(const Rule &rule) {
  return rule.isOffByDefault ? "off" : getSeverityName(rule.severity);
}

static void printRule(const Rule &rule) {
  outs() << formatv("## {0}\n\n{1}\n\nSeverity: {2}", rule.name, rule.summary,
                    getDefaultSeverity(rule));
  if (rule.strictSeverity != rule.severity)
    outs() << formatv(" ({0} under the `strict` profile)",
                      getSeverityName(rule.strictSeverity));
  outs() << ".\n\n" << rule.explanation.trim() << "\n";
}

static void printFix(const Fix &fix) {
  outs() << formatv("## {0}\n\n{1}\n\nThis fix is a {2}. `mlir-memlint fix "
                    "--apply {0}` runs it{3}.\n",
                    fix.name, fix.summary, getKind(fix),
                    fix.isGuess
                        ? ", and plain `fix` does not, since it is not safe"
                    : fix.isRepair ? ", and so does plain `fix`"
                                   : "");
}

static void printList() {
  const char *row = "  {0,-22}{1,-13}{2}\n";
  outs() << "Diagnostics:\n";
  for (const Rule *rule : getRules())
    outs() << formatv(row, rule->name, getDefaultSeverity(*rule),
                      rule->summary);
  outs() << "\nFixes:\n";
  for (const Fix *fix : getFixes())
    outs() << formatv(row, fix->name, getKind(*fix), fix->summary);
}

static void printManual() {
  outs() << "<!-- Made by `mlir-memlint explain --all > docs/rules.md`. The "
            "text is in analyses/checks. -->\n\n# Rules\n\n"
            "An error or a warning means that the program is wrong, and makes "
            "`check` exit\nwith status 1. `mlir-memlint explain CODE` prints "
            "one section of this page.\n\n"
            "| Code | Severity | Meaning |\n|---|---|---|\n";
  for (const Rule *rule : getRules())
    outs() << formatv("| [`{0}`](#{0}) | {1} | {2} |\n", rule->name,
                      getDefaultSeverity(*rule), rule->summary);
  for (const Rule *rule : getRules()) {
    outs() << "\n";
    printRule(*rule);
  }
}

static Error explain(StringRef name) {
  if (const Rule *rule = findRule(name)) {
    printRule(*rule);
    return Error::success();
  }
  if (const Fix *fix = findFix(name)) {
    printFix(*fix);
    return Error::success();
  }
  SmallVector<StringRef> names;
  for (const Rule *rule : getRules())
    names.push_back(rule->name);
  for (const Fix *fix : getFixes())
    names.push_back(fix->name);
  return makeUnknownNameError("code", name, names);
}

Status runExplain(const Options &options) {
  if (options.explainAll)
    printManual();
  else if (options.operands.empty())
    printList();
  for (auto [index, name] : enumerate(options.operands)) {
    outs() << (index > 0 ? "\n" : "");
    if (Error error = explain(name)) {
      errs() << formatError(toString(std::move(error)));
      return Status::Failed;
    }
  }
  return Status::Done;
}

} // namespace memlint::cli
