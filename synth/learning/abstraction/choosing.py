"""Running the search on a forest, and turning the steps that it offers into definitions."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from synth.base.terms import Var
from synth.learning.abstraction import plain
from synth.learning.abstraction.forest import Forest
from synth.learning.abstraction.model import Costs
from synth.learning.abstraction.rewriting import Definition, size_without_parameters
from synth.learning.abstraction.table import (
    ARGUMENT_FIRST,
    BINDER,
    PARAMETER,
    SUBTERM,
    Offer,
    Step,
    Table,
    sampled,
    tabulate,
)

Search = Callable[[Table, Costs, int, float, Offer, int], bool]
ROUNDING = 1e-9  # sums of floats may differ by this share of the corpus's size and still be equal

# The search is exponential at worst. Past this much work, the best abstraction so far must do.
WORK_AT_LEAST = 10_000_000
WORK_PER_SUBTERM = 5_000

# Past this many distinct subterms, patterns grow on a sample. It is drawn so that a pattern which just beats
# the bar has about this many matches in it, or else has heavy ones, which are never left to chance.
SAMPLE_ABOVE = 5_000
SAMPLED_MATCHES = 20
SAMPLED_MATCHES_FOR_A_BAR = 5


class Candidate(NamedTuple):
    definition: Definition
    saving: float
    total: float  # with the savings of the abstractions before it
    roots: Sequence[int]  # the programs that it was found in
    nodes: Sequence[int]  # all that are in those
    places: list[int]  # those of the nodes that it matches


def fastest_search() -> Search:
    try:
        from synth.learning.abstraction import compiled
    except ImportError:
        return plain.search
    return compiled.search


@dataclass
class Shortlist:
    """The best few candidates from any number of searches, best first. Totals differ by over `spacing`."""

    length: int
    rounding: float
    accept: Callable[[Candidate], bool] = lambda _: True
    spacing: float = 0.0
    candidates: list[Candidate] = field(default_factory=list)
    is_within_limit: bool = True  # no search ran out of work
    _refused: set[Definition] = field(default_factory=set)

    def search(
        self,
        forest: Forest,
        roots: Sequence[int],
        weights: Sequence[float],
        max_arity: int,
        search: Search,
        head_start: float = 0.0,
    ) -> None:
        """Add the abstractions of these programs that earn a place. `head_start` counts in their totals."""
        table = tabulate(forest, roots, weights)
        nodes = table.node[1:]
        max_work = WORK_AT_LEAST + WORK_PER_SUBTERM * len(table.node)

        def to_beat() -> float:
            last = self.candidates[-1].total if len(self.candidates) == self.length else 0.0
            return max(0.0, last - head_start) + self.rounding

        def offer(steps: list[Step], saving: float, rows: list[int]) -> float:
            definition, places = _definition(forest, table, steps), [table.node[row] for row in rows]
            self._consider(Candidate(definition, saving, head_start + saving, roots, nodes, places))
            return to_beat()

        # Each parameter multiplies the work, so lower arities cheaply set a bar for the last, and win ties.
        lower_arities = range(min(max_arity, 3)) if len(self.candidates) < self.length else ()
        for arity in (*lower_arities, max_arity):
            if len(nodes) > SAMPLE_ABOVE and len(self.candidates) == self.length:
                matches = SAMPLED_MATCHES if arity == max_arity else SAMPLED_MATCHES_FOR_A_BAR
                table = sampled(table, to_beat() / matches)
            self.is_within_limit &= search(table, forest.costs, arity, to_beat(), offer, max_work)

    def _consider(self, candidate: Candidate) -> None:
        if candidate.definition in self._refused or any(
            -self.rounding <= listed.total - candidate.total <= self.spacing + self.rounding
            for listed in self.candidates
        ):
            return
        if self.accept(candidate):
            others = [
                listed for listed in self.candidates if abs(listed.total - candidate.total) > self.spacing
            ]
            self.candidates = sorted([*others, candidate], key=lambda c: -c.total)[: self.length]
        else:
            self._refused.add(candidate.definition)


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
