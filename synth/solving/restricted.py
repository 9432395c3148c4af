"""Searching inside a SyGuS grammar. Each nonterminal becomes a type, so every well-typed program is in it."""

from dataclasses import replace
from functools import partial

from synth.base import types
from synth.base.domain import Primitive
from synth.base.restriction import Alternative, Fixed, Operation, Parameter
from synth.base.task import Task, Value
from synth.base.types import Constructed, Type
from synth.domains.smtlib.operators import OPERATORS
from synth.language.grammar import CONSTANT, LET, Entry, Meaning, built_in_entries, new_grammar
from synth.language.printer import show_program
from synth.language.terms import Literal, Name, Term, Var, apply, in_lambdas, spine, without_lambdas
from synth.solving.catalog import SMTLIB
from synth.solving.conclusion import readable
from synth.solving.result import Result

PARAMETER_WEIGHT, CONSTANT_WEIGHT = 6.0, 1.5


class Restricted:
    def __init__(self, task: Task) -> None:
        assert task.syntax is not None
        self._original, self._syntax = task, task.syntax
        self._sorts = {nonterminal.name: nonterminal.sort for nonterminal in task.syntax.nonterminals}
        self._inputs = [_kind(sort, f"{position}") for position, sort in enumerate(task.input_types)]
        self._alternatives: dict[str, tuple[Alternative, Constructed]] = {}
        entries: list[Entry] = []
        for nonterminal in task.syntax.nonterminals:
            for alternative in nonterminal.alternatives:
                name = f"rule{len(entries)}"
                self._alternatives[name] = alternative, nonterminal.sort
                entries.append(self._entry(name, alternative, self._type(nonterminal.name)))
        self.grammar = new_grammar(SMTLIB, entries).reweighted({LET: 0, CONSTANT: 0})
        start = self._type(task.syntax.nonterminals[0].name)
        self.task = replace(task, type=types.function(self._inputs, start), syntax=None)

    def restored(self, result: Result) -> Result:
        """The result of searching `task` in `grammar`, in the problem's own terms."""
        task, everything = self._original, new_grammar(SMTLIB, built_in_entries().values())

        def body(text: str) -> Term:
            return without_lambdas(self.grammar.read_program(text))[0]

        def plain(text: str) -> str:
            program = in_lambdas(self._plain(body(text)), len(self._inputs))
            return show_program(readable(program, task.type, everything))

        frontier = [replace(candidate, program=plain(candidate.program)) for candidate in result.frontier]
        message = result.message
        if result.status == "exhausted":
            message = (
                "no program in the problem's grammar fits the examples, of those that never divide by zero; "
                "for a `Constant`, only the values that the examples suggest were tried"
            )
        return replace(
            result,
            type=str(task.type),
            program=frontier[0].program if frontier else None,
            sygus=self._response(body(result.program or "")) if result.fits else None,
            message=message,
            alternatives=tuple(replace(a, program=plain(a.program)) for a in result.alternatives),
            definitions=(),
            task=replace(task.sample(), syntax=None),
            frontier=tuple(frontier),
        )

    def _response(self, body: Term) -> str:
        definition = f"({self._syntax.heading} {self._smtlib(body)})"
        return f"(\n{definition}\n)" if self._syntax.is_bracketed else definition

    def _type(self, nonterminal: str) -> Type:
        return _kind(self._sorts[nonterminal], f"_{list(self._sorts).index(nonterminal)}")

    def _entry(self, name: str, alternative: Alternative, result: Type) -> Entry:
        if isinstance(alternative, Parameter):
            type_ = types.function([self._inputs[alternative.position]], result)
            return Entry(name, type_, PARAMETER_WEIGHT, Meaning(Primitive(name, str(type_), _same)))
        if isinstance(alternative, Fixed):
            constant = partial(_same, alternative.value)
            return Entry(name, result, CONSTANT_WEIGHT, Meaning(Primitive(name, str(result), constant)))
        operator = OPERATORS[alternative.operator, len(alternative.operands)]
        parameters = [self._type(alternative.operands[place]) for place in _order(alternative)]
        return Entry(
            name,
            types.function(parameters, result),
            operator.weight,
            built_in_entries()[operator.primitive].meaning,
        )

    def _plain(self, term: Term) -> Term:
        head, arguments = spine(term)
        assert isinstance(head, Name)
        alternative, sort = self._alternatives[head.name]
        if isinstance(alternative, Parameter):
            return Var(len(self._inputs) - 1 - alternative.position)
        if isinstance(alternative, Fixed):
            return Literal(alternative.value, sort)
        primitive = OPERATORS[alternative.operator, len(alternative.operands)].primitive
        return apply(Name(primitive), map(self._plain, arguments))

    def _smtlib(self, term: Term) -> str:
        head, arguments = spine(term)
        assert isinstance(head, Name)
        alternative, _ = self._alternatives[head.name]
        if isinstance(alternative, Parameter):
            return self._syntax.parameters[alternative.position]
        if isinstance(alternative, Fixed):
            return alternative.text
        operands = dict(zip(_order(alternative), map(self._smtlib, arguments), strict=True))
        return f"({' '.join([alternative.operator, *(operands[place] for place in sorted(operands))])})"


def _kind(sort: Type, label: str) -> Type:
    assert isinstance(sort, Constructed)
    return types.kind_of(sort, label)


def _order(operation: Operation) -> tuple[int, ...]:
    arity = len(operation.operands)
    return OPERATORS[operation.operator, arity].order or tuple(range(arity))


def _same(value: Value) -> Value:
    return value
