// The part of a memref's hover that tells of its memory.

#ifndef MEMLINT_ANALYSES_IDE_BUFFERHOVER_H
#define MEMLINT_ANALYSES_IDE_BUFFERHOVER_H

#include "analyses/source/SourceText.h"
#include "mlir/IR/Value.h"

#include <string>

namespace memlint {
class BufferFacts;
} // namespace memlint

namespace memlint::ide {

/// A Markdown list. The unit of `facts` starts at `unitBegin` in `text`.
std::string describeBuffer(const BufferFacts &facts, mlir::Value value,
                           const SourceText &text, Offset unitBegin);

} // namespace memlint::ide

#endif // MEMLINT_ANALYSES_IDE_BUFFERHOVER_H
