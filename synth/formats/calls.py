"""Applying a program to arguments as users write them."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, NamedTuple

from synth.base import types
from synth.base.declarations import needed_for
from synth.base.depth import deep_values
from synth.base.errors import SynthError, located, plural
from synth.base.reader import Reader
from synth.base.roles import Roles
from synth.base.task import Example, Failure, Options, Value
from synth.base.terms import Term
from synth.base.types import Type
from synth.base.values import Context, ValueType
from synth.base.written import Written
from synth.domains.guessing import Guesser
from synth.formats.tasks import check_task_type
from synth.language.evaluator import Evaluator
from synth.language.grammar import Grammar, built_in_entries, new_grammar
from synth.language.semantics import Semantics
from synth.language.syntax import parse_program, parse_type
from synth.solving.catalog import Catalog
from synth.solving.dependencies import grammar_of
from synth.solving.result import Result


class ProgramFailed(SynthError):
    """The arguments were well formed, and the program has no value on them."""


class Output(NamedTuple):
    value: Value
    names: tuple[str, ...]
    kind: ValueType

    def as_json(self) -> Any:
        try:
            return self.kind.to_json(self.value, self.names)
        except Failure as failure:
            raise ProgramFailed(f"the program failed: {failure}") from None

    def render(self, format_: str = "text", separator: str = "\n") -> str:
        if format_ not in ("text", *self.kind.formats):
            raise SynthError(f"--format {format_} is not for a value of type {self.kind.type}")
        self.as_json()
        return self.kind.render(self.value, self.names, format_, separator)


class Runnable:
    def __init__(self, program: Term, type_: Type, grammar: Grammar, options: Options) -> None:
        self.program, self.type, self.grammar = program, type_, grammar
        self.semantics = Semantics(grammar, options)
        self._evaluator = Evaluator(self.semantics)
        self.roles: Roles | None = None
        parameters = types.signature(type_)[0]
        is_plain = len(parameters) == 1 and not types.variables(parameters[0])
        self._one_kind = self.semantics[parameters[0]] if is_plain else None
        with located(None, f"a program of type {type_} cannot be run"):
            check_task_type(type_, grammar.plugins, grammar.declarations)

    @staticmethod
    def from_text(text: str, grammar: Grammar, options: Options) -> "Runnable":
        program = grammar.read_program(text)
        return Runnable(program, grammar.check(program), grammar, options)

    @staticmethod
    def from_result(result: Result, catalog: Catalog) -> "Runnable":
        if result.program is None or result.type is None:
            raise SynthError(f"`{result.name}` has no program; its status is {result.status}")
        grammar, type_ = grammar_of(result, catalog), parse_type(result.type)
        runnable = Runnable(grammar.read_program(result.program, type_), type_, grammar, result.options)
        if result.task is not None and runnable.semantics[result.task.output_type].has_names:
            finders = filter(None, (domain.roles for domain in runnable.semantics.vocabulary.domains))
            read = partial(_function_of, result.options)
            runnable.roles = next(filter(None, (find(result.task.examples, read) for find in finders)), None)
        return runnable

    def room(self) -> AbstractContextManager[None]:
        """Inside it, values may be as deep as this program's types allow."""
        return deep_values() if needed_for([self.type], self.grammar.declarations) else nullcontext()

    def example(self, arguments: Sequence[Written]) -> Example:
        """With no output."""
        context, unifier = Context(Reader(None), {}, {}, is_input=True, is_argument=True), types.Unifier()
        if self._one_kind is not None and len(arguments) == 1:  # as in a stream of a million lines
            try:
                return Example((self._one_kind.parse(arguments[0], context),), None, tuple(context.numbers))
            except SynthError:
                context.numbers.clear()  # it is read again below, and the error gets its place
        parameters = types.signature(unifier.instantiate(self.type))[0]
        if len(arguments) != len(parameters):
            takes = f"it takes {plural(len(parameters), 'argument')}, not {len(arguments)}"
            raise SynthError(f"the program has type {self.type}, so {takes}")
        inputs, own = [], [kind for domain in self.grammar.plugins for kind in domain.types]
        guesser = Guesser(context.reader, [], self.grammar.base_types, True, own)
        for number, (argument, parameter) in enumerate(zip(arguments, parameters, strict=True), start=1):
            with located(None, f"argument {number}"):
                if types.variables(wanted := unifier.resolve(parameter)):
                    if (kind := self.semantics[wanted]).leaf.name in self.semantics.vocabulary.families:
                        found = self.semantics.vocabulary.of(kind.parse(argument, context)).type
                    else:
                        found = self._guessed(guesser, argument, wanted, unifier)
                    if not unifier.unify(parameter, unifier.instantiate(found)):
                        raise SynthError(f"expected {wanted}, and found {found}")
                inputs.append(self.semantics[unifier.resolve(parameter)].parse(argument, context))
        return Example(tuple(inputs), None, tuple(context.numbers))

    def _guessed(self, guesser: Guesser, argument: Written, wanted: Type, unifier: types.Unifier) -> Type:
        members, items = types.members_of(wanted), argument.value if type(argument.value) is list else []
        if members and len(members) == len(items):
            pairs = zip(items, members, strict=True)
            return types.tuple_of(
                [unifier.instantiate(self._guessed(guesser, *pair, unifier)) for pair in pairs]
            )
        return guesser.column_type([argument], self.grammar.speciality) if types.variables(wanted) else wanted

    def __call__(self, arguments: Sequence[Written]) -> Output:
        return self.on(self.example(arguments))

    def on(self, example: Example) -> Output:
        value = self._evaluator.run(self.program, example.inputs)
        if isinstance(value, Failure):
            raise ProgramFailed(f"the program failed: {value}")
        value = self.roles.named(example.inputs, value) if self.roles else value
        return Output(value, example.names, self.semantics.vocabulary.of(value))


def _function_of(options: Options, text: str) -> Callable[[Sequence[Value]], Value]:
    """Over the built-in primitives, some of which a result's own entries may hide."""
    semantics = Semantics(new_grammar("", built_in_entries().values()), options)
    return partial(Evaluator(semantics).run, parse_program(text))
