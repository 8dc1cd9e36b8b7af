"""A prefab's plan as the rows that machine code spawns, where it needs no Python."""

from __future__ import annotations

import inspect
from typing import TYPE_CHECKING, Any

from wireplay.project.plan import NO_PARENT, ComponentStep, ObjectStep, Plan
from wireplay.project.spawn_props import PropTarget, SpawnProps
from wireplay_engine.inside.components import class_plays, column_fields_of, table_in
from wireplay_engine.scene import hooks
from wireplay_engine.scene.column_component import ColumnComponent
from wireplay_graphs import types
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.spawning.props import can_convert, can_follow, leaves_of
from wireplay_nodes.spawning.recipes import Link, Part, Recipe, Shape, Taker, Thing, is_plain

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

# Each is written out in the recipe's code.
_MOST_STEPS = 64  # objects and components
_MOST_VALUES = 1000  # in its props


def recipe_of(
    scene: Scene, plan: Plan, props: SpawnProps, shape: Shape, root_cells: dict[str, int]
) -> Recipe | None:
    if plan.is_multiplayer or len(plan.objects) + len(plan.components) > _MOST_STEPS:
        return None
    things: list[Thing] = []
    for step in plan.objects:
        things.append(_thing(step, things))
    things[0].cells.update(root_cells)
    parts = [part for step in plan.components if (part := _part(scene, step, things[step.owner]))]
    if len(parts) < len(plan.components) or not _can_write_props(parts):
        return None
    targets = {name: props.targets[name] for name, _ in shape.props}
    if not all(_takes(parts, name, it, kind) for name, kind in shape.props for it in targets[name]):
        return None
    takers = {
        name: [Taker(it.component, it.graph is not None) for it in each]
        for name, each in targets.items()
    }
    return Recipe(things, parts, takers)


def _thing(step: ObjectStep, earlier: list[Thing]) -> Thing:
    place: dict[str, float] = {"rotation": step.rotation} if step.rotation else {}
    for names, pair in ((("x", "y"), step.position), (("scale_x", "scale_y"), step.scale)):
        place |= zip(names, pair or (), strict=False)
    cells: dict[str, Any] = {name: float(it) for name, it in place.items()}
    if not step.active:
        cells["is_on"] = False
    parent = None if step.parent == NO_PARENT else step.parent
    is_active = step.active and (parent is None or earlier[parent].is_active)
    return Thing(step.name, parent, step.tags, cells, is_active, step.switches)


def _part(scene: Scene, step: ComponentStep, owner: Thing) -> Part | None:
    template, kind = step.template, step.template.kind
    if step.late_hooks or step.late_fields or not is_plain(kind):
        return None
    if issubclass(kind, ColumnComponent):
        table_in(kind, scene)  # an export asks before any has been made
    is_active = template.enabled and owner.is_active
    part = Part(step.owner, kind, template.name, template.enabled, is_active, dict(step.lanes))
    for name, value in step.fields:
        field = inspect.getattr_static(kind, name, None)
        if field is None or not getattr(field, "is_in_columns", False):
            return None
        part.cells |= field.cells_for(scene, value)
    return part if not template.graphs or _bind(scene, step, part) else None


def _bind(scene: Scene, step: ComponentStep, part: Part) -> bool:
    """Says whether it has one graph, of which each bound root is on its own hook."""
    template = step.template
    if len(template.graphs) > 1 or not class_plays(part.kind, scene):
        return False
    part.loaded = loaded = scene.services[Runtime].load(template.graphs[0])
    part.props, part.version = dict(step.props + step.late_props), loaded.graph
    part.is_whole = template.graph is not None
    part.actions = loaded.graph.hooks.values if part.is_whole else dict(step.actions)
    for hook, (graph, root, settings) in template.hooks.items():
        callback = hooks.CALLBACK_OF_HOOK.get(hook)
        if part.is_whole or callback is None or callback.name != root or root in graph.funcs:
            return False
        part.props |= graph.checked_props(settings, scene)
    return not part.has(hooks.RENDER)  # drawing goes through Python's list of those


def _can_write_props(parts: list[Part]) -> bool:
    leaves = [
        leaf
        for part in parts
        if part.loaded is not None
        for name, value in part.props.items()
        for leaf in leaves_of(part.loaded.variables[name][0].type, value)
    ]
    links = ((value, kind) for kind, value in leaves if isinstance(value, Link))
    return len(leaves) <= _MOST_VALUES and all(can_follow(*it, parts) for it in links)


def _takes(parts: list[Part], name: str, target: PropTarget, given: types.Type) -> bool:
    is_a_cell = name in column_fields_of(parts[target.component].kind)
    return (target.graph is not None or is_a_cell) and can_convert(given, target.type)
