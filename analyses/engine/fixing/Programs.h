// Cuts a file into the programs that can each have one arena.

#ifndef MEMLINT_ANALYSES_ENGINE_FIXING_PROGRAMS_H
#define MEMLINT_ANALYSES_ENGINE_FIXING_PROGRAMS_H

#include "analyses/engine/cache/FileAnalysis.h"
#include "analyses/fixes/edit/FileView.h"

namespace memlint {

/// By entry. A private function that two programs call is an entry itself, as
/// is the one that is `named`.
std::map<unsigned, Program> findPrograms(const FileAnalysis &file,
                                         llvm::StringRef named);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_FIXING_PROGRAMS_H
