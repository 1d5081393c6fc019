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

namespace {

/// A level as the syntax alone tells it, with the statements that are touched.
struct Candidate {
  Site::Level level;
  ArrayRef<Statement> run;
  const Statement *before, *after;
};

} // namespace

static std::optional<Candidate> findCandidate(const Statement &owner,
                                              TextRange touched) {
  for (const syntax::Region &region : owner.regions)
    for (const syntax::Block &block : region.blocks) {
      ArrayRef<Statement> all = block.statements;
      if (all.empty() || !getBody(region, block).contains(touched))
        continue;
      const Statement *begin =
          llvm::partition_point(all, [&](const Statement &each) {
            return each.range.end <= touched.begin;
          });
      const Statement *end =
          llvm::partition_point(all, [&](const Statement &each) {
            return each.range.begin < touched.end;
          });
      return Candidate{{&owner, &region, &block},
                       {begin, end},
                       begin == all.begin() ? nullptr : begin - 1,
                       end == all.end() ? nullptr : end};
    }
  return std::nullopt;
}

std::optional<Site> Site::find(const ParsedUnit::Impl &unit,
                               TextRange touched) {
  SmallVector<Candidate> candidates;
  SmallVector<Offset> begins;
  for (const Statement *owner = unit.getTree().findPlace(0).statement; owner;) {
    std::optional<Candidate> inner = findCandidate(*owner, touched);
    if (!inner)
      break;
    for (const Statement *each : {owner, inner->before, inner->after,
                                  inner->level.block->statements.data()})
      if (each)
        begins.push_back(each->range.begin);
    owner = inner->run.size() == 1 ? inner->run.data() : nullptr;
    candidates.push_back(*inner);
  }
  NameRanges::OpsByBegin ops = unit.names.findOps(begins);
  auto getOp = [&](const Statement *statement) {
    return statement ? ops.lookup(statement->range.begin) : nullptr;
  };

  Site site;
  for (Candidate &candidate : candidates) {
    Operation *owner = getOp(candidate.level.owner);
    Operation *first = getOp(candidate.level.block->statements.data());
    // Unknown syntax decides how the names in its regions are read.
    if (!first || first->getParentOp() != owner ||
        unit.opaqueOps.contains(owner) ||
        (owner != unit.root && owner->hasTrait<OpTrait::IsIsolatedFromAbove>()))
      break;
    candidate.level.ops = first->getBlock();
    site.levels.push_back(candidate.level);
  }
  if (site.levels.empty())
    return std::nullopt;

  const auto &[level, run, before, after] = candidates[site.levels.size() - 1];
  site.before = {before, getOp(before)};
  site.after = {after, getOp(after)};
  for (Neighbour neighbour : {site.before, site.after})
    if (neighbour.statement &&
        (!neighbour.op || neighbour.op->getBlock() != level.ops))
      return std::nullopt;
  if (!after && level.block != &level.region->blocks.back())
    return std::nullopt;
  TextRange body = getBody(*level.region, *level.block);
  site.gap = {before ? before->range.end : body.begin,
              after ? after->range.begin : body.end};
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
