"""Builds the values of a spawned graph's props, each spawn with lists and maps of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from wireplay_graphs import conversion, types
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Constant
from wireplay_graphs.ir.values import Value, constant, counting, lanes_of
from wireplay_graphs.machine import operators
from wireplay_graphs.types import Type
from wireplay_nodes.running.references import OBJECT
from wireplay_nodes.spawning.recipes import Link, Part

# From the prefab's file


def leaves_of(kind: Type, value: Any) -> list[tuple[Type, Any]]:
    """What a value is made of, each with its type."""
    found: list[tuple[Type, Any]] = []
    conversion.along_type(kind, value, lambda *leaf: found.append(leaf[:2]), None)
    return found


def can_follow(link: Link, kind: Type, parts: list[Part]) -> bool:
    """Whether the reference is a row that the spawn takes anyway."""
    if not link.is_component:
        return kind is OBJECT
    return isinstance(kind, types.Reference) and kind.table in parts[link.number].tables


def build_written(
    builder: Builder, kind: Type, value: Any, follow: Callable[[Link, types.Reference], Value]
) -> Value:
    def build(kind: Type, value: Any) -> Value:
        if isinstance(kind, types.Record):
            parts = [build(*it) for it in zip(kind.fields.values(), value, strict=True)]
            return Value(builder, kind, lanes_of(parts))
        if isinstance(kind, types.ListOf):
            return operators.new_list(builder, kind, [build(kind.item, it) for it in value])
        if isinstance(kind, types.MapOf):
            entries = operators.new_map(builder, kind)
            for key, item in value.items():
                operators.set_item(entries, build(kind.key, key), build(kind.value, item))
            return entries
        if isinstance(kind, types.Reference):
            handle = constant(builder, 0) if value is None else follow(value, kind)
            return Value(builder, kind, handle.lanes)
        (lane,) = conversion.to_lanes(kind, value, None)
        return Value(builder, kind, (Constant(kind.lanes[0].kind, lane),))

    return build(kind, value)


# From the `spawn` node


def _within(given: Type, wanted: Type) -> Iterator[tuple[Type, Type]]:
    """The types of the parts of two lists, two maps or two equal records, side by side."""
    if isinstance(given, types.ListOf) and isinstance(wanted, types.ListOf):
        yield given.item, wanted.item
    elif isinstance(given, types.MapOf) and isinstance(wanted, types.MapOf):
        yield from ((given.key, wanted.key), (given.value, wanted.value))
    elif isinstance(given, types.Record) and isinstance(wanted, types.Record) and given == wanted:
        yield from zip(given.fields.values(), wanted.fields.values(), strict=True)


def can_convert(given: Type, wanted: Type) -> bool:
    """Whether every value of the one type fits the other. Python checks the rest, one by one."""
    if isinstance(wanted, types.Choice) or types.may_hold_itself(wanted):
        return False
    if pairs := list(_within(given, wanted)):
        return all(can_convert(*it) for it in pairs)
    if isinstance(given, types.Reference) and isinstance(wanted, types.Reference):
        return given.is_a(wanted) and given.table == wanted.table
    if given is types.NONE:
        return types.admits_none(wanted)
    return given == wanted or (given is types.INT and wanted is types.FLOAT)


def _is_only_copied(given: Type, wanted: Type) -> bool:
    if pairs := list(_within(given, wanted)):
        return all(_is_only_copied(*it) for it in pairs)
    return given == wanted and not isinstance(given, types.Reference)


def build_given(value: Value, wanted: Type) -> Value:
    """What `conversion.checked` makes of it."""
    builder, given = value.builder, value.type
    if _is_only_copied(given, wanted):
        return Value(builder, wanted, operators.deep_copy(value).lanes)
    if isinstance(wanted, types.Record):
        parts = [build_given(value.field(name), it) for name, it in wanted.fields.items()]
        return Value(builder, wanted, lanes_of(parts))
    if isinstance(given, types.ListOf) and isinstance(wanted, types.ListOf):
        items = operators.new_list(builder, wanted)
        with counting(value.like(0), operators.length(value)) as index:
            item = operators.get_item(value, index, given.item)
            operators.append(items, build_given(item, wanted.item))
        return items
    if isinstance(given, types.MapOf) and isinstance(wanted, types.MapOf):
        entries = operators.new_map(builder, wanted)
        keys = build_given(operators.items_now(value, given.key), types.ListOf(wanted.key))
        items = build_given(operators.values_now(value, given.value), types.ListOf(wanted.value))
        with counting(value.like(0), operators.length(keys)) as index:
            key = operators.get_item(keys, index, wanted.key)
            operators.set_item(entries, key, operators.get_item(items, index, wanted.value))
        return entries
    if isinstance(given, types.Reference):
        return Value(builder, wanted, given.or_none(value).lanes)
    if given is types.NONE:
        return constant(builder, 0 if isinstance(wanted, types.Reference) else None, wanted)
    return value.as_float()
