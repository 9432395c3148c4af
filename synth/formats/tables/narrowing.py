"""A table's result, with nothing left of the columns that its answer does not read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce

from synth.base import types
from synth.base.task import Example, Task
from synth.domains.constants import suggested_constants
from synth.formats.tables.tasks import Reading
from synth.language import combinators
from synth.language.cost import CostModel
from synth.language.grammar import Grammar
from synth.language.printer import show_program
from synth.language.syntax import HOLE, parse_program
from synth.language.terms import (
    Lambda,
    Literal,
    Name,
    Term,
    Var,
    instantiate,
    names,
    normalise,
    replace_leaves,
    replace_names,
    subterms,
    with_parameters,
)
from synth.solving.conclusion import with_dependencies
from synth.solving.result import OtherAnswer, Result
from synth.solving.verifier import Verifier, mention

COMBINATORS = {name: parse_program(text) for name, text in combinators.DEFINITIONS.items()}
FAULT = re.compile(r"(gave up )?example ([0-9]+) \(line [0-9]+\), on ")
LONGER = "a longer program fits every example: "
PLUGIN_ERROR = "; it failed on "


class Narrowing:
    """From a reading to the one that has only the columns which a program reads."""

    def __init__(self, wide: Reading, grammar: Grammar, program: str) -> None:
        self._wide, self._grammar = wide, grammar
        self._kept = self._columns_read(program)
        task = wide.task
        self.task: Task = replace(
            task,
            type=types.function([task.input_types[at] for at in self._kept], task.output_type),
            examples=self._narrowed(task.examples),
            unlabelled=self._narrowed(task.unlabelled),
        )
        self.reading = Reading(self.task, [wide.inputs[at] for at in self._kept], wide.output)
        self._verifier = Verifier.plain(self.task, grammar)
        self._costs = CostModel(grammar, self.task.examples)
        self._usual = suggested_constants(self.task.sample().examples)

    def sketch(self, program: str, given: str | None) -> str | None:
        """With a hole for each constant that came from another column, if any did and is not `given`."""
        term = self._term(program)
        borrowed = [part for part in self._borrowed(term) if show_program(part) not in (given or "")]
        holed = replace_leaves(term, lambda leaf, _: Name(HOLE) if leaf in borrowed else leaf)
        return show_program(holed) if borrowed else None

    def result(self, result: Result) -> Result:
        """For the result whose program this is."""
        if len(self._kept) == len(self._wide.inputs):
            return result
        assert result.program is not None and result.task is not None
        program = self._term(result.program)
        texts = [each.program for each in result.frontier] + [each.program for each in result.alternatives]
        terms = {text: term for text in texts if (term := self._other(text))} | {result.program: program}
        shown = {
            text: (self._text(text, term), round(self._costs.bits(term, self.task.type), 3))
            for text, term in terms.items()
        }
        rivals = [self._alternative(a, *shown[a.program]) for a in result.alternatives if a.program in terms]
        hidden = [a.program for a in result.alternatives if a.program not in terms]
        # What a plug-in raised may quote any cell that it was tried on. `raised` still counts the times.
        warnings = [warning for warning in result.warnings if PLUGIN_ERROR not in warning]
        return replace(
            with_dependencies(result, self._grammar, list(terms.values())),
            type=str(self.task.type),
            program=shown[result.program][0],
            bits=shown[result.program][1],
            message=result.message and self.message(result.message, result.program),
            alternatives=tuple(rivals),
            warnings=(*warnings, *self._about_hidden(hidden)),
            columns={"inputs": self.reading.inputs, "output": self.reading.output},
            task=replace(self.task.sample(), examples=self._narrowed(result.task.examples)),
            frontier=tuple(
                replace(each, program=shown[each.program][0], bits=shown[each.program][1])
                for each in result.frontier
                if each.program in terms
            ),
        )

    def message(self, message: str, program: str) -> str:
        """With each example that the program fails told again, from the kept columns."""
        lines = message.split("\n")
        for at, line in enumerate(lines):
            if fault := FAULT.match(line):
                example = self.task.examples[index := int(fault[2]) - 1]
                told = self._verifier.fault(self._term(program), example, mention("example", index, example))
                lines[at] = (fault[1] or "") + told.split("\n")[0]
            elif line.startswith(LONGER):
                term = self._other(text := line.removeprefix(LONGER))
                lines[at] = LONGER + (self._text(text, term) if term else "it needs other columns")
        return "\n".join(lines)

    def _alternative(self, other: OtherAnswer, text: str, bits: float) -> OtherAnswer:
        inputs = [other.inputs[at] for at in self._kept]
        trial = Example(tuple(inputs), None)
        cells, theirs, ours = (
            ", ".join(self._verifier.show(value, trial) for value in values if value is not None)
            for values in (inputs, [other.output], [other.answer_output])
        )
        line = re.match(r"on (line [0-9]+), ", other.message)
        theirs, ours = (f"gives {value}" if value else "fails" for value in (theirs, ours))
        message = f"on {f'{line[1]}, {cells},' if line else cells} it {theirs}, and the answer {ours}"
        return replace(other, program=text, bits=bits, inputs=inputs, message=message)

    def _about_hidden(self, programs: Sequence[str]) -> Iterator[str]:
        if programs:
            read = {at for program in programs for at in self._columns_read(program)} - set(self._kept)
            columns = ", ".join(f"`{self._wide.inputs[at]}`" for at in sorted(read)) or "other columns"
            yield f"answers that use {columns} fit too, and differ elsewhere; choose the columns with --input"

    def _narrowed(self, examples: Sequence[Example]) -> tuple[Example, ...]:
        return tuple(replace(e, inputs=tuple(e.inputs[at] for at in self._kept)) for e in examples)

    def _body(self, program: str) -> Term:
        """With the column at position n as the name `#n`."""
        term = self._grammar.read_program(program, self._wide.task.type)
        term = with_parameters(term, len(self._wide.inputs))
        if set(names(term)) & COMBINATORS.keys():  # K takes a column, and does not read it
            term = normalise(replace_names(term, COMBINATORS))
        for at in range(len(self._wide.inputs)):
            assert isinstance(term, Lambda)
            term = instantiate(term.body, Name(f"#{at}"))
        return term

    def _columns_read(self, program: str) -> list[int]:
        mentioned = names(self._body(program))
        return [at for at in range(len(self._wide.inputs)) if f"#{at}" in mentioned]

    def _term(self, program: str) -> Term:
        indices: dict[Term, int] = {Name(f"#{at}"): index for index, at in enumerate(reversed(self._kept))}
        body = replace_leaves(
            self._body(program), lambda leaf, depth: Var(depth + indices[leaf]) if leaf in indices else leaf
        )
        return reduce(Lambda, [self._wide.variables()[at] for at in reversed(self._kept)], body)

    def _text(self, original: str, term: Term) -> str:
        return show_program(term if original.startswith("\\") else combinators.to_combinators(term))

    def _other(self, program: str) -> Term | None:
        """A program beside the answer, unless it would tell of another column."""
        if not set(self._columns_read(program)) <= set(self._kept):
            return None
        return None if self._borrowed(term := self._term(program)) else term

    def _borrowed(self, term: Term) -> list[Literal]:
        """Search takes constants from every column. These could have come only from one that is not kept."""

        def occurs(value: object, task: Task) -> bool:
            cells = (cell for example in task.examples for cell in (*example.inputs, example.output))
            return any(
                value in cell if isinstance(value, str) and isinstance(cell, str) else value == cell
                for cell in cells
            )

        return [
            part
            for part in subterms(term)
            if isinstance(part, Literal)
            and part.value not in self._usual.get(part.type, [part.value])
            and not occurs(part.value, self.task)
            and occurs(part.value, self._wide.task)
        ]


def without_program(result: Result, output: str) -> Result:
    """With no answer, no column is known to be needed. A poor guess may read any."""
    lines = (result.message or "").split("\n")
    reasons = lines[: next((at for at, line in enumerate(lines) if FAULT.match(line)), None)]
    hint = ["name the columns to read with --input, to see the nearest program"] * bool(result.program)
    return Result(
        name=result.name,
        status=result.status,
        type=result.type,
        grammar=result.grammar,
        examples=result.examples,
        candidates=result.candidates,
        seconds=result.seconds,
        bits_reached=result.bits_reached,
        message="\n".join([*reasons, *hint]),
        columns={"inputs": [], "output": output},
        guide=result.guide,
        warnings=tuple(warning for warning in result.warnings if PLUGIN_ERROR not in warning),
        raised=result.raised,
    )
