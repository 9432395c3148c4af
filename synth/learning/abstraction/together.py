"""Rewriting with a whole library at once, so that an early entry cannot spoil a better use of a later one."""

from collections.abc import Mapping, Sequence

from synth.base.terms import Name
from synth.learning.abstraction.forest import NOTHING, Forest
from synth.learning.abstraction.rewriting import Definition, expand_nodes, matches, rewrite_nodes


def rewrite_with_library(
    forest: Forest, roots: Sequence[int], in_turn: Sequence[int], library: Mapping[str, Definition]
) -> list[int]:
    """For each program, the smaller of two rewritings: `in_turn`, and that by all entries at once.

    Neither always wins: only the first finds entries that match part of a call of an earlier one.
    """
    at_once = rewrite_at_once(forest, roots, library)
    best = [min(pair, key=forest.size.__getitem__) for pair in zip(in_turn, at_once, strict=True)]
    if _expand_all(forest, best, library) != list(roots):
        raise AssertionError("a program rewritten with the library does not expand to its original")
    return best


def rewrite_in_turn(forest: Forest, roots: Sequence[int], library: Mapping[str, Definition]) -> list[int]:
    for name, definition in library.items():
        roots = rewrite_nodes(forest, roots, definition, name)
    return list(roots)


def _expand_all(forest: Forest, roots: Sequence[int], library: Mapping[str, Definition]) -> list[int]:
    for name in reversed(list(library)):
        roots = expand_nodes(forest, roots, library[name], name)
    return list(roots)


def rewrite_at_once(forest: Forest, roots: Sequence[int], library: Mapping[str, Definition]) -> list[int]:
    nodes = forest.below(roots)
    bodies = _expand_all(forest, [definition.body for definition in library.values()], library)
    entries = [
        (forest.leaf(Name(name)), matches(forest, nodes, Definition(body, definition.arity)))
        for (name, definition), body in zip(library.items(), bodies, strict=True)
    ]
    new = {NOTHING: NOTHING}
    for node in nodes:
        best = forest.with_children(node, new[forest.left[node]], new[forest.right[node]])
        for call, found in entries:
            if node in found:
                for argument, depth in found[node]:
                    call = forest.apply(call, forest.shift(new[argument], -depth))
                best = min(best, call, key=forest.size.__getitem__)
        new[node] = best
    return [new[root] for root in roots]
