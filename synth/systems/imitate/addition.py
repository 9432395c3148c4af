"""Long addition on a scratch pad, which has four rows with a pointer each."""

import re
from collections.abc import Iterator
from random import Random
from typing import Any

from synth.systems.imitate.world import Step, World

ROWS = ("first", "second", "carry", "sum")
BLANK = 10  # or the end could not be told from a column of zeros
MOST_DIGITS = 4000
EXACT_DIGITS = 15  # jq and JavaScript round a longer number, so it is written as text


class Addition(World):
    name = "addition"
    operations = (
        *(f"move {row} {way}" for row in ROWS for way in ("left", "right")),
        *(f"write {row} {digit}" for row in ROWS[2:] for digit in range(10)),
    )
    senses = (BLANK + 1,) * len(ROWS)
    sizes = range(1, 11)

    def __init__(self, first: int | str, second: int | str) -> None:
        for number in (first, second):
            if not re.fullmatch(f"[0-9]{{1,{MOST_DIGITS}}}", str(number)):
                shown = str(number)[:30] + "..." * (len(str(number)) > 30)
                raise ValueError(f"`{shown}` is not a whole number of at most {MOST_DIGITS} digits")
        self._width = max(len(str(first)), len(str(second)))
        # Columns count from the right, and the shorter number is filled out with zeros.
        digits = [dict(enumerate(map(int, reversed(str(n).zfill(self._width))))) for n in (first, second)]
        self._pad = dict(zip(ROWS, (*digits, {}, {}), strict=True))
        self._at = dict.fromkeys(ROWS, 0)

    def observe(self) -> list[int]:
        return [self._pad[row].get(self._at[row], BLANK) for row in ROWS]

    def act(self, operation: str) -> None:
        verb, row, what = operation.split()
        if verb == "write":
            self._pad[row][self._at[row]] = int(what)
        elif 0 <= (column := self._at[row] + (1 if what == "left" else -1)) <= self._width + 1:
            self._at[row] = column
        else:
            raise ValueError(f"the pointer of `{row}` would leave the pad")

    def output(self) -> int:
        return sum(digit * 10**column for column, digit in self._pad["sum"].items())

    @staticmethod
    def draw(size: int, chance: Random) -> list[Any]:
        if size > MOST_DIGITS:
            raise ValueError(f"a number has at most {MOST_DIGITS} digits")
        numbers = [chance.randrange(10 ** (size - 1) * (size > 1), 10**size) for _ in range(2)]
        return [str(number) if size > EXACT_DIGITS else number for number in numbers]

    def demonstrate(self) -> Iterator[Step]:
        while digits := [digit for digit in self.observe()[:3] if digit != BLANK]:
            carry = [("carry", ["move carry left", "write carry 1", "move carry right"])] * (sum(digits) > 9)
            yield "column", [f"write sum {sum(digits) % 10}", *carry]
            yield "shift", [f"move {row} left" for row in ROWS]
