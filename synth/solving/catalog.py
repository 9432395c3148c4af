"""Finding a grammar by its name or path, and building it from its statements."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import cast

from synth.base import types
from synth.base.declarations import Declarations
from synth.base.domain import Domain
from synth.base.errors import Place, SynthError, located, unknown
from synth.base.files import bundled, read_text
from synth.base.types import Type
from synth.domains.builtin import BUILT_IN, LAST_GRAMMAR
from synth.language import statements
from synth.language.declaring import check_declarations, clashing, declaring
from synth.language.file_syntax import parse_file
from synth.language.grammar import Entry, Grammar, built_in_entries, is_given, new_grammar
from synth.language.plugin_checks import as_grammar
from synth.language.plugins import installed_domain, load_plugin

LOCAL_FOLDER = Path("grammars")
DEFAULTS = [kind.grammar for kind in BUILT_IN.value_types if kind.usual_task and kind.grammar]
DEFAULTS += [
    LAST_GRAMMAR,
    *(kind.grammar for kind in BUILT_IN.value_types if kind.grammar and not kind.usual_task),
]

Plugin = Domain | str | Path


def is_path(reference: str) -> bool:
    return reference.endswith(".synth") or Path(reference).name != reference


def learned_path(reference: str) -> Path:
    name = Path(reference).name.removesuffix(".synth").removesuffix(".learned")
    return LOCAL_FOLDER / f"{name}.learned.synth"


def label(grammar: Grammar) -> str:
    """How output names the grammar that was used."""
    return grammar.path or grammar.name


def _is_bundled(path: Path) -> bool:
    return path.resolve().parent == bundled("grammars") and not path.name.endswith(".learned.synth")


class Catalog:
    def __init__(self, plugins: Iterable[Plugin] = ()) -> None:
        self._plugins: dict[str, Grammar] = {}
        self._files: dict[Path, Grammar] = {}
        for plugin in plugins:
            with located(None if isinstance(plugin, Domain) else Place(str(plugin))):
                for domain in [plugin] if isinstance(plugin, Domain) else load_plugin(Path(plugin)):
                    self._plugins[domain.name] = as_grammar(domain)

    def latest(self, reference: str) -> Grammar:
        """The grammar that a task names, or what has been learned on top of it."""
        if not is_path(reference) and learned_path(reference).is_file():
            return self._read(learned_path(reference), ())
        return self.exactly(reference)

    @property
    def plugin_names(self) -> list[str]:
        return list(self._plugins)

    @property
    def domains(self) -> list[Domain]:
        return [domain for grammar in self._plugins.values() for domain in grammar.plugins]

    def owners(self, type_: Type) -> list[Domain]:
        return [d for d in self.domains if any(kind.type in types.leaves(type_) for kind in d.types)]

    def exactly(self, reference: str, used_by: tuple[Path, ...] = ()) -> Grammar:
        """A path, or a name. A name never means a learned file. `used_by` lists the files being read."""
        beside = used_by[-1].parent if used_by else Path()
        if is_path(reference):
            # A learned file is read before its folder is made, and `..` leads nowhere from there.
            path = beside / reference if beside.is_dir() else Path(os.path.normpath(beside / reference))
            return self._read(path, used_by)
        folders = [beside] * bool(used_by) + [LOCAL_FOLDER, bundled("grammars")]
        for folder in folders:
            path = folder / f"{reference}.synth"
            # A user's plug-in outranks what is built in, which later releases may add to.
            if _is_bundled(path) and reference in self._plugins and not any(map(_is_bundled, used_by)):
                continue
            if path.is_file() and path.resolve() not in [user.resolve() for user in used_by]:
                return self._read(path, used_by)
        if (plugin := self.plugin(reference)) is not None:
            return plugin
        names = [path.stem for folder in folders for path in sorted(folder.glob("*.synth"))]
        known = [name for name in (*names, *self._plugins) if "." not in name and name != reference]
        raise SynthError(
            f"{unknown('grammar', reference, known)} (a plug-in's domain needs --plugin FILE.py)"
        )

    def from_text(self, text: str, path: Path, used_by: tuple[Path, ...] = ()) -> Grammar:
        grammar = new_grammar(path.name.removesuffix(".synth"))
        own: list[str] = []
        parsed, in_reserve = parse_file(text, str(path)), False
        for is_type, group in groupby(parsed, lambda each: isinstance(each, statements.TypeDeclaration)):
            if is_type:  # they may mention each other
                grammar = _with_types(grammar, cast(list[statements.TypeDeclaration], list(group)), path)
            for statement in () if is_type else group:
                in_reserve = in_reserve or isinstance(statement, statements.Reserve)
                if isinstance(statement, statements.ArgumentWeights) and statements.LEDGER in text:
                    # An entry can be edited or deleted in a learned file, whatever else mentions it.
                    if not grammar.has_argument(statement.place):
                        continue
                    known = {
                        n: share
                        for n, share in statement.shares.items()
                        if n in grammar.entries or n[0] == "@"
                    }
                    statement = statement._replace(shares=known)
                with located(Place(str(path), statement.line)):
                    grammar = (self._in_reserve if in_reserve else self._after)(
                        statement, grammar, own, (*used_by, path)
                    )
        return replace(grammar, path=None if _is_bundled(path) else str(path))

    def _read(self, path: Path, used_by: tuple[Path, ...]) -> Grammar:
        if path.resolve() in [user.resolve() for user in used_by]:
            raise SynthError(f"`{path}` uses itself")
        if path not in self._files:
            self._files[path] = self.from_text(read_text(path), path, used_by)
        return self._files[path]

    def _in_reserve(
        self, statement: statements.Statement, grammar: Grammar, own: list[str], files: tuple[Path, ...]
    ) -> Grammar:
        if isinstance(statement, statements.Use):
            used = self.exactly(statement.name, files)
            _check_no_clash(grammar, used.declarations)
            return grammar.using(
                Grammar(
                    "",
                    used.reserving(used.entries).entries,
                    domains=used.domains,
                    declarations=used.declarations,
                )
            )
        after = self._after(statement, grammar, own, files)
        is_of_an_entry = isinstance(statement, statements.Declare | statements.Define | statements.Weight)
        name = (getattr(statement, "name", None) or own[-1]) if is_of_an_entry else ""
        return after.reserving([name]) if name in after.entries else after

    def _after(
        self, statement: statements.Statement, grammar: Grammar, own: list[str], files: tuple[Path, ...]
    ) -> Grammar:
        """`own` collects the names that the file itself has given."""
        if isinstance(statement, statements.Declare | statements.Define):
            if statement.name in own:
                raise SynthError(f"`{statement.name}` is defined twice in this file")
            own.append(statement.name)
        match statement:
            case statements.GrammarName(name=name):
                return replace(grammar, name=name)
            case statements.Use(name=name):
                used = self.exactly(name, files)
                _check_no_clash(grammar, used.declarations)
                return grammar.using(used)
            case statements.Lambdas(allowed=allowed):
                return replace(grammar, lambdas=allowed)
            case statements.Constants(listed=listed, from_examples=from_examples):
                return grammar.with_constants(listed, from_examples)
            case statements.Declare(name=name, type=type_):
                return grammar.adding(self._primitive(name, type_, grammar, _is_bundled(files[-1])))
            case statements.Define(name=name, type=type_, body=body):
                is_bare = not any(
                    e.meaning and e.weight and not is_given(e.name) for e in grammar.entries.values()
                )
                with located(None, f"in `{name}`" + ", with no `use` or `primitive` before it" * is_bare):
                    return grammar.defining(name, body, type_)
            case statements.Weight(name=name, weight=weight):
                if name is None and not own:
                    raise SynthError("this weight follows no entry; write `weight NAME NUMBER`")
                return grammar.reweighted({name or own[-1]: weight})
            case statements.ArgumentWeights(place=place, shares=shares):
                return grammar.favouring(place, shares)
        return grammar

    def _primitive(self, name: str, declared: Type | None, grammar: Grammar, is_bundled: bool) -> Entry:
        plugins = [] if is_bundled else [plugin.entries for plugin in self._plugins.values()]
        offered = [grammar.entries, *plugins, built_in_entries()]
        entry = next((entries[name] for entries in offered if name in entries), None)
        if entry is None:
            raise SynthError(unknown("primitive", name, [known for entries in offered for known in entries]))
        entry = replace(entry, in_reserve=False) if entry.in_reserve else entry
        if declared is None:
            return entry
        same_arity = len(types.signature(declared)[0]) == len(types.signature(entry.type)[0])
        if not (same_arity and types.match(entry.type, declared, {})):
            raise SynthError(f"`{name}` has type {entry.type}, not {declared}")
        return replace(entry, type=declared)

    def plugin(self, name: str) -> Grammar | None:
        if name not in self._plugins and (domain := installed_domain(name)) is not None:
            return as_grammar(domain)
        return self._plugins.get(name)


def _with_types(grammar: Grammar, group: Sequence[statements.TypeDeclaration], path: Path) -> Grammar:
    declarations = tuple(statement.declaration for statement in group)
    with located(Place(str(path), group[0].line)):
        _check_no_clash(grammar, declarations)
        check_declarations((*(d for d in grammar.declarations if d not in declarations), *declarations))
        return declaring(grammar, declarations)


def _check_no_clash(grammar: Grammar, declarations: Declarations) -> None:
    for old in clashing(grammar.declarations, declarations):
        raise SynthError(f"this clashes with the earlier `type {old}`")
