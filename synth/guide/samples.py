"""What the ranker learns from: a task as the network reads it, and the choices that its program made."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from synth.base.terms import Literal, Term, subterms
from synth.guide.dreams import Solved
from synth.guide.encoding import Encoding, Packed, encode
from synth.guide.network import Rivals, Situation
from synth.guide.syntax import encode_program
from synth.language import combinators
from synth.language.cost import CostModel
from synth.language.grammar import Grammar
from synth.language.longform import NoLongForm, long_form
from synth.language.semantics import Semantics
from synth.neural.arrays import FLOAT, Array
from synth.search.productions import offered_constants


class Sample(NamedTuple):
    encoding: Encoding
    choices: Counter[tuple[Situation, str]]
    rivals: Rivals
    constants_used: Array  # how often, for each of the rivals
    program: Packed
    term: Term


class Sampler:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = replace(grammar, lambdas=True)  # banks are priced so, whatever the notation
        self._costs = CostModel(self.grammar)

    def sample(self, solved: Solved) -> Sample | None:
        """None for a program that search would not build."""
        type_, examples, options, program = solved
        try:
            form = long_form(program, type_, self.grammar, combinators.DEFINITIONS)
        except NoLongForm:
            return None
        choices = Counter(
            (Situation.of(choice), choice.chosen)
            for choice in self._costs.form_choices(form)
            if choice.chosen is not None and choice.chosen in choice.options
        )
        used = Counter(part for part in subterms(program) if isinstance(part, Literal))
        # With no constant in it, a program has nothing to teach about them.
        offered = offered_constants(Semantics(self.grammar), examples) if used else []
        constants = [constant for constant in offered if any(constant.type == other.type for other in used)]
        return Sample(
            encode(examples, constants, options),
            choices,
            Rivals.among(constants, CostModel(self.grammar, examples) if used else self._costs),
            np.array([used[constant] for constant in constants], FLOAT),
            encode_program(form, {}),
            program,
        )
