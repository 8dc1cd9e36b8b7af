"""Lowers calls of nodes and funcs."""

from __future__ import annotations

from typing import Any

from wireplay_graphs import types
from wireplay_graphs.checking.places import const_behind
from wireplay_graphs.checking.unit import Applied, DefaultPin, Input, Root, Unit, UserRecord
from wireplay_graphs.ir import code
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import ZERO, Operand, Register
from wireplay_graphs.ir.hosting import call_host, known, method, provided
from wireplay_graphs.ir.values import Value, lanes_of, load, scalar, store, when
from wireplay_graphs.lowering import circles, converting, runs, storage
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.lowering.targets import Cells
from wireplay_graphs.model import Kind
from wireplay_graphs.registry import Declaration, Parameter, Passing, Target
from wireplay_graphs.types import Type

_ADD_AN_ITEM = ("list/append", "list/insert")


class NodeSite:
    """The `CallSite` that a declaration builds its node through."""

    def __init__(self, context: Context, node_id: int, result_type: Type) -> None:
        self._context = context
        self._node_id = node_id
        self._branches = {each.label: each for each in context.unit.model[node_id].branches}
        self.builder: Builder = context.builder
        self.result_type = result_type
        self.object_row = context.object_row
        self.spend = context.spend
        self.settled = context.unit.settled.get(node_id)

    def instance(self) -> tuple[str, Value]:
        return self._context.root.unit.instance_type.table, scalar(self.builder, code.ROW)

    def memory(self, name: str, kind: Type) -> Target:
        context = self._context
        number = context.memories.setdefault(self._node_id, len(context.memories))
        node_name = context.unit.model[self._node_id].name
        label = f"{context.lowering.label(context.root)}.{node_name}.{number}"
        context.lowering.memories[label] = context.root, self._node_id
        table = context.root.unit.instance_type.table
        columns = storage.columns_for(table, f"{name}@{label}", kind)
        return Cells(self.builder, kind, columns, context.row.lane)

    def fire(self, output: str, *values: Value) -> None:
        if (branch := self._branches.get(output)) is not None:
            site = self.builder.site
            for field, value in zip(branch.fields, values, strict=False):
                self._context.declare(self._node_id, field.name, value)
            self._context.block(self._node_id, branch.key)
            self.builder.site = site


def default_of(context: Context, parameter: Parameter) -> Value:
    default = parameter.default
    if not isinstance(default, DefaultPin):
        return converting.from_constant(context.builder, parameter.type, default)
    outer, context.unit = context.unit, default.unit
    value = context.value(default.unit.inputs[default.node][default.key])
    context.unit = outer
    return value


def arguments_of(context: Context, node_id: int, applied: Applied) -> list[Any]:
    """Evaluates the pins in the order they are written, and gives them by parameter."""
    positions = {given: index for index, given in enumerate(applied.arguments) if given}
    values: list[Any] = [None] * len(applied.parameters)
    for given in context.unit.inputs.get(node_id, {}).values():
        if given in positions:
            passing = applied.parameters[positions[given]].passing
            values[positions[given]] = _argument(context, given, passing)
    for index, parameter in enumerate(applied.parameters):
        if values[index] is None:
            values[index] = default_of(context, parameter)
    return values


def _argument(context: Context, given: Input, passing: Passing) -> Any:
    if passing is Passing.PLACE:
        return context.lowering.target(context, given)
    if passing is not Passing.LAZY:
        return context.value(given)

    def evaluate() -> Value:
        context.begin_action()
        return context.value(given)

    return evaluate


def gives_from_const(unit: Unit, applied: Applied) -> bool:
    """Whether a node picks lists or maps out of a const, and can copy just those."""
    target = applied.target
    return (
        isinstance(target, Declaration)
        and target.build_for_const is not None
        and types.has_containers(applied.result)
        and (first := applied.arguments[0]) is not None
        and const_behind(unit, first) is not None
    )


def lower_applied(context: Context, node_id: int, applied: Applied) -> Value:
    receiver = context.value(applied.receiver) if applied.receiver else None
    arguments = arguments_of(context, node_id, applied)
    target, builder = applied.target, context.builder
    if isinstance(target, Root):
        return _call_func(context, node_id, target, receiver, arguments)
    if isinstance(target, UserRecord):
        return Value(builder, target.type, lanes_of(arguments))
    assert isinstance(target, Declaration)
    if target.path in _ADD_AN_ITEM:
        circles.refuse_circle(arguments[0], arguments[-1])
    build = target.build_for_const if gives_from_const(context.unit, applied) else target.build
    assert build is not None
    value = build(NodeSite(context, node_id, applied.result), arguments)
    if value is None:
        return Value(builder, types.NOTHING, ())
    value = value.as_float() if applied.result is types.FLOAT else value
    return Value(builder, applied.result, value.lanes)


def _call_func(
    context: Context, node_id: int, callee: Root, receiver: Value | None, arguments: list[Value]
) -> Value:
    builder = context.builder
    row, object_row = _rows(context, callee, receiver)
    function = context.lowering.function(callee)
    starts = context.unit.model[node_id].kind is Kind.START
    depth = context.deeper(waits_with_caller=function.waits and not starts)
    operands = (row, object_row, depth.lane, *lanes_of(arguments))
    kept_by_callee = receiver is not None or callee.unit is context.root.unit
    if starts:
        owner = (callee.unit, row) if kept_by_callee else (context.root.unit, code.ROW)
        task = runs.start(context, *owner, function, operands, depth)
        return Value(builder, context.lowering.registry.task, task.lanes)
    if not function.waits:
        return Value(builder, callee.result, builder.call(function, operands))
    guest_of = ZERO if receiver is None else builder.load(storage.member(callee.unit), row)
    results = tuple([Register(kind) for kind in function.results])
    builder.add(code.Wait(builder.site, function, results, (guest_of, *operands)))
    return Value(builder, callee.result, results)


def _rows(context: Context, callee: Root, receiver: Value | None) -> tuple[Operand, Operand]:
    if receiver is not None:
        row, object_row = callee.unit.instance_type.rows(receiver)
        return row.lane, object_row.lane
    if callee.unit is context.root.unit:
        return context.row.lane, context.object_row.lane
    if "instance" not in callee.traits:
        return ZERO, context.object_row.lane
    # A library that keeps something for each user gets an instance on the caller's component.
    builder, column = context.builder, storage.library_row(context.root.unit, callee.unit)
    with when(load(builder, column, context.row) == 0):
        user = known(builder, context.root.unit.instance_type.table), context.row
        library = known(builder, callee.unit)
        row = call_host(
            method("library_row"), types.INT, provided(builder), *user, library, is_rare=True
        )
        store(column, context.row, row)
    return builder.load(column, code.ROW), context.object_row.lane
