"""Programs that a naive fix would break: ours is refused, or keeps what they do.

Comments in a case say how to try it:

  // trap: ID FLAGS   the fix that it is a trap for
  //lib TEXT          the body of an external function, which only the runner sees
  // malloc           run it with the C library's allocator
  // optimise         and at -O3
"""

import re
import subprocess
import unittest
from pathlib import Path

from execution import tool
from execution.properties import REFACTORINGS, find_harm
from execution.runner import Fault, Mode, Runner

CASES = Path(__file__).parent.parent / "cases"


def read_cases(*folders):
    return {
        path.name.partition(".")[0]: path.read_text()
        for folder in folders
        for path in sorted((CASES / folder).glob("*.mlir"))
    }


TRAPS = read_cases("traps", "harm")
RUNNABLE = {name: text for name, text in TRAPS.items() if "func.func @main" in text}
# Its result tells whether it leaked, so a right repair changes that.
MEASURES_HEAP = "address-reuse"


def get_marked_fixes(program):
    """The flags for each `trap:` mark. Plain `fix` applies a repair unasked."""
    marks = re.findall(r"(?m)^// trap: (.*)$", program)
    is_repair = any(mark.endswith("-dealloc") for mark in marks)
    return [f"--apply {mark}" for mark in marks] + [""] * is_repair


def get_mode(program):
    lines = program.splitlines()
    if "// optimise" in lines:
        return Mode.OPTIMISED
    return Mode.MALLOC if "// malloc" in lines else Mode.CHECKED


def run(programs):
    """With the real allocator, each has a process and so a heap of its own."""
    behaviours = {}
    for mode in Mode:
        runner = Runner() if mode == Mode.CHECKED else Runner(mode, batch_size=1)
        behaviours |= runner.run(each for each in programs if get_mode(each) == mode)
    return behaviours


class RunnableTrapsTest(unittest.TestCase):
    def test_every_fix_keeps_the_result_and_adds_no_fault(self):
        programs = {n: p for n, p in RUNNABLE.items() if n != MEASURES_HEAP}
        self.assertTrue(programs)
        marked = [
            flags for each in programs.values() for flags in get_marked_fixes(each)
        ]
        fixed = {
            flags: tool.fix(programs.values(), flags)
            for flags in dict.fromkeys([*marked, *REFACTORINGS.values()])
        }
        changed = [text for each in fixed.values() for text in each.values()]
        behaviours = run([*programs.values(), *changed])
        for name, program in programs.items():
            before = behaviours[program]
            self.assertEqual(before.error, "", name)
            self.assertFalse(before.all_faults & ~Fault.LEAK, name)
            for flags, texts in fixed.items():
                with self.subTest(trap=name, fix=flags):
                    self.assertEqual(find_harm(before, behaviours[texts[program]]), "")

    def test_a_repair_is_not_fooled_by_an_address_that_is_used_again(self):
        program = TRAPS[MEASURES_HEAP]
        self.assertEqual(set(run([program])[program].results), {1})
        for flags in get_marked_fixes(program):
            fixed = tool.fix([program], flags)[program]
            if fixed != program:
                after = run([fixed])[fixed]
                self.assertEqual((set(after.results), after.is_clean), ({0}, True))

    def test_nothing_is_hoisted_out_of_a_parallel_loop(self):
        # The race would not show here, since the lowering is sequential.
        program = TRAPS["hoist-out-of-parallel"]
        self.assertEqual(tool.fix([program], REFACTORINGS["hoist"])[program], program)


class DeviceTrapsTest(unittest.TestCase):
    """These need hardware to run, so the text of the fix is judged."""

    def get_fixed(self, name):
        program = TRAPS[name]
        marked = get_marked_fixes(program)
        self.assertTrue(marked)
        texts = [tool.fix([program], flags)[program] for flags in marked]
        return [re.sub(r"//.*", "", text) for text in texts]

    def assert_freed_after(self, text, buffer, last_use):
        before, found, _ = text.rpartition(last_use)
        self.assertTrue(found, last_use)
        self.assertNotRegex(before, rf"\.dealloc\b.* {buffer}\b")

    def assert_slots_are_apart(self, text, size):
        constants = dict(re.findall(r"(%\w+) = arith\.constant (\d+) : index", text))
        shifts = re.findall(r"memref\.view %\w+\[(%\w+)\]", text)
        offsets = sorted(int(constants[shift]) for shift in shifts)
        for lower, upper in zip(offsets, offsets[1:]):
            self.assertGreaterEqual(upper - lower, size, text)

    def test_each_has_a_test(self):
        for name in TRAPS.keys() - RUNNABLE.keys():
            self.assertIn(f"test_{name.replace('-', '_')}", dir(self))

    def test_acc_copyin(self):
        for text in self.get_fixed("acc-copyin"):
            self.assert_slots_are_apart(text, 32)
            self.assert_freed_after(text, "%a", "acc.delete accPtr(%da")
            self.assert_freed_after(text, r"%(?!a\b)\w+", "acc.delete accPtr(%db")

    def test_dma_second_tag(self):
        for text in self.get_fixed("dma-second-tag"):
            self.assert_freed_after(text, "%a", "memref.dma_wait %tag[%c0]")
            self.assert_freed_after(text, "%b", "memref.dma_wait %tag[%c1]")

    def test_gpu_handle(self):
        for text in self.get_fixed("gpu-handle"):
            self.assert_freed_after(text, "%m", "gpu.spmv")

    def test_launch_on_stream(self):
        for text in self.get_fixed("launch-on-stream"):
            self.assert_freed_after(text, "%m", "llvm.call @mgpuStreamSynchronize")

    def test_workgroup_arena(self):
        for text in self.get_fixed("workgroup-arena"):
            self.assert_slots_are_apart(text, 256)

    def test_host_shared(self):
        command = ["mlir-opt", "--gpu-to-llvm", "--reconcile-unrealized-casts"]
        for text in [TRAPS["host-shared"], *self.get_fixed("host-shared")]:
            lowered = subprocess.check_output(command, input=text, text=True)
            self.assertNotRegex(lowered, r"gpu\.(alloc|dealloc|wait)|memref\.")


class CorrectCasesTest(unittest.TestCase):
    def test_they_run_clean_and_no_fix_harms_them(self):
        programs = [p for p in read_cases("correct").values() if "func.func @main" in p]
        self.assertTrue(programs)
        fixed = {f: tool.fix(programs, f) for f in ["", *REFACTORINGS.values()]}
        changed = [text for each in fixed.values() for text in each.values()]
        behaviours = run([*programs, *changed])
        for program in programs:
            before = behaviours[program]
            self.assertTrue(before.is_clean, f"{before}\n{program}")
            for flags, texts in fixed.items():
                with self.subTest(program.partition("\n")[0], fix=flags):
                    self.assertEqual(find_harm(before, behaviours[texts[program]]), "")
