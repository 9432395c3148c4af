"""Text, and the classes of its characters."""

import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import log2
from random import Random
from types import FunctionType, MethodDescriptorType
from typing import Any

from synth.base.features import Encoder
from synth.base.task import Example, found_in
from synth.base.types import Constructed, Type
from synth.base.values import BuiltInType, Column, Context, Keyed, Maker, Names, Style
from synth.base.written import Written
from synth.domains.dates.operators import MONTHS_IN, SECONDS
from synth.domains.numbers.values import BORROWING_BITS
from synth.domains.strings.constants import suggested_texts
from synth.kernel.steps import MAX_LENGTH

QUOTING_BITS, LONGEST_QUOTED = 7.0, 10_000
DATE_WORDS, DATE_WORD_BITS = {"dmy", "mdy", "ymd", *SECONDS, *MONTHS_IN}, 3.0
DATE_CODE, CODE_SAVING = re.compile(r"%[-^]?[A-Za-z]"), 5  # a code is one choice among few
WORDS = ("jo", "ash", "ivy", "reed", "hope", "robin", "hazel", "summer", "juniper", "rosemary", "clementine")
# What a few outputs have in common with their inputs is more likely copied than constant.
FEW_EXAMPLES, BORROWED_WORD_BITS = 3, 20
WORD = re.compile(r"[^\W_]+")
TOKEN = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)


class Texts(BuiltInType):
    holds, variable_names, grammar, is_sequence = str, "stuw", "strings", True

    def parse(self, written: Written, context: Context) -> str:
        return str(context.reader.text(written))

    def recognises(self, column: Column) -> bool:
        return all(isinstance(written.value, str) for written in column)

    def from_cell(self, cell: str) -> str:
        return cell

    def bits(self, value: str) -> float:
        return 1 + sum(6 if character.isalnum() else 3 for character in value)

    def pricing(self, examples: Sequence[Example]) -> Callable[[str], float]:
        """It is shorter to point at a word that is in several inputs than to spell it."""
        texts = {" ".join(value for value in e.inputs if isinstance(value, str)) for e in examples}
        counts = Counter(w for text in texts for w in set(re.findall(r"[^\W\d_]{2,}", text[:LONGEST_QUOTED])))
        words = {word for word, count in counts.items() if count > 1}
        words.update(*(value.keys_inside() for e in examples for value in found_in(e.inputs, Keyed)))
        quoting = QUOTING_BITS + log2(len(words) or 1)
        borrowed = set.intersection(*map(_borrowed, examples)) if 0 < len(examples) <= FEW_EXAMPLES else set()

        def price(value: str) -> float:
            if value in DATE_WORDS:
                return min(DATE_WORD_BITS, self.bits(value))
            if len(texts) == 1 and any(run in text for text in texts for run in re.findall(r"\d+", value)):
                return self.bits(value) + BORROWING_BITS
            if borrowed and not borrowed.isdisjoint(WORD.findall(value)):
                return self.bits(value) + BORROWED_WORD_BITS
            spelled = self.bits(value) - CODE_SAVING * len(DATE_CODE.findall(value))
            return min(spelled, quoting) if value in words else spelled

        return price

    def constants(self, examples: Sequence[Example]) -> list[str]:
        return suggested_texts(examples)

    def take_back(self, given: Any) -> Any:
        super().take_back(given).encode()  # half of a surrogate pair could not be written
        return given

    def size(self, value: str) -> int:
        return len(value)

    longest = size

    def bulk(self, value: str) -> float:
        return len(value) / MAX_LENGTH

    def codec(self, codecs: Mapping[Type, object]) -> object:
        from synth.kernel.values import TextCodec

        return TextCodec()

    def mutated(self, value: str, other: str, chance: Random) -> str:
        tokens = TOKEN.findall(value) or ["a"]
        words = [at for at, token in enumerate(tokens) if token.isalnum()] or [0]
        word, marks = tokens[at := chance.choice(words)], [token for token in tokens if not token.isalnum()]
        borrowed = chance.choice([t for t in TOKEN.findall(f"{value} {other}") if t.isalnum()] or ["a"])
        fresh = _another_like(word, chance)
        tokens[at] = chance.choice(
            [
                *[fresh] * 3,
                borrowed,
                word + chance.choice(marks or [" "]) + chance.choice([borrowed, fresh, fresh]),
                word + chance.choice("-. '") + fresh,
                chance.choice([word.lower(), word.upper(), word.title()]),
            ]
        )
        return "".join(tokens[: chance.choice(words) + 1] if chance.random() < 0.1 else tokens)

    def shape(self, value: str) -> str:
        """`Ab Cd-12` and `Émile Zola-7` have one."""
        return re.sub(
            r"[^\W_]+",
            lambda run: "0" if run[0].isdecimal() else "Aa"[run[0][0].islower()] + "aA"[run[0].isupper()],
            value[:LONGEST_QUOTED],
        )

    def traits(self, value: str) -> frozenset[str]:
        found = {_trait(character) for character in set(value)}
        if value != value.strip():
            found.add("a space at its start or end")
        return frozenset(found or ["nothing in it"])

    can_be_made, samples, stem = True, ("Ada Lovelace", " ", "a", "Alan M. Turing", "1912-06-23"), "text"

    def encoder(self) -> Encoder:
        from synth.domains.strings.features import TextEncoder

        return TextEncoder()

    def maker(self, style: Style, is_item: bool = False) -> Maker:
        from synth.domains.strings.random_texts import text_maker

        is_one_field = is_item or style.chance.random() < 0.15
        return text_maker(style.chance, 1 if is_one_field else style.chance.randint(2, 6))


def _borrowed(example: Example) -> set[str]:
    """The output's words that are an input's, or its initials."""
    given = {w for text in found_in(example.inputs, str) for w in WORD.findall(text[:LONGEST_QUOTED])}
    given |= {word[0] for word in given if word[0].isupper()}
    return given & {w for text in found_in(example.output, str) for w in WORD.findall(text[:LONGEST_QUOTED])}


def _another_like(word: str, chance: Random) -> str:
    """A number about as long, or a word with the same capitals."""
    if word.isdecimal():
        length = max(1, min(len(word), 40) + chance.choice([-1, 0, 0, 1]))
        return "".join(chance.choices(string.digits, k=length))
    other = chance.choice(WORDS)
    return other.upper() if word.isupper() else other if word.islower() else other.title()


@lru_cache(4096)
def _trait(character: str) -> str:
    if character.isalpha() or unicodedata.category(character).startswith("M"):
        return "letters"
    return "digits" if character.isdecimal() else "a space" if character == " " else f"`{character}`"


def is_punctuation(character: str) -> bool:
    return not (character.isalnum() or character.isspace())


# In the order that the kernel numbers them.
CLASSES = (str.isdecimal, str.isalpha, str.isupper, str.islower, str.isspace, str.isalnum, is_punctuation)


class CharacterClasses(BuiltInType):
    """Only programs make them. A value is one of CLASSES."""

    holds, is_spellable, is_readable = MethodDescriptorType | FunctionType, False, False

    def to_json(self, value: Any, names: Names, is_input: bool = False) -> int:
        return CLASSES.index(value)

    def take_back(self, given: Any) -> Any:
        return CLASSES[CLASSES.index(given)]

    def codec(self, codecs: Mapping[Type, object]) -> object:
        from synth.kernel.values import OpaqueCodec

        return OpaqueCodec(CLASSES)


TEXTS, CHARACTER_CLASSES = Texts("str"), CharacterClasses("charClass")
STR = Constructed("str")
