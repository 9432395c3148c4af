"""Type inference, and variable names that say what a variable holds."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import filterfalse

from synth.base import types
from synth.base.constructs import FOLD, is_construct
from synth.base.errors import SynthError, unknown
from synth.base.terms import Apply, Lambda, Literal, Name, Term, Var, spine, uses
from synth.base.types import Type, Unifier
from synth.domains.builtin import BUILT_IN, NAMING, SIMPLEST
from synth.language.printer import show_program
from synth.language.syntax import HOLE, is_name

DATA_NAMES = ("t", "u", "a", "b", "c", "d")


def infer(term: Term, known: Mapping[str, Type], expected: Type | None = None) -> Type:
    """A program's most general type. With `expected`, check that it can have that type."""
    inference = Inference(known)
    found = types.canonical(inference.unifier.resolve(inference.type_of(term)))
    if expected is not None and not types.match(found, expected, {}):
        raise SynthError(f"type error: the program has type {found}, but {expected} is needed")
    return found


def has_type(term: Term, type_: Type, known: Mapping[str, Type]) -> bool:
    try:
        infer(term, known, type_)
    except SynthError:
        return False
    return True


@lru_cache(types.REMEMBERED)
def at_simplest(type_: Type) -> Type:
    return types.substitute(type_, dict.fromkeys(types.variables(type_), SIMPLEST.type))


class Inference:
    def __init__(self, known: Mapping[str, Type]) -> None:
        self.known = known
        self.unifier = Unifier()
        self.parameter_types: list[Type] = []  # of every lambda met, outermost and leftmost first

    def type_of(self, term: Term, scope: Sequence[tuple[str, Type]] = ()) -> Type:
        if isinstance(term, Var):
            return scope[-1 - term.index][1]
        if isinstance(term, Literal):
            return self.unifier.instantiate(term.type)
        if isinstance(term, Name):
            if term.name == HOLE and HOLE not in self.known:
                raise SynthError("`?` is a hole, which only `solve --sketch` fills")
            if term.name not in self.known:
                raise SynthError(
                    unknown(
                        "primitive",
                        term.name,
                        [*filterfalse(is_construct, self.known), *(name for name, _ in scope)],
                    )
                )
            return self.unifier.instantiate(self.known[term.name])
        if isinstance(term, Lambda):
            parameter = self.unifier.fresh()
            self.parameter_types.append(parameter)
            return types.function(
                [parameter], self.type_of(term.body, [*scope, (term.hint or "x", parameter)])
            )
        function, argument = self.type_of(term.function, scope), self.type_of(term.argument, scope)
        result = self.unifier.fresh()
        function, argument = self.unifier.resolve(function), self.unifier.resolve(argument)
        if (size := types.size(function) + types.size(argument)) > types.MAX_DEPTH:
            _check_size(size, function, argument)
        if not self.unifier.unify(function, types.function([argument], result)):
            raise SynthError(_mismatch(term, function, argument, [name for name, _ in scope]))
        return result


def _check_size(size: int, *found: Type) -> None:
    """Each call of a polymorphic function can double a type."""
    if size > types.MAX_SIZE or max(map(types.depth, found)) > 2 * types.MAX_DEPTH:
        raise SynthError("type error: the type of a part of this program is too large")


def _mismatch(term: Apply, function: Type, argument: Type, scope: Sequence[str]) -> str:
    applied, given = show_program(term.function, scope), show_program(term.argument, scope)
    if isinstance(function, types.Variable):
        return f"type error: `{applied}` cannot be applied to `{given}`, whose type contains its own"
    if not types.is_function(function):
        return f"type error: `{applied}` has type {function}, so it cannot be applied to `{given}`"
    return f"type error: `{applied}` expects {function.arguments[0]}, but `{given}` has type {argument}"


def name_variables(term: Term, known: Mapping[str, Type], expected: Type) -> Term:
    """The same program, with each variable named after its type."""
    inference = Inference(known)
    inference.unifier.unify(inference.type_of(term), inference.unifier.instantiate(expected))
    parameters = map(inference.unifier.resolve, inference.parameter_types)
    declared = [types.signature(known[name])[0][-1] for name in known if name.startswith(FOLD)]

    def named(part: Term, scope: tuple[str, ...], value: Term | None = None) -> Term:
        if isinstance(part, Apply):
            return Apply(named(part.function, scope, part.argument), named(part.argument, scope))
        if isinstance(part, Lambda):
            type_ = next(parameters)
            choices = DATA_NAMES if type_ in declared else names_for(type_, scope)
            choices = [*_quoted_name(value), *choices]
            hint = (
                next((name for name in choices if name not in scope), choices[0]) if uses(part.body) else "_"
            )
            return Lambda(named(part.body, (*scope, hint)), hint)
        return part

    return named(term, ())


def _quoted_name(value: Term | None) -> list[str]:
    """A value that a primitive makes under a name, as a plate is made, goes by that name."""
    head, arguments = spine(value) if value else (None, [])
    first = arguments[0].value if arguments and isinstance(arguments[0], Literal) else None
    return [first] if isinstance(head, Name) and head.name in NAMING and is_name(str(first)) and first else []


def names_for(type_: Type, scope: Sequence[str]) -> Sequence[str]:
    return ("f", "op", "step") if types.is_function(type_) else BUILT_IN[type_].names_in(scope)
