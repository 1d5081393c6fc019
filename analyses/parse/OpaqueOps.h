// Rewrites ops in a custom syntax that nobody has taught us into the generic
// form, using only what all MLIR syntax has in common:
//
//   %r = my.loop %i = %lo to %hi : index {      %r = "my.loop"() ({
//     memref.store %x, %a[%i] : ...        =>   ^entry(%i: index):
//   }                                             memref.store %x, %a[%i] : ...
//                                               }) : () -> (none)
//
// A name that is not in scope becomes an argument of the next region. The other
// names become operands after parsing, when their types are known. The types of
// the new values come from their uses in ops that MLIR can parse.

#ifndef MEMLINT_ANALYSES_PARSE_OPAQUEOPS_H
#define MEMLINT_ANALYSES_PARSE_OPAQUEOPS_H

#include "analyses/common/SyntheticDialect.h"
#include "analyses/syntax/Tree.h"
#include "analyses/text/MappedText.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>
#include <vector>

namespace memlint {

/// One value: the offset of the name that defines it, and its `#number`.
using ValueId = std::pair<Offset, unsigned>;

struct ValueMention {
  /// Without the `#number`.
  TextRange range;
  unsigned number = 0;
  /// Of the name that defines it.
  std::optional<Offset> definition;
};

struct OpaqueOp {
  struct Value {
    TextRange name;
    /// How many results share the name.
    unsigned count = 1;
    /// The types that the text seems to give them, if it does.
    llvm::SmallVector<TextRange, 1> types;
  };
  struct Region {
    /// From the `{` to the `}`, or to the end of the text if that is missing.
    TextRange range;
    std::vector<Value> arguments;
  };

  TextRange name;
  /// Its name in the generic form.
  std::string fullName;
  /// The end of the op, without its `loc(...)`.
  Offset end = 0;
  std::vector<Value> results;
  /// Indices into `OpaqueText::mentions`.
  std::vector<unsigned> operands;
  std::vector<TextRange> successors;
  std::vector<Region> regions;
  std::optional<TextRange> definedSymbol;
  std::vector<TextRange> usedSymbols;
};

/// What reading a text for opaque ops has found.
struct OpaqueText {
  std::vector<OpaqueOp> ops;
  std::vector<ValueMention> mentions;
  /// The mentions that stay in the text, those in ops that MLIR parses.
  std::vector<unsigned> typedMentions;
  /// The names that opaque ops define.
  llvm::DenseSet<Offset> opaqueDefinitions;
  /// Definitions that hide an outer one. An opaque op may well be isolated, but
  /// MLIR's parser cannot know, so these get new names. So do a broken op's.
  llvm::DenseMap<Offset, TextRange> shadows;

  /// The brackets that ops of unknown dialects leave open.
  std::vector<Offset> unclosedBrackets;

  /// Whether a parsed op uses a value of an opaque one.
  bool needsProbe() const;
};

/// Accepts any text. The ops whose names start at `forced` are opaque whatever
/// their dialect.
OpaqueText findOpaqueOps(const syntax::Tree &tree,
                         llvm::function_ref<bool(llvm::StringRef)> isKnown,
                         const llvm::DenseSet<Offset> &forced);

/// Without `types` this writes a probe, in which each use of an opaque op's
/// value names something undefined: the parser's placeholder for it then has
/// the type that the use expects. A value that `types` lacks gets `none`.
MappedText rewriteOpaqueOps(llvm::StringRef text, const OpaqueText &found,
                            const llvm::DenseMap<ValueId, std::string> *types);

/// Puts the user's value names back into one of MLIR's messages.
std::string restoreValueNames(llvm::StringRef message, llvm::StringRef text);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_OPAQUEOPS_H
