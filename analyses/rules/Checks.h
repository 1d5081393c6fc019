// The rules that Rules.cpp lists, and what their checks share.

#ifndef MEMLINT_ANALYSES_RULES_CHECKS_H
#define MEMLINT_ANALYSES_RULES_CHECKS_H

#include "analyses/buffers/BufferFacts.h"
#include "analyses/rules/Rules.h"

namespace memlint::rules {

extern const Rule parseError, verifyError, missingDealloc, leakOnPath,
    doubleFree, useAfterFree, invalidFree, stackEscape, crossBlockDealloc,
    ineligibleGroup, notAnalysed, deadAlloc, redundantClone, allocInLoop,
    allocaInLoop, overBudget, unusedSuppression, otherVersion;

/// How a message refers to the fault's buffer: by its own name if it has one.
std::string getBufferName(const BufferFacts &facts, const Fault &fault);

/// A finding whose notes tell the fault's story: the alloc, the aliases, the
/// branches and the iteration, the free, and where `loc()` says they came from.
Finding explainFault(const BufferFacts &facts, const Fault &fault, Code code,
                     std::string message);

/// Adds a note at the op, and one for its `loc()` if that names a file.
void addNote(const BufferFacts &facts, Finding &finding, mlir::Operation *op,
             std::string message);

} // namespace memlint::rules

#endif // MEMLINT_ANALYSES_RULES_CHECKS_H
