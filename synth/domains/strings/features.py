"""What is plain to see in text: its tokens, and where in the input the output's stretches come from."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from synth.base.features import ALIKE, MOST_COMPARED, MOST_ITEMS, Encoder, Features, Part, how_often, roughly
from synth.base.task import Example, Value

TOKEN = re.compile(r"[^\W\d_]+|\d+|\s+|.", re.DOTALL)
MOST_STRETCHES = 8
MOST_LIKENESSES = 2


class TextEncoder(Encoder):
    def describe(self, features: Features, part: Part) -> None:
        node, text, side = part[:3]
        for token in TOKEN.findall(text[:MOST_COMPARED])[:MOST_ITEMS]:
            flags = f"{side} {_kind_of(token)}", f"{side} token of {min(len(token), 5)}"
            part.items.append(features.add(*flags))
            features.leaves.append(Part(part.items[-1], token, side, []))
            features.measure(side, token=token)
        features.measure(side, tokens=len(part.items))
        features.mark(node, side, lowered=text == text.lower(), raised=text == text.upper())
        features.mark(node, side, titled=text == text.title(), padded=text != text.strip())
        features.mark(node, side, number=text.isdecimal(), one_word=text.isalnum())

    def describe_leaf(self, features: Features, leaf: Part, fate: str) -> None:
        features.flags[leaf.node].append(f"{fate} {_kind_of(leaf.value)}")
        if fate == "new":
            _compare_token(features, leaf.node, leaf.value)

    def compare(self, features: Features, source: Part, output: Part) -> None:
        node, given, made = output.node, source.value, output.value
        stretches = list(_stretches(given, made))
        uncovered = max(0, len(made) - sum(end - start for start, end in stretches))
        features.flags[node] += (f"stretches {len(stretches)}", f"uncovered {roughly(uncovered)}")
        features.mark(
            node, "text", within=made.lower() in given.lower(), recased=made.lower() == given.lower()
        )
        features.mark(node, "text", same_marks_removed=_letters(made) == _letters(given))
        for number, (start, end) in enumerate(stretches):
            which = "only" if len(stretches) == 1 else "first" if not number else "later"
            text = given[start:end]
            features.measure(which, start=start, end=end, length=end - start, left_over=len(given) - end)
            features.measure(which, from_end=len(given) - start, word=len(given[:start].split()))
            features.measure(which, word_from_end=-1 - len(given[end:].split()))
            features.mark(node, which, recased=text not in made, several_tokens=len(TOKEN.findall(text)) > 1)
            for edge, at, inside in (("before", start - 1, text[0]), ("after", end, text[-1])):
                outside, where = given[at : at + 1], f"{which} {edge}"
                features.flags[node] += (f"{where} {_kind_of(outside)}", f"{where} own {_kind_of(inside)}")
                features.mark(node, where, cut=_kind_of(outside) == _kind_of(inside))
                if outside and not outside.isalnum():
                    earlier, later = given.count(outside, 0, at), given.count(outside, at + 1)
                    features.mark(node, where, first=not earlier, last=not later, again=outside in text)
                    features.measure(where, mark=outside, nth=earlier + (edge == "before"))

    def constant_flags(self, constant: str, examples: Sequence[Example]) -> Iterator[str]:
        yield from (f"text of {roughly(len(constant))}", f"text {_kind_of(constant)}")
        uses = Counter(use for e in examples for use in _uses(constant, _text(e.inputs), _text([e.output])))
        yield from (how_often(use, count, len(examples)) for use, count in uses.items())


def _kind_of(token: str) -> str:
    if token.isalpha():
        cases = {"lower": token.islower(), "upper": token.isupper(), "title": token.istitle(), "mixed": True}
        return next(case for case, holds in cases.items() if holds)
    return "edge" if not token else "digits" if token.isdecimal() else "space" if token.isspace() else "mark"


def _compare_token(features: Features, node: int, token: str) -> None:
    """An output's token that no input has as it stands."""
    given = [leaf[:2] for leaf in features.leaves if leaf.side == "in" and isinstance(leaf.value, str)]
    folded, links = token.lower(), 0
    for other_node, other in given:
        word = other.lower()
        facts = {
            "recased": word == folded,
            "start_of": word != folded and word.startswith(folded),
            "end_of": word != folded and word.endswith(folded),
            "inside": len(folded) > 1 and folded in word[1:-1],
            "holds": len(word) > 1 and word in folded and word != folded,
            "zero_padded": word.isdecimal() and word.lstrip("0") == folded.lstrip("0"),
        }
        if any(facts.values()) and links < MOST_LIKENESSES:
            features.mark(node, "token", **facts)
            features.link(other_node, ALIKE, node)
            links += 1
    initials = iter(other[0].lower() for _, other in given)
    is_initials = token.isalpha() and all(letter in initials for letter in folded)
    features.mark(node, "token", unlike=not links, initials=is_initials)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).lower()


def _stretches(given: str, made: str) -> Iterator[tuple[int, int]]:
    """From the left, the longest stretches of the output that the input has, in either case."""
    if len(given.lower()) == len(given):
        given, made = given.lower(), made.lower()
    at = found = 0
    while at < len(made) and found < MOST_STRETCHES:
        length = 0
        while at + length < len(made) and made[at : at + length + 1] in given:
            length += 1
        if length > 1 or (length and made[at].isalnum()):
            whole = re.search(rf"\b{re.escape(made[at])}", given) if length == 1 else None
            start = whole.start() if whole else given.index(made[at : at + length])
            found += 1
            yield start, start + length
        at += max(length, 1)


def _text(values: Sequence[Value]) -> str:
    return "\0".join(value[:MOST_COMPARED] for value in values if isinstance(value, str))


def _uses(constant: str, given: str, made: str) -> Iterator[str]:
    """How a constant may have served in one example."""
    facts = {
        "given": constant in given,
        "made": constant in made,
        "added": made.count(constant) > given.count(constant),
        "removed": made.count(constant) < given.count(constant),
        "starts": made.startswith(constant),
        "ends": made.endswith(constant),
        "comes before": constant + made in given,
        "comes after": made + constant in given,
    }
    return (name for name, holds in facts.items() if holds)
