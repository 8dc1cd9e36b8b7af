"""What every `emit` and `start` shares: the guard against runaways, and who is yet to hear."""

from __future__ import annotations

from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.machine.routines import inline_routine, routine
from wireplay_graphs.machine.state import Machine

ENDLESS = "too many loop turns and calls with no wait; is this loop endless?"
# An emit that a handler makes counts as this many calls.
_CALLS_FOR_AN_EMIT = 10


@inline_routine
def enter(m: Machine) -> None:
    now = m.now
    nesting = now.nesting[0]
    if nesting:
        if now.is_runaway[0]:
            raise RunFailure(Cause.ENDED)
        now.nested_calls[0] += _CALLS_FOR_AN_EMIT
        if now.nested_calls[0] > now.limit[0] and nesting > 1:
            raise RunFailure(Cause.ENDLESS, ENDLESS)
    else:
        now.nested_calls[0] = 0
    now.nesting[0] = nesting + 1


@inline_routine
def leave(m: Machine, fuel: int) -> None:
    """`fuel` is what the run had left as it entered."""
    now = m.now
    now.nesting[0] -= 1
    now.fuel[0] = fuel
    if now.ran_out[0]:  # or a loop could begin one endless run after another, ten million times
        now.fuel[0], now.ran_out[0] = fuel >> 4, False
    if not now.nesting[0]:
        now.is_runaway[0] = False


@inline_routine
def push_listener(m: Machine, member: int) -> None:
    top = m.now.listeners_top[0]
    if top == m.now.listeners_room[0]:
        m.host.add_listeners()
    m.listeners.member[top] = member
    m.now.listeners_top[0] = top + 1


@routine
def push_listeners_on(m: Machine, object_row: int) -> None:
    member = m.objects.first_member[object_row]
    while member:
        push_listener(m, member)
        member = m.members.next_on_object[member]
