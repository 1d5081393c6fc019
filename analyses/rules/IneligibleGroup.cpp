#include "analyses/rules/Checks.h"

namespace memlint::rules {

static void check(const UnitAnalysis &analysis,
                  std::vector<Finding> &findings) {
  const BufferFacts &facts = analysis.getFacts();
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    if (facts.aliases.getGroup(buffer).buffers.size() == 1)
      continue;
    const std::optional<Obstacle> &obstacle = facts.getArenaObstacle(buffer);
    if (!obstacle || obstacle->culprit == &buffer)
      continue;
    std::string name = facts.getName(buffer.value);
    mlir::Value culprit = obstacle->culprit->value;
    Finding finding{Code::IneligibleGroup, facts.getRange(buffer.op),
                    name + " cannot go into an arena: " +
                        facts.describe(buffer, *obstacle)};
    finding.notes.push_back({facts.getRange(culprit),
                             facts.getName(culprit) + " " + obstacle->reason});
    addNote(facts, finding, buffer.reach.free->op, name + " can be freed here");
    findings.push_back(std::move(finding));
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

const Rule ineligibleGroup{
    Code::IneligibleGroup,
    "ineligible-group",
    Severity::Info,
    Severity::Info,
    "A static alloc shares a free with a buffer that cannot go into an arena.",
    explanation,
    check};

} // namespace memlint::rules
