"""The rows through which routines know the instances that wait, start funcs or hear events."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.inside.components import is_active, plays
from wireplay_engine.inside.objects import id_of, row_of
from wireplay_graphs.machine import state
from wireplay_nodes.running.instance import component_under

if TYPE_CHECKING:
    from wireplay_nodes.running.instance import Instance
    from wireplay_nodes.running.runtime import Runtime

# A listener's order in a roster is its component's id, and then so many bits for its graph.
GRAPH_BITS = 20


class Members:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._machine = runtime, runtime.machine
        self._table, self._cells = runtime.tables[state.Members.table], runtime.machine.members
        self.owners, self.owner_at = self._table.owners, self._table.owner_at

    def add(self, instance: Instance) -> None:
        loaded, component, cells = instance._loaded, instance._component, self._cells
        instance._member = member = self._table.allocate(instance)
        loaded.members.cells[instance._row] = member
        cells.graph[member], cells.row[member] = loaded.row, instance._row
        cells.object[member] = row_of(component.game_object)
        if is_active(component):
            self.set_active(instance, True)

    def set_active(self, instance: Instance, is_active: bool) -> None:
        self._cells.is_active[instance._member] = is_active
        if instance._loaded.events:
            self.set_hearing(instance, is_active)

    def set_hearing(self, instance: Instance, may_hear: bool) -> None:
        """Only those that hear now are in an event's roster, and in their object's chain."""
        loaded, component, member = instance._loaded, instance._component, instance._member
        hears = may_hear and instance._is_whole and plays(component) and bool(loaded.events)
        if hears == self._cells.hears[member]:
            return
        self._cells.hears[member] = hears
        self._enrol(instance, hears)
        self._relink(member, id_of(component), hears)

    def _enrol(self, instance: Instance, is_joining: bool) -> None:
        order = id_of(instance._component) << GRAPH_BITS | instance._loaded.row
        for roster in instance._loaded.rosters:
            if is_joining:
                roster.add(order, instance._member)
            else:
                roster.remove(order)

    def set_in_rosters(self, instance: Instance, is_in: bool) -> None:
        """For a restore. Rosters are the only part that does not come back with the tables."""
        if self._cells.hears[instance._member]:
            self._enrol(instance, is_in)

    def _relink(self, member: int, order: int, is_joining: bool) -> None:
        following = self._cells.next_on_object
        cells, row = self._machine.objects.first_member, self._cells.object[member]
        while (other := cells[row]) and other != member:
            if is_joining and id_of(component_under(self.owners[other])) > order:
                break
            cells, row = following, other
        if is_joining:
            cells[row], following[member] = member, other
        else:
            cells[row], following[member] = following[member], 0

    def release(self, instance: Instance) -> None:
        self.set_active(instance, False)
        self._cells.is_gone[instance._member] = True
        self._runtime.scheduler.end_runs_in(instance._member)
        self._table.release(instance._member)
