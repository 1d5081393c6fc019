// Reads what stands around a unit without the unit, to tell whose an error is.

#ifndef MEMLINT_ANALYSES_PARSE_SURROUNDINGSPROBE_H
#define MEMLINT_ANALYSES_PARSE_SURROUNDINGSPROBE_H

#include "analyses/parse/Contexts.h"
#include "analyses/parse/Parser.h"
#include "analyses/syntax/Layout.h"

namespace memlint {

struct SurroundingsProbe {
  const Layout &layout;
  const Unit &unit;
  const ParseSettings &settings;
  Contexts &contexts;
  bool hasBareScopes;

  /// With the stubs of these symbols.
  bool parses(llvm::ArrayRef<SymbolEntry> symbols) const;

  /// Adds those whose stubs parse.
  void keepSound(llvm::ArrayRef<SymbolEntry> symbols,
                 std::vector<SymbolEntry> &sound) const;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_SURROUNDINGSPROBE_H
