"""Checking a model's names, in every branch, whether or not it is taken at some size."""

from collections.abc import Iterable, Sequence
from typing import Any

from synth.base.errors import Place, SynthError, located, plural, unknown
from synth.systems.fit import model as m

BUILT_IN = {"min": 2, "max": 2, "abs": 1}  # and their numbers of arguments


def checked_model(name: str, text: str, place: Place, members: Sequence[Any]) -> m.Model:
    """A name is declared above its uses, so no function can call itself."""
    body = tuple(member for member in members if isinstance(member, m.Statement))
    show = tuple(statement for member in members if isinstance(member, m.Show) for statement in member.body)
    checker = _Checker(m.Model(name, text, place, {}, {}, {}, {}, {}, body, show))
    local: set[str] = set()
    for member in members:
        with located(Place(place.source, member.line)):
            checker.member(member, local)
    if not checker.model.declared("output"):
        raise SynthError("this model has no `output`, so there is nothing to fit", place)
    return checker.model


class _Checker:
    def __init__(self, model: m.Model) -> None:
        self.model = model
        self._lines: dict[str, int] = {}
        self._read_by: dict[str, list[str]] = {}  # each function

    def member(self, member: Any, local: set[str]) -> None:
        model = self.model
        match member:
            case m.Size(line, name, default):
                self._constants([] if default is None else [default])
                model.sizes[self._new(name, line, local)] = member
            case m.Declaration(line, name):
                self._declaration(member, local)
                model.declarations[self._new(name, line, local)] = member
            case m.Function(line, name, parameters, body):
                if len(set(parameters)) < len(parameters):
                    raise SynthError(f"two parameters of `{name}` have one name")
                if any(isinstance(part, m.Call) and part.name == name for part in m.parts(body)):
                    raise SynthError("a function cannot call itself; use a `for` loop")
                self._expression(body, set(parameters))
                self._read_by[name] = self._data_in(body, parameters)
                model.functions[self._new(name, line, local)] = member
            case m.Neural(line, name, inputs, classes, hidden, shift):
                lengths = [length for tensor in inputs for length in tensor.shape]
                self._constants([*lengths, classes, *(hidden or ()), shift])
                model.neural[self._new(name, line, local)] = member
            case m.Show(_, body):
                self._block(body, set(), is_show=True)
            case _:
                self._statement(member, local, is_show=False)

    def _declaration(self, declaration: m.Declaration, local: set[str]) -> None:
        line, _, role, axes, holds = declaration
        self._constants(axis.length for axis in axes)
        if isinstance(holds, m.Tensor):
            if role != "input":
                raise SynthError("only an `input` can hold real numbers")
            self._constants(holds.shape)
        elif isinstance(holds, m.Labels):
            for number, label in enumerate(holds.names):
                if self.model.labels.get(label) != number:  # two declarations may list the same labels
                    self.model.labels[self._new(label, line, local)] = number
        else:
            self._constants([holds], {axis.counter for axis in axes if axis.counter})

    def _new(self, name: str, line: int, local: set[str]) -> str:
        self._check_free(name, local)
        self._lines[name] = line
        return name

    def _check_free(self, name: str, local: set[str]) -> None:
        if name in self._lines:
            raise SynthError(f"`{name}` is declared already, on line {self._lines[name]}")
        if name in local or name in BUILT_IN:
            raise SynthError(f"the name `{name}` is in use here; choose another")

    def _constants(self, expressions: Iterable[m.Expression], local: set[str] | None = None) -> None:
        for expression in expressions:
            self._expression(expression, local or set())
            if data := self._data_in(expression):
                raise SynthError(f"a size cannot depend on `{data[0]}`, which is not a size")

    def _data_in(self, expression: m.Expression, parameters: Sequence[str] = ()) -> list[str]:
        """The declarations that it reads, itself or through functions."""
        found: list[str] = []
        for part in m.parts(expression):
            if isinstance(part, m.Call):
                found += self._read_by.get(part.name, [])[:1]
            elif isinstance(part, m.Element) and part.name not in parameters:
                found += [part.name] * (part.name in self.model.declarations)
        return found

    def _block(self, block: m.Block, local: set[str], is_show: bool) -> None:
        for statement in block:
            with located(self.model.at(statement.line)):
                self._statement(statement, local, is_show)

    def _statement(self, statement: m.Statement, local: set[str], is_show: bool) -> None:
        match statement:
            case m.Assignment(_, target, value):
                self._assignment(target, value, local, is_show)
            case m.Let(_, name, value):
                self._expression(value, local)
                self._check_free(name, local)
                local.add(name)
            case m.Print(_, pieces):
                if not is_show:
                    raise SynthError("`print` belongs in the model's `show:` block")
                for piece in pieces[1::2]:
                    self._expression(piece, local)  # type: ignore[arg-type]
            case m.Loop(_, name, _, _, _, body) | m.Cases(_, _, name, body):
                for expression in statement[2:5] if isinstance(statement, m.Loop) else [statement.subject]:
                    self._expression(expression, local)
                self._check_free(name, local)
                self._block(body, {*local, name}, is_show)
            case m.Branching(_, conditions, blocks):
                for condition in conditions:
                    self._expression(condition, local)
                for block in blocks:
                    self._block(block, set(local), is_show)

    def _assignment(self, target: m.Element, value: m.Expression, local: set[str], is_show: bool) -> None:
        declared = self.model.declarations.get(target.name)
        if is_show:
            raise SynthError("a `show:` block only prints")
        if declared is None and target.name not in self._lines and target.name not in local:
            cause = unknown("variable", target.name, self.model.declarations)
            raise SynthError(f"{cause} (declare it with `var`, or name a value with `let`)")
        if declared is None or declared.role not in ("var", "output"):
            raise SynthError(f"only a `var` or an `output` can be assigned, and `{target.name}` is neither")
        # Where the target is a whole row, so is the value.
        missing = (0,) * (len(declared.axes) - len(target.indices))
        if missing and not isinstance(value, m.Element):
            self._expression(target, local)
        for side in (target, value):
            self._expression(m.indexed(side, missing), local)

    def _expression(self, expression: m.Expression, local: set[str]) -> None:
        pictures: list[m.Expression] = []
        for part in m.parts(expression):
            if isinstance(part, m.Call):
                self._call(part, local)
                pictures += part.arguments if part.name in self.model.neural else []
            elif isinstance(part, m.Element):
                self._element(part, local)
                if self._is_tensor(part, local) and not any(part is picture for picture in pictures):
                    raise SynthError(
                        f"`{part.name}` holds real numbers, which only a `neural` function can read"
                    )

    def _is_tensor(self, expression: m.Expression, local: set[str]) -> bool:
        if not isinstance(expression, m.Element) or expression.name in local:
            return False
        declared = self.model.declarations.get(expression.name)
        return declared is not None and isinstance(declared.holds, m.Tensor)

    def _element(self, element: m.Element, local: set[str]) -> None:
        model, name = self.model, element.name
        if name in local or name in model.sizes or name in model.labels:
            axes = 0
        elif name in model.declarations:
            axes = len(model.declarations[name].axes)
        elif name in self._lines:
            raise SynthError(f"`{name}` is a function; call it, as in `{name}(...)`")
        else:
            raise SynthError(unknown("name", name, [*local, *self._lines]))
        if axes != len(element.indices):
            wanted = "no index" if not axes else "1 index" if axes == 1 else f"{axes} indices"
            raise SynthError(f"`{name}` takes {wanted}, not {len(element.indices)}")

    def _call(self, call: m.Call, local: set[str]) -> None:
        arities = BUILT_IN | {name: len(f.parameters) for name, f in self.model.functions.items()}
        arities |= {name: len(f.inputs) for name, f in self.model.neural.items()}
        if call.name not in arities:
            raise SynthError(unknown("function", call.name, arities))
        if len(call.arguments) != arities[call.name]:
            wanted = plural(arities[call.name], "argument")
            raise SynthError(f"`{call.name}` takes {wanted}, not {len(call.arguments)}")
        if call.name in self.model.neural and not all(self._is_tensor(a, local) for a in call.arguments):
            raise SynthError(f"each argument of `{call.name}` must be an input that holds real numbers")
