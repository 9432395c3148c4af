"""The learning loop: explore, compress, repeat."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from synth.language.errors import SynthError
from synth.language.grammar import Grammar
from synth.language.task import Task
from synth.language.terms import Name
from synth.library.compress import Growth, compress
from synth.library.expressing import Speaker
from synth.library.fingerprints import fingerprint
from synth.library.grammar_file import GrammarFile
from synth.library.lessons import Lesson, lessons_from
from synth.library.method import Method
from synth.search.limits import Stop
from synth.search.outcome import Outcome
from synth.solving.batch import solve_all
from synth.solving.catalog import GrammarChoice, learned_path
from synth.solving.conclusion import conclude, ranked, readable
from synth.solving.examiner import Examiner
from synth.solving.result import Result
from synth.solving.solve import Update
from synth.solving.strategy import Settings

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
    rounds: list[Round] = field(default_factory=list)
    results: list[Result] = field(default_factory=list)  # each task's best so far
    held_out: list[Result] = field(default_factory=list)
    own_entries: dict[str, str] = field(default_factory=dict)  # by the fingerprint of the task
    explored: dict[int, Result] = field(default_factory=dict)  # in the round under way, by position
    settled: bool = False  # the last round solved every task and changed nothing

    @property
    def rounds_done(self) -> int:
        return self.rounds[-1].number if self.rounds else 0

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
    cluster: "Cluster | None" = None
    on_update: Callable[[int, Update], None] = lambda index, update: None
    on_result: Callable[[int], None] = lambda index: None

    def first_state(self) -> State:
        return State(self.file.text, self.file.text)

    def save(self, state: State, on_disk: str) -> str | None:
        """Write the grammar over `on_disk`. Any other text is kept, and where is returned for the user."""
        backup = state.rounds_done and self.file.with_text(state.text).save(on_disk, state.start)
        return f"what was in {self.file.path} is now in {backup}" if backup else None

    def rounds(self, state: State, last: int) -> Iterator[Round]:
        """Bring the state up to each round in turn. It can be saved at any moment."""
        if self.held_out and not state.rounds:
            began = time.monotonic()
            state.held_out = self._score_held_out(self._grammar(state.text))
            yield self._record(state, 0, began)
        while state.rounds_done < last and not state.settled:
            began = time.monotonic()
            self._explore(state)
            text, growth, results = self._compress(state)
            held_out = self._score_held_out(self._grammar(text))
            state.settled = text == state.text and all(result.fits for result in results)
            state.text, state.results, state.held_out, state.explored = text, results, held_out, {}
            state.own_entries = _own_entries(growth)
            yield self._record(state, state.rounds_done + 1, began)

    def warnings(self) -> Iterator[str]:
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

    def _compress(self, state: State) -> tuple[str, Growth, list[Result]]:
        """From the start each time, so that an early entry which a better one has replaced does not stay."""
        file = self.file.with_text(state.start)
        start = file.start()
        explored = [state.explored[index] for index in range(len(self.tasks))]
        lessons = lessons_from([*state.results, *explored], start.grammar, file.catalog)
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
        examiner = Examiner.plain(task, grammar)
        scored = examiner.scored(readable(p, task.type, grammar, self.settings.combinators) for p in programs)
        first = scored[:1] if own else ranked(scored)[:1]
        rest = sorted((s for s in scored if s not in first), key=lambda s: -s.log_posterior)
        stop = Stop.SOLVED if search.status not in [stop.value for stop in Stop] else Stop(search.status)
        reason = None if search.fits else (search.message or "").split("\n")[0]
        outcome = Outcome(stop, [], search.candidates, search.seconds, reason=reason)
        frontier = examiner.confirmed([*first, *rest])[: self.settings.programs_kept]
        return replace(conclude(examiner, outcome, frontier, examiner.contradiction()[0]), guide=search.guide)

    def _score_held_out(self, grammar: Grammar) -> list[Result]:
        return [result for _, result in sorted(self._solve(self.held_out, lambda task: (task, grammar)))]

    def _solve(
        self, tasks: Sequence[Task], settle: Callable[[Task], tuple[Task, Grammar]]
    ) -> Iterator[tuple[int, Result]]:
        results = solve_all(tasks, settle, self.settings, self.jobs, self.on_update, cluster=self.cluster)
        with closing(results):
            for index, result in results:
                if result.status == "error":
                    raise SynthError(f"`{result.name}`: {result.message}")
                self.on_result(index)
                yield index, result

    def _grammar(self, text: str) -> Grammar:
        return self.file.with_text(text).grammar()

    def _record(self, state: State, number: int, began: float) -> Round:
        state.rounds.append(
            Round(
                number,
                sum(result.fits for result in state.results),
                sum(result.status == "solved" for result in state.results),
                len(self._grammar(state.text).entries) - len(self._grammar(state.start).entries),
                sum(result.status == "solved" for result in state.held_out),
                sum(result.candidates for result in state.held_out),
                round(time.monotonic() - began, 2),
            )
        )
        return state.rounds[-1]


def new_learner(
    tasks: Sequence[Task],
    held_out: Sequence[Task],
    choice: GrammarChoice,
    output: Path | None,
    settings: Settings,
    method: Method,
    jobs: int,
) -> Learner:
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
    grammar = settled[0][1]
    settings.check(*settled[0])
    file = GrammarFile.growing_from(grammar, output or learned_path(references[0]), choice.catalog)
    held_out = [replace(task, grammar=references[0]) for task in held_out]
    method = method.suited_to(grammar, beam=settings.beam is not None)
    return Learner([task for task, _ in settled], held_out, file, settings, method, jobs)


def _own_entries(growth: Growth) -> dict[str, str]:
    return {fingerprint(addition.task): addition.entry.name for addition in growth.additions if addition.task}
