"""Compares the access rules with what generated loop nests do when they run.

MEMLINT_NESTS sets the number of programs.
"""

import os
import random
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from cli.workspace import Workspace

from access import kernels, nests, shadow

CODES = ["out-of-bounds", "uninitialized-read", "data-race"]
PROGRAMS = int(os.environ.get("MEMLINT_NESTS", "1200"))
LOWERING = [
    "--lower-affine",
    "--expand-strided-metadata",
    "--lower-affine",
    "--scf-forall-to-for",
    "--convert-scf-to-cf",
    "--arith-expand",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


@dataclass
class Sample:
    text: str
    faults: dict[str, set[int]]


def make_sample(seed):
    """Every sixth is left as it was generated."""
    choices = random.Random(seed)
    program = kernels.generate(choices)
    if seed % 6:
        kernels.mutate(program, choices)
    return Sample(nests.spell(program, choices), shadow.find_faults(program))


def run(*command, text):
    return subprocess.run(
        command, input=text, capture_output=True, text=True, check=True
    ).stdout


def run_with_verification(samples):
    """The positions of the samples that fail one of MLIR's run-time checks."""
    text = "".join(s.text.replace("@nest", f"@nest{n}") for n, s in enumerate(samples))
    text = run("mlir-opt", "--generate-runtime-verification=verbose-level=0", text=text)
    # A failed check prints 0 and goes on, so nothing may touch memory.
    text = re.sub(r"cf\.assert (\S+), .*", r"func.call @note(\1) : (i1) -> ()", text)
    text = re.sub(r"memref\.store .*", "", text)
    text = re.sub(r"memref\.load .*", "arith.constant 0 : i32", text)
    calls = "".join(
        f'call @nest{n}() : () -> ()\nvector.print str "end\\n"\n'
        for n in range(len(samples))
    )
    helpers = f"""func.func @main() {{\n{calls} return }}
        func.func @note(%holds: i1) {{
          scf.if %holds {{}} else {{ vector.print %holds : i1 }}
          return
        }}"""
    text = text.rstrip().removesuffix("}") + helpers + "}"
    tools = Path(shutil.which("mlir-runner")).resolve().parent
    support = next((tools.parent / "lib").glob("libmlir_c_runner_utils.*"))
    output = run(
        "mlir-runner",
        "--entry-point-result=void",
        f"--shared-libs={support}",
        text=run("mlir-opt", "--convert-vector-to-llvm", *LOWERING, text=text),
    )
    return {n for n, part in enumerate(output.split("end\n")) if "0" in part}


class Nests(Workspace):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.samples = [make_sample(seed) for seed in range(PROGRAMS)]

    def test_unchanged_programs_are_correct(self):
        for sample in self.samples[::6]:
            self.assertEqual(sample.faults, {}, sample.text)

    def test_the_shadow_memory_agrees_with_runtime_verification(self):
        samples = self.samples[: PROGRAMS // 20]
        faulty = {n for n, each in enumerate(samples) if "out-of-bounds" in each.faults}
        self.assertTrue(faulty)
        self.assertEqual(run_with_verification(samples), faulty)

    def test_no_false_alarm_and_nine_faults_in_ten(self):
        for seed, sample in enumerate(self.samples):
            self.write(f"{seed}.mlir", sample.text)
        reported = defaultdict(set)
        for found in self.check("."):
            if found["severity"] not in ("error", "warning"):
                continue
            seed = int(found["file"].removesuffix(".mlir"))
            sample = self.samples[seed]
            self.assertIn(
                found["line"],
                sample.faults.get(found["code"], ()),
                f"seed {seed}: {found}\n{sample.text}",
            )
            reported[seed].add(found["code"])

        confirmed, missed = Counter(), defaultdict(list)
        for seed, sample in enumerate(self.samples):
            # What a stray access does to other elements is undefined.
            for code in CODES[:1] if CODES[0] in sample.faults else sample.faults:
                confirmed[code] += 1
                if code not in reported[seed]:
                    missed[code].append(seed)
        for code in CODES:
            total = confirmed[code]
            print(
                f"{code}: {total - len(missed[code])} of {total}; missed {missed[code]}"
            )
            self.assertGreater(total, PROGRAMS // 40)
            self.assertLessEqual(len(missed[code]), total / 10)
