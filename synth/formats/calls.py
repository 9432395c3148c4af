"""Applying a program to arguments as users write them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from synth.base import types
from synth.base.errors import SynthError, located, plural
from synth.base.json_text import from_plain
from synth.base.reader import Reader, node_numbers, numbered
from synth.base.task import Example, Value, found_in
from synth.base.types import Type
from synth.base.written import Written
from synth.domains.graphs.drawing import Drawing
from synth.domains.graphs.formats.names import with_typed_tuples
from synth.domains.guessing import column_type
from synth.formats.tasks import check_task_type
from synth.language.evaluator import Evaluator, Failure
from synth.language.grammar import Grammar
from synth.language.json_values import is_named, to_json, with_nodes_as_given
from synth.language.syntax import parse_type
from synth.language.terms import Term
from synth.solving.catalog import Catalog, is_about_graphs
from synth.solving.result import Result


class ProgramFailed(SynthError):
    """The arguments were well formed, and the program has no value on them."""


class Output(NamedTuple):
    value: Value
    names: tuple[str, ...]
    directed: bool

    def as_json(self) -> Any:
        return to_json(self.value, self.names, self.directed)


class Runnable:
    def __init__(self, program: Term, type_: Type, grammar: Grammar, directed: bool) -> None:
        self.program, self.type, self.grammar, self.directed = program, type_, grammar, directed
        self._evaluator = Evaluator(grammar, directed)
        with located(None, f"a program of type {type_} cannot be run"):
            check_task_type(type_)

    @staticmethod
    def from_text(text: str, grammar: Grammar, directed: bool) -> "Runnable":
        program = grammar.read_program(text)
        return Runnable(program, grammar.check(program), grammar, directed)

    @staticmethod
    def from_result(result: Result, catalog: Catalog) -> "Runnable":
        if result.program is None or result.type is None:
            raise SynthError(f"`{result.name}` has no program; its status is {result.status}")
        grammar, type_ = catalog.of_result(result), parse_type(result.type)
        return Runnable(grammar.read_program(result.program, type_), type_, grammar, result.directed)

    def example(self, arguments: Sequence[Written]) -> Example:
        """With no output."""
        inputs = self._read(arguments)
        if any(drawing.directed not in (None, self.directed) for drawing in found_in(inputs, Drawing)):
            if self.directed:
                raise SynthError(
                    "this program keeps direction, and an argument has undirected edges; use `->`"
                )
            raise SynthError(
                "this program ignores direction, and an argument has directed edges; "
                "use `--` or, with --program, pass --directed"
            )
        numbers = node_numbers(inputs)
        return Example(numbered(inputs, numbers, self.directed), None, tuple(numbers))

    def __call__(self, arguments: Sequence[Written]) -> Output:
        example = self.example(arguments)
        value = self._evaluator.run(self.program, example.inputs)
        if isinstance(value, Failure):
            raise ProgramFailed(f"the program failed: {value}")
        if not is_named(value, example.names):
            raise ProgramFailed("the program failed: it made an observed node that is not in its input")
        return Output(value, example.names, self.directed)

    def on_python_values(self, arguments: Sequence[Any]) -> Any:
        parameters = types.signature(self.type)[0]
        typed = [*map(with_typed_tuples, arguments, parameters), *arguments[len(parameters) :]]
        return with_nodes_as_given(self([from_plain(argument) for argument in typed]).as_json())

    def _read(self, arguments: Sequence[Written]) -> tuple[Value, ...]:
        reader, unifier = Reader(None), types.Unifier()
        parameters = types.signature(unifier.instantiate(self.type))[0]
        if len(arguments) != len(parameters):
            wanted_count = plural(len(parameters), "argument")
            raise SynthError(
                f"the program has type {self.type}, so it takes {wanted_count}, not {len(arguments)}"
            )
        inputs = []
        for number, (argument, parameter) in enumerate(zip(arguments, parameters, strict=True), start=1):
            with located(None, f"argument {number}"):
                if types.variables(wanted := unifier.resolve(parameter)):
                    found = column_type(reader, [argument], is_about_graphs(self.grammar), [])
                    if not unifier.unify(parameter, unifier.instantiate(found)):
                        raise SynthError(f"expected {wanted}, and found {found}")
                inputs.append(reader.value(argument, unifier.resolve(parameter), is_input=True))
        return tuple(inputs)
