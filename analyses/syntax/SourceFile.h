// The upper levels of the syntax tree: a file cut into sections, scopes and
// units. Tree.h holds the levels below a unit, which are built when asked for.
// Any bytes can be cut: an unbalanced bracket or quote spoils only its unit.

#ifndef MEMLINT_ANALYSES_SYNTAX_SOURCEFILE_H
#define MEMLINT_ANALYSES_SYNTAX_SOURCEFILE_H

#include "analyses/text/Finding.h"
#include "analyses/text/SourceText.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace memlint {

/// Equal keys give equal results from `Parser::parse`, in any file and process.
/// A key covers the unit's text, the aliases that it needs, the headers of the
/// modules around it, and the signatures of the symbols that it names.
using UnitKey = uint64_t;

enum class UnitKind {
  /// A function, a global or any other op, or several that share SSA values.
  /// Only this kind is analysed. The others are parsed for their errors.
  Ops,
  /// The text that opens a scope, such as `module @m {`.
  ScopeBegin,
  /// The text that closes one, such as `} loc(#loc)`.
  ScopeEnd,
  /// Neighbouring alias definitions.
  Aliases,
  /// `{-# ... #-}`.
  Resources,
};

/// Units do not overlap. Every token of the file is in one, except for a
/// compiler's messages and reports.
struct Unit {
  UnitKind kind = UnitKind::Ops;
  UnitKey key = 0;
  /// From the first token to the last.
  TextRange range;
  /// Indices into `getSections()` and `getScopes()`. The text that opens or
  /// closes a scope stands in the scope outside it.
  unsigned section = 0;
  unsigned scope = 0;
  /// Of its first op, as written but without quotes.
  llvm::StringRef opName;
  /// The symbol that it defines, without `@` or quotes. Empty if it has none,
  /// or several ops.
  llvm::StringRef symbol;
};

/// The top level of a section, a module, or an op of another project's dialect
/// that holds functions.
struct Scope {
  /// Nothing for the top level.
  std::optional<unsigned> parent;
  /// Its `ScopeBegin` and `ScopeEnd` in `getUnits()`. The top level has
  /// neither, and a scope that is never closed has no end.
  std::optional<unsigned> beginUnit;
  std::optional<unsigned> endUnit;
};

/// Text between `// -----` lines, or one IR dump. Sections share nothing.
struct Section {
  /// Starts at its marker, if it has one.
  TextRange range;
  /// Its units are `getUnits()[firstUnit, endUnit)`.
  unsigned firstUnit = 0;
  unsigned endUnit = 0;
  /// Its top level.
  unsigned scope = 0;
  /// For a dump, such as `After Canonicalizer (canonicalize)`. Else empty.
  std::string dumpTitle;
  /// The pass's argument, such as `canonicalize`, or else its name.
  std::string passName;
  /// The dump shows the IR before that pass ran.
  bool isBeforePass = false;
  /// A dump of one op without the module around it. Symbols that it does not
  /// define exist elsewhere, and their bodies are unknown.
  bool isPartial = false;
};

/// A `//` comment that may speak to a tool: it holds `memlint` or `expected-`.
struct Comment {
  /// From the slashes to the end of the line.
  TextRange range;
  llvm::StringRef text;
  /// No token stands before it on its line.
  bool standsAlone = false;
};

/// A mention or definition of `@symbol`, `#alias` or `!alias`.
struct NameUse {
  /// With the sigil. For a nested symbol, one part.
  TextRange range;
  /// An alias with its sigil. For a symbol, the path up to this part as
  /// `lookupSymbol` takes it.
  std::string name;
  bool isSymbol = false;
  bool isDefinition = false;
};

/// Where a symbol or an alias is defined.
struct Definition {
  const Unit *unit = nullptr;
  /// Its `@name`, `#name` or `!name`, or the string of a generic `sym_name`.
  TextRange nameRange;
  /// The whole op or alias definition; for a scope, the text that opens it.
  TextRange range;
};

struct Layout;

/// An immutable snapshot that is cheap to copy, and that any thread may read.
/// Every range counts from the start of the file. References and `StringRef`s
/// last as long as some copy of this snapshot.
class SourceFile {
public:
  explicit SourceFile(std::string bytes = {});
  explicit SourceFile(SourceText text);

  /// Scans only the units that the edit touches. Its range must be in the text.
  SourceFile withEdit(const TextEdit &edit) const;

  /// Takes edits as `applyEdits` does.
  SourceFile withEdits(llvm::ArrayRef<TextEdit> edits) const;

  const SourceText &getText() const;

  /// There is at least one section. All three lists are in text order.
  llvm::ArrayRef<Section> getSections() const;
  llvm::ArrayRef<Scope> getScopes() const;
  llvm::ArrayRef<Unit> getUnits() const;

  /// The unit that holds the offset or ends at it, or null.
  const Unit *findUnit(Offset offset) const;

  SharedText getUnitText(const Unit &unit) const;

  /// Finds `f` or `kernels::f` from a scope. As in MLIR, the scopes outside it
  /// are not searched, unless it belongs to an unknown op.
  std::optional<Definition> lookupSymbol(unsigned scope,
                                         llvm::StringRef path) const;

  /// Finds `#map` or `!type`.
  std::optional<Definition> lookupAlias(unsigned section,
                                        llvm::StringRef name) const;

  /// In text order. It scans the unit again, so it is for requests.
  std::vector<NameUse> getNameUses(const Unit &unit) const;

  /// The paths of the symbols that the unit names, in its aliases too. They
  /// come in any order, some perhaps twice.
  std::vector<std::string> getSymbolUses(const Unit &unit) const;

  std::vector<Comment> getComments() const;
  /// Whether one of those stands inside the unit.
  bool hasDirectives(const Unit &unit) const;

  /// The errors that belong to no single unit: a name that is defined twice, a
  /// module that is never closed, or a compiler's message outside a log.
  std::vector<Finding> getFindings() const;

  /// For the parser.
  const Layout &getLayout() const { return *layout; }

private:
  explicit SourceFile(std::shared_ptr<const Layout> layout);

  std::shared_ptr<const Layout> layout;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_SOURCEFILE_H
