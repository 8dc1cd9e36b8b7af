"""Lowers the turns of a `for`, as a statement or in a list."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from wireplay_graphs import types
from wireplay_graphs.checking.unit import Applied, Input
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Effects
from wireplay_graphs.ir.values import Value, constant, counting
from wireplay_graphs.lowering import calls, cells
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.machine import operators
from wireplay_graphs.model import Source
from wireplay_graphs.registry import Declaration

_RANGE = "list/range"
Turn = tuple[Value, Value]  # an index or a key, and an item


@contextmanager
def turns(context: Context, node_id: int) -> Iterator[None]:
    """What is built inside runs once for each item, with the loop's locals declared."""
    node, given = context.unit.model[node_id], context.unit.inputs[node_id]["items"]
    item_type = context.unit.locals[Source(node_id, node.name)]
    if bounds := _bounds_of_range(context, given):
        loop = _counted(*bounds)
    elif isinstance((holder := context.value(given)).type, types.MapOf) and node.alias:
        loop = _entries(holder, holder.type)
    elif isinstance(holder.type, types.GridOf):
        cell_type = context.unit.locals[Source(node_id, node.loop_names[0])]
        loop = _cells(context, holder, cell_type, item_type if node.alias else None)
    else:
        loop = _items(context, holder, item_type)
    with loop as (key, item):
        if node.alias:
            context.declare(node_id, node.alias, key)
        context.declare(node_id, node.name, item)
        context.spend()
        yield


def _bounds_of_range(context: Context, given: Input) -> list[Value]:
    """A `range` with no step needs no list."""
    meaning = context.unit.meanings.get(given.expression or 0)
    if not isinstance(meaning, Applied) or not isinstance(meaning.target, Declaration):
        return []
    if meaning.target.path != _RANGE or any(meaning.arguments[2:]):
        return []
    bounds = calls.arguments_of(context, given.expression or 0, meaning)[:2]
    return [constant(context.builder, 0), *bounds][-2:]


@contextmanager
def _counted(first: Value, end: Value) -> Iterator[Turn]:
    with counting(first, end, may_be_long=True) as item:
        yield item.minus(first), item


@contextmanager
def _entries(holder: Value, kind: types.MapOf) -> Iterator[Turn]:
    keys, values = operators.items_now(holder, kind.key), operators.values_now(holder, kind.value)
    with counting(holder.like(0), operators.length(keys), may_be_long=True) as at:
        yield operators.get_item(keys, at, kind.key), operators.get_item(values, at, kind.value)


@contextmanager
def _cells(
    context: Context, grid: Value, cell_type: types.Type, kind: types.Type | None
) -> Iterator[Turn]:
    values = grid.field("values")
    loop = (
        _items(context, values, kind) if kind else _counted(grid.like(0), grid.columns * grid.rows)
    )
    with loop as (index, item):
        cell = cells.cell_at(grid, index, cell_type)
        yield cell, item if kind else cell


@contextmanager
def _items(context: Context, holder: Value, kind: types.Type) -> Iterator[Turn]:
    block = context.builder.block
    items = holder if holder.type == types.STRING else operators.items_now(holder, kind)
    copying = block[-1] if isinstance(holder.type, types.ListOf) else None
    with counting(holder.like(0), operators.length(items), may_be_long=True) as index:
        yield index, operators.get_item(items, index, kind)
    if isinstance(copying, code.HostCall) and not _may_change(context, block[-1:], holder.type):
        at = next(at for at in reversed(range(len(block))) if block[at] is copying)
        block[at] = code.Set(copying.targets[0], "copy_object", holder.lanes)


def _may_change(context: Context, block: code.Block, kind: types.Type) -> bool:
    """Whether running it could change a list of that type."""
    for statement in code.walk(block):
        if isinstance(statement, code.Invoke | code.Wait):
            return True
        if isinstance(statement, code.Call) and statement.function not in context.lowering.pure:
            return True
        if isinstance(statement, code.HostCall):
            effects, parameters = statement.function.effects, statement.function.parameters
            if effects is Effects.ANY or (
                effects is Effects.CHANGES_ITEMS and parameters[0] == kind
            ):
                return True
    return False
