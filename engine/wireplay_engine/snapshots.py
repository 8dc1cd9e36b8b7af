"""Snapshots of a scene's objects, for use in the same process."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wireplay_engine.cloning import new_component
from wireplay_engine.component import Component
from wireplay_engine.fields import copy_value
from wireplay_engine.game_object import GameObject
from wireplay_engine.hooks import Action, Attachment, HookTable

if TYPE_CHECKING:
    from wireplay_engine.scene import Scene

_OBJECT_PROPERTIES = ("name", "position", "rotation", "scale", "run_when_paused", "persistent")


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
        return value

    return {"objects": [_describe_object(each, encode) for each in objects]}


def _describe_object(game_object: GameObject, encode: Callable[[Any], Any]) -> dict[str, Any]:
    return {
        "id": game_object._id,
        "parent": game_object._parent._id if game_object._parent else None,
        "active": game_object._active,
        "tags": game_object._tags,
        **{name: getattr(game_object, name) for name in _OBJECT_PROPERTIES},
        "components": [
            {
                "id": each._id,
                "class": type(each),
                "name": each.component_name,
                "enabled": each._enabled,
                "fields": copy_value({n: getattr(each, n) for n in each._info.defaults}, encode),
                "hooks": _Shared(each._hooks.values),
                "attachments": [
                    (_Shared(it.maker()), copy_value(it.save(with_state=True), encode))
                    for it in each._attachments
                ],
            }
            for each in game_object.components
        ],
    }


def apply(scene: Scene, snapshot: dict[str, Any]) -> None:
    if not isinstance(snapshot, dict) or not isinstance(snapshot.get("objects"), list):
        raise TypeError("apply_snapshot takes what snapshot() returned")
    with scene.batch():
        present = {each._id: each for each in scene.objects}
        by_id: dict[int, Any] = {}
        fresh: set[int] = set()
        for saved in snapshot["objects"]:
            by_id[saved["id"]] = _restore_object(scene, saved, present, by_id)
            fresh |= _match_components(by_id[saved["id"]], saved["components"], by_id)
        for extra in present.values():
            extra.destroy_immediate()
        saved_components = [each for saved in snapshot["objects"] for each in saved["components"]]
        attachments = {
            saved["id"]: [maker.value(by_id[saved["id"]]) for maker, _ in saved["attachments"]]
            for saved in saved_components
        }

        def decode(value: Any) -> Any:
            if not isinstance(value, _Reference):
                return value
            if value.attachment is None:
                return by_id[value.id]
            return attachments[value.id][value.attachment]

        for saved in saved_components:
            component = by_id[saved["id"]]
            _restore_component(component, saved, attachments[saved["id"]], decode)
            if saved["id"] in fresh:
                component._join()
            else:
                component.enabled = saved["enabled"]
            scene._callbacks.refresh.append(component)
            scene._callbacks.validate.append(component)


def _restore_object(
    scene: Scene, saved: dict[str, Any], present: dict[int, GameObject], by_id: dict[int, Any]
) -> GameObject:
    parent = by_id.get(saved["parent"])
    game_object = present.pop(saved["id"], None)
    if game_object is None:
        game_object = scene.create_object(saved["name"], parent, saved["active"])
        _adopt_id(game_object, saved["id"])
    game_object.parent = parent
    game_object._unlink()  # linking again, in the snapshot's order, restores sibling order
    game_object._link(parent)
    game_object.active = saved["active"]
    game_object.tags = saved["tags"]
    for name in _OBJECT_PROPERTIES:
        setattr(game_object, name, saved[name])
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
            component = new_component(saved["class"], game_object, saved["enabled"])
            _adopt_id(component, saved["id"])
            fresh.add(saved["id"])
        by_id[saved["id"]] = component
    for extra in present.values():
        extra.destroy()
    return fresh


def _adopt_id(newcomer: GameObject | Component, saved_id: int) -> None:
    newcomer._id = saved_id
    newcomer.scene._last_id = max(newcomer.scene._last_id, saved_id)


def _restore_component(
    component: Component,
    saved: dict[str, Any],
    attachments: list[Attachment],
    decode: Callable[[Any], Any],
) -> None:
    component.component_name = saved["name"]
    for name, value in copy_value(saved["fields"], decode).items():
        setattr(component, name, value)
    for attachment, (_, values) in zip(attachments, saved["attachments"], strict=True):
        attachment.restore(copy_value(values, decode))
    hooks = saved["hooks"].value
    if hooks != component._hooks.values:
        for name, bound in component._hooks.values.items():
            if isinstance(bound, Action) and hooks.get(name) is not bound:
                bound.unbind(component, component._info.hooks[name])
        component._set_hooks(HookTable(hooks))
