"""Answers that fit the examples and differ elsewhere, and the input most worth adding."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import log2
from typing import NamedTuple

from synth.base.task import FAILED, Example, Failure, Value
from synth.language.printer import show_program
from synth.language.terms import Term
from synth.search.productions import Productions
from synth.search.shared_limits import SharedLimits
from synth.search.tuning import TUNING
from synth.search.variants import Variant, variants
from synth.solving.result import OtherAnswer
from synth.solving.trials import trials_like
from synth.solving.verifier import Scored, Verifier


class Rival(NamedTuple):
    scored: Scored
    values: list[Value]  # on each trial


class Ambiguity:
    def __init__(self, verifier: Verifier, best: Scored, seed: int) -> None:
        """Programs are compared on the task's unlabelled inputs or, with none, on some like its examples'."""
        self.verifier, self.task = verifier, verifier.task
        self.trials = self.task.unlabelled or trials_like(self.task, verifier.semantics, seed)
        self._output = verifier.semantics[self.task.output_type]
        self.best = self._rival(best)
        self.rivals: list[Rival] = []

    def explore(
        self, known: Sequence[Term], wanted: int, shared: SharedLimits, admit: Callable[[Term], Term | None]
    ) -> None:
        """`admit` gives a program as it will be shown, or None if it may not be an answer."""
        verifier, task, best = self.verifier, self.task, self.best.scored.program
        productions = Productions(verifier.semantics, task.type, task.examples)
        found = [Variant(program, False) for program in known]
        found += variants(best, task.type, productions, task.examples, self.trials, shared)
        prices: dict[Term, float] = {}
        for program, is_padded in found:
            if (shown := admit(program)) is not None:
                price = productions.costs.bits(shown, task.type) + TUNING.padding_bits * is_padded
                prices[shown] = max(round(price, 6), prices.get(shown, 0))
        wanted = max(wanted, TUNING.least_compared * bool(task.unlabelled))
        for program in sorted(prices, key=prices.__getitem__)[: TUNING.most_rivals]:
            if len(self.rivals) < wanted and not verifier.failures(program, most=0):
                self.consider(program)
        self.rivals.sort(key=lambda rival: rival.scored.is_memorised)

    def consider(self, program: Term) -> None:
        """Keep a program that fits, if it behaves as none so far does."""
        rival = self._rival(self.verifier.scored([program])[0])
        if all(next(self._disputes(rival, other), None) is not None for other in (self.best, *self.rivals)):
            self.rivals.append(rival)

    def alternative(self, rival: Rival) -> OtherAnswer:
        at = next(self._disputes(rival, self.best))
        trial, values, show = self.trials[at], (rival.values[at], self.best.values[at]), self.verifier.show
        theirs, ours = ("fails" if isinstance(v, Failure) else f"gives {show(v, trial)}" for v in values)
        inputs = ", ".join(show(value, trial) for value in trial.inputs)
        where = f"line {trial.line}, {inputs}," if trial.line else inputs
        output, instead = (
            None if isinstance(value, Failure) else self._output.to_json(value, trial.names)
            for value in values
        )
        return OtherAnswer(
            show_program(rival.scored.program),
            round(rival.scored.bits, 3),
            self.verifier.semantics.vocabulary.inputs_to_json(trial),
            output,
            instead,
            f"on {where} it {theirs}, and the answer {ours}",
        )

    def most_telling(self) -> Example | None:
        """The trial whose output is least certain, with each answer weighted by its rank."""

        def uncertainty(at: int) -> float:
            weights: defaultdict[Value, float] = defaultdict(float)
            for rank, rival in enumerate([self.best, *self.rivals], start=1):
                value = rival.values[at]
                weights[FAILED if isinstance(value, Failure) else value] += 1 / rank
            total = sum(weights.values())
            return -sum(weight / total * log2(weight / total) for weight in weights.values())

        return self.trials[max(range(len(self.trials)), key=uncertainty)] if self.rivals else None

    def _rival(self, scored: Scored) -> Rival:
        return Rival(scored, [self._value(scored.program, trial) for trial in self.trials])

    def _value(self, program: Term, trial: Example) -> Value:
        """One that cannot be written counts as a failure."""
        try:
            if not isinstance(value := self.verifier.value(program, trial), Failure):
                self._output.to_json(value, trial.names)
        except Failure as failure:
            return failure
        return value

    def _disputes(self, one: Rival, other: Rival) -> Iterator[int]:
        """The trials on which two differ. That only one fails counts just for the user's own inputs."""
        for at, (ours, theirs) in enumerate(zip(one.values, other.values, strict=True)):
            failures = isinstance(ours, Failure) + isinstance(theirs, Failure)
            if failures:
                if failures == 1 and self.task.unlabelled:
                    yield at
            elif not self.verifier.matches(ours, theirs):
                yield at
