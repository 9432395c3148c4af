"""What search asks of an engine: the inner loop, which plain.py and the kernel each supply."""

from collections.abc import Mapping, Sequence, Sized
from math import inf
from typing import Any, Protocol, cast

from synth.base.task import Example, Value
from synth.base.types import Type, signature
from synth.domains.builtin import bulk, size
from synth.kernel.steps import Admission, Backward, Derivation, Need, Report, Step, Test, Tick
from synth.language.semantics import Semantics

ROOM_TO_GROW = 4  # past the packed form, a value may be this many times the largest in the examples

Handle = Any  # a scope, a bank or a prepared step: only the engine that made it can look inside
Group = Sized  # the entries that one bank gained at one cost
Sifted = tuple[Group, int, int]  # where an entry is, and a bit for each row that it passes on


class Engine(Protocol):
    candidates: int
    entries: int
    limit: int  # `grow` raises LimitReached rather than evaluate more candidates than this
    bar: int  # a candidate is reported if its score is full, or if it is new and scores above this
    largest: int  # unless its derivation is larger than this

    @property
    def dropped(self) -> bool:
        """Whether a value was ever taken for a failure because it was past one of the engine's limits."""

    def keep_a_ledger(self, earlier: Handle | None) -> Handle | None:
        """Note what becomes of each candidate, and use what an engine with the first examples has noted.

        Only the time taken changes. Call it first, and only if banks prune with no slack or not at all.
        """

    def prepare(self, step: Step) -> Handle: ...

    def scope(
        self, types: Sequence[Type], environments: Sequence[Sequence[Value]], examples: Sequence[int]
    ) -> Handle:
        """Variables, with their values in each row. Row n belongs to example n, for as many as there are.

        A value that is not known is FAILED.
        """

    def bank(self, scope: Handle, admission: Admission) -> Handle: ...

    def grow(self, bank: Handle, prepared: Handle, groups: Sequence[Group]) -> None:
        """Consider the step with each choice of one child from each group, the last varying fastest."""

    def seal(self, bank: Handle) -> Group:
        """The entries banked since the last call."""

    def derivation(self, group: Group, index: int) -> Derivation: ...

    def row(self, bank: Handle, group: Group, index: int) -> list[Value]:
        """An entry's values, with FAILED where it fails."""

    def sieve(self, bank: Handle, tests: Mapping[int, Test], need: Need) -> Handle:
        """`tests` are by row. The other rows do not count."""

    def sift(self, sieve: Handle, groups: Sequence[Group], most: int, look_at: int) -> list[Sifted]:
        """Among the groups' first entries, those that pass.

        One is left out if the sieve has passed another on the same rows, with the same values.
        """

    def meet(
        self, bank: Handle, inverse: Handle, known: Group, look_at: int, backward: Backward
    ) -> list[int]:
        """Among the first known entries, those with which the inverse gives a row of the bank."""

    def partners(
        self,
        inverse: Handle,
        known: Group,
        look_at: int,
        others: Group,
        rows: Sequence[int],
        backward: Backward,
    ) -> list[tuple[int, int]]:
        """Pairs of a known entry and another that is what the inverse gives, on the first of these rows.

        Each pair is so on more of the rows than those before it.
        """

    def right_on(self, scope: Handle, derivation: Derivation) -> int:
        """A bit for each example whose output it gives."""

    def nearest(self, group: Group, most: int) -> Group:
        """The first entry with each of the best scores. Those that score alike mostly are alike."""

    def joined(self, groups: Sequence[Group], most: int) -> Group: ...

    def close(self) -> None: ...


def new_engine(
    type_: Type,
    examples: Sequence[Example],
    semantics: Semantics,
    tick: Tick,
    report: Report,
    notes: dict[str, None],
    roomy: bool = False,
) -> Engine:
    """The kernel, if it is built and the examples fit its packed values. A `roomy` engine drops nothing."""
    input_types, output_type = signature(type_)
    arguments = (
        len(input_types),
        [example.output for example in examples],
        output_type,
        semantics,
        tick,
        report,
    )
    most = max((bulk(*e.inputs, e.output) for e in examples), default=0)
    if semantics.twins is not None and most <= 1 and not roomy:
        from synth.kernel.banks import CompiledEngine

        return cast(Engine, CompiledEngine(*arguments, [size(*e.inputs, e.output) for e in examples]))
    if semantics.twins is not None and most > 1:
        notes["the examples are too large for the compiled kernel, so search ran in plain Python"] = None
    from synth.search.plain import PlainEngine

    return cast(Engine, PlainEngine(*arguments, inf if roomy else 1 if most <= 1 else ROOM_TO_GROW * most))
