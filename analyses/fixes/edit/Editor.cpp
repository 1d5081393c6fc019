#include "analyses/fixes/edit/Editor.h"

#include "analyses/fixes/edit/NameIndex.h"
#include "analyses/parse/Differences.h"
#include "analyses/syntax/OpText.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace memlint {

static constexpr StringRef blanks = " \t";
static constexpr StringRef lineEnds = "\r\n";

Lines wrapInBraces(StringRef head, const Lines &body) {
  Lines lines{(head + " {").str()};
  for (const std::string &line : body)
    lines.push_back("  " + line);
  lines.emplace_back("}");
  return lines;
}

llvm::Error refuse(const Twine &reason) {
  return llvm::createStringError(reason);
}

void Editor::clear() {
  edits.clear();
  renamings.clear();
  erased.clear();
  droppedEntries.clear();
  failure.clear();
}

TextRange Editor::getRange(Operation *op) {
  std::optional<TextRange> range = unit.getOpRange(op);
  if (!range)
    failure = quote(op) + " is not written out in the text";
  return range.value_or(TextRange());
}

StringRef Editor::getText(Operation *op) const {
  return unit.getOpRange(op).value_or(TextRange()).slice(text);
}

std::string Editor::getType(Value value) const {
  Operation *op = value.getDefiningOp();
  if (const syntax::Statement *statement =
          hasRole(op, Role::Alloc) ? unit.getStatement(op) : nullptr) {
    syntax::OpText alloc(unit.getTree(), *statement);
    StringRef type = alloc.getText(alloc.find(":") + 1, alloc.size());
    if (!type.empty() && !alloc.isGeneric() &&
        type.find_first_of(lineEnds) == StringRef::npos)
      return type.str();
  }
  return debugString(value.getType());
}

std::string Editor::getLoc(Operation *op) const {
  std::optional<TextRange> loc = unit.getLocRange(op);
  return loc ? (" " + loc->slice(text)).str() : "";
}

std::string Editor::getAttributes(Operation *op) {
  SmallVector<std::string> entries;
  for (NamedAttribute attribute : op->getDiscardableAttrs()) {
    StringRef name = attribute.getName();
    std::string entry;
    llvm::raw_string_ostream out(entry);
    if (llvm::all_of(name,
                     [](char c) { return isNameCharacter(c) && c != '-'; }))
      out << name;
    else
      out << attribute.getName();
    if (!isa<UnitAttr>(attribute.getValue()))
      out << " = " << attribute.getValue();
    entries.push_back(std::move(entry));
  }
  return entries.empty() ? "" : " {" + llvm::join(entries, ", ") + "}";
}

NameIndex &Editor::getNames() {
  if (!context.names)
    context.names = std::make_shared<NameIndex>(unit);
  return *context.names;
}

std::string Editor::reserveName(StringRef prefix, Value value) {
  std::string base = prefix.str();
  if (value) {
    base += (prefix.size() > 1 ? "_" : "") + getName(value).substr(1);
    llvm::replace(base, '#', '_');
  }
  return getNames().reserve(base);
}

bool Editor::wouldClash(Value value, Operation *op) {
  Operation *parent = op->getParentOp();
  TextRange scope = {getRange(op).begin, parent == facts.getRoot()
                                             ? Offset(text.size())
                                             : getRange(parent).end};
  return getNames().countValues(getName(value), scope) >
         1 + unit.getUseRanges(value).size();
}

void Editor::rewrite(Operation *op, std::string replacement) {
  replace({unit.getNameRange(op).value_or(getRange(op)).begin,
           analysis.getRange(op).end},
          std::move(replacement));
}

void Editor::rename(Value value, StringRef name) {
  rename(value, name, {0, Offset(text.size())});
}

void Editor::rename(Value value, StringRef name, TextRange within) {
  for (TextRange use : unit.getUseRanges(value))
    if (within.contains(use))
      renamings.push_back({use, name.str()});
}

void Editor::eraseFrees(ArrayRef<const FreeSite *> frees) {
  for (const FreeSite *free : frees) {
    if (hasRole(free->op, Role::DeallocList))
      droppedEntries[free->op].insert(free->value);
    else
      erase(free->op);
  }
}

Offset Editor::getLineStart(Offset offset) const {
  StringRef before = text.take_front(offset);
  if (text.substr(offset).starts_with("\n"))
    before.consume_back("\r");
  return before.find_last_of(lineEnds) + 1;
}

/// Nothing unless the offset is the first token on its line.
std::optional<StringRef> Editor::getIndent(Offset offset) const {
  StringRef before = text.take_front(offset).rtrim(blanks);
  if (before.empty() || !lineEnds.contains(before.back()))
    return std::nullopt;
  return text.slice(before.size(), offset);
}

std::string Editor::getIndentOfLine(Offset offset) const {
  Offset start = getLineStart(offset);
  if (start == 0)
    return context.indent;
  return text.slice(start, text.find_first_not_of(blanks, start)).str();
}

/// The start of the next line, if nothing else is on this one.
std::optional<Offset> Editor::getNextLine(Offset offset,
                                          bool skipsComment) const {
  size_t next = text.find_first_not_of(blanks, offset);
  if (skipsComment && text.substr(next).starts_with("//"))
    next = text.find_first_of(lineEnds, next);
  if (next == StringRef::npos || !lineEnds.contains(text[next]))
    return std::nullopt;
  return next + (text.substr(next).starts_with("\r\n") ? 2 : 1);
}

std::string Editor::join(const Lines &lines, StringRef indent) const {
  std::string joined;
  for (StringRef line : lines) {
    joined += indent;
    while (indent.contains('\t') && line.consume_front("  "))
      joined += '\t';
    joined += line.str() + context.newline;
  }
  return joined;
}

void Editor::insertBefore(Operation *op, const Lines &lines) {
  if (!unit.getOpRange(op) && op->getPrevNode())
    return insertAfter(op->getPrevNode(), lines);
  Offset at = getRange(op).begin;
  std::optional<StringRef> indent = getIndent(at);
  if (!indent)
    return replace({at, at}, llvm::join(lines, " ") + " ");
  at -= indent->size();
  while (text.substr(getLineStart(at - 1)).ltrim(blanks).starts_with("//"))
    at = getLineStart(at - 1);
  replace({at, at}, join(lines, *indent));
}

void Editor::insertAfter(Operation *op, const Lines &lines) {
  TextRange range = getRange(op);
  if (std::optional<Offset> next = getNextLine(range.end, true))
    replace({*next, *next}, join(lines, getIndentOfLine(range.begin)));
  else
    replace({range.end, range.end}, " " + llvm::join(lines, " "));
}

void Editor::insertDeclaration(const Twine &line) {
  replace({0, 0}, (line + context.newline + context.indent).str());
}

void Editor::insertInBranch(Region &region, const Lines &lines) {
  if (!region.empty() && unit.getOpRange(&region.front().front()))
    return insertBefore(&region.front().front(), lines);

  const syntax::Statement *branch = unit.getStatement(region.getParentOp());
  size_t number = region.empty() ? 0 : region.getRegionNumber();
  if (!branch || number >= branch->regions.size() ||
      text[branch->name.begin] == '"') {
    failure = "an 'scf.if' in generic form would need a new region";
    return;
  }
  Offset close = branch->regions[number].range.end - 1;
  std::optional<StringRef> indent = getIndent(close);
  Lines inner = wrapInBraces("", lines);
  inner = Lines(inner.begin() + 1, inner.end() - 1);
  std::string body = indent ? join(inner, *indent) : llvm::join(lines, " ");
  Offset at = region.empty() ? close + 1 : close - indent.value_or("").size();
  if (region.empty())
    body = " else {" + (indent ? context.newline : " ") + body +
           indent.value_or(" ").str() + "}";
  replace({at, at}, body);
}

/// Null unless the edge can be edited.
const syntax::Statement *Editor::getBranch(Operation *terminator,
                                           unsigned successor) {
  const syntax::Statement *statement = unit.getStatement(terminator);
  if (terminator->getName().getDialectNamespace() == "cf" && statement &&
      text[statement->name.begin] != '"' &&
      successor < statement->successors.size())
    return statement;
  failure = "the free belongs on an edge of " + quote(terminator);
  return nullptr;
}

StringRef Editor::redirectEdge(Operation *terminator, unsigned successor,
                               std::string label) {
  const syntax::Statement *statement = getBranch(terminator, successor);
  if (!statement)
    return "";
  replace(statement->successors[successor], std::move(label));
  return statement->successors[successor].slice(text);
}

void Editor::splitEdge(Operation *terminator, unsigned successor,
                       const Lines &lines) {
  const syntax::Statement *statement = getBranch(terminator, successor);
  if (!statement)
    return;
  syntax::OpText branch(unit.getTree(), *statement);
  size_t target = branch.findAt(statement->successors[successor].begin);
  bool hasOperands = branch[target + 1].is(TokenKind::LeftParen);
  TextRange edge = branch.getRange(target, hasOperands ? branch.skip(target + 1)
                                                       : target + 1);

  std::string label = reserveName("^free");
  Lines body = lines;
  body.push_back(("cf.br " + edge.slice(text)).str());
  replace(edge, label);
  insertBlock(terminator, label, body);
}

void Editor::insertBlock(Operation *terminator, StringRef head,
                         const Lines &lines) {
  const syntax::Statement *statement = getBranch(terminator, 0);
  if (!statement)
    return;
  std::string label = head.str() + ":";
  Offset after = statement->range.end;
  std::string indent = getIndentOfLine(statement->range.begin);
  StringRef outdent = StringRef(indent).drop_back(
      std::min<size_t>(indent.size(), indent.ends_with("\t") ? 1 : 2));
  if (std::optional<Offset> next = getNextLine(after, true))
    replace({*next, *next}, join({label}, outdent) + join(lines, indent));
  else
    replace({after, after}, " " + label + " " + llvm::join(lines, " "));
}

void Editor::rewriteDealloc(Operation *op, const DenseSet<Value> &dropped) {
  DeallocList dealloc = getDeallocList(op);
  SmallVector<Value> memrefs, conditions;
  for (auto [memref, condition] :
       llvm::zip(dealloc.memrefs, dealloc.conditions)) {
    if (!dropped.contains(memref)) {
      memrefs.push_back(memref);
      conditions.push_back(condition);
    }
  }
  if (memrefs.empty() && op->use_empty())
    return erase(op);

  auto list = [](ValueRange values, auto describe) {
    return llvm::join(llvm::map_to_vector(values, describe), ", ");
  };
  auto names = [&](ValueRange values) {
    return list(values, [&](Value value) { return getName(value); });
  };
  auto typed = [&](ValueRange values) {
    return " (" + names(values) + " : " +
           list(values, [&](Value value) { return getType(value); }) + ")";
  };
  std::string rewritten = "bufferization.dealloc";
  if (!memrefs.empty())
    rewritten += typed(memrefs) + " if (" + names(conditions) + ")";
  if (!dealloc.retained.empty())
    rewritten += " retain" + typed(dealloc.retained);
  rewrite(op, rewritten + getAttributes(op));
}

void Editor::eraseEmptiedBranches() {
  for (size_t next = 0; next != erased.size(); ++next) {
    Operation *branch = erased[next]->getParentOp();
    if (!hasRole(branch, Role::If) || branch->getNumResults() != 0 ||
        erased.contains(branch))
      continue;
    auto isEmptied = [&](Region &region) {
      return region.empty() ||
             llvm::all_of(region.front().without_terminator(),
                          [&](Operation &op) { return erased.contains(&op); });
    };
    if (!llvm::all_of(branch->getRegions(), isEmptied) ||
        getText(branch).contains("//"))
      continue;
    TextRange range = getRange(branch);
    if (llvm::none_of(edits, [&](const TextEdit &edit) {
          return range.begin < edit.range.begin && edit.range.end < range.end;
        }))
      erased.insert(branch);
  }
}

void Editor::eraseText(TextRange range) {
  std::optional<StringRef> indent = getIndent(range.begin);
  std::optional<Offset> next = getNextLine(range.end, false);
  if (indent && next)
    range = {Offset(range.begin - indent->size()), *next};
  else
    range.end =
        std::min(text.find_first_not_of(blanks, range.end), text.size());
  replace(range, "");
}

llvm::Expected<std::vector<TextEdit>> Editor::finish() {
  for (auto &[op, dropped] : droppedEntries)
    rewriteDealloc(op, dropped);
  eraseEmptiedBranches();
  for (Operation *op : erased)
    if (!erased.contains(op->getParentOp()))
      eraseText(getRange(op));

  // A use in an op that is erased or rewritten needs no new name.
  std::vector<TextRange> replaced;
  for (const TextEdit &edit : edits)
    if (edit.range.size() != 0)
      replaced.push_back(edit.range);
  llvm::sort(replaced);
  for (TextEdit &renaming : renamings) {
    auto next = llvm::partition_point(replaced, [&](TextRange range) {
      return range.begin <= renaming.range.begin;
    });
    if (next == replaced.begin() || !std::prev(next)->contains(renaming.range))
      edits.push_back(std::move(renaming));
  }
  llvm::stable_sort(edits, [](const TextEdit &lhs, const TextEdit &rhs) {
    return lhs.range < rhs.range;
  });

  // Ops that share a line can put an insertion in the blanks of an erasure.
  for (size_t index = 1; index < edits.size(); ++index) {
    TextRange &earlier = edits[index - 1].range, later = edits[index].range;
    if (earlier.end <= later.begin)
      continue;
    if (!text.slice(later.begin, earlier.end).trim().empty())
      return refuse("its edits would overlap");
    earlier.end = later.begin;
  }
  if (!failure.empty())
    return refuse(failure);
  for (TextEdit &edit : edits)
    edit.text = spellFor(context.release, edit.text);
  return std::move(edits);
}

} // namespace memlint
