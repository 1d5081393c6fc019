"""The properties are only as good as the allocator that judges them."""

import unittest

from execution.properties import find_harm
from execution.runner import Behaviour, Fault, Mode, Runner

TEMPLATE = """func.func @main(%p: i1, %q: i1, %r: i1, %n: index) -> i32 {
  %c0 = arith.constant 0 : index
  %far = arith.constant 4 : index
  %k = arith.constant 42 : i32
  %a = memref.alloc() : memref<4xi32>
  memref.store %k, %a[%c0] : memref<4xi32>
  BODY
  return %x : i32
}
"""
LOAD = "%x = memref.load %a[%c0] : memref<4xi32>\n"
FREE = "memref.dealloc %a : memref<4xi32>\n"
BODIES = {
    Fault.NONE: LOAD + FREE,
    Fault.LEAK: LOAD,
    Fault.DOUBLE_FREE: LOAD + FREE + FREE,
    Fault.USE_AFTER_FREE: FREE + LOAD,
    Fault.INVALID_FREE: LOAD
    + FREE
    + "%s = memref.alloca() : memref<i32>\nmemref.dealloc %s : memref<i32>",
    Fault.OVERFLOW: "memref.store %k, %a[%far] : memref<4xi32>\n" + LOAD + FREE,
    Fault.USE_AFTER_FREE | Fault.DOUBLE_FREE: FREE + LOAD + FREE,
}


def make(body):
    return TEMPLATE.replace("BODY", body)


class RunnerTest(unittest.TestCase):
    def test_each_fault_is_seen_and_the_program_goes_on(self):
        behaviours = Runner().run(map(make, BODIES.values()))
        for fault, body in BODIES.items():
            with self.subTest(fault.describe()):
                expected = Behaviour((42,) * 32, (fault,) * 32)
                self.assertEqual(behaviours[make(body)], expected)

    def test_a_fault_is_seen_only_on_its_inputs(self):
        program = make(LOAD + "scf.if %q {\n" + FREE + "}")
        pattern = (Fault.LEAK, Fault.LEAK, Fault.NONE, Fault.NONE)
        self.assertEqual(Runner().run([program])[program].faults, pattern * 8)

    def test_a_broken_program_does_not_spoil_its_batch(self):
        good, broken = make(LOAD + "// batch\n" + FREE), make("nonsense")
        behaviours = Runner().run([good, broken])
        self.assertTrue(behaviours[good].is_clean)
        self.assertIn("nonsense", behaviours[broken].error)

    def test_a_task_runs_early_on_some_inputs_and_late_on_others(self):
        task = "%t = async.execute {\n%y = memref.load %a[%c0] : memref<4xi32>\n"
        task += "memref.store %y, %a[%c0] : memref<4xi32>\nasync.yield\n}\n"
        wait = "async.await %t : !async.token\n"
        right, racy = make(LOAD + task + wait + FREE), make(LOAD + task + FREE + wait)
        behaviours = Runner().run([right, racy])
        self.assertTrue(behaviours[right].is_clean, behaviours[right])
        self.assertEqual(behaviours[racy].faults.count(Fault.USE_AFTER_FREE), 16)
        self.assertEqual(behaviours[racy].faults.count(Fault.NONE), 16)

    def test_a_hidden_body_runs_in_place_of_its_declaration(self):
        program = make(LOAD + "call @take(%a) : (memref<4xi32>) -> ()\n" + FREE)
        program += "func.func private @take(memref<4xi32>)\n"
        program += f"//lib func.func private @take(%a: memref<4xi32>) {{ {FREE.strip()}"
        program += " return }\n"
        self.assertEqual(Runner().run([program])[program].all_faults, Fault.DOUBLE_FREE)

    def test_the_real_allocator_sees_no_leak(self):
        for mode in [Mode.MALLOC, Mode.OPTIMISED]:
            behaviour = Runner(mode).run([make(LOAD)])[make(LOAD)]
            self.assertEqual(behaviour, Behaviour((42,) * 32, (Fault.NONE,) * 32))

    def test_harm_is_a_new_result_or_a_new_fault(self):
        leaking = Behaviour((1, 2), (Fault.LEAK, Fault.NONE))
        self.assertFalse(find_harm(leaking, Behaviour((1, 2), (Fault.NONE,) * 2)))
        self.assertTrue(find_harm(leaking, Behaviour((1, 2), (Fault.LEAK,) * 2)))
        self.assertTrue(find_harm(leaking, Behaviour((1, 3), leaking.faults)))
        self.assertTrue(find_harm(leaking, Behaviour(error="it does not verify")))
