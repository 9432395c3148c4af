"""Where a program that reads dates or numbers would have to guess, since no example shows the way."""

import re
from collections.abc import Sequence
from unicodedata import category

from synth.base.task import SAMPLE_SIZE, Example, Failure, Task, spread
from synth.base.terms import Apply, Name, Term, Var, replace_leaves, spine, subterms, without_lambdas
from synth.base.values import ValueType
from synth.domains.builtin import PARSERS, READS_WORDS, passed_over, read_otherwise
from synth.formats.calls import Output, Runnable
from synth.language.evaluator import Evaluator

INPUT = Name("#input")
DIGITS, WORDS = re.compile(r"\d+"), re.compile(r"[^\W\d_]+")
SUFFIXES = re.compile(r"(?<=\d)[^\W\d_]+")
SCALES = "¢￠%‰"
LEADING_SIGN = re.compile(r"(?<![\w)])[+\u2212](?=\W?\.?\d)")


class Spellings:
    """How the examples write an input that is only read as a number or a date."""

    def __init__(self, parsers: set[str], texts: Sequence[str]) -> None:
        self._is_date = parsers <= READS_WORDS
        self._words = {word for text in texts for word in WORDS.findall(text)}
        self._symbols = {symbol for text in texts for symbol in _symbols(text)}
        self._takes_any_currency = sum(map(_is_a_currency, self._symbols)) > 1
        beside = [_unread(text) for text in texts] if parsers & READS_WORDS else []
        self._beside = {part for parts in beside for part in parts}
        self._is_in_prose = any(len(parts) > 1 for parts in beside) or len(self._beside - {"0"}) > 1
        self._most_years = max([1, *map(_years, texts)])
        is_terse = all(len(WORDS.findall(text)) < 2 for text in texts)
        self._units = WORDS if is_terse or len(self._words) < len(texts) else SUFFIXES  # in prose, words vary

    def misreading(self, text: str) -> str | None:
        """A parser would read only one date of a range, and take `1.5k` for 1.5."""
        if self._is_date:
            if _years(text) > self._most_years:
                return "seems to have two dates"
            is_usual = self._is_in_prose or self._beside.issuperset(_unread(text))
            return None if is_usual else "has more than a date, unlike the examples"
        for symbol in _symbols(text):
            if symbol not in self._symbols and not (self._takes_any_currency and _is_a_currency(symbol)):
                return f"has `{symbol}`, which no example has"
        if self._words.issuperset(self._units.findall(text.casefold())):
            return None
        return f"has {'other ' * bool(self._words)}letters, unlike the examples"


class Guesses:
    """Finds the calls of a program whose output would rest on a guess at how their text is to be read."""

    def __init__(self, runnable: Runnable, task: Task) -> None:
        examples = runnable.semantics.loaded(task).examples
        self._evaluator, self._other = Evaluator(runnable.semantics), other_reading(runnable, examples)
        self._known = {example.inputs for example in examples}
        kinds = (runnable.semantics[type_] for type_ in task.input_types)
        each = (spellings_of(runnable.program, at, kind, examples) for at, kind in enumerate(kinds))
        self._spellings = [(at, spellings) for at, spellings in enumerate(each) if spellings]

    def in_call(self, call: Example, output: Output) -> str | None:
        for at, spellings in self._spellings:
            if (cause := spellings.misreading(text := call.inputs[at])) and call.inputs not in self._known:
                return f"`{text}` {cause}"
        if self._other is None:
            return None
        theirs = self._evaluator.run(self._other, call.inputs)
        if theirs == output.value or isinstance(theirs, Failure):
            return None
        either = " or ".join(output.kind.brief(value, ()) for value in (output.value, theirs))
        return f"no example shows whether the day or the month comes first, so this may give {either}"


def other_reading(runnable: Runnable, examples: Sequence[Example]) -> Term | None:
    """The program with days and months in the other order, unless an example rules that out."""
    if (other := read_otherwise(program := runnable.program)) == program:
        return None
    ours, theirs = (
        Evaluator(runnable.semantics),
        Evaluator(runnable.semantics),
    )  # each keeps one program ready
    is_open = all(theirs.run(other, e.inputs) == ours.run(program, e.inputs) for e in examples)
    return other if is_open else None


def spellings_of(program: Term, at: int, kind: ValueType, examples: Sequence[Example]) -> Spellings | None:
    """None unless parsers read that input, and nothing else does."""
    calls = (part for part in subterms(marked(program, at)) if isinstance(part, Apply))
    readers = [spine(call)[0] for call in calls if call.argument == INPUT]
    parsers = {reader.name if isinstance(reader, Name) else "" for reader in readers}
    if not (parsers and parsers <= PARSERS):
        return None
    texts = [kind.render(example.inputs[at], ()).casefold() for example in spread(examples, SAMPLE_SIZE)]
    return Spellings(parsers, texts)


def marked(program: Term, at: int) -> Term:
    """Its body, with INPUT for one of the inputs."""
    body, arity = without_lambdas(program)
    return replace_leaves(body, lambda leaf, depth: INPUT if leaf == Var(arity - 1 - at + depth) else leaf)


def _symbols(text: str) -> list[str]:
    """Those that reading a number passes over, and that may change its meaning, as in `<5` and `€5`."""
    return [mark for mark in LEADING_SIGN.sub("", text) if mark in SCALES or category(mark).startswith("S")]


def _is_a_currency(symbol: str) -> bool:
    return category(symbol) == "Sc" and symbol not in SCALES


def _unread(text: str) -> list[str]:
    """What a parser passes over, with every number as `0`."""
    return ["0" if part.isdecimal() else part for part in passed_over(text)]


def _years(text: str) -> int:
    return sum(len(digits) == 4 and digits[:2] in ("19", "20") for digits in DIGITS.findall(text))
