#include "analyses/syntax/SourceFile.h"

#include "analyses/syntax/ItemEdits.h"
#include "analyses/syntax/Layout.h"
#include "analyses/syntax/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Twine.h"

namespace memlint {
namespace {

/// Scans items from an offset on, and makes contiguous only the text it needs.
class ItemReader {
public:
  /// The items up to `expectedEnd` will probably all be read.
  ItemReader(const SourceText &text, Offset position, Offset expectedEnd)
      : text(text), position(position) {
    open(expectedEnd - position + initialLookahead);
  }

  Offset getPosition() const { return position; }

  /// Reads a large item whose text is known to stand unchanged at `begin`.
  ItemRef reuse(const Item &item, Offset begin) {
    if (item.text.size() < largeConstantBytes || begin < position)
      return nullptr;
    return pass(
        replaceLead(item, text.share({position, begin}), position == 0));
  }

  /// Reads the first item, which was `item` before a change to its text.
  ItemRef follow(const Item &item, TextChange change) {
    return pass(editBody(item, change, window));
  }

  ItemRef read() {
    while (true) {
      ItemRef item = scanItem(window, position - range.begin, position == 0);
      if (range.end == text.size() ||
          position + item->size() + item->reach <= range.end) {
        position += item->size();
        return item;
      }
      open(4 * uint64_t{range.end - position} + initialLookahead);
    }
  }

  static constexpr Offset initialLookahead = 1024;

private:
  ItemRef pass(ItemRef item) {
    if (item) {
      position += item->size();
      open(initialLookahead);
    }
    return item;
  }

  void open(uint64_t size) {
    range = {position, static_cast<Offset>(
                           std::min<uint64_t>(text.size(), position + size))};
    window = text.share(range);
  }

  const SourceText &text;
  Offset position;
  TextRange range;
  SharedText window;
};

void computeOffsets(Layout &layout) {
  layout.offsets.reserve(layout.items.size() + 1);
  layout.offsets = {0};
  for (const ItemRef &item : layout.items)
    layout.offsets.push_back(layout.offsets.back() + item->size());
}

/// Sets all ranges, and the names and keys of the units that hold `changed`.
void describeUnits(Layout &layout, ItemSpan changed) {
  Offset end = layout.text.size();
  for (size_t index = layout.sections.size(); index-- != 0;) {
    Offset begin =
        index ? layout.getRange(layout.links->sections[index].items.begin).begin
              : 0;
    layout.sections[index].range = {begin, std::exchange(end, begin)};
  }
  for (Unit &unit : layout.units) {
    ItemSpan span = layout.getItems(unit);
    unit.range = {layout.getRange(span.begin).begin, layout.offsets[span.end]};
    if (span.end <= changed.begin || changed.end <= span.begin)
      continue;
    const Item &first = *layout.items[span.begin];
    unit.opName = first.opName;
    unit.symbol = span.end == span.begin + 1 || first.isFunction
                      ? first.symbol
                      : llvm::StringRef();
    unit.key = computeKey(layout, unit);
  }
}

/// Gives new keys to the units that may name a symbol whose signature changed.
void rekeyUsers(Layout &layout, llvm::StringRef symbol) {
  auto mayName = [&](const ItemRef &item) {
    return llvm::any_of(item->usedSymbols, [&](llvm::StringRef path) {
      return path.contains(symbol);
    });
  };
  for (Unit &unit : layout.units) {
    ItemSpan span = layout.getItems(unit);
    if (layout.links->sections[unit.section].aliasesUseSymbols ||
        std::any_of(layout.items.begin() + span.begin,
                    layout.items.begin() + span.end, mayName))
      unit.key = computeKey(layout, unit);
  }
}

void linkAndDescribe(Layout &layout) {
  linkItems(layout);
  describeUnits(layout, {0, static_cast<unsigned>(layout.items.size())});
}

/// The item that holds the offset.
unsigned findItem(const Layout &layout, Offset offset) {
  return llvm::upper_bound(llvm::ArrayRef(layout.offsets).drop_back(), offset) -
         layout.offsets.data() - 1;
}

/// A copy of a large item that ends before an edit, if the edit leaves it
/// whole.
ItemRef keepLargeItem(const Item &item, const SourceText &text, Offset end,
                      Offset editEnd) {
  if (!item.isLargeAndComplete)
    return nullptr;
  TextRange rest{end,
                 std::min(text.size(), editEnd + ItemReader::initialLookahead)};
  Offset reach = 0;
  if (!staysComplete(item, text.share(rest).text, reach) ||
      (reach > rest.size() && rest.end != text.size()))
    return nullptr;
  auto copy = std::make_shared<Item>(item);
  copy->reach = reach;
  return copy;
}

Definition makeDefinition(const SourceFile &file, unsigned item, TextRange name,
                          TextRange whole) {
  Offset begin = file.getLayout().getRange(item).begin;
  return {file.findUnit(begin), name.shifted(begin), whole.shifted(begin)};
}

} // namespace

SourceFile::SourceFile(std::string bytes)
    : SourceFile(SourceText(std::move(bytes))) {}

SourceFile::SourceFile(std::shared_ptr<const Layout> layout)
    : layout(std::move(layout)) {}

SourceFile::SourceFile(SourceText text) {
  auto fresh = std::make_shared<Layout>();
  fresh->text = std::move(text);
  ItemReader reader(fresh->text, 0, fresh->text.size());
  do
    fresh->items.push_back(reader.read());
  while (fresh->items.back()->kind != ItemKind::End);
  computeOffsets(*fresh);
  linkAndDescribe(*fresh);
  layout = std::move(fresh);
}

SourceFile SourceFile::withEdit(const TextEdit &edit) const {
  const Layout &old = *layout;
  auto next = std::make_shared<Layout>();
  next->text = old.text.withEdit(edit);
  next->items.reserve(old.items.size() + 1);
  Offset growth = next->text.size() - old.text.size();

  // The items [replaced.begin, replaced.end) of the old file are scanned again.
  ItemSpan replaced;
  for (const ItemRef &item : old.items) {
    Offset end = old.offsets[replaced.begin + 1];
    ItemRef kept = item;
    if (end + item->reach > edit.range.begin)
      kept = end > edit.range.begin ? nullptr
                                    : keepLargeItem(*item, next->text, end,
                                                    edit.range.end + growth);
    if (!kept)
      break;
    next->items.push_back(std::move(kept));
    ++replaced.begin;
  }

  // Stop at the first border after the edit that the old items had too.
  unsigned touched = findItem(old, edit.range.end);
  Offset textBegin = old.getRange(touched).begin;
  bool isBeforeText = edit.range.end <= textBegin;
  Offset expectedEnd = isBeforeText ? textBegin : old.offsets[touched + 1];
  ItemReader reader(next->text, old.offsets[replaced.begin],
                    expectedEnd + growth);
  replaced.end = old.items.size();
  do {
    ItemRef reused;
    if (isBeforeText)
      reused = reader.reuse(*old.items[touched], textBegin + growth);
    else if (next->items.size() == touched && replaced.begin == touched &&
             edit.range.begin > textBegin)
      reused = reader.follow(*old.items[touched],
                             {edit.range.shifted(-textBegin), growth});
    next->items.push_back(reused ? reused : reader.read());
    Offset border = reader.getPosition() - growth;
    if (reader.getPosition() < edit.range.end + growth || border == 0 ||
        next->items.back()->kind == ItemKind::End)
      continue;
    if (unsigned item = findItem(old, border); old.offsets[item] == border) {
      replaced.end = item;
      break;
    }
  } while (next->items.back()->kind != ItemKind::End);

  auto before = llvm::ArrayRef(old.items).slice(replaced.begin,
                                                replaced.end - replaced.begin);
  // Past a few items, one pass over the file is quicker than one for each.
  constexpr size_t maxRekeyedItems = 8;
  bool keepsLinks =
      before.size() <= maxRekeyedItems &&
      llvm::equal(before, llvm::drop_begin(next->items, replaced.begin),
                  [](const ItemRef &lhs, const ItemRef &rhs) {
                    return haveSameLinks(*lhs, *rhs);
                  });
  llvm::append_range(next->items, llvm::drop_begin(old.items, replaced.end));
  computeOffsets(*next);
  if (keepsLinks) {
    next->links = old.links;
    next->sections = old.sections;
    next->units = old.units;
    describeUnits(*next, replaced);
    for (unsigned index = replaced.begin; index < replaced.end; ++index)
      if (const Item &item = *next->items[index];
          !item.symbol.empty() &&
          item.interfaceHash != old.items[index]->interfaceHash)
        rekeyUsers(*next, item.symbol);
  } else {
    linkAndDescribe(*next);
  }
  return SourceFile(std::shared_ptr<const Layout>(std::move(next)));
}

SourceFile SourceFile::withEdits(llvm::ArrayRef<TextEdit> edits) const {
  // Edits that are close together are cheaper as one.
  constexpr Offset maxGap = largeConstantBytes;
  std::vector<TextEdit> ordered = edits.vec();
  llvm::stable_sort(ordered, [](const TextEdit &lhs, const TextEdit &rhs) {
    return lhs.range < rhs.range;
  });
  std::vector<TextEdit> merged;
  for (TextEdit &edit : ordered) {
    if (merged.empty() || edit.range.begin - merged.back().range.end > maxGap) {
      merged.push_back(std::move(edit));
      continue;
    }
    TextEdit &last = merged.back();
    last.text += getText().copy({last.range.end, edit.range.begin});
    last.text += edit.text;
    last.range.end = edit.range.end;
  }
  SourceFile result = *this;
  for (const TextEdit &edit : llvm::reverse(merged))
    result = result.withEdit(edit);
  return result;
}

const SourceText &SourceFile::getText() const { return layout->text; }

llvm::ArrayRef<Section> SourceFile::getSections() const {
  return layout->sections;
}

llvm::ArrayRef<Scope> SourceFile::getScopes() const {
  return layout->links->scopes;
}

llvm::ArrayRef<Unit> SourceFile::getUnits() const { return layout->units; }

const Unit *SourceFile::findUnit(Offset offset) const {
  const Unit *after = llvm::partition_point(
      getUnits(), [&](const Unit &unit) { return unit.range.begin <= offset; });
  return after != getUnits().begin() && offset <= after[-1].range.end
             ? after - 1
             : nullptr;
}

SharedText SourceFile::getUnitText(const Unit &unit) const {
  ItemSpan span = layout->getItems(unit);
  if (span.end != span.begin + 1)
    return layout->text.share(unit.range);
  const Item &item = *layout->items[span.begin];
  return {item.owner, item.text};
}

std::optional<Definition> SourceFile::lookupSymbol(unsigned scope,
                                                   llvm::StringRef path) const {
  llvm::StringRef rest;
  const SymbolEntry *entry = layout->findSymbol(scope, path, rest);
  if (!entry || !rest.empty())
    return std::nullopt;
  const Item &item = *layout->items[entry->item];
  return makeDefinition(*this, entry->item, item.symbolRange,
                        {0, static_cast<Offset>(item.text.size())});
}

std::optional<Definition> SourceFile::lookupAlias(unsigned section,
                                                  llvm::StringRef name) const {
  const auto &aliases = layout->links->sections[section].aliases;
  auto found = aliases.find(name);
  if (found == aliases.end())
    return std::nullopt;
  TextRange range = layout->getAlias(found->second).range;
  return makeDefinition(
      *this, found->second.item,
      {range.begin, static_cast<Offset>(range.begin + name.size())}, range);
}

std::vector<NameUse> SourceFile::getNameUses(const Unit &unit) const {
  std::vector<NameUse> uses;
  ItemSpan span = layout->getItems(unit);
  for (unsigned index = span.begin; index < span.end; ++index) {
    const Item &item = *layout->items[index];
    Offset begin = layout->getRange(index).begin;
    Lexer lexer(item.text);
    // How many colons have followed a symbol, if nothing else has.
    std::optional<unsigned> colons;
    for (Token previous, token = lexer.next(); !token.is(TokenKind::End);
         previous = std::exchange(token, lexer.next())) {
      TextRange range = token.range().shifted(begin);
      bool isOwnSymbol = token.range() == item.symbolRange;
      if (token.is(TokenKind::Symbol) || isOwnSymbol) {
        std::string outer = colons == 2 ? uses.back().name + "::" : "";
        uses.push_back(
            {range, outer + token.getName().str(), true, isOwnSymbol});
        colons = 0;
        continue;
      }
      colons = colons && token.is(TokenKind::Colon) ? std::optional(*colons + 1)
                                                    : std::nullopt;
      if (usesAlias(previous, token, lexer))
        uses.push_back({range, token.text.str(), false,
                        startsAliasDefinition(token, lexer)});
    }
  }
  return uses;
}

std::vector<std::string> SourceFile::getSymbolUses(const Unit &unit) const {
  return collectSymbolUses(*layout, unit);
}

std::vector<Comment> SourceFile::getComments() const {
  std::vector<Comment> comments;
  for (auto [index, item] : llvm::enumerate(layout->items))
    for (Comment comment : item->comments) {
      comment.range = comment.range.shifted(layout->offsets[index]);
      comments.push_back(comment);
    }
  return comments;
}

bool SourceFile::hasDirectives(const Unit &unit) const {
  ItemSpan span = layout->getItems(unit);
  for (unsigned index = span.begin; index < span.end; ++index)
    for (const Comment &comment : layout->items[index]->comments)
      if (unit.range.contains(comment.range.shifted(layout->offsets[index])))
        return true;
  return false;
}

std::vector<Finding> SourceFile::getFindings() const {
  auto getNameRange = [&](unsigned index) {
    const Item &item = *layout->items[index];
    Offset size = item.opName.size() + (item.isGeneric ? 2 : 0);
    return TextRange{0, std::min<Offset>(size, item.text.size())}.shifted(
        layout->getRange(index).begin);
  };
  std::vector<Finding> findings;
  for (auto [second, first] : layout->links->redefinitions)
    findings.push_back(
        {Code::VerifyError,
         getNameRange(second),
         "redefinition of symbol named '" +
             layout->items[second]->symbol.str() + "'",
         {{getNameRange(first), "see existing symbol definition here"}}});
  for (unsigned index : layout->links->strayMessages)
    findings.push_back({Code::ParseError,
                        Lexer(layout->items[index]->text)
                            .next()
                            .range()
                            .shifted(layout->getRange(index).begin),
                        "expected an op, but this is a compiler's message"});
  for (const ScopeLinks &scope : layout->links->scopeLinks) {
    if (!scope.openItem || scope.closeItem)
      continue;
    TextRange open = getNameRange(*scope.openItem);
    const Section &section = getSections()[findUnit(open.begin)->section];
    const Unit *last = &getUnits()[section.endUnit - 1];
    while (last->kind == UnitKind::Aliases || last->kind == UnitKind::Resources)
      --last;
    findings.push_back({Code::ParseError,
                        {last->range.end - 1, last->range.end},
                        "expected '}' to close '" +
                            layout->items[*scope.openItem]->opName.str() + "'",
                        {{open, "it opens here"}}});
  }
  return findings;
}

} // namespace memlint
