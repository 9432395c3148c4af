"""Running a model's statements: as an interpreter where values are known, and into a graph where not."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import NamedTuple

from synth.base.errors import SynthError
from synth.systems.fit import model as m
from synth.systems.fit.dataflow import Joint, Node, Value, leading_to, value_of
from synth.systems.fit.evaluation import MOST_WORK, Evaluation
from synth.systems.fit.model import Cell, Sighting, Source
from synth.systems.fit.sizes import MOST_VALUES, Sized

Knowledge = Callable[[Source], int | None]  # the value of a param, an input or a sighting, if it is known


class Unrolled(NamedTuple):
    nodes: list[Node]  # each after its parents
    outputs: list[Node | int]  # for each cell of the outputs


def unroll(sized: Sized, knowledge: Knowledge) -> Unrolled:
    run = Run(sized, knowledge)
    run.whole(sized.model.body)
    outputs = [run.output(cell) for cell in sized.cells("output")]
    return Unrolled(leading_to(outputs, run.evaluation.graph.nodes), outputs)


class _Assigned(NamedTuple):
    line: int
    value: Value | None  # None: in only some branches of the statement on that line


class Run:
    def __init__(self, sized: Sized, knowledge: Knowledge) -> None:
        self._sized, self._model, self._knowledge = sized, sized.model, knowledge
        self.evaluation = Evaluation(sized.model, sized.sizes, sized.shapes, self._read)
        self._assigned: list[dict[Cell, _Assigned]] = [{}]  # one map more for each branch that we are in

    def whole(self, block: m.Block) -> None:
        try:
            self._block(block, {})
        except RecursionError:
            raise SynthError("this model is nested too deeply", self._model.place) from None

    def output(self, cell: Cell) -> Node | int:
        try:
            return self.evaluation.graph.settle(self._read(cell))
        except SynthError as error:
            cause = error.cause if self._latest(cell) else f"the output `{cell}` is never assigned"
            raise SynthError(cause, self._model.at(self._model.declarations[cell.name].line)) from None

    def _block(self, block: m.Block, outer: Mapping[str, Value]) -> None:
        scope = dict(outer)
        for statement in block:
            try:
                self._statement(statement, scope)
            except SynthError as error:
                if error.place is not None:
                    raise
                counters = ", ".join(f"{name} is {n}" for name, n in scope.items() if isinstance(n, int))
                cause = f"{error.cause} (where {counters})" if counters else error.cause
                raise SynthError(cause, self._model.at(statement.line)) from None

    def _statement(self, statement: m.Statement, scope: dict[str, Value]) -> None:
        evaluation = self.evaluation
        match statement:
            case m.Assignment(line, target, value):
                self._assign(line, target, value, scope)
            case m.Let(_, name, value):
                scope[name] = evaluation.value(value, scope)
            case m.Loop(_, name, start, stop, step, body):
                bounds = [evaluation.constant(n, scope, "a loop's range") for n in (start, stop, step)]
                if bounds[2] == 0:
                    raise SynthError("a loop's step cannot be 0")
                counted = range(*bounds)
                evaluation.spend(min(len(counted), MOST_WORK + 1))
                for counter in counted:
                    self._block(body, scope | {name: counter})
            case m.Branching(line, conditions, blocks):
                taken = evaluation.first_true(conditions, scope)
                self._branch(line, taken, lambda case: self._block(blocks[case], scope))
            case m.Cases(line, subject, name, body):
                selector = evaluation.value(subject, scope)
                self._branch(line, selector, lambda case: self._block(body, scope | {name: case}))

    def _branch(self, line: int, selector: Value, run: Callable[[int], None]) -> None:
        """A cell that every branch assigns gets their mixture. Any other is local to its branches."""
        if not isinstance(selector, Joint):
            return run(selector)
        outer, branches = self._assigned[-1], {}
        for case in self.evaluation.cases(selector):
            self._assigned.append({})
            with self.evaluation.supposing(selector, case):
                run(case)
            branches[case] = self._assigned.pop()
        for cell in dict.fromkeys(cell for branch in branches.values() for cell in branch):
            found = {case: branch[cell] for case, branch in branches.items() if cell in branch}
            values = {case: value for case, (_, value) in found.items() if value is not None}
            if len(values) < len(branches):
                outer[cell] = _Assigned(line, None)
            else:
                mixed = self.evaluation.graph.settle(self.evaluation.choose(selector, values))
                outer[cell] = _Assigned(next(iter(found.values())).line, value_of(mixed))
        return None

    def _assign(self, line: int, target: m.Element, value: m.Expression, scope: dict[str, Value]) -> None:
        evaluation, shape = self.evaluation, self._sized.shapes[target.name]
        at = tuple(evaluation.constant(i, scope, "an index on the left of `=`") for i in target.indices)
        for index, length in zip(at, shape, strict=False):
            evaluation.within(index, length, f"an index of `{target.name}`")
        row = shape[len(at) :]
        other = self._sized.shapes[value.name][-len(row) :] if row and isinstance(value, m.Element) else row
        if other != row:
            sizes = (" by ".join(map(str, lengths)) for lengths in (row, other))
            raise SynthError("the left has {} cells, and the right {}".format(*sizes))
        for rest in product(*map(range, row)):
            cell = Cell(target.name, at + rest)
            if (earlier := self._latest(cell)) is not None:
                raise SynthError(f"`{cell}` is assigned twice, here and on line {earlier.line}")
            found, count = evaluation.value(m.indexed(value, rest), scope), self._sized.count(cell)
            if not (type(found) is int and 0 <= found < count):
                found = value_of(evaluation.graph.settle(evaluation.within(found, count, f"`{cell}`")))
            self._assigned[-1][cell] = _Assigned(line, found)

    def _latest(self, cell: Cell) -> _Assigned | None:
        for assigned in self._assigned:
            if cell in assigned:
                return assigned[cell]
        return None

    def _read(self, source: Source) -> Value:
        if isinstance(source, Sighting):
            design = self._sized.designs[source.function]
            for cell, shape in zip(source.arguments, design.inputs, strict=True):
                if (held := self._sized.tensors[cell.name]) != shape:
                    takes, holds = m.element_name("real", shape), m.element_name("real", held)
                    raise SynthError(f"`{source.function}` takes {takes}, and `{cell.name}` holds {holds}")
            return self._given(source, design.classes)
        if self._model.declarations[source.name].role in ("param", "input"):
            return self._given(source, self._sized.count(source))
        if (assigned := self._latest(source)) is None:
            raise SynthError(f"`{source}` is read before it is assigned")
        if assigned.value is None:
            raise SynthError(f"`{source}` is assigned in only some of the branches on line {assigned.line}")
        return assigned.value

    def _given(self, source: Source, count: int) -> Value:
        if (known := self._knowledge(source)) is not None:
            return known
        if count > MOST_VALUES:
            declared = self._model.declarations.get(source[0]) or self._model.neural[source[0]]
            cause = f"`{declared.name}` has {count:,} values, and fitting allows {MOST_VALUES:,}"
            raise SynthError(cause, self._model.at(declared.line))
        return self.evaluation.graph.leaf(source, count)
