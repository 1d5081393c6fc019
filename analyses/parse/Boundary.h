// The values that flow into and out of a site, by the names that the edited
// text can give them.

#ifndef MEMLINT_ANALYSES_PARSE_BOUNDARY_H
#define MEMLINT_ANALYSES_PARSE_BOUNDARY_H

#include "analyses/parse/Site.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace memlint {

struct Boundary {
  /// A result of one of the site's ops that is used outside it.
  struct Output {
    /// With any `#1`.
    std::string name;
    /// Null if only opaque ops use it, which take any type.
    mlir::Type type;
    /// In the order of its list of uses.
    llvm::SmallVector<mlir::OpOperand *, 2> uses;
  };

  /// `replacement` is the new text of the gap. Nothing if the names in it may
  /// change the meaning of one outside.
  static std::optional<Boundary> find(const ParsedUnit::Impl &unit,
                                      const Site &site,
                                      llvm::StringRef replacement);

  /// The values in scope that the new text names, by `getValueName`.
  llvm::StringMap<mlir::Value> inputs;
  /// Those, and what the neighbours and the ops around the site use.
  llvm::SetVector<mlir::Value> needed;
  std::vector<Output> outputs;
  /// The names that the site has defined for the statements after it.
  llvm::StringSet<> definedNames;
  /// The values of opaque ops whose types only the site has told.
  llvm::DenseSet<mlir::Value> untypedOutside;

  /// The names in the new text that only other regions define.
  llvm::StringSet<> namesOutOfScope;
  /// In the whole unit, an error or an opaque op might be read otherwise.
  bool mayMisreadErrors = false;
  bool mayMisreadOpaqueOps = false;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_BOUNDARY_H
