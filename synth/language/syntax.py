"""Parsing. Nothing outside this file knows of Lark."""

import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, UnexpectedToken, v_args

from synth.base import types
from synth.base.errors import Misread, Place, SynthError, other_format, unknown
from synth.base.types import Type
from synth.base.written import MAX_DEPTH, MAX_DIGITS, MAX_NESTING, TOO_DEEP, Braced, Written, whole_characters
from synth.domains.guessing import recognised
from synth.language import statements
from synth.language.statements import Statement
from synth.language.terms import Apply, Lambda, Literal, Name, Term, Var, replace_leaves

HOLE = "?"  # it parses as a name, which only a sketch knows
STATEMENT_WORDS = ("grammar", "use", "lambdas", "constants", "primitive", "define", "weight", "task")
RESERVED = frozenset((*STATEMENT_WORDS, "let", "in", "true", "false"))


def parse_type(text: str, place: Place | None = None) -> Type:
    parsed: Type = _parse(text, "type", place)
    return types.canonical(parsed)


def parse_program(text: str, place: Place | None = None) -> Term:
    term: Term = _parse(text, "program", place)
    return term


def parse_file(text: str, source: str) -> list[Statement]:
    parsed: list[Statement] = _parse(text, "file", Place(source, 1))
    return parsed


def is_name(text: str) -> bool:
    return bool(re.fullmatch(r"[^\W\d]\w*'*", text)) and text not in RESERVED


@cache
def _parser() -> Lark:
    return Lark(
        Path(__file__).with_name("synth.lark").read_text(encoding="utf-8"),
        start=["file", "type", "program"],
        parser="lalr",
        transformer=_Meaning(),
    )


def _parse(text: str, start: str, place: Place | None) -> Any:
    try:
        return _parser().parse(text, start=start)
    except UnexpectedInput as error:
        cause, line = _describe(error, text, start), max(error.line, 1)
    except Misread as error:
        cause, line = error.cause, error.line
    except RecursionError:
        cause, line = f"this is nested more than {MAX_NESTING} deep", 1
    if place is not None and place.line is not None:
        place = Place(place.source, place.line + line - 1)
    raise SynthError(cause, place)


def _describe(error: UnexpectedInput, text: str, start: str) -> str:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return f"the {start} ends too early" + (f", after `{text.split()[-1]}`" if text.strip() else "")
    line = text.split("\n")[error.line - 1]
    before, rest = line[: error.column - 1].split(), line[error.column - 1 :]
    found = (re.findall(r'^(?:\w+|"[^"]*"|[<=>|-]+)', rest) or [rest[:1]])[0]
    if isinstance(error, UnexpectedCharacters) and found in ('"', "{"):
        return f"this `{found}` is never closed"
    if start == "file" and not before and found == "model":
        return "a model starts with the line `model NAME:`, and its other lines are indented"
    if start == "file" and not before and is_name(found):
        return unknown("statement", found, (*STATEMENT_WORDS, "model"))
    is_example = start == "file" and re.search(r"=>|\]\s*->\s*[{\[]", line)
    hint = "; an example is `INPUTS => OUTPUT`, with each graph in `{ }`" if is_example else ""
    return f"unexpected `{found}` in `{line.strip()[:60]}`{hint}"


def _bind(parameters: Sequence[str], body: Term) -> Term:
    for parameter in reversed(parameters):
        body = Lambda(_with_variable(body, Name(parameter)), parameter)
    return body


def _with_variable(body: Term, parameter: Name) -> Term:
    return replace_leaves(body, lambda leaf, depth: Var(depth) if leaf == parameter else leaf)


def _new_name(token: Token) -> str:
    if token in RESERVED:
        raise Misread(f"`{token}` is a word of the language, and cannot be a name", token.line)
    return str(token)


def _literal(written: Written) -> Literal:
    """Of the first type that recognises it."""
    kind = recognised([written])
    assert kind is not None
    try:
        return Literal(kind.literal(written), kind.type)
    except SynthError as error:
        raise Misread(error.cause, (error.place and error.place.line) or written.line) from None


def _unquoted(token: Token) -> str:
    try:
        return whole_characters(json.loads(token, strict=False))
    except SynthError as error:
        raise Misread(error.cause, token.line) from None
    except ValueError:
        raise Misread(f"{token} has a backslash that starts no JSON escape", token.line) from None


def _integer(token: Token) -> int:
    if not re.fullmatch(r"[+-]?[0-9]+", token) or len(token) > MAX_DIGITS:
        raise Misread(f"`{token[:20]}` is not an integer of at most {MAX_DIGITS} digits", token.line)
    return int(token)


def _not_too_deep(type_: Type) -> Type:
    if types.depth(type_) > types.MAX_DEPTH:
        raise Misread(f"this type is nested more than {types.MAX_DEPTH} deep", None)
    return type_


@v_args(inline=True)
class _Meaning(Transformer[Token, Any]):
    """One method for each rule of synth.lark."""

    def file(self, *parsed: Statement | None) -> list[Statement]:
        return [statement for statement in parsed if statement is not None]

    def format(self, version: Token) -> None:
        if version != str(statements.FORMAT):
            raise Misread(other_format("file", version, statements.FORMAT), version.line)

    def grammar(self, word: Any, name: str) -> Statement:
        return statements.GrammarName(word.line, str(name))

    def use(self, word: Any, name: str) -> Statement:
        return statements.Use(word.line, str(name))

    def lambdas(self, word: Any, setting: str) -> Statement:
        if setting not in ("on", "off"):
            raise Misread("write `lambdas on` or `lambdas off`", word.line)
        return statements.Lambdas(word.line, setting == "on")

    def constants(self, word: Any, *tokens: Token) -> Statement:
        read = {"STRING": self.text_literal, "NAME": self.name}
        listed = [read.get(token.type, self.number)(token) for token in tokens if token != "examples"]
        if odd := [term.name for term in listed if isinstance(term, Name)]:
            raise Misread(f"`{odd[0]}` is not a number, quoted text, true, false or `examples`", word.line)
        literals = tuple(term for term in listed if isinstance(term, Literal))
        return statements.Constants(word.line, literals, len(literals) < len(tokens))

    def primitive(self, word: Any, name: str, type_: Type | None) -> Statement:
        return statements.Declare(word.line, str(name), type_ and types.canonical(type_))

    def define(
        self, word: Any, name: Token, parameters: list[str], type_: Type | None, body: Term
    ) -> Statement:
        return statements.Define(
            word.line, _new_name(name), type_ and types.canonical(type_), _bind(parameters, body)
        )

    def weight(self, word: Any, name: str | None, weight: Any) -> Statement:
        if not (float(weight) == 0 or 1e-9 <= float(weight) <= 1e9):
            raise Misread("a weight is 0, or between 1e-9 and 1e9", word.line)
        return statements.Weight(
            word.line, name and str(name), float(weight), (word.start_pos, weight.end_pos)
        )

    def task(self, word: Any, name: str, type_: Type | None, *examples: tuple[bool, Written]) -> Statement:
        fields = {
            "name": Written(str(name), word.line, str(name)),
            "examples": Written([example for held_out, example in examples if not held_out], word.line),
            "tests": Written([example for held_out, example in examples if held_out], word.line),
        }
        if type_ is not None:
            fields["type"] = Written(str(type_), word.line, str(type_))
        return statements.TaskBlock(word.line, fields)

    def model(self, block: Any) -> Statement:
        return statements.ModelBlock(block.line, block.partition(":")[0].split()[1], block.rstrip())

    def word_label(self, token: Token) -> str:
        return str(token)

    def text_label(self, token: Token) -> str:
        return _unquoted(token)

    def example(self, test: Token | None, inputs: list[Written], output: Written) -> tuple[bool, Written]:
        line = next((value.line for value in (*inputs, output) if value.line), None)
        level = [*inputs, output]
        for _ in range(MAX_DEPTH):
            level = [item for value in level if isinstance(value.value, list) for item in value.value]
        if level:
            raise Misread(TOO_DEEP, level[0].line)
        return test is not None, Written({"inputs": Written(inputs, line), "output": output}, line)

    def values(self, *values: Written) -> list[Written]:
        return list(values)

    def word(self, token: Token) -> Written:
        text = str(token)
        if re.fullmatch(r"[+-]?[0-9]+", text):
            return Written(_integer(token), token.line, text, is_bare=True)
        return Written({"true": True, "false": False}.get(text, text), token.line, text, is_bare=True)

    def text(self, token: Token) -> Written:
        return Written(_unquoted(token), token.line, _unquoted(token))

    def braced(self, token: Token) -> Written:
        return Written(Braced(token[1:-1]), token.line)

    def value_list(self, values: list[Written]) -> Written:
        return Written(values, values[0].line if values else None)

    def function_type(self, parameter: Type, result: Type) -> Type:
        return _not_too_deep(types.function([parameter], result))

    def named_type(self, name: Token) -> Type:
        if re.fullmatch(r"[a-z][0-9]{0,3}", name):
            return types.Variable(int(name, 36))
        if name == "list":
            raise Misread("`list` needs an element type, as in `list[int]`", name.line)
        return types.Constructed(str(name))

    def list_type(self, element: Type) -> Type:
        return _not_too_deep(types.list_of(element))

    def function(self, first: Token, rest: list[str], body: Term) -> Term:
        return _bind([_new_name(first), *rest], body)

    def let(self, name: Token, parameters: list[str], value: Term, body: Term) -> Term:
        return Apply(_bind([_new_name(name)], body), _bind(parameters, value))

    def pipe(self, argument: Term, function: Term) -> Term:
        return Apply(function, argument)

    def apply(self, function: Term, argument: Term) -> Term:
        return Apply(function, argument)

    def name(self, token: Token) -> Term:
        return _literal(self.word(token)) if token in ("true", "false") else Name(str(token))

    def hole(self) -> Term:
        return Name(HOLE)

    def number(self, token: Token) -> Term:
        return _literal(Written(_integer(token), token.line))

    def text_literal(self, token: Token) -> Term:
        return _literal(self.text(token))

    def braced_literal(self, token: Token) -> Term:
        return _literal(self.braced(token))

    def list_literal(self, *items: Term) -> Term:
        unifier = types.Unifier()
        element = unifier.fresh()
        values = []
        for item in items:
            if not isinstance(item, Literal) or not unifier.unify(element, unifier.instantiate(item.type)):
                raise Misread("a list in a program holds constants of one type", None)
            values.append(item.value)
        return Literal(tuple(values), types.canonical(self.list_type(unifier.resolve(element))))

    def parameters(self, *names: Token) -> list[str]:
        return [_new_name(name) for name in names]
