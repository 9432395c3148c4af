"""Types and programs, read by recursive descent. `file_syntax.py` adds the statements of a file.

A parser generator would take longer to start than an easy task takes to solve.
"""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from synth.base import constructs, types
from synth.base.constructs import Pattern
from synth.base.declarations import Constructor, Declaration, Declarations
from synth.base.errors import Misread, Place, SynthError
from synth.base.terms import Apply, Lambda, Literal, Name, Term, apply, bind, spine
from synth.base.terms import names as term_names
from synth.base.types import Type
from synth.base.written import MAX_DIGITS, MAX_NESTING, Braced, Numeral, Written, whole_characters
from synth.domains.builtin import BUILT_IN
from synth.domains.guessing import recognised
from synth.language import tokens
from synth.language.patterns import let_rec
from synth.language.tokens import BRACED, NAME, NEGATIVE, NUMBER, STRING, Scanner, Token, Unexpected

HOLE = "?"  # it parses as a name, which only a sketch knows
STATEMENT_WORDS = ("grammar", "use", "lambdas", "constants", "primitive", "define", "weight", "task")
RESERVED = frozenset((*STATEMENT_WORDS, "let", "in", "true", "false"))
OPENINGS: dict[str | None, tokens.Kind] = {
    "model": tokens.MODEL,
    "type": tokens.DECLARATION,
    "in": tokens.RESERVE,
}
TYPE_TOO_DEEP = f"this type is nested more than {types.MAX_DEPTH} deep"

Parsed = TypeVar("Parsed")


@lru_cache(256)  # many primitives have the same type
def parse_type(text: str) -> Type:
    parser = Parser(text)
    return types.canonical(parser.whole(parser.whole_type, "type", None))


def parse_program(text: str, place: Place | None = None) -> Term:
    parser = Parser(text)
    return parser.whole(parser.program, "program", place)


def parse_declarations(text: str) -> Declarations:
    parser = Parser(text)
    return parser.whole(parser.declarations, "declaration", None)


def is_name(text: str) -> bool:
    return bool(NAME.fullmatch(text)) and text not in RESERVED


class Parser(Scanner):
    """A method for each rule."""

    def whole(self, rule: Callable[[], Parsed], what: str, place: Place | None) -> Parsed:
        """All of the text, by one of its rules."""
        try:
            parsed = rule()
            if not self.is_at_end:
                raise Unexpected
            return parsed
        except Unexpected:
            cause, line = self._fault(what), self.last_line if self.is_at_end else self.line
        except Misread as error:
            cause, line = error.cause, error.line
        except RecursionError:
            cause, line = f"this is nested more than {MAX_NESTING} deep", self.last_line
        if place is not None and place.line is not None:
            place = Place(place.source, place.line + line - 1)
        raise SynthError(cause, place)

    def _fault(self, what: str) -> str:
        text = self.text
        if self.is_at_end:
            return f"the {what} ends too early" + (f", after `{text.split()[-1]}`" if text.strip() else "")
        before, rest = text[: self.at].rpartition("\n")[2], text[self.at :].partition("\n")[0]
        found = (re.findall(r'^(?:\w+|"[^"]*"|[<=>|-]+)', rest) or [rest[:1]])[0]
        if found in ('"', "{") and not self.peek(BRACED):
            return f"this `{found}` is never closed"
        return self.unexpected(found, before, before + rest)

    def unexpected(self, found: str, before: str, line: str) -> str:
        """What to say of some text, which follows `before` on its line."""
        return f"unexpected `{found}` in `{line.strip()[:60]}`"

    def ends_statement(self, among: tokens.Kind = NAME) -> bool:
        if self.is_at_end or (word := self.peek(among)) in STATEMENT_WORDS:
            return True
        return word in OPENINGS and bool(self.peek(OPENINGS[word]))

    def declarations(self) -> Declarations:
        """([type] declaration [;])+"""
        found: list[Declaration] = []
        while not (found and self.is_at_end):
            self.take(tokens.DECLARATION)
            found.append(self.declaration())
            self.take(";")
        return tuple(found)

    def declaration(self) -> Declaration:
        """NAME = [|] NAME field* (| NAME field*)*"""
        name = self.expect(NAME)
        if not isinstance(_named_type(name), types.Constructed) or name in RESERVED:
            raise Misread(f"`{name}` cannot name a type; choose a longer or another name", name.line)
        if self.peek(NAME) or self.peek("["):
            raise Misread("write `NAME = CONSTRUCTORS`; a type has one name, and no parameters", name.line)
        self.expect("=")
        self.take(tokens.BAR)
        constructors = [self.constructor()]
        while self.take(tokens.BAR):
            constructors.append(self.constructor())
        return Declaration(str(name), tuple(constructors))

    def constructor(self) -> Constructor:
        name, fields = self.expect(NAME), []
        if self.text.startswith("(", name.start + len(name)):
            raise Misread(
                f"write the fields of `{name}` after it with spaces, as in `Node int tree`", name.line
            )
        if not name[0].isupper():
            raise Misread(f"the constructor `{name}` must start with a capital letter", name.line)
        while self.line == self.last_line and not self.ends_statement() and not self.peek(tokens.DECLARED):
            if not (self.peek(NAME) or self.peek("[") or self.peek("(")):
                break
            fields.append(_not_too_deep(self.simple_type()))
        return Constructor(str(name), tuple(fields))

    def separated(self, item: Callable[[], Parsed], closing: str) -> list[Parsed]:
        items = [] if self.peek(closing) else [item()]
        while self.take(","):
            items.append(item())
        self.expect(closing)
        return items

    def whole_type(self) -> Type:
        try:
            return _not_too_deep(self.type())
        except RecursionError:
            raise Misread(TYPE_TOO_DEEP, None) from None

    def type(self) -> Type:
        """simple_type [-> type]"""
        first = self.simple_type()
        return types.function([first], self.type()) if self.take("->") else first

    def simple_type(self) -> Type:
        """NAME [INDEX] | [list] `[` type `]` | `(` type (, type)* `)`"""
        if self.take(tokens.LIST_OPENING):
            element = self.type()
            self.expect("]")
            return types.list_of(element)
        if self.take("("):
            members = self.members(self.type)
            return types.tuple_of(members) if members[1:] else members[0]
        named = _named_type(name := self.expect(NAME))
        index = self.take(tokens.INDEX) if name in BUILT_IN.families else None
        return _indexed_type(name, index[1:-1]) if index else named

    def members(self, member: Callable[[], Parsed]) -> list[Parsed]:
        """After a `(`: one alone, or those of a tuple."""
        members = [member()]
        while self.take(","):
            members.append(member())
        if len(members) > types.MOST_IN_A_TUPLE:
            raise Misread(f"a tuple has at most {types.MOST_IN_A_TUPLE} members", self.line)
        self.expect(")")
        return members

    def program(self) -> Term:
        r"""\ NAME+ -> program | let [rec] NAME+ = program in program | match application with case+
        | NEGATIVE | application (|> application)*
        """
        if self.take("\\"):
            names = self.names()
            self.expect("->")
            return bind([*map(new_name, names)], self.program())
        if word := self.take_keyword("let"):
            is_recursive, names = self.take(tokens.REC), self.names()
            self.expect("=")
            name, *parameters = map(new_name, names)
            value = bind(parameters, self.program())
            if not self.take_keyword("in"):
                raise Unexpected
            rest = self.program()
            if not is_recursive:
                return Apply(bind([name], rest), value)
            if "rec" in term_names(rest):  # it is a function of that name after all
                return Apply(bind(["rec"], rest), bind([name], value))
            try:
                return let_rec(name, value, rest)
            except SynthError as error:
                raise Misread(error.cause, word.line) from None
        if negative := self.negative():
            return negative
        term = self.application()
        head, arguments = spine(term)
        if (
            head == Name("match")
            and arguments[1:]
            and arguments[-1] == Name("with")
            and self.peek(tokens.BAR)
        ):
            patterns, functions = zip(*iter(self.case, None), strict=True)
            return apply(
                Name(constructs.match_name(patterns)), [*functions, apply(arguments[0], arguments[1:-1])]
            )
        while self.take("|>"):
            term = Apply(self.application(), term)
        return term

    def case(self) -> tuple[Pattern, Term] | None:
        """`|` (NAME NAME* | NAME :: NAME | `(` NAME (, NAME)+ `)` | `[]` | "" | 0 | _) -> program"""
        if not self.take(tokens.BAR):
            return None
        fields: list[Token] = []
        if self.take("("):
            fields = self.members(lambda: self.expect(NAME))
            pattern = constructs.tuple_pattern(len(fields))
        elif plain := next(
            (p for p in (constructs.NIL, constructs.NO_TEXT, constructs.ZERO) if self.take(p.label)), None
        ):
            pattern = plain
        elif self.peek(NUMBER) or self.peek(STRING) or self.peek(NEGATIVE):
            raise Misread(
                'the only constants in a case are `0`, `""` and `[]`; for another, use `if`', self.line
            )
        elif (label := self.expect(NAME)) and self.take("::"):
            pattern, fields = constructs.CONS, [label, self.expect(NAME)]
        else:
            fields = list(iter(lambda: self.take(NAME), None))
            pattern = Pattern(str(label), len(fields))
            if label != "_" and not label[0].isupper():
                raise Misread(f"`{label}` is no constructor; the case for all the rest is `_`", label.line)
        if twice := next((field for field in fields if field != "_" and fields.count(field) > 1), None):
            raise Misread(f"this case names two fields `{twice}`", twice.line)
        if not self.take("->") or any(field[0].isupper() for field in fields):
            raise Misread(
                "a case names each field, as in `| Node x kids -> ...`; match again for more", self.line
            )
        body = self.program()
        return pattern, bind([*map(new_name, fields)], body) if fields else Lambda(body, "_")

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
        """NAME | ? | `(` program (, program)* `)` | `[` [program (, program)*] `]` | literal"""
        if token := self.take(NAME) or self.take(HOLE):
            return leaf(token)
        if self.take("("):
            members = self.members(self.program)
            return (
                apply(Name(str(constructs.tuple_pattern(len(members)))), members)
                if members[1:]
                else members[0]
            )
        return _list_literal(self.separated(self.program, "]")) if self.take("[") else self.literal()

    def literal(self) -> Literal | None:
        for kind, written in LITERALS.items():
            if token := self.take(kind):
                return _literal(written(token))
        return None

    def negative(self) -> Literal | None:
        return _literal(_number(token)) if (token := self.take(NEGATIVE)) else None


def new_name(token: Token) -> str:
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


def unquoted(token: Token) -> str:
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


def word_value(token: Token) -> Written:
    text = str(token)
    if re.fullmatch(r"[+-]?[0-9]+", text):
        return Written(_integer(token), token.line, text, is_bare=True)
    return Written({"true": True, "false": False}.get(text, text), token.line, text, is_bare=True)


def text_value(token: Token) -> Written:
    return Written(text := unquoted(token), token.line, text)


def braced_value(token: Token) -> Written:
    return Written(Braced(token[1:-1]), token.line)


# The tokens that are constants in a program. The first that matches is taken, and the domains give its type.
LITERALS: dict[tokens.Kind, Callable[[Token], Written]] = {
    NUMBER: _number,
    tokens.NUMERAL: lambda token: Written(Numeral(token), token.line, str(token)),
    STRING: text_value,
    BRACED: braced_value,
}


def leaf(token: Token) -> Literal | Name:
    return _literal(word_value(token)) if token in ("true", "false") else Name(str(token))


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
