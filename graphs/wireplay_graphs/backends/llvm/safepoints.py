"""Where machine code lets the host collect garbage, and which handles it still needs there.

A function shows the host only its own handles. Its callers' are safe because all were born before
it was called, and the host keeps whatever is that old.
"""

from __future__ import annotations

import math

from wireplay_graphs import types
from wireplay_graphs.ir import code, hosting
from wireplay_graphs.ir.code import Block, Effects, Function, Register
from wireplay_graphs.machine import state

OWED_BELOW, BIRTHS = state.Room.column("owed_below"), state.Room.column("births")
# Statements in a row may make this much garbage before the next safepoint. A call counts for more.
ALLOWANCE, FOR_A_CALL = 8, 4
_DEEPEST_LOOK = 12


COLLECT = code.HostFunction(hosting.method("collect"), (state.HOST, types.INT), types.NOTHING)


class Garbage:
    """Which statements may leave some behind."""

    def __init__(self) -> None:
        self._of_function: dict[Function, bool] = {}
        self._depth = 0

    def from_statement(self, statement: code.Statement) -> int:
        if isinstance(statement, code.HostCall):
            effects, parameters = statement.function.effects, statement.function.parameters
            grows_map = effects is Effects.CHANGES_ITEMS and isinstance(parameters[0], types.MapOf)
            makes = any(target.kind == "object" for target in statement.targets)
            # A list that goes out to Python takes new words when it comes back.
            moves = statement.function.native is None and any(map(types.has_containers, parameters))
            return makes or grows_map or moves or effects is Effects.ANY
        if isinstance(statement, code.Call):
            return FOR_A_CALL * self._from_function(statement.function)
        return FOR_A_CALL * isinstance(statement, code.Invoke)

    def from_block(self, block: Block) -> bool:
        for statement in block:
            blocks = code.blocks_of(statement)
            usual = (blocks[0], blocks[2]) if isinstance(statement, code.Try) else blocks
            if self.from_statement(statement) or any(map(self.from_block, usual)):
                return True
        return False

    def _from_function(self, function: Function) -> bool:
        if function not in self._of_function and self._depth < _DEEPEST_LOOK:
            self._of_function[function] = True  # which is what its own recursion sees
            self._depth += 1
            self._of_function[function] = self.from_block(function.body)
            self._depth -= 1
        return self._of_function.get(function, True)


class Lifetimes:
    """Numbers a function's statements in order, and finds the last that may read each handle."""

    def __init__(self, function: Function) -> None:
        self.position: dict[int, int] = {}  # by each statement's identity
        self.last_use: dict[Register, float] = {}
        self._set_at: dict[Register, int] = {}
        # For each loop that is open: where it began, and what it reads that is from outside.
        self._loops: list[tuple[int, set[Register]]] = []
        self._survey(function.body)

    def _survey(self, block: Block) -> None:
        for statement in block:
            here = self.position[id(statement)] = len(self.position)
            for operand in statement.operands:
                if isinstance(operand, Register) and operand.kind == "object":
                    self._note_use(operand, here)
            for target in code.targets_of(statement):
                self._set_at[target] = here
            repeats = isinstance(statement, code.Loop)
            if repeats:
                self._loops.append((here, set()))
            for inner in code.blocks_of(statement):
                self._survey(inner)
            for register in self._loops.pop()[1] if repeats else ():
                self.last_use[register] = len(self.position)

    def _note_use(self, register: Register, here: int) -> None:
        self.last_use[register] = here
        set_at = -math.inf if register.mutable else self._set_at.get(register, -1)
        for began, read in self._loops:
            if set_at < began:
                read.add(register)
                break
