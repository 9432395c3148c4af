"""What is plain to see in integers and lists. A small network cannot learn arithmetic, so it is told this."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import gcd, isqrt

from synth.base.task import Value
from synth.guide.picture import Picture, roughly


def describe_number(picture: Picture, node: int, side: str, number: int) -> None:
    picture.flags[node] += (f"{side} size {roughly(abs(number))}", f"{side} parity {number % 2}")
    picture.mark(
        node,
        side,
        negative=number < 0,
        square=number > 1 and isqrt(number) ** 2 == number,
        composite=any(number % factor == 0 and abs(number) > factor for factor in (2, 3, 5, 7)),
    )
    picture.measure(side, number=number)


def describe_list(picture: Picture, node: int, side: str, items: Sequence[Value], nodes: list[int]) -> None:
    counts = Counter(items)
    picture.mark(node, side, repeats=len(counts) < len(items), distinct=len(counts) == len(items))
    picture.mark(node, side, uniform=len(counts) <= 1, palindrome=items == items[::-1])
    if items and all(type(item) is int for item in items):
        steps, least, most = [b - a for a, b in pairwise(items)], min(items), max(items)
        picture.mark(
            node,
            side,
            rising=min(steps, default=0) >= 0,
            falling=max(steps, default=0) <= 0,
            evenly_spaced=len(set(steps)) <= 1,
            common_factor=gcd(*items) != 1,
            squares=all(item >= 0 and isqrt(item) ** 2 == item for item in items),
        )
        picture.measure(side, first=items[0], last=items[-1], least=least, most=most, factor=gcd(*items))
        picture.measure(side, bound=most + 1)
        for item, own in zip(items, nodes, strict=False):
            picture.mark(own, side, least=item == least, most=item == most, repeated=counts[item] > 1)


def compare_numbers(picture: Picture, node: int, how: str, given: int, made: int) -> None:
    picture.mark(
        node,
        how,
        same=made == given,
        above=made > given,
        below=made < given,
        near=0 < abs(made - given) <= 4,
        far=abs(made - given) > 4,
        other_sign=made * given < 0,
        multiple=given and made % given == 0 and made != given,
        no_multiple=given and made % given != 0,
        squared=abs(given) > 1 and made == given * given,
        huge=abs(made) > 4 * abs(given) + 4,
        other_parity=(made - given) % 2,
    )
    picture.measure(how, added=made - given, taken=given - made, total=made + given)
    if given and made and max(abs(made), abs(given)) > 1:
        picture.measure(how, ratio=made // given or given // made)


def compare_number_with_list(
    picture: Picture, node: int, how: str, number: int, items: Sequence[Value]
) -> None:
    picture.mark(
        node,
        how,
        length=number == len(items),
        an_index=0 <= number < len(items),
        member=number in items,
        stranger=number not in items,
    )
    picture.measure(how, short_by=len(items) - number)
    if items and all(type(item) is int for item in items):
        landmarks = {
            "sum": sum(items),
            "least": min(items),
            "most": max(items),
            "first": items[0],
            "last": items[-1],
        }
        for name, landmark in landmarks.items():
            picture.mark(node, f"{how} {name}", same=number == landmark, above=number > landmark)
            picture.measure(f"{how} {name}", added=number - landmark)
        picture.mark(
            node, how, count=number in Counter(items).values(), range=number == max(items) - min(items)
        )
        places = [at for at, item in enumerate(items) if item == number]
        picture.measures.update((f"{how} index", at - wrap) for at in places for wrap in (0, len(items)))


def compare_sequences(picture: Picture, node: int, given: Sequence[Value], made: Sequence[Value]) -> None:
    """Two lists, or two texts."""
    grown, before, after, rest = len(made) - len(given), Counter(given), Counter(made), iter(given)
    picture.flags[node].append(f"grown {max(-3, min(grown, 3))}")
    picture.mark(
        node,
        "sequence",
        same=made == given,
        shorter=grown < 0,
        longer=grown > 0,
        no_longer=grown <= 0,
        stretched=given and grown > 0 and grown % len(given) == 0,
        prefix=made == given[: len(made)],
        suffix=made == given[max(-grown, 0) :],
        infix=any(made == given[at : at + len(made)] for at in range(1 - grown)),
        extends=given == made[: len(given)],
        preceded=given == made[max(grown, 0) :],
        reversed=made == given[::-1],
        subsequence=all(item in rest for item in made),
        shuffled=before == after,
        no_more_of_any=after <= before,
        no_fewer_of_any=after >= before,
        nothing_new=after.keys() <= before.keys(),
        nothing_lost=after.keys() >= before.keys(),
        filtered=all(before[item] == count for item, count in after.items()),
        same_start=made[:1] == given[:1],
        same_end=made[-1:] == given[-1:],
    )
    picture.measure("sequence", grown=grown, shrunk=-grown)
    picture.measures.update(("new", item) for item in after.keys() - before.keys())
    picture.measures.update(("lost", item) for item in before.keys() - after.keys())
    if not grown:
        picture.measures.update(("changed at", at) for at in range(len(made)) if made[at] != given[at])


def compare_in_step(picture: Picture, node: int, given: Sequence[int], made: Sequence[int]) -> None:
    """Lists of integers, item by item."""
    pairs = sorted(set(zip(given, made, strict=False)))
    steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(pairs)]
    running = list(zip(given[1:], made, made[1:], strict=False))
    picture.mark(
        node,
        "in step",
        function=all(across for across, _ in steps),
        rising=all(up >= 0 for _, up in steps),
        falling=all(up <= 0 for _, up in steps),
        linear=all(across * steps[0][1] == up * steps[0][0] for across, up in steps),
        shifted=all(across == up for across, up in steps),
        accumulates=all(abs(now - before) == abs(item) for item, before, now in running),
        keeps_or_takes=all(now in (item, before) for item, before, now in running),
    )
    if steps and steps[0][0]:
        slope = steps[0][1] // steps[0][0]
        picture.measure("in step", slope=slope, intercept=pairs[0][1] - slope * pairs[0][0])
