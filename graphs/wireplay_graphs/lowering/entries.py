"""The functions that the host calls: all the roots of one kind in turn, and changes of state."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wireplay_graphs.checking.roots import ENTER, EXIT
from wireplay_graphs.checking.unit import Event, Root, Unit
from wireplay_graphs.ir import code
from wireplay_graphs.ir.code import Column, Operand, Site
from wireplay_graphs.ir.values import Value, constant, lanes_of, load, store, when
from wireplay_graphs.lowering import runs, storage
from wireplay_graphs.lowering.context import Context
from wireplay_graphs.machine.runs import is_running, leave_state
from wireplay_graphs.machine.state import Members
from wireplay_graphs.machine.translating import call_routine
from wireplay_graphs.registry import Parameter, RootKind
from wireplay_graphs.types import BOOL

if TYPE_CHECKING:
    from wireplay_graphs.lowering.program import Lowering

START = "start"


@dataclass(frozen=True, slots=True)
class Entry:
    """Its function takes the three fixed parameters and then the lanes of its own."""

    name: str
    trigger: RootKind | Event
    function: code.Function
    roots: tuple[Root, ...]
    parameters: tuple[Parameter, ...]
    site: Site
    values_read: int  # by the root that reads the most

    @property
    def per_frame(self) -> bool:
        return isinstance(self.trigger, RootKind) and self.trigger.per_frame


def _context(lowering: Lowering, unit: Unit, node_id: int, function: code.Function) -> Context:
    lowering.functions.append(function)
    return Context(lowering, Root(unit, node_id, function.name, unit.model[node_id].kind), function)


def build_entry(
    lowering: Lowering, unit: Unit, trigger: RootKind | Event, roots: list[Root]
) -> Entry:
    function = code.Function(f"run_{trigger.name}", is_exported=True, title=f"on {trigger.name}")
    parameters = trigger.parameters
    read = max([len(unit.model[root.node].fields) for root in roots], default=0)
    if isinstance(trigger, RootKind):  # all of an event's handlers must take the same
        parameters, function.runs_slots = parameters[:read], trigger.per_frame
    node_id = roots[0].node if roots else unit.names[unit.states.choices[0]]
    context = _context(lowering, unit, node_id, function)
    entry = Entry(
        trigger.name, trigger, function, tuple(roots), parameters, context.site(node_id), read
    )
    builder, row = context.builder, context.row
    arguments = [context.parameter(each.name, each.type) for each in parameters]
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
        waiting = None
        if entry.per_frame and "waits" in root.traits:
            waiting = storage.waiting(unit, lowering.label(root))
            may_run &= ~call_routine(builder, is_running, load(builder, waiting, row))
        with when(may_run):
            values = lanes_of(arguments[: len(unit.model[root.node].fields)])
            _run(context, root, values, waiting, is_alone=len(roots) == 1 and not root.state)
        has_run = True
    return entry


def _run(
    context: Context,
    root: Root,
    values: tuple[Operand, ...] = (),
    waiting: Column | None = None,
    is_alone: bool = False,
) -> None:
    function, operands = context.lowering.function(root), (*code.FIXED, *values)
    if not root.traits & {"waits", "starts"}:
        runs.run_through(context, function, operands)
        return
    may_sleep = is_alone and waiting is not None
    begun = runs.begin(context, root.name, _belongs_to_state(root), may_sleep)
    if waiting is not None:
        store(waiting, context.row, begun.task)
    runs.take_first_step(context, begun, function, operands)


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
                builder.give()
        store(exiting, row, constant(builder, False))
    with when(load(builder, Members.column("first_run"), context.member) != 0):
        call_routine(builder, leave_state, context.member)
    store(storage.state(unit), row, constant(builder, unit.states.indexes[name] + 1))
    store(storage.entered_in_pass(unit), row, is_goto.select(load(builder, storage.PASS), -1))
    enters = [root for root in by_trigger.get(ENTER, ()) if root.state == name]
    if len(enters) == 1:
        _run(context, enters[0])
    elif enters:  # if one leaves and comes back, that entry has run the rest
        made = storage.entries_made(unit)
        this_entry = load(builder, made, row).plus(1)
        store(made, row, this_entry)
        for root in enters:
            _run_if_in_its_state(context, root, load(builder, made, row) == this_entry)
