"""The check that keeps each layer from including what is above it."""

import subprocess
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "cmake/CheckIncludes.cmake"


class IncludeTest(unittest.TestCase):
    def is_accepted(self, header, *options):
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, "Layer.cpp")
            source.write_text(f'#include "{header}"\n')
            allowed = "-DALLOWED=analyses/common;analyses/engine"
            run = subprocess.run(
                ["cmake", f"-DFILES={source}", allowed, *options, "-P", SCRIPT],
                capture_output=True,
            )
        return run.returncode == 0

    def test_only_the_layers_below_may_be_included(self):
        self.assertTrue(self.is_accepted("analyses/common/Code.h"))
        self.assertFalse(self.is_accepted("analyses/text/Text.h"))
        self.assertFalse(self.is_accepted("analyses/engine/cache/Settings.h"))
        self.assertFalse(self.is_accepted("../text/Text.h"))

    def test_mlir_and_its_dialects_need_leave(self):
        core, dialect = "mlir/IR/Value.h", "mlir/Dialect/SCF/IR/SCF.h"
        self.assertTrue(self.is_accepted(core))
        self.assertFalse(self.is_accepted(core, "-DNO_MLIR=ON"))
        self.assertFalse(self.is_accepted(dialect))
        self.assertTrue(self.is_accepted(dialect, "-DNAMES_DIALECTS=ON"))
