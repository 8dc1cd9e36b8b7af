"""A prefab's plan as the rows that machine code spawns, where it needs no Python."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, Any

from wireplay.project.plan import NO_PARENT, ComponentStep, ObjectStep, Plan
from wireplay.project.spawn_props import PropTarget, SpawnProps
from wireplay_engine.inside.components import column_fields_of, table_in
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_graphs import types
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.recipes import Part, Recipe, Shape, Thing, can_be_bare

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_MOST_STEPS = 64  # objects and components, since each is written out in its code


def recipe_of(
    scene: Scene, plan: Plan, props: SpawnProps, shape: Shape, root_cells: dict[str, int]
) -> Recipe | None:
    is_simple = not plan.late and not plan.is_multiplayer
    is_simple &= len(plan.objects) + len(plan.components) <= _MOST_STEPS
    if not is_simple or any(step.switches or not step.active for step in plan.objects):
        return None
    parts = [part for step in plan.components if (part := _part(scene, step))]
    if len(parts) < len(plan.components) or not can_be_bare(parts):
        return None
    targets = {name: props.targets[name] for name, _ in shape.props}
    if not all(_takes(parts, name, it, kind) for name, kind in shape.props for it in targets[name]):
        return None
    things = [_thing(step) for step in plan.objects]
    things[0].cells.update(root_cells)
    return Recipe(things, parts, {name: [it.component for it in targets[name]] for name in targets})


def _thing(step: ObjectStep) -> Thing:
    cells: dict[str, Any] = {"rotation": step.rotation} if step.rotation else {}
    for names, pair in ((("x", "y"), step.position), (("scale_x", "scale_y"), step.scale)):
        cells |= zip(names, pair or (), strict=False)
    parent = None if step.parent == NO_PARENT else step.parent
    return Thing(step.name, parent, step.tags, {name: float(it) for name, it in cells.items()})


def _part(scene: Scene, step: ComponentStep) -> Part | None:
    template, kind = step.template, step.template.kind
    if step.actions or not template.enabled:
        return None
    if template.graph is not None:
        loaded = scene.services[Runtime].load(template.graph)
        part = Part(step.owner, kind, template.name, loaded, dict(step.props), loaded.graph)
        return None if issubclass(kind, ColumnComponent) else part
    if issubclass(kind, ColumnComponent):
        table_in(kind, scene)  # an export asks before any has been made
    cells = dict(step.lanes)
    for name, value in step.fields:
        field = inspect.getattr_static(kind, name, None)
        if field is None or not getattr(field, "is_in_columns", False):
            return None
        cells |= field.cells_for(scene, value)
    return Part(step.owner, kind, template.name, None, cells)


def _takes(parts: list[Part], name: str, target: PropTarget, given: types.Type) -> bool:
    """Whether the target can take the value as it is. Python copies a list, and checks a choice."""
    is_a_cell = name in column_fields_of(parts[target.component].kind)
    if (target.graph is None and not is_a_cell) or isinstance(target.type, types.Choice):
        return False
    if isinstance(given, types.Record) and not given.is_vector:
        return False
    is_the_same = given == target.type and not types.has_containers(given)
    return is_the_same or (given is types.INT and target.type is types.FLOAT)
