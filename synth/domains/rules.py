"""What deduction is told about the built-in primitives."""

from collections.abc import Iterable, Mapping

from synth.base.rules import (
    Branches,
    Calls,
    Combines,
    Commutes,
    Elementwise,
    Equates,
    Joins,
    Rule,
    Slices,
    Undoes,
)
from synth.base.task import Value

Values = tuple[Value, ...]

PAST_THE_END = 64  # how far beyond its end a slice is still looked for


def _mapped(output: Values, *lists: Values) -> Calls | None:
    rows = list(zip(*lists, strict=False))
    return list(zip(rows, output, strict=True)) if len(rows) == len(output) else None


def _filtered(output: Values, values: Values) -> Calls | None:
    kept = set(output)
    return [((v,), v in kept) for v in values] if tuple(v for v in values if v in kept) == output else None


def _scanned(output: Values, values: Values) -> Calls | None:
    return _mapped(output[1:], output, values[1:]) if output[:1] == values[:1] else None


def _from_either_end(at: int, length: int) -> Iterable[int]:
    return (at, at - length) if at < length else range(length, length + PAST_THE_END)


def _counts(start: int, stop: int, length: int) -> Iterable[int]:
    return (stop - start,) if stop < length else range(stop - start, length + PAST_THE_END)


RULES: Mapping[str, tuple[Rule, ...]] = {
    "if": (Branches(),),
    "equal": (Commutes(), Equates()),
    "cat": (Joins(),),
    "append": (Joins(),),
    "substring": (Slices(2, 0, 1, _from_either_end, lambda _, stop, length: _from_either_end(stop, length)),),
    "substr": (Slices(0, 1, 2, lambda at, _: (at,), _counts),),
    "add": (Commutes(), Undoes(1, "sub")),
    "sub": (Undoes(1, "add"), Undoes(0, "sub", value_first=False)),
    "mul": (Commutes(), Undoes(1, "div")),
    "map": (Elementwise(True, _mapped),),
    "zipWith": (Elementwise(False, _mapped),),
    "filter": (Elementwise(False, _filtered),),
    "scanl1": (Elementwise(True, _scanned),),
    "union": (Commutes(), Combines()),
    **dict.fromkeys(("unionD", "unionC"), (Combines(),)),
    **dict.fromkeys(("min", "max", "differ", "and", "or"), (Commutes(),)),
}
