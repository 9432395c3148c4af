"""A recursion with its steps left open: putting it together, and searching for a step within it."""

from collections.abc import Iterator, Sequence
from itertools import product

from synth.base import types
from synth.base.schemes import Puzzle
from synth.base.task import Example, Failure, Value
from synth.base.terms import Term
from synth.base.types import Type
from synth.domains.algebraic.values import Declared
from synth.domains.recursion.shapes import Shape
from synth.domains.recursion.texts import call, function, variables

BITS_A_MISS = 8
NO_VALUE = "(head nil)"
CONSTANTS = {"int": ["0", "1"], "bool": ["true", "false"], "str": ['""'], "list[int]": ["nil", "(single 1)"]}

Steps = dict[int, Term]  # for some of the cases: a function of the inputs, the fields and the calls' values


class Template:
    def __init__(self, puzzle: Puzzle, shape: Shape) -> None:
        self.puzzle, self.shape, self.inputs = puzzle, shape, variables(puzzle.inputs)
        self.kind = puzzle.kind(puzzle.inputs[shape.at])
        self.calls = [shape.calls(case, puzzle.output) for case in shape.cases]

    def case_of(self, inputs: Sequence[Value]) -> int:
        value = inputs[self.shape.at]
        return next(
            at
            for at, case in enumerate(self.shape.cases)
            if case.split(value) is not None and case.guard(inputs)
        )

    def variables(self, case: int) -> dict[str, Type]:
        """Those of its step."""
        inputs = dict(zip(self.inputs, self.puzzle.inputs, strict=True))
        return inputs | self.shape.cases[case].fields | self.calls[case]

    def plain_variables(self, case: int) -> list[int]:
        """Their positions, but for the parts that are there to recurse on, which make many fits by luck."""
        whole, fields = self.inputs[self.shape.at], self.shape.cases[case].fields
        left_out = [] if self.calls[case] else [whole]
        if isinstance(self.kind, Declared):
            left_out = [
                whole,
                *(name for name, type_ in fields.items() if self.kind.type in types.parts(type_)),
            ]
        return [at for at, name in enumerate(self.variables(case)) if name not in left_out]

    def assembled(self, steps: Steps) -> Term:
        """It fails in any case that has no step."""
        return self.puzzle.program(self._text(steps), **{f"step{at}": step for at, step in steps.items()})

    def passes(self, program: Term, example: Example) -> bool:
        value = self.puzzle.run(program, example.inputs)
        return not isinstance(value, Failure) and self.puzzle.kind(self.puzzle.output).matches(
            value, example.output
        )

    def cost(self, steps: Steps, examples: Sequence[Example]) -> float:
        whole = self.assembled(steps)
        return self.puzzle.bits(whole) + BITS_A_MISS * sum(not self.passes(whole, each) for each in examples)

    def filled(self, case: int, steps: Steps, examples: Sequence[Example], share: float) -> list[Steps]:
        """With a step for one case that makes the whole fit. It needs no example on any subterm."""
        simplest = self._handing_on(case) if self.calls[case] else self._simple_steps(case)
        for simple in (steps | {case: step} for step in simplest):
            if all(self.passes(self.assembled(simple), example) for example in examples):
                return [simple]
        names = variables(self.variables(case), "v")
        fixed = [at for at in range(len(self.inputs)) if at != self.shape.at and at not in self.shape.carried]
        kept = [names[at] for at in self.plain_variables(case) if at not in fixed]
        others = {f"step{at}": step for at, step in steps.items() if at != case}
        opened = f"let step{case} = {function(names, call('hole', *kept))} in {self._text([*steps, case])}"
        found = self.puzzle.fill(self.puzzle.program(function(["hole"], opened), **others), examples, share)
        text = function(names, call("step", *names[: len(self.inputs)], *kept))
        return [steps | {case: self.puzzle.program(text, step=step)} for step in found]

    def guesses(self) -> Iterator[Steps]:
        """For the cases that make no call, and that no example starts with."""
        shown = {self.case_of(example.inputs) for example in self.puzzle.examples}
        unseen = [case for case, calls in enumerate(self.calls) if case not in shown and not calls]
        for chosen in product(*map(self._simple_steps, unseen)):
            yield dict(zip(unseen, chosen, strict=True))

    def _handing_on(self, case: int) -> list[Term]:
        """Steps that give one variable. In a hole, `abs` would be cheaper than `\\x -> x`, and hide it."""
        own = list(self.variables(case).values())
        names = variables(own, "v")
        suited = (at for at in reversed(self.plain_variables(case)) if own[at] == self.puzzle.output)
        return [self.puzzle.program(function(names, names[at])) for at in suited]

    def _simple_steps(self, case: int) -> list[Term]:
        output, own, rebuilt = self.puzzle.output, self.variables(case), self.shape.cases[case].rebuilt
        typed = [pair for pair in reversed(own.items()) if pair[0] != self.inputs[self.shape.at]]
        texts = [name for name, type_ in typed if type_ == output]
        texts += [call("single", name) for name, type_ in typed if type_ == types.element_of(output)]
        texts += [rebuilt] if rebuilt and self.kind.type == output else []
        texts += CONSTANTS.get(str(output), ["nil"] if types.element_of(output) else [])
        if isinstance(kind := self.puzzle.kind(output), Declared):
            texts += [name for name, fields in kind.kinds.items() if not fields]
        return [self.puzzle.program(function([*own], text)) for text in texts]

    def _text(self, cases: Steps | Sequence[int]) -> str:
        steps = (
            call(f"step{at}", *self.variables(at)) if at in cases else NO_VALUE
            for at in range(len(self.calls))
        )
        own = " ".join(self.shape.parameters)
        return function(self.inputs, f"let rec f {own} = {self.shape.match.format(*steps)} in f {own}")
