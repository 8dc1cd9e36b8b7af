"""Snapshots of a scene's objects, for use in the same process."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MethodType
from typing import TYPE_CHECKING, Any, TypeVar

from wireplay_engine.scene.cloning import initialized
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import Action, Attachment, HookTable
from wireplay_engine.scene.walker import (
    FLAGS,
    TRANSFORM,
    Entry,
    Walker,
    fill_attachment,
    fill_component,
    fill_object,
)
from wireplay_engine.world.copying import Copier

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

T = TypeVar("T")


@dataclass(frozen=True)
class _Reference:
    id: int
    attachment: int | None = None


class _Shared:
    """Code that a snapshot points at. Copying the snapshot does not copy it."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __deepcopy__(self, memo: object) -> _Shared:
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Shared) and bool(self.value == other.value)


@dataclass(frozen=True)
class _Method:
    """A method of something in the snapshot, to be bound to whatever stands for that later."""

    function: _Shared
    owner: _Reference


class _Originals:
    """The lists, maps and sets that a snapshot's are copies of, in the scene that it is from."""

    def __init__(self, scene: Scene, originals: list[Any]) -> None:
        self.scene, self.originals = weakref.ref(scene), originals

    def __deepcopy__(self, memo: object) -> _Originals:
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Originals)


def take(scene: Scene) -> dict[str, Any]:
    objects = scene.objects
    components = [component for each in objects for component in each.components]
    references = {id(each): _Reference(each._id) for each in objects}
    references |= {id(each): _Reference(each._id) for each in components}
    for component in components:
        for index, attachment in enumerate(component._attachments):
            references[id(attachment)] = _Reference(component._id, index)

    def encode(value: Any) -> Any:
        if isinstance(value, GameObject | Component | Attachment):
            return references.get(id(value))
        if isinstance(value, MethodType) and id(value.__self__) in references:
            return _Method(_Shared(value.__func__), references[id(value.__self__)])
        return _Shared(value) if callable(value) or isinstance(value, Action) else value

    copier = Copier(encode)
    described = _Taker(copier).walk(objects)
    pairs = copier.copies.values()
    originals = _Originals(scene, [original for original, _ in pairs])
    return {"objects": described, "collections": [it for _, it in pairs], "originals": originals}


class _Taker(Walker):
    def __init__(self, copier: Copier) -> None:
        self._copier = copier

    def components_of(self, it: GameObject) -> list[Component]:
        return it.components

    def keep(self, values: Mapping[str, Any], owner: Component) -> Mapping[str, Any]:
        return {name: self._copier.copy(value) for name, value in values.items()}

    def more_of_component(self, it: Component) -> Entry:
        attachments = [
            (_Shared(each._maker()), self.keep(each._save(with_state=True), it))
            for each in it._attachments
        ]
        return {"hooks": self.keep(it._hooks.values, it), "attachments": attachments}


def apply(scene: Scene, snapshot: dict[str, Any]) -> None:
    if not isinstance(snapshot, dict) or not isinstance(snapshot.get("objects"), list):
        raise TypeError("apply_snapshot takes what snapshot() returned")
    with scene.batch():
        present = {each._id: each for each in scene.objects}
        by_id: dict[int, Any] = {}
        fresh: set[int] = set()
        saved_components = [each for saved in snapshot["objects"] for each in saved["components"]]
        ids = [saved["id"] for saved in (*snapshot["objects"], *saved_components)]
        scene._last_id = max([scene._last_id, *ids])
        for saved in snapshot["objects"]:
            by_id[saved["id"]] = _restore_object(scene, saved, present, by_id)
            fresh |= _match_components(by_id[saved["id"]], saved["components"], by_id)
        for extra in present.values():
            extra.destroy_immediate()
        attachments = {
            saved["id"]: [maker.value(by_id[saved["id"]]) for maker, _ in saved["attachments"]]
            for saved in saved_components
        }

        def decode(value: Any) -> Any:
            if isinstance(value, _Shared):
                return value.value
            if isinstance(value, _Method):
                return MethodType(value.function.value, decode(value.owner))
            if not isinstance(value, _Reference):
                return value
            if value.attachment is None:
                return by_id[value.id]
            return attachments[value.id][value.attachment]

        copier, originals = Copier(decode), snapshot.get("originals")
        if originals and originals.scene() is scene:  # so that whatever shared one still does
            for pair in zip(snapshot["collections"], originals.originals, strict=True):
                copier.copy_into(*pair)
        for saved in saved_components:
            component = by_id[saved["id"]]
            _restore_component(component, saved, attachments[saved["id"]], copier)
            if saved["id"] in fresh:
                component._join()
            else:
                component.enabled = saved["enabled"]
            scene._callbacks.refresh.append(component)
            scene._callbacks.validate.append(component)
        for saved in snapshot["objects"]:
            if len(saved["components"]) > 1:
                places = {each["id"]: place for place, each in enumerate(saved["components"])}
                by_id[saved["id"]]._components.sort(key=lambda it: places.get(it._id, len(places)))
                scene._component_rows.forget_firsts(by_id[saved["id"]])


def _restore_object(
    scene: Scene, saved: dict[str, Any], present: dict[int, GameObject], by_id: dict[int, Any]
) -> GameObject:
    parent = by_id.get(saved["parent"])
    game_object = present.pop(saved["id"], None)
    if game_object is None:
        game_object = _adopt_id(
            scene, saved["id"], GameObject, scene, saved["name"], parent, saved["active"]
        )
    game_object.parent = parent
    game_object._unlink()  # linking again, in the snapshot's order, restores sibling order
    game_object._link(parent)
    fill_object(game_object, saved, ("active", "tags", "name", *TRANSFORM, *FLAGS))
    return game_object


def _match_components(
    game_object: GameObject, saved_components: list[dict[str, Any]], by_id: dict[int, Any]
) -> set[int]:
    """Gives the object the saved components and no others. Returns the ids of the new ones."""
    present = {(each._id, type(each)): each for each in game_object.components}
    fresh = set()
    for saved in saved_components:
        component = present.pop((saved["id"], saved["class"]), None)
        if component is None:
            create, scene = saved["class"]._create, game_object.scene
            component = initialized(
                _adopt_id(scene, saved["id"], create, game_object, saved["enabled"])
            )
            fresh.add(saved["id"])
        by_id[saved["id"]] = component
    for extra in present.values():
        extra.destroy()
    return fresh


def _adopt_id(scene: Scene, saved_id: int, create: Callable[..., T], *arguments: Any) -> T:
    """Creates something under its old id, which is also its place in the order of updates."""
    last_id, scene._last_id = scene._last_id, saved_id - 1
    try:
        return create(*arguments)
    finally:
        scene._last_id = last_id


def _restore_component(
    component: Component,
    saved: dict[str, Any],
    attachments: list[Attachment],
    copier: Copier,
) -> None:
    fill_component(component, saved, copier.copy)
    for attachment, (_, values) in zip(attachments, saved["attachments"], strict=True):
        fill_attachment(attachment, values, copier.copy)
    hooks = {name: copier.copy(value) for name, value in saved["hooks"].items()}
    if hooks != component._hooks.values:
        for name, bound in component._hooks.values.items():
            if isinstance(bound, Action) and hooks.get(name) is not bound:
                bound.unbind(component, component._info.hooks[name])
        component._set_hooks(HookTable(hooks))
