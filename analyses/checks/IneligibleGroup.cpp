#include "analyses/checks/Checks.h"

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    if (facts.aliases.getGroup(buffer).buffers.size() == 1)
      continue;
    const std::optional<Obstacle> &obstacle =
        analysis.arenaEligibility.getObstacle(buffer);
    if (!obstacle || obstacle->culprit == &buffer)
      continue;
    std::string name = facts.getName(buffer.value);
    mlir::Value culprit = obstacle->culprit->value;
    Remark remark{Code::IneligibleGroup, buffer.op,
                  name + " cannot go into an arena: " +
                      describe(facts, buffer, *obstacle)};
    remark.notes.push_back(
        {nullptr, facts.getName(culprit) + " " + obstacle->reason, culprit});
    addNote(remark, buffer.reach.free->op, name + " can be freed here");
    remarks.push_back(std::move(remark));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(`arena` deletes the frees of the buffers that it plans. A free that may also
release another buffer can go only if that buffer is planned too, so buffers
that share frees go in together or not at all. The notes name the buffer that
holds this one back, and why.

```mlir
func.func @f(%c: i1, %n: index) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc(%n) : memref<?xf32>
  %v = memref.cast %a : memref<4xf32> to memref<?xf32>
  %x = arith.select %c, %v, %b : memref<?xf32>
  %y = arith.select %c, %b, %v : memref<?xf32>
  memref.dealloc %x : memref<?xf32>
  memref.dealloc %y : memref<?xf32>
  return
}
```

Free each buffer under its own name:

```mlir
func.func @f(%n: index) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc(%n) : memref<?xf32>
  memref.dealloc %a : memref<4xf32>
  memref.dealloc %b : memref<?xf32>
  return
}
```
)md";

const RuleFor<Code::IneligibleGroup> ineligibleGroup{{
    .name = "ineligible-group",
    .severity = Severity::Info,
    .summary = "A static alloc shares a free with a buffer that cannot go into "
               "an arena.",
    .explanation = explanation,
    .blocks = Blocks::Nothing,
    .check = check,
}};

} // namespace memlint::rules
