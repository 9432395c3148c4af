"""Sets of small numbers, kept as the bits of one."""

from collections.abc import Iterator


def set_bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
