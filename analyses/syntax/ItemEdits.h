// Follows an edit in or before a large item without scanning all of it.

#ifndef MEMLINT_ANALYSES_SYNTAX_ITEMEDITS_H
#define MEMLINT_ANALYSES_SYNTAX_ITEMEDITS_H

#include "analyses/syntax/Item.h"
#include "analyses/text/TextChange.h"

namespace memlint {

/// `change` counts from the start of the item's `text`, and `window` starts
/// with its lead after the change. Null unless the new lines leave the same
/// brackets open and name the same things as the old.
ItemRef editBody(const Item &item, TextChange change, const SharedText &window);

/// A copy of a large item with other blanks and comments before it. Null if
/// `lead` holds anything else, or might change how the item is read.
ItemRef replaceLead(const Item &item, const SharedText &lead, bool startsFile);

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_ITEMEDITS_H
