"""The maps on a stage: kept in step with their texts, and showing the prefabs that they spawn."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from wireplay.editing.maps.objects import Address
from wireplay.editing.scenes.picking import corners_of, drawn_bounds
from wireplay.project.project import Project, assets_of
from wireplay_engine.inside.maps import map_of, read_again
from wireplay_engine.rendering.view import Rect
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.tilemaps.model import Map, MapObject
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.world.values import Vec2
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import GraphError

_MOST_STAND_INS = 2000  # in one map; the rest get markers


class ShownObject(NamedTuple):
    """In the map's pixels. One that is not drawn and has no size has no `outline`."""

    source: MapObject
    center: Vec2
    outline: list[Vec2]
    bounds: Rect
    is_drawn: bool


class StagedMap:
    """A TileMap that has a file. Each prefab's stand-in runs nothing, as the scene does not."""

    def __init__(self, project: Project, component: TileMap) -> None:
        self.component = component
        self.key = ""
        self.objects: dict[Address, ShownObject] = {}
        self._project = project
        self._texts: list[str] = []
        self._stand_ins: dict[Address, GameObject] = {}
        self._spares: dict[tuple[str, str], list[GameObject]] = {}  # by the prefab and its text
        self._extents: dict[tuple[str, str], Rect | None] = {}
        self._arrange()

    @property
    def map(self) -> Map:
        return map_of(self.component)

    @property
    def corners(self) -> list[Vec2]:
        """Of the box around its cells, in the world."""
        tiled = self.map
        return [self.to_world(it) for it in corners_of(Rect(*tiled.lattice.bounds_of(tiled.area)))]

    def refresh(self) -> None:
        if self._texts != self._read():
            read_again(self.component)
            self._arrange()

    def to_world(self, point: Vec2) -> Vec2:
        owner = self.component.game_object
        return owner.world_position + point * owner.world_scale

    def to_map(self, point: Vec2) -> Vec2:
        owner = self.component.game_object
        return (point - owner.world_position) * Vec2(*(1 / (it or 1) for it in owner.world_scale))

    def show_moved(self, addresses: list[Address], shift: Vec2) -> None:
        """While they are dragged, ahead of the text."""
        for address in filter(self.objects.__contains__, addresses):
            if stand_in := self._stand_ins.get(address):
                stand_in.position = self.objects[address].center + shift

    def _text(self, path: str) -> str:
        with suppress(GraphError, MissingFile):
            return self._project.files.text(self._project.files.key_of(path))
        return ""

    def _read(self) -> list[str]:
        prefabs = dict.fromkeys(it.source.prefab for it in self.objects.values())
        paths = (self.component.file, *self.map.documents, *filter(None, prefabs))
        return [self.component.file, *map(self._text, paths)]

    def _arrange(self) -> None:
        self.key = self.component.file
        with suppress(MissingFile):
            self.key = self._project.files.key_of(self.key)
        spares, self._spares, self._stand_ins = self._spares, {}, {}
        self.objects = dict(self._shown(spares))
        for each in (it for left in spares.values() for it in left if it.is_valid):
            each.destroy()
        self._texts = self._read()

    def _shown(
        self, spares: dict[tuple[str, str], list[GameObject]]
    ) -> Iterator[tuple[Address, ShownObject]]:
        texts: dict[str, str] = {}
        for index, layer in enumerate(self.map.layers):
            for number, found in enumerate(layer.objects if layer.visible else ()):
                address, center, extent = Address(index, number), found.center + layer.offset, None
                if found.prefab and len(self._stand_ins) < _MOST_STAND_INS:
                    if found.prefab not in texts:
                        texts[found.prefab] = self._text(found.prefab)
                    kind = found.prefab, texts[found.prefab]
                    if stand_in := self._stand_in(kind, spares.get(kind, [])):
                        stand_in.position, stand_in.rotation = center, found.rotation
                        self._stand_ins[address], extent = stand_in, self._extents[kind]
                outline = [point + layer.offset for point in found.points]
                if len(outline) < 2:
                    half = found.size / 2
                    box = extent or (Rect(*-half, *half) if any(half) else None)
                    corners = corners_of(box) if box else []
                    outline = [center + corner.rotated(found.rotation) for corner in corners]
                is_drawn = bool(extent or (found.tile and not found.prefab and found.visible))
                bounds = Rect.around(outline or [center])
                yield address, ShownObject(found, center, outline, bounds, is_drawn)

    def _stand_in(self, kind: tuple[str, str], spares: list[GameObject]) -> GameObject | None:
        made = spares.pop() if spares else None
        if not (made and made.is_valid):
            try:
                made = assets_of(self.component.scene).spawn(kind[0], (0.0, 0.0), 0.0)
            except GameError:  # the Problems panel has it
                return None
            if kind not in self._extents:
                self._extents[kind] = drawn_bounds(made)
            made.parent = self.component.game_object
        self._spares.setdefault(kind, []).append(made)
        return made
