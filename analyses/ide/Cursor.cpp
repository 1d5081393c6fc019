#include "analyses/ide/Cursor.h"

#include "analyses/engine/Document.h"
#include "analyses/placing/UnitAnalysis.h"
#include "llvm/ADT/StringExtras.h"

namespace memlint::ide {

/// Of two names that touch, as in `%a%b`, the cursor is on the later one.
template <typename Name>
static std::optional<Name> findAt(const std::vector<Name> &names,
                                  Offset position) {
  auto after = llvm::partition_point(
      names, [&](const Name &name) { return name.range.begin <= position; });
  if (after == names.begin() || std::prev(after)->range.end < position)
    return std::nullopt;
  return *std::prev(after);
}

/// The `#1` that follows a mention directly, or an empty string.
static llvm::StringRef getResultSuffix(llvm::StringRef text, TextRange name) {
  llvm::StringRef rest = text.substr(name.end);
  if (!rest.starts_with("#"))
    return {};
  return rest.take_front(1 +
                         rest.drop_front().take_while(llvm::isDigit).size());
}

void Cursor::useIrOf(const std::shared_ptr<const UnitAnalysis> &analysis) {
  parsed = {analysis, &analysis->getUnit()};
}

const Mention *Cursor::findLocalDefinition() const {
  if (!local)
    return nullptr;
  auto found = llvm::find_if(mentions, [&](const Mention &mention) {
    return mention.binding == local->binding && mention.isDefinition;
  });
  return found == mentions.end() ? nullptr : &*found;
}

llvm::SmallVector<mlir::Value> Cursor::getValues() const {
  const Mention *definition = findLocalDefinition();
  if (!parsed || !local || !definition)
    return {};
  llvm::SmallVector<mlir::Value> values =
      parsed->findValuesNamedAt(definition->range.begin);
  if (values.empty() || local->isDefinition)
    return values;
  unsigned number = 0;
  if (getResultSuffix(text.text, local->range)
          .substr(1)
          .getAsInteger(10, number) ||
      number >= values.size())
    number = 0;
  return {values[number]};
}

mlir::Block *Cursor::getBlock() const {
  const Mention *definition = findLocalDefinition();
  return parsed && definition
             ? parsed->findBlockNamedAt(definition->range.begin)
             : nullptr;
}

bool hasUnknownType(const ParsedUnit &parsed, mlir::Value value) {
  mlir::Operation *op = value.getDefiningOp();
  return llvm::isa<mlir::NoneType>(value.getType()) &&
         parsed.isOpaque(op ? op : value.getParentBlock()->getParentOp());
}

std::optional<Cursor> findCursor(Document &document, Offset position) {
  const SourceFile &file = document.getSource();
  Cursor cursor{file.findUnit(position)};
  if (!cursor.unit)
    return std::nullopt;
  cursor.text = file.getUnitText(*cursor.unit);
  if (auto global = findAt(file.getNameUses(*cursor.unit), position)) {
    cursor.range = global->range;
    cursor.global = std::move(global);
    return cursor;
  }

  Offset offset = position - cursor.unit->range.begin;
  cursor.parsed = document.getParsedUnit(*cursor.unit);
  cursor.mentions = findMentions(cursor.text.text, cursor.parsed.get());
  // The `#1` of `%r#1` belongs to the name.
  llvm::StringRef before =
      cursor.text.text.take_front(offset).rtrim("0123456789");
  auto local = findAt(cursor.mentions, offset);
  if (!local && before.ends_with("#"))
    local = findAt(cursor.mentions, before.size() - 1);
  if (local) {
    cursor.range = cursor.toFile(local->range);
    cursor.local = local;
    return cursor;
  }

  if (cursor.parsed)
    cursor.op = cursor.parsed->findOpNamedAt(offset);
  auto name = cursor.op ? cursor.parsed->getNameRange(cursor.op) : std::nullopt;
  if (!name)
    return std::nullopt;
  cursor.range = cursor.toFile(*name);
  return cursor;
}

} // namespace memlint::ide
