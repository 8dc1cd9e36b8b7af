"""Lowers signal chains."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from wireplay_graphs import types
from wireplay_graphs.checking.traits import block_waits
from wireplay_graphs.checking.unit import Applied, Event, Switch
from wireplay_graphs.failures import Cause
from wireplay_graphs.ir import code
from wireplay_graphs.ir.values import Mutable, Value, break_if, constant, lanes_of, when
from wireplay_graphs.lowering import calls, circles, converting, events, expressions, loops, runs
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.machine import operators
from wireplay_graphs.model import BODY, ELSE, Kind

_DEEPEST_NESTED_CHAIN = 30

Case = tuple[Callable[[], Value], str]


def lower_block(context: Context, owner: int, output: str) -> None:
    model, builder = context.unit.model, context.builder
    for node_id in context.unit.block(owner, output):
        kind = model[node_id].kind
        if kind not in (Kind.LOOSE, Kind.NODE):
            builder.site = context.site(node_id)
            context.lowering.observer.reached(context, node_id)
            context.begin_action()
            _RULES[kind](context, node_id)
        if kind in (Kind.BREAK, Kind.CONTINUE, Kind.RETURN, Kind.GOTO):
            return


def _expression(context: Context, node_id: int) -> None:
    meaning = context.unit.meanings.get(node_id)
    if not isinstance(meaning, Switch):
        expressions.evaluate(context, node_id)
        return
    value = context.value(context.unit.inputs[node_id]["0"])
    cases: list[Case] = [
        (partial(converting.equal, value, constant(context.builder, case, value.type)), key)
        for key, case in meaning.cases.items()
        if case is not ...
    ]
    rest = next((key for key, case in meaning.cases.items() if case is ...), None)
    _first_that_holds(context, node_id, cases, rest)


def _let(context: Context, node_id: int) -> None:
    value = context.value(context.unit.inputs[node_id]["value"])
    context.declare(node_id, context.unit.model[node_id].name, value)


def _assign(context: Context, node_id: int) -> None:
    symbol, inputs = context.unit.model[node_id].name[:-1], context.unit.inputs[node_id]
    value = None
    if _is_action(context, inputs["value"].expression):  # the signal reaches that node first
        value = context.value(inputs["value"])
        context.begin_action()
    target = expressions.target_of(context, inputs["target"])
    old = target.get() if symbol else None
    value = context.value(inputs["value"]) if value is None else value
    if old is None:
        target.set(value)
    elif isinstance(old.type, types.ListOf):
        circles.refuse_circle_of_any(old, value)
        operators.extend(old, value)
        target.set(old)
    else:
        target.set(expressions.arithmetic(symbol, old, value))


def _is_action(context: Context, node_id: int | None) -> bool:
    meaning = context.unit.meanings.get(node_id or 0)
    return isinstance(meaning, Applied) and meaning.is_action


def _if(context: Context, node_id: int) -> None:
    def condition(key: str) -> Value:
        context.builder.site = context.site(node_id)
        context.begin_action()
        return context.value(context.unit.inputs[node_id][key])

    cases: list[Case] = [(partial(condition, key), key) for key in context.unit.inputs[node_id]]
    _first_that_holds(context, node_id, cases, ELSE)


def _first_that_holds(context: Context, node_id: int, cases: list[Case], rest: str | None) -> None:
    builder = context.builder
    if not cases:
        context.block(node_id, rest or "")
    elif len(cases) == 1 or builder.nesting + len(cases) <= _DEEPEST_NESTED_CHAIN:
        (condition, output), *others = cases
        with when(condition()):
            context.block(node_id, output)
        with builder.otherwise():
            _first_that_holds(context, node_id, others, rest)
    else:  # side by side, so that a long chain does not nest
        undecided = Mutable(constant(builder, True), "undecided")
        for condition, output in cases:
            with when(undecided.get()), when(condition()):
                undecided.set(constant(builder, False))
                context.block(node_id, output)
        with when(undecided.get()):
            context.block(node_id, rest or "")


def _while(context: Context, node_id: int) -> None:
    with context.builder.loop(may_be_long=True):
        context.begin_action()
        break_if(~context.value(context.unit.inputs[node_id]["condition"]))
        context.spend()
        context.block(node_id, BODY)


def _for(context: Context, node_id: int) -> None:
    with loops.turns(context, node_id):
        context.block(node_id, BODY)


def _jump(context: Context, node_id: int) -> None:
    is_break = context.unit.model[node_id].kind is Kind.BREAK
    context.builder.jump("break" if is_break else "continue")


def _return(context: Context, node_id: int) -> None:
    inputs = list(context.unit.inputs.get(node_id, {}).values())
    values = [context.value(given) for given in inputs]
    if len(values) > 1:
        assert isinstance(context.root.result, types.Record)
        names = context.root.result.fields
        by_name = {
            given.pin.label or name: value
            for given, name, value in zip(inputs, names, values, strict=True)
        }
        values = [by_name[name] for name in names]
    context.builder.give(*lanes_of(values))


def _fork(context: Context, node_id: int) -> None:
    outputs = [branch.key for branch in context.unit.model[node_id].branches]
    if not any(block_waits(context.unit, node_id, output) for output in outputs):
        for output in outputs:
            context.block(node_id, output)
    else:
        runs.fork(context, node_id, outputs)


def _emit(context: Context, node_id: int) -> None:
    applied = context.unit.meanings[node_id]
    assert isinstance(applied, Applied) and isinstance(applied.target, Event)
    arguments = calls.arguments_of(context, node_id, applied)
    to = context.unit.inputs.get(node_id, {}).get("to")
    receiver = context.value(to) if to else None
    events.emit(context.lowering, applied.target, arguments, receiver, context.deeper())


def _goto(context: Context, node_id: int) -> None:
    transition = context.lowering.transition(context.unit, context.unit.model[node_id].name)
    operands = (*code.FIXED[:2], context.deeper().lane, code.TRUE)
    context.builder.call(transition, operands)
    if context.root.kind is Kind.ON and not context.forks:
        context.builder.give()
    else:
        context.builder.fail_if(code.TRUE, Cause.ENDED, "")


_RULES: dict[Kind, Callable[[Context, int], None]] = {
    Kind.LET: _let,
    Kind.ASSIGN: _assign,
    Kind.IF: _if,
    Kind.WHILE: _while,
    Kind.FOR: _for,
    Kind.BREAK: _jump,
    Kind.CONTINUE: _jump,
    Kind.RETURN: _return,
    Kind.FORK: _fork,
    Kind.EMIT: _emit,
    Kind.GOTO: _goto,
    **dict.fromkeys(expressions.KINDS, _expression),
}
