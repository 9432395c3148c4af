"""What search asks of a guide, such as the neural ranker."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from synth.base.task import Example
from synth.base.terms import Term
from synth.base.types import Type
from synth.language.cost import CostModel
from synth.language.grammar import Grammar
from synth.language.semantics import Semantics

# For each of some programs, the bits to take off its length. They differ by a few bits at most.
Appeal = Callable[[Sequence[Term]], Sequence[float]]


class Advice(NamedTuple):
    """For one task. It changes the order of a search, and never what the search may reach."""

    model: str
    costs: CostModel
    odds: Mapping[str, float]  # how many times likelier each entry is than the grammar makes it
    appeal: Appeal


class Guide(Protocol):
    def identity(self) -> str:
        """It changes if the advice would."""

    def check(self, grammar: Grammar) -> None:
        """Raises SynthError if the grammar does not suit."""

    def advise(self, semantics: Semantics, type_: Type, examples: Sequence[Example]) -> Advice: ...
