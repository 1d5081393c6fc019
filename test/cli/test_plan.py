"""What `plan` prints, and how a search ends."""

import json
import os
import pty
import signal
import subprocess
from xml.etree import ElementTree

from hard_packing import BUFFER_COUNT, write_hard_function

from cli.workspace import Workspace, function


def make_program(buffers):
    """A function with buffers of (first step, last step, bytes)."""
    events = []
    for index, (first, last, size) in enumerate(buffers):
        name, kind = f"%b{index}", f"memref<{size}xi8>"
        load = f"memref.load {name}[%i] : {kind}"
        events.append((first, 0, f"{name} = memref.alloc() : {kind}\n  {load}"))
        events.append((last, 1, f"{load}\n  memref.dealloc {name} : {kind}"))
    body = "".join(f"  {text}\n" for *_, text in sorted(events))
    return f"func.func @net(%i: index) {{\n{body}  return\n}}\n"


# %b0 and %b2 can share their bytes.
CHAIN = make_program([(0, 1, 4096), (1, 3, 2048), (2, 3, 1024)])
DYNAMIC = """func.func @dynamic(%n: index) {
  %d = memref.alloc(%n) : memref<?xf32>
  memref.dealloc %d : memref<?xf32>
  return
}
"""


class PlanTest(Workspace):
    def plan(self, text, *arguments, status=0):
        arguments = ["plan", "--format=json", *arguments, "-"]
        return json.loads(self.run_tool(*arguments, stdin=text, status=status).stdout)

    def test_json_has_arenas_and_skipped_buffers(self):
        plan = self.plan(DYNAMIC + CHAIN)
        [arena] = plan["arenas"]
        keys = [
            "function",
            "bytes",
            "alignment",
            "unsharedBytes",
            "lowerBound",
            "optimal",
        ]
        self.assertEqual([arena[k] for k in keys], ["net", 6144, 16, 7168, 6144, True])
        self.assertEqual(
            [(b["name"], b["line"], b["bytes"]) for b in arena["buffers"]],
            [("%b0", 7, 4096), ("%b1", 9, 2048), ("%b2", 13, 1024)],
        )
        [skipped] = plan["skipped"]
        self.assertEqual((skipped["name"], skipped["line"]), ("%d", 2))
        self.assertIn("dynamic", skipped["reason"])

    def test_the_flag_overrides_the_configured_algorithm(self):
        self.configure({"algorithm": "trivial"})
        self.assertEqual(self.plan(CHAIN)["arenas"][0]["bytes"], 7168)
        self.assertEqual(
            self.plan(CHAIN, "--algorithm=exact")["arenas"][0]["bytes"], 6144
        )

    def test_text_is_a_table(self):
        out = self.run_tool("plan", "-", stdin=CHAIN + DYNAMIC, status=0).out
        self.assertIn("arena: 6144 bytes (6 KiB), aligned to 16, optimal\n", out)
        self.assertRegex(out, r"\d+ +2048 +16 +\[\d+, \d+\) +4  %b1\n")
        self.assertIn("skipped %d (line 17): ", out)

    def test_svg_has_each_buffer_and_keeps_names_as_text(self):
        text = CHAIN.replace("@net", '@"<script>&"')
        out = self.run_tool("plan", "--format=svg", "-", stdin=text, status=0).out
        names = [g.get("data-name") for g in ElementTree.fromstring(out).iter()]
        self.assertEqual([n for n in names if n], ["<script>&", "%b0", "%b1", "%b2"])

    def test_nothing_to_plan(self):
        self.assertEqual(
            self.plan(function("")),
            {"arenas": [], "skipped": [], "skippedFunctions": [], "programs": []},
        )

    def test_over_capacity_names_the_buffers_at_the_peak(self):
        self.plan(CHAIN, "--capacity=6KiB")
        err = self.run_tool("plan", "--capacity=6143", "-", stdin=CHAIN, status=1).err
        self.assertIn("no plan exists for @net within 6143 bytes", err)
        self.assertEqual([f"%b{i} (" in err for i in range(3)], [True, True, False])

    def test_a_skipped_buffer_has_its_size(self):
        text = CHAIN.replace("memref.dealloc %b2 : memref<1024xi8>", "")
        text = text.replace("index) {", "index) -> memref<1024xi8> {")
        plan = self.plan(text.replace("return", "return %b2 : memref<1024xi8>"))
        self.assertEqual([each["bytes"] for each in plan["skipped"]], [1024])

    def test_a_failed_heuristic_does_not_claim_that_no_plan_exists(self):
        arguments = ["plan", "--algorithm=trivial", "--capacity=6144", "-"]
        err = self.run_tool(*arguments, stdin=CHAIN, status=1).err
        self.assertIn("no plan was found", err)

    def test_a_broken_function_gives_status_1_and_the_other_plans(self):
        plan = self.plan(function("  memref.aloc\n") + CHAIN, status=1)
        self.assertEqual([arena["function"] for arena in plan["arenas"]], ["net"])

    def test_ctrl_c_keeps_the_best_plan_of_a_search(self):
        self.write("hard.mlir", write_hard_function())
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        output = self.write("plan.json", "").open("wb")
        self.addCleanup(output.close)
        with subprocess.Popen(
            [self.program, "plan", "--algorithm=exact", "--format=json", "hard.mlir"],
            cwd=self.folder,
            stdout=output,
            stderr=terminal,
            start_new_session=True,
        ) as process:
            os.close(terminal)
            shown = b""
            while b"searching: " not in shown:
                shown += os.read(screen, 4096)
            # As a terminal does, to the workers too.
            os.killpg(process.pid, signal.SIGINT)
            while b"kept its best plan" not in shown:
                shown += os.read(screen, 4096)
        self.assertEqual(process.returncode, 0)
        [arena] = json.loads(self.read("plan.json"))["arenas"]
        self.assertEqual(len(arena["buffers"]), BUFFER_COUNT)
        self.assertLess(arena["bytes"], 1.5 * arena["lowerBound"])
