// The names of values and blocks in a unit's text, and those that fixes add.

#ifndef MEMLINT_ANALYSES_FIXES_EDIT_NAMEINDEX_H
#define MEMLINT_ANALYSES_FIXES_EDIT_NAMEINDEX_H

#include "analyses/parse/ParsedUnit.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace memlint {

bool isNameCharacter(char c);

/// It reads the text once, so that a thousand fixes do not each search it.
class NameIndex {
public:
  /// The unit must outlive the index.
  explicit NameIndex(const ParsedUnit &unit);

  /// `base`, or else `base_0`, `base_1`, ...: a name that no earlier call
  /// returned, and with which none in the text starts, even in a comment.
  std::string reserve(llvm::StringRef base);

  /// How often a value of this name is defined or used in the range.
  size_t countValues(llvm::StringRef name, TextRange range);

private:
  bool startsAny(llvm::StringRef prefix) const;

  const ParsedUnit &unit;
  /// Sorted.
  std::vector<llvm::StringRef> spellings;
  struct Places {
    /// Sorted.
    llvm::SmallVector<Offset, 4> offsets;
    /// Those in comments and strings are gone.
    bool areValues = false;
  };
  llvm::DenseMap<llvm::StringRef, Places> placesByToken;
  llvm::StringSet<> reserved;
  llvm::StringMap<unsigned> nextSuffixes;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_EDIT_NAMEINDEX_H
