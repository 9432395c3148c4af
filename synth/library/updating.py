"""Compressing results into grammar files: which grammar they belong to, and which file grows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from synth.language.errors import SynthError
from synth.language.files import read_text
from synth.library.compress import Addition, Start, compress
from synth.library.fingerprints import fingerprint
from synth.library.grammar_file import GrammarFile
from synth.library.lessons import lessons_from, programs_of
from synth.library.method import Method
from synth.library.naming import new_name
from synth.solving.catalog import Catalog, learned_path
from synth.solving.result import Result


class Report(NamedTuple):
    path: Path
    tasks: int
    solved: int
    additions: list[Addition]
    changed: bool
    message: str | None  # why there is no new entry
    warnings: list[str]


def by_grammar(results: Iterable[Result], asked: str | None, output: Path | None) -> dict[str, list[Result]]:
    """Results under the grammar that each task named, or all under the one asked for."""
    groups: dict[Path, tuple[str, list[Result]]] = {}
    for result in results:
        if result.task is not None:
            reference = asked or result.task.grammar or result.grammar or ""
            groups.setdefault(learned_path(reference), (reference, []))[1].append(result)
    if not groups:
        raise SynthError("none of these results has a task to learn from")
    if output is not None and len(groups) > 1:
        listed = ", ".join(reference for reference, _ in groups.values())
        raise SynthError(f"the results are for several grammars ({listed}); choose one with --grammar")
    return dict(groups.values())


def compress_results(
    results: Sequence[Result], reference: str, output: Path | None, catalog: Catalog, method: Method
) -> Report:
    before = _file_to_grow(reference, output, catalog)
    start = before.start()
    usable, warnings = [], []
    for result in _current(results):
        try:
            list(programs_of(result, start.grammar, catalog))
            usable.append(result)
        except SynthError as error:
            warnings.append(f"the result for `{result.name}` cannot be used: {error}")
    if not usable:
        raise SynthError(warnings[0])
    # Results come in the order that they were ready, which must make no difference.
    lessons = sorted(
        lessons_from(usable, start.grammar, catalog), key=lambda lesson: fingerprint(lesson.task)
    )
    solved = sum(bool(lesson.solutions) for lesson in lessons)
    if not any(chance for lesson in lessons for chance in lesson.programs.values()):
        why = "no task has a program with any credit; solve some easier tasks first"
        return Report(before.path, len(lessons), solved, [], False, why, warnings)

    method = method.suited_to(start.grammar)
    growth = compress(start, lessons, method)
    warnings += _cautions(growth.additions, usable, start)
    after = before.grown(growth)
    changed = not after.path.exists() or read_text(after.path) != after.text
    if changed and (backup := after.save(before.text)):
        warnings.append(f"what was in {after.path} is now in {backup}")
    message = None if growth.additions else _why_nothing(solved, start.task_entries, method)
    return Report(after.path, len(lessons), solved, growth.additions, changed, message, warnings)


def _current(results: Sequence[Result]) -> Iterator[Result]:
    """Leave out a task that has since been given more examples."""
    versions = defaultdict(list)
    for result in results:
        if result.task is not None:
            versions[result.name, result.type].append((set(result.task.examples), result))
    for alike in versions.values():
        yield from (result for examples, result in alike if not any(examples < other for other, _ in alike))


def _cautions(additions: Sequence[Addition], results: Sequence[Result], start: Start) -> Iterator[str]:
    overfit = {result.name for result in results if result.status == "overfit"}
    for entry, task, _, _ in additions:
        if task is not None and task.name in overfit:
            yield f"`{entry.name}` fails its task's tests; add examples and solve again, or delete it"
        if task is not None and (old := new_name([task.name], ())) in start.learned:
            yield f"`{entry.name}` solves `{task.name}`, and `{old}` does not; delete that if it is stale"


def _file_to_grow(reference: str, output: Path | None, catalog: Catalog) -> GrammarFile:
    """The output file as it stands, unless the user named one that is not built on this grammar."""
    path, grammar = output or learned_path(reference), catalog.exactly(reference)
    if path.exists() and (text := read_text(path)).strip():
        existing = GrammarFile(text, path, catalog)
        if output is None or grammar.entries.keys() <= existing.grammar().entries.keys():
            return existing
    return GrammarFile.growing_from(grammar, path, catalog)


def _why_nothing(solved: int, task_entries: int, method: Method) -> str:
    if not solved:
        tasks = "no task is solved"
    elif not method.max_task_entries:
        tasks = "solved tasks are not being added"
    elif task_entries >= method.max_task_entries:
        tasks = "--max-task-entries is reached"
    else:
        tasks = "each solved task has an entry already, had one that was removed, or needs none"
    parts = (
        "no repeated part saves more than it costs" if method.max_abstractions else "--max-abstractions is 0"
    )
    return f"{tasks}, and {parts}"
