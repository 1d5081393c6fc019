// Which types an operand may have, for the ops that people write by hand.

#ifndef MEMLINT_ANALYSES_IDE_OPERANDTYPES_H
#define MEMLINT_ANALYSES_IDE_OPERANDTYPES_H

#include "analyses/ide/Draft.h"
#include "mlir/IR/Types.h"

namespace memlint::ide {

using TypeTest = bool (*)(mlir::Type);

/// For the draft's word. Null if any type may fit.
TypeTest findOperandTest(const Draft &draft);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_OPERANDTYPES_H
