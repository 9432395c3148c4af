"""Arguments to try functions on, so that those which behave alike can be merged."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter
from random import Random

from synth.base import types
from synth.base.task import FAILED, Example, Value
from synth.base.types import Type
from synth.language.semantics import Semantics

MATCHING_ROWS = (5, 8)


class _Probe:
    """There is one for each value, so that sets of them need not hash large values."""

    def __init__(self, value: Value, size: int) -> None:
        self.value, self.size = value, size


Pool = dict[_Probe, None]
Pools = defaultdict[tuple[int, Type], Pool]  # by example and type


class Probes:
    def __init__(self, semantics: Semantics, seed: int, type_: Type, examples: Sequence[Example]) -> None:
        self._semantics, self._random = semantics, Random(seed)
        self._probes: dict[tuple[Type, Value], _Probe] = {}
        self._given: Pools = defaultdict(dict)
        self._computed: Pools = defaultdict(dict)
        self._stand_ins: dict[Type, Pool] = {}
        input_types, output_type = types.signature(type_)
        for index, example in enumerate(examples):
            for value, input_type in zip(example.inputs, input_types, strict=True):
                self._add(self._given, index, value, input_type)
            self._add(self._computed, index, example.output, output_type)
        self._spread = Counter(probe for pool in self._given.values() for probe in pool)  # over examples

    def add_computed(self, example: int, value: Value, type_: Type) -> None:
        self._add(self._computed, example, value, type_)

    def extend(
        self,
        environments: Sequence[tuple[Value, ...]],
        examples: Sequence[int],
        variables: Sequence[Type],
        parameters: Sequence[Type],
        width: int,
    ) -> tuple[list[tuple[Value, ...]], list[int]]:
        """A scope's rows, with values for more parameters, or FAILED for a type that has no values yet.

        `map` mostly meets parts of the input, while `let` and a fold's accumulator meet computed values.
        """
        rows, owners, used = [], [], [set[_Probe]() for _ in parameters]
        for row in range(max(width, len(environments)) if environments else 0):
            environment, example = environments[row % len(environments)], examples[row % len(environments)]
            for position, type_ in enumerate(parameters):
                given, computed = self._given[example, type_], self._computed[example, type_]
                pools = (given, computed) if (row >> position) % 2 and row < width // 2 else (computed, given)
                if row == 1 << position and given:  # a test is likely to be about the commonest value
                    probe = max(given, key=lambda each: (self._spread[each], self._random.random()))
                elif row in MATCHING_ROWS and not position and type_ in variables:  # or about a variable's
                    probe = self._probe(environment[variables.index(type_)], type_)
                else:
                    probe = self._drawn(pools, type_, used[position], draws=1 + row % 3)
                environment += (probe.value,)
                used[position].add(probe)
            rows.append(environment)
            owners.append(example)
        return rows, owners

    def _drawn(self, pools: Sequence[Pool], type_: Type, used: set[_Probe], draws: int) -> _Probe:
        """The largest of a few draws: small values are common, and tell few functions apart."""
        fresh = ([probe for probe in pool if probe not in used] for pool in pools)
        probes = next(filter(None, fresh), None) or [*(pools[0] or pools[1] or self._any(type_))]
        drawn = [probes[int(self._random.random() * len(probes))] for _ in range(draws)]
        return max(drawn, key=attrgetter("size"))

    def _any(self, wanted: Type) -> Pool:
        """Another example's. It is remembered, since a wide goal has a thousand to look through."""
        if wanted not in self._stand_ins:
            pools = (*self._given.items(), *self._computed.items())
            found = (pool for (_, type_), pool in pools if pool and type_ == wanted)
            self._stand_ins[wanted] = next(found, {}) or {self._probe(FAILED, wanted): None}
        return self._stand_ins[wanted]

    def _probe(self, value: Value, type_: Type) -> _Probe:
        if (probe := self._probes.get((type_, value))) is None:
            size = 0 if value is FAILED else self._semantics[type_].size(value)
            probe = self._probes[type_, value] = _Probe(value, size)
        return probe

    def _add(self, pools: Pools, example: int, value: Value, type_: Type) -> None:
        if (probe := self._probe(value, type_)) not in pools[example, type_]:
            pools[example, type_][probe] = None
            self._stand_ins.pop(type_, None)
            for inner, part in self._semantics[type_].inside(value):
                self._add(pools, example, part, types.element_of(type_) or inner.type)
