"""Whether a computed cell can be trusted: the plausible programs agree on it, and its row is not odd."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from synth.base.task import Example, Failure, Value
from synth.base.values import ValueType
from synth.formats.calls import Output, Runnable
from synth.language.evaluator import Evaluator
from synth.solving.confidence.calibration import in_one_value
from synth.solving.confidence.likeness import Likeness
from synth.solving.result import Result


class Doubt(NamedTuple):
    reason: str | None  # None if it is only that the answer is unsure
    kind: Hashable  # filling in one row settles those of its kind


class Vetting:
    def __init__(self, result: Result, runnable: Runnable, least: float, shown: Result | None = None) -> None:
        """With `shown`, which is what the user sees of it, the result is over every column of a table."""
        semantics, self._least = runnable.semantics, least
        self._may_quote = shown is None or len(shown.rivals) == len(result.rivals)
        has_every_column = shown is not None or not result.columns  # so a repeat of an example is certain
        self._confidence = result.confidence or 0.0
        if result.confidence is None and result.status == "solved" and not result.memorised:
            self._confidence = 1.0  # it was stored without one
        self._rivals = [
            (Evaluator(semantics), runnable.grammar.read_program(rival.program, runnable.type), rival.odds)
            for rival in result.rivals
        ]
        self._all_odds = 1 + sum(rival.odds for rival in result.rivals)
        task = result.task and semantics.loaded(result.task)
        examples = task.examples if task else ()
        self._known = {e.inputs for e in examples} if has_every_column and result.fits else set()
        self._columns = [
            _Column(semantics[type_], semantics[task.output_type], examples, at)
            for at, type_ in enumerate(task.input_types if task else ())
            if task
        ]

    @property
    def is_unsure(self) -> bool:
        return self._confidence < self._least

    def doubt(
        self, cells: tuple[Value, ...], output: Output, read: Sequence[tuple[int, str]]
    ) -> Doubt | None:
        """`read` has the position and name of each input that the answer reads."""
        if cells in self._known:
            return None
        if self.is_unsure:
            return Doubt(None, tuple(cells[at] for at, _ in read))
        values = [evaluator.run(program, cells) for evaluator, program, _ in self._rivals]
        against = tuple(
            at for at, value in enumerate(values) if value != output.value and not isinstance(value, Failure)
        )
        dissent = sum(self._rivals[at][2] for at in against) / self._all_odds
        if against and in_one_value(self._confidence, dissent) < self._least:
            ours, theirs = (output.kind.brief(value, ()) for value in (output.value, values[against[0]]))
            theirs = theirs if self._may_quote else "something else, perhaps from another column"
            return Doubt(f"programs that fit the examples give {ours} or {theirs}", against)
        for at, name in read if self._columns else ():
            if oddity := self._columns[at].oddity(cells[at]):
                return Doubt(f"`{name}` {oddity}", (at, oddity))
        return None


class _Column:
    def __init__(self, kind: ValueType, output: ValueType, examples: Sequence[Example], at: int) -> None:
        self._kind, values = kind, [example.inputs[at] for example in examples]
        self._likeness, self._shapes = Likeness(kind, values), set(map(kind.shape, values))
        results = (output.render(example.output, ()).casefold() for example in examples)
        pairs = list(zip((kind.render(value, ()).casefold() for value in values), results, strict=True))
        # What is passed on whole is not being taken apart, so its parts matter less.
        self._is_copied = kind.is_sequence and all(cell in result for cell, result in pairs)
        self._keeps_words = all(_letters(cell) in _letters(result) for cell, result in pairs)

    def oddity(self, value: Value) -> str | None:
        if self._is_copied and value:
            return None
        if self._keeps_words:
            return self._likeness.novelty(value)
        is_reshaped = len(self._shapes) == 1 and self._kind.shape(value) not in self._shapes
        return self._likeness.oddity(value) or "has other words or capitals than the examples" * is_reshaped


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
