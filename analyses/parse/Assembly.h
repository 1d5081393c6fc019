// Puts together the smallest file in which a unit means what it does in its
// own: its aliases, the modules around it, and stubs of the symbols it names.

#ifndef MEMLINT_ANALYSES_PARSE_ASSEMBLY_H
#define MEMLINT_ANALYSES_PARSE_ASSEMBLY_H

#include "analyses/syntax/Layout.h"
#include "analyses/text/MappedText.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace memlint {

/// What stands for a body or a large constant that is left out.
constexpr llvm::StringLiteral placeholderOp = R"("memlint.body"() : () -> ())";
constexpr llvm::StringLiteral elidedConstant = "dense_resource<__elided__>";

struct AssemblyOptions {
  /// Leave the unit out, to learn whether an error is its own.
  bool omitsUnit = false;
  /// Write plain modules in place of the real ones, which are broken.
  bool hasBareScopes = false;
  /// Stands for the unit's text, if it is given.
  const MappedText *excerpt = nullptr;
  /// Whether a large constant may be left out. All stay if this is null.
  llvm::function_ref<bool(const LargeConstant &, bool isInUnit)> elides;
};

struct Assembly {
  /// Maps to offsets in the unit.
  MappedText text;
  /// Where the unit stands in it.
  TextRange unitRange;
  bool hasElidedConstants = false;
  bool isExcerpt = false;

  Assembly withEdits(llvm::ArrayRef<TextEdit> edits) const;
  /// Each `loc(#name)` whose alias is not defined becomes `loc(unknown)`.
  Assembly withoutUndefinedLocations() const;
};

Assembly assemble(const Layout &layout, const Unit &unit,
                  const Dependencies &dependencies,
                  const AssemblyOptions &options);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_ASSEMBLY_H
