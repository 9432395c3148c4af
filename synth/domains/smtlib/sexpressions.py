"""SMT-LIB's S-expressions and literals."""

import re
from typing import NamedTuple

from synth.base.errors import Place, SynthError
from synth.base.task import Value
from synth.base.written import MAX_DIGITS, MAX_NESTING
from synth.domains.bitvectors.values import WIDEST, BitVector, write_bits

_TOKEN = re.compile(
    r'(?P<blank>\s+|;[^\n]*)|[()]|"(?:[^"]|"")*+"|\|[^|]*\||[^\s()";|]+|(?P<open>.)', re.DOTALL
)
_ESCAPE = re.compile(r"\\u(?:([0-9a-fA-F]{4})|\{([0-2]?[0-9a-fA-F]{1,4})\})")


class Expression(NamedTuple):
    line: int
    atom: str | None  # as it is spelled; None for a list
    items: tuple["Expression", ...] = ()

    @property
    def symbol(self) -> str | None:
        """`|x|` and `x` are one symbol."""
        return self.atom[1:-1] if self.atom and self.atom[0] == "|" else self.atom

    @property
    def head(self) -> str | None:
        return self.items[0].symbol if self.items else None

    def __str__(self) -> str:
        return self.atom or f"({' '.join(map(str, self.items))})"


class Misread(Exception):
    def __init__(self, cause: str, at: Expression) -> None:
        self.cause, self.line = cause, at.line


def read_expressions(text: str, source: str) -> list[Expression]:
    open_lists: list[tuple[int, list[Expression]]] = [(1, [])]
    line = 1
    for token in _TOKEN.finditer(text):
        if token["open"]:
            raise SynthError(f"this `{token[0]}` is never closed", Place(source, line))
        if token[0] == "(":
            open_lists.append((line, []))
            if len(open_lists) > MAX_NESTING:
                raise SynthError(f"this is nested more than {MAX_NESTING} deep", Place(source, line))
        elif token[0] == ")":
            if len(open_lists) == 1:
                raise SynthError("this `)` closes nothing", Place(source, line))
            opened, items = open_lists.pop()
            open_lists[-1][1].append(Expression(opened, None, tuple(items)))
        elif not token["blank"]:
            open_lists[-1][1].append(Expression(line, token[0]))
        line += token[0].count("\n")
    if len(open_lists) > 1:
        raise SynthError("this `(` is never closed", Place(source, open_lists[1][0]))
    return open_lists[0][1]


def literal(expression: Expression) -> Value | None:
    """The value of a constant, or None. Version 1 may write an integer as `-1`."""
    atom, items = expression.atom, expression.items
    if atom is None and expression.head == "_":
        found = re.fullmatch(r"\(_ bv([0-9]{1,30}) ([0-9]{1,9})\)", str(expression))
        return bit_vector(int(found[1]), int(found[2]), expression) if found else None
    if atom is None:
        number = literal(items[1]) if len(items) == 2 and expression.head == "-" else None
        return -number if type(number) is int else None
    if atom[0] == '"':
        text = _ESCAPE.sub(lambda found: chr(int(found[1] or found[2], 16)), atom[1:-1].replace('""', '"'))
        if re.search("[\ud800-\udfff]", text):
            raise Misread(f"{atom[:40]} has a surrogate, which synth cannot take as a character", expression)
        return text
    if re.fullmatch("#x[0-9a-fA-F]+|#b[01]+", atom):
        return bit_vector(int(f"0{atom[1:]}", 0), (len(atom) - 2) * (4 if atom[1] == "x" else 1), expression)
    if re.fullmatch(rf"-?[0-9]{{1,{MAX_DIGITS}}}", atom):
        return int(atom)
    return {"true": True, "false": False}.get(atom)


def bit_vector(number: int, width: int, at: Expression) -> BitVector:
    if not 1 <= width <= WIDEST:
        raise Misread(f"`{str(at)[:60]}` has {width} bits, and a bit-vector has 1 to {WIDEST}", at)
    return BitVector(number % (1 << width), width)


def spelled(value: Value, version: int) -> str:
    if isinstance(value, BitVector):
        return f"#{write_bits(value)[1:]}"
    if isinstance(value, str):
        escaped = (c if " " <= c <= "~" and c != "\\" else f"\\u{{{ord(c):x}}}" for c in value)
        return '"' + "".join(escaped).replace('"', '""') + '"'
    if isinstance(value, bool):
        return str(value).lower()
    return f"(- {-value})" if value < 0 and version > 1 else str(value)
