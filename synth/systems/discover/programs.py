"""A grammar's programs that make graphical models, cheapest first, and moves from one to another."""

from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple

from synth.base import types
from synth.base.task import Example, Value
from synth.base.terms import Apply, Lambda, Term, instantiate, uses, with_parameters
from synth.base.types import Type
from synth.domains.graphs.graph import Graph
from synth.domains.graphs.values import GRAPH
from synth.kernel.steps import LimitReached
from synth.language.cost import CostModel
from synth.language.evaluator import Evaluator
from synth.language.grammar import Grammar
from synth.language.semantics import Semantics
from synth.search.banks import Banks, Policy
from synth.search.productions import Productions
from synth.systems.discover.shapes import LIST, ROWS, Shape

# Programs are told apart, and weeded out, on these.
SAMPLES: dict[Type, Sequence[Shape]] = {
    LIST: (Shape(7), Shape(8)),
    ROWS: (Shape(12, (4, 4, 4)), Shape(12, (3, 3, 3, 3))),
}
CANDIDATES_A_PROGRAM = 60
LATENTS_A_COLUMN = 2


class Program(NamedTuple):
    term: Term
    bits: float


class Programs:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._costs, self._evaluator = CostModel(grammar), Evaluator(Semantics(grammar))

    @property
    def makes_graphs(self) -> bool:
        return any(self.cheapest(type_, 3) for type_ in SAMPLES)

    def cheapest(self, input_type: Type, most: int) -> list[Program]:
        rows = [(shape.input(),) for shape in SAMPLES[input_type]]
        terms = self._plausible(types.function([input_type], GRAPH), rows, most)
        return [self._priced(term, input_type) for term in terms]

    def moved(self, program: Program, input_type: Type, most: int) -> list[Program]:
        """The graph that a program makes, changed by another that may also read the input."""
        rows = [(shape.input(), self.graph(program, shape)) for shape in SAMPLES[input_type]]
        if any(graph is None for _, graph in rows):
            return []
        whole, found = with_parameters(program.term, 1), []
        assert isinstance(whole, Lambda)
        for move in self._plausible(types.function([input_type, GRAPH], GRAPH), rows, most):
            assert isinstance(move, Lambda) and isinstance(move.body, Lambda)
            if times := uses(move.body.body, 0):
                body = instantiate(move.body.body, whole.body) if times == 1 else Apply(move.body, whole.body)
                found.append(self._priced(Lambda(body), input_type))
        return found

    def graph(self, program: Program, shape: Shape) -> Graph | None:
        """None unless it has each column, and not too much else."""
        value = self._evaluator.run(program.term, [shape.input()])
        return value if _covers(value, shape.columns) else None

    def _priced(self, term: Term, input_type: Type) -> Program:
        return Program(term, self._costs.bits(term, types.function([input_type], GRAPH)))

    def _plausible(self, type_: Type, rows: Sequence[tuple[Value, ...]], most: int) -> list[Term]:
        with closing(self._enumerated(type_, rows, CANDIDATES_A_PROGRAM * max(most, 100))) as found:
            return list(islice(found, most))

    def _enumerated(self, type_: Type, rows: Sequence[tuple[Value, ...]], budget: int) -> Generator[Term]:
        parameters, _ = types.signature(type_)
        examples, semantics = [Example(row, Graph()) for row in rows], Semantics(self.grammar)
        productions = Productions(semantics, type_)
        if GRAPH not in productions.types:
            return
        banks = Banks(productions, type_, examples, Policy(10, budget))
        with closing(banks), suppress(LimitReached):
            for entry in banks.entries():
                pairs = zip(
                    banks.engine.row(banks.output_bank.handle, *entry), SAMPLES[parameters[0]], strict=True
                )
                if all(_covers(graph, shape.columns) and _needs_its_latents(graph) for graph, shape in pairs):
                    yield banks.term(banks.engine.derivation(*entry))


def _covers(value: Value, columns: int) -> bool:
    return (
        isinstance(value, Graph)
        and value.observed == (1 << columns + 1) - 2
        and value.latent.bit_count() <= LATENTS_A_COLUMN * columns + 1
    )


def _needs_its_latents(graph: Value) -> bool:
    """No data can tell a latent node with two neighbours from an edge, or one with fewer from nothing."""
    degrees = Counter(node for edge in graph.edges for node in edge)
    own = [degrees[node] for node in graph.nodes() if node < 0]
    return min(own, default=2) > 1 and 2 * own.count(2) <= len(own)
