"""What is plain to see in numbers. A small network cannot learn arithmetic, so it is told this."""

from collections import Counter
from collections.abc import Sequence
from math import isqrt

from synth.base.features import Encoder, Features, Part, roughly
from synth.base.task import Example, Value


class BooleanEncoder(Encoder):
    def describe(self, features: Features, part: Part) -> None:
        features.leaves.append(part)
        features.mark(part.node, part.side, true=part.value)


class IntegerEncoder(Encoder):
    def describe(self, features: Features, part: Part) -> None:
        node, number, side = part[:3]
        features.leaves.append(part)
        features.flags[node] += (f"{side} size {roughly(abs(number))}", f"{side} parity {number % 2}")
        features.mark(
            node,
            side,
            negative=number < 0,
            square=number > 1 and isqrt(number) ** 2 == number,
            composite=any(number % factor == 0 and abs(number) > factor for factor in (2, 3, 5, 7)),
        )
        features.measure(side, number=number)

    def describe_leaf(self, features: Features, leaf: Part, fate: str) -> None:
        sign = "negative" if leaf.value < 0 else "other"
        features.flags[leaf.node].append(f"{fate} {sign} {leaf.value % 2}")

    def compare(self, features: Features, given: Part, made: Part) -> None:
        compare_numbers(features, made.node, "whole", given.value, made.value)

    def compare_with_items(self, features: Features, node: int, how: str, number: int, items: Value) -> None:
        features.mark(
            node,
            how,
            length=number == len(items),
            an_index=0 <= number < len(items),
            member=number in items,
            stranger=number not in items,
        )
        features.measure(how, short_by=len(items) - number)
        if items and all(type(item) is int for item in items):
            landmarks = {"sum": sum(items), "least": min(items), "most": max(items)}
            landmarks |= {"first": items[0], "last": items[-1]}
            for name, landmark in landmarks.items():
                features.mark(node, f"{how} {name}", same=number == landmark, above=number > landmark)
                features.measure(f"{how} {name}", added=number - landmark)
            span = landmarks["most"] - landmarks["least"]
            features.mark(node, how, count=number in Counter(items).values(), range=number == span)
            places = [at for at, item in enumerate(items) if item == number]
            features.measures.update((f"{how} index", at - wrap) for at in places for wrap in (0, len(items)))

    def constant_flags(self, constant: int, examples: Sequence[Example]) -> list[str]:
        return [f"number {max(-4, min(constant, 12))}"]


def compare_numbers(features: Features, node: int, how: str, given: int, made: int) -> None:
    features.mark(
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
    features.measure(how, added=made - given, taken=given - made, total=made + given)
    if given and made and max(abs(made), abs(given)) > 1:
        features.measure(how, ratio=made // given or given // made)
