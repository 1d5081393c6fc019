#include "analyses/buffers/UnitAnalysis.h"

#include "analyses/buffers/BufferFacts.h"
#include "analyses/buffers/CallSummary.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace memlint {

bool isSameSummary(const SummaryRef &lhs, const SummaryRef &rhs) {
  return lhs == rhs || (lhs && rhs && *lhs == *rhs);
}

SummaryRef getUnknownSummary() {
  static const SummaryRef summary =
      std::make_shared<CallSummary>(CallSummary{.isUnknown = true});
  return summary;
}

SummaryRef getInitialSummary() {
  static const SummaryRef summary = std::make_shared<CallSummary>();
  return summary;
}

SummaryRef dropLatentFaults(const SummaryRef &summary) {
  if (!summary || summary->latentFaults.empty())
    return summary;
  auto copy = std::make_shared<CallSummary>(*summary);
  copy->latentFaults.clear();
  return copy;
}

static bool mayRunConcurrently(Operation *op, Operation *root) {
  if (!hasRole(op, Role::Call))
    return true;
  for (op = op->getParentOp(); op && op != root; op = op->getParentOp())
    if (getRegionKind(op) >= RegionKind::Parallel)
      return true;
  return false;
}

std::vector<CallEdge> collectCallEdges(const ParsedUnit &unit) {
  llvm::MapVector<Attribute, CallEdge> edges;
  Operation *root = unit.getRoot();
  bool suspends = false;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    suspends |= hasRole(op, Role::Suspend);
    // Only these can name a function; the rest have attributes of no interest.
    bool isCall = isa<CallOpInterface>(op);
    if ((op->isRegistered() && !isCall && !isa<SymbolUserOpInterface>(op) &&
         !isDeviceOp(op)) ||
        hasRole(op, Role::GetGlobal))
      return;
    auto add = [&](SymbolRefAttr symbol) {
      CallEdge &edge = edges[symbol];
      edge.callee = getSymbolPath(symbol);
      edge.isConcurrent |= isCall && mayRunConcurrently(op, root);
      edge.isAddressTaken |= !isCall;
      return WalkResult::skip();
    };
    NamedAttrList attributes(op->getRawDictionaryAttrs());
    if (op->isRegistered())
      op->getName().populateInherentAttrs(op, attributes);
    else if (Attribute properties = op->getPropertiesAsAttribute())
      properties.walk<WalkOrder::PreOrder>(add);
    for (NamedAttribute attribute : attributes)
      attribute.getValue().walk<WalkOrder::PreOrder>(add);
  });
  std::vector<CallEdge> found;
  llvm::append_range(found, llvm::make_second_range(edges));
  for (CallEdge &edge : found)
    edge.isConcurrent |= suspends;
  return found;
}

UnitAnalysis::UnitAnalysis(std::shared_ptr<const ParsedUnit> parsed,
                           SummaryLookup summaries,
                           const Declarations &declarations)
    : unit(std::move(parsed)),
      facts(std::make_unique<BufferFacts>(*unit, summaries, declarations)) {}

UnitAnalysis::~UnitAnalysis() = default;

SummaryRef UnitAnalysis::getSummary() const { return facts->ownership.summary; }

bool UnitAnalysis::hasFree() const {
  return !facts->aliases.getFrees().empty();
}

bool UnitAnalysis::allocates() const {
  return llvm::any_of(facts->aliases.getBuffers(), BufferFacts::isHeapAlloc);
}

const Triggers &UnitAnalysis::getTriggers() const {
  return facts->ownership.triggers;
}

unsigned UnitAnalysis::countDoubts() const {
  return facts->ownership.doubts.size();
}

} // namespace memlint
