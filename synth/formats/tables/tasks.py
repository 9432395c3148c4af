"""A column of a table as a task."""

import re
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import reduce
from itertools import count
from typing import NamedTuple

from synth.base import types
from synth.base.errors import Place, SynthError
from synth.base.task import MAX_INPUTS, Example, Task, Value
from synth.base.terms import Lambda, Name, instantiate, names, uses, without_lambdas
from synth.base.values import ValueType
from synth.domains.builtin import BUILT_IN, PLAIN, USUAL_OPTIONS
from synth.formats.tables.filling import undefused
from synth.formats.tables.sheets import Row, Sheet
from synth.language.printer import show_program
from synth.language.syntax import is_name, parse_program
from synth.solving.result import Result

FIRST_UNFILLED, MOST_UNFILLED = 100, 400


class TableTask(NamedTuple):
    """One way to take a table as a task."""

    task: Task
    inputs: list[str]
    output: str

    def labelled(self, result: Result) -> Result:
        """With its columns, and its variables named after them."""
        return replace(
            result,
            program=result.program and self._renamed(result.program),
            alternatives=tuple(replace(a, program=self._renamed(a.program)) for a in result.alternatives),
            rivals=tuple(replace(r, program=self._renamed(r.program)) for r in result.rivals),
            columns={"inputs": self.inputs, "output": self.output},
        )

    def over_columns(self, text: str, entries: Container[str]) -> str:
        """A program whose variables are named after columns, as a function of them all. Any other is left."""
        variables, term = self.variables(), parse_program(text)
        named = []
        while isinstance(term, Lambda) and (term.hint in variables or term.hint.startswith("_")):
            named.append(term.hint)
            term = instantiate(term.body, Name(term.hint))
        named += [name for name in names(term) if name not in entries]
        if not set(named) & set(variables):
            return text
        parameters = [name if name in named else "_" for name in variables]
        return f"\\{' '.join(parameters)} -> {show_program(term)}"

    def _renamed(self, program: str) -> str:
        body, arity = without_lambdas(parse_program(program))
        variables = self.variables()[:arity]
        hints = [name if uses(body, arity - 1 - at) else "_" for at, name in enumerate(variables)]
        return show_program(reduce(Lambda, reversed(hints), body))

    def variables(self) -> list[str]:
        """Headings may differ only in what a name cannot hold, so repeats are numbered."""
        words = ["_".join(re.findall(r"\w+", column.lower())) for column in self.inputs]
        stems, found = [word if is_name(word) else "cell" for word in words], list[str]()
        for stem in stems:
            numbered = (f"{stem}{number}" for number in count(2))
            found.append(next(n for n in numbered if n not in stems + found) if stem in found else stem)
        return found


def tasks_in(
    sheet: Sheet,
    name: str,
    inputs: Sequence[str],
    output: str,
    own: Sequence[ValueType] = (),
) -> list[TableTask]:
    """Every cell as text; and, if the column suits another type, as a function of the others that do.

    A plug-in's `own` types may also be mixed with others.
    """
    target = sheet.position(output)
    given = [sheet.position(column) for column in inputs or filter(None, sheet.names)]
    if inputs and target in given:
        raise SynthError(f"`{output}` cannot be both an input and the output")
    given = [position for position in given if position != target]
    if not given:
        cause = f"`{output}` is the only column; add one for the outputs, and name that with --output"
        raise SynthError(cause, Place(sheet.source, sheet.header.line))
    if len(given) > MAX_INPUTS:
        cause = f"a program takes 1 to {MAX_INPUTS} columns, not {len(given)}; choose them with --input"
        raise SynthError(cause, Place(sheet.source, sheet.header.line))
    suited = {kind: {*given, target} for kind in (*own, *BUILT_IN.readable) if kind.is_guessed_in_cells}
    filled = []
    unfilled: dict[object, Row] = {}  # the first few, and then one of each shape
    for row in sheet.rows():
        if not (cells := row.cells):
            continue
        if is_example := bool(cells[target].strip()):
            sheet.check(row)
            cells[target] = undefused(cells[target])
            filled.append(row)
        elif len(unfilled) < MOST_UNFILLED and not sheet.overflow(row):
            key = "\0".join(cells[at] for at in given)
            unfilled.setdefault(key if len(unfilled) < FIRST_UNFILLED else PLAIN.shape(key), row)
        for kind, columns in suited.items():
            # Any other odd cell in a row to be filled makes only that row fail.
            odd = {at for at in columns if is_example and not kind.suits(cells[at])}
            columns -= odd | {at for at in columns if kind.rules_out(cells[at])}
    if not filled:
        cause = f"no cell of `{output}` is filled in; fill two or three as examples"
        raise SynthError(cause, Place(sheet.source))

    spaced = [row.line for row in filled if row.cells[target] != row.cells[target].strip()]
    notes = tuple(
        f"the example on line {line} has a space at its start or end, which the program has to reproduce"
        for line in (spaced[:3] if len(spaced) < len(filled) else ())
    )

    def task_of(kinds: dict[int, ValueType]) -> TableTask:
        columns = [at for at in given if at in kinds]

        def example(row: Row, output: Value) -> Example:
            return Example(tuple(kinds[at].from_cell(row.cells[at]) for at in columns), output, line=row.line)

        task = Task(
            name,
            types.function([kinds[at].type for at in columns], kinds[target].type),
            tuple(example(row, kinds[target].from_cell(row.cells[target])) for row in filled),
            options=USUAL_OPTIONS,
            place=Place(sheet.source),
            is_table=True,
            notes=notes,
            unlabelled=tuple(
                example(row, None)
                for row in unfilled.values()
                if all(kinds[at] is PLAIN or kinds[at].suits(row.cells[at]) for at in columns)
            ),
        )
        return TableTask(task, [sheet.names[at] for at in columns], sheet.names[target])

    def mixed(order: Sequence[ValueType]) -> dict[int, ValueType]:
        return {at: next((kind for kind in order if at in suited[kind]), PLAIN) for at in (*given, target)}

    ways = [mixed(list(suited)), mixed(list(suited)[::-1])] if own else []
    for kind, columns in suited.items():
        if target in columns and len(columns) > 1:
            ways.append(dict.fromkeys(columns, kind))
    ways.append(mixed([]))
    ways.sort(key=lambda way: -len(way))
    return [task_of(way) for at, way in enumerate(ways) if way not in ways[:at]]
