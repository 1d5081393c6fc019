"""Generates correct pipelines of small kernels, and plants mistakes in them."""

from __future__ import annotations

import itertools

from access.nests import Alloc, Assign, Cell, Guard, Loop, Slice, walk


class Generator:
    """Each stage reads one matrix and gives the next."""

    def __init__(self, choices):
        self.choices = choices
        self.numbers = itertools.count()
        self.body = []

    def name(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def alloc(self, *shape):
        self.body.append(Alloc(self.name("m"), list(shape)))
        return self.body[-1].name

    def over(self, count, make, *, is_free=True):
        """Statements that run `make` for each index below `count`, in some way."""
        i, t, size = self.name("i"), self.name("t"), self.choices.randint(2, 4)

        def loop(name, lower, upper, body, step=1):
            is_parallel = is_free and self.choices.random() < 0.3
            return [Loop(name, lower, upper, body, step, is_parallel)]

        way = self.choices.randrange(10 if is_free else 7)
        if way == 0:
            inner = loop(i, t, ("min", ("+", t, size), count), make(i))
            return loop(t, 0, count, inner, size)
        if way == 1:
            inner = loop(i, 0, ("min", size, ("-", count, t)), make(("+", t, i)))
            return loop(t, 0, count, inner, size)
        if way == 2:
            at = ("+", ("*", t, size), i)
            inner = loop(i, 0, size, [Guard("slt", at, count, make(at))])
            return loop(t, 0, -(-count // size), inner)
        if way == 3:
            half = count // 2
            return loop(i, 0, half, make(i)) + loop(t, half, count, make(t))
        if way == 7:
            return loop(i, 0, count, make(("-", count - 1, i)))
        if way == 8:
            return loop(i, 0, count, make(i), 2) + loop(t, 1, count, make(t), 2)
        return loop(i, 0, count, make(i))

    def each(self, rows, columns, make):
        if self.choices.random() < 0.15:
            k = self.name("k")
            body = make(("/", k, columns), ("%", k, columns))
            self.body.append(Loop(k, 0, rows * columns, body))
        else:
            self.body += self.over(
                rows, lambda i: self.over(columns, lambda j: make(i, j))
            )

    def fill(self, rows, columns):
        out = self.alloc(rows, columns)
        self.each(rows, columns, lambda i, j: [Assign(Cell(out, [i, j]))])
        return out, rows, columns

    def transpose(self, a, rows, columns):
        out = self.alloc(columns, rows)
        self.each(
            rows, columns, lambda i, j: [Assign(Cell(out, [j, i]), [Cell(a, [i, j])])]
        )
        return out, columns, rows

    def stencil(self, a, rows, columns):
        out = self.alloc(rows, columns)

        def make(i, j):
            left, right = ("max", ("-", j, 1), 0), ("min", ("+", j, 1), columns - 1)
            return [
                Assign(Cell(out, [i, j]), [Cell(a, [i, left]), Cell(a, [i, right])])
            ]

        self.each(rows, columns, make)
        return out, rows, columns

    def product(self, a, rows, columns):
        is_fused = self.choices.random() < 0.5
        out = self.alloc(rows, rows) if is_fused else self.fill(rows, rows)[0]

        def make(i, j):
            def add(k):
                sources = [Cell(out, [i, j]), Cell(a, [i, k]), Cell(a, [j, k])]
                return [Assign(Cell(out, [i, j]), sources)]

            seed = [Assign(Cell(out, [i, j]))] * is_fused
            return seed + self.over(columns, add, is_free=False)

        self.each(rows, rows, make)
        return out, rows, rows

    def pad(self, a, rows, columns):
        out, *shape = self.fill(rows + 1, columns + 2)
        inside = self.name("s")
        self.body.append(Slice(inside, out, [1, 1], [rows, columns]))
        self.each(
            rows,
            columns,
            lambda i, j: [Assign(Cell(inside, [i, j]), [Cell(a, [i, j])])],
        )
        return out, *shape

    def scan(self, a, rows, columns):
        out = self.alloc(rows, columns)

        def make(i):
            def add(j):
                at = ("+", j, 1)
                return [
                    Assign(Cell(out, [i, at]), [Cell(out, [i, j]), Cell(a, [i, at])])
                ]

            return [
                Assign(Cell(out, [i, 0])),
                *self.over(columns - 1, add, is_free=False),
            ]

        self.body += self.over(rows, make)
        return out, rows, columns

    def stage_rows(self, a, rows, columns):
        out = self.alloc(rows, columns)

        def make(i):
            row = self.name("m")
            return [
                Alloc(row, [columns]),
                *self.over(
                    columns, lambda j: [Assign(Cell(row, [j]), [Cell(a, [i, j])])]
                ),
                *self.over(
                    columns, lambda j: [Assign(Cell(out, [i, j]), [Cell(row, [j])])]
                ),
            ]

        self.body += self.over(rows, make)
        return out, rows, columns

    def tile(self, a, rows, columns):
        out, t, view = self.alloc(rows, columns), self.name("t"), self.name("s")
        r, size = self.name("i"), self.choices.randint(2, 3)
        height = ("min", size, ("-", rows, t))
        row = self.over(
            columns, lambda j: [Assign(Cell(view, [r, j]), [Cell(a, [("+", t, r), j])])]
        )
        body = [Slice(view, out, [t, 0], [height, columns]), Loop(r, 0, height, row)]
        self.body.append(Loop(t, 0, rows, body, size, self.choices.random() < 0.5))
        return out, rows, columns

    def mirror(self, a, rows, _):
        out = self.alloc(rows, rows)
        i, j = self.name("i"), self.name("j")
        pair = [Assign(Cell(out, at), [Cell(a, [i, 0])]) for at in ([i, j], [j, i])]
        self.body.append(Loop(i, 0, rows, [Loop(j, 0, ("+", i, 1), pair)]))
        return out, rows, rows


def generate(choices):
    generator = Generator(choices)
    matrix = generator.fill(choices.randint(2, 6), choices.randint(3, 6))
    stages = [
        "transpose",
        "stencil",
        "product",
        "pad",
        "scan",
        "stage_rows",
        "tile",
        "mirror",
    ]
    for stage in [*choices.sample(stages, choices.randint(1, 2)), "transpose"]:
        matrix = getattr(generator, stage)(*matrix)
    return generator.body


def nudge(index, choices):
    if (
        isinstance(index, tuple)
        and index[0] in ("min", "max")
        and choices.random() < 0.5
    ):
        return choices.choice(index[1:])
    return (choices.choice("+-"), index, 1)


def mutate_loop(loop, choices):
    roll = choices.randrange(7)
    if roll == 0:
        loop.upper = nudge(loop.upper, choices)
    elif roll == 1:
        loop.lower = nudge(loop.lower, choices)
    elif roll == 2:
        loop.step += 1
    else:
        loop.is_parallel = True


def mutate(program, choices):
    """Makes one change, which may be harmless."""
    found = []
    while not found:
        kind = choices.choice([Loop, Loop, Loop, Assign, Assign, Guard, Alloc, Slice])
        found = [pair for pair in walk(program) if isinstance(pair[1], kind)]
    body, node = choices.choice(found)
    at = next(index for index, each in enumerate(body) if each is node)
    roll = choices.random()
    if kind in (Loop, Assign) and roll < 0.2:
        del body[at]
    elif kind is Loop:
        mutate_loop(node, choices)
    elif kind is Assign:
        indices = choices.choice([node.target, *node.sources]).indices
        axis = choices.randrange(len(indices))
        indices[axis] = 0 if roll < 0.6 else nudge(indices[axis], choices)
    elif kind is Guard and roll < 0.4:
        body[at : at + 1] = node.body
    elif kind is Guard:
        node.predicate = choices.choice(["sle", "ne", "sgt", "ult"])
    elif kind is Alloc and body is not program:
        program.insert(0, body.pop(at))
    elif kind is Alloc:
        node.shape[choices.randrange(len(node.shape))] -= 1
    else:
        axis = choices.randrange(len(node.offsets))
        node.offsets[axis] = nudge(node.offsets[axis], choices)
