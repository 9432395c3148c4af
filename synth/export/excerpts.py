"""Copying from a Python file just the statements that some names need."""

import ast
import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from synth.base.errors import SynthError
from synth.base.files import read_text


class Script:
    def __init__(self, path: Path) -> None:
        self.path, text = path, read_text(path)
        self.tree, self._lines = ast.parse(text), text.split("\n")
        self.names = {name for statement in self.tree.body for name in _bound(statement)}

    def excerpt(self, wanted: Iterable[str]) -> tuple[list[str], list[str]]:
        """The imports, and the other statements in order, that give these names their meanings."""
        chosen, names = self._needed(set(wanted))
        # A call or a decorator may fill in a table that is kept.
        while changing := [s for s in self.tree.body if s not in chosen and self._may_change(s, chosen)]:
            chosen, names = self._needed(names.union(*map(mentioned, changing)), [*chosen, *changing])
        imports, others = [], []
        for statement in sorted(chosen, key=lambda statement: statement.lineno):
            if isinstance(statement, ast.Import | ast.ImportFrom):
                imports.append(self._narrowed(statement, names))
            else:
                first = min(part.lineno for part in (statement, *getattr(statement, "decorator_list", ())))
                others.append("\n".join(self._lines[first - 1 : statement.end_lineno]))
        return imports, others

    def _needed(self, names: set[str], known: Sequence[ast.stmt] = ()) -> tuple[list[ast.stmt], set[str]]:
        chosen = list(known)
        while new := [s for s in self.tree.body if s not in chosen and names & _bound(s)]:
            chosen, names = chosen + new, names.union(*map(mentioned, new))
        return chosen, names

    def _may_change(self, statement: ast.stmt, chosen: Sequence[ast.stmt]) -> bool:
        acts = [statement] if isinstance(statement, ast.Expr | ast.For | ast.While | ast.With) else []
        reached = set().union(*map(mentioned, [*acts, *getattr(statement, "decorator_list", ())]))
        variables = (_bound(s) for s in chosen if isinstance(s, ast.Assign | ast.AnnAssign))
        return not self._needed(reached)[1].isdisjoint(set().union(*variables))

    def _narrowed(self, statement: ast.Import | ast.ImportFrom, names: set[str]) -> str:
        kept = [alias for alias in statement.names if _name_of(alias) in names]
        return ast.unparse(type(statement)(**{**vars(statement), "names": kept}))


def mentioned(tree: ast.AST) -> set[str]:
    """The names that it reads and does not bind itself, roughly: at worst there are too many."""
    names = {part.id for part in ast.walk(tree) if isinstance(part, ast.Name)}
    if isinstance(tree, ast.FunctionDef | ast.Lambda):
        return names - {argument.arg for argument in tree.args.args}
    return names


def _name_of(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _bound(statement: ast.AST) -> set[str]:
    """The names that a top-level statement defines, or may change."""
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return set(map(_name_of, statement.names))
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Name | ast.Subscript | ast.Attribute) and isinstance(
        statement.ctx, ast.Store
    ):
        return {_root(statement)}
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        return {_root(statement.value.func)}  # such as TABLE.update(...)
    if isinstance(statement, ast.comprehension) or "__name__" in mentioned(
        getattr(statement, "test", ast.Pass())
    ):
        return set()
    return set().union(*map(_bound, ast.iter_child_nodes(statement)))


def _root(target: ast.expr) -> str:
    while isinstance(target, ast.Subscript | ast.Attribute):
        target = target.value
    return target.id if isinstance(target, ast.Name) else ""


def standalone(function: Callable[..., Any]) -> tuple[list[str], str]:
    """Statements that need only the standard library, and then an expression for the function."""
    name, bound_to = getattr(function, "__qualname__", "<"), getattr(function, "__self__", None)
    module = getattr(getattr(function, "__objclass__", function), "__module__", None) or ""
    if type(bound_to) is str:
        return [], f"{bound_to!r}.{function.__name__}"
    if module.partition(".")[0] in sys.stdlib_module_names and "<" not in name:
        public = module.lstrip("_")
        return ([], name) if module == "builtins" else ([f"import {public}"], f"{public}.{name}")
    function = inspect.unwrap(function)
    is_lambda = name == "<lambda>" and not function.__defaults__
    if not inspect.isfunction(function) or not (is_lambda or name.isidentifier()):
        raise SynthError("it is made by other code; write it as a `def` at the top level of its file")
    script = Script(Path(function.__code__.co_filename))
    expression = _lambda_of(function, script) if is_lambda else ast.Name(name)
    imports, others = script.excerpt(mentioned(expression))
    for part in ast.walk(ast.parse("\n".join([*imports, *others, ast.unparse(expression)]))):
        _check_alone(part)
    return imports + others, ast.unparse(expression)


def _check_alone(part: ast.AST) -> None:
    if isinstance(part, ast.Global):
        raise SynthError("it changes a `global` variable")
    if isinstance(part, ast.Name) and part.id == "__file__":
        raise SynthError("it looks for files beside its own")
    modules = [alias.name for alias in part.names] if isinstance(part, ast.Import) else []
    for module in [part.module or "."] if isinstance(part, ast.ImportFrom) else modules:
        if module.partition(".")[0] not in sys.stdlib_module_names:
            raise SynthError(f"it needs `{module}`, which is not in the standard library")


def _lambda_of(function: Any, script: Script) -> ast.Lambda:
    """The smallest one whose body holds every place that the function's code comes from."""
    places = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in function.__code__.co_positions()
        if line and (column or end_column)
    ]
    found = [
        part
        for part in ast.walk(script.tree)
        if isinstance(part, ast.Lambda)
        and part.lineno == function.__code__.co_firstlineno
        and all(
            (part.lineno, part.col_offset) <= start and end <= (part.end_lineno, part.end_col_offset)
            for start, end in places
        )
    ]
    if not found:
        raise SynthError(f"its text is not in {script.path}")
    return found[-1]
