"""Builds the conversions between lanes and Python objects, and between types."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import conversion, types
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Constant, Operand
from wireplay_graphs.ir.values import Value, constant
from wireplay_graphs.types import Type

_COERCIONS = {"float": "float({0})", "bool": "bool({0})"}


def external(value: Any) -> Constant:
    """Any Python object, as an operand."""
    return Constant("object", value)


def slots(count: int, first: int = 0) -> str:
    """`{0}, {1}, ...` for a template."""
    return ", ".join([f"{{{index}}}" for index in range(first, first + count)])


def box(value: Value) -> Operand:
    """The value as one Python object."""
    builder, kind = value.builder, value.type
    if isinstance(kind, types.Record):
        parts = [box(value.field(name)) for name in kind.fields]
        template = f"new_tuple({{0}}, ({slots(len(parts), 1)},))"
        operands = (external(kind.python), *parts)
    elif isinstance(kind, types.Reference):
        template, operands = "{0}(host, {1})", (external(kind.wrap), value.lane)
    elif isinstance(kind, types.Enum):
        template, operands = "{0}[{1}]", (external(kind.choices), value.lane)
    elif isinstance(kind, types.TypeOf):
        return external(kind.named)
    else:
        return value.lane
    return builder.python(template, operands, ("object",), droppable=True)[0]


def from_python(
    builder: Builder,
    kind: Type,
    template: str,
    operands: tuple[Operand, ...],
    *,
    pure: bool = False,
) -> Value:
    """Evaluates a Python expression, and takes its result as a `kind`."""
    if kind is types.NOTHING:
        return Value(builder, kind, builder.python(template, operands, pure=pure))
    helper = f"{{{len(operands)}}}"
    if isinstance(kind, types.Record):
        boxed = builder.python(template, operands, ("object",), pure=pure)
        lanes: list[Operand] = []
        for index, part in enumerate(kind.fields.values()):
            lanes += from_python(builder, part, f"{{0}}[{index}]", boxed, pure=True).lanes
        return Value(builder, kind, tuple(lanes))
    if isinstance(kind, types.Reference):
        template, operands = f"{helper}(host, {template})", (*operands, external(kind.unwrap))
    elif isinstance(kind, types.Enum):
        template, operands = f"{helper}[{template}]", (*operands, external(kind.indexes))
    elif kind is types.INT:
        template, operands = f"{helper}({template})", (*operands, external(conversion.as_int))
    elif kind.lanes[0].kind in _COERCIONS:
        template = _COERCIONS[kind.lanes[0].kind].format(template)
    return Value(
        builder, kind, builder.python(template, operands, (kind.lanes[0].kind,), pure=pure)
    )


def unbox(builder: Builder, kind: Type, boxed: Operand) -> Value:
    return from_python(builder, kind, "{0}", (boxed,), pure=True)


def call_out(function: Any, result: Type, *arguments: Value, pure: bool = False) -> Value:
    """Calls a Python function with the boxed arguments."""
    operands = (external(function), *[box(argument) for argument in arguments])
    template = f"{{0}}({slots(len(arguments), 1)})"
    return from_python(arguments[0].builder, result, template, operands, pure=pure)


def zero_of(builder: Builder, kind: Type) -> Value:
    """What a variable holds if it is given nothing."""
    if isinstance(kind, types.ListOf | types.MapOf):
        empty = "[]" if isinstance(kind, types.ListOf) else "dict()"
        return Value(builder, kind, builder.python(empty, (), ("object",), droppable=True))
    if isinstance(kind, types.Record):
        parts = [zero_of(builder, part) for part in kind.fields.values()]
        return Value(builder, kind, tuple([lane for part in parts for lane in part.lanes]))
    return constant(builder, kind.lanes[0].zero, kind)


def from_constant(builder: Builder, kind: Type, value: Any) -> Value:
    """A Python default as a `kind`. None stays none, which tells a node that it got nothing."""
    if value is None:
        return constant(builder, None)
    if isinstance(kind, types.ListOf | types.MapOf):
        operands = (external(conversion.checked), external(kind), external(value))
        return from_python(builder, kind, "{0}({1}, {2}, host)", operands, pure=True)
    lanes = conversion.to_lanes(kind, conversion.checked(kind, value, None), None)
    pairs = zip(kind.lanes, lanes, strict=True)
    return Value(builder, kind, tuple([Constant(lane.kind, part) for lane, part in pairs]))


def convert(value: Value, kind: Type) -> Value:
    """Makes one of the conversions that the checker allows."""
    builder, given = value.builder, value.type
    if given == kind or kind is types.ANY:
        return value
    if kind is types.FLOAT:
        return value.as_float()
    if given is types.NONE:
        return zero_of(builder, kind)
    if isinstance(kind, types.Path):
        operands = (external(conversion.checked), external(kind), value.lane)
        return from_python(builder, kind, "{0}({1}, {2}, host)", operands, pure=True)
    return unbox(builder, kind, box(value))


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
        return _same_lane(left, right) | ~(kind.exists(left) | kind.exists(right))
    return _same_lane(left, right)


def _same_lane(left: Value, right: Value) -> Value:
    if left.lane.kind != "object":
        return left == right
    if isinstance(left.lane, Constant) and isinstance(right.lane, Constant):
        return constant(left.builder, left.known == right.known)
    lanes = left.builder.python("{0} == {1}", (left.lane, right.lane), ("bool",), droppable=True)
    return Value(left.builder, types.BOOL, lanes)
