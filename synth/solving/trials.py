"""Inputs to tell programs apart on: those of the examples, changed a little."""

from random import Random

from synth.base.task import Example, Task, Value, spread
from synth.domains.builtin import size
from synth.language.semantics import Semantics

TRIALS = 120
EXAMPLES_VARIED = 20


def trials_like(task: Task, semantics: Semantics, seed: int) -> list[Example]:
    """With no outputs. The most natural come first: with nothing empty, in a known shape, and small."""
    chance, known = Random(seed), {example.inputs for example in task.examples}
    bases = [example.inputs for example in spread(task.examples, EXAMPLES_VARIED) if example.inputs]
    kinds = [semantics[type_] for type_ in task.input_types]
    found: dict[Example, tuple[bool, bool, int, int]] = {}
    for _ in range(3 * TRIALS * bool(bases)):
        if len(found) == TRIALS:
            break
        inputs = list(base := chance.choice(bases))
        for _ in range(changes := chance.choice((1, 1, 2, 3))):
            at = chance.randrange(len(inputs))
            inputs[at] = kinds[at].mutated(inputs[at], chance.choice(bases)[at], chance)
        trial = Example(tuple(inputs), None)
        for leaf in dict.fromkeys(kind.leaf for kind in kinds):
            trial = leaf.renamed(trial, base)
        if trial.inputs not in known:
            is_reshaped = any(k.shape(a) != k.shape(b) for k, a, b in zip(kinds, base, inputs, strict=True))
            is_reshaped &= not any(kind.element for kind in kinds)  # a shorter list is no less natural
            found.setdefault(trial, (_has_a_blank(trial.inputs), is_reshaped, changes, size(*trial.inputs)))
    return sorted(found, key=found.__getitem__)


def is_trivial(value: Value) -> bool:
    """Programs often part on such an input, and that tells little."""
    return value == "" or (type(value) is tuple and (len(value) < 2 or all(map(is_trivial, value))))


def _has_a_blank(value: Value) -> bool:
    return value in ("", ()) or (type(value) is tuple and any(map(_has_a_blank, value)))
