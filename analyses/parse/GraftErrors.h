// Tells whether a unit's errors, and its recovery from them, are the same after
// a graft as after a parse of the whole.

#ifndef MEMLINT_ANALYSES_PARSE_GRAFTERRORS_H
#define MEMLINT_ANALYSES_PARSE_GRAFTERRORS_H

#include "analyses/parse/Boundary.h"

namespace memlint {

/// As `Site::find`, but it takes in the errors and hidden ops next to it, which
/// the edit may cure.
std::optional<Site> findSiteWithErrors(const ParsedUnit::Impl &unit,
                                       TextRange touched);

class GraftErrors {
public:
  /// Make it before the unit changes.
  GraftErrors(const ParsedUnit::Impl &unit, const Site &site,
              const Boundary &boundary, llvm::StringRef edited);

  bool hasDistantErrors() const { return distantCount != 0; }

  /// Takes the errors of the excerpt, once its ops are in the unit. Gives all
  /// the unit's errors, or nothing if they cannot be told.
  std::optional<std::vector<Finding>> merge(std::vector<Finding> errors) const;

private:
  bool areLocal(llvm::ArrayRef<Finding> errors) const;
  bool usesNameOutOfScope() const;

  const ParsedUnit::Impl &unit;
  const Site &site;
  const Boundary &boundary;
  llvm::StringRef edited;
  TextChange change;
  /// Those outside the site, with their places in the edited text.
  std::vector<Finding> distant;
  bool mayAffectDistant = false;
  /// Of hidden ops, outside the site and in it.
  size_t distantCount = 0, oldCount = 0;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_GRAFTERRORS_H
