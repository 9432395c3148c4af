"""Running the search on a forest, and turning the steps that it offers into definitions."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from synth.language.terms import Var
from synth.library.abstraction import plain
from synth.library.abstraction.forest import Forest
from synth.library.abstraction.model import Costs
from synth.library.abstraction.rewriting import Definition, size_without_parameters
from synth.library.abstraction.table import (
    ARGUMENT_FIRST,
    BINDER,
    PARAMETER,
    SUBTERM,
    Offer,
    Step,
    Table,
    tabulate,
)

Search = Callable[[Table, Costs, int, float, Offer], float]
ROUNDING = 1e-9  # sums of floats may differ by this share of the corpus's size and still be equal


class Candidate(NamedTuple):
    definition: Definition
    saving: float


def fastest_search() -> Search:
    try:
        from synth.library.abstraction import compiled
    except ImportError:
        return plain.search
    return compiled.search


def best_candidate(
    forest: Forest,
    roots: Sequence[int],
    weights: Sequence[float],
    max_arity: int,
    accept: Callable[[Candidate], bool] | None = None,
    search: Search | None = None,
) -> Candidate | None:
    search = search or fastest_search()
    table = tabulate(forest, roots, weights)
    rounding = ROUNDING * weighted_size(forest, roots, weights)
    best: Candidate | None = None
    refused = set()

    def to_beat() -> float:
        return (best.saving if best else 0.0) + rounding

    def offer(steps: list[Step], saving: float) -> float:
        nonlocal best
        candidate = Candidate(_definition(forest, table, steps), saving)
        if candidate.definition not in refused and (accept is None or accept(candidate)):
            best = candidate
        else:
            refused.add(candidate.definition)
        return to_beat()

    # Each parameter multiplies the work, so lower arities cheaply set a bar for the last one, and win ties.
    for arity in (*range(min(max_arity, 3)), max_arity):
        search(table, forest.costs, arity, to_beat(), offer)
    return best


def weighted_size(forest: Forest, roots: Sequence[int], weights: Sequence[float]) -> float:
    return math.fsum(weight * forest.size[root] for root, weight in zip(roots, weights, strict=True))


def check_saving(forest: Forest, candidate: Candidate, size_before: float, size_after: float) -> None:
    definition_cost = forest.costs.of_definition(size_without_parameters(forest, candidate.definition))
    real = size_before - size_after - definition_cost
    if abs(real - candidate.saving) > ROUNDING * size_before:
        raise AssertionError(f"an abstraction predicted to save {candidate.saving} saves {real}")


def _definition(forest: Forest, table: Table, steps: list[Step]) -> Definition:
    """Parameters are passed in the order that the search met them."""
    arity = len({number for how, number in steps if how == PARAMETER})
    depths, holes = [], [0]
    for how, _ in steps:
        depths.append(holes.pop())
        if how not in (SUBTERM, PARAMETER):
            holes += [depths[-1] + 1] if how == BINDER else [depths[-1]] * 2
    built: list[int] = []
    for (how, number), depth in zip(reversed(steps), reversed(depths), strict=True):
        if how == SUBTERM:
            built.append(table.node[number])
        elif how == PARAMETER:
            built.append(forest.leaf(Var(depth + arity - 1 - number)))
        elif how == BINDER:
            built.append(forest.lambda_(built.pop()))
        else:
            first, second = built.pop(), built.pop()
            built.append(
                forest.apply(second, first) if how == ARGUMENT_FIRST else forest.apply(first, second)
            )
    return Definition(built[0], arity)
