"""Enums. A choice's number is its place in the declaration, from 0."""

from typing import Annotated, Any

from wireplay_graphs import types
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.hosting import ask_host, known
from wireplay_graphs.ir.values import Mutable, Value, constant, counting, scalar, when
from wireplay_graphs.lowering.converting import equal
from wireplay_graphs.machine import operators
from wireplay_graphs.problems import did_you_mean
from wireplay_graphs.registry import CallSite
from wireplay_nodes.binding.inlining import Int, Text, inline

AnEnum = Annotated[Any, types.TypeOf(types.ANY_ENUM)]
Choice = Annotated[Any, types.ANY_ENUM]


@inline("enum/choices", is_constant=True)
def choices(site: CallSite, enum: AnEnum) -> Annotated[Any, types.ListOf(types.ANY_ENUM)]:
    """A new list of all of an enum's choices, in the order in which they are declared."""
    kind: Any = types.innermost_item(site.result_type)
    builder, result = site.builder, operators.new_list(site.builder, site.result_type)
    with counting(constant(builder, 0), constant(builder, len(kind.choices))) as number:
        operators.append(result, Value(builder, kind, number.lanes))
    return result


@inline("math/int")
def int_of_choice(value: Choice) -> Int:
    """The value as an int. A fraction is cut off, true is 1, and an enum's first choice is 0."""
    return scalar(value.builder, value.lane)


@inline("enum/to_enum", is_constant=True)
def choice_by_number(site: CallSite, enum: AnEnum, value: Int, default: Choice = None) -> Choice:
    """The choice with a number, from 0, or a name. Any other gives `default`, or an error."""
    return _choice(site, value, value, default)


@inline("enum/to_enum", is_constant=True)
def choice_by_name(site: CallSite, enum: AnEnum, value: Text, default: Choice = None) -> Choice:
    """The choice with a number, from 0, or a name. Any other gives `default`, or an error."""
    kind: Any = site.result_type
    number = Mutable(value.like(-1))
    for name, index in kind.indexes.items():
        number.set(equal(value, value.like(name)).select(index, number.get()))
    return _choice(site, number.get(), value, default)


def _choice(site: CallSite, number: Any, written: Value, default: Value) -> Value:
    kind: Any = site.result_type
    exists = (number >= 0) & (number < len(kind.choices))
    if default.type is types.NONE:
        default = number.like(0)
        with when(~exists):
            ask_host(_refuse, types.NOTHING, known(site.builder, kind), written, is_rare=True)
    return Value(site.builder, kind, exists.select(number, default).lanes)


def _refuse(kind: types.Enum, value: int | str) -> None:
    if isinstance(value, str):
        message = f'{kind} has no choice "{value[:40]}"{did_you_mean(value, kind.choices)}'
    else:
        message = f"{kind} has no choice {value}; they go from 0 to {len(kind.choices) - 1}"
    raise RunFailure(Cause.BAD_VALUE, message)
