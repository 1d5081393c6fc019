// The layout that new lines must keep to. None of these reads a whole line,
// which may hold a constant of a hundred megabytes.

#ifndef MEMLINT_ANALYSES_TEXT_LINES_H
#define MEMLINT_ANALYSES_TEXT_LINES_H

#include "analyses/text/SourceText.h"

namespace memlint {

/// The white space that starts the line of `offset`.
std::string getIndent(const SourceText &text, Offset offset);

/// What ends this line. For the last, what ends the one before, or else LF.
std::string getNewline(const SourceText &text, unsigned line);

bool startsWith(const SourceText &text, Offset offset, llvm::StringRef prefix);

} // namespace memlint

#endif // MEMLINT_ANALYSES_TEXT_LINES_H
