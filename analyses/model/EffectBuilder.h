// Fills an EffectModel, op by op. CallEffects.cpp has the part for calls and
// for what the user declares.

#ifndef MEMLINT_ANALYSES_MODEL_EFFECTBUILDER_H
#define MEMLINT_ANALYSES_MODEL_EFFECTBUILDER_H

#include "analyses/model/Effects.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"

namespace memlint {

class EffectBuilder {
public:
  EffectBuilder(EffectModel &model, const Timeline &timeline,
                SummaryLookup summaries, const Declarations &declarations);

private:
  bool carries(mlir::Value value) const { return model.carriesBuffer(value); }

  void describe(mlir::Operation *op);
  void record(mlir::Operation *op);
  void describeRegionArguments(mlir::Operation *op);
  void describeOperands(mlir::Operation *op);
  bool describeForwarding(mlir::Operation *op);
  bool describeContainerAccess(mlir::Operation *op);
  void describeDeclared(mlir::Operation *op, mlir::ValueRange inputs,
                        const Declaration &declaration, Allocator allocator);
  void describeCall(mlir::CallOpInterface call);
  bool describeRuntimeCall(mlir::CallOpInterface call, llvm::StringRef callee);
  void describeByConvention(mlir::CallOpInterface call);
  void describeSummary(mlir::CallOpInterface call, const CallSummary &summary);
  void describeKernelLaunch(mlir::Operation *op);
  const Declaration *findDeclaration(mlir::Operation *op) const;
  mlir::Operation *findCallee(mlir::CallOpInterface call);
  void findContainer(mlir::Value value);
  void findVariable(mlir::Value pointer);
  void findPostponedOps();

  EffectModel &model;
  const Timeline &timeline;
  mlir::Operation *root;
  SummaryLookup summaries;
  const Declarations &declarations;
  mlir::SymbolTableCollection symbolTables;
  /// Tasks and calls whose work waits for something that a later op does.
  llvm::DenseSet<mlir::Operation *> postponed;
  /// For the op at hand.
  EffectList list;
  bool isStale = false;
};

} // namespace memlint

#endif // MEMLINT_ANALYSES_MODEL_EFFECTBUILDER_H
