"""`memlint-check` and `memlint-fix`, in mlir-opt and in a project's own tool."""

import os
import re
from pathlib import Path

from cli.test_dialects import RELEASED_TWICE
from cli.workspace import ALLOC, CASES, CLEAN, DOUBLE_FREE, LEAK, ROOT, USE, Workspace
from cli.workspace import function as make_function

BUILD = Path(os.environ["MEMLINT_BUILD_DIR"])
OPT = ["mlir-opt", f"--load-pass-plugin={BUILD}/lib/mlir-memlint-passes.so"]
DIAGNOSTIC = r"^\S+:(\d+):\d+: (error|warning|remark): .* \[([a-z-]+)\]$"


class Passes(Workspace):
    def run_passes(self, passes, *arguments, text="", status=0, opt=OPT):
        command = [*opt, f"--pass-pipeline=builtin.module({passes})", *arguments]
        return self.run_command(command, text, status)

    def get_reported(self, result):
        found = re.findall(DIAGNOSTIC, result.err, re.MULTILINE)
        return sorted((int(line), severity, code) for line, severity, code in found)


class CheckTest(Passes):
    def test_agrees_with_the_command(self):
        # One process each for all the cases, as sections of one file.
        paths = [*CASES.glob("faults/*.mlir"), *CASES.glob("pipeline/*.mlir")]
        text = "\n// -----\n".join(path.read_text() for path in sorted(paths))
        self.write("all.mlir", text)
        expected = sorted(
            (d["line"], re.sub("info|hint", "remark", d["severity"]), d["code"])
            for d in self.check("all.mlir")
        )
        self.assertGreater(len(expected), 20)
        flags = ["--split-input-file", "all.mlir"]
        result = self.run_passes("memlint-check", *flags, status=1)
        self.assertEqual(self.get_reported(result), expected)

    def test_fails_on_an_error_and_with_werror_on_a_warning(self):
        self.run_passes("memlint-check{werror}", text=CLEAN)
        self.assertIn("memref.alloc", self.run_passes("memlint-check", text=LEAK).out)
        self.run_passes("memlint-check{werror}", text=LEAK, status=1)
        self.run_passes("memlint-check", text=DOUBLE_FREE, status=1)

    def test_reports_at_each_loc(self):
        text = make_function(ALLOC.rstrip() + ' loc("net.py":12:5)\n' + USE)
        self.assertIn(
            "net.py:12:5: warning: %alloc is never freed [missing-dealloc]",
            self.run_passes("memlint-check", text=text).err,
        )

    def test_works_under_verify_diagnostics(self):
        lines = DOUBLE_FREE.splitlines()
        lines[4] += " // expected-error {{[double-free]}}"
        flag = "--verify-diagnostics"
        self.run_passes("memlint-check{notes=false}", flag, text="\n".join(lines))
        self.run_passes("memlint-check", flag, text="\n".join(lines), status=1)
        lines[1] += " // expected-note {{allocated here}}"
        lines[3] += " // expected-note {{freed here}}"
        self.run_passes("memlint-check", flag, text="\n".join(lines))

    def test_takes_the_configuration_of_its_file(self):
        override = {"files": ["a.mlir"], "rules": {"missing-dealloc": "error"}}
        self.configure({"overrides": [override]}, "src")
        self.write("src/a.mlir", LEAK)
        self.write("other.json", '{"neverFreed": {"functions": ["f"]}}')
        self.run_passes("memlint-check", "src/a.mlir", status=1)
        self.run_passes("memlint-check{werror config=other.json}", "src/a.mlir")

    def test_sees_the_dialects_of_its_host(self):
        plugin = f"--load-dialect-plugin={BUILD}/bin/PoolPlugin.so"
        for opt in [[*OPT, plugin], ["pool-opt"]]:
            result = self.run_passes(
                "memlint-check", text=RELEASED_TWICE, status=1, opt=opt
            )
            self.assertEqual(self.get_reported(result), [(5, "error", "double-free")])

    def test_a_bad_option_is_named(self):
        for passes, message in [
            ("memlint-check{profile=strikt}", "did you mean 'strict'?"),
            ("memlint-check{config=absent.json}", "absent.json: No such file"),
            ("memlint-fix{apply=areena}", "did you mean 'arena'?"),
            ("memlint-fix{capacity=lots}", "capacity: 'lots' is not a size"),
            ("memlint-fix{entry=g}", "there is no function @g"),
        ]:
            self.assertIn(message, self.run_passes(passes, text=CLEAN, status=1).err)


class FixTest(Passes):
    def test_gives_what_the_command_gives(self):
        for name, options in [
            ("leaky-classifier", {}),
            ("classifier", {"apply": "arena"}),
            ("classifier", {"apply": "hoist,arena", "arena-mode": "global"}),
            ("classifier", {"apply": "arena", "algorithm": "trivial"}),
        ]:
            # Names of new globals and values follow those in the text.
            text = self.run_passes("", ROOT / f"examples/{name}.mlir").out
            flags = [f"--{key}={value}" for key, value in options.items()]
            fixed = self.run_tool("fix", *flags, "-", stdin=text, status=0).out
            self.assertNotEqual(fixed, text)
            passes = "memlint-fix{" + " ".join(flag[2:] for flag in flags) + "}"
            self.assertEqual(
                self.run_passes(passes, text=text).out,
                self.run_passes("", text=fixed).out,
            )

    def test_keeps_locations_and_gives_a_free_that_of_its_buffer(self):
        text = make_function(
            ALLOC.rstrip()
            + ' loc(callsite("relu"("a.py":1:2) at "b.py":3:4))\n'
            + USE.rstrip()
            + ' loc(fused<"why">["op":0:1, "c.py":5:6])\n'
        )
        flags = ["--mlir-print-debuginfo", "--mlir-print-local-scope"]
        before = self.run_passes("", *flags, text=text).out.splitlines()
        after = self.run_passes("memlint-fix", *flags, text=text).out.splitlines()
        free = after.pop(4)
        self.assertEqual(after, before)
        self.assertRegex(free, r'memref\.dealloc .* loc\(callsite\("relu"')

    def test_keeps_constants_whatever_the_host_prints(self):
        large = bytes(range(256)).hex() * 300
        text = (
            f'memref.global @a : memref<76800xi8> = dense<"0x{large}">\n'
            "memref.global @b : memref<2xi8> = dense_resource<blob>\n"
            "memref.global @c : memref<3xi8> = dense<[1, 2, 3]>\n"
        )
        blob = '{-# dialect_resources: {builtin: {blob: "0x010000000102"}} #-}'
        flags = ["--emit-bytecode", "--mlir-elide-elementsattrs-if-larger=1"]
        fixed = self.run_passes("memlint-fix", *flags, text=text + LEAK + blob).stdout
        self.assertEqual(
            self.run_passes("", text=fixed).out,
            self.run_passes("", text=text + CLEAN + blob).out,
        )

    def test_keeps_what_the_syntax_of_an_op_leaves_out(self):
        other = """
        func.func @g(%x: memref<4xf32>, %c: i1) {
          "linalg.add"(%x, %x, %x) <{operandSegmentSizes = array<i32: 2, 1>}> ({
          ^bb0(%p: f32, %q: f32, %r: f32):
            %s = arith.addf %p, %q fastmath<fast> : f32
            linalg.yield %s : f32
          }) : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
          scf.if %c { scf.yield {my.mark} }
          return
        }
        """
        flag = "--mlir-print-op-generic"
        self.assertEqual(
            self.run_passes("memlint-fix", flag, text=other + LEAK).out,
            self.run_passes("", flag, text=other + CLEAN).out,
        )

    def test_keeps_the_identity_of_a_distinct_attribute(self):
        start = """
        module attributes {my.id = distinct[0]<1>} {
          func.func private @g(tensor<f32, [distinct[0]<1>]>) attributes {
            my.same = distinct[0]<1>, my.other = distinct[1]<1>}
        """
        self.assertEqual(
            self.run_passes("memlint-fix", text=start + LEAK + "}").out,
            self.run_passes("", text=start + CLEAN + "}").out,
        )

    def test_a_plan_over_capacity_fails(self):
        passes = "memlint-fix{apply=arena capacity=8}"
        result = self.run_passes(passes, text=CLEAN, status=1)
        self.assertIn("error: refused arena", result.err)
