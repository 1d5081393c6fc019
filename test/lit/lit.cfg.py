"""Tests of rules and fixes, as .mlir files that FileCheck reads."""

import os

import lit.formats

config = globals()["config"]
config.name = "mlir-memlint"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(os.environ["MEMLINT_BUILD_DIR"], "test", "lit")

# Every error and warning must be one that the file expects.
config.substitutions.append(
    (
        "%expect-faults",
        "not mlir-memlint check %s | FileCheck %s --implicit-check-not=warning:"
        " --implicit-check-not=error: --implicit-check-not=[not-analysed]",
    )
)
config.substitutions.append(
    (
        "%expect-clean",
        "mlir-memlint check %s > %t.out && not grep -F [not-analysed] %t.out",
    )
)
# For the fixed text in %t.mlir. FileCheck would match its own lines in there.
config.substitutions.append(
    (
        "%expect-fixed",
        "mlir-opt --allow-unregistered-dialect %t.mlir -o /dev/null"
        " && grep -v -E '^ *// *[A-Z0-9-]+:' %t.mlir | FileCheck %s",
    )
)
config.substitutions.append(("%refusals", "FileCheck %s --check-prefix=WHY < %t.log"))
