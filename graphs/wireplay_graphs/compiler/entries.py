"""The functions that the host calls: all the roots of one kind in turn, and changes of state."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wireplay_graphs.checking.roots import ENTER, EXIT
from wireplay_graphs.checking.unit import Event, Root, Unit
from wireplay_graphs.compiler import storage
from wireplay_graphs.compiler.context import Context, lanes_of
from wireplay_graphs.ir import boxing, code
from wireplay_graphs.ir.code import Column, Constant, Operand
from wireplay_graphs.ir.values import Value, constant, load, store, when
from wireplay_graphs.registry import RootKind
from wireplay_graphs.types import ANY, BOOL

if TYPE_CHECKING:
    from wireplay_graphs.compiler.lowering import Lowering

START = "start"


@dataclass(frozen=True, slots=True)
class RunKind:
    """What the host needs to know of a root that may wait or start a func."""

    entry: str
    waits: bool
    busy: Column | None = None  # to be set while it waits
    has_state_runs: Column | None = None  # to be set if it belongs to a state
    sleeps: bool = False  # while it waits, its entry has nothing else to do


@dataclass(frozen=True, slots=True)
class Entry:
    """Its function takes the three fixed parameters and, unless `per_frame`, a tuple of values."""

    name: str
    trigger: RootKind | Event
    function: code.Function
    roots: tuple[Root, ...]

    @property
    def per_frame(self) -> bool:
        return isinstance(self.trigger, RootKind) and self.trigger.per_frame


def _context(lowering: Lowering, unit: Unit, node_id: int, function: code.Function) -> Context:
    lowering.functions.append(function)
    return Context(lowering, Root(unit, node_id, function.name, unit.model[node_id].kind), function)


def build_entry(
    lowering: Lowering, unit: Unit, trigger: RootKind | Event, roots: list[Root]
) -> Entry:
    function = code.Function(f"run_{trigger.name}")
    entry = Entry(trigger.name, trigger, function, tuple(roots))
    node_id = roots[0].node if roots else unit.names[unit.states.choices[0]]
    context = _context(lowering, unit, node_id, function)
    builder, row = context.builder, context.row
    arguments: list[Value] = []
    if not entry.per_frame:
        boxed = context.parameter("arguments", ANY).lane
        for index in range(max([len(unit.model[root.node].fields) for root in roots], default=0)):
            kind, operands = trigger.parameters[index].type, (boxed, Constant("int", index))
            arguments.append(boxing.from_python(builder, kind, "{0}[{1}]", operands, pure=True))
    is_lifecycle = isinstance(trigger, RootKind) and trigger.is_lifecycle
    needs_activity = entry.per_frame or not is_lifecycle
    state = storage.state(unit)
    if unit.states.choices and (entry.per_frame or (is_lifecycle and trigger.name == START)):
        with when(load(builder, state, row) == 0):
            first = lowering.transition(unit, unit.states.choices[0])
            builder.call(first, (*code.FIXED, code.FALSE))
    in_states = [root for root in roots if root.state]
    state_at_first = load(builder, state, row) if in_states else row
    has_run = bool(unit.states.choices)
    for root in (*[each for each in roots if not each.state], *in_states):
        may_run = constant(builder, True)
        if root.state:
            number = unit.states.indexes[root.state] + 1
            may_run = (state_at_first == number) & (load(builder, state, row) == number)
            if entry.per_frame:
                entered = load(builder, storage.entered_in_pass(unit), row)
                may_run &= entered != load(builder, storage.PASS)
        if has_run and needs_activity:
            may_run &= load(builder, storage.active(unit), row)
        busy = None
        if entry.per_frame and "waits" in root.traits:
            busy = storage.busy(unit, lowering.label(root))
            may_run &= ~load(builder, busy, row)
        with when(may_run):
            values = lanes_of(arguments[: len(unit.model[root.node].fields)])
            _run(context, root, values, busy, sleeps=len(roots) == 1 and not root.state)
        has_run = True
    return entry


def _run(
    context: Context,
    root: Root,
    values: tuple[Operand, ...] = (),
    busy: Column | None = None,
    sleeps: bool = False,
) -> None:
    kind = None
    if root.traits & {"waits", "starts"}:
        flag = storage.has_state_runs(root.unit) if _belongs_to_state(root) else None
        if flag is not None:  # the host does so too, but machine code begins a run without it
            store(flag, context.row, constant(context.builder, True))
        kind = RunKind(root.name, "waits" in root.traits, busy, flag, sleeps and busy is not None)
    function, instances = context.lowering.function(root), storage.instances(root.unit)
    context.builder.add(code.Run(function, (*code.FIXED, *values), instances, kind))


def _belongs_to_state(root: Root) -> bool:
    return bool(root.state) and root.trigger is not EXIT


def build_exit(lowering: Lowering, unit: Unit, function: code.Function) -> None:
    """Runs the `on exit` roots of the current state."""
    exits = lowering.roots_by_trigger(unit)[EXIT]
    context = _context(lowering, unit, exits[0].node, function)
    for root in exits:
        _run_if_in_its_state(
            context, root, load(context.builder, storage.exiting(unit), context.row)
        )


def _run_if_in_its_state(context: Context, root: Root, also: Value) -> None:
    number = root.unit.states.indexes[root.state] + 1
    with when((load(context.builder, storage.state(root.unit), context.row) == number) & also):
        _run(context, root)


def build_transition(lowering: Lowering, unit: Unit, name: str, function: code.Function) -> None:
    """Its last parameter is false for the first state, whose update need not wait for a pass."""
    context = _context(lowering, unit, unit.names[name], function)
    builder, row = context.builder, context.row
    is_goto = context.parameter("is_goto", BOOL)
    by_trigger = lowering.roots_by_trigger(unit)
    if EXIT in by_trigger:
        exiting = storage.exiting(unit)
        with when(~load(builder, exiting, row)):
            store(exiting, row, constant(builder, True))
            builder.call(lowering.exit_of_state(unit), code.FIXED)
            with when(~load(builder, exiting, row)):  # a `goto` in `on exit` got there first
                builder.block.append(code.Return(()))
        store(exiting, row, constant(builder, False))
    with when(load(builder, storage.has_state_runs(unit), row)):
        builder.python("host.leave_state({0})", context.instance().lanes)
        store(storage.has_state_runs(unit), row, constant(builder, False))
    store(storage.state(unit), row, constant(builder, unit.states.indexes[name] + 1))
    store(storage.entered_in_pass(unit), row, is_goto.select(load(builder, storage.PASS), -1))
    enters = [root for root in by_trigger.get(ENTER, ()) if root.state == name]
    if len(enters) == 1:
        _run(context, enters[0])
    elif enters:  # if one leaves and comes back, that entry has run the rest
        made = storage.entries_made(unit)
        this_entry = load(builder, made, row).apply("add_small", 1)
        store(made, row, this_entry)
        for root in enters:
            _run_if_in_its_state(context, root, load(builder, made, row) == this_entry)
