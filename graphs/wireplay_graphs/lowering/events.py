"""Lowers `emit`. A program has one function for each event that it sends, and each way to."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay_graphs import types
from wireplay_graphs.checking.unit import Event
from wireplay_graphs.failures import Cause
from wireplay_graphs.ir.builder import Builder
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import call_host, known, method, provided
from wireplay_graphs.ir.values import (
    Value,
    constant,
    counting,
    lanes_of,
    load,
    parameter,
    store,
    when,
)
from wireplay_graphs.lowering import storage
from wireplay_graphs.machine import events
from wireplay_graphs.machine.flat import as_python_has_it
from wireplay_graphs.machine.state import ROW_MASK, Listeners, Members, Now, Objects
from wireplay_graphs.machine.translating import call_routine

if TYPE_CHECKING:
    from wireplay_graphs.lowering.program import Lowering

GRAPHS, WATCHED_EVENTS = "graphs", "watched events"  # tables
_TOP = Now.column("listeners_top")


class EventColumns(NamedTuple):
    """What the host keeps for one event."""

    handler: Column  # for each graph, the number of the function that hears it, or 0
    is_watched: Column  # whether the host is to be told each time
    listener: Column  # the members that hear it now, in creation order, with gaps of 0
    end: Column  # of those


def columns_of(event: Event) -> EventColumns:
    def provide(host: Any) -> None:
        host.events.declare(event)

    roster = f"listeners of {event.name}"
    return EventColumns(
        Column(GRAPHS, event.signature, "int"),
        Column(WATCHED_EVENTS, event.signature, "bool", provide=provide),
        Column(roster, "member", "int"),
        Column(roster, "end", "int"),
    )


def emit(
    lowering: Lowering, event: Event, arguments: Sequence[Value], to: Value | None, depth: Value
) -> None:
    receivers = []
    if to is not None:
        receivers.append(to := as_python_has_it(to))
        (to == 0).is_an_error("the object after `to` is none, or was destroyed", Cause.NONE)
    build = partial(_build_sender, event, to.type if to is not None else None)
    sender = lowering.helper((event, to is None), f"emit_{event.name}", build)
    depth.builder.call(sender, lanes_of([depth, *receivers, *map(as_python_has_it, arguments)]))


def _build_sender(event: Event, receiver: types.Type | None, builder: Builder) -> None:
    depth, columns = parameter(builder, "depth", types.INT), columns_of(event)
    to = parameter(builder, "to", receiver) if receiver else constant(builder, None)
    values = [parameter(builder, each.name, each.type) for each in event.parameters]

    def of(member: Value, name: str) -> Value:
        return load(builder, Members.column(name), member)

    def deliver(member: Value) -> None:
        handler = load(builder, columns.handler, of(member, "graph"))
        is_runaway = load(builder, Now.column("is_runaway"))
        with when((handler != 0) & of(member, "hears") & ~is_runaway):
            fixed = of(member, "row"), of(member, "object"), depth
            builder.invoke(handler.lane, lanes_of([*fixed, *values]))

    def deliver_from(first: Value) -> None:
        with counting(first, load(builder, _TOP)) as index:
            deliver(load(builder, Listeners.column("member"), index))
        store(_TOP, None, first)

    with when(load(builder, columns.is_watched)):
        told = provided(builder), known(builder, event), to, *values
        call_host(method("announce"), types.NOTHING, *told)
    call_routine(builder, events.enter)
    fuel = load(builder, storage.FUEL)
    if receiver is None:
        first = load(builder, _TOP)
        with counting(depth.like(1), load(builder, columns.end)) as index:
            member = load(builder, columns.listener, index)
            with when(member != 0):
                call_routine(builder, events.push_listener, member)
        deliver_from(first)
    else:
        object_row = to.apply("bit_and", ROW_MASK)
        member = load(builder, Objects.column("first_member"), object_row)
        with when(of(member, "next_on_object") == 0):
            deliver(member)
        with builder.otherwise():
            first = load(builder, _TOP)
            call_routine(builder, events.push_listeners_on, object_row)
            deliver_from(first)
    call_routine(builder, events.leave, fuel)
