"""A map's collision shapes, with neighbouring boxes merged."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from wireplay_engine.physics.geometry import Bounds, Convex, signed_area
from wireplay_engine.physics.limits import checked
from wireplay_engine.physics.outline import Outline, Surface
from wireplay_engine.tilemaps.model import (
    FLIPPED_DIAGONALLY,
    FLIPPED_X,
    FLIPPED_Y,
    TILE_BITS,
    Layer,
    Map,
    Properties,
)


def map_outlines(tiled: Map, default: Surface) -> list[Outline]:
    outlines = []
    boxes: dict[Surface, list[Bounds]] = defaultdict(list)
    for layer in tiled.layers:
        for convex, properties in layer.shapes:
            surface = _surface(layer.properties | properties, default)
            outlines.append(Outline(convex.placed(*layer.offset), surface))
        if layer.grid is None:
            continue
        for number in np.unique(layer.grid).tolist():
            shapes = tile_outlines(tiled, layer, number, default)
            if not shapes:
                continue
            rows, columns = np.nonzero(layer.grid == number)
            xs = (columns * tiled.cell_size.x + layer.offset.x).tolist()
            ys = (rows * tiled.cell_size.y + layer.offset.y).tolist()
            places = list(zip(xs, ys, strict=True))
            for convex, surface in shapes:
                if _is_upright_box(convex):
                    left, top, right, bottom = convex.bounds()
                    boxes[surface] += [
                        (x + left, y + top, x + right, y + bottom) for x, y in places
                    ]
                else:
                    outlines += [Outline(convex.placed(x, y), surface) for x, y in places]
    for surface, found in boxes.items():
        merged = _joined_across(found)
        if not surface.one_way:  # each rung of a stack of platforms keeps its own top
            merged = _transposed(_joined_across(_transposed(merged)))
        outlines += [Outline(Convex.box(*box), surface) for box in merged]
    return outlines


def tile_outlines(tiled: Map, layer: Layer, number: int, default: Surface) -> list[Outline]:
    """The shapes of one tile, flipped as its number says, from its cell's top left."""
    if not number or layer.properties.get("collision") is False:
        return []
    tile = tiled.tiles[number & TILE_BITS]
    properties = layer.properties | tile.properties
    if not properties.get("collision", bool(tile.shapes) and layer.parallax == (1, 1)):
        return []
    if not tile.shapes:
        return [Outline(Convex.box(0.0, 0.0, *tiled.cell_size), _surface(properties, default))]
    left, top, width, height = tiled.tile_box(number)
    outlines = []
    for convex, own in tile.shapes:
        points = [(y, x) if number & FLIPPED_DIAGONALLY else (x, y) for x, y in convex.points]
        points = [
            (
                left + (width - x if number & FLIPPED_X else x),
                top + (height - y if number & FLIPPED_Y else y),
            )
            for x, y in points
        ]
        if signed_area(points) < 0:
            points.reverse()
        outlines.append(Outline(Convex(points, convex.radius), _surface(properties | own, default)))
    return outlines


def _surface(properties: Properties, default: Surface) -> Surface:
    return default._replace(
        layer=properties.get("physics_layer", default.layer),
        trigger=properties.get("trigger", False),
        one_way=properties.get("one_way", False),
        friction=checked(
            'the property "friction"', properties.get("friction", default.friction), 0
        ),
        bounce=checked('the property "bounce"', properties.get("bounce", default.bounce), 0, 1),
    )


def _is_upright_box(convex: Convex) -> bool:
    return len(convex.points) == 4 and all(nx == 0 or ny == 0 for nx, ny in convex.normals)


def _transposed(boxes: list[Bounds]) -> list[Bounds]:
    return [(top, left, bottom, right) for left, top, right, bottom in boxes]


def _joined_across(boxes: list[Bounds]) -> list[Bounds]:
    joined: list[Bounds] = []
    for left, top, right, bottom in sorted(boxes, key=lambda box: (box[1], box[3], box[0])):
        if joined and joined[-1][1::2] == (top, bottom) and left <= joined[-1][2] + 1e-6:
            joined[-1] = (joined[-1][0], top, max(right, joined[-1][2]), bottom)
        else:
            joined.append((left, top, right, bottom))
    return joined
