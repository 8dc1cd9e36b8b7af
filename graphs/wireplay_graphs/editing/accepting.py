"""What an output gives and what a pin takes, for wires that are not there yet."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from wireplay_graphs import types
from wireplay_graphs.checking.fitting import conversion_cost, is_value
from wireplay_graphs.checking.unit import Applied, Root, Unit
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.structure import Input
from wireplay_graphs.ir.arithmetic import BIT_OPERATORS
from wireplay_graphs.model import OF, VALUE, Kind, Source
from wireplay_graphs.registry import Declaration, Parameter
from wireplay_graphs.types import ANY, BOOL, FLOAT, INT, STRING, UNKNOWN, UNSET, Type


class Wanted(NamedTuple):
    type: Type  # what the pin takes now; UNKNOWN if that is open
    takes: Callable[[Type], bool]


def fits(given: Type, wanted: Type) -> bool:
    """Like the checker's rule, but a type variable on either side fits anything."""
    if wanted is types.ANY_ENUM:
        return isinstance(given, types.Enum) or given is UNKNOWN
    if given is types.ANY_ENUM:
        return isinstance(wanted, types.Enum) or wanted in (ANY, UNKNOWN)
    if isinstance(wanted, types.Variable) or isinstance(given, types.Variable) or given is UNSET:
        return is_value(given) and is_value(wanted)
    if isinstance(given, types.ListOf) and isinstance(wanted, types.ListOf):
        return _same(given.item, wanted.item)
    if isinstance(given, types.GridOf) and isinstance(wanted, types.GridOf):
        return _same(given.item, wanted.item)
    if isinstance(given, types.MapOf) and isinstance(wanted, types.MapOf):
        return _same(given.key, wanted.key) and _same(given.value, wanted.value)
    if isinstance(wanted, types.TypeOf):
        return isinstance(given, types.TypeOf)
    return conversion_cost(given, wanted) is not None


def _same(one: Type, other: Type) -> bool:
    is_open = (isinstance(it, types.Variable) or it in (ANY, UNSET, UNKNOWN) for it in (one, other))
    return one == other or any(is_open)


def either_fits(one: Type, other: Type) -> bool:
    return fits(one, other) or fits(other, one)


def is_iterable(kind: Type) -> bool:
    return isinstance(kind, types.ListOf | types.MapOf | types.GridOf) or kind in (STRING, UNKNOWN)


def arithmetic_result(symbol: str, left: Type, right: Type) -> Type | None:
    """None if the operator does not work on these. UNKNOWN stands for any operand."""
    if UNKNOWN in (left, right):
        known = right if left is UNKNOWN else left
        return UNKNOWN if known is UNKNOWN or arithmetic_result(symbol, known, known) else None
    if symbol in (*BIT_OPERATORS, "~"):
        return INT if left is right is INT else None
    numbers = [it in (INT, FLOAT) for it in (left, right)]
    vectors = [isinstance(it, types.Record) and it.is_vector for it in (left, right)]
    if all(numbers):
        return FLOAT if symbol == "/" or FLOAT in (left, right) else INT
    if symbol == "+" and (left == STRING or isinstance(left, types.ListOf)):
        return left if either_fits(left, right) else None
    if vectors[0] and symbol in (("+", "-", "*", "/") if left == right else ("*", "/")):
        return left if left == right or numbers[1] else None
    return right if numbers[0] and vectors[1] and symbol == "*" else None


def applied_at(unit: Unit, node_id: int) -> Applied | None:
    meaning = unit.meanings.get(node_id)
    return meaning if isinstance(meaning, Applied) else None


def declaration_at(unit: Unit, node_id: int) -> Declaration | None:
    applied = applied_at(unit, node_id)
    return applied.target if applied and isinstance(applied.target, Declaration) else None


def is_action(unit: Unit, node_id: int) -> bool:
    node, applied = unit.model[node_id], applied_at(unit, node_id)
    if node.kind is not Kind.CALL:
        return node.kind is Kind.START
    gives_nothing = unit.node_types.get(node_id) is types.NOTHING
    return bool(node.branches or gives_nothing or (applied and applied.is_action))


def offered_values(unit: Unit, node_id: int) -> dict[str, Sequence[Parameter]]:
    """What a root ("") or each named output carries, whether or not the text names it."""
    if declaration := declaration_at(unit, node_id):
        return dict(declaration.outputs)
    root = next((each for each in unit.roots if each.node == node_id), None)
    return {"": root.parameters} if root else {}


def output_type(graph: EditableGraph, source: Source) -> Type:
    unit = graph.unit
    if source.output == VALUE:
        return unit.node_types.get(source.node, UNKNOWN)
    if source in unit.locals:
        return unit.locals[source]
    offered = (it for values in offered_values(unit, source.node).values() for it in values)
    return next((each.type for each in offered if each.name == source.output), UNKNOWN)


def parameter_at(unit: Unit, at: Input) -> int | None:
    """Which of a call's parameters an address means."""
    applied = applied_at(unit, at[0])
    if applied is None:
        return None
    if unit.model[at[0]].pin(at[1]):
        given = unit.inputs.get(at[0], {}).get(at[1])
        found = [index for index, each in enumerate(applied.arguments) if each is given]
        if given is None or found or not at[1].isdigit():
            return found[0] if given and found else None
        # An empty pin that has a default counts as left out.
        if not given.pin.label:
            receiver = unit.inputs[at[0]].get(OF)
            return int(at[1]) + bool(receiver and receiver in applied.arguments)
        at = at[0], given.pin.label
    names = [each.name for each in applied.parameters]
    return names.index(at[1]) if at[1] in names else None


def pin_key(unit: Unit, at: Input) -> str | None:
    """The key of the pin that an address means, if that is in the text."""
    node, index = unit.model[at[0]], parameter_at(unit, at)
    if node.pin(at[1]):
        return at[1]
    keys = (pin.key for pin in node.pins if index is not None)
    return next((key for key in keys if parameter_at(unit, (at[0], key)) == index), None)


def overloads_for(graph: EditableGraph, at: Input) -> list[Declaration]:
    """The forms of a call that suit the wires on its other pins."""
    applied, index = applied_at(graph.unit, at[0]), parameter_at(graph.unit, at)
    if applied is None or not isinstance(target := applied.target, Declaration):
        return []
    names = [each.name for each in target.parameters]
    return [
        each
        for each in dict.fromkeys([target, *graph.registry.nodes.get(target.name, ())])
        if [it.name for it in each.parameters[1:]] == names[1:]
        and len(each.parameters) == len(names)
        and (not each.is_member or graph.model[at[0]].pin(OF))
        and all(
            number == index or not given or not given.source or fits(given.type, parameter.type)
            for number, (given, parameter) in enumerate(
                zip(applied.arguments, each.parameters, strict=True)
            )
        )
    ]


def wanted_at(graph: EditableGraph, at: Input) -> Wanted:
    unit, (node_id, key) = graph.unit, at
    node, inputs = graph.model[node_id], unit.inputs.get(node_id, {})
    now = inputs[key].wanted if key in inputs else UNKNOWN
    wired = {other: it.type for other, it in inputs.items() if other != key and it.source}
    applied, index = applied_at(unit, node_id), parameter_at(unit, at)
    if applied and index is not None:
        now, first = applied.parameters[index].type, applied.arguments[0]
        forms = [each.parameters[index].type for each in overloads_for(graph, at)]
        is_settled = index and first and first.source and len(forms) == 1
        kinds = [now] if is_settled or not forms else forms
        return Wanted(now, lambda given: any(fits(given, each) for each in kinds))
    match node.kind:
        case Kind.BINARY if node.name not in ("and", "or"):
            other = next(iter(wired.values()), UNKNOWN)
            step = 1 if key == "a" else -1
            return Wanted(now, lambda it: bool(arithmetic_result(node.name, *(it, other)[::step])))
        case Kind.UNARY if node.name != "not":
            sign = node.name.replace("+", "-")
            return Wanted(now, lambda given: bool(arithmetic_result(sign, given, given)))
        case Kind.ASSIGN if key == "value" and node.name != "=" and "target" in inputs:
            target = inputs["target"].type
            symbol = node.name[:-1]
            return Wanted(
                now, lambda it: fits(arithmetic_result(symbol, target, it) or types.NOTHING, target)
            )
        case Kind.COMPARE if "in" in node.parts or "not in" in node.parts:
            return Wanted(now, is_iterable if key == "1" else is_value)
        case Kind.COMPARE | Kind.LIST | Kind.CHOOSE if key != "condition":
            wired.pop("condition", None)
            return Wanted(now, lambda it: all(either_fits(it, each) for each in wired.values()))
        case Kind.FOR | Kind.EACH | Kind.INDEX if key != "index":
            return Wanted(now, is_iterable)
        case Kind.MEMBER if isinstance(now, types.Record):
            return Wanted(now, lambda given: node.name in getattr(given, "fields", ()))
        case Kind.COLLECT if key == "condition":
            now = BOOL
        case Kind.EMIT if key == "to":
            now = graph.registry.types["object"]
        case Kind.FUNC | Kind.EVENT | Kind.RECORD:
            fields = getattr(unit.members.get(node_id), "parameters", ())
            now = next((each.type for each in fields if each.name == key), UNKNOWN)
        case kind if _is_open(kind, key, node.type is not None, applied):
            return Wanted(now, is_value)
        case Kind.PROP | Kind.VAR | Kind.GLOBAL:
            now = getattr(unit.members.get(node_id), "type", UNKNOWN)
    return Wanted(now, lambda given: is_value(given) and fits(given, now))


def _is_open(kind: Kind, key: str, has_type: bool, applied: Applied | None) -> bool:
    """Whether a pin takes its type from whatever reaches it."""
    if kind in (Kind.LET, Kind.NODE, Kind.PROP, Kind.VAR, Kind.GLOBAL, Kind.CONST):
        return not has_type
    if kind is Kind.CALL:
        return not (applied and isinstance(applied.target, Root))
    return kind in (Kind.LITERAL, Kind.FORMAT, Kind.MAP, Kind.COLLECT) or key == "target"
