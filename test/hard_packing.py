"""A function on which an `exact` search reaches its step limit."""

import random

BUFFER_COUNT = 300


def write_hard_function():
    """Padding puts the lower bound out of reach, and no search can prove it.

    Lifetimes and sizes alone will not do: random ones are solved at once.
    """
    chance = random.Random(1)
    events = []
    for index in range(BUFFER_COUNT):
        name, kind = f"%b{index}", f"memref<{chance.randrange(1, 999) * 16 + 1}xi8>"
        alignment = f"{{alignment = {chance.choice((1, 64, 256))}}}"
        alloc = f"  {name} = memref.alloc() {alignment} : {kind}\n"
        first = f"  memref.store %x, {name}[%i] : {kind}\n"
        last = f"  %v{index} = memref.load {name}[%i] : {kind}\n"
        free = f"  memref.dealloc {name} : {kind}\n"
        start = chance.uniform(0, 100)
        events += [(start, alloc + first), (start + chance.uniform(1, 30), last + free)]
    body = "".join(text for _, text in sorted(events))
    return f"func.func @hard(%x: i8, %i: index) {{\n{body}  return\n}}\n"
