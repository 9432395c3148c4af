"""Compressing a corpus of untyped programs into a library, and applying a library to another corpus."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from synth.base.errors import SynthError
from synth.base.terms import Term, names
from synth.learning.abstraction.choosing import (
    ROUNDING,
    Candidate,
    Shortlist,
    check_saving,
    fastest_search,
    weighted_size,
)
from synth.learning.abstraction.forest import Forest
from synth.learning.abstraction.model import Abstraction, Costs
from synth.learning.abstraction.rewriting import Definition, plan, steadiest_parameters_first, with_calls
from synth.learning.abstraction.together import rewrite_in_turn, rewrite_with_library
from synth.learning.method import Method

STITCH_COSTS = Costs(leaf=lambda _: 100, application=1, lambda_=1, name=100)
BEAM_WIDTH = 4


class Corpus(NamedTuple):
    programs: Sequence[Term]
    weights: Sequence[float]  # they steer the search; reported sizes count every program once


class NamedAbstraction(NamedTuple):
    name: str
    abstraction: Abstraction  # its body may call earlier entries


@dataclass(frozen=True)
class Compression:
    library: list[NamedAbstraction]  # `uses` counts the calls in `programs` and in later entries
    programs: list[Term]
    size_before: int
    size_after: int  # of the programs, without the library
    is_within_limit: bool = True  # False if a search ran out of work, and kept its best so far


class _Growing(NamedTuple):
    """A library under construction, and the corpus rewritten with it."""

    library: dict[str, Definition]
    savings: dict[str, float]
    roots: Sequence[int]


def compress_corpus(
    corpus: Corpus,
    max_abstractions: int = Method.max_abstractions,
    max_arity: int = Method.max_arity,
    beam_width: int = BEAM_WIDTH,
    progress: Callable[[list[NamedAbstraction]], None] | None = None,
) -> Compression:
    """Add one abstraction at a time to each of `beam_width` leading libraries.

    After each round `progress` gets the leading library, which `apply_library` takes if the run is cut short.
    """
    if max_abstractions < 0 or max_arity < 0 or beam_width < 1:
        raise SynthError("the number of abstractions and the arity must be 0 or more, and the beam 1 or more")
    forest = Forest(STITCH_COSTS)
    roots = [forest.add(program) for program in corpus.programs]
    rounding = ROUNDING * weighted_size(forest, roots, corpus.weights)
    taken = _symbols(corpus.programs)
    unused_names = (name for number in count() if (name := f"fn_{number}") not in taken)

    starts = _starts(beam_width, max_arity)
    best = _Growing({}, {}, roots)
    beams, is_within_limit = [[best] for _ in starts], True
    for number, name in zip(range(max_abstractions), unused_names, strict=False):
        grown: list[_Growing] = []
        for (width, first_arity), beam in zip(starts, beams, strict=True):
            # Libraries that are less than a symbol apart are nearly always one library, spelt in two ways.
            shortlist = Shortlist(width, rounding, spacing=STITCH_COSTS.name)
            arity = max_arity if number else first_arity
            for growing in beam:
                shortlist.search(
                    forest, growing.roots, corpus.weights, arity, fastest_search(), _total(growing)
                )
            is_within_limit &= shortlist.is_within_limit
            extended = [
                _extended(forest, beam, chosen, name, corpus.weights) for chosen in shortlist.candidates
            ]
            beam[:] = [new for new in extended if all(new.roots != other.roots for other in grown)]
            grown += beam
        if not grown:
            break
        best = max(best, *grown, key=_total)
        if progress:
            progress(_entries(forest, best, Counter()))
    return _finished(forest, roots, best, is_within_limit)


def apply_library(corpus: Corpus, library: Sequence[NamedAbstraction]) -> Compression:
    """Rewrite a corpus with a library that may have come from another."""
    taken = _symbols(corpus.programs)
    for name, _ in library:
        if name in taken:
            raise SynthError(
                f"the library defines `{name}`, which the corpus already uses; rename it in one of the two"
            )
    forest = Forest(STITCH_COSTS)
    roots = [forest.add(program) for program in corpus.programs]
    definitions = {name: Definition(forest.add(entry.body), entry.arity) for name, entry in library}
    savings = {name: entry.saving for name, entry in library}
    grown = _Growing(definitions, savings, rewrite_in_turn(forest, roots, definitions))
    return _finished(forest, roots, grown, is_within_limit=True)


def _starts(beam_width: int, max_arity: int) -> list[tuple[int, int]]:
    """The width of each beam, and the most parameters of its first abstraction.

    The best first abstraction often fuses two simpler ones, which would serve better apart. A library that
    begins with one of those stays behind for many rounds, so it needs a beam of its own.
    """
    if beam_width == 1 or max_arity == 0:
        return [(beam_width, max_arity)]
    return [(beam_width - beam_width // 2, max_arity), (beam_width // 2, max_arity - 1)]


def _symbols(programs: Sequence[Term]) -> Counter[str]:
    return Counter(name for program in programs for name in names(program))


def _total(growing: _Growing) -> float:
    return sum(growing.savings.values())


def _extended(
    forest: Forest, beam: list[_Growing], candidate: Candidate, name: str, weights: Sequence[float]
) -> _Growing:
    growing = next(growing for growing in beam if growing.roots is candidate.roots)
    calls = plan(forest, candidate.nodes, candidate.definition, candidate.places)
    definition, calls = steadiest_parameters_first(forest, candidate.definition, calls)
    roots = with_calls(forest, growing.roots, candidate.nodes, calls, name)
    before, after = weighted_size(forest, growing.roots, weights), weighted_size(forest, roots, weights)
    check_saving(forest, candidate, before, after)
    return _Growing({**growing.library, name: definition}, {**growing.savings, name: candidate.saving}, roots)


def _entries(forest: Forest, growing: _Growing, uses: Counter[str]) -> list[NamedAbstraction]:
    bodies = forest.terms([definition.body for definition in growing.library.values()])
    uses = uses + _symbols(bodies)
    return [
        NamedAbstraction(name, Abstraction(body, definition.arity, growing.savings[name], uses[name]))
        for (name, definition), body in zip(growing.library.items(), bodies, strict=True)
    ]


def _finished(forest: Forest, roots: Sequence[int], growing: _Growing, is_within_limit: bool) -> Compression:
    rewritten = rewrite_with_library(forest, roots, growing.roots, growing.library)
    programs = forest.terms(rewritten)
    before, after = (round(sum(forest.size[root] for root in some)) for some in (roots, rewritten))
    return Compression(
        _entries(forest, growing, _symbols(programs)), programs, before, after, is_within_limit
    )
