"""Integers and booleans."""

import re
from collections.abc import Callable, Mapping, Sequence
from math import log2
from random import Random
from typing import Any

from synth.base.domain import guard
from synth.base.errors import SynthError
from synth.base.features import Encoder
from synth.base.task import Example, Failure
from synth.base.types import Constructed, Type
from synth.base.values import BuiltInType, Column, Context, Habits, Maker, Style
from synth.base.written import MAX_DIGITS, TOO_LARGE, Written
from synth.domains.numbers.constants import suggested_integers
from synth.kernel.steps import MAX_INTEGER_BITS

CODE = re.compile(r"\+[0-9]+|-?0[0-9]+")  # as an integer, `007` would not come back as it was typed
BORROWING_BITS = 12  # for digits that a lone example's text has too, and that are probably its own
WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")


@guard(python_fails_too=False)
def bounded(number: int) -> int:
    """A fold can double a number again and again, and an answer has to be fit to read back."""
    if abs(number) >= TOO_LARGE:
        raise Failure(f"a number grew past {MAX_DIGITS:,} digits")
    return number


class Integers(BuiltInType):
    holds, variable_names, noun, is_guessed_in_cells = int, "nmij", "an integer", True

    def parse(self, written: Written, context: Context) -> int:
        return context.reader.integer(written)

    def recognises(self, column: Column) -> bool:
        return all(type(w.value) is int and (not w.is_bare or w.text == str(w.value)) for w in column)

    def from_cell(self, cell: str) -> Any:
        if self.rules_out(cell):
            raise SynthError(f"`{cell}` looks like a code, and the program takes a plain integer")
        return super().from_cell(cell)

    def suits(self, cell: str) -> bool:
        return bool(WHOLE_NUMBER.fullmatch(cell.strip()))

    def rules_out(self, cell: str) -> bool:
        return bool(CODE.fullmatch(cell.strip()))

    def bits(self, value: int) -> float:
        return (value < 0) + 1 + 2 * log2(abs(value) + 1)

    def pricing(self, examples: Sequence[Example]) -> Callable[[int], float]:
        texts = [v for e in examples for v in e.inputs if type(v) is str] if len(examples) == 1 else []
        return lambda value: self.bits(value) + BORROWING_BITS * any(str(abs(value)) in t for t in texts)

    def constants(self, examples: Sequence[Example]) -> list[int]:
        return suggested_integers(examples)

    def take_back(self, given: Any) -> int:
        return bounded(super().take_back(given))

    def bulk(self, value: int) -> float:
        return value.bit_length() / MAX_INTEGER_BITS

    def codec(self, codecs: Mapping[Type, object]) -> object:
        from synth.kernel.values import IntegerCodec

        return IntegerCodec()

    def mutated(self, value: int, other: int, chance: Random) -> int:
        return chance.choice([value + 1, value - 1, value + chance.randint(-5, 5), value // 2, -value, other])

    def traits(self, value: int) -> frozenset[str]:
        return frozenset(["a minus sign"] * (value < 0))

    can_be_made, habits, samples, stem = True, Habits(repeats=True), (3, 1, 4, 2, 5, 9, 2, 6), "n"

    def encoder(self) -> Encoder:
        from synth.domains.numbers.features import IntegerEncoder

        return IntegerEncoder()

    def maker(self, style: Style, is_item: bool = False) -> Maker:
        is_a_count = style.is_mixed and not is_item and style.chance.random() < 0.6
        return lambda _: style.chance.randint(*((0, 5) if is_a_count else style.span))


class Booleans(BuiltInType):
    holds, variable_names, count = bool, "pqrb", 2

    def parse(self, written: Written, context: Context) -> bool:
        return context.reader.truth(written)

    def bits(self, value: bool) -> float:
        return 1

    def codec(self, codecs: Mapping[Type, object]) -> object:
        from synth.kernel.values import BooleanCodec

        return BooleanCodec()

    def mutated(self, value: bool, other: bool, chance: Random) -> bool:
        return not value

    can_be_made, habits, samples = True, Habits(repeats=True, is_logic=True), (True, False, False, True)

    def encoder(self) -> Encoder:
        from synth.domains.numbers.features import BooleanEncoder

        return BooleanEncoder()

    def maker(self, style: Style, is_item: bool = False) -> Maker:
        return lambda _: style.chance.random() < 0.5


INTEGERS, BOOLEANS = Integers("int"), Booleans("bool")
INT, BOOL = Constructed("int"), Constructed("bool")
