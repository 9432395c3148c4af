"""What is plain to see in text: its tokens, and where in the input the output's stretches come from."""

import re
from collections.abc import Iterator, Sequence

from synth.guide.picture import ALIKE, Picture, roughly

TOKEN = re.compile(r"[^\W\d_]+|\d+|\s+|.", re.DOTALL)
MOST_STRETCHES = 8
MOST_LIKENESSES = 2


def kind_of(token: str) -> str:
    if token.isalpha():
        return (
            "lower"
            if token.islower()
            else "upper"
            if token.isupper()
            else "title"
            if token.istitle()
            else "mixed"
        )
    return "edge" if not token else "digits" if token.isdecimal() else "space" if token.isspace() else "mark"


def describe_token(picture: Picture, node: int, side: str, token: str) -> None:
    picture.flags[node] += (f"{side} {kind_of(token)}", f"{side} token of {min(len(token), 5)}")
    picture.measure(side, token=token)


def describe_text(picture: Picture, node: int, side: str, text: str) -> None:
    picture.mark(
        node, side, lowered=text == text.lower(), raised=text == text.upper(), titled=text == text.title()
    )
    picture.mark(node, side, padded=text != text.strip(), number=text.isdecimal(), one_word=text.isalnum())


def compare_token(picture: Picture, node: int, token: str, given: Sequence[tuple[int, str]]) -> None:
    """An output's token that no input has as it stands."""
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
            picture.mark(node, "token", **facts)
            picture.link(other_node, ALIKE, node)
            links += 1
    initials = iter(other[0].lower() for _, other in given)
    picture.mark(
        node, "token", unlike=not links, initials=token.isalpha() and all(c in initials for c in folded)
    )


def compare_texts(picture: Picture, node: int, given: str, made: str) -> None:
    stretches = list(_stretches(given, made))
    covered = sum(end - start for start, end in stretches)
    picture.flags[node] += (
        f"stretches {len(stretches)}",
        f"uncovered {roughly(max(0, len(made) - covered))}",
    )
    picture.mark(node, "text", within=made.lower() in given.lower(), recased=made.lower() == given.lower())
    picture.mark(node, "text", same_marks_removed=_letters(made) == _letters(given))
    for number, (start, end) in enumerate(stretches):
        which = "only" if len(stretches) == 1 else "first" if not number else "later"
        text = given[start:end]
        picture.measure(which, start=start, end=end, length=end - start, left_over=len(given) - end)
        picture.measure(which, from_end=len(given) - start, word=len(given[:start].split()))
        picture.measure(which, word_from_end=-1 - len(given[end:].split()))
        picture.mark(node, which, recased=text not in made, several_tokens=len(TOKEN.findall(text)) > 1)
        for edge, at, inside in (("before", start - 1, text[0]), ("after", end, text[-1])):
            outside = given[at : at + 1]
            picture.flags[node] += (
                f"{which} {edge} {kind_of(outside)}",
                f"{which} {edge} own {kind_of(inside)}",
            )
            picture.mark(node, f"{which} {edge}", cut=kind_of(outside) == kind_of(inside))
            if outside and not outside.isalnum():
                earlier, later = given.count(outside, 0, at), given.count(outside, at + 1)
                picture.mark(
                    node, f"{which} {edge}", first=not earlier, last=not later, again=outside in text
                )
                picture.measure(f"{which} {edge}", mark=outside, nth=earlier + (edge == "before"))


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


def uses_of_text(constant: str, given: str, made: str) -> Iterator[str]:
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
