"""Calling a plug-in's primitive: it gets Python's values, and what it gives back is checked."""

import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from types import FrameType
from typing import Any

from synth.base import types
from synth.base.domain import Primitive
from synth.base.task import Failure, Value
from synth.base.types import Type
from synth.base.values import BuiltInType, ValueType
from synth.domains.builtin import UNKNOWN, Vocabulary
from synth.language.syntax import parse_type


class Raised(Failure):
    """A plug-in's primitive raised an exception, or returned a value of the wrong type."""


def guarded(primitive: Primitive, vocabulary: Vocabulary) -> Callable[..., Value]:
    parameters, result = types.signature(parse_type(primitive.type))

    def call_plugin(*arguments: Value) -> Value:
        border = _Border(vocabulary)
        try:
            given = list(map(border.outward, arguments, parameters))
            with redirect_stdout(sys.stderr):  # standard output is for results
                return border.inward(primitive.function(*given), result)
        except Failure:
            raise
        except (Exception, SystemExit) as error:
            raise Raised(f"`{primitive.name}` raised {type(error).__name__}: {error}") from None

    return call_plugin


def running_primitive(frame: FrameType) -> str | None:
    """The plug-in's primitive that a frame is inside, if any."""
    calls = (outer for outer, _ in traceback.walk_stack(frame) if outer.f_code.co_name == "call_plugin")
    return next((call.f_locals["primitive"].name for call in calls), None)


class _Border:
    """Of one call. The values that go out show what the type's variables stand for."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._bound = vocabulary, dict[Type, ValueType]()

    def outward(self, value: Value, type_: Type) -> Any:
        if types.is_function(type_):
            parameters, result = types.signature(type_)
            return lambda *given: self.outward(
                value(*(self.inward(*pair) for pair in zip(given, parameters, strict=True))), result
            )
        if not types.variables(type_):
            return self._vocabulary[type_].hand_out(value)
        if (element := types.element_of(type_)) is not None:
            return [self.outward(item, element) for item in value]
        if (found := self._vocabulary.of(value)).leaf.type != UNKNOWN:
            self._bound[type_] = found
        return value if isinstance(found.leaf, BuiltInType) or not value else found.hand_out(value)

    def inward(self, given: Any, type_: Type) -> Value:
        if not types.variables(type_):
            return self._vocabulary[type_].take_back(given)
        if (element := types.element_of(type_)) is not None and isinstance(given, list | tuple):
            return tuple(self.inward(item, element) for item in given)
        if type_ in self._bound:
            return self._bound[type_].take_back(given)
        if element is None and isinstance(given, list | tuple):  # so far it has held only empty lists
            return tuple(self.inward(item, type_) for item in given)
        if element is None:  # no argument shows what the variable stands for
            return self._vocabulary.of(given).take_back(given)
        raise TypeError(f"it returned {given!r:.40}, which is not of type {type_}")
