"""Builds host calls: what the IR cannot do itself, it asks of Python."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wireplay_graphs import types
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Effects, HostFunction, Member
from wireplay_graphs.ir.values import Value, lanes_of
from wireplay_graphs.types import Type


def call_host(
    callee: Callable[..., Any] | Member,
    result: Type,
    *arguments: Value,
    effects: Effects = Effects.ANY,
    **options: Any,
) -> Value:
    """`options` are further fields of its `HostFunction`."""
    builder, parameters = arguments[0].builder, tuple([each.type for each in arguments])
    function = HostFunction(callee, parameters, result, effects, **options)
    return Value(builder, result, builder.host(function, lanes_of(arguments)))


def ask_host(
    callee: Callable[..., Any] | Member, result: Type, *arguments: Value, **options: Any
) -> Value:
    """A call that changes nothing."""
    return call_host(callee, result, *arguments, effects=Effects.READS, **options)


def provided(builder: Builder, kind: types.Provided = types.HOST) -> Value:
    """The host, or something of the host's, as an argument."""
    return Value(builder, kind, ())


def known(builder: Builder, value: object) -> Value:
    """Any Python object, as an argument."""
    return Value(builder, types.Fixed(value), ())


def method(name: str) -> Member:
    return Member("call", name)


def get_attribute(holder: Value, name: str, kind: Type, native: Any = None) -> Value:
    return ask_host(Member("get", name), kind, holder, native=native)


def set_attribute(holder: Value, name: str, value: Value, native: Any = None) -> None:
    call_host(Member("set", name), types.NOTHING, holder, value, native=native)
