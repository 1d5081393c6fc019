#include "analyses/checks/Witnesses.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace memlint::rules {

static std::string describeWitness(const Analysis &analysis,
                                   const access::Conflict &race) {
  std::string element =
      nameElement(analysis, race.access->memory, race.element);
  bool isRead = race.other->reads();
  if (!race.loop)
    return (isRead ? "this reads " : "this also writes ") + element +
           ", and no wait stands between the two";
  const access::AccessModel &model = analysis.getAccesses().getModel();
  StringRef noun = race.loop->kind == access::Scope::Workgroups ? "workgroup"
                   : isDeviceOp(race.loop->op)                  ? "thread"
                                                                : "iteration";
  std::string of;
  if (Value variable = model.variables[race.loop->counter].value)
    of = " of " + analysis.facts.getName(variable);
  if (isRead)
    return llvm::formatv("{0} {1}{2} writes {3}, and {0} {4} reads it here",
                         noun, race.iteration, of, element,
                         race.otherIteration);
  return llvm::formatv("{0}s {1} and {2}{3} both write {4}", noun,
                       race.iteration, race.otherIteration, of, element);
}

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const AccessFacts &accesses = analysis.getAccesses();
  for (const access::Conflict &race : accesses.getRaces()) {
    Remark remark{Code::DataRace, race.access->op,
                  nameMemory(analysis, race.access->memory) +
                      " is written while another thread may " +
                      (race.other->reads() ? "read" : "write") + " it"};
    addNote(remark, race.other->op, describeWitness(analysis, race));
    noteDefinition(analysis.facts, remark,
                   accesses.getModel().memories[race.access->memory].value);
    remarks.push_back(std::move(remark));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(It covers `scf.parallel`, `scf.forall`, `affine.parallel`, `omp.wsloop`,
`gpu.launch` with its barriers, and `async` tasks that no token orders. Atomic
updates, reductions and buffers that each iteration makes for itself are no
race.

```mlir
func.func @f(%in: memref<8xf32>, %sum: memref<f32>) {
  affine.parallel (%i) = (0) to (8) {
    %x = affine.load %in[%i] : memref<8xf32>
    %old = affine.load %sum[] : memref<f32>
    %new = arith.addf %old, %x : f32
    affine.store %new, %sum[] : memref<f32>
  }
  return
}
```

Use a reduction or an atomic update, or add the missing barrier or wait. For a
scratch buffer, `privatize` gives each iteration its own.

```mlir
func.func @f(%in: memref<8xf32>, %sum: memref<f32>) {
  affine.parallel (%i) = (0) to (8) {
    %x = affine.load %in[%i] : memref<8xf32>
    %old = memref.atomic_rmw addf %x, %sum[] : (f32, memref<f32>) -> f32
  }
  return
}
```
)md";

const RuleFor<Code::DataRace> dataRace{{
    .name = "data-race",
    .severity = Severity::Warning,
    .summary =
        "Two accesses that may run at once touch one element, and one writes.",
    .explanation = explanation,
    .fixes = "privatize",
    .check = check,
}};

} // namespace memlint::rules
