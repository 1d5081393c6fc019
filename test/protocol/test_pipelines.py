"""The editor agrees with a check in CI, and with `trace`."""

import json
import subprocess

from cli.test_trace import dump
from cli.workspace import ALLOC, CLEAN, FREE, LEAK, USE, function

from protocol.harness import ServerTest


class PipelinesTest(ServerTest):
    def get_codes(self, file):
        return [item["code"] for item in file.diagnostics()]

    def write_config(self, **settings):
        (self.folder / ".mlir-memlint.json").write_text(json.dumps(settings))

    def test_the_baseline_hides_only_what_it_holds(self):
        self.write_config(baseline="old.json")
        (self.folder / "input.mlir").write_text(LEAK)
        command = ["mlir-memlint", "check", "--write-baseline=old.json", "."]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        self.start()
        file = self.open(LEAK)
        self.assertEqual(self.get_codes(file), [])
        file.set_text(LEAK.replace("@f", "@g") + LEAK)
        self.assertEqual(self.get_codes(file), ["missing-dealloc"])

    def test_a_missing_baseline_is_named(self):
        self.write_config(baseline="absent.json")
        self.start()
        self.assertEqual(self.get_codes(self.open(LEAK)), ["missing-dealloc"])
        self.assertIn("absent.json", self.take_shown_error())

    def test_overrides_apply(self):
        override = {"files": ["input.mlir"], "rules": {"missing-dealloc": "off"}}
        self.write_config(overrides=[override])
        self.start()
        self.assertEqual(self.get_codes(self.open(LEAK)), [])

    def test_each_dump_has_its_peak_and_a_cured_leak_is_not_shown(self):
        second = (ALLOC + USE).replace("%a", "%b")
        before = function(ALLOC + USE + second)
        after = function(ALLOC + USE + FREE + second + FREE.replace("%a", "%b"))
        self.start()
        file = self.open(dump("After A (a)", before) + dump("After B (b)", after))
        self.assertEqual(self.get_codes(file), [])
        lenses = [
            (lens["range"]["start"]["line"], lens["command"]["title"])
            for lens in file.ask("codeLens")[:2]
        ]
        self.assertEqual(lenses, [(0, "Peak: 32 B"), (9, "Peak: 16 B (-16 B)")])

    def test_a_later_file_of_a_tree_cures_a_leak(self):
        leaky = dump("After A (a)", LEAK)
        (self.folder / "0_a.mlir").write_text(leaky)
        (self.folder / "1_b.mlir").write_text(dump("After B (b)", CLEAN))
        self.start()
        self.assertEqual(self.get_codes(self.open(leaky, "0_a.mlir")), [])
