// Adds an entry to `.mlir-memlint.json`, and keeps its comments and layout.

#ifndef MEMLINT_SERVER_CONFIG_DECLARE_H
#define MEMLINT_SERVER_CONFIG_DECLARE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace memlint {

/// Sets `name` under `table` to the JSON text `value`, and makes the file if
/// there is none. It writes nothing unless the result is a valid configuration.
llvm::Error addDeclaration(llvm::StringRef path, llvm::StringRef table,
                           llvm::StringRef name, llvm::StringRef value);

} // namespace memlint

#endif // MEMLINT_SERVER_CONFIG_DECLARE_H
