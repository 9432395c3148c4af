"""The one syntax for types, programs, grammars and tasks, read by recursive descent.

A parser generator would take longer to start than an easy task takes to solve.
"""

import json
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

from synth.base import types
from synth.base.errors import Misread, Place, SynthError, other_format, unknown
from synth.base.terms import Apply, Lambda, Literal, Name, Term, Var, replace_leaves
from synth.base.types import Type
from synth.base.written import (
    MAX_DEPTH,
    MAX_DIGITS,
    MAX_NESTING,
    TOO_DEEP,
    Braced,
    Numeral,
    Written,
    whole_characters,
)
from synth.domains.builtin import BUILT_IN
from synth.domains.guessing import recognised
from synth.language import statements, tokens
from synth.language.statements import Statement
from synth.language.tokens import BRACED, NAME, NEGATIVE, NUMBER, STRING, WORD, Scanner, Token, Unexpected

HOLE = "?"  # it parses as a name, which only a sketch knows
STATEMENT_WORDS = ("grammar", "use", "lambdas", "constants", "primitive", "define", "weight", "task")
RESERVED = frozenset((*STATEMENT_WORDS, "let", "in", "true", "false"))
# No letter may follow these words, but a number may, as in `weight0`.
FORMAT, STATEMENT = (
    re.compile(rf"(?:{words})(?![^\W\d])") for words in ("format", "|".join(STATEMENT_WORDS))
)
TYPE_TOO_DEEP = f"this type is nested more than {types.MAX_DEPTH} deep"

Parsed = TypeVar("Parsed")


@lru_cache(256)  # many primitives have the same type
def parse_type(text: str, place: Place | None = None) -> Type:
    return types.canonical(_parse(text, _Parser.whole_type, "type", place))


def parse_program(text: str, place: Place | None = None) -> Term:
    return _parse(text, _Parser.program, "program", place)


def parse_file(text: str, source: str) -> list[Statement]:
    return _parse(text, _Parser.file, "file", Place(source, 1))


def is_name(text: str) -> bool:
    return bool(NAME.fullmatch(text)) and text not in RESERVED


def _parse(text: str, rule: Callable[["_Parser"], Parsed], what: str, place: Place | None) -> Parsed:
    parser = _Parser(text)
    try:
        parsed = rule(parser)
        if not parser.is_at_end:
            raise Unexpected
        return parsed
    except Unexpected:
        cause, line = _describe(parser, what), parser.last_line if parser.is_at_end else parser.line
    except Misread as error:
        cause, line = error.cause, error.line
    except RecursionError:
        cause, line = f"this is nested more than {MAX_NESTING} deep", parser.last_line
    if place is not None and place.line is not None:
        place = Place(place.source, place.line + line - 1)
    raise SynthError(cause, place)


def _describe(scanner: Scanner, what: str) -> str:
    text = scanner.text
    if scanner.is_at_end:
        return f"the {what} ends too early" + (f", after `{text.split()[-1]}`" if text.strip() else "")
    before, rest = text[: scanner.at].rpartition("\n")[2], text[scanner.at :].partition("\n")[0]
    line, starts_statement = before + rest, what == "file" and not before.strip()
    found = (re.findall(r'^(?:\w+|"[^"]*"|[<=>|-]+)', rest) or [rest[:1]])[0]
    if found in ('"', "{") and not scanner.peek(BRACED):
        return f"this `{found}` is never closed"
    if starts_statement and found == "model":
        return "a model starts with the line `model NAME:`, and its other lines are indented"
    if starts_statement and is_name(found):
        return unknown("statement", found, (*STATEMENT_WORDS, "model"))
    is_example = what == "file" and re.search(r"=>|\]\s*->\s*[{\[]", line)
    hint = "; an example is `INPUTS => OUTPUT`, with each graph in `{ }`" if is_example else ""
    return f"unexpected `{found}` in `{line.strip()[:60]}`{hint}"


class _Parser(Scanner):
    """A method for each rule. Lines mean nothing: a statement ends where the next one's word stands."""

    def file(self) -> list[Statement]:
        """[format NUMBER] statement*"""
        if self.take(FORMAT) and (version := self.expect(NUMBER)) != str(statements.FORMAT):
            raise Misread(other_format("file", version, statements.FORMAT), version.line)
        parsed: list[Statement] = []
        while not self.is_at_end:
            if block := self.take(tokens.MODEL):
                name = block.partition(":")[0].split()[1]
                parsed.append(statements.ModelBlock(block.line, name, block.rstrip()))
            else:
                word = self.expect(STATEMENT)
                parsed.append(getattr(self, word)(word))
        return parsed

    def ends_statement(self, among: tokens.Kind = NAME) -> bool:
        return self.is_at_end or self.peek(among) in STATEMENT_WORDS or bool(self.peek(tokens.MODEL))

    def grammar(self, word: Token) -> Statement:
        return statements.GrammarName(word.line, self.label())

    def use(self, word: Token) -> Statement:
        return statements.Use(word.line, self.label())

    def lambdas(self, word: Token) -> Statement:
        if (setting := self.expect(NAME)) not in ("on", "off"):
            raise Misread("write `lambdas on` or `lambdas off`", word.line)
        return statements.Lambdas(word.line, setting == "on")

    def constants(self, word: Token) -> Statement:
        """constants (examples | constant)+"""
        listed: list[Literal] = []
        from_examples = False
        while not ((listed or from_examples) and self.ends_statement()):
            if self.take_keyword("examples"):
                from_examples = True
            elif self.peek(BRACED):
                raise Unexpected
            elif isinstance(term := self.literal() or self.negative() or _name(self.expect(NAME)), Name):
                cause = f"`{term.name}` is not a number, quoted text, true, false or `examples`"
                raise Misread(cause, word.line)
            else:
                listed.append(term)
        return statements.Constants(word.line, tuple(listed), from_examples)

    def primitive(self, word: Token) -> Statement:
        """primitive NAME [: type]"""
        return statements.Declare(word.line, str(self.expect(NAME)), self.annotation())

    def define(self, word: Token) -> Statement:
        """define NAME NAME* [: type] = program"""
        names, type_ = self.names(), self.annotation()
        self.expect("=")
        name, *parameters = map(_new_name, names)
        return statements.Define(word.line, name, type_, _bind(parameters, self.program()))

    def weight(self, word: Token) -> Statement:
        """weight [NAME | SPECIAL] NUMBER"""
        name, weight = self.take(NAME) or self.take(tokens.SPECIAL), self.expect(NUMBER)
        if not (float(weight) == 0 or 1e-9 <= float(weight) <= 1e9):
            raise Misread("a weight is 0, or between 1e-9 and 1e9", word.line)
        span = word.start, weight.start + len(weight)
        return statements.Weight(word.line, name and str(name), float(weight), span)

    def task(self, word: Token) -> Statement:
        """task label [: type] ([test] example)*"""
        name, type_ = self.label(), self.annotation()
        examples: list[Written] = []
        tests: list[Written] = []
        while not self.ends_statement(WORD):
            (tests if self.take_keyword("test", WORD) else examples).append(self.example())
        if type_ and any(map(types.index_of, types.parts(type_))):
            self._refuse_commented_values(word)
        fields = {
            "name": Written(name, word.line, name),
            "examples": Written(examples, word.line),
            "tests": Written(tests, word.line),
        }
        if type_ is not None:
            fields["type"] = Written(str(type_), word.line, str(type_))
        return statements.TaskBlock(word.line, fields)

    def _refuse_commented_values(self, start: Token) -> None:
        if found := re.search(r"(?<!\S)#(x[0-9a-fA-F]+|b[01]+)\b.*=>", self.text[start.start : self.at]):
            line = start.line + found.string.count("\n", 0, found.start())
            raise Misread(f"`#` starts a comment, so write `0{found[1]}`", line)

    def label(self) -> str:
        return str(self.take(WORD) or _unquoted(self.expect(STRING)))

    def example(self) -> Written:
        """[value (, value)*] => value"""
        inputs, output = self.separated(self.value, "=>"), self.value()
        line = next((value.line for value in (*inputs, output) if value.line), None)
        return Written({"inputs": Written(inputs, line), "output": output}, line)

    def value(self, depth: int = 0) -> Written:
        """WORD | STRING | BRACED | `[` [value (, value)*] `]`"""
        if depth >= MAX_DEPTH:
            raise Misread(TOO_DEEP, self.line)
        if token := self.take(WORD):
            return _word(token)
        if self.take("["):
            items = self.separated(lambda: self.value(depth + 1), "]")
            return Written(items, items[0].line if items else None)
        return _text(token) if (token := self.take(STRING)) else _braced(self.expect(BRACED))

    def separated(self, item: Callable[[], Parsed], closing: str) -> list[Parsed]:
        items = [] if self.peek(closing) else [item()]
        while self.take(","):
            items.append(item())
        self.expect(closing)
        return items

    def annotation(self) -> Type | None:
        return types.canonical(self.whole_type()) if self.take(":") else None

    def whole_type(self) -> Type:
        try:
            return _not_too_deep(self.type())
        except RecursionError:
            raise Misread(TYPE_TOO_DEEP, None) from None

    def type(self) -> Type:
        """(NAME [INDEX] | [list] `[` type `]` | `(` type `)`) [-> type]"""
        if self.take(tokens.LIST_OPENING):
            first: Type = types.list_of(self.type())
            self.expect("]")
        elif self.take("("):
            first = self.type()
            self.expect(")")
        else:
            first = _named_type(name := self.expect(NAME))
            if name in BUILT_IN.families and (index := self.take(tokens.INDEX)):
                first = _indexed_type(name, index[1:-1])
        return types.function([first], self.type()) if self.take("->") else first

    def program(self) -> Term:
        r"""\ NAME+ -> program | let NAME+ = program in program | NEGATIVE | application (|> application)*"""
        if self.take("\\"):
            names = self.names()
            self.expect("->")
            return _bind([*map(_new_name, names)], self.program())
        if self.take_keyword("let"):
            names = self.names()
            self.expect("=")
            name, *parameters = map(_new_name, names)
            value = _bind(parameters, self.program())
            if not self.take_keyword("in"):
                raise Unexpected
            return Apply(_bind([name], self.program()), value)
        if negative := self.negative():
            return negative
        term = self.application()
        while self.take("|>"):
            term = Apply(self.application(), term)
        return term

    def names(self) -> list[Token]:
        return [self.expect(NAME), *iter(lambda: self.take(NAME), None)]

    def application(self) -> Term:
        """atom+"""
        if (term := self.atom()) is None:
            raise Unexpected
        while not (self.ends_statement() or self.peek(NAME) == "in") and (argument := self.atom()):
            term = Apply(term, argument)
        return term

    def atom(self) -> Term | None:
        """NAME | ? | `(` program `)` | `[` [program (, program)*] `]` | literal"""
        if token := self.take(NAME) or self.take(HOLE):
            return _name(token)
        if self.take("("):
            term = self.program()
            self.expect(")")
            return term
        return _list_literal(self.separated(self.program, "]")) if self.take("[") else self.literal()

    def literal(self) -> Literal | None:
        for kind, written in LITERALS.items():
            if token := self.take(kind):
                return _literal(written(token))
        return None

    def negative(self) -> Literal | None:
        return _literal(_number(token)) if (token := self.take(NEGATIVE)) else None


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
        return Literal(value := kind.literal(written), kind.of(value).type)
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


def _number(token: Token) -> Written:
    if re.fullmatch(r"-?[0-9]{1,400}\.[0-9]{1,400}", token):
        return Written(float(token), token.line, str(token))
    return Written(_integer(token), token.line)


def _word(token: Token) -> Written:
    text = str(token)
    if re.fullmatch(r"[+-]?[0-9]+", text):
        return Written(_integer(token), token.line, text, is_bare=True)
    return Written({"true": True, "false": False}.get(text, text), token.line, text, is_bare=True)


def _text(token: Token) -> Written:
    return Written(text := _unquoted(token), token.line, text)


def _braced(token: Token) -> Written:
    return Written(Braced(token[1:-1]), token.line)


# The tokens that are constants in a program. The first that matches is taken, and the domains give its type.
LITERALS: dict[tokens.Kind, Callable[[Token], Written]] = {
    NUMBER: _number,
    tokens.NUMERAL: lambda token: Written(Numeral(token), token.line, str(token)),
    STRING: _text,
    BRACED: _braced,
}


def _name(token: Token) -> Literal | Name:
    return _literal(_word(token)) if token in ("true", "false") else Name(str(token))


def _list_literal(items: list[Term]) -> Literal:
    unifier = types.Unifier()
    element = unifier.fresh()
    values = []
    for item in items:
        if not isinstance(item, Literal) or not unifier.unify(element, unifier.instantiate(item.type)):
            raise Misread("a list in a program holds constants of one type", None)
        values.append(item.value)
    return Literal(tuple(values), types.canonical(_not_too_deep(types.list_of(unifier.resolve(element)))))


def _named_type(name: Token) -> Type:
    if re.fullmatch(r"[a-z][0-9]{0,3}", name):
        return types.Variable(int(name, 36))
    if name == "list":
        raise Misread("`list` needs an element type, as in `list[int]`", name.line)
    return types.Constructed(str(name))


def _indexed_type(name: Token, index: str) -> Type:
    if not index.isdigit():
        return types.Constructed(str(name), (types.Variable(int(index, 36)),))
    try:
        return BUILT_IN.families[name].at(int(index)).type
    except SynthError as error:
        raise Misread(error.cause, name.line) from None


def _not_too_deep(type_: Type) -> Type:
    if types.depth(type_) > types.MAX_DEPTH:
        raise Misread(TYPE_TOO_DEEP, None)
    return type_
