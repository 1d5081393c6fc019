// Analyses IR with none of our own text, parsing or protocol code.

#ifndef MEMLINT_TEST_UNIT_CHECKS_ANALYSEDMODULE_H
#define MEMLINT_TEST_UNIT_CHECKS_ANALYSEDMODULE_H

#include "analyses/checks/ModuleAnalysis.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"

#include <gmock/gmock.h>

namespace memlint {

inline mlir::MLIRContext &getTestContext() {
  static mlir::MLIRContext context = [] {
    mlir::DialectRegistry registry;
    mlir::registerAllDialects(registry);
    return mlir::MLIRContext(registry, mlir::MLIRContext::Threading::DISABLED);
  }();
  return context;
}

/// Calls `inspect` with the facts of the module's last function.
inline void inspectLast(llvm::StringRef source,
                        llvm::function_ref<void(const BufferFacts &)> inspect) {
  auto module =
      mlir::parseSourceString<mlir::ModuleOp>(source, &getTestContext());
  ASSERT_TRUE(module);
  unsigned calls = 0;
  analyseModule(
      *module, {}, [](mlir::Value) { return "%x"; },
      [&](const Analysis &analysis, llvm::ArrayRef<Remark>) {
        if (analysis.facts.getRoot() != &module->getBody()->back())
          return;
        ++calls;
        inspect(analysis.facts);
      });
  EXPECT_EQ(calls, 1U);
}

} // namespace memlint

#endif // MEMLINT_TEST_UNIT_CHECKS_ANALYSEDMODULE_H
