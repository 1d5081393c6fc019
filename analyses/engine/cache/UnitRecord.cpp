#include "analyses/engine/cache/UnitRecord.h"

#include "analyses/checks/Rules.h"
#include "analyses/engine/cache/Budget.h"
#include "analyses/engine/cache/IntendedLeaks.h"
#include "analyses/symbolic/BufferFacts.h"

#include <atomic>

using namespace llvm;
using mlir::Operation;

namespace memlint {

UnitRecord::UnitRecord(const SourceFile &source, const Unit &unit)
    : isAnalysable(unit.kind == UnitKind::Ops) {
  if (!isAnalysable)
    return;
  hasDirectives = source.hasDirectives(unit);
  mentions = source.getSymbolUses(unit);
  sort(mentions);
  mentions.erase(unique(mentions), mentions.end());
  namesOnlyBuffers = all_of(mentions, [&](StringRef name) {
    std::optional<Definition> found = source.lookupSymbol(unit.scope, name);
    return found && found->unit->opName == "memref.global";
  });
}

static bool touchesBuffer(const ParsedUnit &unit, Operation *op) {
  // The text of an opaque op may hold types and regions that its IR lacks.
  std::optional<TextRange> range = unit.getOpRange(op);
  if (range && unit.isOpaque(op) &&
      range->slice(unit.getText()).contains("memref<"))
    return true;
  auto visit = [](Operation *inner) {
    return any_of(inner->getOperandTypes(), isBufferType) ||
                   any_of(inner->getResultTypes(), isBufferType)
               ? mlir::WalkResult::interrupt()
               : mlir::WalkResult::advance();
  };
  return op->walk<mlir::WalkOrder::PreOrder>(visit).wasInterrupted();
}

/// Where to say that the dialect is unknown: at its first op that touches a
/// buffer, and that the user has not declared.
static std::optional<TextRange>
findUndeclaredUse(const UnknownDialect &dialect, const ParsedUnit *unit,
                  const Declarations &declarations) {
  if (!unit || declarations.dialects.contains(dialect.name))
    return std::nullopt;
  std::string prefix = dialect.name + ".";
  std::optional<TextRange> first;
  unit->getRoot()->walk<mlir::WalkOrder::PreOrder>([&](Operation *op) {
    std::string_view name = op->getName().getStringRef();
    if (op->isRegistered() || !name.starts_with(prefix) ||
        declarations.ops.contains(name))
      return mlir::WalkResult::advance();
    if (!touchesBuffer(*unit, op))
      return mlir::WalkResult::skip();
    first = unit->getNameRange(op).value_or(dialect.range);
    return mlir::WalkResult::interrupt();
  });
  return first;
}

void UnitRecord::recordParse(ParseResult &parsed,
                             const Declarations &declarations,
                             const SymbolUses *earlier) {
  const ParsedUnit *unit = parsed.unit.get();
  isParsed = true;
  isAnalysable &= unit && unit->isVerified();
  exceedsLimit = parsed.exceedsLimit;
  release = parsed.release;
  findings = std::move(parsed.findings);
  for (const UnknownDialect &dialect : parsed.unknownDialects)
    if (auto range = findUndeclaredUse(dialect, unit, declarations))
      unknownDialects.push_back({dialect.name, *range});
  if (!isAnalysable)
    return;

  bool keepsCalls = earlier && parsed.change && !parsed.change->mayChangeCalls;
  bool hasNoCalls = mentions.empty() || (namesOnlyBuffers && findings.empty() &&
                                         parsed.unknownDialects.empty());
  read(unit->getRoot(), /*mayNameSymbols=*/!keepsCalls && !hasNoCalls);
  if (keepsCalls)
    calls = earlier->calls;
  if (hasDirectives) {
    unit->getTree().walk([&](const syntax::Statement &statement, const auto *) {
      opRanges.push_back(statement.range);
    });
  }
}

std::shared_ptr<UnitResult> UnitRecord::findResult(ArrayRef<SummaryRef> inputs,
                                                   bool isForCallers) {
  auto isSame = [](const SummaryRef &lhs, const SummaryRef &rhs) {
    return lhs == rhs || isSameSummary(lhs, rhs);
  };
  for (const std::shared_ptr<UnitResult> &result : results)
    if (!isAnalysable || ((result->isForCallers || !isForCallers) &&
                          std::equal(inputs.begin(), inputs.end(),
                                     result->inputs.begin(), isSame)))
      return result;
  return nullptr;
}

SummaryRef UnitRecord::findInput(ArrayRef<SummaryRef> inputs,
                                 StringRef callee) const {
  auto found = lower_bound(mentions, callee);
  return found != mentions.end() && *found == callee
             ? inputs[found - mentions.begin()]
             : getUnknownSummary();
}

std::shared_ptr<UnitResult> UnitRecord::addResult(const UnitAnalysis *analysis,
                                                  ArrayRef<SummaryRef> inputs,
                                                  bool isForCallers,
                                                  const Settings &settings) {
  static std::atomic<uint64_t> lastRevision;
  UnitResult &result = *results.emplace_back(std::make_shared<UnitResult>());
  result.revision = ++lastRevision;
  result.inputs = inputs;
  // This needs no accesses, which another thread may still be reading.
  if (analysis)
    recordMemory(*analysis, settings, result);
  result.isForCallers = isForCallers;
  result.summary = !analysis || any_of(findings, isSyntaxError)
                       ? getUnknownSummary()
                   : isForCallers ? analysis->getSummary()
                                  : analysis->getFacts().getSummary();
  if (analysis) {
    // A finding that is off must not keep a suppression comment in use.
    result.findings = analysis->getFindings([&](Code code) {
      return !getRule(code).isOffByDefault || settings.getSeverity(code);
    });
    result.intendedLeaks = findIntendedLeaks(*analysis, settings.neverFreed);
    result.hostOnlyLeaks = findHostOnlyLeaks(*analysis);
    result.callBounds = recordCallBounds(*analysis);
    result.triggers = analysis->getTriggers();
    result.doubts = analysis->getDoubts();
    result.hasFree = analysis->hasFree();
  }
  return results.back();
}

Watch::Watch(const Parser &parser, UnitKey key)
    : observer(parser.getObserver()), key(key) {
  if (observer)
    observer->onBegin(key);
}

Watch::~Watch() {
  if (observer)
    observer->onEnd(key);
}

} // namespace memlint
