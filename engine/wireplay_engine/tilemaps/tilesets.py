"""Gives a map its tiles. What is wrong with one counts only once the map uses it."""

from __future__ import annotations

from bisect import bisect_right
from pathlib import Path

from wireplay_engine.files.assets import AssetError, beside, locate
from wireplay_engine.physics.limits import checked, checked_vector
from wireplay_engine.rendering.image_files import picture_size, with_transparent
from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.documents import (
    MapError,
    Node,
    Texts,
    blaming,
    read_document,
    tile_list,
    unsupported,
)
from wireplay_engine.tilemaps.lattices import Isometric, Lattice
from wireplay_engine.tilemaps.model import TILE_BITS, Map, Properties, Shape, Tile
from wireplay_engine.tilemaps.properties import PropertyReader, color_of, settings_of
from wireplay_engine.tilemaps.shapes import convexes_of
from wireplay_engine.world.values import Vec2

MOST_TILES = 300_000


class Tilesets:
    """Reads into a map. `problems` are errors that do not stop it; `warnings` harm nothing yet."""

    def __init__(self, root: Path, path: str, tiled: Map, texts: Texts) -> None:
        self._root, self._path, self._map, self._texts = root, path, tiled, texts
        self.properties = PropertyReader(root, path, tiled.documents)
        self.problems: dict[str, None] = {}
        self.warnings: dict[str, None] = {}
        self._firsts: list[int] = []
        self._first_of: dict[str, int] = {}
        self._unread: dict[int, str] = {}  # why, by the tileset's first number
        self._misshapen: dict[int, str] = {}  # why, by tile
        self._sizes: dict[str, tuple[int, int] | None] = {}
        self._unseen: dict[str, str] = {}  # why, by image

    def read(self, path: str, kind: str) -> Node:
        return read_document(self._root, path, kind, self._texts)

    def add_all(self, entries: list[Node]) -> None:
        entries = sorted(entries, key=lambda entry: int(entry["firstgid"]))
        firsts = [int(checked("a firstgid", int(it["firstgid"]), 1, TILE_BITS)) for it in entries]
        for entry, first, end in zip(entries, firsts, [*firsts[1:], TILE_BITS], strict=False):
            self._add(entry, range(first, end))

    def first_of(self, path: str) -> int:
        """The first number of a tileset's file, which is added if only a template has it."""
        if path not in self._first_of:
            first = max(max(self._map.tiles, default=0), max(self._firsts, default=0)) + 1
            self._add({"source": f"{'../' * self._path.count('/')}{path}"}, range(first, TILE_BITS))
        return self._first_of[path]

    def use(self, number: int, user: str, is_shown: bool) -> Tile | None:
        """Notes what is wrong with a tile that the map has placed."""
        tile = self._map.tiles.get(number := number & TILE_BITS)
        if tile is None:
            index = bisect_right(self._firsts, number)
            unknown = f"{self._path}: {user} uses tile {number}, which no tileset has"
            self._report(self._unread.get(self._firsts[index - 1] if index else 0, unknown))
            return None
        if number in self._misshapen:
            self._report(self._misshapen[number])
        for each in (tile, *(self._map.tiles[it] for it, _ in tile.frames)) if is_shown else ():
            each.image = self.shown(each.image)
        return tile

    def shown(self, image: str) -> str:
        """The image, or "" if it cannot be used, so that it is reported only here."""
        if image not in self._unseen:
            return image
        self._report(self._unseen[image])
        return ""

    def picture(self, node: Node, owner: str) -> tuple[str, tuple[int, int]]:
        """The image of a tileset, a tile or a layer, and its size."""
        path, key = beside(owner, node["image"]), node.get("transparentcolor")
        image = with_transparent(path, color_of(key).to_hex()[1:7] if key else "")
        if image not in self._sizes:
            self._sizes[image] = None
            try:
                if str(node["image"]).startswith("data:"):
                    raise unsupported("images inside the file are", "save them beside it")
                self._sizes[image] = picture_size(locate(self._root, path), path)
                self._map.images.append(path)
            except GameError as error:
                self._unseen[image] = f"{owner}: {error}"
                self.warnings[self._unseen[image]] = None
        stated = int(node.get("imagewidth", 0)), int(node.get("imageheight", 0))
        return image, self._sizes[image] or stated

    def settings(self, properties: Properties, place: str) -> Properties:
        return settings_of(properties, lambda text: self.warnings.setdefault(f"{place}: {text}"))

    def measure_overhang(self) -> None:
        cell = self._map.lattice.size
        kinds = {(it.source[2:], it.offset, it.fills_cell) for it in self._map.tiles.values()}
        reach = [
            max(cell) * (1 + offset.length / min(size)) if fills else max(size) + offset.length
            for size, offset, fills in kinds
        ]
        self._map.overhang = max(0.0, max(reach, default=0.0) - min(cell))

    def _report(self, problem: str) -> None:
        self.warnings.pop(problem, None)
        self.problems[problem] = None

    def _add(self, entry: Node, numbers: range) -> None:
        self._firsts.append(numbers.start)
        path, node = self._path, entry
        try:
            if entry.get("source"):
                path = beside(path, entry["source"])
                self._first_of.setdefault(path, numbers.start)
                with blaming(self._path):
                    node = self.read(path, "tileset")
                self._map.documents.append(path)
            with blaming(path):
                self._map.tiles |= self.tiles_of(node, numbers, path)
        except AssetError as error:
            self._unread[numbers.start] = str(error)
            self.warnings[str(error)] = None

    def tiles_of(self, node: Node, numbers: range, path: str) -> dict[int, Tile]:
        shift = node.get("tileoffset", {})
        look = (
            checked_vector("the tile offset", (float(shift.get("x", 0)), float(shift.get("y", 0)))),
            self._anchor(node.get("objectalignment", "unspecified")),
            node.get("tilerendersize") == "grid",
            node.get("fillmode") == "preserve-aspect-fit",
        )
        described = {numbers.start + int(each["id"]): each for each in tile_list(node)}
        self._require_room(len(described))
        tiles: dict[int, Tile] = {}
        if node.get("image"):
            image, size = self.picture(node, path)
            sources = zip(numbers, self._cut(node, size), strict=False)
            tiles = {number: Tile(image, source, *look) for number, source in sources}
            if not tiles and image in self._unseen:
                raise MapError(self._unseen[image])
        for number, each in described.items():
            if number in numbers and (each.get("image") or not node.get("image")):
                image, size = self.picture(each, path) if each.get("image") else ("", (0, 0))
                tiles[number] = Tile(image, _part(each, size, node), *look)
        for number, each in described.items():
            if number in tiles:
                self._describe(tiles[number], number, each, node, path)
                frames = [
                    (numbers.start + int(frame["tileid"]), max(0, int(frame.get("duration", 0))))
                    for frame in each.get("animation", ())
                ]
                tiles[number].frames = [frame for frame in frames if frame[0] in tiles]
        return tiles

    def _cut(self, node: Node, size: tuple[int, int]) -> list[tuple[int, int, int, int]]:
        """As Tiled does, it goes by the picture, and not by the counts in the file."""
        width, height = (int(checked(it, int(node[it]), 1)) for it in ("tilewidth", "tileheight"))
        margin, gap = (int(checked(it, int(node.get(it, 0)), 0)) for it in ("margin", "spacing"))
        lefts = range(margin, size[0] - width + 1, width + gap)
        tops = range(margin, size[1] - height + 1, height + gap)
        self._require_room(len(lefts) * len(tops))
        return [(left, top, width, height) for top in tops for left in lefts] if lefts else []

    def _require_room(self, count: int) -> None:
        if len(self._map.tiles) + count > MOST_TILES:
            raise GameError(f"a map's tilesets have at most {MOST_TILES:,} tiles in all")

    def _describe(self, tile: Tile, number: int, node: Node, tileset: Node, path: str) -> None:
        place = f"{path}: tile {node['id']}"
        tile.class_name = str(node.get("class") or node.get("type") or "")
        tile.properties = self.properties.of(node, path)
        tile.settings = self.settings(tile.properties, place)
        grid, lattice, drop = tileset.get("grid", {}), Lattice(tile.size), 0.0
        if grid.get("orientation") == "isometric":  # its shapes lie on the ground under the tile
            size = checked_vector("the grid", (float(grid["width"]), float(grid["height"])), 1)
            lattice, drop = Isometric(size, 1), tile.size.y - size.y
        for each in node.get("objectgroup", {}).get("objects", ()):
            settings = self.settings(self.properties.of(each, path), place)
            try:
                parts = convexes_of(each, lattice)
                tile.shapes += [Shape(part.placed(0.0, drop), settings) for part in parts]
            except GameError as error:
                self._misshapen[number] = f"{place}, {error}"
                self.warnings[self._misshapen[number]] = None

    def _anchor(self, name: str) -> Vec2:
        if name == "unspecified":
            name = "bottom" if isinstance(self._map.lattice, Isometric) else "bottomleft"
        x = 0.0 if "left" in name else 1.0 if "right" in name else 0.5
        return Vec2(x, 0.0 if "top" in name else 1.0 if "bottom" in name else 0.5)


def _part(tile: Node, size: tuple[int, int], tileset: Node) -> tuple[int, int, int, int]:
    """What a tile of a collection shows of its picture."""
    left, top = (int(checked(it, int(tile.get(it, 0)), 0)) for it in ("x", "y"))
    width = int(tile.get("width", 0)) or size[0] or int(tileset.get("tilewidth", 1))
    height = int(tile.get("height", 0)) or size[1] or int(tileset.get("tileheight", 1))
    if all(size):
        width, height = min(width, size[0] - left), min(height, size[1] - top)
    return left, top, max(1, int(checked("width", width))), max(1, int(checked("height", height)))
