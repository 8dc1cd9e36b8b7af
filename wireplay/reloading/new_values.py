"""Giving a file's changed values to an object or a component that still has the old ones."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wireplay.project.building import Built, instance_of
from wireplay.project.project import assets_of
from wireplay_engine.world.copying import copy_value
from wireplay_engine.world.values import Vec2
from wireplay_graphs import conversion
from wireplay_nodes.running.instance import get_variable, loaded_of, set_variable

if TYPE_CHECKING:
    from wireplay.project.plan import ObjectStep
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_nodes.running.instance import Instance

_OBJECT_DEFAULTS = {"position": Vec2(), "rotation": 0.0, "scale": Vec2(1, 1), "active": True}
_OBJECT_DEFAULTS |= {"run_when_paused": False, "persistent": False}
_DEFAULT = object()  # of a prop that the file does not set


def update_object(made: GameObject, old: ObjectStep, new: ObjectStep) -> None:
    before, after = (
        _OBJECT_DEFAULTS | it.template.properties | {"name": it.name} for it in (old, new)
    )
    for name in (*_OBJECT_DEFAULTS, "name"):
        _update(made, name, before[name], after[name])
    if old.tags != new.tags:
        kept = [tag for tag in made.tags if tag in new.tags or tag not in old.tags]
        made.tags = [*kept, *(tag for tag in new.tags if tag not in (*old.tags, *kept))]


def update_component(old: Built, was: int, new: Built, now: int) -> None:
    """`was` and `now` are its steps in the two."""
    component, before, after = new.components[now], old.values_of(was), new.values_of(now)
    template = new.plan.components[now].template
    _update(component, "enabled", old.plan.components[was].template.enabled, template.enabled)
    defaults = assets_of(component.scene).project.defaults_of(template.kind)
    for name in {**before.fields, **after.fields}:
        former, value = (it.fields.get(name, defaults[name]) for it in (before, after))
        _update(component, name, former, copy_value(value))
    for name in {**before.hooks, **after.hooks}:
        if (hook := after.hooks.get(name)) != before.hooks.get(name):
            setattr(component, name, hook and hook.graph.action(hook.root, **hook.arguments))
    if template.graph and (instance := instance_of(component, template.graph)):
        for name in filter(template.graph.props.__contains__, {**before.props, **after.props}):
            _update_prop(instance, name, *(it.props.get(name, _DEFAULT) for it in (before, after)))


def _update(target: object, name: str, old: Any, new: Any) -> None:
    if old != new and getattr(target, name) == old:
        setattr(target, name, new)


def _update_prop(instance: Instance, name: str, *values: Any) -> None:
    loaded = loaded_of(instance)
    variable, columns = loaded.graph.program.variables[name]
    default = _DEFAULT
    if name in loaded.graph.program.constants:
        lanes = iter([column.default for column in columns])
        default = conversion.from_lanes(variable.type, lanes, loaded.runtime)
    old, new = (default if value is _DEFAULT else value for value in values)
    if new is _DEFAULT or (old == new and type(old) is type(new)):
        return
    present = get_variable(instance, name)
    # A prop that was retyped has just been given its default.
    is_retyped = type(old) is not type(new) and present == default
    if old is _DEFAULT or is_retyped or present == old:
        set_variable(instance, name, new)
