"""Giving a changed prefab's plain values to the objects that still have the old ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from wireplay.project.building import instance_of
from wireplay.project.plan import NO_PARENT, Plan, is_constant
from wireplay.project.project import Project, assets_of
from wireplay_engine.world.values import Vec2
from wireplay_graphs import conversion
from wireplay_graphs.problems import GraphError
from wireplay_nodes.running.instance import get_variable, loaded_of, set_variable

if TYPE_CHECKING:
    from wireplay.project.templates import ComponentTemplate, ObjectTemplate
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.scene import Scene
    from wireplay_nodes.running.instance import Instance

T = TypeVar("T")
Route = tuple[tuple[str, int], ...]  # each name on the way down, and which of its namesakes

_OBJECT_DEFAULTS = {"position": Vec2(), "rotation": 0.0, "scale": Vec2(1, 1), "active": True}
_DEFAULT = object()


class Edit(NamedTuple):
    component: tuple[tuple[type, str], int] | None
    prop_of: ComponentTemplate | None  # for a prop of its graph
    name: str
    old: Any
    new: Any


def update_instances(scene: Scene, former: Project, project: Project) -> None:
    assets = assets_of(scene)
    for key, roots in assets.spawned().items():
        edits = _edits(former, project, key, below_root=True)
        for root in roots if edits else ():
            for route, changes in edits.items():
                _apply(changes, _follow(root, route))
    key = assets.scene_key
    if assets.built and former.files.overlay.get(key) == project.files.overlay.get(key):
        edits = _edits(former, project, key, below_root=False)
        for route, made in zip(_routes(assets.built.plan), assets.built.objects, strict=True):
            _apply(edits.get(route, []), made)


def _numbered(names: Iterable[T]) -> Iterator[tuple[T, int]]:
    seen: Counter[T] = Counter()
    for name in names:
        yield name, seen[name]
        seen[name] += 1


def _routes(plan: Plan) -> list[Route]:
    routes: list[Route] = []
    for (parent, name), count in _numbered((step.parent, step.name) for step in plan.objects):
        routes.append((*(() if parent == NO_PARENT else routes[parent]), (name, count)))
    return routes


def _follow(found: GameObject, route: Route) -> GameObject | None:
    for name, count in route:
        namesakes = [child for child in found.children if child.name == name]
        if count >= len(namesakes):
            return None
        found = namesakes[count]
    return found


def _edits(
    former: Project, project: Project, key: str, below_root: bool
) -> dict[Route, list[Edit]]:
    def templates(plan: Plan) -> dict[Route, ObjectTemplate]:
        pairs = zip(_routes(plan), plan.objects, strict=True)
        return {route[1:] if below_root else route: step.template for route, step in pairs}

    try:
        old, new = templates(former.plan(key)), templates(project.plan(key))
    except GraphError:
        return {}
    found = {
        route: list(_differences(project, old[route], new[route])) for route in old if route in new
    }
    return {route: edits for route, edits in found.items() if edits}


def _differences(project: Project, old: ObjectTemplate, new: ObjectTemplate) -> Iterator[Edit]:
    def by_name(owner: ObjectTemplate) -> dict[Any, ComponentTemplate]:
        names = _numbered((each.kind, each.name) for each in owner.components)
        return dict(zip(names, owner.components, strict=True))

    for change in _changed(old.properties, new.properties, _OBJECT_DEFAULTS):
        yield Edit(None, None, *change)
    successors = by_name(new)
    for which, before in by_name(old).items():
        if (after := successors.get(which)) is None:
            continue
        fields = [each.fields | {"enabled": each.enabled} for each in (before, after)]
        for change in _changed(*fields, project.defaults_of(after.kind) | {"enabled": True}):
            yield Edit(which, None, *change)
        props = dict.fromkeys(after.graph.props if after.graph else (), _DEFAULT)
        for change in _changed(before.props, after.props, props):
            yield Edit(which, after, *change)


def _changed(*tables: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    old, new, defaults = tables
    for name, default in defaults.items():
        values = old.get(name, default), new.get(name, default)
        if is_constant(values) and values[0] != values[1]:
            yield name, *values


def _apply(edits: list[Edit], owner: GameObject | None) -> None:
    if not edits or owner is None or not owner.is_valid:
        return
    names = _numbered((type(each), each.component_name) for each in owner.components)
    components: dict[Any, Component] = dict(zip(names, owner.components, strict=True))
    for which, prop_of, name, old, new in edits:
        target: Any = owner if which is None else components.get(which)
        if target is None:
            continue
        if prop_of is None:
            if getattr(target, name) == old:
                setattr(target, name, new)
        elif prop_of.graph and (instance := instance_of(target, prop_of.graph)):
            _update_prop(instance, name, old, new)


def _update_prop(instance: Instance, name: str, *values: Any) -> None:
    loaded = loaded_of(instance)
    variable, columns = loaded.graph.program.variables[name]
    default = _DEFAULT
    if name in loaded.graph.program.constants:
        lanes = iter([column.default for column in columns])
        default = conversion.from_lanes(variable.type, lanes, loaded.runtime)
    old, new = (default if value is _DEFAULT else value for value in values)
    # A prop that was retyped has just been given its default.
    is_retyped = type(old) is not type(new) and get_variable(instance, name) == default
    if new is not _DEFAULT and (is_retyped or get_variable(instance, name) == old):
        set_variable(instance, name, new)
