"""The ranker as search's guide: it finds the model that suits each grammar."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from synth.base.errors import SynthError, some_of
from synth.base.files import bundled
from synth.base.task import Example
from synth.base.terms import Name
from synth.base.types import Type
from synth.guide.advice import Adviser
from synth.guide.model import Model, known_marks, marks
from synth.language.grammar import Grammar
from synth.language.semantics import Semantics
from synth.search.guide import Advice
from synth.solving.catalog import label

NAMES_SHOWN = 4


class Ranker:
    def __init__(self, path: Path | None = None) -> None:
        """With no path, each grammar gets the nearest of the models that ship with synth."""
        self._path = path
        self._models = {path: Model.load(path)} if path else {}

    def identity(self) -> str:
        paths = [self._path] if self._path else _shipped()
        return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()

    def check(self, grammar: Grammar) -> None:
        self._path_for(grammar)

    def advise(self, semantics: Semantics, type_: Type, examples: Sequence[Example]) -> Advice:
        if (path := self._path_for(semantics.grammar)) not in self._models:
            self._models[path] = Model.load(path)
        adviser = Adviser(self._models[path], str(self._path or path.stem), semantics.grammar)
        return adviser.advise(type_, examples, semantics)

    def _path_for(self, grammar: Grammar) -> Path:
        """A model suits if it knows each primitive that search may use, itself or through a definition."""
        mend = f"train one with `synth train --grammar {label(grammar)} -o MODEL.npz`, and pass it as --model"
        mark = marks(grammar)
        used = grammar.needed_by(
            Name(entry.name) for entry in grammar.entries.values() if entry.is_enumerated
        )
        needed = {entry.name: mark[entry.name] for entry in used if entry.meaning}
        if self._path is not None:
            model = self._models[self._path]
            if lacking := [name for name in needed if needed[name] not in model.entries]:
                names = some_of([f"`{name}`" for name in lacking], NAMES_SHOWN, "or")
                raise SynthError(
                    f"the model {self._path} is for the grammar `{model.grammar}`, "
                    f"and does not know {names} of `{label(grammar)}`; "
                    f"choose the model's grammar with --grammar or --plugin, or {mend}"
                )
            return self._path
        suited = [path for path, known in _shipped().items() if known >= set(needed.values())]
        if not suited:
            raise SynthError(f"no model that ships with synth suits the grammar `{label(grammar)}`; {mend}")
        own = set(mark.values())
        return min(suited, key=lambda path: len(own ^ _shipped()[path]))


@cache
def _shipped() -> dict[Path, set[str]]:
    return {path: known_marks(path) for path in sorted(bundled("models").glob("*.npz"))}
