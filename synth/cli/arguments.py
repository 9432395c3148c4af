"""What commands that apply a result are given: the result, and its program's arguments."""

from synth.cli.terminal import note
from synth.formats.json_text import read_json
from synth.formats.results import read_results
from synth.language.errors import Place, SynthError, unknown
from synth.language.written import Written
from synth.solving.result import Result


def chosen_result(source: str, name: str | None) -> Result:
    results = list(read_results([source]))
    named = [result for result in results if name in (None, result.name)]
    if not named:
        raise SynthError(unknown("task", name or "", [result.name for result in results]))
    if len(named) > 1:
        listed = ", ".join(result.name for result in named[:8])
        mend = "pick one with --name" if name is None else "keep only one of that name"
        raise SynthError(f"there are {len(named)} results here ({listed}); {mend}")
    if named[0].program is not None and named[0].status != "solved":
        note(f"warning: `{named[0].name}` has status {named[0].status}, so its program may be wrong")
    return named[0]


def read_argument(word: str, number: int) -> Written:
    place = Place(f"argument {number}")
    try:
        return read_json(word, place)
    except SynthError:
        if not word.lstrip().startswith(("[", "{")):
            return Written(word, None, word)
    from synth.formats.yaml_text import read_yaml

    return read_yaml(word, place.source)[0]
