"""What a task's examples say for a program that fits them."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import asinh, log2
from typing import NamedTuple

from synth.base.task import SAMPLE_SIZE, Example, Value, spread
from synth.domains.builtin import LOOKUP
from synth.language import combinators, terms
from synth.language.terms import Literal, Name, Term, in_lambdas, spine, subterms, without_lambdas
from synth.search.overfitting import is_a_branch
from synth.solving.confidence.information import surprises
from synth.solving.confidence.steps import WELL_SUPPORTED, Step, steps_of
from synth.solving.verifier import Verifier

MOST_BITS_AN_EXAMPLE = 48  # outputs are mostly made of their inputs, so a long one says little more
BITS_A_TEST = 4  # an output that says less, such as a truth value, is part of a test
EXAMPLES_A_CASE = 8  # with more than these, a case counts for less


class Evidence(NamedTuple):
    """The calibration weighs all but the last two. Counts and bits are on logarithmic scales."""

    surplus: float  # the outputs' bits less the program's
    length: float
    cases: float
    thin_steps: float  # those that only an example or two need
    rare_constants: float  # texts that only one example has
    is_constant: float
    ignores_an_input: float
    has_one_example: float
    variety: float  # the share of the examples whose inputs have a shape of their own
    dissent: float = 0.0  # of the plausible programs on other inputs, if they were compared
    tests: float = 0.0  # that it passes
    is_lookup: float = 0.0
    recurrence: float = 0.0  # the chance that further inputs are only repeats of the examples'


class Support:
    def __init__(self, verifier: Verifier) -> None:
        self.verifier, self._task, self._semantics = verifier, verifier.task, verifier.semantics
        self._distinct = list({example.inputs: example for example in self._task.examples}.values())
        self._sample = tuple(spread(self._distinct, SAMPLE_SIZE))
        self._of_sample = verifier.with_examples(self._sample)
        self._output = self._semantics[self._task.output_type]
        self._steps: tuple[Term | None, list[Step]] = None, []

    def evidence(self, program: Term, bits: float) -> Evidence:
        """It does not read the tests."""
        count, semantics = len(self._distinct), self._semantics
        body, inputs = without_lambdas(program := self._plain(program))
        read = sum(terms.uses(body, index) > 0 for index in range(inputs))
        branches = sum(is_a_branch(part, semantics) for part in subterms(body))
        needs = [len(step.needed_by) for step in self.steps(program)]
        thin = sum(1 / max(need, 1) ** 2 for need in needs if need < min(count, WELL_SUPPORTED))
        key = self._key(body)
        return Evidence(
            surplus=asinh((self._information - bits) / 10),
            length=log2(1 + bits),
            cases=log2(1 + branches) * min(1, EXAMPLES_A_CASE * (1 + branches) / count),
            thin_steps=log2(1 + thin * len(self._sample) / count),
            rare_constants=log2(1 + sum(map(self._is_rare, subterms(body)))),
            is_constant=inputs > 0 and not read,
            ignores_an_input=0 < read < inputs and not self._task.is_table,
            has_one_example=count == 1,
            variety=self._variety,
            is_lookup=key is not None,
            recurrence=self._recurrence(key and in_lambdas(key, inputs)),
        )

    def with_tests(self, evidence: Evidence) -> Evidence:
        """It holds if the program passes them. One that repeats an example says only that inputs recur."""
        if not self._task.tests:
            return evidence
        tests, known = self._task.tests, {example.inputs for example in self._distinct}
        fresh = list({test.inputs: test for test in tests if test.inputs not in known}.values())
        bits = list(surprises([*self._sample[:4], *fresh], self._output))[len(self._sample[:4]) :]
        worth = sum(min(1, each / BITS_A_TEST) for each in bits) * len(fresh) / max(len(bits), 1)
        repeats = (len(tests) - len(fresh)) / (len(tests) + 1)
        if evidence.is_lookup:  # it has passed them, so their keys are among its own
            repeats = len(tests) / (len(tests) + 1)
        return evidence._replace(tests=log2(1 + worth), recurrence=max(evidence.recurrence, repeats**2))

    def steps(self, program: Term) -> list[Step]:
        if self._steps[0] != program:
            self._steps = program, steps_of(program, self._of_sample)
        return self._steps[1]

    @cached_property
    def _information(self) -> float:
        bits = [min(each, MOST_BITS_AN_EXAMPLE) for each in surprises(self._distinct, self._output)]
        return sum(bits) * len(self._distinct) / len(bits)

    @cached_property
    def _variety(self) -> float:
        kinds = [self._semantics[type_] for type_ in self._task.input_types]
        shapes = {tuple(k.shape(v) for k, v in zip(kinds, e.inputs, strict=True)) for e in self._sample}
        return len(shapes) / len(self._sample)

    def _plain(self, program: Term) -> Term:
        program = terms.with_parameters(program, len(self._task.input_types))
        entries = self._semantics.grammar.entries
        bodies = {
            name: entries[name].body for name in terms.names(program) if name in combinators.DEFINITIONS
        }
        written_out = terms.replace_names(program, {name: body for name, body in bodies.items() if body})
        return terms.normalise(written_out) if bodies else program

    def _is_rare(self, part: Term) -> bool:
        if (
            not isinstance(part, Literal)
            or not (kind := self._semantics[part.type]).is_sequence
            or kind.element
        ):
            return False

        def has_it(example: Example) -> bool:
            values = (*example.inputs, example.output)
            return any(type(value) is type(part.value) and part.value in value for value in values)

        return sum(map(has_it, self._sample)) <= 1

    def _key(self, body: Term) -> Term | None:
        head, arguments = spine(body)
        meaning = self._semantics.grammar.entries[head.name].meaning if isinstance(head, Name) else None
        return arguments[-1] if meaning and not meaning.plugin and meaning.name == LOOKUP else None

    def _recurrence(self, key: Term | None) -> float:
        """Of whole inputs or, if it is more, of a lookup's key."""
        task, known = self._task, {example.inputs for example in self._distinct}
        chances = [_seen_again([example.inputs for example in task.examples])]
        if task.unlabelled:
            chances.append(sum(row.inputs in known for row in task.unlabelled) / len(task.unlabelled))
        if key is not None:
            keys = [self.verifier.value(key, example) for example in task.examples]
            chances.append(_seen_again(keys) * self._is_the_key(key, keys))
        return max(chances) ** 2

    def _is_the_key(self, key: Term, keys: Sequence[Value]) -> float:
        """The chance that it settles the output by more than luck, from the outputs that it foretold."""
        examples, seen, foretold = self._task.examples, set(), 0.0
        counts = Counter(example.output for example in examples)
        for example, value in zip(examples, keys, strict=True):
            foretold += log2(len(examples) / counts[example.output]) * (value in seen)
            seen.add(value)
        choosing = log2(len(self._task.input_types)) + (terms.size(without_lambdas(key)[0]) - 1) / 2
        return float(1 / (1 + 2 ** min(choosing - foretold, 64)))


def _seen_again(keys: Sequence[Value]) -> float:
    """Good and Turing's estimate, as if one more key had been new."""
    lone = sum(times == 1 for times in Counter(keys).values())
    return 1 - (lone + 1) / (len(keys) + 1)
