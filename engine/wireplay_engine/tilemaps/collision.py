"""A map's collision shapes, with neighbouring boxes merged, kept in step with its tiles."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from wireplay_engine.physics.geometry import Bounds, Convex, signed_area
from wireplay_engine.physics.outline import Outline, Surface
from wireplay_engine.tilemaps.merging import MergedBoxes
from wireplay_engine.tilemaps.model import (
    FLIPPED_DIAGONALLY,
    FLIPPED_X,
    FLIPPED_Y,
    TILE_BITS,
    Layer,
    Map,
    Properties,
)
from wireplay_engine.world.values import Vec2

# Names a shape and gives its place in the order, whatever changes led to the map.
Key = tuple[float, ...]


class _Group(NamedTuple):
    """Boxes that may merge. Diamonds are boxes on the slanting axes, from their layer's offset."""

    surface: Surface
    diamonds_from: Vec2 | None


class _Piece(NamedTuple):
    convex: Convex
    surface: Surface
    group: _Group | None


class TileShapes:
    """The shapes of each tile in each layer, from its cell's corner."""

    def __init__(self, tiled: Map, default: Surface) -> None:
        self._map, self._default = tiled, default
        self._known: dict[tuple[Layer, int], list[_Piece]] = {}

    def of(self, layer: Layer, number: int) -> list[_Piece]:
        if (pieces := self._known.get((layer, number))) is None:
            self._known[layer, number] = pieces = list(self._pieces(layer, number))
        return pieces

    def is_solid(self, layer: Layer, number: int) -> bool:
        return any(not piece.surface.trigger for piece in self.of(layer, number))

    def surface(self, settings: Properties) -> Surface:
        return self._default._replace(
            layer=settings.get("physics_layer", self._default.layer),
            trigger=settings.get("trigger", False),
            one_way=settings.get("one_way", False),
            friction=settings.get("friction", self._default.friction),
            bounce=settings.get("bounce", self._default.bounce),
        )

    def _pieces(self, layer: Layer, number: int) -> Iterator[_Piece]:
        tile, lattice = self._map.tiles.get(number & TILE_BITS), self._map.lattice
        if tile is None or layer.settings.get("collision") is False:
            return
        settings = layer.settings | tile.settings
        if not settings.get("collision", bool(tile.shapes) and layer.parallax == (1, 1)):
            return
        shapes = [(self._as_drawn(convex, number), own) for convex, own in tile.shapes]
        for convex, own in shapes or [(lattice.shape(), {})]:
            surface = self.surface(settings | own)
            group = _Group(surface, None) if _is_upright_box(convex) else None
            if lattice.has_diamonds and not shapes and not surface.one_way:
                group = _Group(surface, layer.offset)
            yield _Piece(convex, surface, group)

    def _as_drawn(self, convex: Convex, number: int) -> Convex:
        (left, top, width, height), flips, degrees = self._map.placement(number)
        size, points = self._map.tiles[number & TILE_BITS].size, convex.points
        if flips & FLIPPED_DIAGONALLY:
            size, points = Vec2(size.y, size.x), [(y, x) for x, y in points]
        across, down = width / size.x, height / size.y
        points = [
            (
                left + (width - x * across if flips & FLIPPED_X else x * across),
                top + (height - y * down if flips & FLIPPED_Y else y * down),
            )
            for x, y in points
        ]
        if degrees:
            middle = Vec2(left + width / 2, top + height / 2)
            points = [middle + (Vec2(*point) - middle).rotated(degrees) for point in points]
        if signed_area(points) < 0:
            points.reverse()
        return Convex(points, convex.radius * max(across, down))


class Terrain:
    """Call `outlines` for all the shapes, and after that `edits` for what has changed."""

    def __init__(self, tiled: Map, default: Surface) -> None:
        self.map, self._shapes = tiled, TileShapes(tiled, default)
        self._ranks: dict[Surface, int] = {}
        for layer in tiled.layers:
            for piece in (
                it for each in layer.loaded_numbers for it in self._shapes.of(layer, each)
            ):
                if piece.group:
                    self._ranks.setdefault(piece.surface, len(self._ranks))

    def outlines(self) -> dict[Key, Outline]:
        """In the order of their keys."""
        self._journal, self._edits_seen = self.map.journal, len(self.map.journal)
        found: dict[Key, Outline] = {}
        boxes: dict[_Group, list[Any]] = defaultdict(list)
        for index, layer in enumerate(self.map.layers):
            for order, (convex, settings) in enumerate(layer.shapes):
                surface = self._shapes.surface(layer.settings | settings)
                found[0, index, 0, order] = Outline(convex.placed(*layer.offset), surface)
            for number, columns, rows in self._colliding(layer):
                for order, piece in enumerate(self._shapes.of(layer, number)):
                    if piece.group:
                        boxes[piece.group].append(
                            np.stack(self._box(piece, layer, columns, rows), 1)
                        )
                        continue
                    for column, row in zip(columns.tolist(), rows.tolist(), strict=True):
                        key = (0, index, number, order, row, column)
                        found[key] = self._placed(piece, layer, column, row)
        self._merged = {
            group: MergedBoxes(np.concatenate(parts), not group.surface.one_way)
            for group, parts in boxes.items()
        }
        for group, merged in self._merged.items():
            found |= {self._key(group, box): self._outline(group, box) for box in merged.first}
            merged.first = []
        return {key: found[key] for key in sorted(found)}

    def edits(self) -> tuple[list[Key], dict[Key, Outline]] | None:
        """The shapes to drop, and then those to add. None if too much has changed."""
        if self._journal is not self.map.journal:
            return None
        edits, self._edits_seen = self._journal[self._edits_seen :], len(self._journal)
        dropped: list[Key] = []
        added: dict[Key, Outline] = {}
        for layer, column, row, before, after in edits:
            if self._shapes.of(layer, before) == self._shapes.of(layer, after):
                continue
            for number, is_added in ((before, False), (after, True)):
                for key, outline in self._change(layer, column, row, number, is_added):
                    if outline:
                        added[key] = outline
                    elif not added.pop(key, None):
                        dropped.append(key)
        return dropped, {key: added[key] for key in sorted(added)}

    def _change(
        self, layer: Layer, column: int, row: int, number: int, is_added: bool
    ) -> Iterator[tuple[Key, Outline | None]]:
        for order, piece in enumerate(self._shapes.of(layer, number)):
            if (group := piece.group) is None:
                key = (0, self.map.layers.index(layer), number, order, row, column)
                yield key, self._placed(piece, layer, column, row) if is_added else None
                continue
            if group not in self._merged:
                self._merged[group] = MergedBoxes(np.zeros((0, 4)), not group.surface.one_way)
            changes = self._merged[group].change(self._box(piece, layer, column, row), is_added)
            for box, has_come in changes:
                yield self._key(group, box), self._outline(group, box) if has_come else None

    def _colliding(self, layer: Layer) -> Iterator[tuple[int, Any, Any]]:
        """Each tile that has shapes, with its columns and rows."""
        if layer.cells is None:
            return
        if wanted := [it for it in layer.cells.numbers() if self._shapes.of(layer, it)]:
            columns, rows, numbers = layer.cells.filled()
            order = np.argsort(numbers, kind="stable")
            starts, stops = (numbers[order].searchsorted(wanted, it) for it in ("left", "right"))
            for number, start, stop in zip(wanted, starts, stops, strict=True):
                yield number, columns[order[start:stop]], rows[order[start:stop]]

    def _placed(self, piece: _Piece, layer: Layer, column: int, row: int) -> Outline:
        corner = layer.offset + self.map.lattice.corner(column, row)
        return Outline(piece.convex.placed(*corner), piece.surface)

    def _box(self, piece: _Piece, layer: Layer, column: Any, row: Any) -> tuple[Any, Any, Any, Any]:
        """Of one cell, or of arrays of them."""
        if piece.group and piece.group.diamonds_from is not None:
            x, y = self.map.lattice.diamond(column, row)
            return x, y, x + 1, y + 1
        x, y = self.map.lattice.corner(column, row)
        x, y = x + layer.offset.x, y + layer.offset.y
        left, top, right, bottom = piece.convex.bounds()
        return x + left, y + top, x + right, y + bottom

    def _key(self, group: _Group, box: Bounds) -> Key:
        surface, (left, top, right, bottom) = group.surface, box
        if surface not in self._ranks:  # the file has no such box
            self._ranks[surface] = (1 << 32) + zlib.crc32(repr(tuple(surface)).encode())
        place = (top, bottom, left, right) if surface.one_way else (left, right, top, bottom)
        return 1, self._ranks[surface], *place, *(group.diamonds_from or ())

    def _outline(self, group: _Group, box: Bounds) -> Outline:
        convex = Convex.box(*box)
        if (origin := group.diamonds_from) is not None:
            convex = Convex([origin + self.map.lattice.diamond_point(*it) for it in convex.points])
        return Outline(convex, group.surface)


def _is_upright_box(convex: Convex) -> bool:
    is_square = len(convex.points) == 4 and all(nx == 0 or ny == 0 for nx, ny in convex.normals)
    left, top, right, bottom = convex.bounds()
    return is_square and min(right - left, bottom - top) > 1e-4
