"""Answers that fit the examples and differ elsewhere, and the input most worth adding."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import inf, log2
from typing import Any, NamedTuple

from synth.base.task import FAILED, Example, Failure, Value
from synth.base.terms import Term
from synth.language.folds import without_folds
from synth.language.printer import show_program
from synth.search.productions import Productions
from synth.search.running import Runner
from synth.search.shared_limits import SharedLimits
from synth.search.tuning import TUNING
from synth.search.variants import Variant, deduced_variants, variants
from synth.solving.confidence.likeness import Likeness
from synth.solving.result import OtherAnswer
from synth.solving.trials import is_trivial, trials_like
from synth.solving.verifier import Scored, Verifier

LEAST_NATURAL = 10  # trials. With fewer, the odd ones count too
TELLING_ENOUGH = 0.7  # of the most that any trial tells; a more natural one is then preferred
WORTH_ASKING = 0.1  # bits of doubt about an output
MOSTLY = 0.9
MOST_OUTPUTS = 3  # in a question
LONGEST_ASKED = 1000  # characters of a value
Admit = Callable[[Term], Term | None]  # a program as it will be shown, or None if it may not be an answer


class Tried(NamedTuple):
    scored: Scored
    price: float  # its bits, and more if it only pads another
    values: list[Value]  # on each trial


class Ambiguity:
    def __init__(self, verifier: Verifier, best: Scored, seed: int, looks_further: bool = False) -> None:
        """Programs are compared on the task's unlabelled inputs or, with none, on some like its examples'.

        If it `looks_further`, on both, since a table's answer may be run on other tables.
        """
        self.verifier, self.task = verifier, verifier.task
        self.trials = list(self.task.unlabelled)
        if looks_further or not self.trials:
            self.trials += trials_like(self.task, verifier.semantics, seed)
        self._output = verifier.semantics[self.task.output_type]
        self._productions = Productions(verifier.semantics, self.task.type, self.task.examples)
        self._runner = Runner(self._productions, self.task.type, [trial.inputs for trial in self.trials])
        self.best = Tried(best, best.bits, self._values(best.program, [FAILED] * len(self.trials)))
        self.rivals: list[Tried] = []

    def explore(
        self,
        known: Sequence[Term],
        wanted: int,
        shared: SharedLimits,
        admit: Admit,
        effort: float = 1.0,
        within_bits: float = inf,
    ) -> None:
        verifier, task, best = self.verifier, self.task, self.best.scored.program
        productions, found = self._productions, [Variant(program, False) for program in known]
        if effort:
            found += variants(best, task.type, productions, task.examples, self.trials, shared, effort)
            uses_a_tactic = any(entry.is_for_tactics for entry in verifier.grammar.needed_by([best]))
            if verifier.grammar.has_tactics and (uses_a_tactic or task.unlabelled):
                found += deduced_variants(best, task.type, productions, task.examples, shared)
        prices: dict[Term, float] = {}
        for program, is_padded, is_deduced in dict.fromkeys(found):
            written_out = without_folds(program, verifier.grammar)  # as the answer was priced
            price = productions.costs.bits(written_out, task.type) + TUNING.padding_bits * is_padded
            if is_deduced:
                price = max(self.best.price + 1, price - TUNING.deduced_discount)  # but never ahead
            prices[program] = round(price if is_deduced else max(price, prices.get(program, 0)), 6)
        for program in sorted(prices, key=prices.__getitem__)[
            : int(TUNING.most_rivals * effort) + len(known)
        ]:
            is_dear = prices[program] > self.best.price + within_bits and self.rivals
            if len(self.rivals) >= wanted + sum(map(self._differs_only_further, self.rivals)) or is_dear:
                break
            if (shown := admit(program)) not in (None, best) and not verifier.failures(program, most=0):
                self.consider(shown or program, prices[program])
        self.rivals.sort(key=lambda rival: rival.scored.is_memorised)

    def consider_an_exception(self, at: int, shared: SharedLimits, admit: Admit) -> None:
        """One example may be a special case, which has bent the answer. The rule for the rest is a rival."""
        task, verifier = self.task, self.verifier
        rest = [example for place, example in enumerate(task.examples) if place != at]
        productions = Productions(verifier.semantics, task.type, rest)
        for variant in deduced_variants(self.best.scored.program, task.type, productions, rest, shared):
            if (program := admit(variant.program)) and verifier.failures(program, most=1) == [at]:
                bits = productions.costs.bits(program, task.type)
                if bits < self.best.price:
                    # Many programs that make the same exception are no more evidence for it than one.
                    others = sum(map(self.odds, (self.best, *self.rivals)))
                    self.consider(program, self.best.price + 1 - TUNING.bits_to_halve_the_odds * log2(others))

    def consider(self, program: Term, price: float | None = None) -> None:
        """Keep a program, if it behaves as none so far does."""
        values = self._values(program, self.best.values)
        if all(next(self._disputes(values, t.values), None) is not None for t in (self.best, *self.rivals)):
            (scored,) = self.verifier.scored([program])
            self.rivals.append(Tried(scored, scored.bits if price is None else price, values))

    def odds(self, tried: Tried) -> float:
        """Of its being the program that was meant, beside the answer's."""
        return float(2 ** min((self.best.price - tried.price) / TUNING.bits_to_halve_the_odds, 16))

    def dissent(self, tried: Tried | None = None) -> float:
        """The share of the programs, by their odds, that disagree with one on the mean trial."""
        ours, everyone = (tried or self.best).values, [self.best, *self.rivals]
        against = sum(
            self.odds(other) * sum(self._differ(ours[at], other.values[at]) for at in self._natural)
            for other in everyone
        )
        return against / sum(map(self.odds, everyone)) / max(len(self._natural), 1)

    def failures(self) -> float:
        """The share of the trials on which the answer has no value."""
        return sum(isinstance(self.best.values[at], Failure) for at in self._natural) / max(
            len(self._natural), 1
        )

    def is_constant(self) -> bool:
        """Whether the answer gives the examples' one output on most trials, whatever it seems to read."""
        first, *others = (example.output for example in self.task.sample().examples)
        same = sum(self.best.values[at] == first for at in self._natural)
        return same > MOSTLY * len(self._natural) and all(output == first for output in others)

    def prefer_the_consensus(self) -> Scored:
        """Make the answer the program that is short, agrees with the others, and gives usual outputs."""
        usual = Likeness(self._output, [example.output for example in self.task.sample().examples])

        def charge(tried: Tried) -> float:
            values = [tried.values[at] for at in self._natural]
            odd = sum(isinstance(value, Failure) or bool(usual.oddity(value)) for value in values)
            oddness = TUNING.bits_if_always_odd * odd / max(len(values), 1)
            return round(tried.price + TUNING.bits_if_always_alone * self.dissent(tried) + oddness, 6)

        everyone = [self.best, *self.rivals]
        self.best = min(everyone, key=lambda t: (not t.scored.fits, t.scored.is_memorised, charge(t)))
        self.rivals = [tried for tried in everyone if tried is not self.best]
        return self.best.scored

    def alternative(self, rival: Tried) -> OtherAnswer:
        at = next(self._disputes(rival.values, self.best.values))
        trial, values, show = self.trials[at], (rival.values[at], self.best.values[at]), self.verifier.show
        theirs, ours = ("fails" if isinstance(v, Failure) else f"gives {show(v, trial)}" for v in values)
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
            f"on {self._where(trial)}{',' * bool(trial.line)} it {theirs}, and the answer {ours}",
        )

    def question(self, least: float = WORTH_ASKING) -> dict[str, Any] | None:
        """The most natural of the trials whose output is least certain, or else one of the user's own."""
        own, natural = self.task.unlabelled, self._natural
        telling = [at for at in natural if not any(map(is_trivial, self.trials[at].inputs))]
        for positions in [natural] if own else [telling, natural, range(len(self.trials))]:
            answered = (at for at in positions if not isinstance(self.best.values[at], Failure))
            doubts = {at: _entropy([odds for _, odds in self._outputs(at)]) for at in answered}
            if (most := max(doubts.values(), default=0)) > least:
                enough = most if own else TELLING_ENOUGH * most
                return self._question(next(at for at, doubt in doubts.items() if doubt >= enough))
        return None

    def _question(self, at: int) -> dict[str, Any]:
        trial, (first, *others) = self.trials[at], self._outputs(at)
        values = [value for value, _ in (first, *sorted(others, key=lambda pair: -pair[1]))][:MOST_OUTPUTS]
        choices = " or ".join(self._in_full(value, trial) for value in values)
        return {
            "inputs": self.verifier.semantics.vocabulary.inputs_to_json(trial),
            "outputs": [self._output.to_json(value, trial.names) for value in values],
            "line": trial.line,
            "message": f"on {self._where(trial)}, is it {choices}?",
        }

    def _outputs(self, at: int) -> list[tuple[Value, float]]:
        """The different values on a trial, the answer's first, with the odds of each."""
        found: list[tuple[Value, float]] = []
        for tried in (self.best, *self.rivals):
            if not isinstance(value := tried.values[at], Failure):
                same = next((n for n, (other, _) in enumerate(found) if not self._differ(value, other)), None)
                if same is None:
                    found.append((value, self.odds(tried)))
                else:
                    found[same] = found[same][0], found[same][1] + self.odds(tried)
        return found

    @cached_property
    def _natural(self) -> Sequence[int]:
        """The trials that stand for further inputs: the user's own, or else those that are not odd."""
        task, semantics = self.task, self.verifier.semantics
        if task.unlabelled:
            return range(len(task.unlabelled))
        columns = zip(*(example.inputs for example in task.sample().examples), strict=True)
        usual = [Likeness(semantics[t], column) for t, column in zip(task.input_types, columns, strict=True)]
        natural = [at for at, t in enumerate(self.trials) if not any(map(Likeness.oddity, usual, t.inputs))]
        return natural if len(natural) >= LEAST_NATURAL else range(len(self.trials))

    def _differs_only_further(self, tried: Tried) -> bool:
        return 0 < len(self.task.unlabelled) <= next(self._disputes(tried.values, self.best.values), 0)

    def _where(self, trial: Example) -> str:
        inputs = ", ".join(self._in_full(value, trial) for value in trial.inputs)
        return f"line {trial.line}, {inputs}" if trial.line else inputs

    def _in_full(self, value: Value, trial: Example) -> str:
        """What sets a trial apart from the examples may be anywhere in it."""
        text = self.verifier.semantics.vocabulary.of(value).show(value, trial.names)
        return text if len(text) <= LONGEST_ASKED else self.verifier.show(value, trial)

    def _values(self, program: Term, checked: Sequence[Value]) -> list[Value]:
        """On each trial. Most are the same as another program's, which have been checked."""
        runs = zip(self.trials, self._runner.values(program), checked, strict=True)
        return [
            value if value is not FAILED and value == other else self._checked(program, trial, value)
            for trial, value, other in runs
        ]

    def _checked(self, program: Term, trial: Example, value: Value) -> Value:
        """One that cannot be written counts as a failure."""
        try:
            value = self.verifier.value(program, trial) if value is FAILED else value
            if not isinstance(value, Failure):
                self._output.to_json(value, trial.names)
        except Failure as failure:
            return failure
        return value

    def _differ(self, ours: Value, theirs: Value) -> bool:
        fails = isinstance(ours, Failure) or isinstance(theirs, Failure)
        return not (fails or ours == theirs or self._output.matches(ours, theirs))

    def _disputes(self, one: Sequence[Value], other: Sequence[Value]) -> Iterator[int]:
        """The trials on which two differ. That only one fails counts just for the user's own inputs."""
        for at, (ours, theirs) in enumerate(zip(one, other, strict=True)):
            is_own = at < len(self.task.unlabelled)
            if self._differ(ours, theirs) or (
                is_own and isinstance(ours, Failure) != isinstance(theirs, Failure)
            ):
                yield at


def _entropy(odds: Sequence[float]) -> float:
    total = sum(odds)
    return round(-sum(each / total * log2(each / total) for each in odds if each), 9)
