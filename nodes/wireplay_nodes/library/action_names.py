"""Machine code's answer to `input.pressed` and `input.released` by a computed name.

In most updates nothing has gone down or up. Then the answer is no, for any name that Python has
accepted before: an action that exists once always will.
"""

from __future__ import annotations

import sys

from wireplay_engine.input.controls import InputError
from wireplay_engine.input.service import Input
from wireplay_graphs import types
from wireplay_graphs.ir.code import Column
from wireplay_graphs.ir.hosting import call_host, provided
from wireplay_graphs.ir.values import Value, counting, load, scalar, when
from wireplay_graphs.machine import texts
from wireplay_graphs.machine.fast_paths import FastPath, native
from wireplay_graphs.machine.translating import call_routine
from wireplay_nodes.running.runtime import Runtime

_MOST_NAMES = 64


def _provide(host: Runtime) -> None:
    host.tables[_NAMES.table].is_state = False
    host.tables[_NAMES.table].reserve(_MOST_NAMES + 1)


# The handle of each accepted name. Row 0 has their count.
_NAMES = Column("action names", "name", "int", provide=_provide)
_HAS_EDGES = Column("input", "has_edges", "bool")


def _accept(host: Runtime, action: str) -> None:
    try:
        host.scene.services[Input].pressed(action)
    except InputError:  # the question itself follows, and reports it
        return
    names = host.tables[_NAMES.table].columns[_NAMES.name].cells
    names[0] += 1
    names[names[0]] = host.heap.pin(sys.intern(str.__str__(action)))


@native
def unless_quiet(fast: FastPath, action: Value, player: Value) -> None:
    builder = fast.builder
    fast.leave_if((player != 0) | load(builder, _HAS_EDGES))
    count, name = load(builder, _NAMES), scalar(builder, action.lane)
    with counting(fast.int(1), count.plus(1)) as entry:
        fast.give_if(
            call_routine(builder, texts.are_same, load(builder, _NAMES, entry), name), False
        )
    with when(count < _MOST_NAMES):
        call_host(_accept, types.NOTHING, provided(builder), action, is_rare=True)
    fast.leave_if(player.like(True))
