"""Running a model's `show:` block on a fitted program."""

from collections.abc import Mapping, Sequence

from synth.base.errors import SynthError
from synth.systems.fit import model as m
from synth.systems.fit.dataflow import Value
from synth.systems.fit.model import Cell, Source
from synth.systems.fit.sizes import Sized
from synth.systems.fit.unrolling import Run


def printed(sized: Sized, params: Mapping[Cell, int]) -> list[tuple[str, set[Cell]]]:
    """The lines that the model's `show:` block prints, each with the params that it shows."""
    showing = _Showing(sized, params)
    showing.whole(sized.model.show)
    return showing.lines


class _Showing(Run):
    """A line shows the params that it reads, with those behind its `let` names and its conditions."""

    def __init__(self, sized: Sized, params: Mapping[Cell, int]) -> None:
        super().__init__(sized, self._param)
        self.lines: list[tuple[str, set[Cell]]] = []
        self._params = params
        self._asked: set[Cell] = set()
        self._behind: dict[str, set[Cell]] = {}

    def _param(self, source: Source) -> int:
        if not isinstance(source, Cell) or source not in self._params:
            raise SynthError("a `show:` block can read only params and sizes")
        self._asked.add(source)
        return self._params[source]

    def _statement(self, statement: m.Statement, scope: dict[str, Value]) -> None:
        around = self._asked
        behind = (self._behind.get(name, ()) for name in _names_read(statement) if name in scope)
        self._asked = around.union(*behind)
        if isinstance(statement, m.Loop | m.Cases):
            self._behind.pop(statement.name, None)
        if isinstance(statement, m.Print):
            self.lines.append(("".join(self._shown(piece, scope) for piece in statement.pieces), self._asked))
        else:
            super()._statement(statement, scope)
        if isinstance(statement, m.Let):
            self._behind[statement.name] = self._asked
        self._asked = around

    def _shown(self, piece: str | m.Expression, scope: dict[str, Value]) -> str:
        if isinstance(piece, str):
            return piece
        value = self.evaluation.constant(piece, scope, "what is printed")
        declared = self._model.declarations.get(piece.name) if isinstance(piece, m.Element) else None
        return declared.show(value) if declared else str(value)


def _names_read(statement: m.Statement) -> set[str]:
    """Outside any block of its own."""
    read: Sequence[str | m.Expression] = ()
    match statement:
        case m.Print(_, read) | m.Branching(_, read):
            pass
        case m.Let(_, _, value) | m.Cases(_, value):
            read = [value]
        case m.Loop(_, _, start, stop, step):
            read = [start, stop, step]
    found = (part for piece in read if not isinstance(piece, str) for part in m.parts(piece))
    return {part.name for part in found if isinstance(part, m.Element)}
