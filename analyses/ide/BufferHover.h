// The part of a memref's hover that tells of its memory.

#ifndef MEMLINT_ANALYSES_IDE_BUFFERHOVER_H
#define MEMLINT_ANALYSES_IDE_BUFFERHOVER_H

#include "analyses/text/SourceText.h"
#include "mlir/IR/Value.h"

#include <string>

namespace memlint {
class UnitAnalysis;
} // namespace memlint

namespace memlint::ide {

/// Such as `4 KiB (4096 bytes)`.
std::string describeSize(std::optional<uint64_t> bytes);

/// A Markdown list. The unit starts at `unitBegin` in `text`.
std::string describeBuffer(const UnitAnalysis &analysis, mlir::Value value,
                           const SourceText &text, Offset unitBegin);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_BUFFERHOVER_H
