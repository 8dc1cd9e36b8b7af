"""What a checkpoint keeps of an object and its components, beside their rows.

A record is made again only when its object has changed, so checkpoints share most of theirs.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from wireplay_engine.scene.component import ALIVE, GONE, Component
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.scene.hooks import NO_HOOKS, Attachment, HookTable
from wireplay_engine.scene.transform import DestroyedCells


class ComponentRecord(NamedTuple):
    component: Component
    name: str
    enabled: bool
    active: bool
    awake: bool
    started: bool
    told_enabled: bool
    graph_handle: int
    hooks: HookTable
    attachments: tuple[Attachment, ...]
    of_attachments: list[Any]


class ObjectRecord(NamedTuple):
    game_object: GameObject
    name: str
    tags: tuple[str, ...]
    active: bool
    active_in_hierarchy: bool
    life: int
    is_asked: bool
    parent: GameObject | None
    children: tuple[GameObject, ...]
    components: list[ComponentRecord]


def record_of(it: GameObject) -> ObjectRecord:
    return ObjectRecord(
        it,
        it._name,
        it._tags,
        it._active,
        it._active_in_hierarchy,
        it._life,
        it._is_asked,
        it._parent,
        tuple(it._children or ()),
        [_component_record(each) for each in it._components],
    )


def _component_record(it: Component) -> ComponentRecord:
    return ComponentRecord(
        it,
        it.component_name,
        it._enabled,
        it._active,
        it._awake,
        it._started,
        it._told_enabled,
        it._graph_handle,
        it._hooks,
        it._attachments,
        [each._record() for each in it._attachments],
    )


def withdraw(game_object: GameObject) -> None:
    """Takes it out of the scene's indexes and leaves it destroyed. Nothing is told."""
    for component in game_object._components:
        for attachment in component._attachments:
            attachment._withdraw()
        if component._active:
            for update_set in component._gate[component._hooks.bits]:
                update_set._discard(component)
        component._life, component._active = GONE, False
        component._hooks, component._attachments = NO_HOOKS, ()
    lookup = game_object.scene._lookup
    lookup.set_tags(game_object, ())
    lookup.remove_name(game_object)
    game_object._life, game_object._active_in_hierarchy = GONE, False
    game_object._components, game_object._parent, game_object._children = [], None, None
    game_object._cells = DestroyedCells(game_object._name)  # type: ignore[assignment]


def enter(record: ObjectRecord) -> None:
    """Undoes `withdraw`, or a destruction, once the tables are back."""
    it = record.game_object
    it._cells, it._life, it._is_asked = it.scene._cells, record.life, record.is_asked
    it._name, it._parent = record.name, record.parent
    it._active, it._active_in_hierarchy = record.active, record.active_in_hierarchy
    it._children = dict.fromkeys(record.children) or None
    it._components = [each.component for each in record.components]
    it.scene._lookup.set_tags(it, record.tags)
    it.scene._lookup.add_name(it)
    for each in record.components:
        _enter_component(each)


def _enter_component(record: ComponentRecord) -> None:
    it = record.component
    it.component_name, it._life, it._graph_handle = record.name, ALIVE, record.graph_handle
    it._enabled, it._active, it._awake = record.enabled, record.active, record.awake
    it._started, it._told_enabled = record.started, record.told_enabled
    it._hooks, it._attachments = record.hooks, record.attachments
    if record.active:
        for update_set in it._gate[record.hooks.bits]:
            update_set.add(it)
    for attachment, its_record in zip(record.attachments, record.of_attachments, strict=True):
        attachment._enter(its_record)
