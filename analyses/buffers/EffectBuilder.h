// Fills an EffectModel, op by op. CallEffects.cpp has the part for calls and
// for what the user declares.

#ifndef MEMLINT_ANALYSES_BUFFERS_EFFECTBUILDER_H
#define MEMLINT_ANALYSES_BUFFERS_EFFECTBUILDER_H

#include "analyses/buffers/Effects.h"
#include "mlir/Interfaces/CallInterfaces.h"

namespace memlint {

class EffectBuilder {
public:
  EffectBuilder(EffectModel &model, const Timeline &timeline,
                SummaryLookup summaries, const Declarations &declarations);

  static bool isPointer(mlir::Type type) {
    return type.getAbstractType().getName() == "llvm.ptr";
  }

private:
  void add(Effect::Kind kind, mlir::Value value, mlir::Value source = {});
  void addUse(mlir::Value value);
  void define(mlir::Value value, Storage storage,
              Allocator allocator = Allocator::MemRef);
  bool carries(mlir::Value value) const { return model.carriesBuffer(value); }

  void describe(mlir::Operation *op);
  void describeRegionArguments(mlir::Operation *op);
  void describeOperands(mlir::Operation *op);
  bool describeKnownOp(mlir::Operation *op);
  bool describeContainerAccess(mlir::Operation *op);
  void describeDeclared(mlir::Operation *op, mlir::ValueRange inputs,
                        const Declaration &declaration, Allocator allocator);
  void describeCall(mlir::CallOpInterface call);
  void describeSummary(mlir::CallOpInterface call, const CallSummary &summary);
  void describeByInterfaces(mlir::Operation *op);
  void describeUnaffected(mlir::Operation *op, mlir::Value operand,
                          bool isPure);
  const Declaration *findDeclaration(mlir::Operation *op) const;
  void findContainer(mlir::Value value);

  EffectModel &model;
  mlir::Operation *root;
  SummaryLookup summaries;
  const Declarations &declarations;
  /// For the op at hand: its carrying operands, and what explains its results.
  llvm::SmallVector<mlir::Value> operands;
  llvm::SmallDenseSet<mlir::Value> explained;
  llvm::SmallVector<Effect> defines;
  bool isStale = false;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_BUFFERS_EFFECTBUILDER_H
