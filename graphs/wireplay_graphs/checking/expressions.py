"""The types of operators, containers and strings."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import reduce

from wireplay_graphs import types
from wireplay_graphs.checking import loops, names
from wireplay_graphs.checking.fitting import a, bad_escape_message, common_type, fit, is_value
from wireplay_graphs.checking.scope import Scope
from wireplay_graphs.checking.unit import Input
from wireplay_graphs.ir.arithmetic import BIT_OPERATORS
from wireplay_graphs.model import VALUE, Kind, Pin
from wireplay_graphs.problems import Code
from wireplay_graphs.text.strings import bad_escape_in_format
from wireplay_graphs.types import ANY, BOOL, FLOAT, INT, STRING, UNKNOWN, UNSET, Type

_NUMBERS = (FLOAT, INT)
_FOR_BOOLS = {"&": "and", "|": "or", "^": "!=", "~": "not"}
_LONG_NUMBER = re.compile(r"\d{4}")


def infer(scope: Scope, node_id: int, may_act: bool) -> Type:
    kind = _RULES[scope.nodes[node_id].kind](scope, node_id, may_act)
    scope.unit.node_types[node_id] = kind
    return kind


def _inputs(scope: Scope, node_id: int) -> list[Input]:
    return [scope.input(node_id, pin) for pin in scope.nodes[node_id].pins]


def _is_vector(kind: Type) -> bool:
    return isinstance(kind, types.Record) and kind.is_vector


def _literal(scope: Scope, node_id: int, may_act: bool) -> Type:
    return fit(scope, _inputs(scope, node_id)[0])


def _unary(scope: Scope, node_id: int, may_act: bool) -> Type:
    symbol, (operand,) = scope.nodes[node_id].name, _inputs(scope, node_id)
    if symbol == "not":
        return fit(scope, operand, BOOL, "`not`")
    kind = fit(scope, operand, what=f"`{symbol}`")
    if symbol == "~":
        return UNKNOWN if kind is UNKNOWN else _of_bits(scope, node_id, symbol, kind)
    if kind in (*_NUMBERS, UNKNOWN) or _is_vector(kind):
        return kind
    return scope.error(
        node_id, Code.WRONG_TYPE, f"`{symbol}` needs a number or a vector, not {a(kind)}"
    )


def _binary(scope: Scope, node_id: int, may_act: bool) -> Type:
    symbol, (left, right) = scope.nodes[node_id].name, _inputs(scope, node_id)
    if symbol in ("and", "or"):
        fit(scope, left, BOOL, f"`{symbol}`")
        return fit(scope, right, BOOL, f"`{symbol}`")
    return arithmetic(scope, node_id, symbol, left, right)


def arithmetic(scope: Scope, node_id: int, symbol: str, left: Input, right: Input) -> Type:
    what = f"`{symbol}`"
    if symbol == "+" and isinstance(left.type, types.ListOf):
        joined = common_type(left.type, right.type)
        fit(scope, left, joined, what)
        return fit(scope, right, joined, what)
    one, other = fit(scope, left, what=what), fit(scope, right, what=what)
    if one is UNKNOWN or other is UNKNOWN:
        return UNKNOWN
    if symbol in BIT_OPERATORS:
        return _of_bits(scope, node_id, symbol, other if one is INT else one)
    if one in _NUMBERS and other in _NUMBERS:
        power = right.pin.literal.value if symbol == "**" and right.pin.literal else 0
        if symbol == "/" or (isinstance(power, int) and power < 0):
            left.wanted = FLOAT
        return common_type(left.wanted, other)
    if symbol == "+" and one == other == STRING:
        return STRING
    if _is_vector(one) and one == other and symbol in ("+", "-", "*", "/"):
        return one
    if _is_vector(one) and other in _NUMBERS and symbol in ("*", "/"):
        return one
    if one in _NUMBERS and _is_vector(other) and symbol == "*":
        return other
    fix = ""
    if STRING in (one, other):
        fix = '; interpolate instead, as in `"score: {score}"`'
    elif _is_vector(one) or _is_vector(other):
        fix = "; use one part, such as `.x`, or make both vectors"
    return scope.error(
        node_id, Code.WRONG_TYPE, f"{what} does not work on {a(one)} and {a(other)}{fix}"
    )


def _of_bits(scope: Scope, node_id: int, symbol: str, operand: Type) -> Type:
    if operand is INT:
        return INT
    fix = "; for a power, write `**`" if symbol == "^" else ""
    if operand is BOOL and symbol in _FOR_BOOLS:
        fix = f"; for bools, write `{_FOR_BOOLS[symbol]}`"
    message = f"`{symbol}` works on the bits of ints, not on {a(operand)}{fix}"
    return scope.error(node_id, Code.WRONG_TYPE, message)


def _compare(scope: Scope, node_id: int, may_act: bool) -> Type:
    symbols, operands = scope.nodes[node_id].parts, _inputs(scope, node_id)
    if len(symbols) == 1 and symbols[0] in ("in", "not in"):
        return _membership(scope, node_id, *operands)
    if "in" in symbols or "not in" in symbols:
        scope.error(node_id, Code.MISPLACED, "`in` cannot be chained; join the tests with `and`")
    kind = reduce(common_type, [operand.type for operand in operands])
    if not is_value(kind):
        kind = UNKNOWN
    if isinstance(kind, types.Enum) and kind.reads_as_string:
        computed_text = any(each.type == STRING and each.source for each in operands)
        kind = STRING if computed_text else kind
    for operand in operands:
        fit(scope, operand, kind, "this comparison")
    ordered = kind in (*_NUMBERS, STRING, UNKNOWN) or isinstance(kind, types.Enum)
    if not ordered and not set(symbols) <= {"==", "!=", "in", "not in"}:
        scope.error(
            node_id, Code.WRONG_TYPE, f"{a(kind)} has no order; only `==` and `!=` work on it"
        )
    return BOOL


def _membership(scope: Scope, node_id: int, item: Input, holder: Input) -> Type:
    kind = holder.type
    if isinstance(kind, types.ListOf):
        written_out = holder.expression and scope.nodes[holder.expression].kind is Kind.LIST
        wanted = common_type(kind.item, item.type) if written_out else kind.item
        kind = types.ListOf(wanted)
    elif isinstance(kind, types.MapOf):
        wanted = kind.key
    elif isinstance(kind, types.GridOf):
        wanted = scope.registry.types["vec2"]
    elif kind in (STRING, UNKNOWN):
        wanted = kind
    else:
        wanted = scope.error(
            node_id, Code.WRONG_TYPE, f"`in` needs a list, a map, a grid or a string, not {a(kind)}"
        )
    fit(scope, holder, kind, "`in`")
    fit(scope, item, None if wanted is UNSET else wanted, "`in`")
    return BOOL


def _choose(scope: Scope, node_id: int, may_act: bool) -> Type:
    yes, condition, no = _inputs(scope, node_id)
    fit(scope, condition, BOOL, "the condition")
    kind = common_type(yes.type, no.type)
    return kind if is_value(kind) else UNKNOWN


def _common_of(inputs: list[Input]) -> Type:
    kind = reduce(common_type, [each.type for each in inputs], UNSET)
    return kind if is_value(kind) else UNKNOWN


def _list(scope: Scope, node_id: int, may_act: bool) -> Type:
    return types.ListOf(_common_of(_inputs(scope, node_id)))


def _map(scope: Scope, node_id: int, may_act: bool) -> Type:
    pins = scope.nodes[node_id].pins
    if (keys := scope.unit.named_maps.get(node_id)) is not None:
        for key, value in zip(pins[::2], pins[1::2], strict=True):
            keys[value.key] = _key_name(scope, node_id, key)
            if not keys[value.key]:
                scope.error(
                    node_id,
                    Code.BAD_VALUE,
                    "this key must be a plain name, as in `{speed: 3}`",
                    key.place,
                )
            scope.input(node_id, value)
        return types.MapOf(STRING, ANY)
    inputs = _inputs(scope, node_id)
    key_type = _common_of(inputs[::2])
    if types.has_containers(key_type):
        scope.error(node_id, Code.WRONG_TYPE, f"{a(key_type)} cannot be the key of a map")
    return types.MapOf(key_type, _common_of(inputs[1::2]))


def _key_name(scope: Scope, node_id: int, key: Pin) -> str:
    """The name that a key of a `{speed: 3}` map spells, or "" if it is not one."""
    if key.literal is not None:
        return key.literal.value if isinstance(key.literal.value, str) else ""
    source, model = scope.source(node_id, key.key), scope.model
    if source is None or source.output != VALUE:
        return source.output if source else ""
    return model[source.node].name if model[source.node].kind is Kind.NAME else ""


def _index(scope: Scope, node_id: int, may_act: bool) -> Type:
    holder, index = _inputs(scope, node_id)
    kind = fit(scope, holder, what="`[...]`")
    if isinstance(kind, types.MapOf):
        fit(scope, index, kind.key, "the key")
        return kind.value
    if isinstance(kind, types.GridOf):
        fit(scope, index, scope.registry.types["vec2"], "a grid's cell")
        return kind.item
    fit(scope, index, UNKNOWN if kind is UNKNOWN else INT, "the index")
    if isinstance(kind, types.ListOf):
        return kind.item
    if kind in (STRING, UNKNOWN):
        return STRING if kind == STRING else kind
    return scope.error(node_id, Code.WRONG_TYPE, f"{a(kind)} has no items to index")


def _format(scope: Scope, node_id: int, may_act: bool) -> Type:
    node = scope.nodes[node_id]
    if escape := bad_escape_in_format(node):
        scope.error(node_id, Code.BAD_VALUE, bad_escape_message(escape))
    for given, form in zip(_inputs(scope, node_id), node.formats, strict=True):
        kind = fit(scope, given, what="this `{}`")
        if form and kind is not UNKNOWN and not _formats(kind, form):
            example = "`:.1f`" if kind is FLOAT else "`:03d`" if kind is INT else "`:>8`"
            message = f"`:{form}` is not a format for {a(kind)}; an example is {example}"
            scope.error(node_id, Code.BAD_VALUE, message, given.pin.place)
    return STRING


def _formats(kind: Type, form: str) -> bool:
    if _LONG_NUMBER.search(form) or (kind in _NUMBERS and form[-1] in "cn"):
        return False
    try:
        format(kind.lanes[0].zero if kind in _NUMBERS else "", form)
    except ValueError:
        return False
    return True


_RULES: dict[Kind, Callable[[Scope, int, bool], Type]] = {
    Kind.LITERAL: _literal,
    Kind.NAME: names.infer_name,
    Kind.MEMBER: names.infer_member,
    Kind.CALL: names.infer_call,
    Kind.START: names.infer_call,
    Kind.INDEX: _index,
    Kind.UNARY: _unary,
    Kind.BINARY: _binary,
    Kind.COMPARE: _compare,
    Kind.CHOOSE: _choose,
    Kind.LIST: _list,
    Kind.MAP: _map,
    Kind.FORMAT: _format,
    Kind.COLLECT: loops.infer_collect,
    Kind.EACH: loops.declare_loop_names,
    Kind.BROKEN: lambda scope, node_id, may_act: UNKNOWN,
}
