"""Builds the conversions between types, and the values that are the same for every type."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import conversion, types
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Constant, Effects
from wireplay_graphs.ir.hosting import ask_host, call_host, known, provided
from wireplay_graphs.ir.values import Value, constant, lanes_of
from wireplay_graphs.machine import operators
from wireplay_graphs.types import Type

_MOST_SELECTED = 16


def zero_of(builder: Builder, kind: Type) -> Value:
    """What a variable holds if it is given nothing."""
    if isinstance(kind, types.ListOf):
        return operators.new_list(builder, kind)
    if isinstance(kind, types.MapOf):
        return operators.new_map(builder, kind)
    if isinstance(kind, types.Record):
        return Value(builder, kind, lanes_of([zero_of(builder, it) for it in kind.fields.values()]))
    return constant(builder, kind.lanes[0].zero, kind)


def from_constant(builder: Builder, kind: Type, value: Any) -> Value:
    """A Python default as a `kind`. None stays none, which tells a node that it got nothing."""
    if value is None:
        return constant(builder, None)
    if isinstance(kind, types.ListOf | types.MapOf):
        return checked(kind, known(builder, value))
    lanes = conversion.to_lanes(kind, conversion.checked(kind, value, None), None)
    pairs = zip(kind.lanes, lanes, strict=True)
    return Value(builder, kind, tuple([Constant(lane.kind, part) for lane, part in pairs]))


def checked(kind: Type, value: Value) -> Value:
    builder = value.builder
    return ask_host(conversion.checked, kind, known(builder, kind), value, provided(builder))


def through_python(value: Value, kind: Type) -> Value:
    """Gives Python the value, and takes it back as a `kind`."""
    return ask_host(_itself, kind, value)


def _itself(value: Any) -> Any:
    return value


def convert(value: Value, kind: Type) -> Value:
    """Makes one of the conversions that the checker allows."""
    builder, given = value.builder, value.type
    if given == kind or kind is types.ANY or isinstance(given, types.NamedValues):
        return value
    if kind is types.FLOAT:
        return value.as_float()
    if given is types.NONE:
        return zero_of(builder, kind)
    if isinstance(kind, types.Path):
        return checked(kind, value)
    if isinstance(given, types.Enum) and kind == types.STRING:
        return as_text(value)
    if isinstance(given, types.Reference) and given.table == getattr(kind, "table", ""):
        return Value(builder, kind, value.lanes)
    return through_python(value, kind)


def as_text(value: Value) -> Value:
    """What `log` would print."""
    kind = value.type
    if kind == types.STRING:
        return value
    if kind is types.BOOL:
        return value.select("true", "false")
    if isinstance(kind, types.Enum) and len(kind.choices) <= _MOST_SELECTED:
        text = value.like(kind.choices[0])
        for index, choice in enumerate(kind.choices[1:], 1):
            text = value.apply("==_int", index).select(choice, text)
        return text
    return call_host(
        conversion.to_text, types.STRING, value, effects=Effects.READS, only_looks=True
    )


def equal(left: Value, right: Value) -> Value:
    """`==` of two values of one type. Whatever is destroyed equals none."""
    builder, kind = left.builder, left.type
    if isinstance(kind, types.Record):
        same = constant(builder, True)
        for name in kind.fields:
            same &= equal(left.field(name), right.field(name))
        return same
    if isinstance(kind, types.Reference):
        if isinstance(right.lane, Constant):
            return ~kind.exists(left)
        if isinstance(left.lane, Constant):
            return ~kind.exists(right)
        return (left == right) | ~(kind.exists(left) | kind.exists(right))
    if left.lane.kind != "object":
        return left == right
    if isinstance(left.lane, Constant) and isinstance(right.lane, Constant):
        return constant(builder, left.known == right.known)
    return operators.equal(left, right)
