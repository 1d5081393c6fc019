"""The files in examples/ show what their comments and the docs say."""

import json
import subprocess
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CLEAN = (EXAMPLES / "classifier.mlir").read_text()
LEAKY = (EXAMPLES / "leaky-classifier.mlir").read_text()
LOWERING = (
    "mlir-opt --convert-linalg-to-loops --expand-strided-metadata --lower-affine "
    "--convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts"
)


def pipe(text, command, check=True):
    return subprocess.run(
        command.split(),
        input=text,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        check=check,
    ).stdout


def codes(text):
    report = json.loads(pipe(text, "mlir-memlint check --format json -", check=False))
    return [diagnostic["code"] for diagnostic in report["diagnostics"]]


def execute(text):
    return float(pipe(pipe(text, LOWERING), "mlir-runner"))


class ExamplesTest(unittest.TestCase):
    def test_diagnostics(self):
        self.assertEqual(codes(CLEAN), [])
        self.assertEqual(
            codes(LEAKY), ["missing-dealloc", "cross-block-dealloc", "ineligible-group"]
        )

    def test_an_arena_saves_memory(self):
        for text, at_most in ((LEAKY, 0.7), (CLEAN, 0.3)):
            (arena,) = json.loads(pipe(text, "mlir-memlint plan --format json -"))[
                "arenas"
            ]
            self.assertLess(arena["bytes"], at_most * arena["unsharedBytes"])

    def test_refactorings_keep_the_result(self):
        for text in (LEAKY, CLEAN):
            expected = execute(text)
            for fix in ("arena", "elevate"):
                fixed = pipe(text, f"mlir-memlint fix --apply {fix} -")
                self.assertLess(
                    fixed.count("memref.alloc("), text.count("memref.alloc(")
                )
                self.assertEqual(execute(fixed), expected, fix)
