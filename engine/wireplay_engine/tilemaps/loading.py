"""Builds the engine's `Map` from a Tiled map, or from a tileset alone.

The reader is our own: pytiled-parser opens any path that a file names, unpacks without a limit,
and requires attributes that Tiled leaves out.
"""

from __future__ import annotations

from pathlib import Path

from wireplay_engine.files.assets import locate
from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES, picture_size
from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.cells import Cells, room_for
from wireplay_engine.tilemaps.documents import (
    NO_TEXTS,
    Node,
    Texts,
    blaming,
    is_on,
    unsupported,
)
from wireplay_engine.tilemaps.editing import blank_map, checked_area
from wireplay_engine.tilemaps.lattices import Isometric, Lattice, Staggered
from wireplay_engine.tilemaps.layer_data import decode
from wireplay_engine.tilemaps.model import MOST_CELLS, TILE_BITS, Layer, Map, Picture
from wireplay_engine.tilemaps.objects import ObjectReader
from wireplay_engine.tilemaps.properties import color_of
from wireplay_engine.tilemaps.tilesets import Tilesets
from wireplay_engine.world.values import Color, Vec2


class MapLoader:
    """Loading raises `AssetError`. What spoils only a part of the map goes to `problems`."""

    def __init__(self, root: Path, path: str, texts: Texts = NO_TEXTS) -> None:
        self._root = root
        self._path = path.replace("\\", "/")
        self._map = Map()
        self._tilesets = Tilesets(root, self._path, self._map, texts)
        self._objects = ObjectReader(self._path, self._map, self._tilesets)
        self._cells_read = self._cells_kept = 0
        self.problems, self.warnings = self._tilesets.problems, self._tilesets.warnings

    def load(self) -> Map:
        document, tiled = self._tilesets.read(self._path, "map"), self._map
        with blaming(self._path):
            tiled.lattice, tiled.is_infinite = _lattice(document), is_on(document.get("infinite"))
            tiled.parallax_origin = _pair(document, "parallaxorigin", 0)
            if not tiled.is_infinite:
                tiled.area = checked_area(0, 0, int(document["width"]), int(document["height"]))
            self._tilesets.add_all(document.get("tilesets", []))
            for node in document.get("layers", ()):
                self._add_layer(node, Layer())
            self._tilesets.measure_overhang()
        tiled.loaded_area = tiled.area
        return tiled

    def load_tileset(self, tile_size: Vec2, margin: int = 0, spacing: int = 0) -> Map:
        """A map with no cells yet. The arguments are for a picture; a Tiled file has its own."""
        if self._path.lower().endswith(PICTURE_SUFFIXES):
            picture_size(locate(self._root, self._path), self._path)
            node: Node = {"image": self._path.rpartition("/")[2]}
            node |= {"tilewidth": tile_size[0], "tileheight": tile_size[1]}
            node |= {"margin": margin, "spacing": spacing}
        else:
            node = self._tilesets.read(self._path, "tileset")
        with blaming(self._path):
            self._map.lattice = Lattice(_cell_size(node))
            self._map.tiles = self._tilesets.tiles_of(node, range(1, TILE_BITS), self._path)
            self._tilesets.measure_overhang()
        self._map.layers = blank_map().layers
        return self._map

    def _add_layer(self, node: Node, group: Layer) -> None:
        name, kind = str(node.get("name", "")), node["type"]
        tint = color_of(node.get("tintcolor") or "#ffffff")
        opacity = min(1.0, checked("a layer's opacity", float(node.get("opacity", 1))))
        tint = tint._replace(a=tint.a * max(0.0, opacity))
        # Before Tiled 0.15, an image layer had x and y in place of an offset.
        offset = "" if kind == "imagelayer" and "offsetx" not in node else "offset"
        properties, place = self._tilesets.properties.of(node, self._path), f'layer "{name}"'
        layer = Layer(
            name,
            is_on(node.get("visible", True)) and group.visible,
            Color(*(own * outer for own, outer in zip(tint, group.color, strict=True))),
            group.offset + _pair(node, "offset" if "offsety" in node else offset, 0),
            group.parallax * _pair(node, "parallax", 1),
            group.settings | self._tilesets.settings(properties, f"{self._path}: {place}"),
        )
        with blaming(self._path, place):
            if layer.visible and node.get("mode", "normal") != "normal":
                raise unsupported(f"the blend mode {node['mode']} is", "use Normal")
            if kind == "tilelayer":
                self._fill_cells(layer, node)
            elif kind == "objectgroup":
                self._objects.fill(layer, node)
            elif kind == "imagelayer":
                layer.picture = self._picture(node, layer.visible)
            elif kind != "group":
                raise unsupported(f"layers of type {kind} are", "remove it")
        if kind != "group":
            self._map.layers.append(layer)
        for child in node.get("layers") or ():
            self._add_layer(child, layer)

    def _fill_cells(self, layer: Layer, node: Node) -> None:
        tiled, layer.cells = self._map, Cells()
        size = {"width": tiled.area.columns, "height": tiled.area.rows}
        for piece in node.get("chunks") or [size | node]:
            data = piece.get("data")
            if not (data.strip() if isinstance(data, str) else data):
                continue
            area = checked_area(*(int(piece.get(it, 0)) for it in ("x", "y", "width", "height")))
            self._cells_read += area.columns * area.rows
            room = self._cells_kept + len(layer.cells) + room_for(area)
            if max(self._cells_read, room) > MOST_CELLS:
                raise GameError(f"a map's layers have at most {MOST_CELLS:,} cells in all")
            layer.cells.paste(area, decode(node, data, area))
            if tiled.is_infinite:
                tiled.area = tiled.area.joined(area)
            elif area != tiled.area:  # older versions let a layer have a size of its own
                layer.cells.crop(tiled.area)
        layer.cells.settle()
        self._cells_kept += len(layer.cells)
        layer.loaded_numbers = layer.cells.numbers()
        has_unknown = False
        for number in layer.loaded_numbers:
            if number & TILE_BITS in tiled.tiles or not has_unknown:  # one is enough to name
                has_unknown |= not self._tilesets.use(
                    number, f'layer "{layer.name}"', layer.visible
                )

    def _picture(self, node: Node, is_shown: bool) -> Picture | None:
        if not node.get("image"):
            return None
        image, size = self._tilesets.picture(node, self._path)
        if not is_shown or not self._tilesets.shown(image):
            return None
        return Picture(image, Vec2(*size), is_on(node.get("repeatx")), is_on(node.get("repeaty")))


def _pair(node: Node, name: str, default: float) -> Vec2:
    values = float(node.get(f"{name}x", default)), float(node.get(f"{name}y", default))
    return checked_vector(f"{name}x and {name}y", values)


def _cell_size(node: Node) -> Vec2:
    size = float(node["tilewidth"]) // 1, float(node["tileheight"]) // 1
    return checked_vector("the tile size", size, 1)


def _lattice(header: Node) -> Lattice:
    size, orientation = _cell_size(header), header["orientation"]
    if orientation == "orthogonal":
        return Lattice(size, header.get("renderorder", ""))
    if orientation == "isometric":
        return Isometric(size, checked_area(0, 0, 0, int(header.get("height", 0))).rows)
    if orientation not in ("staggered", "hexagonal"):
        remedy = "use an orthogonal, isometric, staggered or hexagonal one"
        raise unsupported(f"{orientation} maps are", remedy)
    side = int(header.get("hexsidelength", 0)) if orientation == "hexagonal" else None
    return Staggered(
        size, header.get("staggeraxis") == "x", header.get("staggerindex") == "even", side
    )
