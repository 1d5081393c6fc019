#include "analyses/checks/Witnesses.h"

using namespace mlir;

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const access::AccessModel &model = analysis.getAccesses().getModel();
  for (const access::Access *write : findWritesToConstants(model)) {
    const access::Memory &memory = model.memories[write->memory];
    Value global =
        (memory.pool == access::none ? memory : model.memories[memory.pool])
            .value;
    Remark remark{Code::WriteToConstant, write->op,
                  nameActor(write->op) + " writes to the constant @" +
                      getGlobalSymbol(global.getDefiningOp()).getValue().str()};
    noteDefinition(analysis.facts, remark, write->view);
    remarks.push_back(std::move(remark));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(A constant lies in read-only memory, and the compiler may fold loads from it.

```mlir
memref.global "private" constant @bias : memref<4xf32> = dense<1.0>
func.func @f(%x: f32) {
  %bias = memref.get_global @bias : memref<4xf32>
  affine.store %x, %bias[0] : memref<4xf32>
  return
}
```

Write to a copy, or drop `constant` from the global.

```mlir
memref.global "private" @bias : memref<4xf32> = dense<1.0>
func.func @f(%x: f32) {
  %bias = memref.get_global @bias : memref<4xf32>
  affine.store %x, %bias[0] : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::WriteToConstant> writeToConstant{{
    .name = "write-to-constant",
    .severity = Severity::Error,
    .summary = "An op writes to a constant global.",
    .explanation = explanation,
    .check = check,
}};

} // namespace memlint::rules
