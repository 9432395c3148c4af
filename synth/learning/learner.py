"""The steps of the learning loop, on one set of tasks and one grammar file."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Protocol, runtime_checkable

from synth.base.errors import SynthError, located
from synth.base.files import read_text
from synth.base.locking import OnWait, locked
from synth.base.task import Task
from synth.base.terms import Name
from synth.base.writing import check_writable, kept_as
from synth.language.grammar import Grammar
from synth.learning.compress import compress
from synth.learning.fingerprints import fingerprint
from synth.learning.grammar_file import GrammarFile
from synth.learning.lessons import Lesson, belief_in, lessons_from, without_slips
from synth.learning.method import Method
from synth.learning.probation import with_probation
from synth.learning.retiring import Standing, without_refuted
from synth.learning.rewriter import Rewriter
from synth.search.guide import Guide
from synth.search.outcome import Outcome
from synth.solving.batch import solve_all
from synth.solving.catalog import learned_path
from synth.solving.cluster import Cluster
from synth.solving.conclusion import conclude, ranked, readable, stop_of
from synth.solving.confidence.evidence import Support
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.result import Result, better_of
from synth.solving.solve import Update
from synth.solving.strategy import Settings
from synth.solving.verifier import Verifier

EFFORT_IF_SOLVED, MOST_EFFORT = 0.5, 4.0  # as shares of the limits. A round never gets more in all


@runtime_checkable
class Trainable(Protocol):
    def for_learning(self, output: Path) -> Guide: ...

    def trained(
        self, grammar: Grammar, lessons: Sequence[Lesson], beside: Path, seed: int, jobs: int
    ) -> Guide:
        """A guide for this grammar, whose model is saved beside the grammar's file."""


@dataclass
class Learner:
    tasks: Sequence[Task]
    held_out: Sequence[Task]
    file: GrammarFile
    settings: Settings
    method: Method
    jobs: int
    found: str  # the file's text before any entry was retired
    written: str  # what the output held when this run last read or wrote it; empty if it has done neither
    warnings: Sequence[str]
    cluster: Cluster | None = None
    on_update: Callable[[int, Update], None] = lambda index, update: None
    on_result: Callable[[int], None] = lambda index: None
    _trained: tuple[object, Guide | None] = (None, None)

    def explore(
        self, text: str, earlier: Sequence[Result], own_entries: Mapping[str, str], done: Container[int]
    ) -> Iterator[tuple[int, Result]]:
        """A solved task is searched again without its own entry, for a shorter way through the others.

        It gets less effort than at first. The open tasks get what is saved, and the entries on probation.
        """
        grammar, settings = self.grammar(text), self._guided(text, earlier)
        solved = [at for at, result in enumerate(earlier) if belief_in(result) == 1 and not settings.beam]
        unsolved = [at for at in range(len(self.tasks)) if at not in solved]
        if unsolved:
            effort = min(MOST_EFFORT, (len(self.tasks) - EFFORT_IF_SOLVED * len(solved)) / len(unsolved))
            wider = grammar
            if solved and self.method.max_abstractions and not self.method.as_in_paper:
                wider = with_probation(grammar, lessons_from(earlier, grammar, self.file.catalog))
            waiting = [at for at in unsolved if at not in done]
            yield from self._search(waiting, wider, own_entries, _scaled(settings, effort))
        waiting = [at for at in solved if at not in done]
        yield from self._search(waiting, grammar, own_entries, _scaled(settings, EFFORT_IF_SOLVED))

    def compress(
        self, start_text: str, earlier: Sequence[Result], explored: Mapping[int, Result]
    ) -> tuple[str, dict[str, str], list[Result]]:
        """The new grammar's text, each solved task's entry in it, and each task's best result.

        From the start each time, so that an early entry which a better one has replaced does not stay.
        """
        file = self.file.with_text(start_text)
        start = file.start()
        latest = [explored[index] for index in range(len(self.tasks))]
        tasks = [*self.tasks[: len(earlier)], *self.tasks]
        lessons = lessons_from([*earlier, *latest], start.grammar, file.catalog, tasks)
        growth = compress(start, lessons, self.method)
        file = file.grown(growth)
        grammar, own = file.grammar(), {fingerprint(a.task): a.entry.name for a in growth.additions if a.task}
        by_task = {fingerprint(lesson.task): lesson for lesson in lessons}
        results = []
        for index, (task, new) in enumerate(zip(self.tasks, latest, strict=True)):
            search = better_of(earlier[index], new) if earlier else new
            key = fingerprint(without_slips(search, file.catalog))
            results.append(self._restated(task, by_task[key], grammar, own.get(key), search))
        return file.text, own, results

    def solve_held_out(self, text: str, earlier: Sequence[Result]) -> list[Result]:
        grammar, settings = self.grammar(text), self._guided(text, earlier)
        return [r for _, r in sorted(self._solve(self.held_out, lambda task: (task, grammar), settings))]

    def grammar(self, text: str) -> Grammar:
        grammar = self.file.with_text(text).grammar()
        return grammar.reweighted(dict.fromkeys(self.file.shunned & grammar.entries.keys(), 0.0))

    def save(self, text: str, start_text: str) -> str | None:
        """Write the grammar. Any text in its way but our own is kept, and where is returned for the user."""
        backup = self.file.with_text(text).save(self.written, start_text)
        self.written = text
        return kept_as(self.file.path, backup) if backup else None

    def _restated(
        self, task: Task, lesson: Lesson, grammar: Grammar, own: str | None, search: Result
    ) -> Result:
        """A task's best programs in the new grammar. If it is an entry, that entry's body comes first."""
        if own is None and (search.memorised or search.status == "unsure"):  # it stands as search left it
            return search
        later = list(grammar.entries)[list(grammar.entries).index(own) :] if own else []
        rewriter = Rewriter(grammar.reweighted(dict.fromkeys(later, 0.0)))
        rewritten = (rewriter.rewritten(program, task.type) for program in lesson.programs)
        programs = [rewriter.cheapest(program, task.type)[1] for program in rewritten]
        if own is not None:
            programs.insert(0, grammar.entries[own].body or Name(own))
        verifier = Verifier.plain(task, grammar)
        scored = verifier.scored(readable(p, task.type, grammar, self.settings.combinators) for p in programs)
        first = scored[:1] if own else ranked(scored)[:1]
        rest = sorted((s for s in scored if s not in first), key=lambda s: -s.log_posterior)
        reason = None if search.fits else (search.message or "").split("\n")[0]
        outcome = Outcome(stop_of(search), [], search.candidates, search.seconds, reason=reason)
        frontier = verifier.confirmed([*first, *rest])[: self.settings.programs_kept]
        contradiction, evidence = verifier.contradiction()[0], None
        if search.status != "solved" and frontier and frontier[0].fits:
            support = Support(verifier)
            evidence = support.with_tests(support.evidence(frontier[0].program, frontier[0].bits))
        result = conclude(verifier, outcome, frontier, contradiction, evidence, self.settings.min_confidence)
        if search.status == result.status == "solved":  # a shorter way to write it is no reason to believe it
            result = replace(result, confidence=search.confidence, evidence=search.evidence)
        return replace(result, guide=search.guide)

    def _guided(self, text: str, results: Sequence[Result]) -> Settings:
        """With any guide trained on the grammar and the solutions so far."""
        guide, settings = self.settings.guide, self.settings
        if not (results and isinstance(guide, Trainable)) or settings.beam:
            return settings
        if self._trained[0] != (known := (text, [(result.program, result.status) for result in results])):
            grammar = self.grammar(text)
            lessons = lessons_from(results, grammar, self.file.catalog)
            self._trained = known, guide.trained(grammar, lessons, self.file.path, settings.seed, self.jobs)
        return replace(settings, guide=self._trained[1])

    def _search(
        self, positions: Sequence[int], grammar: Grammar, own_entries: Mapping[str, str], settings: Settings
    ) -> Iterator[tuple[int, Result]]:
        def settle(task: Task) -> tuple[Task, Grammar]:
            own = own_entries.get(fingerprint(task))
            return task, grammar if own is None else grammar.reweighted({own: 0.0})

        for at, result in self._solve([self.tasks[position] for position in positions], settle, settings):
            yield positions[at], result

    def _solve(
        self, tasks: Sequence[Task], settle: Callable[[Task], tuple[Task, Grammar]], settings: Settings
    ) -> Iterator[tuple[int, Result]]:
        if self.cluster:
            results = self.cluster.solve_all(tasks, settle, settings)
        else:
            results = solve_all(tasks, settle, settings, self.jobs, self.on_update)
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


def _scaled(settings: Settings, effort: float) -> Settings:
    timeout, budget = settings.limits.timeout, settings.limits.budget
    limits = replace(
        settings.limits, timeout=timeout and timeout * effort, budget=budget and ceil(budget * effort)
    )
    return replace(settings, limits=limits)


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
        cause = "a SyGuS problem keeps to its own grammar, so learning cannot help it"
        raise SynthError(cause, fixed[0].place)
    settled = [choice.settle(task) for task in tasks]
    references = list(dict.fromkeys(task.grammar or "" for task, _ in settled))
    if len(references) != 1:
        listed = ", ".join(references)
        raise SynthError(f"the tasks use several grammars ({listed}); choose one with --grammar")
    settings.check(*settled[0])
    tasks, path = [task for task, _ in settled], output or learned_path(references[0])
    held_out = [replace(task, grammar=references[0]) for task in held_out]
    check_writable(path)
    if isinstance(settings.guide, Trainable):
        settings = replace(settings, guide=settings.guide.for_learning(path))
    with locked(path, on_wait):
        grammar = choice.shared(tasks[0])  # another run may have made the learned file meanwhile
        declared = found = GrammarFile.growing_from(grammar, path, choice.catalog)
        for declarations, task in {task.declarations: task for task in tasks}.items():
            with located(task.place, f"the task `{task.name}`"):
                declared = declared.declaring(declarations)
        file, warnings = without_refuted(declared, [Standing(task) for task in tasks], settings.limits)
        method = method.suited_to(grammar, beam=settings.beam is not None)
        learned_from = set(map(fingerprint, tasks))
        if both := ", ".join(task.name for task in held_out if fingerprint(task) in learned_from):
            warnings.append(f"not truly held out, since they are also among the tasks to learn from: {both}")
        written = found.text if path.is_file() and read_text(path) == found.text else ""
        yield Learner(tasks, held_out, file, settings, method, jobs, found.text, written, warnings)
