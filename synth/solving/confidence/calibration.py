"""From evidence to confidence: a logistic model, whose weights `benchmarks/calibrate.py` fits."""

import json
from collections.abc import Mapping
from functools import cache
from math import tanh

from synth.base.files import bundled, read_text
from synth.search.overfitting import Risk
from synth.solving.confidence.evidence import Evidence

SURE = 0.9  # from here on no other answer is looked for
RISKS = ((0.8, Risk.LOW), (0.5, Risk.MEDIUM))
DISSENT_TO_HALVE = 1 / 12  # the share of the plausible programs that halves the confidence in one value
DOUBTS = {
    "surplus": "it is not much shorter than the outputs that it explains",
    "cases": "it has too many cases for so few examples",
    "thin_steps": "some of its steps serve only one example",
    "rare_constants": "it quotes text that only one example has",
    "is_constant": "it ignores its input",
    "ignores_an_input": "it ignores an input",
    "has_one_example": "one example leaves too much open",
    "dissent": "other programs fit as well, and disagree with it",
}


@cache
def weights() -> Mapping[str, float]:
    return dict(json.loads(read_text(bundled("models") / "confidence.json")))


def confidence(evidence: Evidence) -> float:
    """The chance that the program is right on further inputs: they are repeats, or else its rule holds."""
    return round(evidence.recurrence + (1 - evidence.recurrence) * rule_holds(evidence), 3)


def rule_holds(evidence: Evidence) -> float:
    log_odds = sum(weight * getattr(evidence, name, 1) for name, weight in weights().items())
    return 0.0 if evidence.is_lookup else (1 + tanh(log_odds / 2)) / 2


def is_plainly_sure(evidence: Evidence) -> bool:
    """With no case or step that could be there for a slip, or for one key of a table."""
    return confidence(evidence) >= SURE and not (evidence.cases or evidence.thin_steps)


def in_one_value(overall: float, dissent: float) -> float:
    """`dissent` is the share of the plausible programs that give another value there."""
    return float(overall * 2 ** (-dissent / DISSENT_TO_HALVE))


def risk(evidence: Evidence, min_confidence: float) -> Risk:
    """For search, which goes on for longer the higher it is. Inputs that recur are no reason to stop soon."""
    if confidence(evidence) < min_confidence:
        return Risk.UNSURE
    return next((level for least, level in RISKS if rule_holds(evidence) >= least), Risk.HIGH)


def main_doubt(evidence: Evidence) -> str:
    if evidence.is_lookup:
        return "it only lists them, and too few of its keys recur"
    shortfalls = {name: weights()[name] * getattr(evidence, name) for name in DOUBTS}
    shortfalls["surplus"] -= weights()["surplus"]  # none at all is a doubt too
    return DOUBTS[min(shortfalls, key=shortfalls.__getitem__)]
