"""Removes what a function computes and never uses, and the branches that it never takes."""

from __future__ import annotations

from collections import Counter

from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Block, Constant, Function, Operand


def count_uses(block: Block) -> Counter[Operand]:
    return Counter([operand for statement in code.walk(block) for operand in statement.operands])


def prune(function: Function) -> None:
    function.body = _pruned(function.body, count_uses(function.body))


def _pruned(block: Block, uses: Counter[Operand]) -> Block:
    """Goes backwards, so that dropping a use can free what comes before it."""
    kept: Block = []
    for statement in reversed(block):
        if isinstance(statement, code.Loop | code.Try):
            for inner in reversed(code.blocks_of(statement)):
                inner[:] = _pruned(inner, uses)
        elif isinstance(statement, code.If):
            (condition,) = statement.operands
            if isinstance(condition, Constant):
                taken = statement.then if condition.value else statement.otherwise
                kept += reversed(_pruned(taken, uses))
                continue
            statement.otherwise = _pruned(statement.otherwise, uses)
            statement.then = _pruned(statement.then, uses)
        if _is_idle(statement, uses):
            for operand in statement.operands:
                uses[operand] -= 1
        else:
            kept.append(statement)
    kept.reverse()
    return kept


def _is_idle(statement: code.Statement, uses: Counter[Operand]) -> bool:
    if isinstance(statement, code.Set | code.Load | code.Number):
        return not uses[statement.target]
    if isinstance(statement, code.If):
        return not statement.then and not statement.otherwise
    if isinstance(statement, code.HostCall) and statement.function.effects is code.Effects.NONE:
        return not any(uses[target] for target in statement.targets)
    return False
