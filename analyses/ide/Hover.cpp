// The labels are those of mlir-lsp-server, which its users know.

#include "analyses/ide/Hover.h"

#include "analyses/common/SyntheticDialect.h"
#include "analyses/engine/Document.h"
#include "analyses/ide/BufferHover.h"
#include "analyses/ide/GlobalNames.h"
#include "analyses/ide/IndexHover.h"
#include "analyses/ide/Markdown.h"
#include "analyses/ide/OpDocs.h"
#include "analyses/ide/TypeHover.h"
#include "analyses/model/Effects.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;
using llvm::StringRef;
using mlir::Block;
using mlir::Operation;
using mlir::Value;

namespace memlint::ide {
namespace {

/// A larger unit is a constant, which is not worth parsing for a tooltip.
constexpr Offset maxBytesToParse = 8U << 20;
constexpr Offset maxQuotedBytes = 400;

/// Plain where Markdown would not act on it, and code otherwise.
std::string showName(const llvm::Twine &name) {
  std::string text = name.str();
  StringRef inner = StringRef(text).trim('"').ltrim("@^");
  bool isPlain = llvm::all_of(
      inner, [](char c) { return llvm::isAlnum(c) || c == '.' || c == '_'; });
  bool isActive = inner.starts_with("_") || inner.contains("._") ||
                  inner.contains_insensitive("www.");
  return isPlain && !isActive ? text : inlineCode(text);
}

/// Whether the op has an error, so that it was read as an opaque one.
bool isHidden(Operation *op) {
  return op->getName().getDialectNamespace() == syntheticDialect;
}

StringRef getWrittenName(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return isHidden(op) ? name.split(hiddenPrefix).second : name;
}

std::string showOpName(Operation *op) {
  return showName("\"" + getWrittenName(op) + "\"");
}

std::string showDocs(StringRef opName) {
  StringRef docs = getOpDocs(opName);
  if (docs.empty())
    docs = getOpDocs(("func." + opName).str());
  return docs.empty() ? "" : ("\n---\n\n" + docs + "\n").str();
}

size_t getNumber(Block *block) {
  return std::distance(block->getParent()->begin(), block->getIterator());
}

std::string showBlock(const ParsedUnit &parsed, Block *block) {
  if (std::optional<TextRange> label = parsed.getLabelRange(block);
      label && label->slice(parsed.getText()).starts_with("^"))
    return showName(label->slice(parsed.getText()));
  // The backslash keeps it from being read as an HTML tag.
  return formatv("\\<Block #{0}>", getNumber(block));
}

/// MLIR adds `_1` to the key of a resource that its context has seen before.
std::string restoreResourceKeys(StringRef printed, StringRef written) {
  constexpr llvm::StringLiteral opening = "dense_resource<";
  std::string text;
  for (size_t at; (at = printed.find(opening)) != StringRef::npos;) {
    text += printed.take_front(at + opening.size());
    printed = printed.drop_front(at + opening.size());
    StringRef key = printed.take_until([](char c) { return c == '>'; });
    printed = printed.drop_front(key.size());
    auto [stem, number] = key.rsplit('_');
    bool isRenamed = !number.empty() && llvm::all_of(number, llvm::isDigit) &&
                     !written.contains((opening + key + ">").str());
    text += isRenamed ? stem : key;
  }
  return text + printed.str();
}

std::string describeOp(const ParsedUnit &parsed, Operation *op) {
  std::string text = showOpName(op);
  if (isHidden(op))
    return text + "\n\nIt cannot be read as it stands.\n";
  if (parsed.isOpaque(op))
    return text + "\n\nIts dialect is unknown. It may use, keep or free the "
                  "buffers that it names, unless `.mlir-memlint.json` says "
                  "what it does.\n";
  if (auto name = op->getAttrOfType<mlir::StringAttr>(
          mlir::SymbolTable::getSymbolAttrName())) {
    auto visibility = op->getAttrOfType<mlir::StringAttr>(
        mlir::SymbolTable::getVisibilityAttrName());
    text += " : " + showName(visibility ? visibility.getValue() : "public") +
            " " + showName("@" + name.getValue());
  }
  std::string generic;
  llvm::raw_string_ostream stream(generic);
  op->print(stream, mlir::OpPrintingFlags()
                        .printGenericOpForm()
                        .elideLargeElementsAttrs()
                        .useLocalScope()
                        .skipRegions());
  return text + "\n\nGeneric Form:\n\n" +
         codeBlock(restoreResourceKeys(generic, parsed.getText())) + "\n";
}

std::string describeBlock(const ParsedUnit &parsed, Block *block) {
  std::string text =
      formatv("Operation: {0}\n\nBlock #{1}\n\n",
              showOpName(block->getParentOp()), getNumber(block));
  auto addList = [&](StringRef title, auto blocks) {
    if (blocks.empty())
      return;
    auto show = [&](Block *each) { return showBlock(parsed, each); };
    text += formatv("{0}: {1}\n\n", title,
                    llvm::join(llvm::map_to_vector(blocks, show), ", "));
  };
  addList("Predecessors", block->getPredecessors());
  addList("Successors", block->getSuccessors());
  return text;
}

std::string describeValues(const ParsedUnit &parsed,
                           llvm::ArrayRef<Value> values) {
  std::string types = llvm::join(
      llvm::map_to_vector(
          values,
          [&](Value value) {
            return hasUnknownType(parsed, value)
                       ? "unknown"
                       : inlineCode(formatv("{0}", value.getType()).str());
          }),
      ", ");
  if (auto argument = llvm::dyn_cast<mlir::BlockArgument>(values[0])) {
    Block *block = argument.getOwner();
    return formatv("Operation: {0}\n\nBlock: {1}\n\nArgument #{2}\n\n"
                   "Type: {3}\n\n",
                   showOpName(block->getParentOp()), showBlock(parsed, block),
                   argument.getArgNumber(), types);
  }
  auto result = llvm::cast<mlir::OpResult>(values[0]);
  unsigned first = result.getResultNumber();
  std::string op = showOpName(result.getOwner());
  if (values.size() == 1)
    return formatv("Operation: {0}\n\nResult #{1}\n\nType: {2}\n\n", op, first,
                   types);
  return formatv("Operation: {0}\n\nResult #[{1}, {2}]\n\nTypes: {3}\n\n", op,
                 first, first + values.size() - 1, types);
}

std::string describeMemory(Document &document, Cursor cursor) {
  auto isBuffer = [](Value value) { return isBufferType(value.getType()); };
  if (llvm::SmallVector<Value> values = cursor.getValues();
      llvm::none_of(values, isBuffer))
    return values.size() != 1
               ? ""
               : describeTypeSize(document.getSource(), cursor.unit->section,
                                  formatv("{0}", values[0].getType()).str());
  auto analysis = document.getAnalysis(*cursor.unit);
  if (!analysis)
    return "";
  cursor.useIrOf(analysis);
  llvm::SmallVector<Value> values = cursor.getValues();
  std::string text;
  for (Value value : llvm::make_filter_range(values, isBuffer)) {
    text += "---\n\n";
    if (values.size() > 1)
      text += inlineCode(cursor.parsed->getValueName(value)) + "\n\n";
    text += describeBuffer(*analysis, value, document.getSource().getText(),
                           cursor.unit->range.begin) +
            "\n";
  }
  return text;
}

/// As much of the range as a tooltip can hold.
std::string copyStart(const SourceText &text, TextRange range) {
  if (range.size() <= maxQuotedBytes)
    return text.copy(range);
  // Going by way of a column ends on a whole character.
  LineColumn end =
      text.getPosition(range.begin + maxQuotedBytes, ColumnUnit::Utf8);
  return text.copy({range.begin, text.getOffset(end, ColumnUnit::Utf8)}) +
         "...";
}

/// Where there is no IR, the line of the definition says what there is to say.
std::string quoteLine(const SourceText &text, Offset offset) {
  TextRange line = text.getLineRange(text.getLine(offset));
  if (offset - line.begin > maxQuotedBytes)
    line.begin = offset;
  return codeBlock(StringRef(copyStart(text, line)).trim()) + "\n";
}

std::string describeGlobal(Document &document, const Cursor &cursor,
                           const GlobalTarget &target) {
  const SourceText &text = document.getSource().getText();
  StringRef spelling = cursor.getSpelling();
  if (spelling.starts_with("#") || spelling.starts_with("!")) {
    std::string rest =
        copyStart(text, {target.nameRange.end, target.range.end});
    return formatv(
        "{0} Alias: {1}\n\nValue:\n\n{2}\n{3}",
        spelling[0] == '#' ? "Attribute" : "Type", inlineCode(spelling),
        codeBlock(StringRef(rest).split('=').second.trim()),
        describeTypeSize(document.getSource(), cursor.unit->section, spelling));
  }
  if (target.unit->range.size() <= maxBytesToParse)
    if (auto parsed = document.getParsedUnit(*target.unit))
      if (Operation *op = parsed->findOpNamedAt(target.anchor.begin -
                                                target.unit->range.begin);
          op && !parsed->isOpaque(op))
        return describeOp(*parsed, op);
  return quoteLine(text, target.anchor.begin);
}

std::string describe(Document &document, const Cursor &cursor) {
  if (auto target = findGlobalTarget(document, cursor))
    return describeGlobal(document, cursor, *target);
  if (cursor.op)
    return describeOp(*cursor.parsed, cursor.op) +
           showDocs(getWrittenName(cursor.op));
  if (Block *block = cursor.getBlock())
    return describeBlock(*cursor.parsed, block);
  if (llvm::SmallVector<Value> values = cursor.getValues(); !values.empty())
    return describeValues(*cursor.parsed, values) +
           describeMemory(document, cursor) +
           describeIndexRange(document, cursor);
  if (const Mention *definition = cursor.findLocalDefinition())
    return quoteLine(document.getSource().getText(),
                     cursor.toFile(definition->range).begin);
  return "";
}

/// For a unit without IR.
std::optional<Hover> findOpHover(const SourceFile &file, Offset position) {
  const Unit *unit = file.findUnit(position);
  if (!unit || unit->range.size() > maxBytesToParse)
    return std::nullopt;
  SharedText text = file.getUnitText(*unit);
  syntax::Tree tree(text.text);
  Offset offset = position - unit->range.begin;
  const syntax::Statement *statement = tree.findPlace(offset).statement;
  if (!statement || !statement->name.touches({offset, offset}))
    return std::nullopt;
  StringRef name = tree.getName(*statement).getName();
  std::string docs = showDocs(name);
  if (docs.empty())
    return std::nullopt;
  return Hover{statement->name.shifted(unit->range.begin),
               showName("\"" + name + "\"") + "\n" + docs};
}

} // namespace

std::optional<Hover> findHover(Document &document, Offset position) {
  std::optional<Cursor> cursor = findCursor(document, position);
  if (!cursor) {
    std::optional<Hover> type = findTypeHover(document.getSource(), position);
    return type ? type : findOpHover(document.getSource(), position);
  }
  std::string markdown = describe(document, *cursor);
  if (markdown.empty())
    return std::nullopt;
  return Hover{cursor->range, std::move(markdown)};
}

} // namespace memlint::ide
