"""What learning takes from results: each task's programs, free of the grammar that they were found in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from synth.base.constructs import is_construct
from synth.base.errors import SynthError, located
from synth.base.task import Task
from synth.base.terms import Apply, Name, Term, in_lambdas, normalise, replace_names, with_parameters
from synth.language.combinators import to_combinators
from synth.language.grammar import Grammar
from synth.learning.fingerprints import fingerprint
from synth.solving.catalog import Catalog
from synth.solving.confidence.calibration import LIKELY
from synth.solving.confidence.lookups import leaves_of
from synth.solving.dependencies import grammar_of
from synth.solving.result import Result
from synth.solving.verifier import Verifier

LEAST_SOLVED = 3  # examples


@dataclass
class Lesson:
    task: Task  # any tests that it has can only veto its entry
    programs: dict[Term, float] = field(default_factory=dict)  # with their likelihoods
    trusted: set[Term] = field(
        default_factory=set
    )  # those that may stand for the task; the rest are evidence
    belief: float = 0.0  # in the programs that fit, from 0 to 1
    parts: dict[Term, float] = field(default_factory=dict)  # each with the share of examples that it solves

    @property
    def solutions(self) -> list[Term]:
        return [p for p, likelihood in self.programs.items() if likelihood == 1 and p in self.trusted]


def lessons_from(
    results: Iterable[Result], grammar: Grammar, catalog: Catalog, tasks: Iterable[Task] | None = None
) -> list[Lesson]:
    """One for each distinct task, in the order met. `tasks` has each result's task, with its tests."""
    lessons: dict[str, Lesson] = {}
    whole = iter(tasks or ())
    for result in results:
        original = next(whole, None)
        if result.task is None:
            continue
        task = without_slips(result, catalog)
        lesson = lessons.setdefault(fingerprint(task), Lesson(task))
        with located(task.place, f"the result for `{result.name}`"):
            programs = list(programs_of(result, grammar, catalog))
        lesson.programs.update(programs)
        lesson.belief = max(lesson.belief, belief_in(result))
        if programs and belief_in(result) < 1:
            lesson.parts.update(_solved_parts(programs[0][0], Verifier.plain(task, grammar)))
        if original is not None:
            tests = tuple(dict.fromkeys((*lesson.task.tests, *original.tests)))
            lesson.task = replace(lesson.task, tests=tests)
        if result.status == "unsure" or (result.status == "overfit" and original is None):
            continue
        # Only the answer was run on the tests, and on the examples that the result leaves out.
        only_answer = result.examples > len(result.task.examples) or (result.tests and original is None)
        lesson.trusted.update(program for program, _ in programs[: 1 if only_answer else None])
    return list(lessons.values())


def belief_in(result: Result) -> float:
    """It is 1 for an answer that is likely to be right. The tests have no say in it."""
    untested = result.evidence.get("untested", 1.0) if result.evidence else 1.0
    return min(1.0, float(untested) / LIKELY) if result.fits else 0.0


def _solved_parts(program: Term, verifier: Verifier) -> Iterator[tuple[Term, float]]:
    """The conditions of a doubtful tree of cases may be luck, but a leaf that solves many examples is not."""
    task, inputs = verifier.task, len(verifier.task.input_types)
    leaves = leaves_of(with_parameters(normalise(program), inputs), verifier)
    for leaf in dict.fromkeys(leaves) if leaves[1:] else ():
        solved = verifier.credits(part := in_lambdas(leaf, inputs), task.examples).count(1)
        if isinstance(leaf, Apply) and solved >= LEAST_SOLVED:
            yield part, solved / len(task.examples)


def without_slips(result: Result, catalog: Catalog) -> Task:
    """The result's task, less the examples that were given up."""
    task = result.task
    assert task is not None
    if not (result.given_up or result.plugins):
        return task
    own = grammar_of(result, catalog)
    verifier = Verifier.plain(task, own)  # which reads any values of a plug-in's type
    if not result.given_up:
        return verifier.task
    slips = verifier.failures(own.read_program(result.program or ""), len(task.examples))
    return verifier.without(slips).task


def programs_of(result: Result, grammar: Grammar, catalog: Catalog) -> Iterator[tuple[Term, float]]:
    """A result's programs in the words of a grammar. Definitions that it lacks are written out."""
    assert result.task is not None
    if result.memorised:
        return  # a list of the examples teaches nothing
    own = grammar_of(result, catalog)
    programs = [own.read_program(candidate.program, result.task.type) for candidate in result.frontier]
    # The user may have renamed an entry, or given its name to another, so names alone prove nothing.
    name_of = {(entry.meaning, entry.body): entry.name for entry in grammar.entries.values()}
    words: dict[str, Term] = {}
    for entry in own.needed_by(programs):
        body = entry.body and replace_names(entry.body, words)
        if is_construct(entry.name) and grammar.types.get(entry.name) == entry.type:
            words[entry.name] = Name(entry.name)
        elif (entry.meaning, body) in name_of:
            words[entry.name] = Name(name_of[entry.meaning, body])
        elif body is not None:
            words[entry.name] = body
        else:
            raise SynthError(f"it uses `{entry.name}`, which the grammar `{grammar.name}` lacks")
    for program, candidate in zip(programs, result.frontier, strict=True):
        translated = replace_names(program, words)
        yield (translated if grammar.lambdas else to_combinators(translated)), candidate.likelihood
