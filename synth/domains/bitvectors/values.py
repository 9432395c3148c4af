"""Bit-vectors. Each width is a type of its own, such as `bv[32]`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial, reduce
from math import log2
from operator import and_, or_
from random import Random
from typing import Any, NamedTuple

from synth.base import types
from synth.base.errors import SynthError
from synth.base.reader import describe
from synth.base.task import Example, found_in
from synth.base.types import Constructed, Type
from synth.base.values import BuiltInType, Column, Context, Names, ValueType
from synth.base.written import Numeral, Written

WIDEST = 64


class BitVector(NamedTuple):
    number: int  # unsigned
    width: int


def read_bits(value: Any, width: int) -> BitVector:
    """From an integer, which may be negative, or from text such as `0x1f` or `0b101`."""
    text = re.sub("^#", "0", str(value).lower())
    if type(value) not in (int, str) or not re.fullmatch("-?(0x[0-9a-f]+|0b[01]+|0|[1-9][0-9]{0,30})", text):
        raise ValueError("is not a bit-vector; write one as 31, 0x1f or 0b11111")
    if not -(1 << width - 1) <= (number := int(text, 0)) < 1 << width:
        raise ValueError(f"does not fit in {width} bits")
    return BitVector(number % (1 << width), width)


def write_bits(x: BitVector) -> str:
    return f"0b{x.number:0{x.width}b}" if x.width % 4 else f"0x{x.number:0{x.width // 4}x}"


def from_digits(text: str) -> BitVector:
    """After `0x` or `0b`, the number of digits gives the width."""
    width = (len(text) - 2) * (4 if text[1] == "x" else 1)
    if width > WIDEST:
        raise SynthError(f"`{text[:40]}` has {width} bits, and a bit-vector has at most {WIDEST}")
    return read_bits(text, width)


@dataclass(frozen=True, eq=False)
class BitVectors(BuiltInType):
    width: int = 0  # 0 stands for every width

    holds, grammar = BitVector, "bits"

    @cached_property
    def type(self) -> Type:
        return Constructed(self.name, (Constructed(str(self.width)) if self.width else types.Variable(0),))

    def at(self, index: int) -> ValueType:
        if not 1 <= index <= WIDEST:
            raise SynthError(f"a bit-vector has 1 to {WIDEST} bits, not {index}")
        return of_width(index)

    def of(self, value: BitVector) -> ValueType:
        return of_width(value.width)

    def parse(self, written: Written, context: Context) -> BitVector:
        if written.value is None:
            raise context.reader.error(
                "the value is missing; in YAML `#` starts a comment, so write 0x1f", written
            )
        if not self.width and not re.fullmatch("0x[0-9a-fA-F]+|0b[01]+", written.text or ""):
            cause = f"the width of {describe(written)} is not known; write every digit, as in 0x001f"
            raise context.reader.error(cause, written)
        try:
            return read_bits(written.text, self.width) if self.width else from_digits(written.text or "")
        except (ValueError, SynthError) as error:
            cause = error.cause if isinstance(error, SynthError) else f"{describe(written)} {error}"
            raise context.reader.error(cause, written) from None

    def recognises(self, column: Column) -> bool:
        return all(type(written.value) is Numeral for written in column)

    def to_json(self, value: BitVector, names: Names, is_input: bool = False) -> str:
        """Text, since many readers of JSON round a large number."""
        return write_bits(value)

    def show(self, value: BitVector, names: Names = ()) -> str:
        return write_bits(value)

    def digest(self, value: BitVector) -> str:
        return write_bits(value)

    def bits(self, value: BitVector) -> float:
        """A small number of either sign, one run of ones, or else every bit."""
        size = min(value.number, (1 << value.width) - value.number)
        run = 2 + 2 * log2(value.width) if _run_over(value.number) == value.number else value.width
        return 1 + min(value.width, run, 2 + 2 * log2(size + 1))

    def constants(self, examples: Sequence[Example]) -> list[BitVector]:
        """Some that are always useful, and masks of the bits that the outputs ever have, and always have."""
        numbers = [0, 1, -1, self.width - 1, 1 << self.width >> 1] if self.width else []
        outputs = [x.number for e in examples for x in found_in(e.output, BitVector) if x.width == self.width]
        numbers += [_run_over(ever := reduce(or_, outputs)), ever, reduce(and_, outputs)] if outputs else []
        return list(dict.fromkeys(BitVector(number % (1 << self.width), self.width) for number in numbers))

    def annotation(self, is_input: bool) -> str:
        return "int | str" if is_input else "str"

    def conversions(self, is_input: bool) -> Sequence[Callable[..., Any]]:
        return [partial(read_bits, width=self.width) if is_input else write_bits]

    def spelled(self, value: BitVector) -> Any:
        return partial(BitVector, *value)

    def take_back(self, given: Any) -> BitVector:
        number, width = super().take_back(given)
        if width != (self.width or width) or not 0 <= number < 1 << width <= 1 << WIDEST:
            raise TypeError(f"it returned {given!r:.40}, which is not of type {self.type}")
        return BitVector(number, width)

    def codec(self, codecs: Mapping[Type, object]) -> object:
        from synth.domains.bitvectors.packed import BitVectorCodec

        return BitVectorCodec(BitVector, self.width)

    @property
    def count(self) -> float:
        return float(2**self.width)

    def mutated(self, value: BitVector, other: BitVector, chance: Random) -> BitVector:
        flipped = value.number ^ 1 << chance.randrange(value.width)
        return value._replace(number=chance.choice([flipped, chance.getrandbits(value.width), other.number]))


def _run_over(number: int) -> int:
    """Ones from its lowest set bit to its highest."""
    return (1 << number.bit_length()) - (number & -number) if number else 0


@cache
def of_width(width: int) -> BitVectors:
    return BitVectors("bv", width=width)


BIT_VECTORS = of_width(0)
