// What a hover says about an index.

#ifndef MEMLINT_ANALYSES_IDE_INDEXHOVER_H
#define MEMLINT_ANALYSES_IDE_INDEXHOVER_H

#include "analyses/ide/Cursor.h"

namespace memlint::ide {

/// Markdown for the values that it can take; empty if nothing bounds them.
std::string describeIndexRange(Document &document, Cursor cursor);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_INDEXHOVER_H
