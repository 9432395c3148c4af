"""The learning loop: explore, compress, repeat."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from synth.base.errors import SynthError
from synth.base.files import read_text
from synth.base.locking import OnWait, locked
from synth.base.task import Task
from synth.base.writing import check_writable, kept_as
from synth.language.grammar import Grammar
from synth.language.terms import Name
from synth.learning.compress import Growth, compress
from synth.learning.expressing import Speaker
from synth.learning.fingerprints import fingerprint
from synth.learning.grammar_file import GrammarFile
from synth.learning.lessons import Lesson, lessons_from
from synth.learning.method import Method
from synth.learning.retiring import Evidence, without_refuted
from synth.search.limits import Stop
from synth.search.outcome import Outcome
from synth.solving.batch import solve_all
from synth.solving.catalog import GrammarChoice, learned_path
from synth.solving.conclusion import conclude, ranked, readable
from synth.solving.result import Result
from synth.solving.solve import Update
from synth.solving.strategy import Settings
from synth.solving.verifier import Verifier

if TYPE_CHECKING:
    from synth.solving.cluster import Cluster


class Round(NamedTuple):
    number: int  # 0 stands for the starting grammar, and is there only to score held-out tasks
    fit: int  # tasks whose examples are all passed
    right: int  # those whose tests are passed too
    entries: int
    held_out_right: int
    held_out_candidates: int
    seconds: float


@dataclass
class State:
    """All that the next round depends on."""

    start: str  # the text of the grammar that every round compresses from
    text: str  # the grammar so far
    written: str  # what the output held when this run last read or wrote it; empty if it has done neither
    rounds: list[Round] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)  # each task's best so far
    held_out: list[Result] = field(default_factory=list)
    own_entries: dict[str, str] = field(default_factory=dict)  # by the fingerprint of the task
    explored: dict[int, Result] = field(default_factory=dict)  # in the round under way, by position
    settled: bool = False  # the last round solved every task and changed nothing

    @property
    def rounds_done(self) -> int:
        return self.rounds[-1].number if self.rounds else 0

    @property
    def is_unsaved(self) -> bool:
        return bool(self.rounds_done) and self.written != self.text

    def advance(self, **changes: object) -> None:
        """In one step, so that Ctrl-C cannot leave half of a round recorded."""
        vars(self).update(changes)

    def best_so_far(self) -> list[Result]:
        """The last round's results, with what the round under way has added to them."""
        best = dict(enumerate(self.results))
        best |= {i: new for i, new in self.explored.items() if i not in best or new.fits > best[i].fits}
        return [best[index] for index in sorted(best)]


@dataclass
class Learner:
    tasks: Sequence[Task]
    held_out: Sequence[Task]
    file: GrammarFile
    settings: Settings
    method: Method
    jobs: int
    found: str  # the file's text before any entry was retired
    notes: Sequence[str]
    cluster: "Cluster | None" = None
    on_update: Callable[[int, Update], None] = lambda index, update: None
    on_result: Callable[[int], None] = lambda index: None
    on_explored: Callable[[], None] = lambda: None  # the state has one more result

    def first_state(self) -> State:
        is_there = self.file.path.is_file() and read_text(self.file.path) == self.found
        return State(self.file.text, self.file.text, self.found if is_there else "")

    def save(self, state: State) -> str | None:
        """Write the grammar. Any text in its way but our own is kept, and where is returned for the user."""
        if not state.rounds_done:
            return None
        backup = self.file.with_text(state.text).save(state.written, state.start)
        state.written = state.text
        return kept_as(self.file.path, backup) if backup else None

    def rounds(self, state: State, last: int) -> Iterator[Round]:
        """Bring the state up to each round in turn. It can be saved at any moment."""
        if self.held_out and not state.rounds:
            began = time.monotonic()
            yield self._record(state, 0, began, held_out=self._score_held_out(self._grammar(state.text)))
        while state.rounds_done < last and not state.settled:
            began = time.monotonic()
            self._explore(state)
            text, growth, results = self._compress(state)
            held_out = self._score_held_out(self._grammar(text))
            yield self._record(
                state,
                state.rounds_done + 1,
                began,
                settled=text == state.text and all(result.fits for result in results),
                text=text,
                results=results,
                held_out=held_out,
                explored={},
                own_entries=_own_entries(growth),
            )

    def warnings(self) -> Iterator[str]:
        yield from self.notes
        learned_from = {fingerprint(task) for task in self.tasks}
        if both := [task.name for task in self.held_out if fingerprint(task) in learned_from]:
            yield f"not truly held out, since they are also among the tasks to learn from: {', '.join(both)}"

    def _explore(self, state: State) -> None:
        """A solved task is searched again without its own entry, for a shorter way through the others."""
        grammar = self._grammar(state.text)

        def settle(task: Task) -> tuple[Task, Grammar]:
            own = state.own_entries.get(fingerprint(task))
            return task, grammar if own is None else grammar.reweighted({own: 0.0})

        waiting = [index for index in range(len(self.tasks)) if index not in state.explored]
        for position, result in self._solve([self.tasks[index] for index in waiting], settle):
            state.explored[waiting[position]] = result
            self.on_explored()

    def _compress(self, state: State) -> tuple[str, Growth, list[Result]]:
        """From the start each time, so that an early entry which a better one has replaced does not stay."""
        file = self.file.with_text(state.start)
        start = file.start()
        explored = [state.explored[index] for index in range(len(self.tasks))]
        tasks = [*self.tasks[: len(state.results)], *self.tasks]
        lessons = lessons_from([*state.results, *explored], start.grammar, file.catalog, tasks)
        growth = compress(start, lessons, self.method)
        file = file.grown(growth)
        grammar, own = file.grammar(), _own_entries(growth)
        by_task = {fingerprint(lesson.task): lesson for lesson in lessons}
        results = []
        for index, (task, latest) in enumerate(zip(self.tasks, explored, strict=True)):
            assert latest.task is not None
            key, earlier = fingerprint(latest.task), state.results[index : index + 1]
            search = next((result for result in earlier if result.fits), latest)
            results.append(self._restated(task, by_task[key], grammar, own.get(key), search))
        return file.text, growth, results

    def _restated(
        self, task: Task, lesson: Lesson, grammar: Grammar, own: str | None, search: Result
    ) -> Result:
        """A task's best programs in the new grammar. If it is an entry, that entry's body comes first."""
        later = list(grammar.entries)[list(grammar.entries).index(own) :] if own else []
        speaker = Speaker(grammar.reweighted(dict.fromkeys(later, 0.0)))
        programs = [speaker.cheapest(speaker.rewritten(p, task.type), task.type)[1] for p in lesson.programs]
        if own is not None:
            programs.insert(0, grammar.entries[own].body or Name(own))
        verifier = Verifier.plain(task, grammar)
        scored = verifier.scored(readable(p, task.type, grammar, self.settings.combinators) for p in programs)
        first = scored[:1] if own else ranked(scored)[:1]
        rest = sorted((s for s in scored if s not in first), key=lambda s: -s.log_posterior)
        stop = Stop.SOLVED if search.status not in [stop.value for stop in Stop] else Stop(search.status)
        reason = None if search.fits else (search.message or "").split("\n")[0]
        outcome = Outcome(stop, [], search.candidates, search.seconds, reason=reason)
        frontier = verifier.confirmed([*first, *rest])[: self.settings.programs_kept]
        return replace(conclude(verifier, outcome, frontier, verifier.contradiction()[0]), guide=search.guide)

    def _score_held_out(self, grammar: Grammar) -> list[Result]:
        return [result for _, result in sorted(self._solve(self.held_out, lambda task: (task, grammar)))]

    def _solve(
        self, tasks: Sequence[Task], settle: Callable[[Task], tuple[Task, Grammar]]
    ) -> Iterator[tuple[int, Result]]:
        if self.cluster:
            results = self.cluster.solve_all(tasks, settle, self.settings)
        else:
            results = solve_all(tasks, settle, self.settings, self.jobs, self.on_update)
        errors = []
        with closing(results):
            for index, result in results:
                self.on_result(index)
                if result.status == "error":  # the other tasks go on, and what they find is kept
                    errors.append(f"`{result.name}`: {result.message}")
                else:
                    yield index, result
        if errors:
            raise SynthError(errors[0])

    def _grammar(self, text: str) -> Grammar:
        grammar = self.file.with_text(text).grammar()
        return grammar.reweighted(dict.fromkeys(self.file.shunned & grammar.entries.keys(), 0.0))

    def _record(self, state: State, number: int, began: float, **changes: Any) -> Round:
        after = replace(state, **changes)
        row = Round(
            number,
            sum(result.fits for result in after.results),
            sum(result.status == "solved" for result in after.results),
            len(self._grammar(after.text).entries) - len(self._grammar(after.start).entries),
            sum(result.status == "solved" for result in after.held_out),
            sum(result.candidates for result in after.held_out),
            round(time.monotonic() - began, 2),
        )
        state.advance(rounds=[*state.rounds, row], **changes)
        return row


@contextmanager
def learning(
    tasks: Sequence[Task],
    held_out: Sequence[Task],
    choice: GrammarChoice,
    output: Path | None,
    settings: Settings,
    method: Method,
    jobs: int,
    on_wait: OnWait = lambda _: None,
) -> Iterator[Learner]:
    """A learner that has its output to itself, since every round rewrites the text that it began with."""
    if fixed := [task for task in (*tasks, *held_out) if task.syntax is not None]:
        raise SynthError(
            "a SyGuS problem keeps to its own grammar, so learning cannot help it", fixed[0].place
        )
    settled = [choice.settle(task) for task in tasks]
    references = list(dict.fromkeys(task.grammar or "" for task, _ in settled))
    if len(references) != 1:
        raise SynthError(
            f"the tasks use several grammars ({', '.join(references)}); choose one with --grammar"
        )
    settings.check(*settled[0])
    tasks, path = [task for task, _ in settled], output or learned_path(references[0])
    held_out = [replace(task, grammar=references[0]) for task in held_out]
    check_writable(path)
    with locked(path, on_wait):
        grammar = choice.settle(tasks[0])[1]  # another run may have made the learned file meanwhile
        found = GrammarFile.growing_from(grammar, path, choice.catalog)
        file, notes = without_refuted(found, [Evidence(task) for task in tasks])
        method = method.suited_to(grammar, beam=settings.beam is not None)
        yield Learner(tasks, held_out, file, settings, method, jobs, found.text, notes)


def _own_entries(growth: Growth) -> dict[str, str]:
    return {fingerprint(addition.task): addition.entry.name for addition in growth.additions if addition.task}
