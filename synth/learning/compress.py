"""Compression: from tasks and their programs to new entries and new weights."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from synth.base.task import Task
from synth.base.terms import Term, eta_reduce, names, normalise, replace_names
from synth.language.grammar import Entry, Grammar
from synth.learning.draft import Draft, Weighted, posterior_programs
from synth.learning.inventing import add_abstractions
from synth.learning.lessons import Lesson
from synth.learning.method import Method
from synth.learning.rewriter import Rewriter
from synth.learning.sharing import with_lets
from synth.learning.task_entries import add_solved_tasks
from synth.learning.weights import fit_weights
from synth.solving.conclusion import readable


class Start(NamedTuple):
    """The grammar to grow, and what earlier compression and its user have done to it."""

    grammar: Grammar  # with its weights as they were before any fitting
    learned: frozenset[str] = frozenset()  # entries that compression added
    pinned: frozenset[str] = frozenset()  # entries whose weights the user chose
    refused: frozenset[str] = frozenset()  # fingerprints of what was added once, and must not be again
    task_entries: int = 0


class Addition(NamedTuple):
    entry: Entry
    task: Task | None  # the one that it solves; None for an abstraction
    uses: int
    bits_saved: float


class Growth(NamedTuple):
    additions: list[Addition]  # each after those that it uses
    weights: dict[str, float]


def compress(start: Start, lessons: Sequence[Lesson], method: Method) -> Growth:
    """A lesson whose task is solved by an entry gains that entry as a program."""
    draft = Draft(start.grammar)
    if method.max_task_entries:
        add_solved_tasks(draft, lessons, method.max_task_entries - start.task_entries, start.refused)
    programs = list(posterior_programs(lessons, Rewriter(draft.grammar()), method.as_in_paper))
    add_abstractions(draft, programs, [lesson.task for lesson in lessons], method, start.refused)

    grammar = draft.grammar()
    rewriter = Rewriter(grammar)
    # The library is data too: it holds what is left of the tasks that were compressed before.
    library = [entry for entry in grammar.entries.values() if entry.name in {*start.learned, *draft.entries}]
    corpus = [Weighted(_body(entry, grammar), entry.type, 1.0, entry.name) for entry in library]
    corpus += (
        item._replace(term=rewriter.cheapest(item.term, item.type)[1])
        for item in posterior_programs(lessons, rewriter, method.as_in_paper)
    )
    choices = [(choice, i.weight) for i in corpus for choice in rewriter.costs.choices(i.term, i.type)]
    weights = fit_weights(grammar, choices, method.pseudocount, start.pinned)

    rewriter = Rewriter(grammar.reweighted(weights))
    additions = [
        _addition(replace(entry, body=_body(entry, grammar)), draft.tasks.get(entry.name), corpus, rewriter)
        for entry in library
        if entry.name in draft.entries
    ]
    return Growth(additions, weights)


def _body(entry: Entry, grammar: Grammar) -> Term:
    assert entry.body is not None
    return with_lets(eta_reduce(entry.body), grammar) if grammar.lambdas else entry.body


def _addition(entry: Entry, task: Task | None, corpus: Sequence[Weighted], rewriter: Rewriter) -> Addition:
    """How often the entry is used, and how much longer its users would be with it written out."""
    assert entry.body is not None
    shown = replace(entry, body=readable(entry.body, entry.type, rewriter.grammar))
    uses = saved = 0.0
    for item in corpus:
        if times := names(item.term).count(entry.name):
            without = replace_names(item.term, {entry.name: entry.body})
            without = eta_reduce(normalise(without)) if rewriter.grammar.lambdas else without
            uses += item.weight * times
            longer_by = rewriter.bits(without, item.type) - rewriter.costs.bits(item.term, item.type)
            saved += item.weight * longer_by
    return Addition(shown, task, max(1, round(uses)), round(saved, 1))
