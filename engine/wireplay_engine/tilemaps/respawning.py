"""Changing the objects that a map has spawned, as its file has changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay_engine.tilemaps.model import Layer, Map, MapObject
from wireplay_engine.tilemaps.spawning import SPAWNED, Spawner, spawned_by_id

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.tilemaps.tile_map import TileMap


def respawn(owner: TileMap, old: Map, new: Map) -> None:
    """What the game has destroyed stays so, and what it has moved stays where it is."""
    parent = owner.game_object.find(SPAWNED)
    made = spawned_by_id(parent) if parent else {}
    before, after = _by_id(old), _by_id(new)
    kept: dict[int, GameObject | None] = {}
    for number, (layer, was) in before.items():
        spawned = made.get(number)
        if number in after and _is_made_alike(was, after[number][1]):
            if spawned or was.prefab:  # one that only marks a place may be needed only now
                kept[number] = spawned
            if spawned:
                _move(spawned, layer, was, *after[number])
        elif spawned:
            spawned.destroy()
        elif was.prefab:
            kept[number] = None
    Spawner(owner, new).spawn_all(parent, kept)


def _by_id(tiled: Map) -> dict[int, tuple[Layer, MapObject]]:
    return {it.id: (layer, it) for layer in tiled.layers for it in layer.objects}


def _is_made_alike(old: MapObject, new: MapObject) -> bool:
    is_fitted_alike = old.size == new.size or not new.properties.get("fit_collider")
    return is_fitted_alike and (old.prefab, old.properties) == (new.prefab, new.properties)


def _move(
    spawned: GameObject, old_layer: Layer, old: MapObject, layer: Layer, new: MapObject
) -> None:
    if spawned.position == old.center + old_layer.offset:
        spawned.position = new.center + layer.offset
    if spawned.rotation == old.rotation:
        spawned.rotation = new.rotation
    if spawned.name == old.name and new.name:
        spawned.name = new.name
