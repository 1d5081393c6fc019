"""Bounds faults that only a call's arguments cause."""

from cli.test_trace import Traced

IGNORE = " // memlint: ignore[out-of-bounds]"
STORE, LOAD, FIRST_CALL = 2, 3, 13


def program(*indices, store="", calls=None):
    """@main calls @touch once for each index. 8 breaks its store, and 9 its load."""
    lines = [
        f"  %c{n} = arith.constant {index} : index "
        f"func.call @touch(%a, %b, %c{n}, %x) : !touch{(calls or {}).get(n, '')}\n"
        for n, index in enumerate(indices)
    ]
    return f"""\
func.func private @touch(%p: memref<8xf32>, %q: memref<9xf32>, %i: index, %x: f32) {{
  memref.store %x, %p[%i] : memref<8xf32>{store}
  %v = memref.load %q[%i] : memref<9xf32>
  vector.print %v : f32
  return
}}
func.func @other(%x: f32) -> f32 {{
  %y = arith.addf %x, %x : f32
  %z = arith.addf %x, %x : f32
  return %z : f32
}}
func.func @main(%a: memref<8xf32>, %b: memref<9xf32>, %x: f32) {{
{"".join(lines)}  return
}}
""".replace("!touch", "(memref<8xf32>, memref<9xf32>, index, f32) -> ()")


class CalledFaultTest(Traced):
    def places(self, text, *arguments):
        return [
            (each["line"], [note["line"] for note in each["notes"]])
            for each in self.check(*arguments, "-", stdin=text)
        ]

    def test_calls_share_the_finding_of_an_access(self):
        self.assertEqual(self.places(program(7)), [])
        self.assertEqual(
            self.places(program(8, 7, 9)),
            [(STORE, [FIRST_CALL, FIRST_CALL + 2]), (LOAD, [FIRST_CALL + 2])],
        )
        self.assertEqual(
            self.check("-", stdin=program(8, 8))[0]["message"],
            "'memref.store' reaches past the end of %p, in a call from @main "
            "and in 1 more",
        )

    def test_a_comment_excuses_the_access_or_one_call(self):
        self.assertEqual(self.places(program(8, 8, store=IGNORE)), [])
        self.assertEqual(
            self.places(program(8, 8, calls={0: IGNORE})), [(STORE, [FIRST_CALL + 1])]
        )
        self.assertEqual(self.places(program(8, store=IGNORE, calls={0: IGNORE})), [])
        self.assertEqual(
            self.codes(program(7, store=IGNORE)), [("unused-suppression", STORE)]
        )

    def test_a_baseline_does_not_accept_a_new_call(self):
        self.write("a.mlir", program(8))
        self.run_tool("check", "--write-baseline", "base.json", "a.mlir", status=0)
        self.write("a.mlir", "\n" + program(8))
        self.run_tool("check", "--baseline", "base.json", "a.mlir", status=0)
        self.write("a.mlir", program(8, 8))
        (new,) = self.check("--baseline", "base.json", "a.mlir")
        self.assertEqual([note["line"] for note in new["notes"]], [FIRST_CALL + 1])

    def test_neither_a_dump_of_the_callee_nor_inlining_cures_it(self):
        self.compile(program(8), "symbol-dce,func.func(cse),symbol-dce,inline")
        for path in ("log", "tree"):
            passes = self.trace(path, 1)
            self.assertEqual(sum(len(each["introduced"]) for each in passes), 1)
            self.assertEqual([each for each in passes if each["cured"]], [])

    def test_a_repair_in_the_callee_is_no_new_fault(self):
        leak = "\n  %t = memref.alloc() : memref<4xf32>"
        fixed = self.run_tool("fix", "-", stdin=program(8, store=leak)).out
        self.assertIn("memref.dealloc %t", fixed)

    def test_misalignment_moves_across_modules(self):
        text = """module @m {
          func.func @put(%v: vector<4xf32>, %i: index) -> memref<8xf32> {
            %a = memref.alloc() {alignment = 64} : memref<8xf32>
            vector.store %v, %a[%i] {alignment = 16} : memref<8xf32>, vector<4xf32>
            return %a : memref<8xf32>
          }
          func.func @main(%v: vector<4xf32>) -> memref<8xf32> {
            %c2 = arith.constant 2 : index
            %a = call @put(%v, %c2) : (vector<4xf32>, index) -> memref<8xf32>
            return %a : memref<8xf32>
          }
        }"""
        self.assertEqual(self.codes(text), [("misaligned-access", 4)])
        self.assertEqual(self.places(text), [(4, [9])])
