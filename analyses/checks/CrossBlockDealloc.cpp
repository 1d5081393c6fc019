#include "analyses/checks/Checks.h"

using namespace mlir;

namespace memlint::rules {

static void check(const Analysis &analysis, std::vector<Remark> &remarks) {
  const BufferFacts &facts = analysis.facts;
  // Listing every free of every buffer in a large group would take too long.
  constexpr size_t maxListedGroup = 16;
  for (const Buffer &buffer : facts.aliases.getBuffers()) {
    const FreeSite *first = facts.findCrossBlockFree(buffer);
    if (!first)
      continue;
    std::string name = facts.getName(buffer.value);
    Remark remark{Code::CrossBlockDealloc, buffer.op,
                  name + " is freed in another block than its alloc"};
    SmallVector<const FreeSite *> frees{first};
    if (facts.aliases.getGroup(buffer).frees.size() <= maxListedGroup &&
        facts.aliases.getGroup(buffer).buffers.size() <= maxListedGroup)
      frees = facts.aliases.getFrees(buffer);
    for (const FreeSite *free : frees)
      if (free->block != getEffectiveBlock(buffer.op))
        addNote(remark, free->op, name + " can be freed here");
    remarks.push_back(std::move(remark));
  }
}

static constexpr llvm::StringLiteral explanation =
    R"md(The program may well be correct. It matters to planners that pair each alloc
with a free in the same block, so `--profile strict` makes it an error. An
`scf.if` on a constant true does not count as another block.

```mlir
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  scf.if %c {
    memref.dealloc %a : memref<4xf32>
  } else {
    memref.dealloc %a : memref<4xf32>
  }
  return
}
```

`sink-dealloc` replaces the frees with one in the alloc's block.

```mlir
func.func @f(%c: i1) {
  %a = memref.alloc() : memref<4xf32>
  memref.dealloc %a : memref<4xf32>
  return
}
```
)md";

const RuleFor<Code::CrossBlockDealloc> crossBlockDealloc{{
    .name = "cross-block-dealloc",
    .severity = Severity::Info,
    .strictSeverity = Severity::Error,
    .summary = "A buffer is freed in another block than its alloc.",
    .explanation = explanation,
    .blocks = Blocks::Nothing,
    .fixes = "sink-dealloc",
    .check = check,
}};

} // namespace memlint::rules
