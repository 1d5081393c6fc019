// Turns the ops of other MLIR releases into MLIR 22's before they are parsed.

#ifndef MEMLINT_ANALYSES_PARSE_RESPELLING_H
#define MEMLINT_ANALYSES_PARSE_RESPELLING_H

#include "analyses/parse/Survey.h"

namespace memlint {

/// An op in a spelling that only some releases accept.
struct Sighting {
  /// Both are in the unit.
  TextRange name;
  TextRange range;
  MlirReleases releases;
};

struct Respelling {
  /// Null if nothing has changed.
  std::shared_ptr<const Assembly> assembly;
  /// Those that MLIR 22 or the settings reject, in text order.
  std::vector<Sighting> sightings;
};

/// Leaves the spellings that the settings reject. It also makes opaque the ops
/// that the user has declared inside a known dialect.
Respelling respell(const Assembly &assembly, const Survey &survey,
                   Contexts &contexts, const ParseSettings &settings);

/// Adds the hint, the errors and the notes that a unit's sightings call for.
void reportSightings(llvm::ArrayRef<Sighting> sightings, llvm::StringRef text,
                     MlirReleases accepted, ParseResult &result);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_RESPELLING_H
