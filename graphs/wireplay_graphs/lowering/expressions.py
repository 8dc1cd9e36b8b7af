"""Lowers value wires and expression nodes."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable

from wireplay_graphs import types
from wireplay_graphs.checking.fitting import path_of
from wireplay_graphs.checking.places import const_behind
from wireplay_graphs.checking.unit import (
    Applied,
    CurrentState,
    EnumChoice,
    FieldUse,
    Input,
    Unit,
    VariableUse,
)
from wireplay_graphs.ir import code
from wireplay_graphs.ir.builder import is_harmless
from wireplay_graphs.ir.code import Register
from wireplay_graphs.ir.values import Value, constant, lanes_of, load, when
from wireplay_graphs.lowering import (
    calls,
    cells,
    converting,
    interpolation,
    loops,
    storage,
    targets,
)
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.machine import operators
from wireplay_graphs.model import EACH, OF, VALUE, Kind, Source
from wireplay_graphs.registry import Declaration, Target

_LONGEST_SPECULATION = 32


def lower_input(context: Context, given: Input) -> Value:
    builder, wanted = context.builder, given.wanted
    if given.source is not None:
        if given.source.output == VALUE:
            value = evaluate(context, given.source.node)
            if types.has_containers(value.type) and _could_change_a_const(context.unit, given):
                value = operators.deep_copy(value)
        else:
            value = _local(context, given.source)
        return converting.convert(value, wanted)
    assert given.pin.literal is not None
    literal = given.pin.literal.value
    if isinstance(literal, str) and isinstance(wanted, types.Path):
        return constant(builder, wanted.python(path_of(given)), wanted)
    if isinstance(literal, str) and isinstance(wanted, types.Enum):
        return constant(builder, wanted.indexes[literal], wanted)
    return converting.convert(constant(builder, literal), wanted)


def _could_change_a_const(unit: Unit, given: Input) -> bool:
    """Whether a list or a map inside a const goes to a node that could keep it."""
    kind, meaning = unit.model[given.node].kind, unit.meanings.get(given.node)
    if kind in (Kind.INDEX, Kind.COMPARE, Kind.FORMAT) or isinstance(meaning, FieldUse):
        return False
    if kind in (Kind.FOR, Kind.EACH):
        gives = unit.locals[Source(given.node, unit.model[given.node].name)]
    elif isinstance(meaning, Applied) and not meaning.is_action:
        if given is meaning.arguments[0] and calls.gives_from_const(unit, meaning):
            return False
        gives = meaning.result
    else:
        gives = given.type
    return types.has_containers(gives) and const_behind(unit, given) is not None


def evaluate(context: Context, node_id: int) -> Value:
    builder, kind = context.builder, context.unit.node_types[node_id]
    if isinstance(kind, types.TypeOf):
        return Value(builder, kind, ())
    outer, builder.site = builder.site, context.site(node_id)
    context.lowering.count_step(builder.site)
    value = _RULES[context.unit.model[node_id].kind](context, node_id)
    context.lowering.observer.evaluated(context, node_id, value)
    builder.site = outer
    return value


def _local(context: Context, source: Source) -> Value:
    if context.unit.model[source.node].kind is Kind.NODE:
        return _shared_node(context, source.node)
    local = context.locals[source]
    return (
        Value(context.builder, local.type, local.lanes) if isinstance(local, Value) else local.get()
    )


def _shared_node(context: Context, node_id: int) -> Value:
    memo, builder = context.memo, context.builder
    given = context.unit.inputs[node_id]["value"]
    if node_id in memo.certain:
        return memo.certain[node_id]
    if builder.nesting == memo.nesting and node_id not in memo.possible:
        value = lower_input(context, given)
    else:  # on a lazy pin, so only the run knows whether it has been evaluated
        is_first = node_id not in memo.possible and not memo.loops
        if node_id not in memo.possible:
            done = Register("bool", "done", mutable=True)
            kept = [Register(lane.kind, "kept", mutable=True) for lane in given.wanted.lanes]
            memo.possible[node_id] = done, kept
            memo.block[memo.position : memo.position] = [
                code.Set(it, f"copy_{it.kind}", (code.zero(it.kind),)) for it in (done, *kept)
            ]
        done, kept = memo.possible[node_id]
        if is_first:
            value = _keep(context, given, done, kept)
        else:
            with builder.when(builder.apply("not", builder.read(done))):
                _branch_of(context, lambda: _keep(context, given, done, kept))
            value = Value(builder, given.wanted, tuple([builder.read(each) for each in kept]))
    memo.certain[node_id] = value
    return value


def _keep(context: Context, given: Input, done: Register, kept: list[Register]) -> Value:
    value = lower_input(context, given)
    for register, lane in zip((*kept, done), (*value.lanes, code.TRUE), strict=True):
        context.builder.assign(register, lane)
    return value


def _branch_of(context: Context, build: Callable[[], Value]) -> Value:
    """What is evaluated on one path only is not known after it."""
    certain = context.memo.certain
    count = len(certain)
    value = build()
    while len(certain) > count:
        certain.popitem()
    return value


def _either(
    context: Context, condition: Value, yes: Callable[[], Value], no: Callable[[], Value]
) -> Value:
    """The value of one of two expressions. The other is left out, unless no one could tell."""
    builder = context.builder
    if condition.known is not None:
        return yes() if condition.known else no()
    with builder.aside() as yes_block:
        yes_value = _branch_of(context, yes)
    with builder.aside() as no_block:
        no_value = _branch_of(context, no)
    short = len(yes_block) + len(no_block) <= _LONGEST_SPECULATION
    if short and is_harmless(yes_block + no_block) and not context.memo.possible:
        builder.block += yes_block + no_block
        if yes_value.lanes == (code.TRUE,):
            return condition | no_value
        if no_value.lanes == (code.FALSE,):
            return condition & yes_value
        return condition.select(yes_value, no_value)
    results = [Register(lane.kind, mutable=True) for lane in yes_value.lanes]
    for block, value in ((yes_block, yes_value), (no_block, no_value)):
        pairs = zip(results, value.lanes, strict=True)
        block += [code.Set(result, f"copy_{result.kind}", (lane,)) for result, lane in pairs]
    builder.block.append(code.If((condition.lane,), yes_block, no_block))
    return Value(builder, yes_value.type, tuple([builder.read(each) for each in results]))


def target_of(context: Context, given: Input) -> Target:
    assert given.source is not None
    if given.source.output != VALUE:
        local = context.locals[given.source]
        assert not isinstance(local, Value)
        return local
    node_id = given.source.node
    meaning = context.unit.meanings.get(node_id)
    if isinstance(meaning, FieldUse):
        return targets.Part(target_of(context, meaning.receiver), context.unit.model[node_id].name)
    if isinstance(meaning, VariableUse):
        return _variable(context, meaning)
    if isinstance(meaning, Applied):
        assert isinstance(meaning.target, Declaration)
        site = calls.NodeSite(context, node_id, meaning.result)
        return targets.Property(site, meaning.target, calls.arguments_of(context, node_id, meaning))
    return _item(context, node_id)


def _variable(context: Context, use: VariableUse) -> Target:
    variable = use.variable
    columns = context.lowering.columns(variable)
    if variable.kind in (Kind.GLOBAL, Kind.CONST):
        return targets.Cells(context.builder, variable.type, columns)
    holder = lower_input(context, use.receiver) if use.receiver else None
    return targets.Cells(context.builder, variable.type, columns, context.row.lane, holder)


def _item(context: Context, node_id: int) -> Target:
    inputs = context.unit.inputs[node_id]
    holder, index = lower_input(context, inputs[OF]), lower_input(context, inputs["index"])
    if isinstance(holder.type, types.GridOf):
        holder, index = holder.field("values"), cells.index_of(holder, index)
    return targets.Item(context.unit.node_types[node_id], holder, index)


def _named(context: Context, node_id: int) -> Value:
    meaning, builder = context.unit.meanings[node_id], context.builder
    if isinstance(meaning, Applied):
        return calls.lower_applied(context, node_id, meaning)
    if isinstance(meaning, FieldUse):
        return lower_input(context, meaning.receiver).field(context.unit.model[node_id].name)
    if isinstance(meaning, EnumChoice):
        return constant(builder, meaning.position, meaning.type)
    if isinstance(meaning, CurrentState):
        row = context.row
        if meaning.receiver is not None:
            row = meaning.unit.instance_type.rows(lower_input(context, meaning.receiver))[0]
        number = load(builder, storage.state(meaning.unit), row)
        position = (number > 0).select(number.minus(1), 0)
        return Value(builder, meaning.unit.states, position.lanes)
    assert isinstance(meaning, VariableUse)
    if meaning.variable.kind is Kind.CONST and (lanes := context.lowering.fold(meaning.variable)):
        return Value(builder, meaning.variable.type, lanes)
    return _variable(context, meaning).get()


def _values(context: Context, node_id: int) -> list[Value]:
    return [lower_input(context, each) for each in context.unit.inputs.get(node_id, {}).values()]


def _unary(context: Context, node_id: int) -> Value:
    symbol, (operand,) = context.unit.model[node_id].name, _values(context, node_id)
    if symbol == "~":
        return operand.apply("bit_xor", -1)
    return ~operand if symbol == "not" else -operand if symbol == "-" else operand


def _binary(context: Context, node_id: int) -> Value:
    symbol, inputs = context.unit.model[node_id].name, context.unit.inputs[node_id]
    left = lower_input(context, inputs["a"])
    if symbol == "and":
        return _either(
            context, left, lambda: lower_input(context, inputs["b"]), lambda: left.like(False)
        )
    if symbol == "or":
        return _either(
            context, left, lambda: left.like(True), lambda: lower_input(context, inputs["b"])
        )
    return arithmetic(symbol, left, lower_input(context, inputs["b"]))


def arithmetic(symbol: str, left: Value, right: Value) -> Value:
    if left.lane.kind != "object":
        return left.binary(symbol, right)
    if isinstance(left.known, str) and isinstance(right.known, str) and len(left.known) < 1000:
        return left.like(left.known + right.known)
    return operators.joined(left, right)


def _compare(context: Context, node_id: int) -> Value:
    symbols = context.unit.model[node_id].parts
    first, *others = context.unit.inputs[node_id].values()

    def from_here(left: Value, index: int) -> Value:
        right = lower_input(context, others[index])
        holds = _comparison(context, symbols[index], left, right)
        if index + 1 == len(others):
            return holds
        return _either(
            context, holds, lambda: from_here(right, index + 1), lambda: left.like(False)
        )

    return from_here(lower_input(context, first), 0)


def _comparison(context: Context, symbol: str, left: Value, right: Value) -> Value:
    if symbol in ("==", "!="):
        same = converting.equal(left, right)
        return same if symbol == "==" else ~same
    if isinstance(right.type, types.GridOf):
        is_inside: Value = cells.is_within(right, *left.split())
        return is_inside if symbol == "in" else ~is_inside
    if right.lane.kind != "object":
        return left.compare(symbol, right)
    if symbol not in ("in", "not in"):
        return operators.in_order(symbol, left, right)
    if isinstance(left.type, types.Reference):
        held = _either(
            context,
            left.type.exists(left),
            lambda: operators.contains(right, left),
            lambda: operators.holds_gone(right),
        )
    else:
        held = operators.contains(right, left)
    return held if symbol == "in" else ~held


def _choose(context: Context, node_id: int) -> Value:
    inputs = context.unit.inputs[node_id]
    return _either(
        context,
        lower_input(context, inputs["condition"]),
        lambda: lower_input(context, inputs["yes"]),
        lambda: lower_input(context, inputs["no"]),
    )


def _list(context: Context, node_id: int) -> Value:
    kind = context.unit.node_types[node_id]
    return operators.new_list(context.builder, kind, _values(context, node_id))


def _collect(context: Context, node_id: int) -> Value:
    inputs, memo = context.unit.inputs[node_id], context.memo
    items = operators.new_list(context.builder, context.unit.node_types[node_id])

    def turn() -> Value:
        condition = inputs.get("condition")
        with when(lower_input(context, condition) if condition else items.like(True)):
            operators.append_if_room(items, lower_input(context, inputs["value"]))
        return items

    # A default of another file is lowered in its caller, whose nodes may have the same numbers.
    outer = context.locals
    context.locals = ChainMap({}, outer)
    with loops.turns(context, inputs[EACH].expression or 0):
        memo.loops += 1
        _branch_of(context, turn)
        memo.loops -= 1
    context.locals = outer
    return items


def _map(context: Context, node_id: int) -> Value:
    builder, values = context.builder, _values(context, node_id)
    if (names := context.unit.named_maps.get(node_id)) is not None:
        by_name = dict(zip(names.values(), values, strict=True))
        kind = types.NamedValues({name: value.type for name, value in by_name.items()})
        return Value(builder, kind, lanes_of(list(by_name.values())))
    entries = operators.new_map(builder, context.unit.node_types[node_id])
    for key, value in zip(values[::2], values[1::2], strict=True):
        operators.set_item(entries, key, value)
    return entries


_RULES: dict[Kind, Callable[[Context, int], Value]] = {
    Kind.LITERAL: lambda context, node_id: _values(context, node_id)[0],
    Kind.INDEX: lambda context, node_id: _item(context, node_id).get(),
    Kind.UNARY: _unary,
    Kind.BINARY: _binary,
    Kind.COMPARE: _compare,
    Kind.CHOOSE: _choose,
    Kind.LIST: _list,
    Kind.MAP: _map,
    Kind.FORMAT: interpolation.lower_format,
    Kind.COLLECT: _collect,
    **dict.fromkeys((Kind.NAME, Kind.MEMBER, Kind.CALL, Kind.START), _named),
}
KINDS = tuple(_RULES)
