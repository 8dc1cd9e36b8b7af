"""The parts of a function that machine code can take over while Python is running them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace

from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Block, Function, Loop, Operand, Register
from wireplay_graphs.ir.pruning import count_uses


@dataclass(eq=False)
class Region:
    """The remaining turns of a loop, or with no loop the whole function."""

    function: Function
    loop: Loop | None = None
    changes: list[Register] = field(default_factory=list)  # what the code after it may read


def changed_by(loop: Loop, uses: Counter[Operand]) -> list[Register]:
    """`uses` are those of the whole function. An outer loop may bring a mutable back here."""
    inside = count_uses(loop.body)
    return [it for it in code.registers_set(loop.body) if it.mutable or uses[it] > inside[it]]


def outlined(region: Region) -> Function:
    """Takes what the region reads. Gives whether it returned, those results, and its changes."""
    function = region.function
    kinds = ("bool", *function.outputs, *[each.kind for each in region.changes])
    result = Function(f"rest_of_{function.name}", results=kinds, is_exported=True)
    result.title = function.title
    if region.loop is None:
        targets = tuple([Register(kind) for kind in function.outputs])
        result.parameters = function.parameters
        call = code.Call(targets, function, tuple(function.parameters), None)
        result.body = [call, code.Return((code.TRUE, *targets))]
        return result
    own = code.registers_set(region.loop.body)
    needed = {**code.registers_read(region.loop.body), **dict.fromkeys(region.changes)}
    result.parameters = [it for it in needed if it.mutable or it not in own]
    ending = code.Return((code.FALSE, *map(code.zero, function.outputs), *region.changes))
    result.body = [*_with_returns_marked([region.loop], tuple(region.changes)), ending]
    return result


def _with_returns_marked(block: Block, changes: tuple[Register, ...]) -> Block:
    copy: Block = []
    for statement in block:
        inner = [_with_returns_marked(each, changes) for each in code.blocks_of(statement)]
        if isinstance(statement, code.Return):
            unread = [code.zero(each.kind) for each in changes]
            statement = code.Return((code.TRUE, *statement.operands, *unread))
        elif isinstance(statement, code.If):
            statement = replace(statement, then=inner[0], otherwise=inner[1])
        elif isinstance(statement, code.Loop):
            statement = replace(statement, body=inner[0])
        copy.append(statement)
    return copy
