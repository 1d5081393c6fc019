// Rewrites one function of a program to use the program's arenas.

#ifndef MEMLINT_ANALYSES_FIXES_FRAMEWRITER_H
#define MEMLINT_ANALYSES_FIXES_FRAMEWRITER_H

#include "analyses/fixes/ArenaText.h"
#include "analyses/plan/ProgramLayout.h"

namespace memlint {

/// `function` is an index into the program. The entry also makes the arenas.
llvm::Error writeFrame(Editor &editor, llvm::ArrayRef<ProgramFunction> program,
                       const ProgramLayout &layout, unsigned function);

} // namespace memlint

#endif // MEMLINT_ANALYSES_FIXES_FRAMEWRITER_H
