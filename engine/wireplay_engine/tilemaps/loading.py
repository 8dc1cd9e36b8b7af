"""Builds the engine's `Map` from a Tiled map and its tilesets."""

from __future__ import annotations

import struct
from pathlib import Path
from typing import Any

import numpy as np
import pytiled_parser
from pytiled_parser.parsers.json import layer as json_layer
from pytiled_parser.parsers.json import tileset as json_tileset
from pytiled_parser.parsers.tmx import layer as xml_layer
from pytiled_parser.parsers.tmx import tileset as xml_tileset

from wireplay_engine.files.assets import AssetError, locate
from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.documents import (
    MOST_CELLS,
    Document,
    beside,
    blaming,
    children,
    read_document,
    unsupported,
)
from wireplay_engine.tilemaps.model import TILE_BITS, Layer, Map, Picture, Tile
from wireplay_engine.tilemaps.objects import color_of, object_of, properties_of, shapes_of
from wireplay_engine.world.values import Color, Vec2

MOST_TILES = 100_000


class MapLoader:
    """`load` raises `AssetError`. A missing image does not stop it, and goes to `problems`."""

    def __init__(self, root: Path, path: str) -> None:
        self._root = root
        self._path = path.replace("\\", "/")
        self._map = Map()
        self.problems: list[str] = []

    def load(self) -> Map:
        document = read_document(self._root, self._path, "map")
        with blaming(self._path):
            self._read_header(document if isinstance(document, dict) else document.attrib)
            for entry in children(document, "tilesets", "tileset"):
                self._add_tileset(entry)
            reader: Any = json_layer if isinstance(document, dict) else xml_layer
            for raw in children(document, "layers", "layer", "objectgroup", "imagelayer", "group"):
                self._add_layer(reader.parse(raw, "utf-8"), Layer())
        return self._map

    def _read_header(self, header: dict[str, Any]) -> None:
        if header["orientation"] != "orthogonal":
            raise unsupported(f"{header['orientation']} maps are", "use an orthogonal one")
        columns, rows = int(header["width"]), int(header["height"])
        if columns < 1 or rows < 1 or columns * rows > MOST_CELLS:
            raise GameError(f"a map has from 1 to {MOST_CELLS:,} cells, not {columns} by {rows}")
        cell_size = float(header["tilewidth"]), float(header["tileheight"])
        origin = float(header.get("parallaxoriginx", 0)), float(header.get("parallaxoriginy", 0))
        self._map = Map(
            columns,
            rows,
            checked_vector("the tile size", cell_size, 1),
            checked_vector("the parallax origin", origin),
        )

    def _image(self, owner: str, relative: object) -> str:
        """Its path, or "" if it cannot be used."""
        path = beside(owner, relative)
        try:
            locate(self._root, path)
        except AssetError as error:
            if (problem := f"{owner}: {error}") not in self.problems:
                self.problems.append(problem)
            return ""
        if path not in self._map.images:
            self._map.images.append(path)
        return path

    def _add_tileset(self, entry: Any) -> None:
        first, path = int(entry.get("firstgid")), self._path
        document: Document = entry
        if source := entry.get("source"):
            path = beside(path, source)
            document = read_document(self._root, path, "tileset")
            self._map.tilesets.append(path)
        with blaming(path):
            reader: Any = json_tileset if isinstance(document, dict) else xml_tileset
            self._add_tiles(reader.parse(document, first, "utf-8"), first, path)

    def _add_tiles(self, tileset: Any, first: int, path: str) -> None:
        tiles = self._map.tiles
        if len(tiles) + tileset.tile_count > MOST_TILES:
            raise GameError(f"a map's tilesets have at most {MOST_TILES:,} tiles in all")
        offset = checked_vector("the tile offset", tileset.tile_offset or (0, 0))
        anchor = _anchor(tileset.alignment)
        if tileset.image is not None:
            image = self._image(path, tileset.image)
            width, height = int(tileset.tile_width), int(tileset.tile_height)
            for index in range(tileset.tile_count):
                row, column = divmod(index, tileset.columns)
                left = tileset.margin + column * (width + tileset.spacing)
                top = tileset.margin + row * (height + tileset.spacing)
                tiles[first + index] = Tile(image, (left, top, width, height), offset, anchor)
        described = (tileset.tiles or {}).items()
        for index, found in described:
            if found.image is not None:
                source = (int(found.x), int(found.y), int(found.width), int(found.height))
                tiles[first + index] = Tile(self._image(path, found.image), source, offset, anchor)
        for index, found in described:
            if (tile := tiles.get(first + index)) is None:
                continue
            tile.class_name, tile.properties = found.class_ or "", properties_of(found, path)
            for each in found.objects.tiled_objects if found.objects else ():
                try:
                    tile.shapes += shapes_of(each, path)
                except GameError as error:
                    raise GameError(f"tile {index}, {error}") from None
            tile.frames = [(first + it.tile_id, int(it.duration)) for it in found.animation or ()]
            if any(number not in tiles or time < 1 for number, time in tile.frames):
                raise GameError(f"tile {index} has a frame with no tile or no duration")
        reach = (max(it.size) + it.offset.length for it in tiles.values())
        self._map.overhang = max(0.0, max(reach, default=0.0) - min(self._map.cell_size))

    def _add_layer(self, found: Any, group: Layer) -> None:
        tint = color_of(found.tint_color) if found.tint_color else Color()
        tint = tint._replace(a=tint.a * checked("a layer's opacity", found.opacity, 0, 1))
        layer = Layer(
            found.name,
            found.visible and group.visible,
            Color(*(own * outer for own, outer in zip(tint, group.color, strict=True))),
            group.offset + checked_vector("a layer's offset", found.offset),
            group.parallax * checked_vector("a layer's parallax", found.parallax_factor),
            group.properties | properties_of(found, self._path),
        )
        if isinstance(found, pytiled_parser.LayerGroup):
            for child in found.layers or ():
                self._add_layer(child, layer)
            return
        try:
            if isinstance(found, pytiled_parser.TileLayer):
                self._fill_grid(layer, found.data)
            elif isinstance(found, pytiled_parser.ImageLayer):
                layer.picture = self._picture(found)
            else:
                self._fill_objects(layer, found.tiled_objects)
        except GameError as error:
            raise GameError(f'layer "{layer.name}": {error}') from None
        self._map.layers.append(layer)

    def _fill_grid(self, layer: Layer, rows: Any) -> None:
        if [len(row) for row in rows or ()] != [self._map.columns] * self._map.rows:
            raise GameError("its data does not match the map's size")
        layer.grid = np.array(rows, np.uint32)
        layer.grid[layer.grid & TILE_BITS == 0] = 0
        for number in np.unique(layer.grid & TILE_BITS).tolist():
            if number and number not in self._map.tiles:
                raise GameError(f"it uses tile {number}, which no tileset has")

    def _fill_objects(self, layer: Layer, objects: Any) -> None:
        prefab = layer.properties.get("prefab", "")
        for found in objects:
            layer.objects.append(object_of(found, self._path, self._map.tiles, prefab))
            settings = layer.properties | layer.objects[-1].properties
            if settings.get("collision") and not layer.objects[-1].prefab:
                layer.shapes += shapes_of(found, self._path)

    def _picture(self, found: Any) -> Picture | None:
        image = "" if found.image == Path() else self._image(self._path, found.image)
        if not image:
            return None
        with locate(self._root, image).open("rb") as file:
            header = file.read(24)
        if len(header) < 24 or not header.startswith(b"\x89PNG"):
            raise unsupported(f'"{image}" is not a PNG; other image layers are', "convert it")
        size = checked_vector(f'the size of "{image}"', struct.unpack(">II", header[16:]), 1)
        return Picture(image, size, bool(found.repeat_x), bool(found.repeat_y))


def _anchor(alignment: str | None) -> Vec2:
    name = "bottomleft" if alignment in (None, "unspecified") else str(alignment)
    x = 0.0 if "left" in name else 1.0 if "right" in name else 0.5
    return Vec2(x, 0.0 if "top" in name else 1.0 if "bottom" in name else 0.5)
