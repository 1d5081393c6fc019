#include "analyses/parse/ParsedUnit.h"

#include "analyses/parse/OpaqueOps.h"
#include "analyses/parse/ParsedUnitImpl.h"
#include "analyses/syntax/Lexer.h"

using namespace mlir;

namespace memlint {

std::optional<Offset> ParsedUnit::Impl::toAssembly(SMLoc loc) const {
  StringRef buffer = getBuffer();
  if (loc.getPointer() < buffer.begin() || loc.getPointer() > buffer.end())
    return std::nullopt;
  Offset offset = loc.getPointer() - buffer.begin();
  if (!rewritten)
    return offset;
  return rewritten->mapBegin(offset).value_or(assembly->text.getText().size());
}

std::optional<Offset> ParsedUnit::Impl::toAssembly(Location location) const {
  auto position = location->findInstanceOf<FileLineColLoc>();
  if (!position || position.getFilename() != bufferName)
    return std::nullopt;
  // `SourceMgr` would search the line, which can be megabytes long.
  const char *line = sourceManager.getBufferInfo(1).getPointerForLineNumber(
      position.getLine());
  if (!line)
    return std::nullopt;
  return toAssembly(SMLoc::getFromPointer(line + position.getColumn() - 1));
}

Location ParsedUnit::Impl::makeLocation(SMLoc loc) const {
  const auto &buffer = sourceManager.getBufferInfo(1);
  unsigned line = buffer.getLineNumber(loc.getPointer());
  return FileLineColLoc::get(context.get(), bufferName, line,
                             loc.getPointer() -
                                 buffer.getPointerForLineNumber(line) + 1);
}

std::optional<Offset> ParsedUnit::Impl::findName(Operation *op) const {
  const auto *definition = state.getOpDef(op);
  return definition ? toAssembly(definition->loc.Start) : std::nullopt;
}

std::optional<TextRange> ParsedUnit::Impl::toUnit(SMRange range) const {
  StringRef buffer = getBuffer();
  const char *begin = range.Start.getPointer();
  const char *end = range.End.getPointer();
  if (begin < buffer.begin() || end > buffer.end() || end <= begin)
    return std::nullopt;
  std::optional<TextRange> mapped =
      TextRange{static_cast<Offset>(begin - buffer.begin()),
                static_cast<Offset>(end - buffer.begin())};
  if (rewritten)
    mapped = rewritten->map(*mapped);
  return mapped ? assembly->text.map(*mapped) : std::nullopt;
}

// MLIR's record of where an op ends is off by a token or more when a dialect's
// type or attribute comes last. Its starts are right, and the tree does the
// rest.
void ParsedUnit::Impl::buildTree() const {
  std::vector<std::pair<Offset, Operation *>> ops;
  for (const auto &definition : state.getOpDefs())
    if (auto first = toUnit(definition.resultGroups.empty()
                                ? definition.loc
                                : definition.resultGroups[0].definition.loc))
      ops.emplace_back(first->begin, definition.op);
  llvm::sort(ops, llvm::less_first());

  syntax::KnownStarts starts{.isComplete = true};
  llvm::append_range(starts.offsets, llvm::make_first_range(ops));
  for (const auto &block : state.getBlockDefs())
    if (auto label = toUnit(block.definition.loc);
        label && text.text.substr(label->begin).starts_with("^"))
      starts.offsets.push_back(label->begin);
  llvm::sort(starts.offsets);

  statements.reserve(ops.size());
  auto op = ops.begin();
  tree.emplace(text.text, starts)
      .walk([&](const syntax::Statement &statement, const syntax::Statement *) {
        for (; op != ops.end() && op->first <= statement.range.begin; ++op)
          if (op->first == statement.range.begin)
            statements[op->second] = &statement;
      });
}

const syntax::Tree &ParsedUnit::Impl::getTree() const {
  std::call_once(isTreeBuilt, [&] { buildTree(); });
  return *tree; // NOLINT(bugprone-unchecked-optional-access)
}

const syntax::Statement *ParsedUnit::Impl::getStatement(Operation *op) const {
  getTree();
  return statements.lookup(op);
}

namespace {

/// A value's name in the text. A result shares it with its group.
struct NameRecord {
  const AsmParserState::SMDefinition *definition = nullptr;
  unsigned number = 0;
  bool isInGroup = false;
};

} // namespace

static NameRecord findRecord(const AsmParserState &state, Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    const auto *block = state.getBlockDef(argument.getOwner());
    if (!block || argument.getArgNumber() >= block->arguments.size())
      return {};
    return {&block->arguments[argument.getArgNumber()]};
  }
  auto result = cast<OpResult>(value);
  const auto *op = state.getOpDef(result.getOwner());
  if (!op || op->resultGroups.empty())
    return {};
  const auto *next = llvm::partition_point(op->resultGroups, [&](auto &group) {
    return group.startIndex <= result.getResultNumber();
  });
  unsigned begin = next[-1].startIndex;
  unsigned end = next == op->resultGroups.end()
                     ? result.getOwner()->getNumResults()
                     : next->startIndex;
  return {&next[-1].definition, result.getResultNumber() - begin,
          end - begin > 1};
}

ParsedUnit::ParsedUnit(std::unique_ptr<Impl> impl) : impl(std::move(impl)) {}
ParsedUnit::~ParsedUnit() = default;

StringRef ParsedUnit::getText() const { return impl->text.text; }
Operation *ParsedUnit::getRoot() const { return impl->root; }
bool ParsedUnit::isVerified() const { return impl->isVerified; }
const AsmParserState &ParsedUnit::getAsmState() const { return impl->state; }

bool ParsedUnit::isOpaque(Operation *op) const {
  return impl->opaqueOps.contains(op);
}

std::optional<TextRange> ParsedUnit::getRange(SMRange range) const {
  return impl->toUnit(range);
}

const syntax::Tree &ParsedUnit::getTree() const { return impl->getTree(); }

const syntax::Statement *ParsedUnit::getStatement(Operation *op) const {
  return impl->getStatement(op);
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
  const auto *definition = impl->state.getOpDef(op);
  return definition ? getRange(definition->loc) : std::nullopt;
}

std::optional<Origin> ParsedUnit::getOrigin(Operation *op) const {
  auto found = impl->origins.find(op);
  if (found == impl->origins.end())
    return std::nullopt;
  return found->second;
}

std::optional<TextRange> ParsedUnit::getDefinitionRange(Value value) const {
  NameRecord record = findRecord(impl->state, value);
  return record.definition ? getRange(record.definition->loc) : std::nullopt;
}

std::string ParsedUnit::getValueName(Value value) const {
  std::optional<TextRange> range = getDefinitionRange(value);
  if (!range)
    return "";
  std::string name = range->slice(getText()).str();
  if (NameRecord record = findRecord(impl->state, value); record.isInGroup)
    name += "#" + std::to_string(record.number);
  return name;
}

std::vector<TextRange> ParsedUnit::getUseRanges(Value value) const {
  std::vector<TextRange> ranges;
  NameRecord record = findRecord(impl->state, value);
  if (!record.definition)
    return ranges;
  for (SMRange use : record.definition->uses) {
    std::optional<TextRange> range = getRange(use);
    if (!range)
      continue;
    unsigned number = 0;
    Token next = Lexer(getText(), range->end).next();
    if (next.is(TokenKind::Attribute) &&
        !next.getName().getAsInteger(10, number))
      range->end = next.end();
    if (number == record.number)
      ranges.push_back(*range);
  }
  llvm::sort(ranges);
  ranges.erase(llvm::unique(ranges), ranges.end());
  return ranges;
}

std::optional<TextRange> ParsedUnit::getLabelRange(Block *block) const {
  const auto *definition = impl->state.getBlockDef(block);
  std::optional<TextRange> range =
      definition ? getRange(definition->definition.loc) : std::nullopt;
  return range && getText()[range->begin] == '^' ? range : std::nullopt;
}

} // namespace memlint
