// Follows an edit inside a large function without scanning the rest of it.

#ifndef MEMLINT_ANALYSES_SYNTAX_BODYEDIT_H
#define MEMLINT_ANALYSES_SYNTAX_BODYEDIT_H

#include "analyses/syntax/Item.h"
#include "analyses/text/TextChange.h"

namespace memlint {

/// `change` counts from the start of the item's `text`, and `window` starts
/// with its lead after the change. Null unless the new lines leave the same
/// brackets open and name the same things as the old.
ItemRef editBody(const Item &item, TextChange change, const SharedText &window);

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_BODYEDIT_H
