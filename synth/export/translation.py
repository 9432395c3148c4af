"""Programs as Python syntax trees.

In synth a failure matters only where its value is used, and Python computes arguments first. So a part
that can fail, and might go unused, is written out where it is used.
"""

import ast
import keyword
import re
import unicodedata
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from synth.base.task import Value
from synth.base.types import Type
from synth.domains.graphs.graph import Graph
from synth.export.idioms import CAN_FAIL, IDIOMS
from synth.language.grammar import Grammar
from synth.language.inference import names_for
from synth.language.longform import Call, Form, Function, Let
from synth.language.terms import Literal, Name


class MustInline(Exception):
    """A definition cannot be a Python function, because of how it is called."""

    def __init__(self, name: str) -> None:
        self.name = name


class Code(NamedTuple):
    tree: ast.expr
    can_fail: bool = False
    needs: frozenset[str] = frozenset()  # variables whose failure would surely be its own
    ignores: bool = False  # of a function: it might not need one of its parameters


class Scope(NamedTuple):
    variables: tuple[Code, ...] = ()
    names: tuple[str, ...] = ()

    def naming(self, name: str) -> "Scope":
        return Scope((*self.variables, Code(ast.Name(name), needs=frozenset([name]))), (*self.names, name))


def identifier(choices: Sequence[str], taken: Container[str]) -> str:
    """The first that is free, as a Python name; or the first with a number."""
    tidied = [re.sub(r"\W|^(?=\d)", "_", unicodedata.normalize("NFKC", choice)) for choice in choices]
    tidied = [name if name.isidentifier() and not name.startswith("__") else "entry" for name in tidied]
    numbered = (f"{tidied[0]}{number}" for number in count(2))
    return next(
        n for names in (tidied, numbered) for n in names if n not in taken and not keyword.iskeyword(n)
    )


class Translator:
    def __init__(self, grammar: Grammar, names: Mapping[str, str], taken: Collection[str]) -> None:
        """`names` has Python's for the definitions and the plug-ins' primitives."""
        self.grammar, self.names, self.taken = grammar, names, taken
        self._defined: dict[str, tuple[bool, list[bool]]] = {}  # whether it can fail, and needs each argument

    def function(self, entry: str | None, name: str, form: Function, hints: Sequence[str]) -> str:
        """A `def`. Definitions come before what uses them."""
        scope = self._with_parameters(form.parameters, Scope(), hints)
        if entry is not None:
            whole = self.code(form.body, scope)
            self._defined[entry] = whole.can_fail, [parameter in whole.needs for parameter in scope.names]
        lines = [f"def {name}({', '.join(scope.names)}):", *self._statements(form.body, scope, "    ")]
        return "\n".join(lines)

    def _statements(self, form: Form, scope: Scope, indent: str) -> Iterator[str]:
        if isinstance(form, Let):
            value, inner = self._binding(form, scope)
            if inner.names != scope.names:
                yield f"{indent}{inner.names[-1]} = {ast.unparse(value.tree)}"
            yield from self._statements(form.body, inner, indent)
        elif isinstance(form, Call) and self._built_in(form) == "if":
            condition, then, otherwise = form.arguments
            yield f"{indent}if {ast.unparse(self.code(condition, scope).tree)}:"
            yield from self._statements(then, scope, indent + "    ")
            yield from self._statements(otherwise, scope, indent)
        else:
            yield f"{indent}return {ast.unparse(self.code(form, scope).tree)}"

    def code(self, form: Form, scope: Scope) -> Code:
        if isinstance(form, Function):
            return self._lambda(form, scope)
        if isinstance(form, Let):
            value, inner = self._binding(form, scope)
            body = self.code(form.body, inner)
            if inner.names == scope.names:
                return body
            call = ast.Call(_function(inner.names[-1:], body.tree), [value.tree], [])
            needs = body.needs | value.needs if inner.names[-1] in body.needs else body.needs
            return Code(call, value.can_fail or body.can_fail, needs - {inner.names[-1]})
        if isinstance(form.head, Literal):
            return Code(ast.parse(_literal(form.head.value), mode="eval").body)
        if isinstance(form.head, int) and not form.arguments:
            return scope.variables[form.head]
        arguments = [self.code(argument, scope) for argument in form.arguments]
        can_fail, trees = any(a.can_fail for a in arguments), [a.tree for a in arguments]
        if isinstance(form.head, int):
            return Code(ast.Call(scope.variables[form.head].tree, trees, []), True, _needs(arguments))
        if (primitive := self._built_in(form)) == "if":
            condition, then, otherwise = arguments
            needs = condition.needs | (then.needs & otherwise.needs)
            return Code(ast.IfExp(condition.tree, then.tree, otherwise.tree), can_fail, needs)
        if primitive is not None:
            return Code(_idiom(primitive, trees), can_fail or primitive in CAN_FAIL, _needs(arguments))
        name = form.head.name
        fails, needed = self._defined.get(name, (True, [True] * len(arguments)))
        if name in self._defined and any(
            argument.ignores or (argument.can_fail and not is_needed and not isinstance(given, Function))
            for argument, given, is_needed in zip(arguments, form.arguments, needed, strict=True)
        ):
            raise MustInline(name)
        needs = _needs([argument for argument, is_needed in zip(arguments, needed, strict=True) if is_needed])
        return Code(ast.Call(ast.Name(self.names[name]), trees, []), can_fail or fails, needs)

    def _lambda(self, form: Function, scope: Scope) -> Code:
        inner = self._with_parameters(form.parameters, scope)
        own, body = inner.names[len(scope.names) :], self.code(form.body, inner)
        return Code(_function(own, body.tree), body.can_fail, ignores=not body.needs >= set(own))

    def _binding(self, form: Let, scope: Scope) -> tuple[Code, Scope]:
        """The value, and the scope of the body: with a new name, or with the value to be written out."""
        value, named = self.code(form.value, scope), self._with_parameters([form.type], scope)
        if value.can_fail and named.names[-1] not in self.code(form.body, named).needs:
            return value, scope._replace(variables=(*scope.variables, value))
        return value, named

    def _with_parameters(self, parameters: Sequence[Type], scope: Scope, hints: Sequence[str] = ()) -> Scope:
        for at, type_ in enumerate(parameters):
            choices = [*filter(None, hints[at : at + 1]), *names_for(type_, scope.names)]
            scope = scope.naming(identifier(choices, {*scope.names, *self.taken}))
        return scope

    def _built_in(self, form: Call) -> str | None:
        meaning = self.grammar.entries[form.head.name].meaning if isinstance(form.head, Name) else None
        return meaning.name if meaning and not meaning.plugin else None


def _needs(arguments: Sequence[Code]) -> frozenset[str]:
    return frozenset().union(*(argument.needs for argument in arguments))


def _function(parameters: Sequence[str], body: ast.expr) -> ast.Lambda:
    return ast.Lambda(ast.arguments([], [ast.arg(name) for name in parameters], None, [], [], None, []), body)


def _literal(value: Value) -> str:
    if isinstance(value, Graph):
        return f"graph({list(value.nodes())}, {sorted(value.edges)})"
    return f"[{', '.join(map(_literal, value))}]" if isinstance(value, tuple) else repr(value)


def _idiom(primitive: str, arguments: Sequence[ast.expr]) -> ast.expr:
    """Where the idiom calls a function argument, that function's body takes the call's place."""
    given = dict(zip("abc", arguments, strict=False))
    function = given.get("a")
    if isinstance(function, ast.Lambda):
        given |= {old: ast.Name(new.arg) for old, new in zip("xy", function.args.args, strict=False)}

    def filled(part: ast.AST) -> ast.AST | None:
        if isinstance(part, ast.Call) and isinstance(function, ast.Lambda) and ast.unparse(part.func) == "a":
            return function.body
        return _bare(given[part.id]) if isinstance(part, ast.Name) and part.id in given else None

    tree: ast.expr = _Replacing(filled).visit(ast.parse(IDIOMS[primitive], mode="eval").body)
    return tree


def _bare(tree: ast.expr) -> ast.expr:
    """`lambda x, y: f(x, y)` is `f`."""
    if isinstance(tree, ast.Lambda) and isinstance(call := tree.body, ast.Call) and not call.keywords:
        own = [argument.arg for argument in tree.args.args]
        if isinstance(call.func, ast.Name) and list(map(ast.unparse, call.args)) == own:
            return call.func
    return tree


class _Replacing(ast.NodeTransformer):
    def __init__(self, replacement: Callable[[ast.AST], ast.AST | None]) -> None:
        self.replacement = replacement

    def visit(self, node: ast.AST) -> Any:
        return self.replacement(node) or self.generic_visit(node)
