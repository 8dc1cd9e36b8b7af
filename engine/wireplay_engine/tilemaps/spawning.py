"""Spawns the prefabs of a map's objects, and turns their object properties into references."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.physics.collider import Collider
from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.model import TILE_BITS, Map, ObjectId

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.tilemaps.tile_map import TileMap
    from wireplay_engine.world.columns import Column

SPAWNED = "Map Objects"


def _ids(game_object: GameObject) -> Column:
    """For each object that a map has spawned, its id there."""
    return game_object.scene.tables["objects"].column("id_in_map", "int")


def spawned_by_id(parent: GameObject) -> dict[int, GameObject]:
    ids = _ids(parent).cells
    return {ids[it._row]: it for it in reversed(parent.children) if it.is_valid and ids[it._row]}


class Spawner:
    """An object is spawned before those that name it. In a circle, one gets its prop late."""

    def __init__(self, owner: TileMap, tiled: Map) -> None:
        self._owner, self._assets = owner, owner.scene.services[Assets]
        self._tiles = tiled.tiles
        self._entries = [(layer, each) for layer in tiled.layers for each in layer.objects]
        self._index_of = {found.id: it for it, (_, found) in enumerate(self._entries) if found.id}
        self._made: dict[int, GameObject | None] = {}  # by index; None for one that failed

    def spawn_all(
        self, parent: GameObject | None = None, kept: Mapping[int, GameObject | None] = {}
    ) -> None:
        """`kept` has, by id, those that an earlier version of the map has made under `parent`."""
        entries = enumerate(self._entries)
        self._made = {index: kept[it.id] for index, (_, it) in entries if it.id in kept}
        order = [index for index in self._in_order() if index not in self._made]
        if not order:
            return
        self._parent = parent or self._owner.scene.create_object(SPAWNED, self._owner.game_object)
        late: dict[int, list[str]] = {}
        for index in order:
            self._made[index] = None
            properties = self._entries[index][1].properties
            late[index] = [
                name
                for name, value in properties.items()
                if any(it == index or it not in self._made for it in self._named_in(value))
            ]
            self._guarded(index, self._spawn, late[index])
            if (made := self._made[index]) and made.is_valid:
                _ids(made).cells[made._row] = self._entries[index][1].id
        for index, names in late.items():
            if names and (spawned := self._made[index]) and spawned.is_valid:
                self._guarded(index, self._finish, names)

    def _in_order(self) -> list[int]:
        order: list[int] = []
        seen: set[int] = set()
        stack = [(it, False) for it, (_, found) in enumerate(self._entries) if found.prefab][::-1]
        while stack:
            index, is_ready = stack.pop()
            if is_ready:
                order.append(index)
            elif index not in seen:
                seen.add(index)
                found = self._entries[index][1]
                named = self._named_in(found.properties) if found.prefab else ()
                stack += [(index, True), *((it, False) for it in named)]
        return order

    def _named_in(self, value: Any) -> Iterator[int]:
        if isinstance(value, dict):
            for member in value.values():
                yield from self._named_in(member)
        elif isinstance(value, ObjectId) and value.id in self._index_of:
            yield self._index_of[value.id]

    def _resolved(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._resolved(member) for name, member in value.items()}
        if not isinstance(value, ObjectId):
            return value
        made = self._made.get(self._index_of.get(value.id, -1))
        return made if made and made.is_valid else None

    def _guarded(self, index: int, step: Any, names: list[str]) -> None:
        try:
            step(index, names)
        except Exception as error:
            problem = AssetError(
                f"{self._owner.file}: object {self._entries[index][1].id}: {error}"
            )
            self._owner.scene.report(problem, self._owner, "spawning")

    def _spawn(self, index: int, late: list[str]) -> None:
        layer, found = self._entries[index]
        position = found.center + layer.offset
        if not found.prefab:  # it only marks a place for another
            name = found.name or f"Object {found.id}"
            marker = self._owner.scene.create_object(name, self._parent, position=position)
            self._made[index] = marker
            late.clear()
            return
        props = self._resolved(
            {it: value for it, value in found.properties.items() if it not in late}
        )
        fits = props.pop("fit_collider", False)
        if tile := self._tiles.get(found.tile & TILE_BITS):
            # The same tile may be painted in cells too, where these are the map's own.
            for name in tile.settings.keys() & props.keys():
                if not self._assets.has_prop(found.prefab, name):
                    del props[name]
        rotation = found.rotation or None
        spawned = self._assets.spawn(found.prefab, position, rotation, self._parent, props)
        self._made[index] = spawned
        if spawned.is_valid and found.name:
            spawned.name = found.name
        if spawned.is_valid and fits:
            collider = spawned.get_component(Collider)
            if collider is None:
                raise GameError(f'fit_collider is set, but "{found.prefab}" has no Collider')
            collider.size, collider.radius = found.size, max(found.size) / 2

    def _finish(self, index: int, names: list[str]) -> None:
        found, spawned = self._entries[index][1], self._made[index]
        assert spawned is not None
        props = {name: self._resolved(found.properties[name]) for name in names}
        self._assets.set_props(found.prefab, spawned, props)
