"""Whether a computed cell can be trusted: the plausible programs agree on it, and its row is not odd."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from synth.base.task import SAMPLE_SIZE, Example, Failure, Value, spread
from synth.base.terms import Apply, Lambda, Literal, Name, Term, apply, spine, subterms
from synth.base.values import ValueType
from synth.formats.calls import Output, Runnable
from synth.formats.misreading import DIGITS, INPUT, marked, other_reading, spellings_of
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
        self._confidence = _on_new_inputs(result)
        task = result.task and semantics.loaded(result.task)
        examples = task.examples if task else ()
        rivals = _rivals_of(result, runnable, examples)
        self._rivals = [(Evaluator(semantics), program, odds) for program, odds in rivals.items()]
        self._all_odds = 1 + sum(rivals.values())
        self._known = {e.inputs for e in examples} if has_every_column and result.fits else set()
        self._columns = [
            _Column(semantics[type_], semantics[task.output_type], examples, at, runnable.program)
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
        if against := self._dissenters(cells, output.value):
            ours, theirs = (output.kind.brief(value, ()) for value in (output.value, against[min(against)]))
            theirs = theirs if self._may_quote else "something else, perhaps from another column"
            return Doubt(f"plausible programs give {ours} or {theirs}", tuple(against))
        for at, name in read if self._columns else ():
            if oddity := self._columns[at].oddity(cells[at]):
                return Doubt(f"`{name}` {oddity}", (at, oddity))
        return None

    def _dissenters(self, cells: tuple[Value, ...], ours: Value) -> dict[int, Value]:
        """The other values that rivals give, if those weigh enough. It stops as soon as they cannot."""
        against, most_odds = dict[int, Value](), self._all_odds - 1
        for at, (evaluator, program, odds) in enumerate(self._rivals):
            if self._can_bear(most_odds):
                return {}
            if (value := evaluator.run(program, cells)) == ours or isinstance(value, Failure):
                most_odds -= odds
            else:
                against[at] = value
        return {} if self._can_bear(most_odds) else against

    def _can_bear(self, odds_against: float) -> bool:
        return in_one_value(self._confidence, odds_against / self._all_odds) >= self._least


def _rivals_of(result: Result, runnable: Runnable, examples: Sequence[Example]) -> dict[Term, float]:
    """With their odds. A result's own were kept for differing on rows that may have had no date in digits."""
    rivals = {runnable.grammar.read_program(r.program, runnable.type): r.odds for r in result.rivals}
    if (other := other_reading(runnable, examples)) is not None:
        rivals[other] = 1 + sum(odds for rival, odds in rivals.items() if rival != other)
    return rivals


class _Column:
    def __init__(
        self, kind: ValueType, output: ValueType, examples: Sequence[Example], at: int, program: Term
    ) -> None:
        self._kind, values = kind, list({example.inputs[at] for example in examples})
        self._likeness, self._shapes = Likeness(kind, values), set(map(kind.shape, values))
        self._digits = {_digit_groups(kind.render(value, ())) for value in values}
        sample = spread(examples, SAMPLE_SIZE)
        pairs = [
            (kind.render(e.inputs[at], ()).casefold(), output.render(e.output, ()).casefold()) for e in sample
        ]
        # What is passed on whole is not being taken apart, so its parts matter less.
        self._is_copied = all(cell in result for cell, result in pairs)
        self._keeps_words = all(_letters(cell) in _letters(result) for cell, result in pairs)
        readers = _readers_of(marked(program, at))
        quoted = (part.value for part in _constants_in_all(readers) if part.type == kind.type)
        counts = {
            mark: {v.count(mark) for v in values} for mark in quoted if kind.is_sequence and _is_a_mark(mark)
        }
        self._spellings = spellings_of(program, at, kind, examples)
        self._anchors = {mark: times for mark, (times, *others) in counts.items() if times and not others}

    def oddity(self, value: Value) -> str | None:
        if self._spellings:  # parsers know many, and fail on others
            return self._spellings.misreading(value)
        if not self._kind.is_sequence or (self._is_copied and value):
            return None
        if self._keeps_words:
            return self._likeness.novelty(value)
        groups = _digit_groups(value)
        if len(self._digits) == 1 and len(groups) > 1 and groups not in self._digits and any(self._digits):
            return "has its digits in other groups than the examples"
        # A program that cuts at a mark minds little else.
        if self._anchors and all(value.count(mark) == times for mark, times in self._anchors.items()):
            return self._likeness.lack(value)
        is_reshaped = len(self._shapes) == 1 and self._kind.shape(value) not in self._shapes
        return (
            self._likeness.oddity(value)
            or "is laid out unlike the examples, in its words or capitals" * is_reshaped
        )


def _readers_of(body: Term) -> list[Term]:
    """The calls that take an input apart. A step with no other argument, such as `lower`, is passed over."""

    def readers(term: Term) -> Iterator[Term]:
        head, arguments = spine(term.body if isinstance(term, Lambda) else term)
        if len(arguments) > 1 and any(map(is_the_cell, arguments)):
            yield apply(head, arguments)
        for inner in (*arguments, *[head] * isinstance(head, Lambda)):
            yield from readers(inner)

    def is_the_cell(term: Term) -> bool:
        return term == INPUT or (
            isinstance(term, Apply) and type(term.function) is Name and is_the_cell(term.argument)
        )

    return list(readers(body))


def _constants_in_all(calls: Sequence[Term]) -> set[Literal]:
    each = [{part for part in subterms(call) if isinstance(part, Literal)} for call in calls]
    return set.intersection(*each) if each else set()


def _is_a_mark(text: str) -> bool:
    return bool(text.strip()) and not _letters(text)


def _digit_groups(text: str) -> tuple[int, ...]:
    return tuple(map(len, DIGITS.findall(text)))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _on_new_inputs(result: Result) -> float:
    """That inputs recur says nothing for one that is new. A lookup fails on that by itself."""
    if result.confidence is None:  # it does not fit, or was stored without one
        return float(result.status == "solved" and not result.memorised)
    evidence = result.evidence or {}
    repeats = 0 if evidence.get("is_lookup") else min(evidence.get("recurrence", 0), 0.99)
    return float(max(result.confidence - repeats, 0) / (1 - repeats))
