"""Changing the objects that a scene or a prefab has made, as its file has changed."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from wireplay.project.building import Built
from wireplay.project.plan import ComponentStep, Plan
from wireplay.project.project import assets_of
from wireplay.reloading.matching import Matching
from wireplay.reloading.new_values import update_component, update_object
from wireplay_graphs.problems import GraphError

if TYPE_CHECKING:
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.scene import Scene


def patch_objects(scene: Scene) -> None:
    """Those of the scene's file and the spawned ones, to the project's present version."""
    assets = assets_of(scene)
    project, spawned = assets.project, None
    for key, old in project.outdated(assets.spawned_plans):
        spawned = assets.spawned() if spawned is None else spawned
        with suppress(GraphError):
            assets.spawned_plans[key] = new = project.plan(key)
            patch = _Patch(Matching(old, new, is_prefab=True))
            for root in spawned.get(key, ()) if not patch.is_empty else ():
                patch.apply(scene, _built_under(root, old))
    if (built := assets.built) and project.outdated({assets.scene_key: built.plan}):
        with suppress(GraphError):
            matching = Matching(built.plan, project.plan(assets.scene_key), is_prefab=False)
            assets.replace_built(_Patch(matching).apply(scene, built), matching.objects)


class _Patch:
    """What the game has destroyed stays so, and what it has changed keeps its value."""

    def __init__(self, matching: Matching) -> None:
        self._matching = matching
        old, new = matching.old, matching.new
        objects, components = matching.objects, matching.components
        self._removed_objects = sorted(set(range(len(old.objects))) - {*objects.values()})
        self._removed = sorted(set(range(len(old.components))) - {*components.values()})
        self._changed_objects = [
            (now, was)
            for now, was in objects.items()
            if _own_values(old, was) != _own_values(new, now)
        ]
        self._changed = [
            (now, was)
            for now, was in components.items()
            if _may_differ(old.components[was], new.components[now])
        ]
        has_additions = (len(objects), len(components)) != (len(new.objects), len(new.components))
        changes = self._removed_objects, self._removed, self._changed_objects, self._changed
        self.is_empty = not has_additions and not any(changes)

    def apply(self, scene: Scene, old: Built) -> Built:
        matching, new = self._matching, Built(self._matching.new)
        with scene.batch():
            try:
                new.complete(
                    scene,
                    {now: _living(old.objects[was]) for now, was in matching.objects.items()},
                    {now: _living(old.components[was]) for now, was in matching.components.items()},
                )
                self._update(old, new)
            except Exception as error:  # such as a component's own __init__
                scene.report(error, None, f'reloading "{new.plan.template.key}"')
                return new if len(new.components) == len(new.plan.components) else old
            gone = [old.components[it] for it in self._removed]
            gone += [old.objects[it] for it in self._removed_objects]
            for each in filter(_living, gone):
                each.destroy()
        return new

    def _update(self, old: Built, new: Built) -> None:
        for now, was in self._changed_objects:
            if made := new.objects[now]:
                update_object(made, old.plan.objects[was], new.plan.objects[now])
        for now, was in self._changed:
            if new.components[now]:
                update_component(old, was, new, now)


def _living(thing: Any) -> Any:
    return thing if thing is not None and thing.is_valid else None


def _own_values(plan: Plan, step: int) -> object:
    return plan.objects[step].name, plan.objects[step].template.properties


def _may_differ(old: ComponentStep, new: ComponentStep) -> bool:
    """No two versions of a `ref` are equal, as what it leads to may be another."""
    before, after = (
        (it.enabled, it.fields, it.props, it.hooks) for it in (old.template, new.template)
    )
    return before != after or bool(new.late_fields or new.late_props or new.late_hooks)


def _built_under(root: GameObject, plan: Plan) -> Built:
    """Finds a spawned object's parts again, by their names."""
    built = Built(plan)
    built.objects = [root] + [None] * (len(plan.objects) - 1)
    for number, owner in enumerate(built.objects):  # each is found before its turn
        steps = plan.children_of(number)
        children = _numbered([(it.name, it) for it in owner.children] if owner and steps else [])
        for name, step in _numbered([(plan.objects[it].name, it) for it in steps]).items():
            built.objects[step] = children.get(name)
        parts: list[Component] = owner.components if owner else []
        found = _numbered([((type(it), it.component_name), it) for it in parts])
        templates = plan.objects[number].template.components
        wanted = _numbered([((it.kind, it.name), it) for it in templates])
        built.components += [found.get(name) for name in wanted]
    return built


def _numbered(named: list[tuple[Any, Any]]) -> dict[tuple[Any, int], Any]:
    """By each one's name, and which of its namesakes it is."""
    seen: Counter[Any] = Counter()
    found = {}
    for name, thing in named:
        found[name, seen[name]] = thing
        seen[name] += 1
    return found
