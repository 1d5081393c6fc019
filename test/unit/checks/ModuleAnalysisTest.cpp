#include "analyses/checks/Rules.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "test/unit/checks/AnalysedModule.h"

using namespace mlir;

namespace memlint {
namespace {

TEST(ModuleAnalysis, FindsAFaultAcrossACallInAModuleBuiltInMemory) {
  MLIRContext &context = getTestContext();
  context.loadDialect<func::FuncDialect, memref::MemRefDialect>();
  OpBuilder builder(&context);
  Location loc = builder.getUnknownLoc();
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  auto type = MemRefType::get({4}, builder.getF32Type());
  auto addFunction = [&](StringRef name, TypeRange inputs) {
    builder.setInsertionPointToStart(module->getBody());
    auto function = func::FuncOp::create(builder, loc, name,
                                         builder.getFunctionType(inputs, {}));
    builder.setInsertionPointToStart(function.addEntryBlock());
    builder.setInsertionPoint(func::ReturnOp::create(builder, loc));
    return function;
  };
  func::FuncOp release = addFunction("release", type);
  memref::DeallocOp::create(builder, loc, release.getArgument(0));
  // The caller stands first, so the order has to come from the calls.
  addFunction("main", {});
  Value buffer = memref::AllocOp::create(builder, loc, type);
  Operation *call = func::CallOp::create(builder, loc, release, buffer);
  Operation *again = memref::DeallocOp::create(builder, loc, buffer);

  std::vector<Remark> errors;
  analyseModule(
      *module, {}, [](Value) { return "%buffer"; },
      [&](const Analysis &, ArrayRef<Remark> remarks) {
        for (const Remark &remark : remarks)
          if (getRule(remark.code).severity == Severity::Error)
            errors.push_back(remark);
      });
  ASSERT_EQ(errors.size(), 1U);
  EXPECT_EQ(errors[0].code, Code::DoubleFree);
  EXPECT_EQ(errors[0].op, again);
  EXPECT_EQ(errors[0].message, "%buffer is freed twice");
  EXPECT_TRUE(llvm::is_contained(
      errors[0].notes, Remark::Note{call, "%buffer was freed by this call"}));
}

TEST(Rules, ThatBlockRewritesSayWhatTheyRisk) {
  for (const Rule *rule : getRules()) {
    EXPECT_EQ(rule->blocks == Blocks::Rewrites, !rule->risk.empty())
        << rule->name.str();
    EXPECT_TRUE(!rule->makeChecker || rule->describe) << rule->name.str();
  }
}

} // namespace
} // namespace memlint
