"""Arguments to try functions on, so that those which behave alike can be merged."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from synth.language import types
from synth.language.task import Example, Value
from synth.language.types import Type

Pool = defaultdict[tuple[int, Type], dict[Value, None]]  # by example and type, an ordered set


class Probes:
    def __init__(self, seed: int, type_: Type, examples: Sequence[Example]) -> None:
        self._seed = seed
        self._given: Pool = defaultdict(dict)
        self._computed: Pool = defaultdict(dict)
        input_types, output_type = types.signature(type_)
        for index, example in enumerate(examples):
            for value, input_type in zip(example.inputs, input_types, strict=True):
                _add(self._given, index, value, input_type)
            _add(self._computed, index, example.output, output_type)

    def add_computed(self, example: int, value: Value, type_: Type) -> None:
        _add(self._computed, example, value, type_)

    def extend(
        self,
        environments: Sequence[tuple[Value, ...]],
        examples: Sequence[int],
        parameters: Sequence[Type],
        width: int,
        computed_only: bool,
    ) -> tuple[list[tuple[Value, ...]], list[int]] | None:
        """A scope's rows, with values for more parameters. None if some type has no values yet.

        `map` mostly meets parts of the input, while `let` and a fold's accumulator meet computed values.
        """
        random = Random(
            f"{self._seed} {len(environments[0]) if environments else 0} {list(map(str, parameters))}"
        )
        rows, owners = [], []
        for row in range(max(width, len(environments)) if environments else 0):
            environment, example = environments[row % len(environments)], examples[row % len(environments)]
            for type_ in parameters:
                given, computed = self._given[example, type_], self._computed[example, type_]
                pool = (computed or given) if computed_only or random.random() < 0.6 else (given or computed)
                pool = pool or self._from_any_example(type_)
                if not pool:
                    return None
                environment += (random.choice(list(pool)),)
            rows.append(environment)
            owners.append(example)
        return rows, owners

    def _from_any_example(self, wanted: Type) -> dict[Value, None]:
        pools = (*self._given.items(), *self._computed.items())
        return next((values for (_, type_), values in pools if type_ == wanted and values), {})


def _add(pool: Pool, example: int, value: Value, type_: Type) -> None:
    pool[example, type_][value] = None
    if (element := types.element_of(type_)) is not None:
        for item in value:
            _add(pool, example, item, element)
