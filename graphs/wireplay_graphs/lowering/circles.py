"""Keeps a list from coming to hold itself, which only those of recursive records could."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import types
from wireplay_graphs.ir.hosting import ask_host
from wireplay_graphs.ir.values import Value, counting
from wireplay_graphs.machine import operators
from wireplay_graphs.machine.fast_paths import FastPath, native
from wireplay_graphs.machine.flat import FlatList, FlatMap
from wireplay_graphs.sequences import parts_in

_CIRCLE = "this would put a list or a map inside itself; to lead back, hold a key or an index"


def refuse_circle(holder: Value, item: Value) -> None:
    """Before `item` goes into `holder`."""
    if types.may_hold_itself(holder.type):
        for part in item.split():
            if types.may_hold_itself(part.type):
                ask_host(_leads_to, types.BOOL, part, holder, native=_leaf).is_an_error(_CIRCLE)


def refuse_circle_of_any(holder: Value, items: Value) -> None:
    """Before all of `items` go into `holder`."""
    assert isinstance(holder.type, types.ListOf)
    if types.may_hold_itself(holder.type):
        with counting(items.like(0), operators.length(items)) as index:
            refuse_circle(holder, operators.get_item(items, index, holder.type.item))


def _leads_to(value: Any, holder: Any) -> bool:
    return any(part is holder for part in parts_in(value, opens_numbers=False))


@native
def _leaf(fast: FastPath, value: Value, holder: Value) -> Value:
    flat = (FlatList if isinstance(value.type, types.ListOf) else FlatMap)(fast, value)
    fast.leave_if(flat.length != 0)
    return value.apply("==_int", holder)
