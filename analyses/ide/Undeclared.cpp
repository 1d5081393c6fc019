#include "analyses/ide/Undeclared.h"

#include "analyses/common/SyntheticDialect.h"
#include "analyses/engine/Document.h"
#include "analyses/placing/UnitAnalysis.h"
#include "analyses/symbolic/BufferFacts.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;
using mlir::Operation;

namespace memlint::ide {

static bool isUndeclared(const EffectModel &model, Operation *op) {
  if (model.isDeclared(op))
    return false;
  if (op->isRegistered())
    return model.isExternalCall(op) && !getCalleeName(op).empty();
  return op->getName().getDialectNamespace() != syntheticDialect;
}

static void addOffers(const ParsedUnit &parsed, Operation *op,
                      const std::string &name,
                      std::vector<DeclarationOffer> &offers) {
  bool isCall = op->isRegistered();
  auto add = [&](StringRef effect, unsigned position, const llvm::Twine &deed) {
    offers.push_back({llvm::formatv("Declare that {0}{1} {2}",
                                    isCall ? "@" : "", name, deed.str()),
                      isCall ? "functions" : "ops", name, effect.str(),
                      position});
  };
  auto isBuffer = [](mlir::Value value) {
    return isBufferType(value.getType());
  };
  if (llvm::any_of(op->getOperands(), isBuffer) ||
      (!isCall && llvm::none_of(op->getResults(), isBuffer)))
    add("borrows", 0, "neither keeps nor frees its buffers");
  for (auto [number, value] : llvm::enumerate(op->getOperands())) {
    if (!isBuffer(value))
      continue;
    add("frees", number, "frees " + parsed.getValueName(value));
    add("captures", number, "may keep " + parsed.getValueName(value));
  }
  for (auto [number, value] : llvm::enumerate(op->getResults())) {
    if (!isBuffer(value))
      continue;
    add("allocates", number, "allocates " + parsed.getValueName(value));
    add("lends", number, "only lends " + parsed.getValueName(value));
  }
}

std::vector<DeclarationOffer> offerDeclarations(Document &document,
                                                Offset position) {
  const SourceText &text = document.getSource().getText();
  TextRange line = text.getLineRange(text.getLine(position));
  const Unit *unit = document.getSource().findUnit(position);
  // A global may be huge, and calls nothing.
  if (!unit || unit->kind != UnitKind::Ops || unit->opName.ends_with("global"))
    return {};
  std::shared_ptr<const UnitAnalysis> analysis = document.getAnalysis(*unit);
  if (!analysis)
    return {};
  const BufferFacts &facts = analysis->getFacts();
  auto isOnLine = [&](Operation *op) {
    std::optional<TextRange> name = analysis->getUnit().getNameRange(op);
    return name && line.contains(name->shifted(unit->range.begin));
  };

  llvm::SetVector<Operation *> ops;
  for (Operation *op : facts.timeline.getOps())
    if (isUndeclared(facts.model, op) && isOnLine(op))
      ops.insert(op);
  for (const Buffer &buffer : facts.aliases.getBuffers())
    for (Operation *op : {buffer.reach.presumption.op, buffer.reach.capture})
      if (op && isUndeclared(facts.model, op) &&
          BufferFacts::isHeapAlloc(buffer) && isOnLine(buffer.op))
        ops.insert(op);

  std::vector<DeclarationOffer> offers;
  llvm::StringSet<> seen;
  for (Operation *op : ops) {
    std::string name = op->isRegistered() ? getCalleeName(op)
                                          : op->getName().getStringRef().str();
    if (seen.insert(name).second)
      addOffers(analysis->getUnit(), op, name, offers);
  }
  return offers;
}

} // namespace memlint::ide
