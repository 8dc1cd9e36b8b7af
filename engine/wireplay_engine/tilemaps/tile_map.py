"""The component that puts a map of tiles in a scene."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.physics.outline import Outline, Surface, checked_layers
from wireplay_engine.physics.part import PhysicsPart
from wireplay_engine.rendering.hideable import Hideable, hideable_property
from wireplay_engine.scene.component import ExecuteInEditor
from wireplay_engine.scene.errors import GameError, logger
from wireplay_engine.scene.fields import UsedWhen, pure, watched
from wireplay_engine.tilemaps import editing
from wireplay_engine.tilemaps.collision import Key, Terrain, TileShapes
from wireplay_engine.tilemaps.editing import MapState
from wireplay_engine.tilemaps.model import TILE_BITS, Layer, Map, MapObject, Tile
from wireplay_engine.tilemaps.painting import MapPainter
from wireplay_engine.tilemaps.spawning import SPAWNED, Spawner
from wireplay_engine.world.values import Vec2


class TileMap(Hideable, PhysicsPart, ExecuteInEditor):
    """Draws a map, collides as it says and spawns its prefabs. Its top left is the object.

    file: the path of a Tiled map.
    layer: its place in the draw order; higher layers cover lower ones.
    physics_layer: the name that colliders and queries know its shapes by.
    tileset: for a map with no file, a picture of tiles or a Tiled tileset. Call `resize` first.
    tile_size: the width and height of a tile in that picture.
    margin: the pixels around the tiles in that picture.
    spacing: the pixels between the tiles in that picture.
    solid_tiles: the numbers of more tiles that collide.
    """

    _role = "terrain"
    _map: Map | None = None
    _source: tuple[Any, ...] = ("",)  # the fields that `_map` was loaded with
    _terrain: Terrain | None = None

    file: str = watched("")
    layer: int = -10
    physics_layer: str = watched("default")
    tileset: str = watched("")
    tile_size: Vec2 = watched(Vec2(16.0, 16.0))
    margin: int = watched(0)
    spacing: int = watched(0)
    solid_tiles: list[int] = watched([])

    _used_when: ClassVar[UsedWhen] = dict.fromkeys(
        ("tileset", "tile_size", "margin", "spacing"), ("file", "", None)
    )
    _hideable: ClassVar[set[str]] = {"tileset", "tile_size", "margin", "spacing", "solid_tiles"}

    @property
    def columns(self) -> int:
        """How many cells wide it is."""
        return self._loaded().area.columns

    @property
    def rows(self) -> int:
        """How many cells high it is."""
        return self._loaded().area.rows

    @hideable_property
    def first_cell(self) -> Vec2:
        """Its lowest column and row: 0, 0 unless the map is infinite."""
        return Vec2(*map(float, self._loaded().area[:2]))

    @property
    def cell_size(self) -> Vec2:
        """A cell's width and height in the scene."""
        return self._loaded().lattice.size * self.game_object.world_scale

    @hideable_property
    def top_left(self) -> Vec2:
        """The corner of the box around its cells, in the scene."""
        tiled = self._loaded()
        return self._in_scene(Vec2(*tiled.lattice.bounds_of(tiled.area)[:2]))

    @property
    def size(self) -> Vec2:
        """The width and height of the box around its cells, in the scene."""
        tiled = self._loaded()
        left, top, right, bottom = tiled.lattice.bounds_of(tiled.area)
        return Vec2(right - left, bottom - top) * self.game_object.world_scale

    @pure
    def world_to_cell(self, position: Vec2) -> Vec2:
        """The column and row of the cell at a position."""
        origin, _, scale = self.game_object._world()
        x, y = checked_vector("position", position) - origin
        lattice = self._loaded().lattice
        checked_vector("its cell size", lattice.size * scale, 1e-6)
        return lattice.cell_at(x, y, scale)

    @pure
    def cell_to_world(self, cell: Vec2) -> Vec2:
        """The middle of a cell."""
        origin, _, scale = self.game_object._world()
        return origin + self._loaded().lattice.center(cell[0], cell[1], scale)

    @pure
    def tile_at(self, cell: Vec2, layer: str = "") -> int:
        """A cell's tile number, or 0 if it is empty. With no layer, that of the topmost tile."""
        numbers = (number for _, number in self._numbers_at(cell, layer))
        return next(filter(None, numbers), 0) & TILE_BITS

    @pure
    def tile_class_at(self, cell: Vec2, layer: str = "") -> str:
        """The Class that a cell's tile has in its tileset, or an empty string."""
        tile = self._tile(cell, layer)
        return tile.class_name if tile else ""

    @pure
    def tile_property_at(self, cell: Vec2, name: str, layer: str = "") -> float:
        """A number or bool property of a cell's tile, or 0. `a.b` is a member of a class."""
        tile = self._tile(cell, layer)
        value: Any = tile.properties if tile else {}
        for part in [name] if name in value else name.split("."):
            value = value.get(part, 0) if isinstance(value, dict) else 0
        if not isinstance(value, int | float):
            raise GameError(f'{self._name}: the tile property "{name}" is not a number or a bool')
        return float(value)

    @pure
    def is_solid_at(self, cell: Vec2) -> bool:
        """Whether a cell has a tile that stops things."""
        return any(self._shapes.is_solid(*found) for found in self._numbers_at(cell, ""))

    def set_tile(self, cell: Vec2, tile: int, layer: str = "") -> None:
        """Puts a tile in a cell of a layer, or else of the topmost; 0 empties it."""
        column, row = map(math.floor, checked_vector("cell", cell))
        found = self._layer_for(tile, layer)
        with self._naming_errors() as tiled:
            is_changed = editing.put(tiled, found, column, row, tile)
        if is_changed:
            _, _, _, before, after = tiled.journal[-1]
            if self._shapes.of(found, before) or self._shapes.of(found, after):
                self._reshape_some()

    def fill(self, tile: int, layer: str = "") -> None:
        """Puts a tile in every cell of a layer, or else of the topmost; 0 empties it."""
        found = self._layer_for(tile, layer)
        with self._naming_errors() as tiled:
            editing.fill(tiled, found, tile)
        self._reshape()

    def resize(self, columns: int, rows: int) -> None:
        """Adds empty cells or drops cells, after the last column and row. The rest stay."""
        with self._naming_errors() as tiled:
            editing.resize(tiled, int(checked("columns", columns)), int(checked("rows", rows)))
        self._reshape()

    def add_layer(self, name: str) -> None:
        """Adds an empty tile layer over the others."""
        with self._naming_errors() as tiled:
            editing.add_layer(tiled, name)

    @pure
    def object_position(self, name: str) -> Vec2:
        """The middle of the map's first object of that name, such as a start point."""
        layer, found = self._object(name)
        return self._in_scene(found.center + layer.offset)

    @pure
    def object_points(self, name: str) -> list[Vec2]:
        """The corners of the map's first object of that name, such as a patrol route."""
        layer, found = self._object(name)
        return [self._in_scene(point + layer.offset) for point in found.points]

    def on_awake(self) -> None:
        self._loaded()
        # A clone or a restored snapshot brings its objects along.
        if self.game_object.find(SPAWNED) is None:
            self._spawn_all()

    def _field_changed(self, name: str) -> None:
        super()._field_changed(name)
        if name == "file" and self.file != self._source[0]:
            if spawned := self.game_object.find(SPAWNED):
                spawned.destroy()
            self._spawn_all()

    def _set_active(self, active: bool) -> None:
        super()._set_active(active)
        self._tell_painter()

    def _tell_painter(self) -> None:
        if not self.scene.headless and self.scene.mode != "prefab":
            painted = self.scene.services[MapPainter].maps
            if self._active:
                painted[self] = None
            else:
                painted.pop(self, None)

    def _capture(self) -> MapState:
        if self._map is None or self.file != self._source[0]:
            return MapState()
        return editing.state_of(self._map)

    def _restore(self, state: MapState) -> None:
        if self._awake or state != MapState():
            self._loaded()
        if state != self._capture():
            for layer in editing.restore(self._loaded(), state):
                loss = f'changed tiles of the layer "{layer}" are dropped'
                logger.warning("warning: %s, as %s no longer has their cells", loss, self._name)
        self._tell_painter()

    @property
    def _name(self) -> str:
        return self.file or self._fields.tileset or "TileMap"

    def _loaded(self) -> Map:
        """Its map; an empty one if the file cannot be used, which is reported once."""
        own = self._fields
        source = (self.file, own.tileset, own.tile_size, own.margin, own.spacing, own.solid_tiles)
        if self._map is None or source != self._source:
            state = self._capture()  # another tileset leaves the cells as they are
            self._source = (*source[:-1], list(own.solid_tiles))
            self._map, problems = self._read()
            self._shapes = TileShapes(self._map, Surface())
            for number in own.solid_tiles:
                if tile := self._map.tiles.get(number):
                    tile.settings = tile.settings | {"collision": True}
            if state != MapState() and self._map.layers:
                editing.restore(self._map, state)
            for problem in problems:
                self.scene.report(AssetError(problem), self, "loading")
        return self._map

    def _read(self) -> tuple[Map, list[str]]:
        own = self._fields
        if not (self.file or own.tileset):
            return Map(), []
        from wireplay_engine.tilemaps.loading import MapLoader

        assets = self.scene.services[Assets]
        loader = MapLoader(assets.root, self._name, assets.texts)
        cut = own.tile_size, own.margin, own.spacing
        try:
            tiled = loader.load() if self.file else loader.load_tileset(*cut)
        except AssetError as error:
            # A map with no file keeps its cells, for when its tileset is mended.
            return Map() if self.file else editing.blank_map(), [*loader.problems, str(error)]
        return tiled, list(loader.problems)

    @contextmanager
    def _naming_errors(self) -> Iterator[Map]:
        tiled = self._loaded()
        try:
            yield tiled
        except GameError as error:
            raise GameError(f"{self._name}: {error}") from None

    def _shows_image(self, path: str) -> bool:
        return self._map is not None and path in self._map.images

    def _outlines(self) -> list[Outline]:
        self._terrain = None
        _, rotation, scale = self.game_object._world()
        if rotation or min(scale) < 0:
            raise AssetError(f"{self._name}: turning or mirroring a map is not supported")
        self._terrain = Terrain(self._loaded(), Surface(*checked_layers(self.physics_layer)))
        return _with_keys(self._terrain.outlines())

    def _outline_edits(self) -> tuple[list[Key], list[Outline]] | None:
        terrain = self._terrain
        edits = terrain.edits() if terrain and terrain.map is self._loaded() else None
        return edits and (edits[0], _with_keys(edits[1]))

    def _spawn_all(self) -> None:
        tiled = self._loaded()
        if self._gate.plays:
            Spawner(self, tiled).spawn_all()

    def _tile_layers(self, name: str) -> list[Layer]:
        layers = [each for each in self._loaded().layers if each.cells is not None]
        chosen = [each for each in layers if each.name == name] if name else layers
        if name and not chosen:
            names = ", ".join(f'"{each.name}"' for each in layers) or "none"
            raise GameError(f'{self._name}: there is no tile layer "{name}"; it has {names}')
        return chosen

    def _layer_for(self, tile: int, name: str) -> Layer:
        if tile and tile not in self._loaded().tiles:
            raise GameError(f"{self._name}: no tileset has a tile {tile}")
        if not (layers := self._tile_layers(name)):
            raise GameError(f"{self._name}: it has no tile layer")
        return layers[-1]

    def _numbers_at(self, cell: Vec2, name: str) -> list[tuple[Layer, int]]:
        """From the top."""
        column, row = map(math.floor, checked_vector("cell", cell))
        layers = reversed(self._tile_layers(name))
        return [(it, it.cells.at(column, row)) for it in layers if it.cells is not None]

    def _tile(self, cell: Vec2, layer: str) -> Tile | None:
        return self._loaded().tiles.get(self.tile_at(cell, layer))

    def _object(self, name: str) -> tuple[Layer, MapObject]:
        for layer in self._loaded().layers:
            for found in layer.objects:
                if found.name == name:
                    return layer, found
        raise GameError(f'{self._name}: there is no object named "{name}"')

    def _in_scene(self, point: Vec2) -> Vec2:
        return self.game_object.world_position + point * self.game_object.world_scale


def _with_keys(outlines: dict[Key, Outline]) -> list[Outline]:
    return [Outline(it.convex, it.surface, key) for key, it in outlines.items()]
