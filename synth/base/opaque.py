"""A value of a plug-in's own type, as synth holds it."""

import json
from typing import Any

UNREAD: Any = object()


class Opaque:
    """In here it can be anything hashable, and `None`, a tuple or `True` is not mistaken for one of ours."""

    __slots__ = ("_hash", "_key", "data", "type_name", "value")

    def __init__(self, type_name: str, value: Any = UNREAD, data: Any = None) -> None:
        """`data` is the JSON that it was read from, if it was."""
        self.type_name, self.value, self.data = type_name, value, data
        self._key = _strict(value) if self.is_read else (UNREAD, json.dumps(data, sort_keys=True))
        self._hash = hash(self._key)

    @property
    def is_read(self) -> bool:
        return self.value is not UNREAD

    def __eq__(self, other: object) -> bool:
        return type(other) is Opaque and self._key == other._key and self.type_name == other.type_name

    def __hash__(self) -> int:
        return self._hash

    def __repr__(self) -> str:
        return repr(self.value if self.is_read else self.data)

    def __reduce__(self) -> tuple[Any, ...]:
        """It goes to another process as JSON, since the plug-in's classes may not be the same ones there."""
        return _unread, (self.type_name, self.data)


def _unread(type_name: str, data: Any) -> Opaque:
    return Opaque(type_name, data=data)


def _strict(value: Any) -> Any:
    """Equal where the values are, but for Python's taking `True` for 1."""
    if isinstance(value, tuple | frozenset):
        return (tuple if isinstance(value, tuple) else frozenset)(map(_strict, value))
    return (bool, value) if isinstance(value, bool) else value
