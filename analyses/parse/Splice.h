// Moves the ops of a parsed excerpt into the kept IR, in place of a site's.

#ifndef MEMLINT_ANALYSES_PARSE_SPLICE_H
#define MEMLINT_ANALYSES_PARSE_SPLICE_H

#include "analyses/ops/OpChange.h"
#include "analyses/parse/Boundary.h"

namespace memlint {

class Splice {
public:
  Splice(ParsedUnit::Impl &unit, const Site &site, const Boundary &boundary,
         SharedText edited);

  /// Returns false, and changes nothing, if the whole unit might be read
  /// otherwise than the excerpt. A later reading can replace an earlier one.
  bool take(RawUnit &excerpt);

  /// Whether the unit has changed. It is of no use again until `finish`.
  bool hasBegun() const { return isBegun; }

  /// The ops that the last reading has added or changed.
  llvm::ArrayRef<mlir::Operation *> getNewOps() const { return newOps; }

  /// Brings the unit's text and tree up to date.
  OpChange finish();

  /// It replaces the gap.
  const TextChange change;

private:
  struct Scion;

  std::optional<Scion> cut(RawUnit &excerpt) const;
  bool readStatements(Scion &scion) const;
  bool bindOperands(Scion &scion) const;
  bool bindOutputs(Scion &scion) const;
  bool isNamedOutside(llvm::StringRef name) const;
  bool isParsedLater(mlir::Operation *op) const;
  bool retune(Scion &scion);
  void replace(Scion &scion);

  ParsedUnit::Impl &unit;
  const Site &site;
  const Boundary &boundary;
  SharedText edited;
  bool isBegun = false;
  llvm::SmallVector<mlir::Operation *> newOps;
  std::vector<syntax::Statement> statements;
  OpChange opChange;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_SPLICE_H
