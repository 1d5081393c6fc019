#include "analyses/checks/Witnesses.h"
#include "analyses/model/Sizes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  for (const access::BrokenBound &fault :
       analysis.getAccesses().getBrokenBounds()) {
    const access::Bound &bound = *fault.bound;
    if (bound.kind != access::Bound::Misalignment)
      continue;
    Remark remark{Code::MisalignedAccess, bound.op,
                  llvm::formatv("{0} states an alignment of {1} bytes, which "
                                "its address does not have",
                                nameActor(bound.op), bound.alignment)};
    addNote(remark, bound.op,
            llvm::formatv("{0}the address is {1} past an aligned one",
                          formatWitness(facts, fault.witness),
                          formatBytes(fault.index)));
    if (bound.view)
      noteDefinition(facts, remark, bound.view);
    remarks.push_back(std::move(remark));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(An `alignment` on a load or a store, or a `memref.assume_alignment`, lets the
compiler pick instructions that trap on any other address. It is reported when
the offset from an aligned allocation rules that alignment out.

```mlir
func.func @f(%v: vector<4xf32>) -> memref<8xf32> {
  %at = arith.constant 2 : index
  %a = memref.alloc() {alignment = 64} : memref<8xf32>
  vector.store %v, %a[%at] {alignment = 16} : memref<8xf32>, vector<4xf32>
  return %a : memref<8xf32>
}
```

Move the data, or state the alignment that it has.

```mlir
func.func @f(%v: vector<4xf32>) -> memref<8xf32> {
  %at = arith.constant 2 : index
  %a = memref.alloc() {alignment = 64} : memref<8xf32>
  vector.store %v, %a[%at] {alignment = 8} : memref<8xf32>, vector<4xf32>
  return %a : memref<8xf32>
}
```
)md";

const RuleFor<Code::MisalignedAccess> misalignedAccess{{
    .name = "misaligned-access",
    .severity = Severity::Error,
    .summary = "An address breaks the alignment that its op states.",
    .explanation = explanation,
    .check = check,
}};

} // namespace memlint::rules
