"""A map as the engine uses it: groups flattened, paths from the project folder, units pixels."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.physics.geometry import Convex
from wireplay_engine.world.values import Color, Vec2

# The top bits of a tile's number in a layer.
FLIPPED_X, FLIPPED_Y, FLIPPED_DIAGONALLY = 1 << 31, 1 << 30, 1 << 29
TILE_BITS = (1 << 28) - 1

Properties = dict[str, Any]


class Shape(NamedTuple):
    convex: Convex
    properties: Properties


@dataclass
class Tile:
    image: str
    source: tuple[int, int, int, int]  # left, top, width and height in the image
    offset: Vec2
    anchor: Vec2  # the part of it that lies at a tile object's position
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    shapes: list[Shape] = field(default_factory=list)
    frames: list[tuple[int, int]] = field(default_factory=list)  # a tile, and milliseconds

    @property
    def size(self) -> Vec2:
        return Vec2(self.source[2], self.source[3])


@dataclass
class MapObject:
    id: int
    name: str
    center: Vec2
    size: Vec2
    rotation: float
    points: list[Vec2]
    tile: int  # with its flip bits; 0 if it is a shape
    visible: bool
    prefab: str
    properties: Properties


class Picture(NamedTuple):
    image: str
    size: Vec2
    repeat_x: bool
    repeat_y: bool


@dataclass
class Layer:
    """It has one of `grid`, `objects` and `picture`."""

    name: str = ""
    visible: bool = True
    color: Color = field(default_factory=Color)
    offset: Vec2 = field(default_factory=Vec2)
    parallax: Vec2 = field(default_factory=lambda: Vec2(1.0, 1.0))
    properties: Properties = field(default_factory=dict)
    grid: NDArray[np.uint32] | None = None
    objects: list[MapObject] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    picture: Picture | None = None


@dataclass
class Map:
    columns: int = 0
    rows: int = 0
    cell_size: Vec2 = field(default_factory=lambda: Vec2(1.0, 1.0))
    parallax_origin: Vec2 = field(default_factory=Vec2)
    tiles: dict[int, Tile] = field(default_factory=dict)
    layers: list[Layer] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    tilesets: list[str] = field(default_factory=list)
    overhang: float = 0.0  # how far a tile may reach out of its cell

    def tile_box(self, number: int) -> tuple[float, float, float, float]:
        """Left, top, width and height of a tile in its cell, on whose bottom left it stands."""
        tile = self.tiles[number & TILE_BITS]
        width, height = tile.size[::-1] if number & FLIPPED_DIAGONALLY else tile.size
        return tile.offset.x, self.cell_size.y - height + tile.offset.y, width, height
