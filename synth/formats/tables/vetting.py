"""Whether a computed cell can be trusted: the plausible programs agree on it, and its row is not odd."""

import re
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple
from unicodedata import category

from synth.base.task import SAMPLE_SIZE, Example, Failure, Value, spread
from synth.base.terms import (
    Apply,
    Lambda,
    Literal,
    Name,
    Term,
    Var,
    apply,
    replace_leaves,
    spine,
    subterms,
    without_lambdas,
)
from synth.base.values import ValueType
from synth.domains.builtin import PARSERS, READS_WORDS, passed_over, read_otherwise
from synth.formats.calls import Output, Runnable
from synth.language.evaluator import Evaluator
from synth.solving.confidence.calibration import in_one_value
from synth.solving.confidence.likeness import Likeness
from synth.solving.result import Result

CELL = Name("#cell")
DIGITS, WORDS = re.compile(r"\d+"), re.compile(r"[^\W\d_]+")
SUFFIXES = re.compile(r"(?<=\d)[^\W\d_]+")
SCALES = "¢￠%‰"
LEADING_SIGN = re.compile(r"(?<![\w)])[+\u2212](?=\W?\.?\d)")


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
    program, ours, theirs = runnable.program, Evaluator(runnable.semantics), Evaluator(runnable.semantics)
    rivals = {runnable.grammar.read_program(r.program, runnable.type): r.odds for r in result.rivals}
    other = read_otherwise(program)
    if other != program and all(theirs.run(other, e.inputs) == ours.run(program, e.inputs) for e in examples):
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
        marked = _marked(program, at)
        quoted = (part.value for part in _constants_in_all(_readers_of(marked)) if part.type == kind.type)
        counts = {
            mark: {v.count(mark) for v in values} for mark in quoted if kind.is_sequence and _is_a_mark(mark)
        }
        self._parsers = _parsers_of(marked)
        self._words = {word for cell, _ in pairs for word in WORDS.findall(cell)}
        self._symbols = {symbol for cell, _ in pairs for symbol in _symbols(cell)}
        self._takes_any_currency = sum(map(_is_a_currency, self._symbols)) > 1
        beside = [_unread(cell) for cell, _ in pairs] if self._parsers & READS_WORDS else []
        self._beside = {part for parts in beside for part in parts}
        self._is_in_prose = any(len(parts) > 1 for parts in beside) or len(self._beside - {"0"}) > 1
        self._most_years = max([1, *(_years(cell) for cell, _ in pairs)])
        is_terse = all(len(WORDS.findall(cell)) < 2 for cell, _ in pairs)
        self._units = WORDS if is_terse or len(self._words) < len(pairs) else SUFFIXES  # in prose, words vary
        self._anchors = {mark: times for mark, (times, *others) in counts.items() if times and not others}

    def oddity(self, value: Value) -> str | None:
        if not self._kind.is_sequence or (self._is_copied and value):
            return None
        if self._parsers:  # they know many spellings, and fail on others
            return self._misreading(value)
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

    def _misreading(self, cell: str) -> str | None:
        """A parser would read only one date of a range, and take `1.5k` for 1.5."""
        if self._parsers <= READS_WORDS:
            if _years(cell) > self._most_years:
                return "seems to have two dates"
            is_usual = self._is_in_prose or self._beside.issuperset(_unread(cell))
            return None if is_usual else "has more than a date, unlike the examples"
        for symbol in _symbols(cell):
            if symbol not in self._symbols and not (self._takes_any_currency and _is_a_currency(symbol)):
                return f"has `{symbol}`, which no example has"
        if self._words.issuperset(self._units.findall(cell.casefold())):
            return None
        return f"has {'other ' * bool(self._words)}letters, unlike the examples"


def _symbols(cell: str) -> list[str]:
    """Those that reading a number passes over, and that may change its meaning, as in `<5` and `€5`."""
    return [mark for mark in LEADING_SIGN.sub("", cell) if mark in SCALES or category(mark).startswith("S")]


def _is_a_currency(symbol: str) -> bool:
    return category(symbol) == "Sc" and symbol not in SCALES


def _unread(cell: str) -> list[str]:
    """What a parser passes over, with every number as `0`."""
    return ["0" if part.isdecimal() else part for part in passed_over(cell)]


def _readers_of(marked: Term) -> list[Term]:
    """The calls that take an input apart. A step with no other argument, such as `lower`, is passed over."""

    def readers(term: Term) -> Iterator[Term]:
        head, arguments = spine(term.body if isinstance(term, Lambda) else term)
        if len(arguments) > 1 and any(map(is_the_cell, arguments)):
            yield apply(head, arguments)
        for inner in (*arguments, *[head] * isinstance(head, Lambda)):
            yield from readers(inner)

    def is_the_cell(term: Term) -> bool:
        return term == CELL or (
            isinstance(term, Apply) and type(term.function) is Name and is_the_cell(term.argument)
        )

    return list(readers(marked))


def _constants_in_all(calls: Sequence[Term]) -> set[Literal]:
    each = [{part for part in subterms(call) if isinstance(part, Literal)} for call in calls]
    return set.intersection(*each) if each else set()


def _marked(program: Term, at: int) -> Term:
    """Its body, with CELL for one of the inputs."""
    body, arity = without_lambdas(program)
    return replace_leaves(body, lambda leaf, depth: CELL if leaf == Var(arity - 1 - at + depth) else leaf)


def _parsers_of(marked: Term) -> set[str]:
    """The primitives that read an input as a number or a date, if nothing else reads it."""
    calls = (part for part in subterms(marked) if isinstance(part, Apply))
    readers = [spine(call)[0] for call in calls if call.argument == CELL]
    names = {reader.name if isinstance(reader, Name) else "" for reader in readers}
    return names if names <= PARSERS else set()


def _is_a_mark(text: str) -> bool:
    return bool(text.strip()) and not _letters(text)


def _digit_groups(text: str) -> tuple[int, ...]:
    return tuple(map(len, DIGITS.findall(text)))


def _years(text: str) -> int:
    return sum(len(digits) == 4 and digits[:2] in ("19", "20") for digits in DIGITS.findall(text))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _on_new_inputs(result: Result) -> float:
    """That inputs recur says nothing for one that is new. A lookup fails on that by itself."""
    if result.confidence is None:  # it does not fit, or was stored without one
        return float(result.status == "solved" and not result.memorised)
    evidence = result.evidence or {}
    repeats = 0 if evidence.get("is_lookup") else min(evidence.get("recurrence", 0), 0.99)
    return float(max(result.confidence - repeats, 0) / (1 - repeats))
