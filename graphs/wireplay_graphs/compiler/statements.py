"""Lowers signal chains."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from wireplay_graphs import sequences, types
from wireplay_graphs.checking.traits import block_waits
from wireplay_graphs.checking.unit import Applied, Event, Switch
from wireplay_graphs.compiler import calls, expressions
from wireplay_graphs.compiler.context import Context, SharedLocals, lanes_of
from wireplay_graphs.ir import boxing, code
from wireplay_graphs.ir.boxing import box, external, slots
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Constant, Register
from wireplay_graphs.ir.values import Slot, Value, break_if, constant, counting, scalar, when
from wireplay_graphs.model import BODY, ELSE, Kind, Source
from wireplay_graphs.registry import Declaration

RANGE = "list/range"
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
            _RULES.get(kind, _expression)(context, node_id)
        if kind in (Kind.BREAK, Kind.CONTINUE, Kind.RETURN, Kind.GOTO):
            return


def _expression(context: Context, node_id: int) -> None:
    meaning = context.unit.meanings.get(node_id)
    if not isinstance(meaning, Switch):
        expressions.evaluate(context, node_id)
        return
    value = context.value(context.unit.inputs[node_id]["0"])
    cases: list[Case] = [
        (partial(boxing.equal, value, constant(context.builder, case, value.type)), key)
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
        boxing.call_out(sequences.extend, types.NOTHING, old, value, pure=True)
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
        undecided = Slot(constant(builder, True), "undecided")
        for condition, output in cases:
            with when(undecided.get()), when(condition()):
                undecided.set(constant(builder, False))
                context.block(node_id, output)
        with when(undecided.get()):
            context.block(node_id, rest or "")


def _while(context: Context, node_id: int) -> None:
    with context.builder.loop():
        context.begin_action()
        break_if(~context.value(context.unit.inputs[node_id]["condition"]))
        context.spend()
        context.block(node_id, BODY)


def _for(context: Context, node_id: int) -> None:
    builder, given = context.builder, context.unit.inputs[node_id]["items"]
    name = context.unit.model[node_id].name
    meaning = context.unit.meanings.get(given.expression or 0)
    counts = (
        isinstance(meaning, Applied)
        and isinstance(meaning.target, Declaration)
        and meaning.target.path == RANGE
        and not any(meaning.arguments[2:])
    )
    if counts:
        assert isinstance(meaning, Applied) and given.expression is not None
        bounds = calls.arguments_of(context, given.expression, meaning)[:2]
        first, end = bounds if len(bounds) == 2 else (constant(builder, 0), bounds[0])
    else:
        items = builder.python("tuple({0})", context.value(given).lanes, ("object",), pure=True)
        first = constant(builder, 0)
        end = scalar(builder, builder.python("len({0})", items, ("int",), pure=True)[0])
    with counting(first, end) as item:
        context.spend()
        if not counts:
            kind = context.unit.locals[Source(node_id, name)]
            item = boxing.from_python(builder, kind, "{0}[{1}]", (*items, item.lane), pure=True)
        context.declare(node_id, name, item)
        context.block(node_id, BODY)


def _jump(context: Context, node_id: int) -> None:
    context.builder.jump(context.unit.model[node_id].kind.value)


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
    context.builder.block.append(code.Return(lanes_of(values)))


def _fork(context: Context, node_id: int) -> None:
    outputs = [branch.key for branch in context.unit.model[node_id].branches]
    if not any(block_waits(context.unit, node_id, output) for output in outputs):
        for output in outputs:
            context.block(node_id, output)
        return
    builder, shared = context.builder, SharedLocals()
    context.forks.append(shared)
    branches = []
    for output in outputs:
        function = code.Function(f"{builder.function.name[:40]}_branch", waits=True)
        context.builder = Builder(function)
        context.builder.notes = builder.notes
        context.block(node_id, output)
        function.parameters = _free_registers(function.body)
        branches.append(function)
    context.forks.pop()
    context.builder = builder
    context.lowering.functions += branches
    current = tuple([builder.read(register) for register in shared.indexes])
    builder.add(code.Python((shared.cells,), f"[{slots(len(current))}]", current, builder.site))
    runs: list[Register] = []
    for function in branches:
        template = f"{{0}}({slots(len(function.parameters), 1)})"
        runs += builder.python(template, (external(function), *function.parameters), ("object",))
    builder.python(f"yield from host.fork([{slots(len(runs))}])", tuple(runs))
    for register, index in shared.indexes.items():
        cell = (shared.cells, Constant("int", index))
        builder.assign(register, builder.python("{0}[{1}]", cell, (register.kind,), pure=True)[0])


def _free_registers(block: code.Block) -> list[Register]:
    statements = list(code.walk(block))
    defined = {target for statement in statements for target in code.targets_of(statement)}
    used = (operand for statement in statements for operand in statement.operands)
    return [it for it in dict.fromkeys(used) if isinstance(it, Register) and it not in defined]


def _emit(context: Context, node_id: int) -> None:
    applied = context.unit.meanings[node_id]
    assert isinstance(applied, Applied) and isinstance(applied.target, Event)
    arguments = [box(each) for each in calls.arguments_of(context, node_id, applied)]
    to = context.unit.inputs.get(node_id, {}).get("to")
    receiver = box(context.value(to)) if to else external(...)
    operands = (external(applied.target), receiver, context.deeper().lane, *arguments)
    packed = f"({slots(len(arguments), 3)},)" if arguments else "()"
    context.builder.python(f"host.emit({{0}}, {packed}, {{1}}, {{2}})", operands)


def _goto(context: Context, node_id: int) -> None:
    transition = context.lowering.transition(context.unit, context.unit.model[node_id].name)
    operands = (*code.FIXED[:2], context.deeper().lane, code.TRUE)
    context.builder.call(transition, operands)
    if context.root.kind is Kind.ON and not context.forks:
        context.builder.block.append(code.Return(()))
    else:
        context.end_run()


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
}
