// What a compiler writes to stderr beside its IR dumps: messages with their
// excerpts, the traces of crashes, and the pass manager's reports.

#ifndef MEMLINT_ANALYSES_SYNTAX_LOGS_H
#define MEMLINT_ANALYSES_SYNTAX_LOGS_H

#include "analyses/text/Text.h"

namespace memlint {

enum class LogKind { None, Message, Report };

// Both raise `reach` to the end of the text that they have read.

/// What the line that starts at `position` begins.
LogKind classifyLogLine(llvm::StringRef text, Offset position, Offset &reach);

/// Whether a message only quotes the line that holds `position`, as its excerpt
/// or as its "current operation". The log starts at `logBegin`.
bool isQuotedInLog(llvm::StringRef text, Offset logBegin, Offset position,
                   Offset &reach);

} // namespace memlint

#endif // MEMLINT_ANALYSES_SYNTAX_LOGS_H
