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
from wireplay_nodes.spawning.recipes import (
    Link,
    NeedsPython,
    Part,
    Recipe,
    Signature,
    Taker,
    Thing,
    is_plain,
)

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

# Each is written out in the recipe's code.
_MOST_STEPS = 64  # objects and components
_MOST_VALUES = 1000  # in its props


def recipe_of(
    scene: Scene, plan: Plan, props: SpawnProps, signature: Signature, root_cells: dict[str, int]
) -> Recipe:
    """Raises NeedsPython."""
    if len(plan.objects) + len(plan.components) > _MOST_STEPS:
        raise NeedsPython(f"it has over {_MOST_STEPS} objects and components")
    if plan.is_multiplayer:
        raise NeedsPython("it is networked, or hears of players")
    things: list[Thing] = []
    for step in plan.objects:
        things.append(_thing(step, things))
    things[0].cells.update(root_cells)
    parts = [_part(scene, step, things[step.owner]) for step in plan.components]
    _require_writable_props(parts)
    takers = {
        name: [_taker(parts, name, it, kind) for it in props.targets[name]]
        for name, kind in signature.props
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


def _part(scene: Scene, step: ComponentStep, owner: Thing) -> Part:
    template, kind = step.template, step.template.kind
    if not is_plain(kind):
        raise NeedsPython(f"its {kind.__name__} lives in Python")
    if issubclass(kind, ColumnComponent):
        table_in(kind, scene)  # an export asks before any has been made
    is_active = template.enabled and owner.is_active
    part = Part(step.owner, kind, template.name, template.enabled, is_active, dict(step.lanes))
    for name, value in step.fields + step.late_fields:
        field = inspect.getattr_static(kind, name, None)
        if field is None or not getattr(field, "is_in_columns", False):
            raise NeedsPython(f"the `{name}` of its {kind.__name__} lives in Python")
        part.cells |= field.cells_for(scene, value)
    if template.graphs:
        _bind(scene, step, part)
    return part


def _bind(scene: Scene, step: ComponentStep, part: Part) -> None:
    template, name = step.template, part.kind.__name__
    if len(template.graphs) > 1 or (template.graph and template.hooks):
        raise NeedsPython(f"its {name} has more than one graph")
    if not class_plays(part.kind, scene):
        raise NeedsPython(f"its {name} runs no graph on a server")
    if step.late_hooks:
        raise NeedsPython(f"a hook of its {name} is given a list, a map or a `ref`")
    part.loaded = loaded = scene.services[Runtime].load(template.graphs[0])
    part.props, part.version = dict(step.props + step.late_props), loaded.graph
    part.is_whole = template.graph is not None
    part.actions = loaded.graph.hooks.values if part.is_whole else dict(step.actions)
    for hook, (graph, root, settings) in template.hooks.items():
        callback = hooks.CALLBACK_OF_HOOK.get(hook)
        if callback is None or callback.name != root or root not in graph.program.entries:
            raise NeedsPython(f"its `{hook}` is bound to `{root}`")
        part.props |= graph.checked_props(settings, scene)
    if part.has(hooks.RENDER):  # drawing goes through Python's list of those
        raise NeedsPython("it has `on render`")


def _require_writable_props(parts: list[Part]) -> None:
    count = 0
    for part in parts:
        for name, value in part.props.items():
            assert part.loaded is not None
            leaves = leaves_of(part.loaded.variables[name][0].type, value)
            if not all(can_follow(it, kind, parts) for kind, it in leaves if isinstance(it, Link)):
                raise NeedsPython(f"its `{name}` refers to a component as Python has it")
            if (count := count + len(leaves)) > _MOST_VALUES:
                raise NeedsPython(f"its props have over {_MOST_VALUES:,} values")


def _taker(parts: list[Part], name: str, target: PropTarget, given: types.Type) -> Taker:
    is_a_cell = name in column_fields_of(parts[target.component].kind)
    if (target.graph is None and not is_a_cell) or not can_convert(given, target.type):
        raise NeedsPython(f"the `{name}` that `spawn` gives it must be checked or looked up")
    return Taker(target.component, target.graph is not None)
