"""Gathering what a module's functions use, and giving each thing a name of its own."""

import ast
import sys
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from synth.base.errors import SynthError
from synth.export.excerpts import Script, script_at
from synth.export.trees import identifier, mentioned, rewritten, text_of


class Linker:
    def __init__(self, made: Mapping[str, Script], taken: Iterable[str] = ()) -> None:
        """`made` has the origins that are neither files nor modules."""
        self._made, self._taken = made, set(taken)
        self._names: dict[str, str] = {}
        self._imports: set[tuple[str, str]] = set()
        self.copied: dict[ast.stmt, str] = {}  # each with its origin, and after what it needs

    def gather(self, *trees: ast.AST, inside: str | None = None) -> None:
        names = sorted(name.rpartition(":") for name in mentioned(*trees) if ":" in name)
        for origin, group in groupby(names, lambda parts: parts[0]):
            wanted = [name for _, _, name in group]
            if all(part.isidentifier() or not part for part in origin.split(".")):
                for name in wanted:
                    _check_standard(origin or name)
                    own = self._name(f"{origin}:{name}")
                    self._imports.add((origin, name if own == name or "." in name else f"{name} as {own}"))
            elif origin != inside:
                script = self._made.get(origin) or script_at(origin)
                chosen = script.excerpt({f"{origin}:{name}" for name in wanted})
                new = [statement for statement in chosen if statement not in self.copied]
                self.gather(*new, inside=origin)
                self.copied |= dict.fromkeys(chosen, origin)
                self._imports |= {("__future__", "annotations")} if script.is_postponed else set()
        for part in (part for tree in trees for part in ast.walk(tree)):
            _check_alone(part)

    def _name(self, full: str) -> str:
        if full not in self._names:
            name = full.rpartition(":")[2]
            self._names[full] = name.partition(".")[0] if "." in name else identifier([name], self._taken)
            self._taken.add(self._names[full])
        return self._names[full]

    def text(self, tree: Any) -> str:
        def renamed(part: Any) -> Any:
            return ast.Name(self._name(part.id)) if ":" in getattr(part, "id", "") else part

        new = rewritten(tree, renamed)
        if tree in self.copied and isinstance(tree, ast.FunctionDef | ast.ClassDef):
            new.name = self._name(f"{self.copied[tree]}:{tree.name}")
        return text_of(new)

    def imports(self) -> Iterator[str]:
        in_order = sorted(self._imports, key=lambda pair: (pair[0] != "__future__", pair))
        for origin, pairs in groupby(in_order, lambda pair: pair[0]):
            names = sorted((name for _, name in pairs), key=_as_isort_has_it)
            together = ", ".join(name for name in names if " as " not in name)
            lines = filter(None, [together, *(n for n in names if " as " in n)] if origin else names)
            for each in sorted(lines, key=_as_isort_has_it):
                yield f"from {origin} " * bool(origin) + f"import {each}" + "\n" * (origin == "__future__")


def _as_isort_has_it(names: str) -> tuple[bool, bool, str]:
    first = names.replace(",", " ").split()[0]
    return not first.isupper(), first.islower(), first.lower()


def _check_alone(part: ast.AST) -> None:
    match part:
        case ast.Global():
            raise SynthError("it changes a `global` variable")
        case ast.Name("__file__"):
            raise SynthError("it looks for files beside its own")
        case ast.Import(aliases):
            for alias in aliases:
                _check_standard(alias.name)
        case ast.ImportFrom(module):
            _check_standard(module or ".")


def _check_standard(module: str) -> None:
    if module.partition(".")[0] not in sys.stdlib_module_names:
        raise SynthError(f"it needs `{module}`, which is not in the standard library")
