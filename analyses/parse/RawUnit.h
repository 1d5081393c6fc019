// What one run of MLIR's parser leaves. Only the parser includes this.
//
// Three texts are in play. The unit is part of an assembly, which may have been
// respelt. The buffer that MLIR reads is that assembly with its opaque ops
// rewritten.

#ifndef MEMLINT_ANALYSES_PARSE_RAWUNIT_H
#define MEMLINT_ANALYSES_PARSE_RAWUNIT_H

#include "analyses/parse/Assembly.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SourceMgr.h"

namespace memlint {

struct RawUnit {
  /// The name in the locations that MLIR's parser gives. The ops of an excerpt
  /// come to stand among those of a whole unit.
  llvm::StringRef getBufferName() const {
    return assembly->isExcerpt ? "<memlint excerpt>" : "<memlint unit>";
  }

  llvm::StringRef getBuffer() const {
    return (rewritten ? *rewritten : assembly->text).getText();
  }

  /// Into the assembly, from the buffer.
  std::optional<Offset> toAssembly(llvm::SMLoc loc) const;
  std::optional<Offset> toAssembly(mlir::Location location) const;
  /// Where the op's name starts in the assembly.
  std::optional<Offset> findName(mlir::Operation *op) const;

  /// Into the unit, from the buffer.
  std::optional<TextRange> toUnit(llvm::SMRange range) const;

  /// A location that `toAssembly` maps to `loc`.
  mlir::Location makeLocation(llvm::SMLoc loc) const;

  /// First, so that it outlives the IR.
  std::shared_ptr<mlir::MLIRContext> context;
  SharedText text;
  std::shared_ptr<const Assembly> assembly;
  std::optional<MappedText> rewritten;
  llvm::SourceMgr sourceManager;
  /// If not, `state` is empty, and each op has the location of its name.
  bool recordsNames = false;
  mlir::AsmParserState state;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  llvm::DenseMap<mlir::Operation *, Origin> origins;
  llvm::DenseSet<mlir::Operation *> opaqueOps;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_PARSE_RAWUNIT_H
