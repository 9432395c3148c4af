"""All that search knows of a task's domain."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from synth.base import types
from synth.base.rules import Rule
from synth.base.task import Example, Value
from synth.base.types import Type
from synth.language.evaluator import Failure
from synth.language.grammar import Entry


class Target(Protocol):
    def rate(self, value: Value) -> int:
        """EXACT for every match, and for few other values. See kernel.steps.EXACT."""


class Judge(Protocol):
    """For a type whose values can match without being equal, or can be nearly right."""

    def matches(self, value: Value, expected: Value) -> bool: ...

    def credit(self, value: Value, expected: Value) -> float:
        """From 0 to 1, for a value that does not match."""

    def differences(self, value: Value, expected: Value, names: Sequence[str]) -> list[str]:
        """What is wrong with a value, for a person to read."""

    def target(self, expected: Value) -> Target: ...

    def compiled_target(self, expected: Value) -> object: ...


@dataclass(frozen=True)
class Theory:
    directed: bool
    judges: Mapping[Type, Judge]
    bulk: Callable[[Value], float]  # at most 1 for a value that fits the packed form
    twins: Mapping[str, object] | None  # compiled primitives by name; None to run in plain Python
    codecs: Callable[[], Mapping[Type, object]]
    prunes: bool  # whether a value that a target calls useless may be set aside
    built_in: Mapping[str, Entry]
    rules: Mapping[str, tuple[Rule, ...]]  # for the built-in primitives
    constants: Callable[[Sequence[Example]], Mapping[Type, Sequence[Value]]]  # those that examples suggest
    cores: int = 1  # that the kernel may use

    def rules_of(self, entry: Entry) -> tuple[Rule, ...]:
        return self.rules.get(entry.meaning.name, ()) if entry.meaning and not entry.meaning.plugin else ()

    def has_judge_inside(self, type_: Type) -> bool:
        return any(part in self.judges for part in types.parts(type_))

    def matches(self, value: Value, expected: Value, type_: Type) -> bool:
        if isinstance(value, Failure):
            return False
        if type_ in self.judges:
            return self.judges[type_].matches(value, expected)
        if (element := types.element_of(type_)) is not None and self.has_judge_inside(element):
            pairs = zip(value, expected, strict=False)
            return len(value) == len(expected) and all(self.matches(a, b, element) for a, b in pairs)
        return bool(value == expected)

    def credit(self, value: Value, expected: Value, type_: Type) -> float:
        if self.matches(value, expected, type_):
            return 1.0
        if isinstance(value, Failure) or type_ not in self.judges:
            return 0.0
        return self.judges[type_].credit(value, expected)
