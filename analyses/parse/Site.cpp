#include "analyses/parse/Site.h"

using namespace mlir;
using memlint::syntax::Statement;

namespace memlint {

static TextRange getBody(const syntax::Region &region,
                         const syntax::Block &block) {
  return {getBodyBegin(region, block), &block == &region.blocks.back()
                                           ? region.range.end - 1
                                           : (&block + 1)->header.begin};
}

static std::optional<Site::Level> findLevel(const ParsedUnit::Impl &unit,
                                            const Statement &owner,
                                            TextRange touched) {
  for (const syntax::Region &region : owner.regions)
    for (const syntax::Block &block : region.blocks) {
      if (block.statements.empty() || !getBody(region, block).contains(touched))
        continue;
      Operation *first = unit.names.findOp(block.statements[0].range.begin);
      Operation *parent = first ? first->getParentOp() : nullptr;
      // Unknown syntax decides how the names in its regions are read.
      if (!parent || unit.opaqueOps.contains(parent) ||
          parent != unit.names.findOp(owner.range.begin) ||
          (parent != unit.root &&
           parent->hasTrait<OpTrait::IsIsolatedFromAbove>()))
        return std::nullopt;
      return Site::Level{&owner, &region, &block, first->getBlock()};
    }
  return std::nullopt;
}

std::optional<Site> Site::find(const ParsedUnit::Impl &unit,
                               TextRange touched) {
  Site site;
  ArrayRef<Statement> all, run;
  if (const Statement *root = unit.getTree().findPlace(0).statement)
    run = *root;
  while (run.size() == 1) {
    std::optional<Level> level = findLevel(unit, run.front(), touched);
    if (!level)
      break;
    site.levels.push_back(*level);
    all = level->block->statements;
    run = {llvm::partition_point(all,
                                 [&](const Statement &each) {
                                   return each.range.end <= touched.begin;
                                 }),
           llvm::partition_point(all, [&](const Statement &each) {
             return each.range.begin < touched.end;
           })};
  }
  if (site.levels.empty())
    return std::nullopt;

  const Level &level = site.levels.back();
  auto take = [&](Neighbour &neighbour, const Statement *statement) {
    neighbour = {statement, unit.names.findOp(statement->range.begin)};
    return neighbour.op && neighbour.op->getBlock() == level.ops;
  };
  site.gap = getBody(*level.region, *level.block);
  if (run.begin() != all.begin()) {
    if (!take(site.before, run.begin() - 1))
      return std::nullopt;
    site.gap.begin = site.before.statement->range.end;
  }
  if (run.end() != all.end()) {
    if (!take(site.after, run.end()))
      return std::nullopt;
    site.gap.end = site.after.statement->range.begin;
  } else if (level.block != &level.region->blocks.back()) {
    return std::nullopt;
  }
  return site;
}

llvm::iterator_range<Block::iterator> Site::getOps() const {
  Block *block = levels.back().ops;
  return {before.op ? std::next(before.op->getIterator()) : block->begin(),
          after.op ? after.op->getIterator() : block->end()};
}

TextRange Site::getWiderRange() const {
  if (!before.op && !after.op)
    return levels.back().owner->range;
  return {before.op ? before.statement->range.begin : gap.begin,
          after.op ? after.statement->range.end : gap.end};
}

} // namespace memlint
