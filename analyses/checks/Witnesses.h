// The wording that the rules about elements share.

#ifndef MEMLINT_ANALYSES_CHECKS_WITNESSES_H
#define MEMLINT_ANALYSES_CHECKS_WITNESSES_H

#include "analyses/access/AccessFacts.h"
#include "analyses/checks/Checks.h"

namespace memlint::rules {

/// Such as `[0, 3]`.
std::string formatElement(llvm::ArrayRef<int64_t> element);

/// Such as `element [3] of %a`, or just `%a` if it has rank 0.
std::string nameElement(const Analysis &analysis, unsigned memory,
                        llvm::ArrayRef<int64_t> element);
std::string nameMemory(const Analysis &analysis, unsigned memory);

/// Such as `when %i is 8 and %j is 0, `; or empty.
std::string formatWitness(const BufferFacts &facts,
                          const access::Witness &witness);

/// `@f` if the op is a call, or else the op's name in quotes.
std::string nameActor(mlir::Operation *op);

/// Adds a note on where the memref comes from.
void noteDefinition(const BufferFacts &facts, Remark &remark,
                    mlir::Value memref);

} // namespace memlint::rules

#endif // MEMLINT_ANALYSES_CHECKS_WITNESSES_H
