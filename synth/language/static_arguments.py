"""A recursion that only hands a function on to itself, as a fold does, need not take it as a parameter."""

from collections.abc import Sequence

from synth.base.constructs import recursion_name
from synth.base.terms import (
    Lambda,
    Name,
    Term,
    Var,
    apply,
    in_lambdas,
    replace_leaves,
    shift,
    spine,
    without_lambdas,
)


class _Changes(Exception):
    """The recursion does more with the parameter's place than hand the parameter on."""


def without_parameter(step: Term, start: Sequence[Term], at: int) -> Term | None:
    """The same recursion, with `start[at]` written into its step. None if that argument may change."""
    (body, variables), arity = without_lambdas(step), len(start)
    own = arity - 1 - at  # its index in the body
    if variables != arity + 1 or arity == 1:
        return None

    def shortened(term: Term, depth: int) -> Term:
        head, arguments = spine(term)
        if isinstance(head, Lambda):
            head = Lambda(shortened(head.body, depth + 1), head.hint)
        elif head == Var(arity + depth) and (len(arguments) <= at or arguments.pop(at) != Var(own + depth)):
            raise _Changes
        return apply(head, [shortened(argument, depth) for argument in arguments])

    def filled(leaf: Term, depth: int) -> Term:
        if not isinstance(leaf, Var) or leaf.index < own + depth:
            return leaf
        return shift(start[at], arity + depth) if leaf.index == own + depth else Var(leaf.index - 1)

    try:
        step = in_lambdas(replace_leaves(shortened(body, 0), filled), arity)
    except _Changes:
        return None
    return apply(Name(recursion_name(arity - 1)), [step, *start[:at], *start[at + 1 :]])
