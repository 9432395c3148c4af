"""Calls to Python functions, written from their source: in place where that is safe and short."""

import ast
import inspect
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from synth.base import types
from synth.base.errors import SynthError
from synth.base.values import ValueType
from synth.export.excerpts import Script, script_at
from synth.export.linking import Linker
from synth.export.trees import COMPREHENSIONS, filled, is_literal, rewritten, simplified

MOST_INLINED = 12  # parts of an expression
OPERATOR = re.compile(r"Same as (a (?:[-+*/%&|^<>]|//|[<>=!]=) b|not a|-a)\.")


class References:
    def __init__(self) -> None:
        self.made: dict[str, Script] = {}  # a `def` for each lambda

    def call(self, function: Any, name: str, arguments: Sequence[Any], may_fail: bool = True) -> Any:
        """`name` is for a lambda that cannot be written in place. `may_fail` is said of the arguments."""
        if isinstance(function, partial) and not function.args:
            keywords = [ast.keyword(key, self.literal(value)) for key, value in function.keywords.items()]
            return ast.Call(self._source(function.func, name)[0], list(arguments), keywords)
        if getattr(function, "__objclass__", None) is str:
            return ast.Call(ast.Attribute(arguments[0], function.__name__), list(arguments[1:]), [])
        callee, definition = self._source(function, name)
        inlined = _inlined(definition, arguments, may_fail)
        return inlined or simplified(ast.Call(callee, list(map(_bare, arguments)), []))

    def can_fail(self, function: Any, name: str) -> bool:
        """On arguments of an ordinary size, if it is built in. Raises if it cannot stand alone."""
        linker = Linker(self.made)
        linker.gather(self._source(getattr(function, "func", function), name)[0])
        parts = (part for statement in linker.copied for part in ast.walk(statement))
        return any(isinstance(part, ast.Raise) or getattr(part, "can_fail", False) for part in parts)

    def literal(self, value: Any) -> Any:
        if isinstance(value, partial):
            return self.call(value.func, "read", list(map(self.literal, value.args)))
        if isinstance(value, list):
            return ast.List(list(map(self.literal, value)))
        if not is_literal(repr(value)):
            raise SynthError(f"{value!r} cannot be written as a literal")
        return filled(repr(value))

    def _source(self, function: Any, name: str) -> tuple[Any, Any]:
        """An expression for the function, and its `def` or lambda if that is at hand."""
        owner, path = getattr(function, "__self__", None), getattr(function, "__qualname__", "<")
        module = getattr(getattr(function, "__objclass__", function), "__module__", None) or ""
        if isinstance(owner, str | type):
            held = ast.Constant(owner) if isinstance(owner, str) else self._source(owner, name)[0]
            return ast.Attribute(held, function.__name__), None
        first, _, rest = path.partition(".")
        if module.partition(".")[0] in sys.stdlib_module_names and "<" not in path:
            root = ast.Name(first if module == "builtins" else f"{module.lstrip('_')}:{first}")
            same = OPERATOR.fullmatch(function.__doc__ or "") if module == "_operator" else None
            definition = same and filled(f"lambda {'a, b' if ' b' in same[1] else 'a'}: {same[1]}")
            return ast.Attribute(root, rest) if rest else root, definition
        function = inspect.unwrap(function)
        if path.endswith("<lambda>") and not (function.__closure__ or function.__defaults__):
            found = _lambda_of(function)
            name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
            origin = f"<{function.__code__.co_filename} {found.lineno} {found.col_offset} {name}>"
            definition = filled("def f(): return body", body=found.body)
            definition.name, definition.args = name, found.args
            self.made.setdefault(origin, Script(origin, [definition]))
            return ast.Name(f"{origin}:{name}"), definition
        if "<" in path or not (inspect.isfunction(function) or inspect.isclass(function)):
            raise SynthError("it is made by other code; write it as a `def` at the top level of its file")
        root = ast.Name(f"{inspect.getfile(function)}:{first}")
        named = [s for s in script_at(inspect.getfile(function)).statements if getattr(s, "name", "") == path]
        return ast.Attribute(root, rest) if rest else root, named[-1] if named else None


def each(kind: ValueType, tree: Any, convert: Callable[[Any], Any] = lambda item: item) -> Any:
    """New lists, with what is inside them converted."""
    if kind.element is None:
        return convert(tree)
    name = ("item", "row", "group")[min(types.depth(kind.type) - types.depth(kind.leaf.type), 3) - 1]
    item = each(kind.element, ast.Name(name), convert)
    template = "list(items)" if isinstance(item, ast.Name) else f"[new for {name} in items]"
    return filled(template, new=item, items=tree)


def _inlined(definition: Any, arguments: Sequence[Any], may_fail: bool) -> Any:
    """Its body on these arguments, unless one would be computed twice, or could fail unnoticed."""
    match definition:
        case ast.Lambda(own, returned) | ast.FunctionDef(_, own, [ast.Return(returned)], []):
            body: Any = returned
        case _:
            return None
    if len(own.args) != len(arguments) or own.vararg or own.kwonlyargs or own.kwarg:
        return None
    given = {parameter.arg: tree for parameter, tree in zip(own.args, arguments, strict=True)}
    if any(isinstance(part, COMPREHENSIONS | ast.Lambda | ast.NamedExpr) for part in ast.walk(body)):
        return None
    constants = {name: tree for name, tree in given.items() if is_literal(tree)}
    body = rewritten(body, lambda part: constants.get(getattr(part, "id", "")) or simplified(part))
    parts = [part for part in ast.walk(body) if isinstance(part, ast.expr)]
    names = [part.id for part in parts if isinstance(part, ast.Name)]
    costly = [name for name in given.keys() - constants if not isinstance(given[name], ast.Name)]
    branches = any(isinstance(p, ast.IfExp | ast.BoolOp) or len(getattr(p, "ops", ())) > 1 for p in parts)
    has_truth = any(isinstance(getattr(tree, "value", None), bool) for tree in constants.values())
    if (
        len(parts) - sum(len(getattr(tree, "elts", ())) for tree in constants.values()) > MOST_INLINED
        or any(names.count(name) != 1 or (may_fail and branches) for name in costly)
        or (has_truth and isinstance(body, ast.Compare))  # linters object to `p == True`
    ):
        return None
    return rewritten(body, lambda part: given.get(getattr(part, "id", "")) or _tidied(simplified(part)))


def _tidied(tree: Any) -> Any:
    if isinstance(tree, ast.Call):
        tree.args = list(map(_bare, tree.args))
    return tree


def _bare(tree: Any) -> Any:
    """`lambda x, y: f(x, y)` is `f`."""
    match tree:
        case ast.Lambda(own, ast.Call(ast.Name() as function, given, [])):
            if [getattr(part, "id", None) for part in given] == [parameter.arg for parameter in own.args]:
                return function
    return tree


def _lambda_of(function: Any) -> ast.Lambda:
    """The smallest one whose body holds every place that the function's code comes from."""
    code = function.__code__
    places = [
        ((line, column), (end_line, end_column))
        for line, end_line, column, end_column in code.co_positions()
        if line and (column or end_column)
    ]
    found = [
        part
        for statement in script_at(code.co_filename).statements
        for part in ast.walk(statement)
        if isinstance(part, ast.Lambda)
        and part.lineno == code.co_firstlineno
        and all(
            (part.lineno, part.col_offset) <= start and end <= (part.end_lineno, part.end_col_offset)
            for start, end in places
        )
    ]
    if not found:
        raise SynthError(f"its text is not in {code.co_filename}")
    return found[-1]
