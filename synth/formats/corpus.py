"""Corpora in Stitch's notation or DreamCoder's, and the libraries saved from them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synth.base.errors import Place, SynthError, located, other_format, plural
from synth.base.files import read_text
from synth.base.terms import Apply, Lambda, Name, Term, Var, names, spine
from synth.learning.abstraction.model import Abstraction
from synth.learning.corpus import Compression, Corpus, NamedAbstraction

FORMAT = 1
MAX_NESTING = 5_000

_STRING = r'"(?:[^"\\]|\\.)*+"'
_CHARACTER = r"""'[\s()"]'(?![^\s)])"""
_TOKEN = re.compile(rf'#?\(|\)|{_CHARACTER}|(?:{_STRING}|[^\s()"])++|"', re.DOTALL)
_TAGGED = re.compile(r"(lam|lambda|\$[0-9]+)_[0-9]+")
_NUMBERED = re.compile(r"[$#][0-9]+")
_SYMBOL = re.compile(r'[^\s()$#"][^\s()"]*')
_LAMBDAS = ("lam", "lambda")


def is_corpus(data: object) -> bool:
    """Whether parsed JSON is meant as a corpus. Only its outline is looked at."""
    if isinstance(data, dict):
        return "frontiers" in data
    return isinstance(data, list) and bool(data) and isinstance(data[0], str)


def corpus_from_json(data: object, source: str) -> Corpus:
    programs, weights = [], []
    with located(Place(source)):
        for where, text, weight in _listed_programs(data):
            with located(None, where):
                programs.append(parse_stitch(text))
            weights.append(weight)
        if not programs:
            raise SynthError("the corpus has no programs")
    return Corpus(programs, weights)


def compression_to_json(compression: Compression) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "abstractions": [
            {
                "name": name,
                "arity": entry.arity,
                "body": show_stitch(entry.body, entry.arity),
                "uses": entry.uses,
            }
            for name, entry in compression.library
        ],
        "programs": [show_stitch(program) for program in compression.programs],
        "size_before": compression.size_before,
        "size_after": compression.size_after,
    }


def read_library(path: Path) -> list[NamedAbstraction]:
    return library_from_json(_read_json(path), str(path))


def library_from_json(data: object, source: str) -> list[NamedAbstraction]:
    """The abstractions in an object that `compression_to_json` made."""
    with located(Place(source)):
        if not isinstance(data, dict) or not isinstance(data.get("abstractions"), list):
            raise SynthError("a library is a JSON object with an `abstractions` array, as `-o` saves it")
        if data.get("format") != FORMAT:
            raise SynthError(other_format("library", json.dumps(data.get("format")), FORMAT))
        library = []
        taken: set[str] = set()
        for number, item in enumerate(data["abstractions"], 1):
            with located(None, f"abstraction {number}"):
                entry = _entry(item)
                taken.update(names(entry.abstraction.body))
                if entry.name in taken:
                    raise SynthError(f"`{entry.name}` is defined twice, or used before it is defined")
            taken.add(entry.name)
            library.append(entry)
    return library


@dataclass(slots=True)
class _Bracket:
    """What has been read since an opening bracket."""

    depth: int  # the lambdas in scope
    arity: int  # the parameters in scope
    is_invention: bool = False
    is_lambda: bool = False
    term: Term | None = None


def parse_stitch(text: object, arity: int = 0) -> Term:
    """Read an S-expression. In a body with parameters, `#0` and the rest become its free variables."""
    if not isinstance(text, str):
        raise SynthError(f"expected an S-expression in a string, not {_described(text)}")
    brackets = [_Bracket(0, arity)]
    for token in (found[0] for found in _TOKEN.finditer(text)):
        inside = brackets[-1]
        if token in ("(", "#("):
            if len(brackets) > MAX_NESTING:
                raise SynthError(f"brackets nest more than {MAX_NESTING:,} deep")
            brackets.append(_Bracket(inside.depth, inside.arity) if token == "(" else _Bracket(0, 0, True))
            continue
        if token in _LAMBDAS:
            if inside.term is not None or inside.is_lambda or len(brackets) == 1:
                raise SynthError(f"`{token}` must come first in its brackets, as in `({token} $0)`")
            inside.is_lambda = True
            inside.depth += 1
            continue
        if token != ")":
            term = _leaf(token, inside)
        elif len(brackets) > 1:
            term = _closed(brackets.pop())
            inside = brackets[-1]
        else:
            raise SynthError("a `)` closes nothing")
        if inside.term is not None and inside.is_lambda:
            raise SynthError("a lambda has one body and no parameter list, as in `(lam (f $0))`")
        inside.term = term if inside.term is None else Apply(inside.term, term)
    if len(brackets) > 1:
        raise SynthError(f"{plural(len(brackets) - 1, 'bracket')} left open")
    if brackets[0].term is None:
        raise SynthError("the text is empty")
    return brackets[0].term


def show_stitch(term: Term, arity: int = 0, keyword: str = "lam") -> str:
    pieces = []
    waiting: list[str | tuple[Term, int]] = [(term, 0)]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            pieces.append(item)
            continue
        part, depth = item
        if isinstance(part, Name):
            pieces.append(part.name)
        elif isinstance(part, Apply):
            head, arguments = spine(part)
            waiting.append(")")
            for argument in reversed(arguments):
                waiting += ((argument, depth), " ")
            waiting += ((head, depth), "(")
        elif isinstance(part, Lambda):
            waiting += (")", (part.body, depth + 1), f"({keyword} ")
        elif isinstance(part, Var):
            pieces.append(f"${part.index}" if part.index < depth else f"#{arity - 1 - part.index + depth}")
        else:
            raise TypeError("a corpus has no literals")
    return "".join(pieces)


def _leaf(token: str, inside: _Bracket) -> Term:
    if token == '"':
        raise SynthError('a `"` is never closed; inside a string, write it as `\\"`')
    if _TAGGED.fullmatch(token):
        raise SynthError(f"Stitch's tags are not supported; write `{token}` as `{token.partition('_')[0]}`")
    if token[0] not in "$#" or not _NUMBERED.fullmatch(token):
        return Name(token)
    number = float(token[1:])  # `int` refuses thousands of digits
    if token[0] == "$":
        if number >= inside.depth:
            raise SynthError(f"no lambda binds `{token}`: it is inside {plural(inside.depth, 'lambda')}")
        return Var(int(number))
    if number >= inside.arity:
        raise SynthError(f"`{token}` is a parameter, but there are {inside.arity or 'none'} here")
    return Var(inside.depth + inside.arity - 1 - int(number))


def _closed(bracket: _Bracket) -> Term:
    if bracket.term is None:
        raise SynthError("a lambda has no body" if bracket.is_lambda else "`()` is empty")
    term = Lambda(bracket.term) if bracket.is_lambda else bracket.term
    if not bracket.is_invention:
        return term
    # An invention is already a library entry, so it is one symbol, spelt as DreamCoder spells it.
    text = show_stitch(term, keyword="lambda")
    return Name(f"#({text})" if isinstance(term, Name) else f"#{text}")


def _listed_programs(data: object) -> Iterator[tuple[str, object, float]]:
    """Each program's place, text and weight. The programs of one task share a weight of 1."""
    if isinstance(data, list):
        for number, text in enumerate(data, 1):
            yield f"program {number}", text, 1.0
        return
    if not isinstance(data, dict) or not isinstance(data.get("frontiers"), list):
        raise SynthError("a corpus is a JSON array of S-expressions, or an object with a `frontiers` array")
    for task, frontier in enumerate(data["frontiers"], 1):
        if not isinstance(frontier, dict) or not isinstance(frontier.get("programs"), list):
            raise SynthError(f"frontier {task}: expected an object with a `programs` array")
        for number, item in enumerate(frontier["programs"], 1):
            where = f"frontier {task}, program {number}"
            if not isinstance(item, dict) or "program" not in item:
                raise SynthError(f"{where}: expected an object with a `program`")
            yield where, item["program"], 1 / len(frontier["programs"])


def _entry(item: object) -> NamedAbstraction:
    if not isinstance(item, dict) or not {"name", "arity", "body"} <= item.keys():
        raise SynthError("expected an object with `name`, `arity` and `body`")
    name, arity, text = item["name"], item["arity"], item["body"]
    if (
        not isinstance(name, str)
        or not _SYMBOL.fullmatch(name)
        or name in _LAMBDAS
        or _TAGGED.fullmatch(name)
    ):
        raise SynthError(f"`name` must be one symbol, not {_described(name)}")
    if type(arity) is not int or arity < 0:
        raise SynthError(f"`arity` must be a whole number, not {_described(arity)}")
    body = parse_stitch(text, arity)
    mentioned = {int(token[1:]) for token in _TOKEN.findall(text) if re.fullmatch("#[0-9]+", token)}
    if len(mentioned) < arity:
        unused = next(number for number in range(arity) if number not in mentioned)
        raise SynthError(f"`arity` is {arity}, but the body never mentions `#{unused}`")
    return NamedAbstraction(name, Abstraction(body, arity))


def _described(value: object) -> str:
    if isinstance(value, list):
        return "an array"
    return "an object" if isinstance(value, dict) else json.dumps(value)


def _read_json(path: Path) -> object:
    try:
        return json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise SynthError(f"not JSON: {error.msg}", Place(str(path), error.lineno)) from None
    except (ValueError, RecursionError) as error:
        raise SynthError(f"not readable as JSON: {error}", Place(str(path))) from None
