"""Holds what mlir-memlint says and does against what execution shows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from execution import planting, samples, tool
from execution.generator import library, traits
from execution.report import Case, Report
from execution.runner import Behaviour, Fault, Mode, Runner

REFACTORINGS = {
    "arena": "--apply arena",
    "arena-global": "--apply arena --arena-mode global",
    "program-arena": "--apply program-arena",
    "program-arena-global": "--apply program-arena --arena-mode global",
    "elevate": "--apply elevate",
    "hoist": "--apply hoist",
    "free-early": "--apply free-early",
    "remove-dead-alloc": "--apply remove-dead-alloc",
    "remove-clone": "--apply remove-clone",
    "all-refactorings": (
        "--apply remove-clone,remove-dead-alloc,hoist,free-early,in-place,arena,elevate"
    ),
}
REFACTORING_LABELS = [*REFACTORINGS, "arena-on-leaks"]
# One seed in so many. It shares no factor with the recipes or the ways of freeing.
OPTIMISED_EVERY = 17
AGAINST_CONVENTION = {traits.KEEPER, traits.UNCONVENTIONAL}
CODES = {
    "missing-dealloc": Fault.LEAK,
    "leak-on-path": Fault.LEAK,
    "double-free": Fault.DOUBLE_FREE,
    "use-after-free": Fault.USE_AFTER_FREE,
    "invalid-free": Fault.INVALID_FREE,
}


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
    """One batch of programs.

    Its tables go from a program's name to its text. A name starts with that of
    the sample that it comes from, and a dot.
    """

    def __init__(self) -> None:
        self.report = Report()
        self.runner = Runner()
        self.behaviours: dict[str, Behaviour] = {}
        self.traits: dict[str, frozenset[str]] = {}
        # The samples whose fixes also run at -O3, and those fixes.
        self.optimised: set[str] = set()
        self.to_optimise: list[Case] = []
        self.clean: dict[str, str] = {}
        self.faulty: dict[str, str] = {}
        # These have been through no deallocation.
        self.leaking: dict[str, str] = {}

    def get_traits(self, name: str) -> frozenset[str]:
        return self.traits.get(name.partition(".")[0], frozenset())

    def with_traits(self, label: str, name: str) -> list[str]:
        return [label, *(f"{label} with {trait}" for trait in self.get_traits(name))]

    def add_generated(self, seeds: Sequence[int]) -> None:
        made = {str(seed): each for seed, each in samples.make_samples(seeds).items()}
        for name, sample in made.items():
            self.traits[name] = sample.traits
            self.report.traits |= sample.traits
            self.report.counts["skipped"] += not sample.freed
        self.optimised |= {str(seed) for seed in seeds if seed % OPTIMISED_EVERY == 0}
        self.add_unfreed(
            {f"{name}.bare": each.bare for name, each in made.items() if each.bare}
            | {
                f"{n}.lowered": e.lowered_bare
                for n, e in made.items()
                if e.lowered_bare
            }
        )
        self.add_freed({name: each.freed for name, each in made.items() if each.freed})

    def add_unfreed(self, programs: dict[str, str]) -> None:
        """Takes programs whose only fault is that they free nothing."""
        self.behaviours |= self.runner.run(programs.values())
        for name, program in programs.items():
            behaviour = self.behaviours[program]
            if behaviour.error or behaviour.all_faults & ~Fault.LEAK:
                raise RuntimeError(f"{name} is wrong without its frees: {behaviour}")
            if behaviour.all_faults:
                self.leaking[name] = program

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
        # A leak that goes once every function is declared rests on the calling
        # convention alone, and the manual says that it is reported.
        informed = tool.check(
            (p for n, p in programs.items() if self.get_traits(n) & AGAINST_CONVENTION),
            library.declare("", library.KNOWN),
        )
        for name, program in programs.items():
            alarms = [each for each in diagnostics[program] if each.is_alarm]
            remaining = {
                each.line for each in informed.get(program, alarms) if each.is_alarm
            }
            false = [
                each
                for each in alarms
                if CODES.get(each.code) != Fault.LEAK or each.line in remaining
            ]
            self.report.count(
                self.with_traits(label, name),
                false_alarms=bool(false),
                leaks_by_convention=len(false) < len(alarms),
            )
            for each in false[:1]:
                self.report.failures.append(
                    Case("false-alarm", name, str(each), program)
                )
            for each in diagnostics[program]:
                if each.code == "not-analysed":
                    case = Case("not-analysed", name, str(each), program)
                    self.report.shortfalls.append(case)

    def check_faults_are_found(self) -> None:
        diagnostics = tool.check(self.faulty.values())
        for name, program in self.faulty.items():
            missed = self.behaviours[program].all_faults
            for each in diagnostics[program]:
                missed &= ~CODES.get(each.code, Fault.NONE)
            kind, labels = "missed", ["faults", f"faults by {name.split('.')[1]}"]
            if self.get_traits(name) & traits.HIDE_FAULTS:
                kind, labels = "missed-behind-limit", ["hidden faults"]
            labels += self.with_traits("all faults", name)
            self.report.count(labels, reported=not missed)
            if missed:
                case = Case(kind, name, f"no {missed.describe()}", program)
                self.report.shortfalls.append(case)

    def apply(self, label: str, flags: str, programs: dict[str, str]) -> dict[str, str]:
        """Applies a fix that must do no harm, and gives the programs after it."""
        fixed = tool.fix(programs.values(), flags)
        self.behaviours |= self.runner.run(fixed.values())
        for name, program in programs.items():
            after = fixed[program]
            harm = find_harm(self.behaviours[program], self.behaviours[after])
            self.report.count(
                self.with_traits(label, name) + self.with_traits("fixes", name),
                changed=after != program,
                cured=self.behaviours[after].is_clean,
                harmed=bool(harm),
            )
            case = Case(label, name, f"fix {flags}: {harm}", program, after)
            if harm:
                self.report.failures.append(case)
            elif after != program and name.partition(".")[0] in self.optimised:
                self.to_optimise.append(case)
        return {name: fixed[program] for name, program in programs.items()}

    def check_optimised(self) -> None:
        """LLVM may draw conclusions from a fix that unoptimised code never shows."""
        # With any other fault, what malloc and LLVM make of a program is undefined.
        cases = [
            case
            for case in self.to_optimise
            if not self.behaviours[case.program].all_faults & ~Fault.LEAK
        ]
        behaviours = Runner(Mode.OPTIMISED).run(case.fixed for case in cases)
        for case in cases:
            harm = find_harm(self.behaviours[case.program], behaviours[case.fixed])
            self.report.count(["optimised"], harmed=bool(harm))
            if harm:
                detail = f"{case.detail}at -O3, {harm}"
                self.report.failures.append(
                    replace(case, kind=f"{case.kind}-optimised", detail=detail)
                )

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
        groups: dict[str, dict[str, str]] = defaultdict(dict)
        for name, program in self.leaking.items():
            label = "lowered" if name.endswith(".lowered") else "insert-dealloc"
            is_guess = traits.UNDECLARED in self.get_traits(name)
            groups["undeclared" if is_guess else label][name] = program
        cured: dict[str, str] = {}
        for label, programs in groups.items():
            cured |= self.repair(label, "--apply insert-dealloc", programs)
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
        self.check_optimised()
        return self.report
