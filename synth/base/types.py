"""Types, and unification."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple


class Constructed(NamedTuple):
    """A base type such as `int`, `list` or `->` applied to types, or a family with its index."""

    name: str
    arguments: tuple[Type, ...] = ()

    def __str__(self) -> str:
        return show(self)


class Variable(NamedTuple):
    number: int

    def __str__(self) -> str:
        return show(self)


Type = Constructed | Variable

MAX_DEPTH, MAX_SIZE = 100, 5_000
TUPLE, MOST_IN_A_TUPLE = ",", 4
REMEMBERED = 1 << 14  # setting a search up takes the same few types apart many thousands of times


def list_of(element: Type) -> Constructed:
    return Constructed("list", (element,))


def element_of(type_: Type) -> Type | None:
    """The element type of a list type; None for any other type."""
    return type_.arguments[0] if isinstance(type_, Constructed) and type_.name == "list" else None


def tuple_of(members: Sequence[Type]) -> Constructed:
    return Constructed(f"{TUPLE}{len(members)}", tuple(members))


def members_of(type_: Type) -> tuple[Type, ...]:
    """Those of a tuple type; none for any other type."""
    return type_.arguments if isinstance(type_, Constructed) and type_.name.startswith(TUPLE) else ()


def index_of(type_: Type) -> int | None:
    """The number in a type such as `bv[8]`."""
    inner = type_.arguments[0] if isinstance(type_, Constructed) and type_.arguments else None
    return int(inner.name) if isinstance(inner, Constructed) and inner.name.isdigit() else None


def kind_of(sort: Type, label: str) -> Type:
    """A type of its own whose values are those of `sort`. It stands for a nonterminal of a user's grammar."""
    assert isinstance(sort, Constructed)
    return sort._replace(name=f"{sort.name}'{label}")


@lru_cache(REMEMBERED)
def sort_of(type_: Type) -> Type:
    """With no kinds in it."""
    if isinstance(type_, Variable):
        return type_
    return Constructed(type_.name.partition("'")[0], tuple(map(sort_of, type_.arguments)))


def function(parameters: Sequence[Type], result: Type) -> Type:
    for parameter in reversed(parameters):
        result = Constructed("->", (parameter, result))
    return result


def is_function(type_: Type) -> bool:
    return isinstance(type_, Constructed) and type_.name == "->"


@lru_cache(REMEMBERED)
def signature(type_: Type) -> tuple[tuple[Type, ...], Type]:
    """Split `a -> b -> c` into `(a, b)` and `c`."""
    parameters = []
    while isinstance(type_, Constructed) and type_.name == "->":
        parameter, type_ = type_.arguments
        parameters.append(parameter)
    return tuple(parameters), type_


@lru_cache(REMEMBERED)
def hands_on_a_function(type_: Type) -> bool:
    """Whether it has a function argument that itself takes a function."""
    return any(is_function(inner) for parameter in signature(type_)[0] for inner in signature(parameter)[0])


@lru_cache(REMEMBERED)
def parts(type_: Type) -> tuple[Type, ...]:
    """A type and every type inside it, left to right. An index is no type."""
    inside = (
        type_.arguments
        if isinstance(type_, Constructed) and type_.name in ("list", "->")
        else members_of(type_)
    )
    return (type_, *(part for argument in inside for part in parts(argument)))


@lru_cache(REMEMBERED)
def variables(type_: Type) -> tuple[Variable, ...]:
    if isinstance(type_, Variable):
        return (type_,)
    return tuple(dict.fromkeys(inner for argument in type_.arguments for inner in variables(argument)))


def depth(type_: Type) -> int:
    return 1 + max(map(depth, type_.arguments), default=0) if isinstance(type_, Constructed) else 1


@lru_cache(REMEMBERED)
def size(type_: Type) -> int:
    return 1 + sum(map(size, type_.arguments)) if isinstance(type_, Constructed) else 1


def substitute(type_: Type, replacements: dict[Variable, Type]) -> Type:
    if isinstance(type_, Variable):
        return replacements.get(type_, type_)
    if not type_.arguments:
        return type_
    return Constructed(type_.name, tuple(substitute(argument, replacements) for argument in type_.arguments))


def canonical(type_: Type) -> Type:
    """Number the variables from 0, so that types which differ only in their names are equal."""
    numbered: dict[Type, Type] = {}

    def renumbered(part: Type) -> Type:
        if isinstance(part, Variable):
            return numbered.get(part) or numbered.setdefault(part, Variable(len(numbered)))
        return Constructed(part.name, tuple(map(renumbered, part.arguments))) if part.arguments else part

    return renumbered(type_)


def match(general: Type, specific: Type, found: dict[Variable, Type]) -> bool:
    """Whether `specific` is an instance of `general`. The replacements are added to `found`."""
    if isinstance(general, Variable):
        return found.setdefault(general, specific) == specific
    return (
        isinstance(specific, Constructed)
        and general.name == specific.name
        and all(match(a, b, found) for a, b in zip(general.arguments, specific.arguments, strict=True))
    )


def unifiable(left: Type, right: Type) -> bool:
    """Whether two types, whose variables are unrelated, have a common instance."""
    return _alike(left, right) and Unifier().unify(apart(left), right)


def _alike(left: Type, right: Type) -> bool:
    """A quick test that most pairs fail: it lets each mention of a variable stand for anything."""
    if isinstance(left, Variable) or isinstance(right, Variable):
        return True
    return left.name == right.name and all(map(_alike, left.arguments, right.arguments))


@lru_cache(REMEMBERED)
def apart(type_: Type) -> Type:
    """With variables that no canonical or freshly instantiated type has."""
    return substitute(type_, {old: Variable(-number) for number, old in enumerate(variables(type_), start=1)})


def leaves(type_: Type) -> list[Type]:
    """The base types that it mentions."""
    return [part for part in parts(type_) if isinstance(part, Constructed) and not parts(part)[1:]]


def show(type_: Type) -> str:
    def text(part: Type) -> str:
        if isinstance(part, Variable):
            lap, letter = divmod(part.number, 26)
            return chr(ord("a") + letter) + (str(lap) if lap else "")
        if part.name == "->":
            parameter, result = part.arguments
            left = f"({text(parameter)})" if is_function(parameter) else text(parameter)
            return f"{left} -> {text(result)}"
        if members := members_of(part):
            return f"({', '.join(map(text, members))})"
        return f"{part.name}[{text(part.arguments[0])}]" if part.arguments else part.name

    return text(canonical(type_))


@lru_cache(REMEMBERED)
def _numbered_after(type_: Type, used: int) -> Type:
    return substitute(type_, {old: Variable(number) for number, old in enumerate(variables(type_), used + 1)})


class Unifier:
    """What is known so far of the type variables in one inference."""

    def __init__(self) -> None:
        self._known: dict[Variable, Type] = {}
        self._count = 0

    def copy(self) -> Unifier:
        twin = Unifier()
        twin._known, twin._count = dict(self._known), self._count
        return twin

    def fresh(self) -> Variable:
        self._count += 1
        return Variable(self._count)

    def instantiate(self, type_: Type) -> Type:
        used, self._count = self._count, self._count + len(variables(type_))
        return _numbered_after(type_, used) if self._count > used else type_

    def resolve(self, type_: Type) -> Type:
        type_ = self._follow(type_)
        if (
            isinstance(type_, Variable)
            or not type_.arguments
            or self._known.keys().isdisjoint(variables(type_))
        ):
            return type_
        return Constructed(type_.name, tuple(map(self.resolve, type_.arguments)))

    def unify(self, left: Type, right: Type) -> bool:
        """Make two types equal if that can be done. After a False, the unifier is of no more use."""
        left, right = self._follow(left), self._follow(right)
        if left == right:
            return True
        if isinstance(left, Variable):
            if left in variables(self.resolve(right)):
                return False
            self._known[left] = right
            return True
        if isinstance(right, Variable):
            return self.unify(right, left)
        return left.name == right.name and all(map(self.unify, left.arguments, right.arguments))

    def _follow(self, type_: Type) -> Type:
        while isinstance(type_, Variable) and type_ in self._known:
            type_ = self._known[type_]
        return type_
