// Finds the names of a unit from the locations that MLIR's parser gives its ops
// and arguments, which costs far less than having it record them.

#include "analyses/parse/NameRanges.h"
#include "analyses/parse/RawUnit.h"

using namespace mlir;
using memlint::syntax::Statement;

namespace memlint {
namespace {

class NameLocator {
public:
  NameLocator(const RawUnit &unit, const syntax::Tree &guess)
      : unit(unit), guess(guess) {}

  std::optional<NameRanges> run(ArrayRef<Operation *> roots) &&;

private:
  bool addOp(Operation *op, const Statement &statement);
  bool addBlock(Block &block, const Statement &owner);
  std::optional<Offset> toUnit(std::optional<Offset> inAssembly) const {
    return inAssembly ? unit.assembly->text.mapBegin(*inAssembly)
                      : std::nullopt;
  }

  const RawUnit &unit;
  const syntax::Tree &guess;
  NameRanges names;
};

} // namespace

static const syntax::Block *findBlockFrom(const Statement &owner, Offset name) {
  for (const syntax::Region &region : owner.regions) {
    auto block = llvm::partition_point(region.blocks, [&](const auto &each) {
      return each.statements.empty() ? each.header.begin < name
                                     : each.statements[0].name.begin < name;
    });
    if (block != region.blocks.end() && !block->statements.empty() &&
        block->statements[0].name.begin == name)
      return &*block;
  }
  return nullptr;
}

bool NameLocator::addBlock(Block &block, const Statement &owner) {
  // An implicit argument may have borrowed the location of an operand.
  if (!owner.regions.empty())
    for (BlockArgument argument : block.getArguments())
      if (std::optional<Offset> begin =
              toUnit(unit.toAssembly(argument.getLoc())))
        if (Token name = Lexer(guess.getText(), *begin).next();
            name.is(TokenKind::Value) && owner.range.contains(name.range()))
          names.values[argument] = {name.range()};

  const syntax::Block *written = nullptr;
  size_t count = 0;
  for (Operation &op : block) {
    std::optional<Offset> name = toUnit(unit.findName(&op));
    if (!name)
      continue;
    if (!written)
      written = findBlockFrom(owner, *name);
    if (!written || count == written->statements.size() ||
        written->statements[count].name.begin != *name ||
        !addOp(&op, written->statements[count]))
      return false;
    ++count;
  }
  if (written && written->label.size() != 0)
    names.labels[&block] = written->label;
  return true;
}

bool NameLocator::addOp(Operation *op, const Statement &statement) {
  names.ops[op] = {statement.name, statement.range.begin};
  unsigned position = 0;
  for (auto [name, count] : statement.results) {
    if (count > op->getNumResults() - position)
      return false;
    for (unsigned number : llvm::seq(count))
      names.values[op->getResult(position++)] = {name, number, count > 1};
  }
  if (position != 0 && position != op->getNumResults())
    return false;
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (!addBlock(block, statement))
        return false;
  return true;
}

std::optional<NameRanges> NameLocator::run(ArrayRef<Operation *> roots) && {
  size_t statements = 0, labels = 0;
  guess.walk([&](const Statement &statement, const Statement *) {
    ++statements;
    for (const syntax::Region &region : statement.regions)
      for (const syntax::Block &block : region.blocks)
        labels += block.label.size() != 0;
  });
  names.ops.reserve(statements);
  names.values.reserve(statements);
  for (Operation *root : roots) {
    std::optional<Offset> name = toUnit(unit.findName(root));
    const Statement *statement =
        name ? guess.findPlace(*name).statement : nullptr;
    if (!statement || statement->name.begin != name || !addOp(root, *statement))
      return std::nullopt;
  }
  if (names.ops.size() != statements || names.labels.size() != labels)
    return std::nullopt;
  return std::move(names);
}

std::optional<NameRanges> NameRanges::locate(const RawUnit &unit,
                                             ArrayRef<Operation *> roots,
                                             const syntax::Tree &guess) {
  return NameLocator(unit, guess).run(roots);
}

} // namespace memlint
