"""Other programs that fit. Deduction keeps one way to each value, so it runs again without each choice."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice

from synth.base.tactics import Request
from synth.base.terms import Term, spine, subterms
from synth.domains.dates.operators import in_the_other_order
from synth.domains.everyday.deducer import part_for, programs_for
from synth.domains.everyday.numerals import written_numbers
from synth.domains.everyday.parts import JSON, Choice, Scope, choice_of
from synth.domains.strings.values import STR

CHOOSING = ("get", "item", "index", "precedes", "equal", "contains", "startsWith", "endsWith", "member")
MOST_CHOICES, MOST_TICKS = 12, 800  # the ticks are for each choice


class Fruitless(Exception):
    """Mostly there is no other way, and showing that would take long."""


def rivals_of(request: Request, answer: Term) -> Iterator[Term]:
    if (reordered := in_the_other_order(answer)) != answer:  # no example may have a date in digits
        yield reordered
    if JSON not in request.input_types:  # so enumeration may have found the answer
        with suppress(Fruitless):
            yield from _as_numbers(_brief(request))
            yield from programs_for(_brief(request))
    for avoided in islice(_choices(answer), MOST_CHOICES):
        with suppress(Fruitless):
            yield from programs_for(_brief(request), avoided)


def _as_numbers(request: Request) -> Iterator[Term]:
    """An amount that was cut out of a text may be meant to be read as a number, and written anew."""
    if request.output_type == STR and STR in request.input_types:
        scope = Scope.of(request, part_for)
        for part in written_numbers(scope, request.outputs):
            if list(part.values) == list(request.outputs):
                yield scope.closed(part.term)


def _choices(program: Term) -> Iterator[Choice]:
    calls = (spine(part) for part in subterms(program))
    found = (
        choice_of(getattr(head, "name", ""), arguments) for head, arguments in calls if len(arguments) == 2
    )
    return (choice for choice in dict.fromkeys(found) if choice.name in CHOOSING and choice.constants)


def _brief(request: Request) -> Request:
    ticks = count()

    def tick() -> None:
        request.tick()
        if next(ticks) > MOST_TICKS:
            raise Fruitless

    return request._replace(tick=tick)
