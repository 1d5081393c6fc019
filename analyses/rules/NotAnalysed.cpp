#include "analyses/rules/Checks.h"

namespace memlint::rules {

static void check(const UnitAnalysis &analysis,
                  std::vector<Finding> &findings) {
  const BufferFacts &facts = analysis.getFacts();
  for (const Gap &gap : facts.ownership.gaps)
    findings.push_back(
        {Code::NotAnalysed, facts.getRange(gap.op),
         quote(gap.op) + " was not fully analysed: " + gap.reason});
}

static constexpr llvm::StringLiteral explanation =
    R"md(The message says what and why: an op of an unknown dialect, a cycle of blocks
with several ways in, or a work budget that ran out. What was skipped is never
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

const Rule notAnalysed{
    Code::NotAnalysed,
    "not-analysed",
    Severity::Info,
    Severity::Info,
    "Something was skipped, so a fault there could be missed.",
    explanation,
    check};

} // namespace memlint::rules
