"""The component that puts a Tiled map in a scene."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.limits import checked_vector
from wireplay_engine.physics.outline import Outline, Surface
from wireplay_engine.physics.part import PhysicsPart
from wireplay_engine.scene.component import ExecuteInEditor
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.fields import pure, watched
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.tilemaps.collision import map_outlines, tile_outlines
from wireplay_engine.tilemaps.documents import blaming
from wireplay_engine.tilemaps.model import TILE_BITS, Layer, Map, MapObject, Tile
from wireplay_engine.tilemaps.painting import MapPainter
from wireplay_engine.world.values import Vec2

_SPAWNED = "Map Objects"


class TileMap(PhysicsPart, ExecuteInEditor):
    """Draws a Tiled map, collides as it says and spawns its prefabs. Its top left is the object.

    file: the path of a .tmx or .tmj file.
    layer: its place in the draw order; higher layers cover lower ones.
    physics_layer: the name that colliders and queries know its shapes by.
    """

    _role = "terrain"
    _map: Map | None = None
    _map_file = ""

    file: str = watched("")
    layer: int = -10
    physics_layer: str = watched("default")

    @property
    def columns(self) -> int:
        """How many cells wide it is."""
        return self._loaded().columns

    @property
    def rows(self) -> int:
        """How many cells high it is."""
        return self._loaded().rows

    @property
    def cell_size(self) -> Vec2:
        """A cell's width and height in the scene."""
        return self._loaded().cell_size * self.game_object.world_scale

    @property
    def size(self) -> Vec2:
        """Its width and height in the scene."""
        return self.cell_size * (self.columns, self.rows)

    @pure
    def world_to_cell(self, position: Vec2) -> Vec2:
        """The column and row of the cell at a position."""
        x, y = checked_vector("position", position) - self.game_object.world_position
        width, height = checked_vector("its cell size", self.cell_size, 1e-6)
        return Vec2(x // width, y // height)

    @pure
    def cell_to_world(self, cell: Vec2) -> Vec2:
        """The middle of a cell."""
        return self.game_object.world_position + self.cell_size * (cell[0] + 0.5, cell[1] + 0.5)

    @pure
    def tile_at(self, cell: Vec2, layer: str = "") -> int:
        """A cell's tile number, or 0 if it is empty. With no layer, that of the topmost tile."""
        numbers = (self._number_at(cell, each) for each in reversed(self._tile_layers(layer)))
        return next(filter(None, numbers), 0) & TILE_BITS

    @pure
    def tile_class_at(self, cell: Vec2, layer: str = "") -> str:
        """The Class that a cell's tile has in its tileset, or an empty string."""
        tile = self._tile(cell, layer)
        return tile.class_name if tile else ""

    @pure
    def tile_property_at(self, cell: Vec2, name: str, layer: str = "") -> float:
        """A number or bool that a cell's tile has as a property, or 0."""
        tile = self._tile(cell, layer)
        value = tile.properties.get(name, 0) if tile else 0
        if not isinstance(value, int | float):
            raise GameError(f'{self.file}: the tile property "{name}" is not a number or a bool')
        return float(value)

    @pure
    def is_solid_at(self, cell: Vec2) -> bool:
        """Whether a cell has a tile that stops things."""
        return any(self._is_solid(it, self._number_at(cell, it)) for it in self._tile_layers(""))

    def set_tile(self, cell: Vec2, tile: int, layer: str) -> None:
        """Puts a tile in a cell of a layer; 0 empties it. The collision follows."""
        index = self._index(cell)
        if index is None:
            raise GameError(f"{self.file}: there is no cell {cell[0]:g}, {cell[1]:g}")
        if tile and tile not in self._loaded().tiles:
            raise GameError(f"{self.file}: no tileset has a tile {tile}")
        for found in self._tile_layers(layer)[-1:]:
            assert found.grid is not None
            before, found.grid[index] = int(found.grid[index]), tile
            if any(tile_outlines(self._loaded(), found, it, Surface()) for it in (before, tile)):
                self._reshape()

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
        if self.game_object.find(_SPAWNED) is None:
            self._spawn_all()

    def _field_changed(self, name: str) -> None:
        super()._field_changed(name)
        if name == "file" and self.file != self._map_file:
            if spawned := self.game_object.find(_SPAWNED):
                spawned.destroy()
            self._spawn_all()

    def _set_active(self, active: bool) -> None:
        super()._set_active(active)
        if not self.scene.headless and self.scene.mode != "prefab":
            painted = self.scene.services[MapPainter].maps
            if active:
                painted[self] = None
            else:
                painted.pop(self, None)

    def _loaded(self) -> Map:
        """Its map; an empty one if the file cannot be used, which is reported once."""
        if self._map is None or self._map_file != self.file:
            self._map, self._map_file = Map(), self.file
            if self.file:
                from wireplay_engine.tilemaps.loading import MapLoader

                loader = MapLoader(self.scene.services[Assets].root, self.file)
                try:
                    self._map = loader.load()
                except AssetError as error:
                    loader.problems.append(str(error))
                for problem in loader.problems:
                    self.scene.report(AssetError(problem), self, "loading")
        return self._map

    def _shows_image(self, path: str) -> bool:
        return self._map is not None and path in self._map.images

    def _outlines(self) -> list[Outline]:
        tiled = self._loaded()
        with blaming(self.file):
            _, rotation, scale = self.game_object._world()
            if rotation or min(scale) < 0:
                raise GameError("turning or mirroring a map is not supported")
            return map_outlines(tiled, Surface(self.physics_layer))

    def _spawn_all(self) -> None:
        layers = self._loaded().layers
        wanted = [(layer, it) for layer in layers for it in layer.objects if it.prefab]
        if not wanted or not self._gate.plays:
            return
        parent = self.scene.create_object(_SPAWNED, self.game_object)
        for layer, found in wanted:
            try:
                self._spawn(found, found.center + layer.offset, parent)
            except Exception as error:
                problem = AssetError(f"{self.file}: object {found.id}: {error}")
                self.scene.report(problem, self, "spawning")

    def _spawn(self, found: MapObject, position: Vec2, parent: GameObject) -> None:
        props = dict(found.properties)
        fits = props.pop("fit_collider", False)
        assets = self.scene.services[Assets]
        spawned = assets.spawn(found.prefab, position, found.rotation or None, parent, props)
        if spawned.is_valid and found.name:
            spawned.name = found.name
        if spawned.is_valid and fits:
            collider = spawned.get_component(Collider)
            if collider is None:
                raise GameError(f'fit_collider is set, but "{found.prefab}" has no Collider')
            collider.size, collider.radius = found.size, max(found.size) / 2

    def _tile_layers(self, name: str) -> list[Layer]:
        layers = [each for each in self._loaded().layers if each.grid is not None]
        chosen = [each for each in layers if not name or each.name == name]
        if name and not chosen:
            names = ", ".join(f'"{each.name}"' for each in layers) or "none"
            raise GameError(f'{self.file}: there is no tile layer "{name}"; it has {names}')
        return chosen

    def _index(self, cell: Vec2) -> tuple[int, int] | None:
        column, row = map(math.floor, checked_vector("cell", cell))
        return (row, column) if 0 <= column < self.columns and 0 <= row < self.rows else None

    def _number_at(self, cell: Vec2, layer: Layer) -> int:
        index = self._index(cell)
        return 0 if index is None or layer.grid is None else int(layer.grid[index])

    def _tile(self, cell: Vec2, layer: str) -> Tile | None:
        return self._loaded().tiles.get(self.tile_at(cell, layer))

    def _is_solid(self, layer: Layer, number: int) -> bool:
        outlines = tile_outlines(self._loaded(), layer, number, Surface())
        return any(not outline.surface.trigger for outline in outlines)

    def _costs(self) -> NDArray[np.float64]:
        """For each cell, infinity if it is solid, else the `cost` of the topmost tile with one."""
        costs = np.ones((self.rows, self.columns))
        for layer in self._tile_layers(""):
            assert layer.grid is not None
            for number in filter(None, np.unique(layer.grid).tolist()):
                properties = layer.properties | self._loaded().tiles[number & TILE_BITS].properties
                cost = math.inf if self._is_solid(layer, number) else properties.get("cost")
                if cost is not None:
                    if not isinstance(cost, int | float) or not cost > 0:
                        raise GameError(f'{self.file}: "cost" must be a number above zero')
                    costs[(layer.grid == number) & (costs < math.inf)] = cost
        return costs

    def _object(self, name: str) -> tuple[Layer, MapObject]:
        for layer in self._loaded().layers:
            for found in layer.objects:
                if found.name == name:
                    return layer, found
        raise GameError(f'{self.file}: there is no object named "{name}"')

    def _in_scene(self, point: Vec2) -> Vec2:
        return self.game_object.world_position + point * self.game_object.world_scale
