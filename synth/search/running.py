"""Running many programs on the same inputs in the kernel, which is far quicker than the evaluator."""

from collections.abc import Sequence
from functools import cached_property

from synth.base import types
from synth.base.task import FAILED, Value
from synth.base.terms import Term
from synth.base.types import Type
from synth.domains.builtin import bulk
from synth.kernel.steps import Admission, Builtin, Step, Variable, arities_fit, fits_kernel, steps_in
from synth.search.engine import Engine, Group, Handle, new_engine
from synth.search.productions import Productions


class Runner:
    def __init__(self, productions: Productions, type_: Type, inputs: Sequence[Sequence[Value]]) -> None:
        self._productions, self._type, self._inputs = productions, type_, inputs

    def values(self, program: Term) -> list[Value]:
        """FAILED where the kernel has none. Only the evaluator can say whether it fails, and why."""
        own = self._productions
        step = None if own.semantics.twins is None else own.defined("", program, self._type)
        is_native = step and all(s.twin for s in steps_in(step.body) if isinstance(s, Builtin))
        if not (step and is_native and fits_kernel(step) and self._inputs_fit):
            return [FAILED] * len(self._inputs)
        bank, group = self._grown(step, types.signature(self._type)[1], self._variables)
        return self._engine.row(bank, group, 0)

    @cached_property
    def _inputs_fit(self) -> bool:
        return arities_fit(self._type) and all(bulk(*given) <= 1 for given in self._inputs)

    @cached_property
    def _engine(self) -> Engine:
        return new_engine(self._type, [], self._productions.semantics, lambda _: None, lambda *_: None, {})

    @cached_property
    def _scope(self) -> Handle:
        return self._engine.scope(types.signature(self._type)[0], self._inputs, range(len(self._inputs)))

    @cached_property
    def _variables(self) -> list[Group]:
        parameters = types.signature(self._type)[0]
        return [self._grown(Variable(level), type_, ())[1] for level, type_ in enumerate(parameters)]

    def _grown(self, step: Step, type_: Type, children: Sequence[Group]) -> tuple[Handle, Group]:
        bank = self._engine.bank(self._scope, Admission(type_, merge=False, keep_failures=True))
        self._engine.grow(bank, self._engine.prepare(step), children)
        return bank, self._engine.seal(bank)
