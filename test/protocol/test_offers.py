"""Whatever the editor offers, it does; and a rename breaks nothing."""

import json
import random
import re

from protocol import harness
from protocol.client import ResponseError
from protocol.harness import CASES, CLEAN, LEAK, ServerTest, summarize

HANDS_ON = """\
func.func private @take(index, memref<4xf32>)
func.func @f(%i: index) {
  %a = memref.alloc() : memref<4xf32>
  func.call @take(%i, %a) : (index, memref<4xf32>) -> ()
  %b = memref.alloc() : memref<4xf32>
  acme.use %b
  return
}
"""

FOREIGN = """\
func.func @foreign(%n: index, %in: memref<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  %r:2 = acme.loop %i = %n to %n iter(%x = %a) : index {
    %t = acme.load %x[%i], %in
    acme.yield %t, %i
  }
  acme.kernel(%a = %a : memref<4xf32>) {
    %t = acme.load %a[%r#1]
  }
  scf.for %i = %n to %n step %n {
    %u = memref.load %a[%i] : memref<4xf32>
  }
  return
}
"""


class OfferTest(ServerTest):
    def test_every_enabled_action_changes_the_text(self):
        self.start()
        tried = 0
        for path in sorted((CASES / "faults").glob("*.bad.mlir")):
            file = self.open(path.read_text(), path.name)
            for diagnostic in file.diagnostics():
                for action in file.ask("codeAction", range=diagnostic["range"]):
                    if "disabled" in action or "command" in action:
                        continue
                    with self.subTest(path.name, title=action["title"]):
                        edit = self.client.request("codeAction/resolve", action)["edit"]
                        self.assertTrue(edit["documentChanges"][0]["edits"])
                    tried += 1
        self.assertGreater(tried, 25)

    def test_action_that_fails_late_shows_its_reason(self):
        (self.folder / ".mlir-memlint.json").write_text('{"memoryBudget": 16}')
        self.start()
        self.assertIn("disabled", self.open(CLEAN).action("%a", "arena"))
        file = self.open(CLEAN.replace("  return", "//" + "x" * 40_000 + "\n  return"))
        with self.assert_fails(harness.REQUEST_FAILED):
            self.client.request("codeAction/resolve", file.action("%a", "arena"))
        self.assertIn("fits", self.take_shown_error())


class DeclareTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.config = self.folder / ".mlir-memlint.json"
        self.start()

    def find(self, file, at, title):
        return next(a for a in file.actions(at) if a["title"] == title)["command"]

    def declare(self, file, at, title):
        self.client.request("workspace/executeCommand", self.find(file, at, title))

    def test_writes_a_new_file_and_checks_again(self):
        file = self.open(HANDS_ON, "deep/input.mlir")
        self.assertIn(("missing-dealloc", 2), summarize(file.diagnostics()))
        self.declare(file, "%a =", "Declare that @take frees %a")
        self.assertNotIn(("missing-dealloc", 2), summarize(file.diagnostics()))
        self.declare(file, "acme.use", "Declare that acme.use frees %b")
        self.assertEqual(
            json.loads(self.config.read_text()),
            {"functions": {"take": {"frees": [1]}}, "ops": {"acme.use": "frees"}},
        )
        self.assertNotIn("Declare", str(file.actions("%a =")))

    def test_keeps_comments_and_other_entries(self):
        text = (
            '// "functions": {\n{ "ops": {"functions.x": "frees"}, /* { */\n'
            '  "functions": { // ours\n    "other": "borrows" }\n}\n'
        )
        self.config.write_text(text)
        self.declare(self.open(HANDS_ON), "func.call", "Declare that @take may keep %a")
        added = '{\n    "take": { "captures": [1] }, // ours'
        self.assertEqual(self.config.read_text(), text.replace("{ // ours", added))

    def test_leaves_a_broken_file_alone(self):
        command = self.find(self.open(HANDS_ON), "%a =", "Declare that @take frees %a")
        self.config.write_text('{"profil": 1}')
        with self.assert_fails(harness.REQUEST_FAILED, "profil"):
            self.client.request("workspace/executeCommand", command)
        self.assertEqual(self.config.read_text(), '{"profil": 1}')


class SeededRenameTest(ServerTest):
    def damage(self, rng, text):
        lines = text.split("\n")
        for _ in range(rng.randrange(3)):
            at = rng.randrange(len(lines))
            cut = lines[at][: rng.randrange(len(lines[at]) + 1)]
            lines[at] = rng.choice([cut, "", lines[at] + "\n" + lines[at]])
        return "\n".join(lines)

    def test_rename_is_refused_or_keeps_the_diagnostics(self):
        self.start()
        outcomes = {"renamed": 0, "refused": 0}
        for seed in range(300):
            rng = random.Random(seed)
            file = self.open(self.damage(rng, FOREIGN + LEAK), f"{seed}.mlir")
            before, text = summarize(file.diagnostics()), file.text
            names = list(re.finditer(r"%\w+", text))
            position = file.position(rng.choice(names).start() + 1)
            name = rng.choice(["fresh", rng.choice(names)[0]])
            try:
                file.apply(file.ask("rename", position=position, newName=name))
            except ResponseError:
                outcomes["refused"] += 1
            else:
                outcomes["renamed"] += 1
                self.assertEqual(
                    summarize(file.diagnostics()), before, text + file.text
                )
            file.close()
        self.assertGreater(min(outcomes.values()), 75, outcomes)
