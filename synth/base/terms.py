"""Programs: lambda terms with de Bruijn indices. `let x = e in b` is `(\\x -> b) e`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from synth.base.types import Type


@dataclass(frozen=True, slots=True)
class Var:
    index: int  # 0 is the nearest enclosing lambda's parameter


@dataclass(frozen=True, slots=True)
class Name:
    name: str


@dataclass(frozen=True, slots=True)
class Literal:
    value: Any
    type: Type


@dataclass(frozen=True, slots=True)
class Apply:
    function: Term
    argument: Term


@dataclass(frozen=True, slots=True)
class Lambda:
    body: Term
    hint: str = field(default="", compare=False)  # the name to print the parameter with


Term = Var | Name | Literal | Apply | Lambda


def apply(function: Term, arguments: Iterable[Term]) -> Term:
    for argument in arguments:
        function = Apply(function, argument)
    return function


def spine(term: Term) -> tuple[Term, list[Term]]:
    """Split `f a b` into `f` and `[a, b]`."""
    arguments = []
    while isinstance(term, Apply):
        arguments.append(term.argument)
        term = term.function
    return term, arguments[::-1]


def subterms(term: Term) -> Iterator[Term]:
    """A term and everything in it, outermost and leftmost first."""
    waiting = [term]
    while waiting:
        term = waiting.pop()
        yield term
        if isinstance(term, Apply):
            waiting += (term.argument, term.function)
        elif isinstance(term, Lambda):
            waiting.append(term.body)


def names(term: Term) -> list[str]:
    """The grammar entries that a term mentions, in order, with repeats."""
    return [part.name for part in subterms(term) if isinstance(part, Name)]


def replace_leaves(term: Term, replace: Callable[[Term, int], Term], depth: int = 0) -> Term:
    """Rebuild a term. `replace` gets each leaf and the number of lambdas around it."""
    if isinstance(term, Apply):
        return Apply(
            replace_leaves(term.function, replace, depth), replace_leaves(term.argument, replace, depth)
        )
    if isinstance(term, Lambda):
        return Lambda(replace_leaves(term.body, replace, depth + 1), term.hint)
    return replace(term, depth)


def shift(term: Term, by: int) -> Term:
    """Add `by` to the index of every free variable."""

    def moved(leaf: Term, depth: int) -> Term:
        return Var(leaf.index + by) if isinstance(leaf, Var) and leaf.index >= depth else leaf

    return replace_leaves(term, moved) if by else term


def instantiate(body: Term, value: Term) -> Term:
    """The body of a lambda, with `value` for its parameter."""

    def filled(leaf: Term, depth: int) -> Term:
        if not isinstance(leaf, Var) or leaf.index < depth:
            return leaf
        return shift(value, depth) if leaf.index == depth else Var(leaf.index - 1)

    return replace_leaves(body, filled)


def bind(parameters: Sequence[str], body: Term) -> Term:
    """A function of some of the names in a term."""
    for parameter in reversed(parameters):
        body = Lambda(with_variable(body, Name(parameter)), parameter)
    return body


def with_variable(body: Term, parameter: Name) -> Term:
    """As the body of a function, whose parameter takes the name's place."""
    return replace_leaves(body, lambda leaf, depth: Var(depth) if leaf == parameter else leaf)


def arguments_in_place(
    call: Term, rebuilt: Callable[[Term], Term]
) -> Iterator[tuple[Term, Callable[[Term], Term]]]:
    """Each with a way to put another in its place. `rebuilt` does that for the call, in some whole."""
    head, arguments = spine(call)

    def with_argument(at: int, new: Term) -> Term:
        return rebuilt(apply(head, [*arguments[:at], new, *arguments[at + 1 :]]))

    return ((argument, partial(with_argument, at)) for at, argument in enumerate(arguments))


def uses(term: Term, index: int = 0) -> int:
    """How often a free variable occurs."""
    if isinstance(term, Apply):
        return uses(term.function, index) + uses(term.argument, index)
    if isinstance(term, Lambda):
        return uses(term.body, index + 1)
    return int(term == Var(index))


def free_variables(term: Term, depth: int = 0) -> set[int]:
    if isinstance(term, Apply):
        return free_variables(term.function, depth) | free_variables(term.argument, depth)
    if isinstance(term, Lambda):
        return free_variables(term.body, depth + 1)
    return {term.index - depth} if isinstance(term, Var) and term.index >= depth else set()


def replace_names(term: Term, replacements: Mapping[str, Term]) -> Term:
    """Put closed terms in the place of names."""
    return replace_leaves(
        term, lambda leaf, _: replacements.get(leaf.name, leaf) if isinstance(leaf, Name) else leaf
    )


def eta_reduce(term: Term) -> Term:
    """Write every `\\x -> f x` as `f`."""
    if isinstance(term, Apply):
        return Apply(eta_reduce(term.function), eta_reduce(term.argument))
    if isinstance(term, Lambda):
        body = eta_reduce(term.body)
        if isinstance(body, Apply) and body.argument == Var(0) and not uses(body.function):
            return shift(body.function, -1)
        return Lambda(body, term.hint)
    return term


def with_parameters(term: Term, arity: int) -> Term:
    """The same function, starting with this many lambdas."""
    if not arity:
        return term
    if isinstance(term, Lambda):
        return Lambda(with_parameters(term.body, arity - 1), term.hint)
    return Lambda(with_parameters(Apply(shift(term, 1), Var(0)), arity - 1))


def normalise(term: Term, on_step: Callable[[Term], None] = lambda _: None) -> Term:
    """Reduce every application of a lambda, `let` included. This ends for any well-typed term."""
    if isinstance(term, Lambda):
        return Lambda(normalise(term.body, on_step), term.hint)
    head, arguments = spine(term)
    if isinstance(head, Lambda):
        on_step(reduced := apply(instantiate(head.body, arguments[0]), arguments[1:]))
        return normalise(reduced, on_step)
    return apply(head, [normalise(argument, on_step) for argument in arguments])


def size(term: Term) -> int:
    return sum(1 for _ in subterms(term))


def without_lambdas(term: Term) -> tuple[Term, int]:
    """What is inside the lambdas that a term starts with, and how many they are."""
    count = 0
    while isinstance(term, Lambda):
        term, count = term.body, count + 1
    return term, count


def inside_lambdas(term: Term, count: int) -> Term:
    """What is inside the first so many, which it has to have."""
    for _ in range(count):
        assert isinstance(term, Lambda)
        term = term.body
    return term


def in_lambdas(term: Term, count: int) -> Term:
    for _ in range(count):
        term = Lambda(term)
    return term


def depth(term: Term) -> int:
    """Found without recursion, so that it can guard the functions that recurse."""
    deepest, waiting = 0, [(term, 1)]
    while waiting:
        term, level = waiting.pop()
        deepest = max(deepest, level)
        if isinstance(term, Apply):
            waiting += ((term.function, level + 1), (term.argument, level + 1))
        elif isinstance(term, Lambda):
            waiting.append((term.body, level + 1))
    return deepest
