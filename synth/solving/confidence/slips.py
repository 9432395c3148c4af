"""One example that is probably mistyped: all the others fit a far shorter program."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from synth.base.task import Example, Failure
from synth.language.terms import Term
from synth.solving.confidence.calibration import rule_holds
from synth.solving.confidence.evidence import Support
from synth.solving.confidence.likeness import Likeness
from synth.solving.verifier import Scored, Verifier, mention

LEAST_EXAMPLES = 4
LEAST_CONFIDENCE = 0.5  # in the shorter program, from the other examples
BITS_SAVED_IF_A_TYPO, BITS_SAVED = 12, 30
MOST_MISTYPED, LONGEST_COMPARED = 2, 2_000  # characters


class Slip(NamedTuple):
    at: int
    program: Scored  # on the other examples
    message: str


def find_slip(verifier: Verifier, programs: Iterable[Term], bits_to_beat: float | None) -> Slip | None:
    """`bits_to_beat` are those of the program that fits every example, if one does."""
    slips = (_slip(verifier, program, bits_to_beat) for program in dict.fromkeys(programs))
    return min(filter(None, slips), key=lambda slip: slip.program.bits, default=None)


def _slip(verifier: Verifier, program: Term, bits_to_beat: float | None) -> Slip | None:
    examples = verifier.task.examples
    if len(examples) < LEAST_EXAMPLES or len(failed := verifier.failures(program, most=1)) != 1:
        return None
    example, others = examples[failed[0]], verifier.without(failed)
    if isinstance(value := verifier.value(program, example), Failure) or _is_a_special_case(example, others):
        return None
    kind, (scored,) = verifier.semantics[verifier.task.output_type], others.scored([program])
    is_a_typo = _differs_little(kind.show(value, example.names), kind.show(example.output, example.names))
    if bits_to_beat is None:
        is_worth_it = is_a_typo
    else:
        is_worth_it = bits_to_beat - scored.bits >= (BITS_SAVED_IF_A_TYPO if is_a_typo else BITS_SAVED)
    if not is_worth_it or rule_holds(Support(others).evidence(program, scored.bits)) < LEAST_CONFIDENCE:
        return None
    meant = verifier.quote(value, example)
    return Slip(
        failed[0],
        scored,
        f"{mention('example', failed[0], example)} looks like a slip: did you mean {meant}?",
    )


def _is_a_special_case(example: Example, others: Verifier) -> bool:
    """An input unlike all the others may well be there to show another rule."""
    rest = others.task.sample().examples
    return any(
        Likeness(others.semantics[type_], [e.inputs[at] for e in rest]).oddity(example.inputs[at])
        for at, type_ in enumerate(others.task.input_types)
    )


def _differs_little(one: str, other: str) -> bool:
    if max(len(one), len(other)) > LONGEST_COMPARED:
        return False
    same = sum(
        block.size for block in SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
    )
    return max(len(one), len(other)) - same <= MOST_MISTYPED
