"""Lays structured statements out as numbered steps, so that a function can go on in its middle."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Block, Function, Register

# CPython allows 100 indents and 20 nested loops and tries. A few are spent around a function.
_DEEPEST_BLOCK, _DEEPEST_LOOP = 64, 12
_DEEPEST_MERGE = 6

Targets = tuple[int, int]  # the steps that `continue` and `break` lead to


def nesting_of(block: Block) -> tuple[int, int]:
    """How deep its blocks go, and how deep its loops."""
    blocks = loops = 0
    for statement in block:
        for inner in code.blocks_of(statement):
            depths = nesting_of(inner)
            blocks = max(blocks, depths[0] + 1)
            loops = max(loops, depths[1] + isinstance(statement, code.Loop))
    return blocks, loops


def is_too_deep(block: Block) -> bool:
    blocks, loops = nesting_of(block)
    return blocks > _DEEPEST_BLOCK or loops > _DEEPEST_LOOP


def flatten(function: Function) -> None:
    layout = Layout(lambda statement: True)
    layout.lay_out(function.body)
    function.body = [tidied(code.Steps((code.ZERO,), layout.blocks, [0]))]


class Layout:
    """Takes apart each `If` and `Loop` that `must_open`, and ends a step at each `Wait`.

    `waits` has each such step, and the one that follows it.
    """

    def __init__(self, must_open: Callable[[code.Statement], bool]) -> None:
        self.blocks: list[Block] = [[]]
        self.waits: list[tuple[code.Wait, int, int]] = []
        self._must_open = must_open

    def new_step(self) -> int:
        self.blocks.append([])
        return len(self.blocks) - 1

    def lay_out(self, body: Block) -> None:
        self._lay(body, 0, (0, 0))

    def _lay(self, block: Block, current: int, loop: Targets) -> int:
        """Appends to the step `current`, and returns the step in which the block ends."""
        for statement in block:
            here = self.blocks[current]
            if isinstance(statement, code.Wait):
                here.append(statement)
                self.waits.append((statement, current, following := self.new_step()))
                here.append(code.Goto(current := following))
            elif isinstance(statement, code.If) and self._must_open(statement):
                yes, no, current = self.new_step(), self.new_step(), self.new_step()
                here.append(code.If(statement.operands, [code.Goto(yes)], [code.Goto(no)]))
                self.blocks[self._lay(statement.then, yes, loop)].append(code.Goto(current))
                self.blocks[self._lay(statement.otherwise, no, loop)].append(code.Goto(current))
            elif isinstance(statement, code.Loop) and self._must_open(statement):
                top, current = self.new_step(), self.new_step()
                here.append(code.Goto(top))
                self.blocks[self._lay(statement.body, top, (top, current))].append(code.Goto(top))
            else:
                here.append(_redirected(statement, loop))
        return current


def _redirected(statement: code.Statement, loop: Targets) -> code.Statement:
    """With the jumps out of a loop that was taken apart made into gotos."""
    if isinstance(statement, code.Jump):
        return code.Goto(loop[statement.keyword == "break"])
    if isinstance(statement, code.If):
        for block in code.blocks_of(statement):
            block[:] = [_redirected(each, loop) for each in block]
    return statement


def tidied(steps: code.Steps) -> code.Steps:
    """Writes each step that only one goto leads to in that goto's place, and empties the unused."""
    blocks = steps.blocks
    for block in blocks:
        ends = (at for at, it in enumerate(block) if isinstance(it, code.Goto | code.Return))
        if (end := next(ends, None)) is None:
            block.append(code.Return(()))
        else:
            del block[end + 1 :]
    uses, owed = Counter(steps.entrances * 2), list(steps.entrances)
    while owed:
        for statement in code.walk(blocks[owed.pop()]):
            if isinstance(statement, code.Goto):
                uses[statement.step] += 1
                if uses[statement.step] == 1:
                    owed.append(statement.step)

    def merge_into(block: Block, depth: int) -> None:
        while block and isinstance(last := block[-1], code.Goto) and uses[last.step] == 1:
            block[-1:], blocks[last.step] = blocks[last.step], []
        for statement in block if depth < _DEEPEST_MERGE else ():
            if isinstance(statement, code.If):
                merge_into(statement.then, depth + 1)
                merge_into(statement.otherwise, depth + 1)

    for number, block in enumerate(blocks):
        if not uses[number]:
            block.clear()
    for number in range(len(blocks)):
        merge_into(blocks[number], 0 if uses[number] > 1 else _DEEPEST_MERGE)
    return steps


def needed_at_each(blocks: list[Block]) -> list[dict[Register, None]]:
    """For each step, the registers whose values may be read from its beginning on."""
    needed: list[dict[Register, None]] = []
    leading_to: list[list[tuple[int, frozenset[Register]]]] = [[] for _ in blocks]
    for number, block in enumerate(blocks):
        reads: dict[Register, None] = {}
        for step, written in _survey(block, set(), reads):
            leading_to[step].append((number, written))
        needed.append(reads)
    owed = [(step, register) for step, reads in enumerate(needed) for register in reads]
    while owed:
        step, register = owed.pop()
        for earlier, written in leading_to[step]:
            if register not in written and register not in needed[earlier]:
                needed[earlier][register] = None
                owed.append((earlier, register))
    return needed


def _survey(
    block: Block, written: set[Register], reads: dict[Register, None]
) -> list[tuple[int, frozenset[Register]]]:
    """Notes what it reads before writing. Gives each goto's step, with what is surely written."""
    exits: list[tuple[int, frozenset[Register]]] = []
    for statement in block:
        for operand in statement.operands:
            if isinstance(operand, Register) and operand not in written:
                reads[operand] = None
        written.update(code.targets_of(statement))
        if isinstance(statement, code.Goto):
            exits.append((statement.step, frozenset(written)))
        on_each_path = []
        for inner in code.blocks_of(statement):
            fresh = {it for it in code.registers_set(inner) if it.mutable and it not in written}
            exits += _survey(inner, written, reads)
            on_each_path.append(fresh & written)
            written -= fresh
        if isinstance(statement, code.If):
            written |= on_each_path[0] & on_each_path[1]
    return exits
