#include "analyses/ops/Table.h"
#include "analyses/ops/RuntimeFunctions.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/InitAllDialects.h"

#include <gmock/gmock.h>

namespace memlint {
namespace {

TEST(Table, SaysOfEveryUpstreamDialectWhetherItWasRead) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  for (llvm::StringRef name : registry.getDialectNames())
    EXPECT_NE(findDialectModel(name), nullptr)
        << "add '" << name.str() << "' to the table of dialects";
  EXPECT_EQ(findDialectModel("acme"), nullptr);
}

TEST(Table, HasRowsOnlyForOpsThatExist) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.loadAllAvailableDialects();
  for (llvm::StringRef dialect : registry.getDialectNames()) {
    for (const OpModel &op : findDialectModel(dialect)->ops) {
      std::string name = (dialect + "." + op.name).str();
      EXPECT_TRUE(context.isOperationRegistered(name)) << name;
    }
  }
}

TEST(Table, KnowsRuntimeFunctionsByTheirWholeName) {
  for (llvm::StringRef name : {"printMemrefF32", "_mlir_ciface_printMemref1dI8",
                               "getSparseTensorReaderReadToBuffers0F64"})
    EXPECT_NE(findRuntimeFunction(name), nullptr) << name.str();
  for (llvm::StringRef name :
       {"printMemrefAndKeep", "free_list", "printMemref"})
    EXPECT_EQ(findRuntimeFunction(name), nullptr) << name.str();
  EXPECT_THAT(findRuntimeFunction("sparsePositions32")->declaration.lends,
              testing::ElementsAre(0));
  EXPECT_TRUE(findRuntimeFunction("mgpuCreateCsr")->keepsAll);
}

} // namespace
} // namespace memlint
