// The rules that Rules.def lists, and what their checks share.

#ifndef MEMLINT_ANALYSES_CHECKS_CHECKS_H
#define MEMLINT_ANALYSES_CHECKS_CHECKS_H

#include "analyses/checks/Analysis.h"
#include "analyses/checks/Rules.h"

namespace memlint::rules {

/// Its type ties a rule to its row of the table.
template <Code ownCode>
struct RuleFor : Rule {
  constexpr RuleFor(Rule rule) : Rule(rule) { code = ownCode; }
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator.
#define RULE(code, object) extern const RuleFor<Code::code> object;
#include "analyses/common/Rules.def"

/// The `risk` of the rules whose faults corrupt the heap.
constexpr llvm::StringLiteral heapCorruption =
    "a double free or a use after free";

/// How a message refers to the fault's buffer: by its own name if it has one.
std::string getBufferName(const BufferFacts &facts, const Fault &fault);

/// A remark whose notes tell the fault's story: the alloc, the aliases, the
/// branches and the iteration, the free, and where `loc()` says they came from.
Remark explainFault(const BufferFacts &facts, const Fault &fault,
                    std::string message);

/// Adds a note at the op, and one for its `loc()` if that names a file.
void addNote(Remark &remark, mlir::Operation *op, std::string message);

} // namespace memlint::rules

#endif // MEMLINT_ANALYSES_CHECKS_CHECKS_H
