// The rows of Differences.h about the dialects of devices and of LLVM.

#ifndef MEMLINT_ANALYSES_PARSE_TARGETSPELLINGS_H
#define MEMLINT_ANALYSES_PARSE_TARGETSPELLINGS_H

#include "analyses/parse/OpEditor.h"

namespace memlint {

bool addPrintfComma(OpEditor &editor);
bool hasPrintfComma(OpEditor &editor);
bool moveBarrierClausesIn(OpEditor &editor);
bool moveLeadDimensionIn(OpEditor &editor);
bool dropSchedulingMask(OpEditor &editor);
bool renameToStepVector(OpEditor &editor);
bool addEmptyBundles(OpEditor &editor);
bool dropLifetimeSize(OpEditor &editor);
bool hideStructorsWithoutData(OpEditor &editor);
bool useBuiltinVectors(OpEditor &editor);
bool hideVectorTiles(OpEditor &editor);
bool groupTileOperands(OpEditor &editor);
bool addVariableType(OpEditor &editor);
bool hideRecipeClauses(OpEditor &editor);
bool hideWithoutRecipe(OpEditor &editor);
bool addReductionRegions(OpEditor &editor);
bool dropWrapperTerminator(OpEditor &editor);
bool hideFewerOperandGroups(OpEditor &editor);

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_TARGETSPELLINGS_H
