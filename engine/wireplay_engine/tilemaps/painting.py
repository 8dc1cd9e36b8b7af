"""Draws the part of each map that is in view, as one array of quads for each layer and image."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.rendering.batch import FLIP_DIAGONAL, FLIP_X, FLIP_Y, SpriteBatch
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
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene
    from wireplay_engine.tilemaps.tile_map import TileMap

_MOST_REPEATS = 256  # of an image layer, along each axis
_FLIPS = ((FLIPPED_X, FLIP_X), (FLIPPED_Y, FLIP_Y), (FLIPPED_DIAGONALLY, FLIP_DIAGONAL))

# For each quad: its box in the layer, and its tile's number.
Placed = tuple[NDArray[np.float64], NDArray[Any]]


class MapPainter:
    """A scene service."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._view = scene.services[View]
        self._view.painters.append(self._paint)
        self.maps: dict[TileMap, None] = {}

    def _paint(self, batch: SpriteBatch) -> None:
        for component in list(self.maps):
            tiled, (origin, _, scale) = component._loaded(), component.game_object._world()
            if not (0 < scale.x < math.inf and 0 < scale.y < math.inf and origin.length < math.inf):
                continue
            if component.game_object._parent is None:
                origin = component.game_object.render_position
            batch._begin(component._order)
            seen = self._view.visible_rect
            center = Vec2(seen.left + seen.right, seen.top + seen.bottom) / 2
            away = center - origin - tiled.parallax_origin * scale
            for layer in tiled.layers:
                if layer.visible and layer.color.a > 0:
                    at = origin + layer.offset * scale + away * (Vec2(1, 1) - layer.parallax)
                    window = Rect(*(np.subtract(seen, (*at, *at)) / (*scale, *scale)).tolist())
                    depth = layer.properties.get("draw_layer", component.layer)
                    for image, boxes, sources, flips in self._quads(tiled, layer, window):
                        targets = boxes * (*scale, *scale) + (*at, 0, 0)
                        batch._quads(image, targets, sources, flips, layer.color, depth)

    def _quads(self, tiled: Map, layer: Layer, window: Rect) -> list[tuple[str, Any, Any, Any]]:
        if layer.picture is not None:
            boxes = _repeated(layer.picture, window)
            sources = np.tile((0.0, 0.0, *layer.picture.size), (len(boxes), 1))
            return [(layer.picture.image, boxes, sources, None)]
        boxes, numbers = _cells(tiled, layer, window) if layer.grid is not None else _loose(layer)
        kinds, kind_of = np.unique(numbers, return_inverse=True)
        milliseconds = int(self._scene.time.now * 1000 + 1e-3)
        looks = [_frame(tiled, number, milliseconds) for number in kinds.tolist()]
        sources = np.array([look.source for look in looks], np.float64)[kind_of]
        flips = np.zeros(len(numbers), np.uint8)
        for bit, flip in _FLIPS:
            flips[numbers & bit != 0] |= flip
        quads = []
        for image in dict.fromkeys(look.image for look in looks if look.image):
            chosen = np.array([look.image == image for look in looks])[kind_of]
            quads.append((image, boxes[chosen], sources[chosen], flips[chosen]))
        return quads


def _frame(tiled: Map, number: int, milliseconds: int) -> Tile:
    tile = tiled.tiles[number & TILE_BITS]
    if tile.frames:
        milliseconds %= sum(duration for _, duration in tile.frames)
        for frame, duration in tile.frames:
            milliseconds -= duration
            if milliseconds < 0:
                return tiled.tiles[frame]
    return tile


def _cells(tiled: Map, layer: Layer, window: Rect) -> Placed:
    assert layer.grid is not None
    (width, height), margin = tiled.cell_size, tiled.overhang
    left = min(tiled.columns, max(0, math.floor((window.left - margin) / width)))
    top = min(tiled.rows, max(0, math.floor((window.top - margin) / height)))
    right = max(0, math.ceil((window.right + margin) / width))
    bottom = max(0, math.ceil((window.bottom + margin) / height))
    part = layer.grid[top:bottom, left:right]
    rows, columns = np.nonzero(part)
    numbers = part[rows, columns]
    kinds, kind_of = np.unique(numbers, return_inverse=True)
    shapes = np.array([tiled.tile_box(number) for number in kinds.tolist()], np.float64)
    boxes = shapes.reshape(-1, 4)[kind_of]
    boxes[:, 0] += (columns + left) * width
    boxes[:, 1] += (rows + top) * height
    return boxes, numbers


def _loose(layer: Layer) -> Placed:
    """The tile objects that are only decoration."""
    shown = [it for it in layer.objects if it.tile and it.visible and not it.prefab]
    boxes = np.array([(*(it.center - it.size / 2), *it.size) for it in shown], np.float64)
    return boxes.reshape(-1, 4), np.array([it.tile for it in shown], np.uint32)


def _repeated(picture: Picture, window: Rect) -> NDArray[np.float64]:
    def starts(repeats: bool, low: float, high: float, step: float) -> list[float]:
        indices = range(math.floor(low / step), math.ceil(high / step)) if repeats else range(1)
        return [index * step for index in indices[:_MOST_REPEATS]]

    xs = starts(picture.repeat_x, window.left, window.right, picture.size.x)
    ys = starts(picture.repeat_y, window.top, window.bottom, picture.size.y)
    return np.array([(x, y, *picture.size) for y in ys for x in xs], np.float64).reshape(-1, 4)
