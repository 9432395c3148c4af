"""Putting calls of an abstraction into programs, and taking them out again."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from synth.base.terms import Name, Var
from synth.learning.abstraction.forest import APPLY, LAMBDA, NOTHING, VARIABLE, Forest


class Definition(NamedTuple):
    """An abstraction whose body is a node of a forest."""

    body: int
    arity: int


class Argument(NamedTuple):
    node: int
    depth: int  # the lambdas of the body that are around it


Plan = dict[int, list[Argument]]  # the subterms that become calls, unless a call above absorbs them


def _parts(forest: Forest, definition: Definition) -> list[tuple[int, int, int | None]]:
    """The body from the top, left to right: each node, its depth, and which parameter it is, if any.

    A part without parameters is listed whole.
    """
    parts = []
    waiting = [(definition.body, 0)]
    while waiting:
        node, depth = waiting.pop()
        parameter = None
        if outside := forest.free[node] >> depth:
            if forest.kind[node] == VARIABLE:
                parameter = definition.arity - outside.bit_length()
            elif forest.kind[node] == LAMBDA:
                waiting.append((forest.left[node], depth + 1))
            else:
                waiting += ((forest.right[node], depth), (forest.left[node], depth))
        parts.append((node, depth, parameter))
    return parts


def matches(forest: Forest, nodes: Sequence[int], definition: Definition) -> dict[int, list[Argument]]:
    """Those of the nodes that are instances of the body, each with its arguments."""
    kind, left, right, free = forest.kind, forest.left, forest.right, forest.free
    # Many subterms fail on a part without parameters, so such parts are tried before the rest is opened.
    found = list(nodes)
    waiting = [(definition.body, 0, found)]
    bound: dict[int, tuple[int, list[int]]] = {}
    while waiting and found:
        part, depth, column = waiting.pop()
        outside = free[part] >> depth
        if not outside:
            keep = [i for i, node in enumerate(column) if node == part]
        elif kind[part] != VARIABLE:
            keep = [i for i, node in enumerate(column) if kind[node] == kind[part]]
            children = [(left[part], depth + (kind[part] == LAMBDA), [left[node] for node in column])]
            if kind[part] == APPLY:
                children.append((right[part], depth, [right[node] for node in column]))
            waiting += sorted(children, key=lambda child: (not free[child[0]], -forest.size[child[0]]))
        else:
            local = (1 << depth) - 1
            keep = [i for i, node in enumerate(column) if not free[node] & local]
            first_depth, first = bound.setdefault(definition.arity - outside.bit_length(), (depth, column))
            if first is not column:
                keep = [i for i in keep if forest.shift(column[i], first_depth - depth) == first[i]]
        if len(keep) < len(found):
            found = [found[i] for i in keep]
            waiting = [(part, depth, [column[i] for i in keep]) for part, depth, column in waiting]
            bound = {n: (depth, [column[i] for i in keep]) for n, (depth, column) in bound.items()}
    return {
        node: [Argument(bound[n][1][i], bound[n][0]) for n in range(definition.arity)]
        for i, node in enumerate(found)
    }


def plan(forest: Forest, nodes: Sequence[int], definition: Definition, places: Sequence[int] = ()) -> Plan:
    """Choose among overlapping matches from the leaves up.

    `nodes` is `forest.below` some roots. `places` are those that match, if that is known.
    """
    found = matches(forest, places or nodes, definition)
    left, right, size, costs = forest.left, forest.right, forest.size, forest.costs
    saved = [0.0] * len(size)
    calls = {}
    for node in nodes:
        saved[node] = saved[left[node]] + saved[right[node]]
        if node in found:
            by_call = size[node] - costs.name
            for argument, _ in found[node]:
                by_call -= costs.application + size[argument] - saved[argument]
            if by_call > saved[node]:
                saved[node], calls[node] = by_call, found[node]
    return calls


def rewrite_nodes(forest: Forest, roots: Sequence[int], definition: Definition, name: str) -> list[int]:
    """Make the programs as small as calls can make them, and check that they expand to what they were."""
    nodes = forest.below(roots)
    if forest.leaf(Name(name)) in nodes:
        raise ValueError(f"the programs already use the name `{name}`")
    rewritten = with_calls(forest, roots, nodes, plan(forest, nodes, definition), name)
    if expand_nodes(forest, rewritten, definition, name) != list(roots):
        raise AssertionError(f"a program rewritten with `{name}` does not expand to its original")
    return rewritten


def with_calls(
    forest: Forest, roots: Sequence[int], nodes: Sequence[int], calls: Plan, name: str
) -> list[int]:
    """Carry out a plan, with no check."""
    symbol = forest.leaf(Name(name))
    left, right = forest.left, forest.right
    new: dict[int, int] = {}  # only the nodes that change
    for node in nodes:
        if node in calls:
            call = symbol
            for argument, depth in calls[node]:
                call = forest.apply(call, forest.shift(new.get(argument, argument), -depth))
            new[node] = call
        elif left[node] in new or right[node] in new:
            first, second = left[node], right[node]
            new[node] = forest.with_children(node, new.get(first, first), new.get(second, second))
    return [new.get(root, root) for root in roots]


def expand_nodes(forest: Forest, roots: Sequence[int], definition: Definition, name: str) -> list[int]:
    """Put the body in the place of every call that has all its arguments."""
    symbol = forest.leaf(Name(name))
    parts = _parts(forest, definition)[::-1]
    left, right = forest.left, forest.right

    def instance(arguments: Sequence[int]) -> int:
        built: list[int] = []
        for node, depth, parameter in parts:
            if parameter is not None:
                built.append(forest.shift(arguments[parameter], depth))
            elif not forest.free[node] >> depth:
                built.append(node)
            else:
                built.append(forest.with_children(node, built.pop(), built.pop() if right[node] else NOTHING))
        return built[0]

    new = {NOTHING: NOTHING}
    unfinished: dict[int, tuple[int, ...]] = {}  # calls that lack arguments, with those they have
    for node in forest.below(roots):
        if node == symbol:
            arguments: tuple[int, ...] = ()
        elif left[node] in unfinished and right[node]:
            arguments = (*unfinished[left[node]], new[right[node]])
        else:
            new[node] = forest.with_children(node, new[left[node]], new[right[node]])
            continue
        if len(arguments) == definition.arity:
            new[node] = instance(arguments)
        else:
            unfinished[node] = arguments
            new[node] = forest.with_children(node, new[left[node]], new[right[node]])
    return [new[root] for root in roots]


def steadiest_parameters_first(
    forest: Forest, definition: Definition, calls: Plan
) -> tuple[Definition, Plan]:
    """Reorder the parameters so that calls tend to begin alike, and a later abstraction can share that."""
    order = sorted(range(definition.arity), key=lambda old: len({call[old].node for call in calls.values()}))
    call = forest.leaf(Name(""))
    for old in range(definition.arity):
        call = forest.apply(call, forest.leaf(Var(definition.arity - 1 - order.index(old))))
    reordered = Definition(expand_nodes(forest, [call], definition, "")[0], definition.arity)
    return reordered, {node: [arguments[old] for old in order] for node, arguments in calls.items()}


def count_calls(forest: Forest, roots: Sequence[int], nodes: Sequence[int], chosen: Plan) -> int:
    """How many calls the rewritten programs hold."""
    occurrences = Counter(roots)
    for node in reversed(nodes):
        if node in chosen:
            for argument in chosen[node]:
                occurrences[argument.node] += occurrences[node]
        elif node in occurrences:
            occurrences[forest.left[node]] += occurrences[node]
            occurrences[forest.right[node]] += occurrences[node]
    return sum(occurrences[node] for node in chosen)


def size_without_parameters(forest: Forest, definition: Definition) -> float:
    mentions = sum(parameter is not None for _, _, parameter in _parts(forest, definition))
    return forest.size[definition.body] - (mentions and mentions * forest.costs.leaf(Var(0)))
