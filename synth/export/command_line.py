"""The command line of an exported module, which gets a copy of it."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any


def argument(word: str, kind: type) -> Any:
    """JSON or, where text will do, text that needs no quotes."""
    with suppress(ValueError):
        value = json.loads(word)
        if kind in (type(value), object):
            return value
    if kind not in (str, object):
        sys.exit(f"expected a JSON {kind.__name__}, and found {word!r}")
    return word


def main(function: Callable[..., object], /, **kinds: type) -> None:
    """Call it on the arguments or, with none, on each line of standard input."""

    def call(*words: str) -> None:
        if len(words) != len(kinds):
            sys.exit(f"usage: {' '.join([sys.argv[0], *kinds])}  (or one input a line on standard input)")
        print(json.dumps(function(*map(argument, words, kinds.values())), ensure_ascii=False))

    if sys.argv[1:] or not kinds or sys.stdin.isatty():
        call(*sys.argv[1:])
        return
    for line in sys.stdin:
        if len(kinds) == 1 and (line.strip() or str in kinds.values()):
            call(line.rstrip("\r\n"))
        elif line.strip():
            call(*map(json.dumps, argument(line, list)))
