"""Compiling a definition to straight-line code, in which each value has a register of its own.

A failure is a value, so a part may be computed once and used wherever it recurs. For the same reason, the
parts of a function's body that its parameters do not affect are computed only in its first call.
"""

from __future__ import annotations

from typing import NamedTuple

from synth.kernel.steps import Abstract, Defined, Derivation, Invoke, Step, Variable

MAX_REGISTERS = 96


class Instruction(NamedTuple):
    result: int
    action: Step | Block  # a block is made into a function
    operands: tuple[int, ...] = ()


class Block(NamedTuple):
    parameters: range  # their registers
    once: list[Instruction]
    each_call: list[Instruction]
    result: int

    @property
    def is_bare(self) -> bool:
        """Whether it only hands its parameters, in order, to one primitive."""
        calls = [(each.result, each.operands) for each in self.once + self.each_call]
        return calls == [(self.result, tuple(self.parameters))] and bool(self.parameters)


class Code(NamedTuple):
    block: Block
    registers: int
    is_worth_remembering: bool


Known = dict[object, int]  # the register of each call that has been made so far


def compiled(definition: Defined) -> Code | None:
    """None if it needs too many registers. Such a definition is run from its derivation."""
    compiler = _Compiler()
    block = compiler.block(definition.body, (), definition.arity, {})
    takes_a_function = not compiler.called.isdisjoint(block.parameters)
    is_slow = sum(bool(instruction.operands) for instruction in block.each_call) > 1 or any(
        isinstance(instruction.action, Block) for instruction in block.once + block.each_call
    )
    code = Code(block, len(compiler.needs), is_slow and not takes_a_function)
    return code if code.registers <= MAX_REGISTERS else None


class _Compiler:
    def __init__(self) -> None:
        self.needs: list[frozenset[int]] = []  # for each register, the parameters that its value depends on
        self.called: set[int] = set()

    def block(self, body: Derivation, outer: tuple[int, ...], arity: int, known: Known) -> Block:
        """`outer` has the registers of the variables in view."""
        own, code = range(len(self.needs), len(self.needs) + arity), list[Instruction]()
        self.needs += (frozenset([register]) for register in own)
        result = self._value(body, (*outer, *own), dict(known), code)
        once = [each for each in code if self.needs[each.result].isdisjoint(own)]
        return Block(
            own, once, [each for each in code if not self.needs[each.result].isdisjoint(own)], result
        )

    def _value(
        self, part: Derivation, variables: tuple[int, ...], known: Known, code: list[Instruction]
    ) -> int:
        """Add what computes it to the code, and return its register."""
        step, children = part
        if isinstance(step, Variable):
            return variables[step.level]
        if isinstance(step, Abstract):
            block = self.block(children[0], variables[: step.outer], step.arity, known)
            read = [block.result, *(each.result for each in block.once + block.each_call)]
            return self._emit(block, (), self._needs_of(read).difference(block.parameters), code)
        if isinstance(step, Invoke) and isinstance(let := children[-1].step, Abstract):
            values = [self._value(child, variables, known, code) for child in children[:-1]]
            return self._value(children[-1].children[0], (*variables[: let.outer], *values), known, code)
        operands = tuple(self._value(child, variables, known, code) for child in children)
        if isinstance(step, Invoke):
            self.called.add(operands[-1])
        if (call := (type(step), step[:2], operands)) not in known:  # a name or a value, and its type
            known[call] = self._emit(step, operands, self._needs_of(operands), code)
        return known[call]

    def _needs_of(self, registers: list[int] | tuple[int, ...]) -> frozenset[int]:
        return frozenset().union(*(self.needs[register] for register in registers))

    def _emit(
        self, action: Step | Block, operands: tuple[int, ...], needs: frozenset[int], code: list[Instruction]
    ) -> int:
        code.append(Instruction(len(self.needs), action, operands))
        self.needs.append(needs)
        return code[-1].result
