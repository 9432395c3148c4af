"""Copying from Python files just the statements that some names need.

Until a module is put together, a top-level name is written `origin:name`, so that no two files' names clash.
The origin is a file's path, or the module that the name is imported from, or empty for a module itself.
"""

import ast
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from synth.base.domain import GUARDS
from synth.base.files import read_text
from synth.export.trees import free_names, mentioned, rewritten

PACKAGE = Path(__file__).parents[1]


def script_at(path: str) -> "Script":
    return _script(path, read_text(Path(path)))


@cache
def _script(path: str, text: str) -> "Script":
    tree, is_ours = ast.parse(text), Path(path).is_relative_to(PACKAGE)
    statements = [s for s in tree.body if not isinstance(s, ast.Import | ast.ImportFrom)]
    names = dict(pair for s in tree.body for pair in _imported(s, is_ours))
    is_postponed = "__future__:annotations" in names.values()
    names |= {name: f"{path}:{name}" for s in statements for name in _bound(s, changed=False)}
    for name in free_names(tree):
        name.id = names.get(name.id, name.id)
    if is_ours:
        statements = rewritten(rewritten(statements, _without_checks), _on_lists)
    return Script(path, statements, is_postponed)


def _imported(statement: ast.stmt, is_ours: bool) -> Iterable[tuple[str, str]]:
    for alias in statement.names if isinstance(statement, ast.Import | ast.ImportFrom) else ():
        origin = (statement.module or ".") if isinstance(statement, ast.ImportFrom) else ""
        if is_ours and origin.startswith("synth."):
            origin = str(sys.modules[origin].__file__)
        meaning = "ValueError" if is_ours and alias.name == "Failure" else f"{origin}:{alias.name}"
        yield alias.asname or alias.name.partition(".")[0], meaning


def _guard(call: ast.AST) -> bool | None:
    """Whether Python fails without it too, if it is a call to a guard."""
    name = getattr(getattr(call, "func", None), "id", "")
    guards = {f"{f.__code__.co_filename}:{f.__name__}": fails for f, fails in GUARDS.items()}
    return guards.get(name)


def _without_checks(tree: Any) -> Any:
    return None if isinstance(tree, ast.Expr) and _guard(tree.value) is not None else tree


def _on_lists(tree: Any) -> Any:
    """synth's own code, with no guards, and with lists where it has tuples. Pairs stay as they are."""
    match tree:
        case ast.Call(_, [first, *_]) if (fails := _guard(tree)) is not None:
            vars(first)["can_fail"] = fails
            return first
        case ast.Name("tuple"):
            return ast.Name("list")
        case ast.Subscript(ast.Name("list") as name, ast.Tuple([item, last])):
            is_pair = not isinstance(last, ast.Constant)
            return ast.Subscript(ast.Name("tuple"), tree.slice) if is_pair else ast.Subscript(name, item)
        case ast.Call(ast.Name("list"), [ast.Call(ast.Name("sorted") | ast.Attribute(_, "split")) as made]):
            return made
        case ast.Call(ast.Name("list"), [ast.GeneratorExp(item, loops)]):
            return ast.ListComp(item, loops)
        case ast.Tuple(items) if len(items) < 2 or any(isinstance(item, ast.Starred) for item in items):
            return ast.List(items)
    return tree


class Script:
    def __init__(self, origin: str, statements: Sequence[ast.stmt], is_postponed: bool = False) -> None:
        """If it `is_postponed`, its annotations are not evaluated."""
        self.statements, self.is_postponed = statements, is_postponed
        self._binds = {s: {n if ":" in n else f"{origin}:{n}" for n in _bound(s)} for s in statements}

    def excerpt(self, wanted: set[str]) -> list[ast.stmt]:
        """The statements, in order, that give these names their meanings."""
        chosen = self._needed(wanted)
        # A call or a decorator may fill in a table that is kept.
        while changing := [s for s in self.statements if s not in chosen and self._may_change(s, chosen)]:
            chosen = self._needed(mentioned(*changing), [*chosen, *changing])
        return [statement for statement in self.statements if statement in chosen]

    def _needed(self, names: set[str], known: Sequence[ast.stmt] = ()) -> list[ast.stmt]:
        chosen = list(known)
        while new := [s for s in self.statements if s not in chosen and names & self._binds[s]]:
            chosen, names = chosen + new, mentioned(*new)
        return chosen

    def _may_change(self, statement: ast.stmt, chosen: Sequence[ast.stmt]) -> bool:
        acts = [statement] if isinstance(statement, ast.Expr | ast.For | ast.While | ast.With) else []
        reached = mentioned(*acts, *getattr(statement, "decorator_list", ()))
        reached |= mentioned(*self._needed(reached))
        return any(reached & self._binds[s] for s in chosen if isinstance(s, ast.Assign | ast.AnnAssign))


def _bound(statement: ast.AST, changed: bool = True) -> set[str]:
    """The names that a top-level statement defines and, if asked, those that it may change."""
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
            return {name}
        case (
            ast.Subscript(part, ctx=ast.Store())
            | ast.Attribute(part, ctx=ast.Store())
            | ast.Expr(ast.Call(part))
        ):
            while isinstance(part, ast.Subscript | ast.Attribute):  # such as TABLE.update(...)
                part = part.value
            return {part.id} if changed and isinstance(part, ast.Name) else set()
        case ast.alias(name, alias):
            return {alias or name.partition(".")[0]}
        case ast.comprehension() | ast.If(ast.Compare(ast.Name("__name__"))):
            return set()
    return set().union(*(_bound(part, changed) for part in ast.iter_child_nodes(statement)))
