#include "analyses/checks/ModuleAnalysis.h"

#include "analyses/model/CallGraph.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace memlint {

static void collectRoots(Operation *module, std::vector<Operation *> &roots) {
  for (Operation &op : module->getRegion(0).getOps()) {
    if (op.hasTrait<OpTrait::SymbolTable>())
      collectRoots(&op, roots);
    else
      roots.push_back(&op);
  }
}

static SymbolUses readUses(Operation *root) {
  SymbolUses uses;
  uses.read(root);
  for (const CallEdge &edge : uses.calls)
    uses.mentions.push_back(edge.callee);
  llvm::sort(uses.mentions);
  return uses;
}

void analyseModule(
    Operation *module, const Declarations &declarations,
    const NameValue &nameValue,
    function_ref<void(const Analysis &, ArrayRef<Remark>)> consume) {
  std::vector<Operation *> roots;
  collectRoots(module, roots);
  DenseMap<Operation *, unsigned> positions;
  std::vector<SymbolUses> uses;
  for (Operation *root : roots) {
    positions[root] = uses.size();
    uses.push_back(readUses(root));
  }

  SymbolTableCollection tables;
  auto resolve = [&](unsigned from, StringRef path) -> std::optional<unsigned> {
    Operation *op = roots[from]->getParentOp();
    for (StringRef part : llvm::split(path, "::"))
      op = op && op->hasTrait<OpTrait::SymbolTable>()
               ? tables.getSymbolTable(op).lookup(part)
               : nullptr;
    auto found = positions.find(op);
    return found == positions.end() ? std::nullopt
                                    : std::optional(found->second);
  };
  auto records = llvm::make_pointer_range(uses);
  CallGraph graph({records.begin(), records.end()}, resolve);

  std::vector<SummaryRef> summaries(roots.size());
  std::vector<std::unique_ptr<Analysis>> analyses(roots.size());
  for (const CallGraph::Component &component : graph.getComponents()) {
    CallGraph::settle(component, summaries, [&](unsigned unit) {
      auto lookUp = [&](StringRef callee) {
        std::optional<unsigned> target = resolve(unit, callee);
        return target ? summaries[*target] : getUnknownSummary();
      };
      analyses[unit] = std::make_unique<Analysis>(roots[unit], lookUp,
                                                  declarations, nameValue);
      return analyses[unit]->getSummary();
    });
  }

  std::vector<uint64_t> live =
      graph.findLiveFaults([&](unsigned unit) -> const Triggers & {
        return analyses[unit]->facts.ownership.triggers;
      });
  for (auto [analysis, liveFaults] : llvm::zip(analyses, live)) {
    std::vector<Remark> remarks = analysis->runRules();
    llvm::erase_if(remarks, [&](const Remark &remark) {
      return remark.latent && !(liveFaults >> *remark.latent & 1);
    });
    consume(*analysis, remarks);
  }
}

} // namespace memlint
