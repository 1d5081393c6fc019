#include "analyses/ide/OpDocs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using llvm::StringRef;

namespace memlint::ide {

/// cmake/GenerateOpManual.cmake writes it. An op's entry starts with a line
/// such as "### `memref.copy` (memref::CopyOp)".
extern const char opManual[];

StringRef getOpDocs(StringRef fullName) {
  static const llvm::StringMap<StringRef> entries = [] {
    llvm::StringMap<StringRef> byName;
    for (StringRef entry : llvm::split(opManual, "\n### `"))
      byName.try_emplace(entry.split('`').first,
                         entry.split('\n').second.trim());
    return byName;
  }();
  return entries.lookup(fullName);
}

} // namespace memlint::ide
