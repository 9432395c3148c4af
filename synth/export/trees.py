"""Python syntax trees: their names, rewriting them, and making them read well."""

import ast
import builtins
import keyword
import re
import unicodedata
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from copy import copy
from itertools import chain, count
from typing import Any

COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
RESERVED = {*keyword.kwlist, *dir(builtins), "l", "I", "O"}  # linters take the last three for digits
OPPOSITES: dict[type, type] = {ast.In: ast.NotIn, ast.Eq: ast.NotEq, ast.Is: ast.IsNot}


def identifier(choices: Sequence[str], taken: Container[str]) -> str:
    """The first that is free, as a Python name; or the first with a mark."""
    tidied = [re.sub(r"\W|^(?=\d)", "_", unicodedata.normalize("NFKC", choice)) for choice in choices]
    tidied = [name if name.isidentifier() and not name.startswith("__") else "entry" for name in tidied]
    marked = (f"{tidied[0]}{mark}" for mark in chain("_", count(2)))
    return next(name for name in chain(tidied, marked) if name not in taken and name not in RESERVED)


def free_names(tree: Any) -> list[ast.Name]:
    """Those that no function, class or comprehension in it binds."""
    names = [tree] if isinstance(tree, ast.Name) else [*chain(*map(free_names, ast.iter_child_nodes(tree)))]
    stored = [name for name in names if isinstance(getattr(name, "ctx", None), ast.Store)]
    own = {name.id for name in stored}
    if isinstance(tree, ast.FunctionDef | ast.Lambda):
        outside = set(ast.walk(tree.args))
        own |= {part.arg for part in outside if isinstance(part, ast.arg)}
    elif isinstance(tree, COMPREHENSIONS):
        outside = set(ast.walk(tree.generators[0].iter))
    else:
        return [name for name in names if name not in stored or not isinstance(tree, ast.ClassDef)]
    return [name for name in names if name.id not in own or name in outside]


def mentioned(*trees: ast.AST) -> set[str]:
    return {name.id for tree in trees for name in free_names(tree)}


def rewritten(tree: Any, rule: Callable[[Any], Any]) -> Any:
    """A copy, with the rule applied from the leaves up. It gives None to drop a statement."""
    if isinstance(tree, list):
        return [new for part in tree if (new := rewritten(part, rule)) is not None or part is None]
    if not isinstance(tree, ast.AST):
        return tree
    new = copy(tree)
    vars(new).update({field: rewritten(value, rule) for field, value in ast.iter_fields(tree)})
    return rule(new)


def filled(template: str, **parts: Any) -> Any:
    """The statement, or else the expression, with trees in the place of some names."""
    tree = rewritten(ast.parse(template).body[0], lambda part: parts.get(getattr(part, "id", ""), part))
    return tree.value if isinstance(tree, ast.Expr) else tree


def is_literal(tree: Any) -> bool:
    with suppress(ValueError, TypeError, SyntaxError):
        ast.literal_eval(tree)
        return True
    return False


def simplified(tree: Any) -> Any:
    """One node, whose parts are simple already."""
    match tree:
        case ast.IfExp(test, then, otherwise) if is_literal(test):
            return then if ast.literal_eval(test) else otherwise
        case ast.BoolOp(operator, [first, second]) if is_literal(first):
            return second if bool(ast.literal_eval(first)) == isinstance(operator, ast.And) else first
        case ast.UnaryOp(ast.Not(), ast.Compare(left, [test], right)) if type(test) in OPPOSITES:
            return ast.Compare(left, [OPPOSITES[type(test)]()], right)
        case ast.Call(ast.Name("list"), [ast.GeneratorExp(item, loops)]):
            return ast.ListComp(item, loops)
        case ast.Call(ast.Name("sorted"), [ast.Call(ast.Name("sorted"), _, []) as inner], []):
            return inner
        case ast.Call(ast.Name("map" | "filter" as name), [ast.Lambda(own, body), *lists]):
            each = ", ".join(parameter.arg for parameter in own.args)
            loop = f"__f for {each} in __xs" if name == "map" else f"{each} for {each} in __xs if __f"
            items = lists[0] if len(lists) == 1 else ast.Call(ast.Name("zip"), lists, [])
            return filled(f"({loop})", __f=body, __xs=items)
        case ast.Call(ast.Name("max" | "min" | "abs" | "len"), operands, []):
            return _folded(tree, operands)
        case ast.Call(ast.Attribute(owner, method), operands, []) if not method.endswith("just"):
            return _folded(tree, [owner, *operands])
        case ast.BinOp(_, ast.Pow()) | ast.BinOp(ast.List(), ast.Mult()):  # like padding, these could be vast
            return tree
        case ast.BinOp() | ast.UnaryOp() | ast.Compare() | ast.Subscript():
            parts = [*ast.iter_child_nodes(tree), *ast.iter_child_nodes(getattr(tree, "slice", ast.Pass()))]
            return _folded(tree, [p for p in parts if isinstance(p, ast.expr) and type(p) is not ast.Slice])
    return tree


def _folded(tree: ast.expr, operands: Sequence[ast.expr]) -> Any:
    with suppress(Exception):  # then the module fails there too
        if all(map(is_literal, operands)) and is_literal(text := repr(eval(ast.unparse(tree), {}))):
            return filled(text)
    return tree


def with_lets_lifted(tree: Any, assignments: dict[str, ast.stmt]) -> Any:
    """A lambda that is called at once, and whatever happens, becomes one of the assignments."""
    match tree:
        case ast.Call(ast.Lambda(ast.arguments(args=[own]), body), [value]) if own.arg not in assignments:
            value = with_lets_lifted(value, assignments)
            if own.arg not in assignments:
                assignments[own.arg] = filled(f"{own.arg} = __value", __value=value)
                return with_lets_lifted(body, assignments)
            return ast.Call(tree.func, [value], [])
        case ast.Call(function, arguments, keywords):
            return ast.Call(function, [with_lets_lifted(each, assignments) for each in arguments], keywords)
        case ast.BinOp(left, operator, right):
            left = with_lets_lifted(left, assignments)
            return ast.BinOp(left, operator, with_lets_lifted(right, assignments))
        case ast.Subscript(whole, at):
            whole = with_lets_lifted(whole, assignments)
            return ast.Subscript(whole, with_lets_lifted(at, assignments), ast.Load())
    return tree


def text_of(tree: ast.AST) -> str:
    def polished(part: Any) -> Any:
        match part:
            case ast.Call(function, [ast.GeneratorExp() as only], []):  # it needs no brackets of its own
                return ast.Call(function, [ast.Name(ast.unparse(only)[1:-1])], [])
        return part

    return ast.unparse(ast.fix_missing_locations(rewritten(tree, polished)))
