"""Whether a value is like those in the examples. A program is only a guess on one that is not."""

from collections.abc import Sequence

from synth.base.task import Value
from synth.base.values import ValueType


class Likeness:
    def __init__(self, kind: ValueType, values: Sequence[Value]) -> None:
        self._kind, shapes = kind, set(map(kind.traits, values))
        self._known, self._common = frozenset().union(*shapes), frozenset.intersection(*shapes)

    def oddity(self, value: Value) -> str | None:
        """How it differs from them all, if it does."""
        traits = self._kind.traits(value)
        return _new(traits - self._known) or _lacking(self._common - traits)

    def lack(self, value: Value) -> str | None:
        return _lacking(self._common - self._kind.traits(value))

    def novelty(self, value: Value) -> str | None:
        return _new(self._kind.traits(value) - self._known)


def _lacking(traits: frozenset[str]) -> str | None:
    return f"lacks {min(traits)}, which the examples have" if traits else None


def _new(traits: frozenset[str]) -> str | None:
    return f"has {min(traits)}, unlike the examples" if traits else None
