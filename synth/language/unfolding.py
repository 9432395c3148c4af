"""Normal forms: programs with their definitions written out, so that equal ones look equal."""

from collections.abc import Container, Mapping

from synth.base.terms import Term, depth, eta_reduce, normalise, replace_names, size
from synth.base.written import MAX_NESTING
from synth.language.grammar import Grammar

LARGEST_FORM = 1000  # each definition can double the last, so a larger one is left as a name


class Unfolder:
    def __init__(self, grammar: Grammar, keep: Container[str] = ()) -> None:
        """The definitions named in `keep` are not written out."""
        self._forms: dict[str, Term] = {}
        for entry in grammar.entries.values():
            if entry.body is not None and entry.name not in keep:
                form = self.normal_form(entry.body)
                if size(form) <= LARGEST_FORM and depth(form) <= MAX_NESTING // 2:
                    self._forms[entry.name] = form

    @property
    def forms(self) -> Mapping[str, Term]:
        return self._forms

    def normal_form(self, program: Term) -> Term:
        return eta_reduce(normalise(replace_names(program, self._forms)))
