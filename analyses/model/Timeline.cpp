#include "analyses/model/Timeline.h"

#include "analyses/ops/Indexing.h"
#include "analyses/ops/OpChange.h"

#include "mlir/Analysis/CFGLoopInfo.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/PostOrderIterator.h"

using namespace mlir;

namespace memlint {

/// A region's blocks in reverse post order, by the header of their innermost
/// cycle. A header is listed under the cycle around its own.
struct Timeline::Cycles {
  Region *region = nullptr;
  DenseMap<Block *, SmallVector<Block *>> members;
  DenseSet<Block *> headers;
};

Timeline::Timeline(Operation *root) : root(root) {
  for (Region &region : root->getRegions())
    visit(region, {});
  spans[root] = {0, now()};
}

const Span *Timeline::findSpan(Operation *op) const {
  for (; op; op = op->getNextNode()) {
    if (auto found = spans.find(op); found != spans.end())
      return &found->second;
    if (!isIdle(op))
      break;
  }
  return nullptr;
}

Loop &Timeline::openLoop(BlockInfo &around) {
  Loop &loop = loops.emplace_back();
  loop.span.begin = now();
  loop.parent = around.loop;
  around.loop = &loop;
  return loop;
}

void Timeline::visit(Operation *op, BlockInfo around) {
  Time begin = now();
  Loop *loop = nullptr;
  if (op->getNumRegions() != 0) {
    RegionKind kind = getRegionKind(op);
    if (kind != RegionKind::Branch && kind != RegionKind::Scope) {
      loop = &openLoop(around);
      loop->op = op;
      loop->isSequential = kind == RegionKind::For || kind == RegionKind::While;
    }
    if (kind == RegionKind::Detached || kind == RegionKind::Unknown)
      around.detachedParent = op;
  }
  ops.push_back(op);
  Role role = getRole(op);
  roles.set(size_t(role));
  if (role == Role::None && restoresStack(op))
    stackRestores.push_back(begin);
  for (Region &region : op->getRegions())
    visit(region, around);
  spans[op] = {begin, now() - 1};
  if (loop)
    loop->span.end = now() - 1;
}

void Timeline::visit(Block *block, BlockInfo around) {
  Time begin = now();
  for (Operation &op : *block)
    if (!isIdle(&op))
      visit(&op, around);
  around.span = {begin, block->empty() ? begin : now() - 1};
  blocks[block] = around;
}

void Timeline::visit(Cycles &cycles, Block *header, BlockInfo around) {
  for (Block *block : cycles.members.lookup(header)) {
    orders[cycles.region].push_back(block);
    if (!cycles.headers.contains(block)) {
      visit(block, around);
      continue;
    }
    BlockInfo inside = around;
    Loop &loop = openLoop(inside);
    loop.header = block;
    visit(block, inside);
    visit(cycles, block, inside);
    loop.span.end = now() - 1;
  }
}

void Timeline::visit(Region &region, BlockInfo around) {
  if (region.empty())
    return;
  if (region.hasOneBlock())
    return visit(&region.front(), around);

  DominanceInfo dominance;
  auto &tree = dominance.getDomTree(&region);
  CFGLoopInfo loopInfo(tree);
  Cycles cycles;
  cycles.region = &region;
  DenseSet<Block *> seen;
  for (Block *block :
       llvm::ReversePostOrderTraversal<Block *>(&region.front())) {
    seen.insert(block);
    for (Block *next : block->getSuccessors())
      if (seen.contains(next) && !tree.dominates(next, block))
        irreducible.insert(&region);
    CFGLoop *cycle = loopInfo.getLoopFor(block);
    if (cycle && cycle->getHeader() == block) {
      cycles.headers.insert(block);
      cycle = cycle->getParentLoop();
    }
    cycles.members[cycle ? cycle->getHeader() : nullptr].push_back(block);
  }
  if (!isIrreducible(region))
    return visit(cycles, nullptr, around);

  // Any block but the entry may repeat.
  auto &outermost = cycles.members[nullptr];
  outermost.erase(outermost.begin());
  orders[&region].push_back(&region.front());
  visit(&region.front(), around);
  Loop &loop = openLoop(around);
  visit(cycles, nullptr, around);
  loop.span.end = now() - 1;
}

bool Timeline::restoresStackIn(Span span) const {
  auto next = llvm::lower_bound(stackRestores, span.begin);
  return next != stackRestores.end() && *next <= span.end;
}

Time Timeline::getTime(Value value) const {
  if (Operation *op = value.getDefiningOp())
    return getSpan(op).end;
  Block *block = value.getParentBlock();
  if (block->isEntryBlock() && block->getParent()->getRegionNumber() == 0)
    return getSpan(block->getParentOp()).begin;
  if (isIrreducible(*block->getParent()))
    return getSpan(&block->getParent()->front()).end;
  return getSpan(block).begin;
}

ArrayRef<Block *> Timeline::getOrder(Region &region) const {
  return orders.at(&region);
}

Operation *Timeline::getConcurrentParent(Block *block) const {
  for (const Loop *loop = getLoop(block); loop; loop = loop->parent)
    if (!loop->isSequential)
      return loop->op;
  return nullptr;
}

Span Timeline::widen(Operation *op, Time since) const {
  Span span = getSpan(op);
  for (const Loop *loop = getLoop(op->getBlock());
       loop && !loop->span.contains(since); loop = loop->parent)
    span = loop->span;
  return span;
}

} // namespace memlint
