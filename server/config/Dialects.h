// Teaches the parser the dialects that a flag or an editor setting names.

#ifndef MEMLINT_SERVER_CONFIG_DIALECTS_H
#define MEMLINT_SERVER_CONFIG_DIALECTS_H

#include "analyses/parse/Parser.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>

namespace memlint {

/// A parser for the dialects of `registry`, of the plugins and of the IRDL
/// files. A plugin is native code: never pass a path that a checkout supplied.
llvm::Expected<std::shared_ptr<Parser>>
createParser(const mlir::DialectRegistry &registry,
             llvm::ArrayRef<std::string> plugins,
             llvm::ArrayRef<std::string> irdlFiles);

} // namespace memlint

#endif // MEMLINT_SERVER_CONFIG_DIALECTS_H
