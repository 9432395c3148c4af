"""`synth.compress`, on results or on a corpus."""

import pathlib
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from synth.api.arguments import Path, as_list, as_path, check_whole, checked_result, grammar_choice, is_path
from synth.base.errors import SynthError
from synth.base.json_text import json_line
from synth.base.types import signature
from synth.base.writing import check_writable, kept_as, write
from synth.formats.corpus import compression_to_json, corpus_from_json
from synth.formats.material import read_material
from synth.formats.stitch import show_stitch
from synth.language.printer import show_program
from synth.learning.corpus import Corpus, compress_corpus
from synth.learning.method import Method
from synth.learning.updating import by_grammar, compress_results
from synth.solving.catalog import Plugin
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.result import Result


class Abstraction(NamedTuple):
    name: str
    body: str
    arity: int
    uses: int
    saving: float  # in bits or, for a corpus, in the units of its sizes


class Compression(list[str]):
    """The names of the new entries. A corpus also has its rewritten programs, and its sizes."""

    def __init__(self, abstractions: Iterable[Abstraction] = ()) -> None:
        self.abstractions = list(abstractions)
        self.programs: list[str] | None = None
        self.size_before: int | None = None
        self.size_after: int | None = None
        super().__init__(abstraction.name for abstraction in self.abstractions)


def compress(
    results: Iterable[Result] | Iterable[str] | Mapping[str, Any] | Path,
    output: Path | None = None,
    *,
    grammar: Path | None = None,
    plugins: Iterable[Plugin] = (),
    max_abstractions: int = Method.max_abstractions,
    max_arity: int = Method.max_arity,
) -> Compression:
    """Add what some results teach to the grammar file `output`, or find a library for a corpus.

    A corpus is a list of S-expressions, or DreamCoder's frontiers. `output` may keep its library.
    """
    check_whole(0, max_abstractions=max_abstractions, max_arity=max_arity)
    method, material = Method(max_abstractions, max_arity), _material(results)
    path = None if output is None else as_path("output", output)
    if path is not None and is_path(results) and path.resolve() == as_path("results", results).resolve():
        raise SynthError(f"`output` would replace {path}, which is the input; choose another file")
    if isinstance(material, Corpus):
        if grammar is not None:
            raise SynthError("a corpus has no grammar; leave `grammar` out")
        compression, doubts = _of_corpus(material, path, method)
    elif path is None:
        raise SynthError("results need `output`, the grammar file to add to")
    else:
        compression, doubts = _of_results(material, path, grammar_choice(plugins, grammar), method)
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=2)
    return compression


def _material(given: Any) -> Corpus | list[Result]:
    if is_path(given):
        return read_material([str(as_path("results", given))])
    if isinstance(given, Mapping):
        return corpus_from_json(dict(given), "the corpus")
    items = as_list("results", given, "a list of results or of programs")
    if items and isinstance(items[0], str):
        if strangers := [(at, item) for at, item in enumerate(items, start=1) if not isinstance(item, str)]:
            raise SynthError(f"program {strangers[0][0]} is a {type(strangers[0][1]).__name__}, and not text")
        return corpus_from_json(items, "the corpus")
    return list(map(checked_result, items))


def _of_results(
    results: Sequence[Result], path: pathlib.Path, choice: GrammarChoice, method: Method
) -> tuple[Compression, list[str]]:
    ((reference, group),) = by_grammar(results, choice.asked, path).items()
    report = compress_results(group, reference, path, choice.catalog, method)
    abstractions = (
        Abstraction(
            entry.name, show_program(entry.body), len(signature(entry.type)[0]), new.uses, new.bits_saved
        )
        for new in report.additions
        if (entry := new.entry).body is not None
    )
    return Compression(abstractions), report.warnings


def _of_corpus(corpus: Corpus, path: pathlib.Path | None, method: Method) -> tuple[Compression, list[str]]:
    if path is not None:
        check_writable(path)
    found, doubts = compress_corpus(corpus, method.max_abstractions, method.max_arity), []
    if not found.is_within_limit:
        doubts.append("a search reached its limit of work, so an abstraction may not be the best possible")
    if path is not None and (backup := write(path, json_line(compression_to_json(found)) + "\n")):
        doubts.append(kept_as(path, backup))
    compression = Compression(
        Abstraction(name, show_stitch(entry.body, entry.arity), entry.arity, entry.uses, entry.saving)
        for name, entry in found.library
    )
    compression.programs = [show_stitch(program) for program in found.programs]
    compression.size_before, compression.size_after = found.size_before, found.size_after
    return compression, doubts
