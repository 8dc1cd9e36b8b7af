"""Copying a tree of objects, so that references inside it point at the copies."""

from __future__ import annotations

from types import MethodType
from typing import TYPE_CHECKING, Any

from wireplay_engine.scene.component import ALIVE, Component
from wireplay_engine.scene.hooks import Attachment, HookTable
from wireplay_engine.scene.walker import (
    FLAGS,
    TRANSFORM,
    Entry,
    Walker,
    fill_attachment,
    fill_component,
    fill_object,
)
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
    cloner = _Cloner(root)
    try:
        return cloner.clone(active)
    except BaseException:  # half a clone is of no use to anyone
        cloner.discard()
        raise


class _Cloner(Walker):
    def __init__(self, root: GameObject) -> None:
        self._root = root
        self._copies: dict[int, Any] = {}  # by the identity of the original
        self._twins: list[tuple[Entry, Component]] = []
        self._attachments: list[tuple[Attachment, Attachment]] = []

    def components_of(self, it: GameObject) -> list[Component]:
        return [each for each in it._components if each._life == ALIVE or self._root._life != ALIVE]

    def more_of_component(self, it: Component) -> Entry:
        return {"original": it}

    def clone(self, active: bool) -> GameObject:
        root, copies = self._root, self._copies
        above = root._parent if root._parent and root._parent.is_valid else None
        clone = self._create(root, above, active)
        for each in root._tree()[1:]:
            if id(each._parent) in copies and each._life <= root._life:
                self._create(each, copies[id(each._parent)], each._active)
        for attachment, twin in self._attachments:
            fill_attachment(twin, attachment._save(with_state=False), self._copy)
        for entry, component in self._twins:
            self._finish(component, entry)
        return clone

    def _create(self, original: GameObject, parent: GameObject | None, active: bool) -> GameObject:
        """Its components have their defaults, as what their fields refer to may come later."""
        (entry,) = self.walk([original])
        copy = original.scene.create_object(
            entry["name"], parent, active, *[entry[it] for it in TRANSFORM]
        )
        self._copies[id(original)] = copy
        fill_object(copy, entry, ("tags", *FLAGS))
        for each in entry["components"]:
            twin = new_component(each["class"], copy, each["enabled"])
            self._twins.append((each, twin))
            self._copies[id(each["original"])] = twin
            for attachment in each["original"]._attachments:
                self._copies[id(attachment)] = made = attachment._maker()(twin)
                self._attachments.append((attachment, made))
        return copy

    def _finish(self, twin: Component, entry: Entry) -> None:
        original: Component = entry["original"]
        fill_component(twin, entry, self._copy)
        twin._cloned_from(original)
        hooks = {name: self._redirect(value) for name, value in original._hooks.values.items()}
        twin._hooks = original._hooks if hooks == original._hooks.values else HookTable(hooks)
        twin.scene._callbacks.validate.append(twin)
        twin._join()

    def _copy(self, value: Any) -> Any:
        return copy_value(value, self._redirect)

    def _redirect(self, value: Any) -> Any:
        if isinstance(value, MethodType) and id(value.__self__) in self._copies:
            return MethodType(value.__func__, self._copies[id(value.__self__)])
        return self._copies.get(id(value), value)

    def discard(self) -> None:
        for _, twin in self._twins:
            twin._discard_unjoined()
        if id(self._root) in self._copies:
            self._copies[id(self._root)]._begin_destroy()
