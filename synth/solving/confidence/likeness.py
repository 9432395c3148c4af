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
        return self.novelty(value) or self.lack(value)

    def lack(self, value: Value) -> str | None:
        lacking = self._common - self._kind.traits(value)
        return f"lacks {min(lacking)}, which the examples have" if lacking else None

    def novelty(self, value: Value) -> str | None:
        new = self._kind.traits(value) - self._known
        return f"has {min(new)}, unlike the examples" if new else None
