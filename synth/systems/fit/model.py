"""What a `model` block says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from synth.base.errors import Place


class Element(NamedTuple):
    """A name, with any indices."""

    name: str
    indices: tuple[Expression, ...]


class Operation(NamedTuple):
    operator: str
    operands: tuple[Expression, ...]


class Call(NamedTuple):
    name: str
    arguments: tuple[Expression, ...]


class Conditional(NamedTuple):
    """The option of the first condition that holds. The last option has none."""

    conditions: tuple[Expression, ...]
    options: tuple[Expression, ...]


class Pick(NamedTuple):
    options: tuple[Expression, ...]
    position: Expression


Expression = int | Element | Operation | Call | Conditional | Pick


class Assignment(NamedTuple):
    line: int
    target: Element
    value: Expression


class Let(NamedTuple):
    line: int
    name: str
    value: Expression


class Print(NamedTuple):
    line: int
    pieces: tuple[str | Expression, ...]


class Loop(NamedTuple):
    line: int
    name: str
    start: Expression
    stop: Expression
    step: Expression
    body: Block


class Branching(NamedTuple):
    """As a Conditional, with blocks."""

    line: int
    conditions: tuple[Expression, ...]
    blocks: tuple[Block, ...]


class Cases(NamedTuple):
    line: int
    subject: Expression
    name: str
    body: Block


Statement = Assignment | Let | Print | Loop | Branching | Cases
Block = tuple[Statement, ...]


class Show(NamedTuple):
    line: int
    body: Block


class Size(NamedTuple):
    line: int
    name: str
    default: Expression | None


class Axis(NamedTuple):
    counter: str | None  # a name for the index, on which the range of values may depend
    length: Expression


class Labels(NamedTuple):
    names: tuple[str, ...]


class Tensor(NamedTuple):
    shape: tuple[Expression, ...]


class Declaration(NamedTuple):
    line: int
    name: str
    role: str  # param, var, input or output
    axes: tuple[Axis, ...]
    holds: Expression | Labels | Tensor

    @property
    def labels(self) -> tuple[str, ...]:
        return self.holds.names if isinstance(self.holds, Labels) else ()

    def show(self, value: int) -> str:
        return self.labels[value] if self.labels else str(value)


class Function(NamedTuple):
    line: int
    name: str
    parameters: tuple[str, ...]
    body: Expression


class Neural(NamedTuple):
    line: int
    name: str
    inputs: tuple[Tensor, ...]
    classes: Expression
    hidden: tuple[Expression, ...] | None
    shift: Expression


class Model(NamedTuple):
    name: str
    text: str
    place: Place
    sizes: dict[str, Size]
    labels: dict[str, int]
    declarations: dict[str, Declaration]
    functions: dict[str, Function]
    neural: dict[str, Neural]
    body: Block
    show: Block

    def declared(self, role: str) -> list[Declaration]:
        return [declaration for declaration in self.declarations.values() if declaration.role == role]

    def at(self, line: int) -> Place:
        return Place(self.place.source, line)


def indexed(expression: Expression, more: tuple[int, ...]) -> Expression:
    """A cell of a row, if the expression is one."""
    return (
        Element(expression.name, expression.indices + more) if isinstance(expression, Element) else expression
    )


def element_name(name: str, index: tuple[int, ...]) -> str:
    return name + "".join(f"[{position}]" for position in index)


class Cell(NamedTuple):
    """One element of a param, variable, input or output."""

    name: str
    at: tuple[int, ...]

    def __str__(self) -> str:
        return element_name(self.name, self.at)


class Sighting(NamedTuple):
    """A neural function, applied to these inputs."""

    function: str
    arguments: tuple[Cell, ...]


Source = Cell | Sighting


def parts(expression: Expression) -> Iterator[Expression]:
    """It, and every expression inside it."""
    yield expression
    inner: Iterable[Expression] = ()
    match expression:
        case Element(_, inner) | Operation(_, inner) | Call(_, inner):
            pass
        case Conditional(conditions, options):
            inner = (*conditions, *options)
        case Pick(options, position):
            inner = (*options, position)
    for part in inner:
        yield from parts(part)
