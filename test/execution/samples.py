"""Turns a seed into a program, as it is before and after upstream frees it."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass

from execution import upstream
from execution.generator import library, traits
from execution.generator.builder import DYNAMIC, STATIC, STRIDED
from execution.generator.control import Feature, Generator
from execution.generator.externals import ExternalCalls
from execution.generator.pointers import use_pointer
from execution.generator.tasks import use_task
from execution.generator.views import use_view

DECLARED, UNDECLARED = ExternalCalls(True), ExternalCalls(False)
OUT_PARAMETERS = "--buffer-results-to-out-params=modify-public-functions"


@dataclass(frozen=True)
class Recipe:
    features: tuple[Feature, ...] = ()
    # A pass to run before the buffers are freed, and one to run after that.
    early: str = ""
    late: str = ""


# Seeds take these in turn. Their number is odd, so that each meets every way of
# freeing.
RECIPES = [
    Recipe(),
    Recipe((DECLARED,)),
    Recipe((UNDECLARED,)),
    Recipe((use_view,)),
    Recipe((use_task,)),
    Recipe((use_task,), late=traits.ASYNC_RUNTIME),
    Recipe((use_pointer,)),
    Recipe(late=traits.ARITH_TO_LLVM),
    Recipe(early=traits.INLINED),
    Recipe(early=OUT_PARAMETERS),
    Recipe((UNDECLARED,), late=traits.INLINED),
    Recipe((DECLARED, use_view, use_task, use_pointer)),
    Recipe(late=traits.INLINED),
    Recipe((UNDECLARED, use_pointer), late=traits.ARITH_TO_LLVM),
    Recipe(),
]


@dataclass(frozen=True)
class Sample:
    """A text is empty if the sample lacks it, or if mlir-opt failed to make it."""

    traits: frozenset[str]
    bare: str
    freed: str
    # After the late pass, though nothing has freed its buffers.
    lowered_bare: str


def get_recipe(seed: int) -> Recipe:
    return RECIPES[seed % len(RECIPES)]


def start_generator(seed: int) -> Generator:
    recipe = get_recipe(seed)
    # A caller can allocate only a result of static size.
    types = STATIC if recipe.early == OUT_PARAMETERS else (*STATIC, DYNAMIC, STRIDED)
    return Generator(seed, types, recipe.features)


def get_early_passes(seed: int) -> tuple[str, ...]:
    early = get_recipe(seed).early
    if early == OUT_PARAMETERS and random.Random(seed).random() < 0.5:
        early += " hoist-static-allocs"
    return (early,) if early else ()


def find_traits(seed: int, generator: Generator, freed: str) -> frozenset[str]:
    recipe = get_recipe(seed)
    early = traits.OUT_PARAMETERS if recipe.early == OUT_PARAMETERS else recipe.early
    found = generator.traits | {early, recipe.late}
    if recipe.late == traits.INLINED and "@dealloc_helper" in freed:
        found.add(traits.INLINED_HELPER)
    return frozenset(found - {""})


def make_samples(seeds: Sequence[int]) -> dict[int, Sample]:
    generators = {seed: start_generator(seed) for seed in seeds}
    drafts = {seed: generators[seed].program() for seed in seeds}
    drafts = upstream.run_passes(drafts, get_early_passes)
    freed = upstream.run_passes(drafts, lambda s: upstream.choose_passes(s, drafts[s]))
    bare = upstream.run_passes(
        drafts, lambda s: (upstream.TO_CF,) * upstream.uses_cf(s)
    )
    for seed, generator in generators.items():
        freed[seed] = generator.stand_ins.expand(freed[seed], has_frees=True)
        bare[seed] = generator.stand_ins.expand(bare[seed], has_frees=False)

    late = {seed: get_recipe(seed).late for seed in seeds if get_recipe(seed).late}
    lowered, lowered_bare = (
        upstream.run_passes({seed: texts[seed] for seed in late}, lambda s: (late[s],))
        for texts in (freed, bare)
    )
    return {
        seed: Sample(
            find_traits(seed, generators[seed], freed[seed]),
            library.attach_bodies(bare[seed]),
            library.attach_bodies(lowered.get(seed, freed[seed])),
            library.attach_bodies(lowered_bare.get(seed, "")),
        )
        for seed in seeds
    }
