#include "analyses/parse/ParsedUnit.h"

#include "analyses/parse/ParsedUnitImpl.h"
#include "analyses/parse/RawUnit.h"
#include "analyses/syntax/Lexer.h"

using namespace mlir;

namespace memlint {

ParsedUnit::Impl::Impl(RawUnit &raw, Operation *root, bool isVerified,
                       NameRanges names, std::unique_ptr<syntax::Tree> tree)
    : context(raw.context), text(raw.text), module(std::move(raw.module)),
      root(root), isVerified(isVerified), names(std::move(names)),
      origins(std::move(raw.origins)), opaqueOps(std::move(raw.opaqueOps)),
      tree(std::move(tree)) {}

// MLIR's record of where an op ends is off by a token or more when a dialect's
// type or attribute comes last. Its starts are right, and the tree does the
// rest.
syntax::Tree &ParsedUnit::Impl::getTree() const {
  std::call_once(isTreeBuilt, [&] {
    if (!tree)
      tree = std::make_unique<syntax::Tree>(
          text.text, names.getStarts({0, Offset(text.text.size())}));
  });
  return *tree;
}

template <typename Map>
static std::optional<typename Map::mapped_type>
lookUp(const Map &map, typename Map::key_type key) {
  auto found = map.find(key);
  return found == map.end() ? std::nullopt : std::optional(found->second);
}

ParsedUnit::ParsedUnit(std::unique_ptr<Impl> impl) : impl(std::move(impl)) {}
ParsedUnit::~ParsedUnit() = default;

StringRef ParsedUnit::getText() const { return impl->text.text; }
Operation *ParsedUnit::getRoot() const { return impl->root; }
bool ParsedUnit::isVerified() const { return impl->isVerified; }

bool ParsedUnit::isOpaque(Operation *op) const {
  return impl->opaqueOps.contains(op);
}

const syntax::Tree &ParsedUnit::getTree() const { return impl->getTree(); }

const syntax::Statement *ParsedUnit::getStatement(Operation *op) const {
  auto name = lookUp(impl->names.ops, op);
  const syntax::Statement *statement =
      name ? getTree().findPlace(name->begin).statement : nullptr;
  return statement && statement->range.begin == name->begin ? statement
                                                            : nullptr;
}

std::optional<TextRange> ParsedUnit::getOpRange(Operation *op) const {
  const syntax::Statement *statement = getStatement(op);
  return statement ? std::optional(statement->range) : std::nullopt;
}

std::optional<TextRange> ParsedUnit::getLocRange(Operation *op) const {
  const syntax::Statement *statement = getStatement(op);
  if (!statement || !statement->locBegin)
    return std::nullopt;
  return TextRange{*statement->locBegin, statement->range.end};
}

std::optional<TextRange> ParsedUnit::getNameRange(Operation *op) const {
  auto name = lookUp(impl->names.ops, op);
  return name ? std::optional(name->range) : std::nullopt;
}

std::optional<Origin> ParsedUnit::getOrigin(Operation *op) const {
  return lookUp(impl->origins, op);
}

std::optional<TextRange> ParsedUnit::getDefinitionRange(Value value) const {
  auto name = lookUp(impl->names.values, value);
  return name ? std::optional(name->range) : std::nullopt;
}

std::string ParsedUnit::getValueName(Value value) const {
  return impl->getValueName(value);
}

SmallVector<Value, 1> ParsedUnit::findValuesNamedAt(Offset offset) const {
  // The regions of an op may each have an argument for one name.
  auto getOrder = [](Value value) {
    auto result = dyn_cast<OpResult>(value);
    return result ? result.getResultNumber()
                  : value.getParentRegion()->getRegionNumber();
  };
  SmallVector<Value, 1> values;
  for (const auto &[value, name] : impl->names.values)
    if (name.range.begin == offset)
      values.push_back(value);
  llvm::sort(values, [&](Value lhs, Value rhs) {
    return getOrder(lhs) < getOrder(rhs);
  });
  if (!values.empty() && isa<BlockArgument>(values.front()))
    values.truncate(1);
  return values;
}

Block *ParsedUnit::findBlockNamedAt(Offset offset) const {
  for (auto [block, label] : impl->names.labels)
    if (label.begin == offset)
      return block;
  return nullptr;
}

Operation *ParsedUnit::findOpNamedAt(Offset offset) const {
  Operation *found = nullptr;
  for (const auto &[op, name] : impl->names.ops)
    if (name.range.touches({offset, offset}) &&
        (!found || name.range < impl->names.ops.at(found).range))
      found = op;
  return found;
}

std::vector<TextRange> ParsedUnit::getUseRanges(Value value) const {
  std::vector<TextRange> ranges;
  auto name = lookUp(impl->names.values, value);
  if (!name)
    return ranges;
  SmallPtrSet<const syntax::Statement *, 8> statements;
  for (Operation *user : value.getUsers()) {
    const syntax::Statement *statement = getStatement(user);
    if (!statement || !statements.insert(statement).second)
      continue;
    for (TextRange use : statement->values) {
      if (use.slice(getText()) != name->range.slice(getText()) ||
          definesArgument(user, use))
        continue;
      unsigned number = 0;
      Token next = Lexer(getText(), use.end).next();
      if (next.is(TokenKind::Attribute) &&
          !next.getName().getAsInteger(10, number))
        use.end = next.end();
      if (number == name->number)
        ranges.push_back(use);
    }
  }
  llvm::sort(ranges);
  return ranges;
}

bool ParsedUnit::definesArgument(Operation *op, TextRange name) const {
  // Unknown syntax may mean the name both ways.
  return !isOpaque(op) && llvm::any_of(op->getRegions(), [&](Region &region) {
    return llvm::any_of(region.getArguments(), [&](Value argument) {
      return getDefinitionRange(argument) == name;
    });
  });
}

std::optional<TextRange> ParsedUnit::getLabelRange(Block *block) const {
  return lookUp(impl->names.labels, block);
}

} // namespace memlint
