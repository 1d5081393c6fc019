// Which frees belong to another allocator than their buffers.

#ifndef MEMLINT_ANALYSES_ELIGIBILITY_ALLOCATORS_H
#define MEMLINT_ANALYSES_ELIGIBILITY_ALLOCATORS_H

#include "analyses/symbolic/BufferFacts.h"

namespace memlint {

struct MismatchedFree {
  const FreeSite *free;
  /// The first that it may free. It matches none of them.
  const Buffer *buffer;
  /// Whose free it should be.
  Allocator allocator;
};

std::vector<MismatchedFree> findMismatchedFrees(const BufferFacts &facts);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ELIGIBILITY_ALLOCATORS_H
