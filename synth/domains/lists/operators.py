"""The list primitives. packed.pyx has their compiled twins."""

from collections.abc import Callable
from functools import reduce
from itertools import chain

from synth.language.evaluator import Failure
from synth.language.grammar import Entry, Meaning, primitive
from synth.language.syntax import parse_type
from synth.language.task import Value

Values = tuple[Value, ...]
Step = Callable[[Value, Value], Value]


def _filled(values: Values, name: str) -> Values:
    if not values:
        raise Failure(f"`{name}` was given an empty list")
    return values


def fold_right(step: Step, start: Value, values: Values) -> Value:
    for value in reversed(values):
        start = step(value, start)
    return start


def fold_tree(step: Step, values: Values) -> Value:
    """Combine neighbours in pairs, round after round. An odd one out waits for the next round."""
    while len(_filled(values, "foldTree")) > 1:
        odd_one_out = values[-1:] if len(values) % 2 else ()
        values = (*map(step, values[::2], values[1::2]), *odd_one_out)
    return values[0]


def transpose(rows: tuple[Values, ...]) -> Values:
    """Rows that are too short for a column are left out of it."""
    columns = range(max(map(len, rows), default=0))
    return tuple(tuple(row[column] for row in rows if column < len(row)) for column in columns)


def choose(condition: Value, then: Value, otherwise: Value) -> Value:
    if isinstance(condition, Failure):
        return condition
    return then if condition else otherwise


def primitives() -> list[Entry]:
    return [
        primitive("map", "(a -> b) -> list[a] -> list[b]", lambda f, xs: tuple(map(f, xs))),
        primitive(
            "zipWith",
            "(a -> b -> c) -> list[a] -> list[b] -> list[c]",
            lambda f, xs, ys: tuple(map(f, xs, ys)),
        ),
        primitive("foldl", "(b -> a -> b) -> b -> list[a] -> b", lambda f, start, xs: reduce(f, xs, start)),
        primitive("foldr", "(a -> b -> b) -> b -> list[a] -> b", fold_right),
        primitive("foldTree", "(a -> a -> a) -> list[a] -> a", fold_tree),
        primitive("single", "a -> list[a]", lambda x: (x,)),
        primitive("concat", "list[list[a]] -> list[a]", lambda rows: tuple(chain.from_iterable(rows))),
        primitive("transpose", "list[list[a]] -> list[list[a]]", transpose),
        primitive("head", "list[a] -> a", lambda xs: _filled(xs, "head")[0]),
        primitive("last", "list[a] -> a", lambda xs: _filled(xs, "last")[-1]),
        primitive("tail", "list[a] -> list[a]", lambda xs: xs[1:]),
        primitive("init", "list[a] -> list[a]", lambda xs: xs[:-1]),
        primitive("reverse", "list[a] -> list[a]", lambda xs: xs[::-1]),
        Entry("if", parse_type("bool -> a -> a -> a"), meaning=Meaning("if", choose, choose, lazy=True)),
    ]
