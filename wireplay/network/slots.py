"""What is followed of a networked object, its transform apart. Both sides number it alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from wireplay.project.building import instance_of
from wireplay.project.networked import chosen_fields
from wireplay_engine.inside.components import column_fields_of, table_of
from wireplay_engine.inside.objects import row_of, tags_of
from wireplay_engine.networking.networked import Networked, origin_of
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.world.columns import Column
from wireplay_graphs import types
from wireplay_graphs.lowering import storage
from wireplay_graphs.registry import Registry
from wireplay_graphs.types import Type
from wireplay_nodes.binding.graph import Graph
from wireplay_nodes.running.instance import (
    Instance,
    component_under,
    get_variable,
    go_to_state,
    instance_row,
    loaded_of,
    set_variable,
)
from wireplay_nodes.running.references import OBJECT

PARENT = 0
_TAGS = types.ListOf(types.STRING)


class Slot(NamedTuple):
    """One synced value. If it has `columns`, a change shows in those at `row`, with no `get`."""

    holder: GameObject | Component
    type: Type
    get: Callable[[], Any]
    set: Callable[[Any], None]
    columns: Sequence[Column] = ()
    row: int = 0
    runs_roots: bool = False  # so it is set last, once its component is awake


def slots_of(networked: Networked, registry: Registry) -> list[Slot | None]:
    """They follow the file, not the object as it is now. None stands for what was destroyed."""
    built, thing = origin_of(networked).built, networked.game_object
    columns, row = thing.scene.tables["objects"].columns, row_of(thing)
    owner = columns["owner"]
    slots: list[Slot | None] = [
        _attribute(thing, "parent", OBJECT, [columns["parent"]], row),
        _attribute(thing, "active", types.BOOL),
        Slot(thing, _TAGS, lambda: tags_of(thing), partial(setattr, thing, "tags")),
        Slot(thing, types.INT, lambda: owner.cells[row], partial(_set_owner, thing), [owner], row),
    ]
    plan = built.plan
    step = plan.components[origin_of(networked).step].owner
    templates = plan.objects[step].template.components
    for number, template in zip(plan.components_of(step), templates, strict=True):
        component = built.components[number]
        for graph in template.graphs:
            slots += _graph_slots(component and instance_of(component, graph), graph)
    for number, name, kind in chosen_fields(plan, origin_of(networked).step, registry):
        component = built.components[number]
        slots.append(_field(component, name, kind) if component and component.is_valid else None)
    return slots


def _attribute(
    holder: GameObject | Component,
    name: str,
    kind: Type,
    columns: Sequence[Column] = (),
    row: int = 0,
) -> Slot:
    get, assign = partial(getattr, holder, name), partial(setattr, holder, name)
    return Slot(holder, kind, get, assign, columns, row)


def _set_owner(thing: GameObject, player: int) -> None:
    """A networked object under it has an owner of its own."""
    owners, stack = thing.scene.tables["objects"].columns["owner"].cells, [thing]
    while stack:
        each = stack.pop()
        owners[row_of(each)] = player
        stack += [child for child in each.children if not child.get_component(Networked)]


def _field(component: Any, name: str, kind: Type) -> Slot:
    if stored := column_fields_of(type(component)).get(name):
        columns = [table_of(component).columns[lane] for lane in stored.lanes]
        return _attribute(component, name, kind, columns, row_of(component))
    return _attribute(component, name, kind)


def synced_variables(graph: Graph) -> Iterator[str]:
    for name, (variable, _) in graph.program.variables.items():
        if graph.unit.model[variable.node].modifier == "sync":
            yield name


def _graph_slots(instance: Instance | None, graph: Graph) -> Iterator[Slot | None]:
    for name in synced_variables(graph):
        yield _variable(instance, name) if instance else None
    if graph.unit.states.choices:
        yield _state(instance) if instance else None


def _variable(instance: Instance, name: str) -> Slot:
    variable, columns = loaded_of(instance).variables[name]
    if any(column.kind == "object" for column in columns):
        columns = []
    get = partial(get_variable, instance, name, only_looks=True)
    assign = partial(set_variable, instance, name)
    return Slot(
        component_under(instance), variable.type, get, assign, columns, instance_row(instance)
    )


def _state(instance: Instance) -> Slot:
    loaded, row = loaded_of(instance), instance_row(instance)
    states = loaded.graph.unit.states
    column = loaded.runtime.column(storage.state(loaded.graph.unit))

    def follow(name: str) -> None:
        if column.cells[row] != states.indexes[name] + 1:
            go_to_state(instance, name)

    def get() -> str:
        return str(states.choices[max(0, column.cells[row] - 1)])

    return Slot(component_under(instance), states, get, follow, [column], row, runs_roots=True)
