"""What learning takes from results: each task's programs, free of the grammar that they were found in."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from synth.language.combinators import to_combinators
from synth.language.errors import SynthError, located
from synth.language.grammar import Grammar
from synth.language.task import Task
from synth.language.terms import Name, Term, replace_names
from synth.library.fingerprints import fingerprint
from synth.solving.catalog import Catalog
from synth.solving.examiner import Examiner
from synth.solving.result import Result


class Lesson(NamedTuple):
    task: Task
    programs: dict[Term, float]  # with their likelihoods

    @property
    def solutions(self) -> list[Term]:
        return [program for program, likelihood in self.programs.items() if likelihood == 1]


def lessons_from(results: Iterable[Result], grammar: Grammar, catalog: Catalog) -> list[Lesson]:
    """One for each distinct task, in the order met. The tests have no part in them."""
    lessons: dict[str, Lesson] = {}
    for result in results:
        if (task := result.task) is not None:
            task = _without_slips(task, result, catalog) if result.given_up else task
            lesson = lessons.setdefault(fingerprint(task), Lesson(task, {}))
            with located(task.place, f"the result for `{result.name}`"):
                lesson.programs.update(programs_of(result, grammar, catalog))
    return list(lessons.values())


def _without_slips(task: Task, result: Result, catalog: Catalog) -> Task:
    own = catalog.of_result(result)
    examiner = Examiner.plain(task, own)
    return examiner.without(
        examiner.failures(own.read_program(result.program or ""), len(task.examples))
    ).task


def programs_of(result: Result, grammar: Grammar, catalog: Catalog) -> Iterator[tuple[Term, float]]:
    """A result's programs in the words of a grammar. Definitions that it lacks are written out."""
    assert result.task is not None
    own = catalog.of_result(result)
    programs = [own.read_program(candidate.program, result.task.type) for candidate in result.frontier]
    # The user may have renamed an entry, or given its name to another, so names alone prove nothing.
    name_of = {(entry.meaning, entry.body): entry.name for entry in grammar.entries.values()}
    words: dict[str, Term] = {}
    for entry in own.needed_by(programs):
        body = entry.body and replace_names(entry.body, words)
        if (entry.meaning, body) in name_of:
            words[entry.name] = Name(name_of[entry.meaning, body])
        elif body is not None:
            words[entry.name] = body
        else:
            raise SynthError(f"it uses `{entry.name}`, which the grammar `{grammar.name}` lacks")
    for program, candidate in zip(programs, result.frontier, strict=True):
        if result.memorised:
            return  # a list of the examples teaches nothing
        translated = replace_names(program, words)
        yield (translated if grammar.lambdas else to_combinators(translated)), candidate.likelihood
