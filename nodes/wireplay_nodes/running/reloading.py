"""Putting a changed graph in the place of the one that a scene's instances run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wireplay_engine.inside.components import has_started, hooks_of, is_active, set_hooks
from wireplay_engine.scene import hooks
from wireplay_graphs.lowering import storage
from wireplay_graphs.machine import runs
from wireplay_graphs.model import Kind

if TYPE_CHECKING:
    from wireplay_nodes.binding.graph import Graph
    from wireplay_nodes.running.instance import Instance
    from wireplay_nodes.running.loaded import Loaded


def reload(loaded: Loaded, graph: Graph) -> None:
    old_graph, old_variables, everyone = loaded.graph, loaded.variables, loaded.everyone
    old_defaults = {
        name: [column.default for column in columns]
        for name, (_, columns) in old_graph.program.variables.items()
    }
    members = loaded.runtime.members
    for instance in everyone:
        members.set_hearing(instance, False)
    loaded._link(graph)
    loaded.declare_globals()
    for instance in everyone:
        if instance._member:
            members.set_hearing(instance, is_active(instance._component))
        elif loaded.has_members:
            members.add(instance)
    for name, column in loaded.table.columns.items():
        if name.startswith(storage.LIBRARY_ROW):  # so that the library's new version is loaded
            column.array[:] = 0
    # A column's name holds the variable's name and type.
    kept = {
        name
        for name, (_, columns) in loaded.variables.items()
        if name in old_variables and old_variables[name][1] == columns
    }
    with loaded.runtime.scene.batch():
        for instance in everyone:
            instance.__class__ = graph.instance_class
            _carry_variables_over(instance, kept, old_defaults, old_graph)
            _carry_state_over(instance, old_graph)
            _rebind(instance, old_graph)


def _carry_variables_over(
    instance: Instance, kept: set[str], old_defaults: dict[str, Any], old_graph: Graph
) -> None:
    loaded, row = instance._loaded, instance._row
    constants, old_constants = loaded.graph.program.constants, old_graph.program.constants
    for name, (variable, columns) in loaded.variables.items():
        # A prop that nothing has changed follows its default.
        follows = variable.kind is Kind.PROP and name in constants and name in old_constants
        values = [loaded.runtime.heap.look(column, row) for column in columns]
        if name not in kept or (follows and values == old_defaults[name]):
            for column in columns:
                column.cells[row] = column.default or 0
    if loaded.initialise is not None and instance._given is None:
        instance._given = set(kept)
        loaded.runtime.scene.batch().prepare.append(instance)


def _carry_state_over(instance: Instance, old_graph: Graph) -> None:
    """One whose state is gone, or that had none, is put in the first, without `on enter`."""
    unit, old_unit, row = instance._loaded.graph.unit, old_graph.unit, instance._row
    if not unit.states.choices and not old_unit.states.choices:
        return
    old_number = instance._cells(storage.state(old_unit))[row]
    name = old_unit.states.choices[old_number - 1] if old_number else ""
    number = unit.states.indexes.get(name, -1) + 1
    if old_number and not number and instance._member:
        runs.leave_state(instance._loaded.runtime.machine, instance._member)
    if not number and unit.states.choices and (old_number or has_started(instance._component)):
        number = 1
    instance._cells(storage.state(unit))[row] = number


def _rebind(instance: Instance, old_graph: Graph) -> None:
    component, graph = instance._component, instance._loaded.graph
    values = dict(hooks_of(component).values)
    if instance._is_whole:
        for hook, action in old_graph.hooks.values.items():
            if instance._entry_on(hook) == getattr(action, "name", None):
                del values[hook]
        values = {**graph.hooks.values, **values}
    is_same = values == graph.hooks.values
    set_hooks(component, graph.hooks if is_same else hooks.HookTable(values))
