// The rows of Differences.h about TOSA, whose ops never touch a buffer.

#ifndef MEMLINT_ANALYSES_PARSE_TOSASPELLINGS_H
#define MEMLINT_ANALYSES_PARSE_TOSASPELLINGS_H

#include "analyses/parse/OpEditor.h"

namespace memlint {

bool renameTosaOp(OpEditor &editor);
bool renameTosaValue(OpEditor &editor);
bool spellConstantGenerically(OpEditor &editor);
bool hideTosaDraft(OpEditor &editor);
bool spellOutTosaModes(OpEditor &editor);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_TOSASPELLINGS_H
