"""The abstraction search, written for reading. `compiled.pyx` makes the same offers in the same order.

A pattern starts as one hole, which matches everywhere, and grows by filling its newest hole. Every way
of filling it keeps some of the matches. A match can save no more than its own size less that of the
call which replaces it, so a pattern is dropped once its matches together cannot beat the best so far.

If the table has a sample, patterns grow on its rows alone, and a finished one is scored on all rows.
"""

from collections.abc import Iterator
from typing import NamedTuple

from synth.learning.abstraction.forest import APPLY, LAMBDA
from synth.learning.abstraction.model import Costs
from synth.learning.abstraction.table import (
    ARGUMENT_FIRST,
    BINDER,
    CLOSED,
    FUNCTION_FIRST,
    PARAMETER,
    STEPS_PER_WORK,
    SUBTERM,
    Offer,
    Step,
    Table,
)


class Match(NamedTuple):
    root: int
    weight: float
    promise: float  # the weighted saving here, if the holes need no further parameter
    arguments: tuple[int, ...]
    holes: tuple[int, ...]  # the subterm at each hole


class Pattern(NamedTuple):
    steps: tuple[Step, ...]
    size: float
    parameters: tuple[int, ...]  # for each, the number of the pattern's lambdas around its first mention
    holes: tuple[int, ...]  # likewise; the last is filled next
    matches: list[Match]


def search(table: Table, costs: Costs, max_arity: int, to_beat: float, offer: Offer, max_work: int) -> bool:
    """Offer each abstraction that saves more than `to_beat`, which `offer` raises.

    Work is counted in subterms visited. Patterns stop growing after `max_work`, and those already finished
    get as much again to be scored in. Return whether that was enough to leave nothing out.
    """
    branches = {row: table.weight[row] for row, kind in enumerate(table.kind) if kind in (APPLY, LAMBDA)}
    everywhere = [
        Match(row, weight, max(0.0, weight * (table.size[row] - costs.name)), (), (row,))
        for row, weight in (branches if table.sample is None else table.sample).items()
        if row in branches
    ]
    waiting = [Pattern((), 0.0, (), (0,), everywhere)] if everywhere else []
    work, is_within_limit = 0, True
    while waiting:
        pattern = waiting.pop()
        if _promise(pattern) - costs.of_definition(pattern.size) <= to_beat or _is_wasteful(table, pattern):
            continue
        if work > (max_work if pattern.holes else 2 * max_work):
            is_within_limit = False
            continue
        work += len(pattern.matches)
        if pattern.holes:
            waiting += _refinements(table, costs, max_arity, pattern)
            continue
        if table.sample is None:
            calls = {match.root: match.arguments for match in pattern.matches}
        else:
            calls, matching = _on_all_rows(table, pattern)
            work += matching
        work += max(calls) - min(calls)
        if (saving := _saved(table, costs, calls) - costs.of_definition(pattern.size)) > to_beat:
            to_beat = offer(list(pattern.steps), saving, list(calls))
    return is_within_limit


def _promise(pattern: Pattern) -> float:
    return sum(match.promise for match in pattern.matches)


def _same(table: Table, first: int, first_depth: int, second: int, second_depth: int) -> bool:
    """Whether two subterms are the same argument, once each is lifted out of the pattern's lambdas."""
    if table.lowest[first] == CLOSED:
        return first == second
    return (
        table.shape[first] == table.shape[second]
        and table.lowest[first] - first_depth == table.lowest[second] - second_depth
    )


def _is_constant(table: Table, subterms: list[int]) -> bool:
    return table.lowest[subterms[0]] == CLOSED and len(set(subterms)) == 1


def _is_wasteful(table: Table, pattern: Pattern) -> bool:
    """Whether a parameter is a constant or a copy of another. Losing matches cannot mend either."""
    matches, depths = pattern.matches, pattern.parameters
    return any(
        _is_constant(table, [match.arguments[i] for match in matches])
        or any(
            all(_same(table, m.arguments[i], depths[i], m.arguments[j], depths[j]) for m in matches)
            for j in range(i)
        )
        for i in range(len(depths))
    )


def _refinements(table: Table, costs: Costs, max_arity: int, pattern: Pattern) -> list[Pattern]:
    """The ways to fill the newest hole. The last is explored first."""
    subterms = [match.holes[-1] for match in pattern.matches]
    if _is_constant(table, subterms):
        return [_filled(pattern, (SUBTERM, subterms[0]), table.size[subterms[0]], pattern.matches)]
    repeats = list(_with_old_parameter(table, pattern))
    for repeat in repeats:
        if len(repeat.matches) == len(pattern.matches):
            return [repeat]  # it loses no match and adds no cost
    fresh = _with_new_parameter(table, costs, pattern) if len(pattern.parameters) < max_arity else []
    return [*fresh, *repeats, *sorted(_with_structure(table, costs, pattern), key=_promise)]


def _filled(pattern: Pattern, step: Step, size: float, matches: list[Match]) -> Pattern:
    """The pattern with its newest hole gone."""
    matches = [Match(*match[:-1], match.holes[:-1]) for match in matches]
    return Pattern(
        (*pattern.steps, step), pattern.size + size, pattern.parameters, pattern.holes[:-1], matches
    )


def _with_old_parameter(table: Table, pattern: Pattern) -> Iterator[Pattern]:
    for i, depth in enumerate(pattern.parameters):
        if matches := [
            match
            for match in pattern.matches
            if _same(table, match.holes[-1], pattern.holes[-1], match.arguments[i], depth)
        ]:
            yield _filled(pattern, (PARAMETER, i), 0.0, matches)


def _with_new_parameter(table: Table, costs: Costs, pattern: Pattern) -> Iterator[Pattern]:
    depth = pattern.holes[-1]
    matches = []
    for root, weight, promise, arguments, holes in pattern.matches:
        if table.lowest[holes[-1]] >= depth:  # an argument cannot see the pattern's own lambdas
            passing = weight * (costs.application + table.size[holes[-1]])
            matches.append(Match(root, weight, max(0.0, promise - passing), (*arguments, holes[-1]), holes))
    if matches:
        filled = _filled(pattern, (PARAMETER, len(pattern.parameters)), 0.0, matches)
        yield filled._replace(parameters=(*pattern.parameters, depth))


def _with_structure(table: Table, costs: Costs, pattern: Pattern) -> Iterator[Pattern]:
    """Fill the hole with an application, a lambda or a leaf, in the order that the matches show them."""
    depth = pattern.holes[-1]
    groups: dict[tuple[int, int], list[Match]] = {}
    for match in pattern.matches:
        subterm = match.holes[-1]
        if table.kind[subterm] in (APPLY, LAMBDA):
            groups.setdefault((table.kind[subterm], 0), []).append(match)
        elif table.lowest[subterm] == CLOSED or table.lowest[subterm] < depth:
            groups.setdefault((table.kind[subterm], subterm), []).append(match)

    def opened(how: int, size: float, matches: list[Match], *sides: list[int]) -> Pattern:
        return Pattern(
            (*pattern.steps, (how, 0)),
            pattern.size + size,
            pattern.parameters,
            pattern.holes[:-1] + (depth + (how == BINDER),) * len(sides),
            [m._replace(holes=(*m.holes[:-1], *(side[m.holes[-1]] for side in sides))) for m in matches],
        )

    for (kind, leaf), matches in groups.items():
        if kind == LAMBDA:
            yield opened(BINDER, costs.lambda_, matches, table.left)
        elif kind != APPLY:
            yield _filled(pattern, (SUBTERM, leaf), table.size[leaf], matches)
        # The smaller side goes first: it sorts the matches sooner, whichever way the programs lean.
        elif (
            sum(table.size[table.left[m.holes[-1]]] - table.size[table.right[m.holes[-1]]] for m in matches)
            < 0
        ):
            yield opened(FUNCTION_FIRST, costs.application, matches, table.right, table.left)
        else:
            yield opened(ARGUMENT_FIRST, costs.application, matches, table.left, table.right)


def _on_all_rows(table: Table, pattern: Pattern) -> tuple[dict[int, tuple[int, ...]], int]:
    """The arguments at each row that a finished pattern matches, and the work of finding them."""
    calls, steps = {}, 0
    for row in range(1, len(table.kind)):
        arguments: list[int] = []
        holes = [(row, 0)]
        for how, number in pattern.steps:
            steps += 1
            subterm, depth = holes.pop()
            if how == SUBTERM:
                fits = subterm == number
            elif how == PARAMETER and number < len(arguments):
                fits = _same(table, subterm, depth, arguments[number], pattern.parameters[number])
            elif how == PARAMETER:
                fits = table.lowest[subterm] >= depth
                arguments.append(subterm)
            elif how == BINDER:
                fits = table.kind[subterm] == LAMBDA
                holes.append((table.left[subterm], depth + 1))
            else:
                fits = table.kind[subterm] == APPLY
                sides = [(table.left[subterm], depth), (table.right[subterm], depth)]
                holes += sides if how == ARGUMENT_FIRST else reversed(sides)
            if not fits:
                break
        else:
            calls[row] = tuple(arguments)
    return calls, steps // STEPS_PER_WORK


def _saved(table: Table, costs: Costs, calls: dict[int, tuple[int, ...]]) -> float:
    """The exact fall in size. Matches may overlap or lie in each other's arguments."""
    saved = [0.0] * len(table.kind)
    total = 0.0
    for row in range(min(calls), max(calls) + 1):
        saved[row] = saved[table.left[row]] + saved[table.right[row]]
        if row in calls:
            by_call = table.size[row] - costs.name
            for argument in calls[row]:
                by_call -= costs.application + table.size[argument] - saved[argument]
            if by_call > saved[row]:
                total += table.weight[row] * (by_call - saved[row])
                saved[row] = by_call
    return total
