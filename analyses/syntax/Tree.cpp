#include "analyses/syntax/Tree.h"

#include "llvm/ADT/STLExtras.h"

namespace memlint::syntax {

/// The last of the nodes that starts at or before the offset, or null.
template <typename Nodes, typename GetBegin>
static auto *findLastFrom(const Nodes &nodes, Offset offset,
                          GetBegin getBegin) {
  auto after = llvm::partition_point(
      nodes, [&](const auto &node) { return getBegin(node) <= offset; });
  return after == nodes.begin() ? nullptr : &*std::prev(after);
}

static Offset getBegin(const Block &block) {
  return block.header.size() != 0 ? block.header.begin
                                  : block.statements.front().range.begin;
}

static const Block *findBlock(const Statement &statement, Offset offset) {
  const Region *region =
      findLastFrom(statement.regions, offset,
                   [](const Region &each) { return each.range.begin; });
  return region && offset < region->range.end
             ? findLastFrom(region->blocks, offset, getBegin)
             : nullptr;
}

Token Tree::getName(const Statement &statement) const {
  if (statement.name.size() == 0)
    return {.begin = statement.name.begin};
  return Lexer(text.take_front(statement.name.end), statement.name.begin)
      .next();
}

Place Tree::findPlace(Offset offset) const {
  Place place;
  for (const Block *block = findLastFrom(body.blocks, offset, getBegin);
       block;) {
    const Statement *found =
        findLastFrom(block->statements, offset,
                     [](const Statement &each) { return each.range.begin; });
    if (!found || found->range.end < offset)
      break;
    place = {found, found == &block->statements.front() ? nullptr : found - 1,
             found == &block->statements.back() ? nullptr : found + 1,
             place.statement};
    block = findBlock(*found, offset);
  }
  return place;
}

bool Tree::isValueAt(Offset offset) const {
  const Statement *statement = findPlace(offset).statement;
  if (!statement)
    return false;
  auto startsHere = [&](TextRange name) { return name.begin == offset; };
  const Block *block = findBlock(*statement, offset);
  return llvm::any_of(statement->values, startsHere) ||
         llvm::any_of(statement->results,
                      [&](Result result) { return startsHere(result.name); }) ||
         (block && llvm::any_of(block->arguments, startsHere));
}

static void walkRegion(
    const Region &region, const Statement *parent,
    llvm::function_ref<void(const Statement &, const Statement *)> visit) {
  for (const Block &block : region.blocks)
    for (const Statement &statement : block.statements) {
      visit(statement, parent);
      for (const Region &inner : statement.regions)
        walkRegion(inner, &statement, visit);
    }
}

void Tree::walk(llvm::function_ref<void(const Statement &, const Statement *)>
                    visit) const {
  walkRegion(body, nullptr, visit);
}

} // namespace memlint::syntax
