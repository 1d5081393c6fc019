// Completes the names that the file itself defines.

#ifndef MEMLINT_ANALYSES_IDE_NAMECOMPLETION_H
#define MEMLINT_ANALYSES_IDE_NAMECOMPLETION_H

#include "analyses/ide/Completion.h"

namespace memlint {
class SourceFile;
} // namespace memlint

namespace memlint::ide {

// Each takes the word at the cursor, with its sigil if that has been typed.

/// Those in scope that may fit the operand, the nearest first.
std::vector<Completion> completeValue(Document &document, TextRange word);

std::vector<Completion> completeBlock(const SourceFile &file, TextRange word);

/// Only functions for a call, and only globals for an op that takes one.
std::vector<Completion> completeSymbol(const SourceFile &file, TextRange word);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_NAMECOMPLETION_H
