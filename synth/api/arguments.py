"""Checking and converting what a caller passes."""

import os
import pathlib
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

from synth.base.errors import SynthError
from synth.base.json_text import from_plain
from synth.base.written import MAX_DEPTH, Written
from synth.solving.catalog import Catalog, Plugin
from synth.solving.grammar_choice import GrammarChoice
from synth.solving.result import Result

Path = str | os.PathLike[str]


def grammar_choice(plugins: Iterable[Plugin], grammar: Path | None) -> GrammarChoice:
    if isinstance(plugins, str) or not isinstance(plugins, Iterable):
        raise SynthError("`plugins` is a list of domains and paths")
    return GrammarChoice(Catalog(plugins), None if grammar is None else path_text("grammar", grammar))


def check_whole(least: int, most: int | None = None, /, **numbers: object) -> None:
    for name, number in numbers.items():
        if not (isinstance(number, Integral) and least <= int(number) <= (most or int(number))):
            raise SynthError(f"`{name}` is a whole number from {least}" + (f" to {most:,}" if most else ""))


def check_number(least: float, most: float, /, **numbers: object) -> None:
    for name, number in numbers.items():
        if not (isinstance(number, Real) and least <= float(number) <= most):
            raise SynthError(f"`{name}` is a number from {least:g} to {most:g}, and {number!r:.40} is not")


def check_timeout(timeout: object) -> None:
    if not (timeout is None or (isinstance(timeout, Real) and float(timeout) >= 0)):
        raise SynthError(f"`timeout` is a number of seconds, or None, and {timeout!r:.40} is not")


def checked_result(result: Result) -> Result:
    if not isinstance(result, Result):
        raise SynthError(
            f"expected a Result, from `solve` or `read_results`, and found a {type(result).__name__}"
        )
    return result


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def path_text(name: str, path: Any) -> str:
    if not is_path(path):
        raise SynthError(f"`{name}` is a path, and a {type(path).__name__} is not")
    return str(os.fspath(path))


def as_path(name: str, path: Any) -> pathlib.Path:
    return pathlib.Path(path_text(name, path))


def as_list(name: str, items: Any, what: str) -> list[Any]:
    """Text and a mapping can be iterated too, but that is never what was meant."""
    is_single = isinstance(items, str | bytes | Mapping) or getattr(items, "ndim", 1) == 0
    if is_single or is_network(items) or not isinstance(items, Iterable):
        raise SynthError(f"`{name}` is {what}, and a {type(items).__name__} is not")
    return list(items)


def is_network(value: object) -> bool:
    networkx = sys.modules.get("networkx")
    return networkx is not None and isinstance(value, networkx.Graph)


def without_arrays(value: Any, depth: int = 0) -> Any:
    """With lists and Python's numbers in place of numpy's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if depth <= MAX_DEPTH and isinstance(value, Mapping):
        return {key: without_arrays(item, depth + 1) for key, item in value.items()}
    if depth <= MAX_DEPTH and isinstance(value, list | tuple):
        return [without_arrays(item, depth + 1) for item in value]
    return value


def written(data: Any) -> Written:
    if "networkx" not in sys.modules:
        return from_plain(data)
    from synth.domains.graphs.formats.networks import with_drawings

    return from_plain(with_drawings(data))


def without_flags(text: str) -> str:
    """Advice names a command's flags, where a caller has keywords."""
    text = re.sub(r"(?<![\w`-])--size (\w+)=(\w+)", r"`sizes={'\1': \2}`", text)
    text = text.replace("--size:", "`sizes`:")
    return re.sub(r"(?<![\w`-])--([a-z]+(?:-[a-z]+)*)", lambda flag: f"`{flag[1].replace('-', '_')}`", text)


@contextmanager
def errors_without_flags() -> Iterator[None]:
    try:
        yield
    except SynthError as error:
        raise SynthError(without_flags(error.cause), error.place) from None


def warn(texts: Iterable[str]) -> None:
    """At the line that called the API's function, which calls this."""
    for text in texts:
        warnings.warn(without_flags(text), stacklevel=3)
