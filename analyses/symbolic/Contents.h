// Tells memory that holds data, so that a test of it goes both ways, from
// memory whose contents the program itself may have fixed.

#ifndef MEMLINT_ANALYSES_SYMBOLIC_CONTENTS_H
#define MEMLINT_ANALYSES_SYMBOLIC_CONTENTS_H

#include "analyses/model/AliasGraph.h"

namespace memlint::symbolic {

class Contents {
public:
  Contents(const Timeline &timeline, const EffectModel &model,
           const AliasGraph &aliases)
      : timeline(timeline), model(model), aliases(aliases) {}

  bool mayBeConstant(mlir::Value memref);
  /// Whether the unit may put anything there but its own arguments.
  bool mayBeComputed(mlir::Value memref);

private:
  void findConstants();
  llvm::SmallVector<mlir::Value>
  getAllSources(const llvm::DenseSet<mlir::Value> &values) const;
  bool startsEmpty(mlir::Value base) const;
  bool writesConstant(mlir::Operation *op, mlir::Value written) const;

  const Timeline &timeline;
  const EffectModel &model;
  const AliasGraph &aliases;
  std::optional<llvm::DenseSet<mlir::Value>> constants, computed;
};

} // namespace memlint::symbolic

#endif // MEMLINT_ANALYSES_SYMBOLIC_CONTENTS_H
