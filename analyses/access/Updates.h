// An accumulator is read before each write, so those writes never give it its
// first value. That holds in any loop, however little we know of its order.

#ifndef MEMLINT_ANALYSES_ACCESS_UPDATES_H
#define MEMLINT_ANALYSES_ACCESS_UPDATES_H

#include "analyses/access/AccessModel.h"

namespace memlint::access {

/// For a write that stands after the read: whether each run of it comes after
/// the first run of the read on any element that both touch, in one run of
/// `lifetime`. False where the solver can order the two, as it then names the
/// very run.
bool followsRead(const AccessModel &model, const Access &write,
                 const Access &read, ScopeId lifetime);

} // namespace memlint::access

#endif // MEMLINT_ANALYSES_ACCESS_UPDATES_H
