// Splits an arena into a few banks, so that given pairs of buffers are parted.

#ifndef MEMLINT_ANALYSES_PACKING_BANKS_H
#define MEMLINT_ANALYSES_PACKING_BANKS_H

#include "analyses/packing/Packing.h"

namespace memlint::packing {

/// Two requests that are alive together, and what it costs to have them in one
/// bank. The weights must sum to less than 2^56.
struct BankConflict {
  size_t first = 0;
  size_t second = 0;
  uint64_t weight = 0;
};

struct BankSplit {
  /// Each but the last is a multiple of every alignment.
  std::vector<uint64_t> sizes;
  /// For each request: its bank, and its offset counted through the banks.
  std::vector<unsigned> banks;
  std::vector<uint64_t> offsets;
  uint64_t height = 0;
};

/// Nothing if no split within `limit` bytes was found that is worth having.
/// `single` is a packing of all the requests.
std::optional<BankSplit> splitIntoBanks(std::span<const Request> requests,
                                        std::span<const BankConflict> conflicts,
                                        const Packing &single, uint64_t limit);

} // namespace memlint::packing

#endif // MEMLINT_ANALYSES_PACKING_BANKS_H
