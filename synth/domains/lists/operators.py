"""The list primitives. packed.pyx has their compiled twins."""

from collections.abc import Callable
from functools import reduce
from itertools import accumulate, chain, dropwhile, takewhile

from synth.base.task import Value
from synth.domains.numbers.operators import bounded
from synth.language.evaluator import Failure
from synth.language.grammar import Entry, primitive

LONGEST = 1 << 20  # a fold can double a list again and again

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


def check_length(length: int) -> None:
    if length > LONGEST:
        raise Failure(f"a list or text grew past {LONGEST:,} items")


def append(first: Values, second: Values) -> Values:
    check_length(len(first) + len(second))
    return first + second


def concat(rows: tuple[Values, ...]) -> Values:
    check_length(sum(map(len, rows)))
    return tuple(chain.from_iterable(rows))


def repeat(times: int, value: Value) -> Values:
    check_length(times)
    return (value,) * max(times, 0)


def count_up(stop: int) -> Values:
    check_length(stop)
    return tuple(range(max(stop, 0)))


def position(index: int, values: Values) -> int:
    if not -len(values) <= index < len(values):
        raise Failure(f"a list of {len(values)} has no item {index}")
    return index % len(values)


def splice(index: int, new: Values, values: Values) -> Values:
    """With `new` in the place of one item."""
    at = position(index, values)
    return values[:at] + new + values[at + 1 :]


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
        primitive("concat", "list[list[a]] -> list[a]", concat),
        primitive("transpose", "list[list[a]] -> list[list[a]]", transpose),
        primitive("head", "list[a] -> a", lambda xs: _filled(xs, "head")[0]),
        primitive("last", "list[a] -> a", lambda xs: _filled(xs, "last")[-1]),
        primitive("tail", "list[a] -> list[a]", lambda xs: xs[1:]),
        primitive("init", "list[a] -> list[a]", lambda xs: xs[:-1]),
        primitive("reverse", "list[a] -> list[a]", lambda xs: xs[::-1]),
        primitive("nil", "list[a]", tuple),
        primitive("cons", "a -> list[a] -> list[a]", lambda x, xs: (x, *xs)),
        primitive("snoc", "list[a] -> a -> list[a]", lambda xs, x: (*xs, x)),
        primitive("append", "list[a] -> list[a] -> list[a]", append),
        primitive("length", "list[a] -> int", len),
        primitive("index", "int -> list[a] -> a", lambda i, xs: xs[position(i, xs)]),
        primitive("take", "int -> list[a] -> list[a]", lambda n, xs: xs[:n]),
        primitive("drop", "int -> list[a] -> list[a]", lambda n, xs: xs[n:]),
        primitive("insert", "int -> a -> list[a] -> list[a]", lambda i, x, xs: (*xs[:i], x, *xs[i:])),
        primitive("removeAt", "int -> list[a] -> list[a]", lambda i, xs: splice(i, (), xs)),
        primitive("replaceAt", "int -> a -> list[a] -> list[a]", lambda i, x, xs: splice(i, (x,), xs)),
        primitive("indexOf", "a -> list[a] -> int", lambda x, xs: xs.index(x) if x in xs else -1),
        primitive("occurrences", "a -> list[a] -> int", lambda x, xs: xs.count(x)),
        primitive("unique", "list[a] -> list[a]", lambda xs: tuple(dict.fromkeys(xs))),
        primitive("range", "int -> list[int]", count_up),
        primitive("repeat", "int -> a -> list[a]", repeat),
        primitive("sort", "list[int] -> list[int]", lambda xs: tuple(sorted(xs))),
        primitive("sortBy", "(a -> int) -> list[a] -> list[a]", lambda f, xs: tuple(sorted(xs, key=f))),
        primitive("sum", "list[int] -> int", lambda xs: bounded(sum(xs))),
        primitive("minimum", "list[int] -> int", lambda xs: min(_filled(xs, "minimum"))),
        primitive("maximum", "list[int] -> int", lambda xs: max(_filled(xs, "maximum"))),
        primitive("filter", "(a -> bool) -> list[a] -> list[a]", lambda f, xs: tuple(filter(f, xs))),
        primitive("count", "(a -> bool) -> list[a] -> int", lambda f, xs: sum(map(f, xs))),
        primitive("takeWhile", "(a -> bool) -> list[a] -> list[a]", lambda f, xs: tuple(takewhile(f, xs))),
        primitive("dropWhile", "(a -> bool) -> list[a] -> list[a]", lambda f, xs: tuple(dropwhile(f, xs))),
        primitive("scanl1", "(a -> a -> a) -> list[a] -> list[a]", lambda f, xs: tuple(accumulate(xs, f))),
    ]
