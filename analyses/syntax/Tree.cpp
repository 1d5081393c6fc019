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

namespace {

struct Replacement {
  void apply(Region &region);
  void apply(Statement &statement);
  void shift(TextRange &range) const { range = change.map(range); }

  TextChange change;
  const Block &changed;
  std::vector<Statement> added;
};

} // namespace

void Replacement::apply(Statement &statement) {
  shift(statement.range);
  shift(statement.name);
  statement.endBeforeLoc = change.mapEnd(statement.endBeforeLoc);
  for (auto *offset : {&statement.locBegin, &statement.unclosedBracket})
    if (*offset)
      *offset = change.mapBegin(**offset);
  for (Result &result : statement.results)
    shift(result.name);
  for (TextRange &name : statement.values)
    shift(name);
  for (TextRange &name : statement.successors)
    shift(name);
  for (Region &region : statement.regions)
    apply(region);
}

void Replacement::apply(Region &region) {
  shift(region.range);
  for (Block &block : region.blocks) {
    shift(block.label);
    shift(block.header);
    for (TextRange &name : block.arguments)
      shift(name);
    std::vector<Statement> &all = block.statements;
    auto next = llvm::partition_point(all, [&](const Statement &each) {
      return each.range.end <= change.replaced.begin;
    });
    if (&block == &changed) {
      next = all.erase(next, std::partition_point(next, all.end(),
                                                  [&](const Statement &each) {
                                                    return each.range.begin <
                                                           change.replaced.end;
                                                  }));
      next = all.insert(next, std::make_move_iterator(added.begin()),
                        std::make_move_iterator(added.end())) +
             std::ssize(added);
    }
    for (; next != all.end(); ++next)
      apply(*next);
  }
}

void Tree::replace(llvm::StringRef newText, TextChange change,
                   const Block &block, std::vector<Statement> added) {
  assert(aliases.empty() && "their names point into the old text");
  text = newText;
  Replacement{change, block, std::move(added)}.apply(body);
  body.range = {0, static_cast<Offset>(text.size())};
}

} // namespace memlint::syntax
