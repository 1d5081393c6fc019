"""What a program may have in it. The soak gives its figures for each."""

DECLARED = "a declared external"
UNDECLARED = "an undeclared external"
KEEPER = "an external that keeps"
UNCONVENTIONAL = "an undeclared free or view"
VIEW = "a view at an offset"
TASK = "a task"
TASK_IN_CALLEE = "a task from a callee"
POINTER = "a raw pointer"
PASSED_POINTER = "an address passed or stored"
INLINED = "--inline"
INLINED_HELPER = "@dealloc_helper inlined"
OUT_PARAMETERS = "out-parameters"
ARITH_TO_LLVM = "--convert-arith-to-llvm"
ASYNC_RUNTIME = "--async-to-async-runtime"

# docs/analysis.md does not promise to find a fault behind these. They get no
# leave to raise a false alarm, or to be harmed by a fix.
HIDE_FAULTS = frozenset(
    {
        KEEPER,
        UNCONVENTIONAL,
        PASSED_POINTER,
        INLINED_HELPER,
    }
)
