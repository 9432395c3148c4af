"""From constructors, cases and recursion as people write them, to the entries in `base/constructs.py`."""

from collections.abc import Collection, Sequence

from synth.base import constructs
from synth.base.constructs import Pattern
from synth.base.errors import SynthError, plural, unknown
from synth.base.terms import (
    Apply,
    Lambda,
    Name,
    Term,
    apply,
    bind,
    in_lambdas,
    instantiate,
    names,
    shift,
    spine,
    without_lambdas,
)


def recursive(name: str, function: Term) -> Term:
    """A function in which `name` stands for the function itself."""
    arity = without_lambdas(function)[1]
    if not 1 <= arity <= constructs.MOST_PARAMETERS:
        raise SynthError(f"`{name}` uses itself, so it needs 1 to {constructs.MOST_PARAMETERS} parameters")
    return Apply(Name(constructs.recursion_name(arity)), bind([name], function))


def let_rec(name: str, function: Term, rest: Term) -> Term:
    head, arguments = spine(rest)
    if head == Name(name) and not any(name in names(argument) for argument in arguments):
        return apply(recursive(name, function), arguments)
    return Apply(bind([name], rest), recursive(name, function))


def resolved(term: Term, entries: Collection[str]) -> Term:
    """With each constructor by its entry's name, and each match's cases whole and in their type's order."""
    constructors = {c.label: Name(name) for name in entries if (c := constructs.constructor_of(name))}
    if not any(name in constructors or name.startswith(constructs.MATCH) for name in names(term)):
        return term

    def rebuilt(part: Term) -> Term:
        if isinstance(part, Lambda):
            return Lambda(rebuilt(part.body), part.hint)
        head, arguments = spine(part)
        arguments = list(map(rebuilt, arguments))
        if not isinstance(head, Name):
            return apply(rebuilt(head) if arguments else head, arguments)
        if not (written := constructs.cases_of(head.name)):
            return apply(constructors.get(head.name, head), arguments)
        cases, given = _cases_of_the_type(written, entries), dict(zip(written, arguments, strict=False))
        functions = [given.get(case) or _for_any(given[constructs.OTHERWISE], case) for case in cases]
        return apply(Name(constructs.match_name(cases)), [*functions, *arguments[len(written) :]])

    return rebuilt(term)


def _for_any(function: Term, case: Pattern) -> Term:
    """The `_` case, which ignores its parameter, as a case with fields."""
    assert isinstance(function, Lambda)
    arity = max(1, case.arity)
    return in_lambdas(shift(instantiate(function.body, function), arity), arity)


def _cases_of_the_type(written: Sequence[Pattern], entries: Collection[str]) -> list[Pattern]:
    named = [pattern for pattern in written if pattern != constructs.OTHERWISE]
    if constructs.OTHERWISE in written[:-1] or not named:
        raise SynthError("in a match, `_` comes last, after at least one other case")
    if twice := next((pattern for pattern in named if named.count(pattern) > 1), None):
        raise SynthError(f"this match has two cases for {_shown(twice)}")
    families = list(filter(None, map(constructs.cases_of, entries)))
    known = [pattern for family in families for pattern in family]
    for pattern in (pattern for pattern in named if pattern not in known):
        if other := next((each for each in known if each.label == pattern.label), None):
            raise SynthError(
                f"`{other.label}` has {plural(other.arity, 'field')}, and its case names {pattern.arity}"
            )
        raise SynthError(
            unknown("constructor", pattern.label, [p.label for p in known if p.label[0].isupper()])
        )
    if not (cases := next((family for family in families if set(named) <= set(family)), None)):
        raise SynthError(f"the cases {' and '.join(map(_shown, named))} are not of one type")
    if constructs.OTHERWISE not in written and (missing := [case for case in cases if case not in named]):
        raise SynthError(f"this match has no case for {_shown(missing[0])}")
    return cases


def _shown(pattern: Pattern) -> str:
    return "`x :: rest`" if pattern == constructs.CONS else f"`{pattern.label}`"
