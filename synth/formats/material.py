"""What `compress` is given: results, or a corpus. The content decides which."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from synth.formats.corpus import corpus_from_json, is_corpus
from synth.formats.json_text import read_json_objects
from synth.formats.results import read_results, result_from
from synth.formats.sources import read_whole, source_name
from synth.language.errors import Place, SynthError, located
from synth.library.corpus import Corpus
from synth.solving.result import Result


def read_material(arguments: Sequence[str]) -> Corpus | list[Result]:
    found = [_read(argument) for argument in arguments]
    corpora = [part for part in found if isinstance(part, Corpus)]
    if not corpora:
        return [result for part in found if isinstance(part, list) for result in part]
    if len(corpora) < len(found):
        raise SynthError("some of these files are corpora and some are results; compress them separately")
    return Corpus([p for c in corpora for p in c.programs], [w for c in corpora for w in c.weights])


def _read(argument: str) -> Corpus | list[Result]:
    if Path(argument).is_dir() or Path(argument).suffix.lower() in (".yaml", ".yml", ".synth"):
        return list(read_results([argument]))
    place = Place(source_name(argument))
    text = read_whole(argument)
    with suppress(ValueError, RecursionError):  # JSON Lines, or an error that the other reader will place
        if is_corpus(data := json.loads(text)):
            return corpus_from_json(data, place.source)
    results = []
    for record in read_json_objects(text, place):
        with located(Place(place.source, record.line)):
            results.append(result_from(record))
    if not results:
        raise SynthError("there are no results or programs here", place)
    return results
