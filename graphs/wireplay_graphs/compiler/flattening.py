"""Rewrites a function that is nested too deeply for CPython as one loop over numbered steps."""

from __future__ import annotations

from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Block, Constant, Register


def nesting_of(block: Block) -> tuple[int, int]:
    """How deep its blocks go, and how deep its loops."""
    blocks = loops = 0
    for statement in block:
        if isinstance(statement, code.If):
            for inner in (nesting_of(statement.then), nesting_of(statement.otherwise)):
                blocks, loops = max(blocks, inner[0] + 1), max(loops, inner[1])
        elif isinstance(statement, code.Loop):
            inner = nesting_of(statement.body)
            blocks, loops = max(blocks, inner[0] + 1), max(loops, inner[1] + 1)
    return blocks, loops


def flattened(block: Block) -> Block:
    steps = _Steps()
    steps.blocks[steps.lay(block, 0, (0, 0))].append(code.Jump("break"))
    return [steps.go_to(0), code.Loop(steps.dispatch(0, len(steps.blocks)))]


class _Steps:
    def __init__(self) -> None:
        self.blocks: list[Block] = [[]]
        self._step = Register("int", "step", mutable=True)

    def _new(self) -> int:
        self.blocks.append([])
        return len(self.blocks) - 1

    def go_to(self, step: int) -> code.Set:
        return code.Set(self._step, "copy_int", (Constant("int", step),))

    def lay(self, block: Block, current: int, loop: tuple[int, int]) -> int:
        """Appends to the step `current`, and returns the step in which the block ends."""
        for statement in block:
            here = self.blocks[current]
            if isinstance(statement, code.If):
                yes, no, current = self._new(), self._new(), self._new()
                here.append(code.If(statement.operands, [self.go_to(yes)], [self.go_to(no)]))
                self.blocks[self.lay(statement.then, yes, loop)].append(self.go_to(current))
                self.blocks[self.lay(statement.otherwise, no, loop)].append(self.go_to(current))
            elif isinstance(statement, code.Loop):
                top, current = self._new(), self._new()
                here.append(self.go_to(top))
                self.blocks[self.lay(statement.body, top, (top, current))].append(self.go_to(top))
            elif isinstance(statement, code.Jump):
                here.append(self.go_to(loop[statement.keyword == "break"]))
                current = self._new()
            else:
                here.append(statement)
        return current

    def dispatch(self, first: int, end: int) -> Block:
        if end - first == 1:
            return self.blocks[first]
        middle, is_early = (first + end) // 2, Register("bool")
        return [
            code.Set(is_early, "<_int", (self._step, Constant("int", middle))),
            code.If((is_early,), self.dispatch(first, middle), self.dispatch(middle, end)),
        ]
