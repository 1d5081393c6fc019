// What can be told about an assembly before it is parsed.

#ifndef MEMLINT_ANALYSES_PARSE_SURVEY_H
#define MEMLINT_ANALYSES_PARSE_SURVEY_H

#include "analyses/parse/Assembly.h"
#include "analyses/parse/Contexts.h"
#include "analyses/parse/Parser.h"

namespace memlint {

struct Survey {
  Survey(const Assembly &assembly, const Contexts &contexts);

  /// Those that must be loaded.
  llvm::SmallVector<llvm::StringRef> dialects;
  /// Every dialect with an unknown attribute or type.
  llvm::SmallVector<llvm::StringRef> unknownInTypes;
  bool mayHaveOpaqueOps = false;
  bool hasLocations = false;
  bool hasSymbols = false;
  /// Each run of the parser makes other attributes of these.
  bool hasDistinctAttributes = false;

  /// Whether a message speaks of an unknown attribute or type.
  bool mentionsUnknownType(llvm::StringRef message) const;

  /// Whether two types in a message differ only in the parameters of unknown
  /// ones. Only the missing dialect knows which of those have defaults.
  bool mayQuoteOneTypeTwice(llvm::StringRef message) const;

private:
  bool findKnownDialects(llvm::StringRef text, const Contexts &contexts);
  void readTokens(const Assembly &assembly, const Contexts &contexts);
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_SURVEY_H
