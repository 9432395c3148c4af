"""Searching inside a SyGuS grammar. Each nonterminal becomes a type, so every well-typed program is in it."""

from dataclasses import replace

from synth.base import types
from synth.base.errors import located
from synth.base.restriction import Alternative, Fixed, Parameter
from synth.base.task import Task
from synth.base.terms import (
    Apply,
    Lambda,
    Literal,
    Name,
    Term,
    Var,
    in_lambdas,
    instantiate,
    replace_names,
    spine,
    uses,
    without_lambdas,
)
from synth.base.types import Type
from synth.language.grammar import CONSTANT, LET, Entry, built_in_entries, new_grammar
from synth.language.printer import show_program
from synth.language.syntax import is_name, parse_program
from synth.solving.conclusion import readable
from synth.solving.dependencies import dependencies
from synth.solving.grammar_choice import SMTLIB
from synth.solving.result import Result

PARAMETER_WEIGHT, CONSTANT_WEIGHT = 6.0, 1.5
EXHAUSTED = (
    "no program in the problem's grammar fits the examples, of those that never divide an integer by zero; "
    "for a `Constant`, only the values that the examples suggest were tried"
)


class Restricted:
    def __init__(self, task: Task) -> None:
        assert task.syntax is not None
        self._original, self._syntax = task, task.syntax
        self._sorts = {nonterminal.name: nonterminal.sort for nonterminal in task.syntax.nonterminals}
        self._inputs = [types.kind_of(sort, f"{position}") for position, sort in enumerate(task.input_types)]
        self._everything, self._helpers = new_grammar(SMTLIB, built_in_entries().values()), dict[str, Term]()
        with located(task.place):
            for number, helper in enumerate(task.syntax.helpers):
                self._define(f"helper{number}", *helper)
        self._rules: dict[str, tuple[Alternative, Term]] = {}
        rules = [self._rule(each, n.name) for n in task.syntax.nonterminals for each in n.alternatives]
        called = self._everything.needed_by(rule.body for rule in rules if rule.body)
        entries = [*(replace(entry, weight=0.0) for entry in called), *rules]
        self.grammar = new_grammar(SMTLIB, entries).reweighted({LET: 0, CONSTANT: 0})
        start = self._type(task.syntax.nonterminals[0].name)
        self.task = replace(task, type=types.function(self._inputs, start), syntax=None, is_whole=True)

    def restored(self, result: Result) -> Result:
        """The result of searching `task` in `grammar`, in the problem's own terms."""
        task, programs = self._original, list[Term]()

        def body(text: str) -> Term:
            return without_lambdas(parse_program(text))[0]

        def plain(text: str) -> str:
            programs.append(in_lambdas(self._plain(body(text)), len(self._inputs)))
            return show_program(readable(programs[-1], task.type, self._everything))

        frontier = [replace(candidate, program=plain(candidate.program)) for candidate in result.frontier]
        return replace(
            result,
            type=str(task.type),
            program=frontier[0].program if frontier else None,
            sygus=self._response(body(result.program or "")) if result.fits else None,
            message=EXHAUSTED if result.status == "exhausted" else result.message,
            alternatives=tuple(replace(a, program=plain(a.program)) for a in result.alternatives),
            definitions=dependencies(self._everything, programs)[0],
            task=replace(task.sample(), syntax=None),
            frontier=tuple(frontier),
        )

    def _define(self, placeholder: str, name: str, type_: Type, program: str) -> None:
        is_free = is_name(name) and name not in self._everything.entries
        name = name if is_free and not name.startswith(("helper", "rule")) else placeholder
        self._everything = self._everything.defining(name, self._term(program), type_)
        self._helpers[placeholder] = Name(name)

    def _term(self, program: str) -> Term:
        return replace_names(parse_program(program), self._helpers)

    def _type(self, nonterminal: str) -> Type:
        return types.kind_of(self._sorts[nonterminal], f"_{list(self._sorts).index(nonterminal)}")

    def _rule(self, alternative: Alternative, nonterminal: str) -> Entry:
        """One that is just a primitive has its meaning, and so its rules for deduction."""
        parameters: list[Type] = []
        body: Term
        if isinstance(alternative, Parameter):
            parameters, body, weight = [self._inputs[alternative.position]], Lambda(Var(0)), PARAMETER_WEIGHT
        elif isinstance(alternative, Fixed):
            body, weight = Literal(alternative.value, self._sorts[nonterminal]), CONSTANT_WEIGHT
        else:
            parameters = list(map(self._type, alternative.operands))
            body, weight = self._term(alternative.program), alternative.weight
        name, type_ = f"rule{len(self._rules)}", types.function(parameters, self._type(nonterminal))
        self._rules[name] = alternative, body
        meaning = self._everything.entries[body.name].meaning if isinstance(body, Name) else None
        return Entry(name, type_, weight, meaning, None if meaning else body)

    def _plain(self, term: Term) -> Term:
        head, arguments = spine(term)
        if not isinstance(head, Name):
            return term
        plain = self._rules[head.name][1]
        for argument in map(self._plain, arguments):
            if isinstance(plain, Lambda) and uses(plain.body) < 2:
                plain = instantiate(plain.body, argument)
            else:
                plain = Apply(plain, argument)
        return plain

    def _response(self, body: Term) -> str:
        definition = f"({self._syntax.heading} {self._smtlib(body)})"
        return f"(\n{definition}\n)" if self._syntax.is_bracketed else definition

    def _smtlib(self, term: Term) -> str:
        head, arguments = spine(term)
        assert isinstance(head, Name)
        alternative = self._rules[head.name][0]
        if isinstance(alternative, Parameter):
            return self._syntax.parameters[alternative.position]
        if isinstance(alternative, Fixed):
            return alternative.text
        return alternative.text.format(*map(self._smtlib, arguments))
