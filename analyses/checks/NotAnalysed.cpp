#include "analyses/checks/Checks.h"

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  for (const Gap &gap : facts.ownership.gaps)
    remarks.push_back(
        {Code::NotAnalysed, gap.op,
         quote(gap.op) + " was not fully analysed: " + gap.reason});
}

static constexpr llvm::StringLiteral explanation =
    R"md(The message says what and why: an op of an unknown dialect, a cycle of blocks
with several ways in, or a step limit that was hit. What was skipped is never
reported as a fault, and never rewritten. A function that was skipped, in whole
or in part, makes `check` exit with 2. An unknown dialect alone does not.

```mlir
func.func @f() {
  %a = memref.alloc() : memref<4xf32>
  acme.consume %a : memref<4xf32>
  return
}
```

An unknown op may use, keep or free what it is given. Declare what it does in
`.mlir-memlint.json`, or load its dialect, to have it checked like any other.

```mlir
func.func @f() {
  %a = memref.alloc() : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::NotAnalysed> notAnalysed{{
    .name = "not-analysed",
    .severity = Severity::Info,
    .summary = "Something was skipped, so a fault there could be missed.",
    .explanation = explanation,
    .check = check,
}};

} // namespace memlint::rules
