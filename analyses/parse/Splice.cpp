#include "analyses/parse/Splice.h"

#include "analyses/parse/RawUnit.h"
#include "analyses/syntax/Lexer.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace memlint {

/// The new ops while they still stand in the excerpt.
struct Splice::Scion {
  RawUnit &excerpt;
  NameRanges names{excerpt};
  SmallVector<Operation *> ops;
  std::vector<syntax::Statement> statements;
  /// The operands that must take each kept value, in the order of parsing.
  llvm::MapVector<Value, SmallVector<OpOperand *, 2>> inputs;
  /// One for each of the boundary's.
  SmallVector<Value> outputs;
};

Splice::Splice(ParsedUnit::Impl &unit, const Site &site,
               const Boundary &boundary, SharedText edited)
    : change(site.getChange(unit, edited.text)), unit(unit), site(site),
      boundary(boundary), edited(std::move(edited)) {}

/// Finds the ops between the neighbours, if those are read as they were.
std::optional<Splice::Scion> Splice::cut(RawUnit &excerpt) const {
  std::optional<Scion> scion(Scion{excerpt});
  auto findTwin = [&](Operation *op, Offset begin) -> Operation * {
    Operation *twin = scion->names.findOps(begin).lookup(begin);
    return twin && twin->getName() == op->getName() &&
                   twin->getNumRegions() == op->getNumRegions() &&
                   (unit.opaqueOps.contains(op) ||
                    twin->getResultTypes() == op->getResultTypes())
               ? twin
               : nullptr;
  };
  const Site::Level &level = site.levels.back();
  Operation *parent =
      findTwin(level.ops->getParentOp(), level.owner->range.begin);
  if (!parent)
    return std::nullopt;
  Region &region = parent->getRegion(level.ops->getParent()->getRegionNumber());
  bool isEntry = level.ops->isEntryBlock();
  if (!llvm::hasNItemsOrMore(region, isEntry ? 1 : 2))
    return std::nullopt;
  Block &block = *std::next(region.begin(), isEntry ? 0 : 1);

  Block::iterator begin = block.begin(), end = block.end();
  for (const Site::Neighbour *neighbour : {&site.before, &site.after}) {
    if (!neighbour->op)
      continue;
    bool isBefore = neighbour == &site.before;
    Operation *twin =
        findTwin(neighbour->op, neighbour->statement->range.begin +
                                    (isBefore ? 0 : change.growth));
    if (!twin || twin->getBlock() != &block)
      return std::nullopt;
    (isBefore ? begin : end) = std::next(twin->getIterator(), isBefore);
  }
  for (Operation &op : llvm::make_range(begin, end)) {
    // Other branches would change what dominates what, anywhere.
    if (op.getNumSuccessors() != 0)
      return std::nullopt;
    scion->ops.push_back(&op);
  }
  return scion;
}

bool Splice::readStatements(Scion &scion) const {
  TextRange gap = change.getReplacement();
  syntax::KnownStarts starts = scion.names.getStarts(gap);
  std::optional<std::vector<syntax::Statement>> statements =
      syntax::readStatements(edited.text, gap, starts);
  if (!statements || (statements->empty() && !site.before.op && !site.after.op))
    return false;
  // Text with no op of its own has become part of a neighbour, or of a header.
  SmallVector<Offset> begins;
  for (Operation *op : scion.ops)
    if (auto name = scion.names.ops.find(op); name != scion.names.ops.end())
      begins.push_back(name->second.begin);
  if (!llvm::equal(begins, *statements,
                   [](Offset begin, const syntax::Statement &statement) {
                     return begin == statement.range.begin;
                   }))
    return false;
  scion.statements = std::move(*statements);
  return true;
}

bool Splice::bindOperands(Scion &scion) const {
  DenseSet<Operation *> inside;
  SmallVector<Operation *> all;
  for (Operation *op : scion.ops)
    op->walk([&](Operation *inner) { all.push_back(inner); });
  inside.insert_range(all);
  for (Operation *op : all) {
    bool isOpaque = scion.excerpt.opaqueOps.contains(op);
    if (isOpaque && boundary.mayMisreadOpaqueOps)
      return false;
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = operand.get();
      Operation *source = value.getDefiningOp();
      if (inside.contains(source ? source
                                 : value.getParentBlock()->getParentOp()))
        continue;
      Value kept =
          boundary.inputs.lookup(scion.names.getName(value, edited.text));
      if (!kept || (!isOpaque && (kept.getType() != value.getType() ||
                                  boundary.untypedOutside.contains(kept))))
        return false;
      scion.inputs[kept].push_back(&operand);
    }
  }
  return true;
}

/// Whether text after the gap, in the site's region, may mean or define it.
bool Splice::isNamedOutside(StringRef name) const {
  const Site::Level &level = site.levels.back();
  TextRange region = change.map(level.region->range);
  TextRange gap = change.getReplacement();
  auto holdsName = [&](TextRange range) {
    std::string_view text = range.slice(edited.text);
    for (size_t at = text.find(name); at != text.npos;
         at = text.find(name, at + 1))
      if (Lexer(text, at).next().text == name)
        return true;
    return false;
  };
  // Before the gap, only a name that is not yet defined could mean it.
  bool mayLookAhead =
      !level.ops->getParent()->hasOneBlock() || !unit.opaqueOps.empty();
  return holdsName({gap.end, region.end}) ||
         (mayLookAhead && holdsName({region.begin, gap.begin}));
}

bool Splice::bindOutputs(Scion &scion) const {
  llvm::StringMap<Value> results;
  for (Operation *op : scion.ops)
    for (Value result : op->getResults()) {
      std::string name = scion.names.getName(result, edited.text);
      StringRef group = StringRef(name).split('#').first;
      if (!name.empty() && !boundary.definedNames.contains(group) &&
          isNamedOutside(group))
        return false;
      results[name] = result;
    }
  for (const Boundary::Output &output : boundary.outputs) {
    Value result = results.lookup(output.name);
    if (!result || (output.type && output.type != result.getType()))
      return false;
    scion.outputs.push_back(result);
  }
  return true;
}

/// Keeps a constant whose value alone is new, so that facts about it can stay.
bool Splice::retune(Scion &scion) {
  if (isBegun || scion.ops.size() != 1 ||
      !llvm::hasSingleElement(site.getOps()))
    return false;
  Operation *kept = &*site.getOps().begin(), *twin = scion.ops.front();
  if (!isRealConstant(kept) || kept->getName() != twin->getName() ||
      kept->getResultTypes() != twin->getResultTypes() ||
      unit.getValueName(kept->getResult(0)) !=
          scion.names.getName(twin->getResult(0), edited.text))
    return false;
  kept->setAttrs(twin->getAttrDictionary());
  kept->setLoc(twin->getLoc());
  unit.names.follow(change);
  unit.names.ops[kept] = scion.names.ops.lookup(twin);
  unit.names.values[kept->getResult(0)] =
      scion.names.values.lookup(twin->getResult(0));
  unit.origins.erase(kept);
  if (auto origin = scion.excerpt.origins.find(twin);
      origin != scion.excerpt.origins.end())
    unit.origins[kept] = origin->second;
  newOps = {kept};
  opChange.retuned = {kept};
  return true;
}

/// MLIR's parser makes an op after all that stands before its end.
bool Splice::isParsedLater(Operation *op) const {
  for (; op; op = op->getParentOp())
    if (auto name = unit.names.ops.find(op); name != unit.names.ops.end())
      return name->second.begin >= change.getReplacement().end ||
             op->isAncestor(site.levels.back().ops->getParentOp());
  return false;
}

void Splice::replace(Scion &scion) {
  Block *block = site.levels.back().ops;
  Block::iterator place = site.getOps().end();
  auto oldOps = llvm::to_vector(llvm::make_pointer_range(site.getOps()));
  for (Operation *op : oldOps)
    opChange.noteAddedOrRemoved(op, oldOps);
  for (Operation *op : oldOps) {
    unit.names.forget(op);
    op->walk([&](Operation *inner) {
      unit.origins.erase(inner);
      unit.opaqueOps.erase(inner);
    });
    op->dropAllReferences();
  }
  if (!isBegun)
    unit.names.follow(change);

  for (Operation *op : scion.ops) {
    op->moveBefore(block, place);
    unit.names.copy(scion.names, op);
    op->walk([&](Operation *inner) {
      if (auto origin = scion.excerpt.origins.find(inner);
          origin != scion.excerpt.origins.end())
        unit.origins[inner] = origin->second;
      if (scion.excerpt.opaqueOps.contains(inner))
        unit.opaqueOps.insert(inner);
    });
  }
  scion.excerpt.module->getOperation()->dropAllReferences();

  // Analyses follow the lists of uses, so those must be as a parse of the whole
  // unit leaves them: the latest first. Setting a use moves it to the front.
  auto setAll = [](auto &&uses, Value value) {
    for (OpOperand *use : uses)
      use->set(value);
  };
  for (auto &[kept, uses] : scion.inputs) {
    SmallVector<OpOperand *> later;
    for (OpOperand &use : kept.getUses()) {
      if (!isParsedLater(use.getOwner()))
        break;
      later.push_back(&use);
    }
    setAll(uses, kept);
    setAll(llvm::reverse(later), kept);
  }
  for (auto [output, value] : llvm::zip(boundary.outputs, scion.outputs))
    setAll(llvm::reverse(output.uses), value);
  for (Operation *op : oldOps)
    op->erase();
  newOps = scion.ops;
  for (Operation *op : newOps)
    opChange.noteAddedOrRemoved(op, newOps);
  // The constant that an earlier reading has retuned is gone.
  if (!std::exchange(opChange.retuned, {}).empty())
    opChange.extent = OpChange::Extent::Anything;
}

bool Splice::take(RawUnit &excerpt) {
  std::optional<Scion> scion = cut(excerpt);
  if (!scion || !readStatements(*scion) || !bindOperands(*scion) ||
      !bindOutputs(*scion))
    return false;
  if (!retune(*scion))
    replace(*scion);
  statements = std::move(scion->statements);
  isBegun = true;
  return true;
}

OpChange Splice::finish() {
  // A later excerpt would take these for places in its own text.
  for (Operation *op : newOps)
    op->walk([](Operation *inner) {
      Location nowhere = UnknownLoc::get(inner->getContext());
      inner->setLoc(nowhere);
      for (Region &region : inner->getRegions())
        for (Block &block : region)
          for (BlockArgument argument : block.getArguments())
            argument.setLoc(nowhere);
    });
  unit.getTree().replace(edited.text, change, *site.levels.back().block,
                         std::move(statements));
  unit.text = edited;
  return std::move(opChange);
}

} // namespace memlint
