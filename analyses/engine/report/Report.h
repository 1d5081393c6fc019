// Turns the findings of a file's units into what the user sees.

#ifndef MEMLINT_ANALYSES_ENGINE_REPORT_REPORT_H
#define MEMLINT_ANALYSES_ENGINE_REPORT_REPORT_H

#include "analyses/engine/report/Diagnostic.h"

namespace memlint {

class FileAnalysis;

/// In text order. `hidden` holds some of what `reportEachFinding` gives. `file`
/// must be finished, here and below.
std::vector<Diagnostic> reportDiagnostics(const FileAnalysis &file,
                                          const FindingSet &hidden = {});

/// The same, but with none folded into another, and each dump on its own.
std::vector<Diagnostic> reportEachFinding(const FileAnalysis &file);

/// Whether it is the note that a dialect is unknown.
bool isDialectNote(const Finding &finding);

/// The parse and verify errors that no `expected-error` announces.
std::vector<Diagnostic> reportSyntaxErrors(const FileAnalysis &file);

/// Those that no comment excuses. Turning `not-analysed` off excuses none.
std::vector<SkippedFunction> reportSkippedFunctions(const FileAnalysis &file);

/// Moves a unit's finding, and its notes, to its place in the file.
Finding placeFinding(Finding finding, Offset unitBegin);

} // namespace memlint

#endif // MEMLINT_ANALYSES_ENGINE_REPORT_REPORT_H
