"""Rewriting a program to be as short as a grammar allows."""

from synth.base.errors import SynthError
from synth.base.terms import Apply, Term, eta_reduce, names, replace_names, uses, without_lambdas
from synth.base.types import Type
from synth.language import combinators
from synth.language.cost import CostModel
from synth.language.grammar import Grammar
from synth.language.inference import infer
from synth.language.unfolding import Unfolder
from synth.learning.abstraction.forest import Forest
from synth.learning.abstraction.model import Costs
from synth.learning.abstraction.rewriting import Definition
from synth.learning.abstraction.together import rewrite_at_once
from synth.learning.sharing import with_lets

_SIZES = Costs(leaf=lambda _: 1, application=0.01, lambda_=0.01, name=1)


class Rewriter:
    """Programs are compared in a plain form: definitions written out and, if there are lambdas, reduced."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.costs = grammar, CostModel(grammar)
        self._forest = Forest(_SIZES)
        self._unfolder = Unfolder(grammar) if grammar.lambdas else None
        self._forms: dict[str, Term] = dict(self._unfolder.forms) if self._unfolder else {}
        self._patterns: dict[str, Definition] = {}
        for name, entry in grammar.entries.items():
            if entry.body is not None and name not in combinators.DEFINITIONS:
                if not grammar.lambdas:
                    self._forms[name] = self.plain(combinators.to_combinators(entry.body))
                body, arity = without_lambdas(self._forms.get(name, entry.body))
                is_pattern = isinstance(body, Apply) and all(uses(body, index) for index in range(arity))
                if entry.weight and name in self._forms and is_pattern:
                    self._patterns[name] = Definition(self._forest.add(body), arity)

    def plain(self, program: Term) -> Term:
        return self._unfolder.normal_form(program) if self._unfolder else replace_names(program, self._forms)

    def rewritten(self, program: Term, type_: Type) -> Term:
        """With calls of the grammar's definitions wherever they fit, and no `let`."""
        plain, forest = self.plain(program), self._forest
        patterns = {name: pattern for name, pattern in self._patterns.items() if name not in names(plain)}
        rewritten = eta_reduce(forest.terms(rewrite_at_once(forest, [forest.add(plain)], patterns))[0])
        if self.plain(rewritten) != plain:
            raise AssertionError("a rewritten program does not expand to its original")
        # A definition may have been declared at a narrower type than its body has.
        return rewritten if has_type(rewritten, type_, self.grammar) else plain

    def cheapest(self, program: Term, type_: Type) -> tuple[float, Term]:
        """The bits of a program, and its text, with `let` if that is shorter."""
        forms = dict.fromkeys(
            [with_lets(program, self.grammar), program] if self.grammar.lambdas else [program]
        )
        return min(((self.costs.bits(form, type_), form) for form in forms), key=lambda pair: pair[0])

    def bits(self, program: Term, type_: Type) -> float:
        return round(self.cheapest(program, type_)[0], 6)


def has_type(program: Term, type_: Type, grammar: Grammar) -> bool:
    try:
        infer(program, grammar.types, type_)
    except SynthError:
        return False
    return True
