"""How long search goes on past an answer that may be luck, and how long an answer it will consider."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import IntEnum
from math import log2

from synth.base.rules import Branches
from synth.base.task import SAMPLE_SIZE, Example, spread
from synth.base.terms import Lambda, Name, Term, Var, spine, uses, without_lambdas
from synth.kernel.steps import UNLIMITED
from synth.language.cost import constant_bits
from synth.language.semantics import Semantics
from synth.language.unfolding import root_of
from synth.search.goal import Goal
from synth.search.tuning import TUNING

Examples = Sequence[Example]


class Risk(IntEnum):
    """That an answer is wrong. Whoever sets the problem judges it."""

    LOW = 0
    MEDIUM = 1
    HIGH = 2
    UNSURE = 3  # it would not count as solved


RiskOf = Callable[[Term, float, Examples], Risk]  # from a program, its bits and the examples that it fits


def is_a_branch(term: Term, semantics: Semantics) -> bool:
    entry = semantics.grammar.entries.get(term.name) if isinstance(term, Name) else None
    if entry and (root := root_of(entry, semantics.grammar)) and root.is_a_renaming:
        entry = root.primitive
    return entry is not None and Branches() in semantics.rules_of(entry)


def cases_in(call: Term, semantics: Semantics) -> list[Term]:
    """Its condition and then its branches, in whatever order a definition takes them; or else nothing."""
    head, arguments = spine(call)
    if not (isinstance(head, Name) and is_a_branch(head, semantics)):
        return []
    root = root_of(semantics.grammar.entries[head.name], semantics.grammar)
    if root is None or len(arguments) != root.arity:
        return [] if root else arguments
    return [arguments[-1 - each.index] for each in root.arguments if isinstance(each, Var)]


def is_memorised(program: Term, examples: int, semantics: Semantics) -> bool:
    """Whether it merely lists the examples: it has more than two cases for every three of them."""

    def branches(term: Term) -> int:
        """Those inside a function argument do not count: they tell items apart, not examples."""
        head, arguments = spine(term)
        if isinstance(head, Lambda) and arguments:  # a `let`
            return sum(map(branches, (head.body, *arguments)))
        return is_a_branch(head, semantics) + sum(map(branches, arguments))

    body, inputs = without_lambdas(program)
    if (cases := 1 + branches(body)) == 1:
        return examples == 1 and inputs > 0 and not any(uses(body, index) for index in range(inputs))
    return 3 * cases > 2 * examples


def patience(risk: Risk, to_gain: float, deduced: bool, guided: bool, spent: int) -> int:
    """How many more candidates to try: costs are rounded, learning wants rivals, and deduction has luck.

    `to_gain` is how many bits shorter another answer could be.
    """
    more = min(100 + spent // 4, TUNING.most_patience_if_enumerated)
    if deduced or (guided and risk is not Risk.LOW):  # a guide skips the programs that it finds odd
        more = spent // 2 + min(
            TUNING.patience_if_deduced[risk], int(TUNING.patience_a_bit[risk] * max(1, to_gain))
        )
    return more


def patience_if_whole(bits: float, memorised: bool, spent: int) -> int:
    """If the examples are the whole specification, no answer is wrong, and only its length counts."""
    return spent // 4 + int(
        bits * (TUNING.patience_if_whole_but_memorised if memorised else TUNING.patience_if_whole)
    )


def is_worth_a_restart(cost: int, failed: Example, goal: Goal) -> bool:
    """A tree that lists the examples in use fails on any other, and would draw them all in."""
    has_room = len(goal.in_use) < (2 * TUNING.most_in_wide_banks if goal.is_wide else TUNING.most_in_use)
    return failed not in goal.in_use and has_room and (_may_be_long(goal) or cost < _evidence(goal.in_use))


def most_bits_of_a_tree(goal: Goal) -> int:
    """One longer than the outputs would fail on the other examples or, if they are many, list them."""
    examples = goal.in_use
    if not goal.is_wide:
        return (
            UNLIMITED
            if _may_be_long(goal) or len(examples) == len(goal.examples)
            else int(_evidence(examples))
        )
    if goal.is_whole or (_may_be_long(goal) and len(examples) <= TUNING.small_table):
        return UNLIMITED
    # An output that recurs takes only the bits to pick it out.
    alike = {example.output: example for example in examples}
    counts, total = Counter(example.output for example in examples), len(examples)
    listing = sum(_evidence([alike[output]]) + (n - 1) * log2(total / n) for output, n in counts.items())
    table = min(TUNING.table_bits_an_example * total, TUNING.most_table_bits) if _may_be_long(goal) else 0
    return int(max(listing / 2, table))


def _may_be_long(goal: Goal) -> bool:
    outputs = (example.output for example in spread(goal.examples, SAMPLE_SIZE))
    is_table = goal.spent > TUNING.table_effort and len(set(outputs)) <= TUNING.table_outputs
    return goal.is_whole or is_table


def slip_bits(failed: Sequence[int], examples: Examples) -> float:
    """Of saying which outputs a program gets wrong, and how."""
    return sum(log2(len(examples)) + min(_evidence([examples[at]]), TUNING.slip_bits) for at in failed)


def _evidence(examples: Examples) -> float:
    """Roughly the bits that it would take to list the outputs."""
    sample = spread(examples, SAMPLE_SIZE)
    return sum(min(constant_bits(example.output), TUNING.most_bits_an_example) for example in sample)
