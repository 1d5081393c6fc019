// A fresh page costs a fault, and a model's first parse needs thousands.

#ifndef MEMLINT_SERVER_WORKER_PREFAULT_H
#define MEMLINT_SERVER_WORKER_PREFAULT_H

#include "analyses/common/SideJob.h"

#include <memory>

namespace memlint {

/// Has another core map the memory that this thread is about to allocate for
/// the IR of so much text. Null where that is of no use.
std::unique_ptr<SideJob> prefaultFor(size_t textBytes);

} // namespace memlint

#endif // MEMLINT_SERVER_WORKER_PREFAULT_H
