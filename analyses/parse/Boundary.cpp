#include "analyses/parse/Boundary.h"

#include "analyses/syntax/Lexer.h"

#include "mlir/IR/RegionKindInterface.h"

using namespace mlir;

namespace memlint {
namespace {

class BoundaryFinder {
public:
  BoundaryFinder(const ParsedUnit::Impl &unit, const Site &site)
      : unit(unit), site(site) {
    for (Operation &op : site.getOps())
      op.walk([&](Operation *inner) { oldOps.insert(inner); });
  }

  std::optional<Boundary> run(StringRef replacement) && {
    if (!findInputs(replacement) || !findOutputs())
      return std::nullopt;
    for (const Site::Level &level : llvm::drop_begin(site.levels))
      need(level.ops->getParentOp()->getOperands());
    for (Operation *op : {site.before.op, site.after.op})
      if (op)
        need(op->getOperands());
    return std::move(boundary);
  }

private:
  bool findInputs(StringRef replacement);
  bool findOutputs();
  void addInput(Value value);
  void need(ValueRange values) {
    for (Value value : values)
      if (!oldOps.contains(value.getDefiningOp()))
        boundary.needed.insert(value);
  }
  bool isTypedByUses(Value value) const {
    Operation *op = value.getDefiningOp();
    return unit.opaqueOps.contains(op ? op
                                      : value.getParentBlock()->getParentOp());
  }
  bool isTypedOutside(Value value) const {
    return llvm::any_of(value.getUsers(), [&](Operation *user) {
      return !oldOps.contains(user) && !unit.opaqueOps.contains(user);
    });
  }

  const ParsedUnit::Impl &unit;
  const Site &site;
  DenseSet<Operation *> oldOps;
  Boundary boundary;
};

void BoundaryFinder::addInput(Value value) {
  boundary.inputs[unit.getValueName(value)] = value;
  if (!isTypedByUses(value))
    return;
  boundary.mayMisreadErrors = true;
  if (!isTypedOutside(value))
    boundary.untypedOutside.insert(value);
}

bool BoundaryFinder::findInputs(StringRef replacement) {
  llvm::SmallDenseSet<StringRef, 16> mentions;
  Lexer lexer(replacement);
  for (Token token = lexer.next(); !token.is(TokenKind::End);
       token = lexer.next())
    if (token.is(TokenKind::Value))
      mentions.insert(token.text);
  if (mentions.empty())
    return true;

  SmallVector<Value> visible;
  for (const auto &[value, name] : unit.names.values) {
    StringRef spelling = name.range.slice(unit.text.text);
    if (!mentions.contains(spelling) || site.gap.contains(name.range))
      continue;
    Region *region = Value(value).getParentRegion();
    const Site::Level *level =
        llvm::find_if(site.levels, [&](const Site::Level &each) {
          return each.ops->getParent() == region;
        });
    if (level == site.levels.end()) {
      boundary.namesOutOfScope.insert(spelling);
      continue;
    }
    // An op's results are named before its regions, and defined after them.
    bool isAround = level + 1 != site.levels.end() &&
                    value.getDefiningOp() == level[1].ops->getParentOp();
    if (name.range.begin < site.gap.begin && !isAround) {
      visible.push_back(value);
    } else if (region->hasOneBlock() && !mayBeGraphRegion(*region)) {
      boundary.mayMisreadErrors = boundary.mayMisreadOpaqueOps = true;
    } else {
      return false;
    }
  }
  llvm::sort(visible, [&](Value lhs, Value rhs) {
    return unit.names.values.at(lhs).range < unit.names.values.at(rhs).range;
  });
  need(visible);
  for (Value value : visible)
    addInput(value);
  return true;
}

bool BoundaryFinder::findOutputs() {
  // The edit may take away the only use that gave a value its type.
  for (Operation *op : oldOps)
    if (!unit.opaqueOps.empty() && !unit.opaqueOps.contains(op))
      for (Value operand : op->getOperands())
        if (auto name = unit.names.values.find(operand);
            name != unit.names.values.end() &&
            !site.gap.contains(name->second.range) && isTypedByUses(operand) &&
            !isTypedOutside(operand))
          return false;

  for (Operation &op : site.getOps())
    for (Value result : op.getResults()) {
      Boundary::Output output{unit.getValueName(result)};
      boundary.definedNames.insert(StringRef(output.name).split('#').first);
      for (OpOperand &use : result.getUses())
        if (!oldOps.contains(use.getOwner()))
          output.uses.push_back(&use);
      if (output.uses.empty())
        continue;
      if (output.name.empty())
        return false;
      if (isTypedOutside(result))
        output.type = result.getType();
      boundary.outputs.push_back(std::move(output));
    }
  return true;
}

} // namespace

std::optional<Boundary> Boundary::find(const ParsedUnit::Impl &unit,
                                       const Site &site,
                                       StringRef replacement) {
  return BoundaryFinder(unit, site).run(replacement);
}

} // namespace memlint
