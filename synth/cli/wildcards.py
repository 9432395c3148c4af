"""Wildcards in paths, which the shells of Windows leave to the program.

click would expand every argument, and `?`, `$0` or `[a]` in a sketch, a program or a value is no pattern.
"""

import glob
import re

import click

from synth.cli.options import subcommands

PATHS = re.compile("FILE|TASKS|RESULTS|TRACES")


def expanding_wildcards(command: click.Command) -> click.Command:
    """In each parameter that takes several paths."""
    for parameter in command.params:
        if (parameter.nargs == -1 or parameter.multiple) and PATHS.search(parameter.metavar or ""):
            parameter.callback = _expanded
    for inner in subcommands(command).values():
        expanding_wildcards(inner)
    return command


def _expanded(_: click.Context, __: click.Parameter, words: tuple[str, ...]) -> tuple[str, ...]:
    """Only `*` and `?` are special, as no file there can have them in its name."""
    found = (glob.glob(word.replace("[", "[[]"), recursive=True) for word in words)  # noqa: PTH207
    return tuple(path for word, paths in zip(words, found, strict=True) for path in sorted(paths) or [word])
