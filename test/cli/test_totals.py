"""The memory of a whole program, and what a budget makes of it."""

import json
from pathlib import Path

from cli.workspace import Workspace

CASES = Path(__file__).parent.parent / "cases" / "plans"
KIB = "memref<1024xi8>"


def read_case(name):
    return (CASES / f"{name}.mlir").read_text()


def make_loop(body, bound="%c5", before=""):
    return f"""{before}
func.func @f(%n: index) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  scf.for %i = %c0 to {bound} step %c1 {{
    {body}
  }}
  return
}}
"""


# It returns its buffer, so no arena can take it.
MAKER = f"""func.func private @make() -> {KIB} {{
  %a = memref.alloc() : {KIB}
  return %a : {KIB}
}}"""
LOSE = f"%r = func.call @make() : () -> {KIB}"
RECURSIVE = f"""func.func @f() {{
  %a = memref.alloc() : {KIB}
  call @f() : () -> ()
  memref.dealloc %a : {KIB}
  return
}}
"""
ALLOC = f"%a = memref.alloc() : {KIB}"
FREE = f"memref.dealloc %a : {KIB}"
WORKER = f"func.func private @work() {{\n{ALLOC}\n{FREE}\nreturn\n}}\n"
WORK = "func.call @work() : () -> ()"
AWAIT = "async.await %t : !async.token"


def make_task(body):
    return f"%t = async.execute {{\n{body}\nasync.yield\n}}\n"


class TotalsTest(Workspace):
    def plan(self, text, *arguments, status=0):
        arguments = ["plan", "--format=json", *arguments, "-"]
        return json.loads(self.run_tool(*arguments, stdin=text, status=status).stdout)

    def total(self, text, *arguments, status=0):
        [total] = self.plan(text, *arguments, status=status)["programs"]
        return total

    def test_a_callee_and_its_result_count(self):
        text = read_case("callee-and-result")
        total = self.total(text, "--capacity=12KiB")
        keys = ["entry", "peakBytes", "plannedBytes", "bounded", "fits"]
        self.assertEqual([total[k] for k in keys], ["main", 12288, 12288, True, True])
        err = self.run_tool("plan", "--capacity=5KiB", "-", stdin=text, status=1).err
        for name in ("%a", "%t", "%r"):
            self.assertIn(f"{name} (4096 bytes) is alive at the peak", err)

    def test_entry_names_one_function(self):
        text = read_case("callee-and-result")
        self.assertEqual(self.total(text, "--entry=leaf")["peakBytes"], 8192)
        err = self.run_tool("plan", "--entry=no", "-", stdin=text, status=2).err
        self.assertIn("there is no function @no", err)

    def test_what_a_fix_has_moved_still_counts(self):
        text = read_case("callee-and-result")
        text = text.replace("@main(", "@main(%pool: memref<?xi8>, ")
        for flags in (
            ["--apply=arena"],
            ["--apply=arena", "--arena-mode=global"],
            ["--apply=arena", "--arena-mode=arg"],
            ["--apply=elevate"],
        ):
            with self.subTest(flags):
                fixed = self.run_tool("fix", *flags, "-", stdin=text, status=0).out
                self.assertNotEqual(fixed, text)
                total = self.total(fixed, "--capacity=12287", status=1)
                self.assertEqual(total["peakBytes"], 12288)

    def test_a_leak_counts_once_for_each_iteration(self):
        own = self.total(make_loop(f"%a = memref.alloc() : {KIB}"))
        self.assertEqual((own["peakBytes"], own["plannedBytes"]), (5120, 1024))
        lost = self.total(make_loop(LOSE, before=MAKER))["peakBytes"]
        self.assertIn(lost, (5120, 6144))
        freed = make_loop(f"{LOSE}\nmemref.dealloc %r : {KIB}", "%n", MAKER)
        self.assertEqual(self.total(freed)["peakBytes"], 1024)

    def test_an_unknown_total_says_why_and_never_fits(self):
        huge = f"%a = memref.alloc() : memref<{2**62}xf32>"
        for text, reason in [
            (RECURSIVE, "@f is recursive"),
            (make_loop(LOSE, "%n", MAKER), "no known trip count"),
            (make_loop("%a = memref.alloc(%n) : memref<?xi8>"), "dynamic size"),
            (make_loop(huge), "overflows"),
        ]:
            with self.subTest(reason):
                total = self.total(text, "--capacity=1GiB", status=1)
                self.assertIn(reason, total["reason"])
                self.assertEqual(
                    [total[key] for key in ("peakBytes", "bounded", "fits")],
                    [None, False, False],
                )

    def test_a_callback_that_allocates_has_no_bound(self):
        body = """%g = func.constant @work : () -> ()
          func.call @run(%g) : (() -> ()) -> ()"""
        text = make_loop(body, before=WORKER + "func.func private @run(() -> ())")
        total = self.total(text, "--entry=f", "--capacity=1GiB", status=1)
        self.assertIn("the address of @work is taken", total["reason"])

    def test_a_mode_that_would_be_refused_lowers_no_total(self):
        flags = ["--arena-mode=global", "--capacity=4KiB"]
        self.assertIn("recursive", self.total(RECURSIVE, *flags, status=1)["reason"])
        parallel = make_loop(WORK, before=WORKER).replace(
            "scf.for %i = %c0 to %c5 step %c1",
            "scf.parallel (%i) = (%c0) to (%c5) step (%c1)",
        )
        self.assertEqual(self.total(parallel, *flags, status=1)["plannedBytes"], 5120)
        for kind, use, planned in [
            (KIB, "", 0),
            (KIB, f"memref.copy %p, %a : {KIB} to {KIB}", 1024),
            ("memref<8xi8>", "", 1024),
        ]:
            text = f"""func.func private @g(%p: {kind}) {{
              {ALLOC}\n{use}\n{FREE}
              return
            }}
            func.func @f(%n: index, %p: {kind}) {{
              call @g(%p) : ({kind}) -> ()
              return
            }}"""
            total = self.total(text, "--arena-mode=arg")
            self.assertEqual(total["plannedBytes"], planned)

    def test_frees_in_tasks_pile_up_unless_they_are_awaited(self):
        body = f"{ALLOC}\n{make_task(FREE)}"
        self.assertEqual(self.total(make_loop(body))["peakBytes"], 5120)
        self.assertEqual(self.total(make_loop(body + AWAIT))["peakBytes"], 1024)

    def test_a_task_may_outlast_its_function(self):
        for body in (
            make_task(f"{ALLOC}\n{FREE}"),
            f"{ALLOC}\n{make_task(FREE)}",
            make_task(WORK),
        ):
            for wait, peak in (("", 2048), (AWAIT, 1024)):
                text = f"""{WORKER}func.func private @start() -> !async.token {{
                  {body}{wait}
                  return %t : !async.token
                }}
                func.func @f() {{
                  %a = call @start() : () -> !async.token
                  %b = call @start() : () -> !async.token
                  return
                }}"""
                with self.subTest(body + wait):
                    self.assertEqual(self.total(text, "--entry=f")["peakBytes"], peak)

    def test_a_bound_that_upstream_gets_wrong_is_not_used(self):
        dynamic = "%a = memref.alloc(%s) : memref<?xi8>\n"
        dynamic += "memref.dealloc %a : memref<?xi8>"
        never_runs = f"""%big = arith.constant 600 : index
          %s = scf.for %j = %c5 to %c0 step %c1 iter_args(%x = %big) -> index {{
            %y = arith.addi %x, %c1 : index
            scf.yield %y : index
          }}
          {dynamic}"""
        unsigned = f"""%m = affine.min affine_map<(d) -> (d, 8)>(%n)
          scf.for unsigned %s = %c0 to %m step %c1 {{
            {dynamic}
          }}"""
        for body in (never_runs, unsigned):
            text = make_loop(body)
            self.assertIn("dynamic size", self.total(text)["reason"])
            for fix in ("arena", "program-arena"):
                done = self.run_tool("fix", "--apply", fix, "-", stdin=text, status=0)
                self.assertEqual(done.out, text)

    def test_a_size_past_the_rank_has_no_bound(self):
        for position in (-1, 1):
            text = f"""func.func @f(%m: memref<8xi8>) {{
              %at = arith.constant {position} : index
              %n = memref.dim %m, %at : memref<8xi8>
              %a = memref.alloc(%n) : memref<?xi8>
              memref.dealloc %a : memref<?xi8>
              return
            }}"""
            self.assertIn("dynamic size", self.total(text)["reason"])

    def test_a_bounded_size_and_the_stack(self):
        total = self.total(read_case("bounded-and-stack"))
        self.assertEqual((total["peakBytes"], total["stackBytes"]), (16384, 1 << 20))

    def test_the_data_layout_sets_the_width_of_index(self):
        [arena] = self.plan(read_case("index-width-32"))["arenas"]
        self.assertEqual(arena["bytes"], 4096)

    def test_tensors_pass_no_budget(self):
        self.plan(read_case("on-tensors"), "--capacity=1KiB", status=2)

    def test_each_memory_space_has_its_own_budget(self):
        text = make_loop(
            f"%a = memref.alloc() : {KIB}\nmemref.dealloc %a : {KIB}\n"
            "%b = memref.alloc() : memref<64xi8, 1>\n"
            "memref.dealloc %b : memref<64xi8, 1>"
        )
        self.configure({"memoryBudget": {"default": "1KiB", "1": 63}})
        totals = self.plan(text, status=1)["programs"]
        self.assertEqual([each["fits"] for each in totals], [True, False])
        out = self.run_tool("check", "-", stdin=text, status=1).out
        self.assertEqual(out.count("[over-budget]"), 1)
        self.assertIn("@f needs 64 bytes in memory space 1", out)

    def test_an_arena_gets_only_what_the_rest_leaves(self):
        text = read_case("callee-and-result")
        arguments = ["fix", "--apply=arena", "--capacity=12287", "-"]
        self.assertEqual(self.run_tool(*arguments, stdin=text, status=1).out, text)

    def test_no_arena_is_made_under_a_total_that_is_unknown(self):
        unbounded = "%d = memref.alloc(%i) : memref<?xi8>\nfunc.call @work() : () -> ()"
        text = make_loop(unbounded, "%n", WORKER)
        arguments = ["fix", "--apply=arena", "--capacity=1GiB", "-"]
        result = self.run_tool(*arguments, stdin=text, status=1)
        self.assertEqual(result.out, text)
        self.assertIn("the total of @f is unknown: in @f, ", result.err)
        whole = ["fix", "--apply=program-arena", "--capacity=1GiB", "-"]
        result = self.run_tool(*whole, stdin=text, status=1)
        self.assertEqual(result.out, text)
        self.assertIn("the total of @f is unknown: in @f, ", result.err)
        fixed = self.run_tool(*arguments, "--entry=work", stdin=text, status=0)
        self.assertIn("memref.view", fixed.out)

    def test_an_arena_that_is_never_freed_counts_for_each_call(self):
        worker = WORKER.replace(FREE, "")
        self.configure({"neverFreed": {"memorySpaces": [0]}})
        total = self.total(make_loop(WORK, before=worker))
        self.assertGreaterEqual(total["plannedBytes"], 5120)
