"""A map as the engine uses it: groups flattened, paths from the project folder, units pixels."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wireplay_engine.physics.geometry import Convex
from wireplay_engine.rendering.batch import TextDraw
from wireplay_engine.tilemaps.cells import Cells
from wireplay_engine.tilemaps.lattices import Area, Lattice, Staggered
from wireplay_engine.world.values import Color, Vec2

# The top bits of a tile's number in a layer. On a hexagonal map the last two turn it instead.
FLIPPED_X, FLIPPED_Y, FLIPPED_DIAGONALLY, TURNED_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
TILE_BITS = (1 << 28) - 1

MOST_CELLS = 32_000_000  # in all tile layers together
FARTHEST_CELL = 1 << 24

Properties = dict[str, Any]
Box = tuple[float, float, float, float]  # left, top, width and height


class ObjectId(NamedTuple):
    """The value of a property that names another object of the map."""

    id: int


class Unsupported(NamedTuple):
    """The value of a property whose type is too new. It is an error only where it is used."""

    type: str


class Shape(NamedTuple):
    convex: Convex
    settings: Properties


@dataclass(slots=True)
class Tile:
    """`settings` are those of its properties that the engine acts on."""

    image: str
    source: tuple[int, int, int, int]  # left, top, width and height in the image
    offset: Vec2
    anchor: Vec2  # the part of it that lies at a tile object's position
    fills_cell: bool = False  # it is drawn at the size of a cell, not at its own
    keeps_aspect: bool = False
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    settings: Properties = field(default_factory=dict)
    shapes: list[Shape] = field(default_factory=list)
    frames: list[tuple[int, int]] = field(default_factory=list)  # a tile, and milliseconds

    @property
    def size(self) -> Vec2:
        return Vec2(self.source[2], self.source[3])

    def fitted(self, room: Vec2) -> Box:
        """Where it is drawn in a box of that size."""
        if room == self.size:
            return *self.offset, *room
        scale = Vec2(room.x / self.source[2], room.y / self.source[3])
        if self.keeps_aspect:
            scale = Vec2(min(scale), min(scale))
        size = self.size * scale
        return *(self.offset * scale + (room - size) / 2), *size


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
    is_open: bool = False  # its points are a line, and enclose nothing
    depth: float = 0.0  # what its layer draws it in the order of


class Picture(NamedTuple):
    image: str
    size: Vec2
    repeat_x: bool
    repeat_y: bool


@dataclass(eq=False)
class Layer:
    """It has one of `cells`, `objects` and `picture`."""

    name: str = ""
    visible: bool = True
    color: Color = field(default_factory=Color)
    offset: Vec2 = field(default_factory=Vec2)
    parallax: Vec2 = field(default_factory=lambda: Vec2(1.0, 1.0))
    settings: Properties = field(default_factory=dict)
    cells: Cells | None = None
    loaded_numbers: list[int] = field(default_factory=list)
    objects: list[MapObject] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    texts: list[TextDraw] = field(default_factory=list)
    picture: Picture | None = None
    is_added: bool = False  # by the game


class Edit(NamedTuple):
    layer: Layer
    column: int
    row: int
    before: int
    after: int


@dataclass(eq=False)
class Map:
    """A number that `tiles` lacks is neither drawn nor solid.

    Whatever follows the map keeps its place in `journal`, and starts again if that is another list.
    """

    lattice: Lattice = field(default_factory=lambda: Lattice(Vec2(1.0, 1.0)))
    area: Area = field(default_factory=Area)
    loaded_area: Area = field(default_factory=Area)
    is_infinite: bool = False
    parallax_origin: Vec2 = field(default_factory=Vec2)
    tiles: dict[int, Tile] = field(default_factory=dict)
    layers: list[Layer] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)  # the other Tiled files that it needs
    overhang: float = 0.0  # how far a tile may reach out of its cell
    journal: list[Edit] = field(default_factory=list)

    def placement(self, number: int) -> tuple[Box, int, float]:
        """A tile's box in its cell, its flips, and how it is turned about the box's middle."""
        tile, cell = self.tiles[number & TILE_BITS], self.lattice.size
        room = cell if tile.fills_cell else tile.size
        left, top, width, height = tile.fitted(room)
        top += cell.y - room.y  # it stands on the cell's bottom left
        if isinstance(self.lattice, Staggered) and not self.lattice.has_diamonds:
            degrees = 60.0 * bool(number & FLIPPED_DIAGONALLY) + 120.0 * bool(number & TURNED_120)
            return (left, top, width, height), number & (FLIPPED_X | FLIPPED_Y), degrees
        if number & FLIPPED_DIAGONALLY:
            shift = (room.y - room.x - height + width) / 2
            left, top, width, height = left + shift, top + height - width + shift, height, width
        return (left, top, width, height), number & ~TILE_BITS, 0.0
