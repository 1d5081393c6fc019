// What stands at a position: the one lookup behind hover and navigation.

#ifndef MEMLINT_ANALYSES_IDE_CURSOR_H
#define MEMLINT_ANALYSES_IDE_CURSOR_H

#include "analyses/ide/LocalNames.h"
#include "analyses/syntax/SourceFile.h"

#include <memory>

namespace memlint {
class Document;
class UnitAnalysis;
} // namespace memlint

namespace memlint::ide {

/// At most one of `local`, `global` and `op` is set.
struct Cursor {
  const Unit *unit = nullptr;
  SharedText text;
  /// Null if the unit is broken, or if the answer needs no IR.
  std::shared_ptr<const ParsedUnit> parsed;
  /// Every value and block name in the unit, unless `global` is set.
  std::vector<Mention> mentions;

  /// The name, in the file.
  TextRange range;
  /// A value or a block.
  std::optional<Mention> local;
  /// A symbol or an alias.
  std::optional<NameUse> global;
  /// An op, by its name.
  mlir::Operation *op = nullptr;

  TextRange toFile(TextRange inUnit) const {
    return inUnit.shifted(unit->range.begin);
  }
  llvm::StringRef getSpelling() const {
    return text.text.substr(range.begin - unit->range.begin, range.size());
  }

  /// The analysis may have parsed the unit again. Call this to get values that
  /// its facts know.
  void useIrOf(const std::shared_ptr<const UnitAnalysis> &analysis);

  /// The mention that defines `local`, or null.
  const Mention *findLocalDefinition() const;

  /// The values that `local` names: several for the `%r` of `%r:2`.
  llvm::SmallVector<mlir::Value> getValues() const;

  /// The block that `local` names, or null.
  mlir::Block *getBlock() const;
};

/// Nothing unless a name stands there.
std::optional<Cursor> findCursor(Document &document, Offset position);

/// Whether an opaque op defines the value, and the text gives it no type.
bool hasUnknownType(const ParsedUnit &parsed, mlir::Value value);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_CURSOR_H
