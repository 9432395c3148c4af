"""Training on stories. Small networks often start badly, so several are tried and validation chooses."""

from collections.abc import Callable, Iterator, Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np

from synth.base.errors import SynthError
from synth.neural.arrays import Layers, Weights
from synth.neural.optimiser import Adam, random_weights
from synth.systems.stories.network import Design, Encoded, Questions, encode, in_batches
from synth.systems.stories.plan import Plan
from synth.systems.stories.reasoner import Network, Reasoner, check_known
from synth.systems.stories.story import Story, by_ask, form_of, need_answers

BATCH = 16
RATE = 0.01
DECAY = 0.1
UPDATES_BETWEEN_CHECKS = 25
MOST_VALIDATED = 500
# With every validation answer right, the loss that ends a run, and the loss that ends the restarts.
SURE, SURE_ENOUGH = 0.002, 0.02


class Standing(NamedTuple):
    ask: str
    restart: int
    update: int
    right: int  # of the validation questions, by the best weights so far
    checked: int


def split(
    stories: Sequence[Story], valid: Sequence[Story] | None, limit: int | None
) -> tuple[Sequence[Story], Sequence[Story]]:
    """The stories to learn from, and those to validate on."""
    if valid is not None:
        return stories[:limit], valid
    cut = limit if limit is not None and limit < len(stories) else len(stories) - len(stories) // 5
    return stories[:cut], stories[cut:]


def designs_for(stories: Sequence[Story], valid: Sequence[Story], plan: Plan) -> dict[str, Design]:
    need_answers([*stories, *valid])
    relations = tuple(sorted({relation for story in (*stories, *valid) for _, relation, _ in story.edges}))
    if not relations:
        raise SynthError("no story has an edge, so there is nothing to reason over")
    designs = {
        ask: Design(form_of(asked, plan.as_labels), relations, plan.state, plan.steps)
        for ask, asked in by_ask(stories).items()
    }
    check_known(valid, designs)
    return designs


def train(
    stories: Sequence[Story], valid: Sequence[Story], plan: Plan, on_progress: Callable[[Standing], None]
) -> Reasoner:
    """A kind of question that `valid` lacks is validated on the stories that it learns from."""
    networks, learning, checking = {}, by_ask(stories), by_ask(valid)
    chance = np.random.default_rng(plan.seed)
    for ask, design in designs_for(stories, valid, plan).items():
        examples = [encode(design, asked) for asked in learning[ask]]
        held_out = [encode(design, asked) for asked in checking.get(ask, ())]
        checked = ([encoded for encoded in held_out if encoded.wanted] or examples)[:MOST_VALIDATED]
        checks, best = list(in_batches(design, checked)), _Trial(len(checked), inf, {})
        for restart in range(1, plan.restarts + 1):
            for update, weights in _descend(design, examples, plan.updates, chance):
                best = min(best, _tried(weights, checks), key=lambda trial: (trial.wrong, trial.loss))
                on_progress(Standing(ask, restart, update, len(checked) - best.wrong, len(checked)))
                if not best.wrong and best.loss < SURE:
                    break
            if not best.wrong and best.loss < SURE_ENOUGH:
                break
        networks[ask] = Network(design, best.weights)
    return Reasoner(networks)


class _Trial(NamedTuple):
    wrong: int
    loss: float
    weights: Weights


def _tried(weights: Weights, checks: Sequence[Questions]) -> _Trial:
    net = Layers(weights)
    losses = np.concatenate([questions.losses(net) for questions in checks])
    # An answer with more than half of the probability is sure to be the one given.
    return _Trial(int((losses > log(2)).sum()), float(losses.mean()), weights)


def _descend(
    design: Design, examples: Sequence[Encoded], updates: int, chance: np.random.Generator
) -> Iterator[tuple[int, Weights]]:
    """From new random weights. Yields them every so many updates."""
    adam = Adam(random_weights(design.shapes(), chance), DECAY)
    for update in range(1, updates + 1):
        drawn = chance.choice(len(examples), min(BATCH, len(examples)), replace=False)
        adam.step(Questions(design, [examples[number] for number in drawn]).loss, RATE)
        if update % UPDATES_BETWEEN_CHECKS == 0 or update == updates:
            yield update, adam.weights
