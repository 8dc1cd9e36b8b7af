"""Copying a tree of objects, so that references inside it point at the copies."""

from __future__ import annotations

from types import MethodType
from typing import TYPE_CHECKING, Any

from wireplay_engine.scene.component import ALIVE, Component
from wireplay_engine.scene.hooks import Attachment, HookTable
from wireplay_engine.world.copying import copy_value

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject


def new_component(kind: type[Component], owner: GameObject, enabled: bool) -> Component:
    """A component with its defaults, which has yet to `_join` its object."""
    return initialized(kind._create(owner, enabled))


def initialized(component: Component) -> Component:
    if component._info.has_init:
        try:
            type(component).__init__(component)
        except BaseException:
            component._discard_unjoined()
            raise
    return component


def clone_tree(root: GameObject, active: bool) -> GameObject:
    copies: dict[int, Any] = {}
    components: list[tuple[Component, Component]] = []
    try:
        return _copy_tree(root, active, copies, components)
    except BaseException:  # half a clone is of no use to anyone
        for _, twin in components:
            twin._discard_unjoined()
        if id(root) in copies:
            copies[id(root)]._begin_destroy()
        raise


def _copy_tree(
    root: GameObject,
    active: bool,
    copies: dict[int, Any],
    components: list[tuple[Component, Component]],
) -> GameObject:
    attachments: list[tuple[Attachment, Attachment]] = []
    for original in root._tree():
        if original is root:
            parent = root._parent if root._parent and root._parent.is_valid else None
            copy = _copy_object(root, parent, active)
        elif id(original._parent) in copies and original._life <= root._life:
            copy = _copy_object(original, copies[id(original._parent)], original._active)
        else:
            continue
        copies[id(original)] = copy
        for component in original._components:
            if component._life == ALIVE or root._life != ALIVE:
                twin = new_component(type(component), copy, component._enabled)
                components.append((component, twin))
                attachments += [(each, each._maker()(twin)) for each in component._attachments]
    copies |= {id(original): twin for original, twin in (*components, *attachments)}

    def redirect(value: Any) -> Any:
        if isinstance(value, MethodType) and id(value.__self__) in copies:
            return MethodType(value.__func__, copies[id(value.__self__)])
        return copies.get(id(value), value)

    for attachment, attached_twin in attachments:
        attached_twin._restore(copy_value(attachment._save(with_state=False), redirect))
    for component, twin in components:
        twin.component_name = component.component_name
        for name in component._info.defaults:
            setattr(twin, name, copy_value(getattr(component, name), redirect))
        twin._cloned_from(component)
        hooks = {name: redirect(value) for name, value in component._hooks.values.items()}
        twin._hooks = component._hooks if hooks == component._hooks.values else HookTable(hooks)
        root.scene._callbacks.validate.append(twin)
        twin._join()
    clone: GameObject = copies[id(root)]
    return clone


def _copy_object(original: GameObject, parent: GameObject | None, active: bool) -> GameObject:
    copy = original.scene.create_object(
        original._name, parent, active, original.position, original.rotation, original.scale
    )
    if original._tags:
        copy.tags = original._tags
    copy.run_when_paused = original.run_when_paused
    copy.persistent = original.persistent
    return copy
