"""Programs and values as text that parses back to the same thing."""

from collections.abc import Sequence
from itertools import count

from synth.base.terms import Apply, Lambda, Literal, Name, Term, Var, names, spine
from synth.domains.builtin import BUILT_IN


def show_program(term: Term, scope: Sequence[str] = ()) -> str:
    """A program as a person would write it. `scope` names its free variables, outermost first."""
    return _Printer(term).program(term, tuple(scope))


def show_definition(name: str, term: Term, type_text: str) -> str:
    printer = _Printer(term)
    scope, body = printer.parameters(term, ())
    return f"define {' '.join((name, *scope))} : {type_text} = {printer.program(body, scope)}"


class _Printer:
    def __init__(self, whole: Term) -> None:
        self.taken = set(names(whole))

    def program(self, term: Term, scope: tuple[str, ...]) -> str:
        if isinstance(term, Lambda):
            inner, body = self.parameters(term, scope)
            return f"\\{' '.join(inner[len(scope) :])} -> {self.program(body, inner)}"
        if isinstance(term, Apply) and isinstance(term.function, Lambda):
            name = self.fresh(term.function.hint, scope)
            body_text = self.program(term.function.body, (*scope, name))
            return f"let {name} = {self.program(term.argument, scope)} in {body_text}"
        if isinstance(term, Apply):
            head, arguments = spine(term)
            if isinstance(head, Lambda):
                head = Apply(head, arguments.pop(0))
            return " ".join(self.atom(part, scope) for part in (head, *arguments))
        if isinstance(term, Var):
            return scope[-1 - term.index]
        return term.name if isinstance(term, Name) else BUILT_IN[term.type].show(term.value)

    def atom(self, term: Term, scope: tuple[str, ...]) -> str:
        text = self.program(term, scope)
        return text if isinstance(term, Var | Name | Literal) and not text.startswith("-") else f"({text})"

    def parameters(self, term: Term, scope: tuple[str, ...]) -> tuple[tuple[str, ...], Term]:
        while isinstance(term, Lambda):
            scope, term = (*scope, self.fresh(term.hint, scope)), term.body
        return scope, term

    def fresh(self, hint: str, scope: tuple[str, ...]) -> str:
        def is_free(name: str) -> bool:
            return name not in scope and name not in self.taken

        if plain := next(filter(is_free, [hint] if hint else "xyzuvw"), None):
            return plain
        return next(filter(is_free, (f"{hint.rstrip(chr(39)) or 'x'}{n}" for n in count(2))))
