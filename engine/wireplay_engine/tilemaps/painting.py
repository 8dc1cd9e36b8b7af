"""Draws the part of each map that is in view, as one array of quads for each layer."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.rendering.batch import FLIP_DIAGONAL, FLIP_X, FLIP_Y, QuadsDraw, SpriteBatch
from wireplay_engine.rendering.view import Rect, View
from wireplay_engine.tilemaps.model import (
    FLIPPED_DIAGONALLY,
    FLIPPED_X,
    FLIPPED_Y,
    TILE_BITS,
    Layer,
    Map,
    Picture,
    Tile,
)
from wireplay_engine.world.values import Color, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.camera import Camera
    from wireplay_engine.scene.scene import Scene
    from wireplay_engine.tilemaps.tile_map import TileMap

_MOST_REPEATS = 256  # of an image layer, along each axis
_FLIPS = ((FLIPPED_X, FLIP_X), (FLIPPED_Y, FLIP_Y), (FLIPPED_DIAGONALLY, FLIP_DIAGONAL))


class _Tiles:
    """Tiles in the order that they are drawn. Each is turned about the middle of its box."""

    def __init__(self, tiled: Map, numbers: NDArray[Any], placements: NDArray[np.float64]) -> None:
        """A placement is a box, flip bits and degrees."""
        self._map, self._boxes, self._degrees = tiled, placements[:, :4], placements[:, 5]
        kinds, self._kind_of = np.unique(numbers & TILE_BITS, return_inverse=True)
        self._kinds = [tiled.tiles[number] for number in kinds.tolist()]
        self._animated = [tile for tile in self._kinds if tile.frames]
        self._frames: list[Tile] | None = None
        self._flips = np.zeros(len(numbers), np.uint8)
        for bit, flip in _FLIPS:
            self._flips[placements[:, 4].astype(np.int64) & bit != 0] |= flip

    def draw(self, at: Vec2, scale: Vec2, color: Color, milliseconds: int) -> QuadsDraw | None:
        if not self._kinds:
            return None
        frames = [_frame(self._map, tile, milliseconds) for tile in self._animated]
        if frames != self._frames:
            self._frames = frames
            self._look_up([_frame(self._map, tile, milliseconds) for tile in self._kinds])
        targets, places = self._boxes * (*scale, *scale) + (*at, 0, 0), None
        if self._degrees.any():
            places = np.column_stack([targets[:, :2] + targets[:, 2:] / 2, self._degrees])
            targets[:, :2] = targets[:, 2:] / -2
        image = self._images if len(self._images) > 1 else self._images[0]
        return QuadsDraw(image, targets, self._sources, self._flips, color, self._picks, places)

    def _look_up(self, looks: list[Tile]) -> None:
        numbers: dict[str, int] = {}
        picks = [numbers.setdefault(look.image, len(numbers)) for look in looks]
        self._images, self._picks = tuple(numbers), np.array(picks)[self._kind_of]
        self._sources = np.array([look.source for look in looks], np.float64)[self._kind_of]


class MapPainter:
    """A scene service. It keeps each layer's tiles until other cells are in view, or change."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._view = scene.services[View]
        self._view.painters.append(self._paint)
        self.maps: dict[TileMap, None] = {}
        self._views: dict[Camera | None, dict[Layer, tuple[object, object, _Tiles]]] = {}

    def _restore(self, state: None) -> None:
        self.maps = {each: None for each in self.maps if each.is_valid and each.active}

    def _paint(self, batch: SpriteBatch) -> None:
        # Several cameras take turns, and each sees other cells.
        views = {it: self._views.get(it, {}) for it in (None, *self._view._cameras)}
        self._before, self._views = views.get(self._view._painted_for, {}), views
        self._kept = views[self._view._painted_for] = {}
        for component in list(self.maps):
            tiled, (origin, _, scale) = component._loaded(), component.game_object._world()
            if not (0 < scale.x < math.inf and 0 < scale.y < math.inf and origin.length < math.inf):
                continue
            if component.game_object._parent is None:
                origin = component.game_object.render_position
            batch._begin(component._order, component.game_object._row)
            seen = self._view.visible_rect
            center = Vec2(seen.left + seen.right, seen.top + seen.bottom) / 2
            away = center - origin - tiled.parallax_origin * scale
            for layer in tiled.layers:
                if layer.visible and layer.color.a > 0:
                    at = origin + layer.offset * scale + away * (Vec2(1, 1) - layer.parallax)
                    window = Rect(*(np.subtract(seen, (*at, *at)) / (*scale, *scale)).tolist())
                    if all(map(math.isfinite, window)):
                        for draw in self._draws(tiled, layer, window, at, scale):
                            batch._add(draw, layer.settings.get("draw_layer", component.layer))

    def _draws(self, tiled: Map, layer: Layer, window: Rect, at: Vec2, scale: Vec2) -> list[Any]:
        if layer.picture is not None:
            targets = _repeated(layer.picture, window) * (*scale, *scale) + (*at, 0, 0)
            sources = np.tile((0.0, 0.0, *layer.picture.size), (len(targets), 1))
            return [QuadsDraw(layer.picture.image, targets, sources, None, layer.color)]
        milliseconds = int(self._scene.time.now * 1000 + 1e-3)
        quads = self._tiles(tiled, layer, window).draw(at, scale, layer.color, milliseconds)
        texts = [
            text._replace(
                position=at + text.position * scale,
                color=Color(*np.multiply(text.color, layer.color).tolist()),
                scale=scale.y,
            )
            for text in layer.texts
        ]
        return [quads, *texts] if quads else texts

    def _tiles(self, tiled: Map, layer: Layer, window: Rect) -> _Tiles:
        (width, height), margin = tiled.lattice.size, tiled.overhang
        bounds = (
            math.floor((window.left - margin) / width) * width,
            math.floor((window.top - margin) / height) * height,
            math.ceil((window.right + margin) / width) * width,
            math.ceil((window.bottom + margin) / height) * height,
        )
        wanted = None if layer.cells is None else (bounds, len(tiled.journal))
        kept = self._before.get(layer)
        if kept is None or kept[0] != wanted or kept[1] is not tiled.journal:
            tiles = _objects(tiled, layer) if layer.cells is None else _cells(tiled, layer, bounds)
            kept = wanted, tiled.journal, tiles
        self._kept[layer] = kept
        return kept[2]


def _frame(tiled: Map, tile: Tile, milliseconds: int) -> Tile:
    """As in Tiled, an animation stops at a frame with no duration."""
    if tile.frames and all(duration for _, duration in tile.frames):
        milliseconds %= sum(duration for _, duration in tile.frames)
    for frame, duration in tile.frames:
        milliseconds -= duration
        if milliseconds < 0 or not duration:
            return tiled.tiles[frame]
    return tile


def _cells(tiled: Map, layer: Layer, bounds: tuple[float, float, float, float]) -> _Tiles:
    assert layer.cells is not None
    lattice = tiled.lattice
    columns, rows, numbers = layer.cells.filled(lattice.area_over(bounds))
    kinds, kind_of = np.unique(numbers, return_inverse=True)
    placements = np.full((len(kinds), 6), np.nan)
    for index, number in enumerate(kinds.tolist()):
        if number & TILE_BITS in tiled.tiles:
            box, flips, degrees = tiled.placement(number)
            placements[index] = *box, flips, degrees
    placements = placements[kind_of]
    x, y = lattice.corner(columns, rows)
    placements[:, 0] += x
    placements[:, 1] += y
    is_seen = (x + lattice.size.x > bounds[0]) & (x < bounds[2]) & ~np.isnan(placements[:, 0])
    is_seen &= (y + lattice.size.y > bounds[1]) & (y < bounds[3])
    order = np.lexsort(lattice.draw_keys(columns, rows))
    order = order[is_seen[order]]
    return _Tiles(tiled, numbers[order], placements[order])


def _objects(tiled: Map, layer: Layer) -> _Tiles:
    """The tile objects that are only decoration."""
    shown = [it for it in layer.objects if it.tile and it.visible and not it.prefab]
    shown.sort(key=lambda it: it.depth)
    placements = np.zeros((len(shown), 6))
    for index, found in enumerate(shown):
        left, top, width, height = tiled.tiles[found.tile & TILE_BITS].fitted(found.size)
        half = Vec2(width, height) / 2
        middle = found.center + (half + Vec2(left, top) - found.size / 2).rotated(found.rotation)
        placements[index] = *(middle - half), width, height, found.tile, found.rotation
    return _Tiles(tiled, np.array([it.tile for it in shown], np.uint32), placements)


def _repeated(picture: Picture, window: Rect) -> NDArray[np.float64]:
    def starts(repeats: bool, low: float, high: float, step: float) -> list[float]:
        indices = range(math.floor(low / step), math.ceil(high / step)) if repeats else range(1)
        return [index * step for index in indices[:_MOST_REPEATS]]

    xs = starts(picture.repeat_x, window.left, window.right, picture.size.x)
    ys = starts(picture.repeat_y, window.top, window.bottom, picture.size.y)
    return np.array([(x, y, *picture.size) for y in ys for x in xs], np.float64).reshape(-1, 4)
