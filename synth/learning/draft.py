"""A grammar under construction, and the programs that it has to explain."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from synth.base.task import Task
from synth.base.terms import Term, names
from synth.base.types import Type
from synth.language.grammar import Entry, Grammar
from synth.learning.lessons import Lesson
from synth.learning.rewriter import Rewriter
from synth.search.outcome import CREDIT_POWER


class Weighted(NamedTuple):
    """A program that the library should make short."""

    term: Term
    type: Type
    weight: float
    entry: str | None = None  # the new entry whose body it is


@dataclass
class Draft:
    start: Grammar
    entries: dict[str, Entry] = field(default_factory=dict)  # the new ones; their bodies have no `let`
    tasks: dict[str, Task] = field(default_factory=dict)  # for those that are solved tasks

    def grammar(self, *trial: Entry) -> Grammar:
        new = self.entries | {entry.name: entry for entry in trial}
        needs = {name: [used for used in names(e.body) if used in new] for name, e in new.items() if e.body}
        in_order = {name: new[name] for name in _dependencies_first(needs)}
        return replace(self.start, entries={**self.start.entries, **in_order})

    def bodies(self) -> list[Weighted]:
        return [Weighted(e.body, e.type, 1.0, name) for name, e in self.entries.items() if e.body]


def _dependencies_first(needs: dict[str, list[str]]) -> list[str]:
    """In the order given, but for an entry that an earlier one has come to use."""
    ordered: dict[str, None] = {}

    def place(name: str) -> None:
        if name not in ordered:
            for needed in needs[name]:
                place(needed)
            ordered[name] = None

    for name in needs:
        place(name)
    return list(ordered)


def posterior_programs(
    lessons: Sequence[Lesson], rewriter: Rewriter, as_in_paper: bool
) -> Iterator[Weighted]:
    """Each task's programs, sharing the task's weight in proportion to prior times likelihood.

    In the paper every task weighs 1. Here an unsolved one weighs only its best partial credit, since
    its programs were picked for being near, not for being probable.
    """
    for lesson in lessons:
        type_, programs = lesson.task.type, lesson.programs
        likelihoods = {rewriter.rewritten(p, type_): chance for p, chance in programs.items() if chance}
        bits = {program: rewriter.bits(program, type_) for program in likelihoods}
        odds = {p: chance * 2 ** (min(bits.values()) - bits[p]) for p, chance in likelihoods.items()}
        for program, share in odds.items():
            weight = 1.0 if as_in_paper else max(likelihoods.values()) ** (1 / CREDIT_POWER)
            yield Weighted(program, type_, weight * share / sum(odds.values()))
