// The few units that keep their IR, since the next request is likely to want
// it, or the next version to be grafted onto it.

#ifndef MEMLINT_ANALYSES_ENGINE_CACHE_KEPTIR_H
#define MEMLINT_ANALYSES_ENGINE_CACHE_KEPTIR_H

#include "analyses/model/SymbolUses.h"
#include "analyses/placing/UnitAnalysis.h"
#include "analyses/syntax/SourceFile.h"

#include <mutex>

namespace memlint {

/// Several threads may use one at once.
class KeptIr {
public:
  struct Entry {
    UnitKey key = 0;
    std::shared_ptr<const ParsedUnit> parsed;
    std::shared_ptr<const SymbolUses> uses;
    /// Perhaps null. It is the analysis behind the result with `revision`.
    std::shared_ptr<UnitAnalysis> analysis;
    uint64_t revision = 0;
    /// If set, `analysis` is instead that of the IR before this change.
    std::optional<OpChange> change;
    /// The snapshots since it was last used.
    unsigned age = 0;
  };

  using IsPresent = llvm::function_ref<bool(UnitKey)>;

  /// For the next snapshot: shares the units that it still has.
  void share(const KeptIr &previous, IsPresent isPresent);
  /// Takes the earlier versions of the file's units too, from a snapshot that
  /// will not be read again.
  void inherit(KeptIr &previous, const SourceFile &file, IsPresent isPresent);

  std::optional<Entry> find(UnitKey key);
  void remember(Entry entry);

  /// Removes one that the unit can be grafted onto, and that no one else holds.
  /// It is empty if there is none.
  Entry takeEarlierVersion(const SourceFile &file, const Unit &unit);

  /// Takes an analysis that has yet to catch up with a change to this IR, if no
  /// other snapshot shares it.
  std::optional<std::pair<std::shared_ptr<UnitAnalysis>, OpChange>>
  takeOutdated(const ParsedUnit &parsed);

private:
  std::mutex mutex;
  /// The newest is last in each.
  std::vector<Entry> current, earlier;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_CACHE_KEPTIR_H
