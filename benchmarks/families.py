"""Graph families that are in neither suite, and that `motifs` has never seen. Run it to print them as tasks.

Each is a function from the input to the edges. A name that starts with `_` is latent.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, count, pairwise, product
from typing import Any

Edges = list[tuple[str, str]]
Row = Sequence[str]


def hid(names: Row, layer: str = "h") -> list[str]:
    return [f"_{layer}{name}" for name in names]


def path(xs: Row, gap: int = 1) -> Edges:
    return list(zip(xs, xs[gap:], strict=False))


def cycle(xs: Row) -> Edges:
    return [*path(xs), (xs[-1], xs[0])]


def pair(xs: Row, ys: Row) -> Edges:
    return list(zip(xs, ys, strict=False))


def hub(centre: str, xs: Row) -> Edges:
    return [(centre, x) for x in xs]


def full(xs: Row) -> Edges:
    return list(combinations(xs, 2))


def each(rows: Sequence[Any], edges: Callable[[Any], Edges]) -> Edges:
    return [edge for row in rows for edge in edges(row)]


def columns(rows: Sequence[Row]) -> list[Row]:
    return list(zip(*rows, strict=True))


def flat(rows: Sequence[Row]) -> list[str]:
    return [x for row in rows for x in row]


def grid(rows: Sequence[Row]) -> Edges:
    return each(rows, path) + each(columns(rows), path)


def hmm(xs: Row, layer: str = "h") -> Edges:
    return path(hid(xs, layer)) + pair(hid(xs, layer), xs)


def leaders(rows: Sequence[Row]) -> list[str]:
    return hid([row[0] for row in rows], "g")


def groups(rows: Sequence[Row]) -> Edges:
    return each(rows, lambda row: hub(f"_g{row[0]}", row))


OVER_LISTS: dict[str, Callable[[Row], Edges]] = {
    "third-order-chain": lambda xs: path(xs) + path(xs, 2) + path(xs, 3),
    "coupled-hmm": lambda xs: hmm(xs) + hmm(xs, "k") + pair(hid(xs), hid(xs, "k")),
    "three-chain-factorial-hmm": lambda xs: hmm(xs) + hmm(xs, "k") + hmm(xs, "m"),
    "hmm-with-mixture": lambda xs: hmm(xs) + hub("_z", xs),
    "latent-wheel": lambda xs: cycle(hid(xs)) + pair(hid(xs), xs) + hub("_z", hid(xs)),
    "latent-clique": lambda xs: full(hid(xs)) + pair(hid(xs), xs),
    "double-fan": lambda xs: path(xs) + hub("_y", xs) + hub("_z", xs),
    "correlated-factors": lambda xs: [*hub("_y", xs), *hub("_z", xs), ("_y", "_z")],
    "hidden-ring-observed-chain": lambda xs: cycle(hid(xs)) + pair(hid(xs), xs) + path(xs),
    "lagged-hmm": lambda xs: hmm(xs) + pair(hid(xs), xs[1:]),
    "dag-ar2": lambda xs: path(xs) + path(xs, 2),
    "dag-autoregressive-hmm": lambda xs: hmm(xs) + path(xs),
    "dag-tree-augmented-bayes": lambda xs: path(xs) + hub("_z", xs),
    "dag-feedback-hmm": lambda xs: hmm(xs) + pair(xs, hid(xs)[1:]),
    "dag-bayesian-hmm": lambda xs: hmm(xs) + hub("_y", hid(xs)) + hub("_z", xs),
    "dag-mixture": lambda xs: pair(hid(xs), xs) + hub("_y", hid(xs)) + hub("_z", xs),
    "dag-switching": lambda xs: hmm(xs) + path(hid(xs, "s")) + pair(hid(xs, "s"), hid(xs)),
}
OVER_GROUPS: dict[str, Callable[[Sequence[Row]], Edges]] = {
    "blocks": lambda rows: each(rows, full),
    "linked-factors": lambda rows: groups(rows) + full(leaders(rows)),
    "ring-of-groups": lambda rows: groups(rows) + cycle(leaders(rows)),
    "fans": lambda rows: groups(rows) + each(rows, path),
    "hmms-with-shared-parameter": lambda rows: each(rows, hmm) + hub("_z", hid(flat(rows))),
    "cliques-with-hub": lambda rows: each(rows, full) + hub("_z", flat(rows)),
    "dag-hierarchy": lambda rows: groups(rows) + hub("_z", leaders(rows)),
    "dag-dynamic-factors": lambda rows: groups(rows) + path(leaders(rows)),
    "dag-dense-net": lambda rows: [e for a, b in combinations(rows, 2) for e in product(a, b)],
}
OVER_GRIDS: dict[str, Callable[[Sequence[Row]], Edges]] = {
    "rooks": lambda rows: each(rows, full) + each(columns(rows), full),
    "triangular-grid": lambda rows: grid(rows) + [e for a, b in pairwise(rows) for e in pair(a, b[1:])],
    "grid-with-hub": lambda rows: grid(rows) + hub("_z", flat(rows)),
    "comb": lambda rows: each(rows, path) + path([row[0] for row in rows]),
    "double-grid": lambda rows: grid(rows) + grid(list(map(hid, rows))) + pair(hid(flat(rows)), flat(rows)),
    "row-and-column-hmms": lambda rows: each(rows, hmm) + each(columns(rows), lambda xs: hmm(xs, "k")),
    "hidden-torus": lambda rows: (
        each([*map(hid, rows), *map(hid, columns(rows))], cycle) + pair(hid(flat(rows)), flat(rows))
    ),
    "dag-grid": grid,
    "dag-cross-lagged": lambda rows: [e for a, b in pairwise(rows) for e in pair(a, b)] + groups(rows),
    "dag-matrix-factorisation": lambda rows: (
        groups(rows) + each(columns(rows), lambda xs: hub(f"_c{xs[0]}", xs))
    ),
}
SHAPES: list[tuple[dict[str, Any], list[Any]]] = [  # three examples, then two tests
    (OVER_LISTS, [3, 4, 6, 7, 10]),
    (OVER_GROUPS, [[2, 3, 2], [3, 2, 4], [2, 2, 3, 3], [4, 2, 5], [3, 1, 4, 2, 5]]),
    (OVER_GRIDS, [[4] * 3, [3] * 4, [3] * 3, [5] * 4, [4] * 6]),
]


def example(family: Callable[[Any], Edges], shape: int | list[int], link: str) -> dict[str, Any]:
    names = (f"x{number}" for number in count(1))
    rows = [[next(names) for _ in range(size)] for size in ([shape] if isinstance(shape, int) else shape)]
    given = rows[0] if isinstance(shape, int) else rows
    return {"input": given, "output": "; ".join([*flat(rows), *(link.join(edge) for edge in family(given))])}


def tasks() -> Iterator[dict[str, Any]]:
    for families, shapes in SHAPES:
        for name, family in families.items():
            examples = [example(family, s, " -> " if name.startswith("dag-") else " -- ") for s in shapes]
            yield {"name": name, "examples": examples[:3], "tests": examples[3:]}


if __name__ == "__main__":
    for task in tasks():
        print(json.dumps(task))
