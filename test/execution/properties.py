"""Holds what mlir-memlint says and does against what execution shows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from execution import generator, planting, tool, upstream
from execution.runner import Behaviour, Fault, Runner

REFACTORINGS = {
    "arena": "--apply arena",
    "arena-global": "--apply arena --arena-mode global",
    "elevate": "--apply elevate",
    "hoist": "--apply hoist",
    "free-early": "--apply free-early",
    "remove-dead-alloc": "--apply remove-dead-alloc",
    "remove-clone": "--apply remove-clone",
    "all-refactorings": (
        "--apply remove-clone,remove-dead-alloc,hoist,free-early,arena,elevate"
    ),
}
CODES = {
    "missing-dealloc": Fault.LEAK,
    "leak-on-path": Fault.LEAK,
    "double-free": Fault.DOUBLE_FREE,
    "use-after-free": Fault.USE_AFTER_FREE,
    "invalid-free": Fault.INVALID_FREE,
}


@dataclass(frozen=True)
class Case:
    """A program that fell short, and what a fix made of it."""

    kind: str
    name: str
    detail: str
    program: str
    fixed: str = ""


@dataclass
class Report:
    counts: Counter[str] = field(default_factory=Counter)
    # Each of these breaks a promise.
    failures: list[Case] = field(default_factory=list)
    # A few of these are allowed.
    shortfalls: list[Case] = field(default_factory=list)

    def merge(self, other: Report) -> None:
        self.counts.update(other.counts)
        self.failures += other.failures
        self.shortfalls += other.shortfalls

    def share(self, part: str, whole: str) -> float:
        return self.counts[part] / max(self.counts[whole], 1)


def find_harm(before: Behaviour, after: Behaviour) -> str:
    """How a fix made a program worse on some input; empty if it did not."""
    if after.error:
        return f"it no longer runs: {after.error}"
    for index, (old, new) in enumerate(zip(before.faults, after.faults)):
        if added := new & ~old:
            return f"input {index} gains a fault: {added.describe()}"
    for index, (expected, result) in enumerate(zip(before.results, after.results)):
        if result != expected:
            return f"input {index} returns {result} and not {expected}"
    return ""


class Trial:
    """One batch of programs. Its tables go from a program's name to its text."""

    def __init__(self) -> None:
        self.report = Report()
        self.runner = Runner()
        self.behaviours: dict[str, Behaviour] = {}
        self.clean: dict[str, str] = {}
        self.faulty: dict[str, str] = {}
        # These have no free at all.
        self.leaking: dict[str, str] = {}

    def add_generated(self, seeds: Sequence[int]) -> None:
        bare = {seed: generator.generate(seed) for seed in seeds}
        jobs = [(bare[seed], upstream.choose_passes(seed, bare[seed])) for seed in bare]
        freed = dict(zip(seeds, upstream.run_passes(jobs)))
        to_lower = [seed for seed in seeds if upstream.uses_cf(seed)]
        lowered = upstream.run_together([bare[s] for s in to_lower], (upstream.TO_CF,))
        bare.update(zip(to_lower, lowered))

        self.add_unfreed({str(seed): text for seed, text in bare.items()})
        self.report.counts["skipped"] += list(freed.values()).count("")
        self.add_freed({str(seed): text for seed, text in freed.items() if text})

    def add_unfreed(self, programs: dict[str, str]) -> None:
        """Takes programs whose only fault is that they free nothing."""
        self.behaviours |= self.runner.run(programs.values())
        for name, program in programs.items():
            behaviour = self.behaviours[program]
            if behaviour.error or behaviour.all_faults & ~Fault.LEAK:
                raise RuntimeError(f"{name} is wrong without its frees: {behaviour}")
            if behaviour.all_faults:
                self.leaking[f"{name}.bare"] = program

    def add_freed(self, programs: dict[str, str]) -> None:
        """Takes programs that should be correct, and plants faults in those that are."""
        self.behaviours |= self.runner.run(programs.values())
        suspects: dict[str, str] = {}
        for name, program in programs.items():
            if error := self.behaviours[program].error:
                raise RuntimeError(f"{name} does not run: {error}")
            if self.behaviours[program].all_faults:
                suspects[f"{name}.upstream"] = program
                continue
            self.clean[f"{name}.clean"] = program
            for edit, planted in planting.plant(program, name).items():
                suspects[f"{name}.{edit}"] = planted
        self.behaviours |= self.runner.run(suspects.values())
        for name, program in suspects.items():
            if faults := self.behaviours[program].all_faults:
                self.faulty[f"{name}.{faults.describe()}"] = program

    def check_clean_programs(self, programs: dict[str, str], label: str) -> None:
        diagnostics = tool.check(programs.values())
        for name, program in programs.items():
            self.report.counts[label] += 1
            for each in diagnostics[program]:
                if each.is_alarm:
                    self.report.counts[f"{label}: false alarms"] += 1
                    case = Case("false-alarm", name, str(each), program)
                    self.report.failures.append(case)
                    break
                if each.code == "not-analysed":
                    case = Case("not-analysed", name, str(each), program)
                    self.report.shortfalls.append(case)

    def check_faults_are_found(self) -> None:
        diagnostics = tool.check(self.faulty.values())
        for name, program in self.faulty.items():
            missed = self.behaviours[program].all_faults
            for each in diagnostics[program]:
                missed &= ~CODES.get(each.code, Fault.NONE)
            for label in ("faults", f"faults by {name.split('.')[1]}"):
                self.report.counts[label] += 1
                self.report.counts[f"{label}: reported"] += not missed
            if missed:
                case = Case("missed", name, f"no {missed.describe()}", program)
                self.report.shortfalls.append(case)

    def apply(self, label: str, flags: str, programs: dict[str, str]) -> dict[str, str]:
        """Applies a fix that must do no harm, and gives the programs after it."""
        fixed = tool.fix(programs.values(), flags)
        self.behaviours |= self.runner.run(fixed.values())
        for name, program in programs.items():
            after = fixed[program]
            self.report.counts[label] += 1
            self.report.counts[f"{label}: changed"] += after != program
            self.report.counts[f"{label}: clean"] += self.behaviours[after].is_clean
            if harm := find_harm(self.behaviours[program], self.behaviours[after]):
                self.report.counts[f"{label}: harmed"] += 1
                self.report.failures.append(Case(label, name, harm, program, after))
        return {name: fixed[program] for name, program in programs.items()}

    def repair(
        self, label: str, flags: str, programs: dict[str, str]
    ) -> dict[str, str]:
        """Gives the programs that run clean after the repair."""
        repaired = self.apply(label, flags, programs)
        again = tool.fix(repaired.values(), flags)
        cured: dict[str, str] = {}
        for name, program in repaired.items():
            if again[program] != program:
                detail = "fixing again changes it"
                case = Case(f"{label}-twice", name, detail, program, again[program])
                self.report.failures.append(case)
            behaviour = self.behaviours[program]
            if behaviour.is_clean:
                cured[f"{name}.repaired"] = program
            else:
                detail = f"still {behaviour.all_faults.describe()}"
                case = Case(f"{label}-left", name, detail, programs[name], program)
                self.report.shortfalls.append(case)
        return cured

    def run(self) -> Report:
        self.check_clean_programs(self.clean, "clean")
        self.check_faults_are_found()
        cured = self.repair("insert-dealloc", "--apply insert-dealloc", self.leaking)
        # By design, no fix touches the scratch memory of @dealloc_helper.
        helped = {n: p for n, p in self.faulty.items() if "@dealloc_helper" in p}
        others = {n: p for n, p in self.faulty.items() if n not in helped}
        self.repair("repairs", "", others)
        self.repair("repairs-with-helper", "", helped)
        # Our own frees sit in other places than upstream's, and some have none.
        self.check_clean_programs(cured, "repaired")
        for label, flags in REFACTORINGS.items():
            self.apply(label, flags, self.clean | cured)
        self.apply("arena-on-leaks", REFACTORINGS["arena"], self.leaking)
        return self.report
