"""The weighted programs as flat columns, which is all that either version of the search sees."""

from collections.abc import Callable, Sequence
from operator import mul
from typing import NamedTuple

from synth.learning.abstraction.forest import NOTHING, Forest

CLOSED = 2**30  # stands for the lowest free variable of a term that has none
OPTIMISM = 1.2  # a row drawn by chance is overstated, so that bad luck seldom hides a pattern
STEPS_PER_WORK = 8  # following a finished pattern by so many steps takes as long as refining one match

# How a hole is filled. A step is one of these with a number: a node for SUBTERM, a position for PARAMETER.
SUBTERM, PARAMETER, BINDER, FUNCTION_FIRST, ARGUMENT_FIRST = range(5)
Step = tuple[int, int]

# Takes a finished pattern's steps, saving and matching rows. Returns the saving that the next must exceed.
Offer = Callable[[list[Step], float, list[int]], float]


class Table(NamedTuple):
    """One row for each distinct subterm, children first. Row 0 stands for a missing child."""

    node: list[int]  # its number in the forest
    kind: list[int]
    left: list[int]
    right: list[int]
    size: list[float]
    weight: list[float]  # the sum over its occurrences of their programs' weights
    lowest: list[int]  # its lowest free variable
    shape: list[int]  # equal for subterms that differ only by a shift of their free variables
    sample: dict[int, float] | None = None  # if patterns grow on some rows only, the weight each stands for


def tabulate(forest: Forest, roots: Sequence[int], weights: Sequence[float]) -> Table:
    nodes = [NOTHING, *forest.below(roots)]
    row_of = [0] * len(forest.kind)
    for row, node in enumerate(nodes):
        row_of[node] = row
    left = [row_of[forest.left[node]] for node in nodes]
    right = [row_of[forest.right[node]] for node in nodes]

    weight = [0.0] * len(nodes)
    for root, program_weight in zip(roots, weights, strict=True):
        weight[row_of[root]] += program_weight
    for row in range(len(nodes) - 1, 0, -1):
        weight[left[row]] += weight[row]
        weight[right[row]] += weight[row]

    lowest, shape = [CLOSED] * len(nodes), nodes.copy()
    for node in filter(forest.free.__getitem__, nodes):
        row, free = row_of[node], forest.free[node]
        lowest[row] = (free & -free).bit_length() - 1
        shape[row] = forest.shift(node, -lowest[row])

    kind, size = [forest.kind[node] for node in nodes], [forest.size[node] for node in nodes]
    return Table(nodes, kind, left, right, size, weight, lowest, shape)


def sampled(table: Table, grain: float) -> Table:
    """Keep each row whose weight times size reaches `grain`, and one for each `grain` of the others.

    One of the others stands for a whole grain, so no row adds more than that to the error of a promise.
    A sample that would keep most rows is not worth drawing.
    """
    sample, owed = {}, grain / 2
    for row, mass in enumerate(map(mul, table.weight, table.size)):
        if mass >= grain:
            sample[row] = table.weight[row]
        elif (owed := owed + mass) >= grain:
            owed -= grain
            sample[row] = OPTIMISM * grain / table.size[row]
    return table._replace(sample=sample if 2 * len(sample) < len(table.node) else None)
