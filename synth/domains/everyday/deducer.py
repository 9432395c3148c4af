"""From wanted values down to parts: an object is its fields, an array its items, and a leaf is computed."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import chain, islice

from synth.base.tactics import Request
from synth.base.terms import Term, apply, normalise
from synth.base.types import Type, element_of, list_of
from synth.domains.everyday import selections
from synth.domains.everyday.amounts import arithmetic_for
from synth.domains.everyday.conditions import condition_for, conditions, in_terms_of
from synth.domains.everyday.moments import has_open_order, moments_in
from synth.domains.everyday.parts import DECIMAL, JSON, Part, Scope, bound, cheapest, distinct
from synth.domains.everyday.paths import in_reach, inside, lists, objects, of_type, paths
from synth.domains.everyday.pieces import SEPARATORS, TEXTS, texts_in
from synth.domains.everyday.templates import template_for
from synth.domains.json.operators import unwrapped
from synth.domains.json.values import Data, key_of
from synth.domains.numbers.values import BOOL, INT
from synth.domains.strings.values import STR

Wanted = Sequence[Data]  # a value for each row
Way = Callable[[Scope, Wanted], Iterator[Part | None]]
MOST_CASES, MOST_LISTS_TRIED, MOST_FIELDS, LONGEST_TUPLE, MOST_SEARCHED = 5, 5, 60, 8, 3
PLAINLY_BEST = 30  # the cost below which no other way is looked for
NUMBERS = (int, float, Decimal)


def programs_for(request: Request) -> Iterator[Term]:
    """Best first. The others are rivals: another order of day and month, or another rounding."""
    wanted, scope = list(map(unwrapped, request.outputs)), Scope.of(request)
    for order in ("mdy", "dmy") if has_open_order(scope) else ("mdy",):
        scope = Scope.of(request)
        scope.order, scope.is_thorough = order, request.is_thorough
        found = [part_for(scope, wanted)]
        if _are(wanted, *NUMBERS):
            found += arithmetic_for(scope, _fractions(wanted))
        for part in filter(None, found):
            term = scope.converted(part, request.output_type).term
            for level in reversed(range(scope.depth)):
                term = bound(term, level)
            yield term


def part_for(scope: Scope, wanted: Wanted, cases: int = MOST_CASES) -> Part | None:
    """It is right on every row, and has whatever type is handiest."""
    keys = tuple(map(key_of, wanted))
    if (part_for, keys, cases) not in scope.memo:
        best = None
        ways: list[Way] = [_read_off, _built, _found, partial(_by_cases, cases=cases), _searched]
        for way in ways:
            scope.request.tick()
            best = cheapest([best, *(part for part in way(scope, wanted) if part and part.keys == keys)])
            if best and (best.cost <= PLAINLY_BEST or way is not _read_off):
                break
        scope.memo[part_for, keys, cases] = best
    part: Part | None = scope.memo[part_for, keys, cases]
    return part


def _are(wanted: Wanted, *kinds: type) -> bool:
    return all(type(value) in kinds for value in wanted)


def _fractions(wanted: Wanted) -> list[Fraction]:
    return [Fraction(str(value)) for value in wanted]


def _constant(scope: Scope, value: Data) -> Part | None:
    if value is None or value == {} or value == []:
        return (
            scope.call("noFields" if value == {} else "nothing", JSON)
            if value != []
            else scope.call("nil", list_of(JSON))
        )
    if type(value) in (dict, list):
        return None
    return scope.constant(Fraction(str(value)) if type(value) in (float, Decimal) else value)


def _read_off(scope: Scope, wanted: Wanted, parts: Sequence[Part] | None = None) -> Iterator[Part | None]:
    """A constant, a part as it stands, or one with a default where it is null."""
    keys, parts = tuple(map(key_of, wanted)), in_reach(scope) if parts is None else parts
    if len(set(keys)) == 1 and (constant := _constant(scope, wanted[0])):
        constant.cost += 24 * (scope.rows == 1) * bool(re.search(r"\d", str(wanted[0])))
        yield constant
    yield next((part for part in parts if part.keys == keys), None)
    for part in of_type(list(parts), JSON):
        gaps = [row for row, own in enumerate(part.keys) if own != keys[row]]
        if gaps and len(gaps) < scope.rows and all(part.keys[row] is None for row in gaps):
            others = (p for p in parts if all(p.keys[row] == keys[row] for row in gaps))
            for default in filter(None, [_constant(scope, wanted[gaps[0]]), next(others, None)]):
                yield scope.call("orElse", JSON, default, part)


def _built(scope: Scope, wanted: Wanted) -> Iterator[Part | None]:
    if _are(wanted, dict):
        record = _record(scope, wanted)
        yield record
        if record is None or record.cost > PLAINLY_BEST:
            yield from _found(scope, wanted) if _stands_in_the_input(scope, wanted) else ()
        sets = len({frozenset(value) for value in wanted})
        if sets > 2 or (record is None and (sets > 1 or scope.outer is None)):
            yield _mapping(scope, wanted)
    elif _are(wanted, list):
        yield _array(scope, wanted) or _tuple(scope, wanted)
    elif _are(wanted, bool):
        yield condition_for(scope, list(wanted))
    elif _are(wanted, *NUMBERS):
        yield from _read_off(scope, wanted, selections.lookups(scope))
        yield (computed := cheapest(arithmetic_for(scope, _fractions(wanted))))
        if computed is None or computed.cost > PLAINLY_BEST:
            yield from _found(scope, wanted)
        if computed is None and _are(wanted, int) and moments_in(scope):  # a field of a date
            text = template_for(scope, list(map(str, wanted)))[0]
            yield text and scope.call("toInt", INT, text)
    elif _are(wanted, str):
        yield from _read_off(scope, wanted, selections.lookups(scope))
        yield (template := template_for(scope, wanted)[0] or _padded(scope, wanted))
        if template is None or (template.cost > 2 * PLAINLY_BEST and not moments_in(scope)):
            yield _joined(scope, wanted)


def _found(scope: Scope, wanted: Wanted) -> Iterator[Part | None]:
    if _are(wanted, list):
        return
    found = [*selections.lookups(scope), *selections.found_in_lists(scope)]
    yield from _read_off(scope, wanted, found)
    if _are(wanted, *NUMBERS) and found and len(set(wanted)) > 2:
        amounts = [scope.converted(part, DECIMAL) for part in of_type(found, INT, DECIMAL)]
        yield cheapest(arithmetic_for(scope, _fractions(wanted), more=amounts))


def _stands_in_the_input(scope: Scope, wanted: Wanted) -> bool:
    rows = zip(wanted, *(items.keys for items in lists(scope)[:3]), strict=True)
    return all(any(key_of(value) in items for items in others) for value, *others in rows)


def _record(scope: Scope, wanted: Wanted) -> Part | None:
    """Built afresh from its fields, or from an object of the input's with some changed."""
    names = list(dict.fromkeys(name for value in wanted for name in value))
    always, given = [n for n in names if all(n in value for value in wanted)], objects(in_reach(scope))[:4]
    given += [
        scope.call("merge", JSON, one, other) for one in given[:3] for other in given[:3] if one is not other
    ]
    given += [
        part
        for part in of_type(selections.lookups(scope), JSON)
        if _are([v.data or {} for v in part.values], dict)
    ][:2]
    given += [scope.call("merge", JSON, given[0], part) for part in given[-2:] if part.cost > 12]
    fields: dict[str, Part | None] = {}

    def field(name: str) -> Part | None:
        if name not in fields:
            fields[name] = part_for(scope, [value[name] for value in wanted]) if name in always else None
        return fields[name]

    def with_fields(primitive: str, start: Part, changed: Sequence[str]) -> Part | None:
        for name in changed:
            if len(changed) > MOST_FIELDS or (part := field(name)) is None:
                return None
            start = scope.call(primitive, JSON, name, part, start)
        return start

    def kept_by(base: Part) -> list[str]:
        pairs = [(value.data or {}, new) for value, new in zip(base.values, wanted, strict=True)]
        return [
            n
            for n in names
            if all((n in a, key_of(a.get(n))) == (n in b, key_of(b.get(n))) for a, b in pairs)
        ]

    def updated(base: Part) -> Part | None:
        olds, kept = [value.data or {} for value in base.values], kept_by(base)
        dropped = tuple(dict.fromkeys(name for old in olds for name in old if name not in names))
        if not kept:
            return None
        if dropped:  # naming what is kept lets nothing by that the examples did not show
            omitted, picked = (scope.constant(each, 3 * len(each)) for each in (dropped, tuple(kept)))
            is_open = len({frozenset(old) - set(dropped) for old in olds}) > 2 or len(kept) > 3 * len(dropped)
            base = scope.call(*(("omit", JSON, omitted) if is_open else ("pick", JSON, picked)), base)
        return with_fields("put", base, [name for name in names if name not in kept])

    best = cheapest(
        map(updated, sorted(distinct(given), key=lambda base: base.cost - 20 * len(kept_by(base)))[:2])
    )
    if best and best.cost < 10 * len(names):
        return best
    return cheapest(
        [best, with_fields("field", scope.call("noFields", JSON), names[::-1]) if always == names else None]
    )


def _mapping(scope: Scope, wanted: Wanted) -> Part | None:
    """An object whose keys are data. It may have some fixed fields besides."""
    texts = [scope.converted(part, TEXTS) for part in in_reach(scope) if element_of(part.type) in (JSON, STR)]
    for names in (
        part for part in texts if part.is_whole and list(map(set, part.values)) == list(map(set, wanted))
    ):
        values = part_for(
            scope, [[row[name] for name in own] for row, own in zip(wanted, names.values, strict=True)]
        )
        if (
            values
            and (
                zipped := scope.call(
                    "zipObject",
                    JSON,
                    names,
                    values if element_of(values.type) else scope.converted(values, list_of(JSON)),
                )
            ).cost
            < PLAINLY_BEST
        ):
            return zipped
    lengths = list(map(len, wanted))
    for candidates in (selections.of_lengths, selections.filtered_groups):
        tried = (
            _object_of(scope, items, wanted) for items in candidates(scope, lengths)[: 8 * MOST_LISTS_TRIED]
        )
        if found := next(filter(None, tried), None):
            return found
    fixed = [name for name in wanted[0] if scope.rows > 1 and all(name in value for value in wanted)][:2]
    for own in (fixed[:1], fixed) if len(fixed) < max(lengths) and fixed else ():
        head = _record(scope, [{name: value[name] for name in own} for value in wanted])
        rest = head and _mapping(
            scope, [{n: v for n, v in value.items() if n not in own} for value in wanted]
        )
        if head and rest:
            return scope.call("merge", JSON, head, rest)
    return None


def _object_of(scope: Scope, items: Part, wanted: Wanted) -> Part | None:
    inner = inside(scope, items)
    pairs = {(row, name) for row, value in enumerate(wanted) for name in value}
    whole = [
        inner.call("toText", STR, inner.converted(p, INT)) for p in of_type(paths(inner), INT, DECIMAL)[:4]
    ]
    months = [inner.call("formatDate", STR, "%Y-%m", moment) for moment in moments_in(inner)[:1]]
    named = (
        p
        for p in (*of_type(paths(inner), STR), *whole, *months)
        if set(zip(inner.outer_rows, p.keys, strict=True)) == pairs
    )
    name = next(named, None)
    if name is None and items.cost < 20:  # the keys are computed, so only their order tells which is which
        name = part_for(inner, [name for value in wanted for name in value], cases=0)
    if name is None or not (name := inner.converted(name, STR)).is_whole:
        return None
    value = part_for(
        inner, [wanted[row][each] for row, each in zip(inner.outer_rows, name.values, strict=True)], 2
    )
    return value and scope.over("objectOf", JSON, items, name, value)


def _array(scope: Scope, wanted: Wanted) -> Part | None:
    """Some list is filtered or grouped, put in order and cut short, and then each of its items is mapped."""
    lengths, flat = list(map(len, wanted)), list(chain.from_iterable(wanted))
    if not flat:
        return None
    if joined := cheapest(_read_off(scope, wanted, selections.lookups(scope))):
        return joined
    unanchored: list[Part] = []
    for candidates in (selections.of_lengths, _longer, selections.filtered_groups):
        ordered = []
        for items in candidates(scope, lengths)[: 8 * MOST_LISTS_TRIED]:
            scope.request.tick()
            if anchor := selections.anchor(scope, items, wanted):
                ordered += [
                    _cut(scope, each, lengths) for each in selections.orderings(scope, items, *anchor)
                ]
            elif candidates is selections.of_lengths:
                unanchored.append(items)
        found, first = None, 0.0
        for items in (*distinct(ordered)[:MOST_LISTS_TRIED], *unanchored[:MOST_LISTS_TRIED]):
            if found and items.cost >= min(found.cost - 8, first + 6):
                break
            if list(map(len, items.values)) == lengths and (body := part_for(inside(scope, items), flat, 2)):
                found, first = cheapest([found, scope.mapped(items, body)]), first or items.cost
        if found := found or (_flattened(scope, wanted) if candidates is selections.of_lengths else None):
            return found
        unanchored.clear()
    return None


def _longer(scope: Scope, lengths: list[int]) -> list[Part]:
    """The lists that the first few items may be from."""
    most = max(lengths)
    return [
        items for items in selections.sources(scope) if [min(len(v), most) for v in items.values] == lengths
    ]


def _cut(scope: Scope, items: Part, lengths: list[int]) -> Part:
    is_longer = list(map(len, items.values)) != lengths
    return scope.call("take", items.type, max(lengths), items) if is_longer else items


def _flattened(scope: Scope, wanted: Wanted) -> Part | None:
    """Each item of a list gives an item for each in a list of its own."""
    for items in lists(scope)[:2]:
        inner = inside(scope, items)
        for own in lists(inner)[:3]:
            counts = Counter[int]()
            for row, value in zip(inner.outer_rows, own.values, strict=True):
                counts[row] += len(value)
            if [counts[row] for row in range(scope.rows)] == list(map(len, wanted)):
                stream = chain.from_iterable(wanted)
                body = part_for(inner, [list(islice(stream, len(value))) for value in own.values], 0)
                if body and element_of(body.type):
                    return scope.call("concat", body.type, scope.mapped(items, body))
    return None


def _tuple(scope: Scope, wanted: Wanted) -> Part | None:
    if len(lengths := set(map(len, wanted))) != 1 or not 0 < max(lengths) <= LONGEST_TUPLE:
        return None
    parts = []
    for column in zip(*wanted, strict=True):
        if (part := part_for(scope, column)) is None:
            return None
        parts.append(part)
    if len({part.type for part in parts}) > 1:
        parts = [scope.converted(part, JSON) for part in parts]
    whole = scope.call("single", list_of(parts[-1].type), parts.pop())
    for part in reversed(parts):
        whole = scope.call("cons", whole.type, part, whole)
    return whole


def _padded(scope: Scope, wanted: Wanted) -> Part | None:
    if len(set(map(len, wanted))) == 1:
        for name, bare in (
            ("padLeft", [v.lstrip(" ") for v in wanted]),
            ("padRight", [v.rstrip(" ") for v in wanted]),
        ):
            if bare != list(wanted) and (part := template_for(scope, bare)[0] or _padded(scope, bare)):
                return scope.call(name, STR, len(wanted[0]), " ", part)
    return None


def _joined(scope: Scope, wanted: Wanted) -> Part | None:
    """Text that is a list with a separator, so that its fields are changed, dropped or ordered."""
    is_from_a_list = any(element_of(part.type) for part in paths(scope))
    if not (scope.is_thorough or is_from_a_list) or scope.depth > len(scope.request.input_types) + 1:
        return None
    marks = [mark for mark in SEPARATORS if 2 * sum(mark in text for text in wanted) > scope.rows]
    for mark in marks[:2]:
        if items := _array(scope, [text.split(mark) if text else [] for text in wanted]):
            return scope.call("joinWith", STR, mark, scope.converted(items, TEXTS))
    return None


def _by_cases(scope: Scope, wanted: Wanted, cases: int) -> Iterator[Part | None]:
    """A condition sets apart some rows that are alike, and each side is solved by itself."""
    if cases < 2 or scope.rows < 3:
        return
    keys, tests = tuple(map(key_of, wanted)), conditions(scope)
    groups = [[a == b for a, b in zip(part.keys, keys, strict=True)] for part in in_reach(scope)[:20]]
    for kinds in (keys, list(map(_skeleton, wanted))):
        if len(set(kinds)) <= min(cases, scope.rows * 2 // 3):
            groups += [[each == kind for each in kinds] for kind in dict.fromkeys(kinds)]
    ((commonest, times),) = Counter(keys).most_common(1)
    groups += [[each == commonest for each in keys]] * (times > 1)
    splits = {}
    for group in groups:
        within = (test for test in tests if all(map(bool.__le__, test.values, group)))
        test = max(within, key=lambda test: (sum(test.values), -test.cost), default=None)
        if test and sum(test.values) == sum(group):
            splits[test.keys] = test
    for test in sorted(splits.values(), key=lambda test: test.cost - sum(test.values))[:2]:
        rows = [[row for row, holds in enumerate(test.values) if holds == side] for side in (True, False)]
        sides = [scope.only(each) for each in rows]
        then = part_for(sides[0], [wanted[row] for row in rows[0]], 0)
        if then and (otherwise := part_for(sides[1], [wanted[row] for row in rows[1]], cases - 1)):
            type_, test = _shared_type(wanted, then, otherwise), in_terms_of(scope, test, [then, otherwise])
            yield scope.either(test, sides[0].converted(then, type_), sides[1].converted(otherwise, type_))
            return


def _skeleton(value: Data) -> Hashable:
    if type(value) is str:
        return re.sub(r"-?\d[\d,.]*", "0", value)
    return frozenset(value) if type(value) is dict else type(value) in NUMBERS or type(value).__name__


def _shared_type(wanted: Wanted, one: Part, other: Part) -> Type:
    if one.type == other.type:
        return one.type
    return STR if _are(wanted, str) else DECIMAL if _are(wanted, *NUMBERS) else JSON


def _searched(scope: Scope, wanted: Wanted) -> Iterator[Part | None]:
    """A leaf that nothing here gives goes to the ordinary search, with the parts that bear on it as inputs."""
    is_a_list = _are(wanted, list) and all(_are(value, str) for value in wanted)
    type_ = TEXTS if is_a_list else STR if _are(wanted, str) else INT if _are(wanted, int) else BOOL
    if type_ == BOOL and not _are(wanted, bool):
        return
    computed = template_for(scope, wanted)[1][:2] if type_ == STR else []
    given = [*computed, *sorted(texts_in(scope), key=_overlap_with(wanted))][:MOST_SEARCHED]
    is_the_task = scope.outer is None and all(
        variable.type in (STR, INT, TEXTS) for variable in scope.variables
    )
    if not given or (is_the_task and not computed):
        return
    outputs = [tuple(value) for value in wanted] if is_a_list else list(wanted)
    inputs = list(zip(*(part.values for part in given), strict=True))
    if (program := scope.request.search([part.type for part in given], inputs, type_, outputs)) is not None:
        term, bits = program
        yield Part(
            normalise(apply(term, (part.term for part in given))), type_, outputs, bits + given[0].cost
        )


def _overlap_with(wanted: Wanted) -> Callable[[Part], float]:
    """Least for the text that has most of the wanted values' pairs of characters."""

    def pairs(value: object) -> set[str]:
        text = str(value).lower()
        return {text[at : at + 2] for at in range(len(text))}

    def overlap(part: Part) -> float:
        return -sum(len(pairs(a) & pairs(b)) for a, b in zip(part.values, wanted, strict=True))

    return overlap
