"""What `on_render` draws into. It only records, so it works and can be tested with no window."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wireplay_engine.world.values import Color, Font, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.view import Rect

Align = Literal["left", "center", "right"]
VerticalAlign = Literal["top", "middle", "bottom"]

WHITE = Color()
BLACK = Color(0.0, 0.0, 0.0, 1.0)
ZERO = Vec2(0.0, 0.0)
CENTER = Vec2(0.5, 0.5)

AFTER_ALL_COMPONENTS = 1 << 62
MOST_POLYGON_POINTS = 1024
FLIP_X, FLIP_Y, FLIP_DIAGONAL = 1, 2, 4
_GAMES_FONT = Font("")


class SpriteDraw(NamedTuple):
    image: str
    position: Vec2
    size: Vec2
    color: Color
    rotation: float
    origin: Vec2
    frame: int
    columns: int
    rows: int
    flip_x: bool
    flip_y: bool
    additive: bool
    margin: int = 0
    spacing: int = 0


class RectDraw(NamedTuple):
    position: Vec2
    size: Vec2
    color: Color
    outline: float
    corner_radius: float
    rotation: float
    origin: Vec2
    glow: float


class CircleDraw(NamedTuple):
    position: Vec2
    radius: float
    color: Color
    outline: float
    glow: float


class LineDraw(NamedTuple):
    start: Vec2
    end: Vec2
    color: Color
    width: float
    glow: float


class PolygonDraw(NamedTuple):
    points: tuple[Vec2, ...]
    color: Color
    outline: float
    glow: float


class TextDraw(NamedTuple):
    """It is set at `size`, and then magnified by `scale`, so that its lines never jump."""

    text: str
    position: Vec2
    size: float
    color: Color
    align: Align
    vertical_align: VerticalAlign
    bold: bool
    wrap_width: float
    rotation: float
    outline: float
    outline_color: Color
    font: str = ""
    markup: bool = False
    visible_characters: int = -1
    scale: float = 1.0


class QuadsDraw(NamedTuple):
    """Of several images, `picks` has each quad's.

    With `places`, rows of x, y and degrees, each target is turned around its place.
    """

    image: str | tuple[str, ...]
    targets: NDArray[Any]
    sources: NDArray[Any]
    flips: NDArray[Any] | None
    color: Color
    picks: NDArray[Any] | None = None
    places: NDArray[Any] | None = None


Draw = SpriteDraw | RectDraw | CircleDraw | LineDraw | PolygonDraw | TextDraw | QuadsDraw


class Command(NamedTuple):
    """One drawing, and its place in the draw order. What is clipped must not be turned."""

    draw: Draw
    layer: int
    screen_space: bool
    order: int
    clip: Rect | None = None
    owner: int = 0  # the row of the object that draws it


# Commands that are given again, as the same object, for as long as they do not change.
Kept = tuple[Command, ...]


class SpriteBatch:
    """Collects one frame's drawings. Higher layers cover lower ones.

    screen_space: whether what follows is drawn over the world, unaffected by the camera.
    """

    screen_space: bool

    def __init__(self) -> None:
        self.commands: list[Command] = []
        self._kept: list[Kept] | None = None  # a renderer that remembers them puts a list here
        self._begin()

    def sprite(
        self,
        image: Image,
        position: Vec2,
        size: Vec2 = ZERO,
        color: Color = WHITE,
        rotation: float = 0.0,
        origin: Vec2 = CENTER,
        frame: int = 0,
        columns: int = 1,
        rows: int = 1,
        flip_x: bool = False,
        flip_y: bool = False,
        additive: bool = False,
        layer: int = 0,
        margin: int = 0,
        spacing: int = 0,
    ) -> None:
        """Draws an image, or one frame of a sheet. A size of zero is its own size."""
        sheet = (frame, columns, rows, flip_x, flip_y, additive, margin, spacing)
        self._add(SpriteDraw(image, position, size, color, rotation, origin, *sheet), layer)

    def rect(
        self,
        position: Vec2,
        size: Vec2,
        color: Color = WHITE,
        outline: float = 0.0,
        corner_radius: float = 0.0,
        rotation: float = 0.0,
        origin: Vec2 = CENTER,
        glow: float = 0.0,
        layer: int = 0,
    ) -> None:
        """Draws a rectangle around `position`: filled, or only a border `outline` wide."""
        draw = RectDraw(position, size, color, outline, corner_radius, rotation, origin, glow)
        self._add(draw, layer)

    def circle(
        self,
        position: Vec2,
        radius: float,
        color: Color = WHITE,
        outline: float = 0.0,
        glow: float = 0.0,
        layer: int = 0,
    ) -> None:
        """Draws a circle: filled, or only a ring `outline` wide."""
        self._add(CircleDraw(position, radius, color, outline, glow), layer)

    def line(
        self,
        start: Vec2,
        end: Vec2,
        color: Color = WHITE,
        width: float = 1.0,
        glow: float = 0.0,
        layer: int = 0,
    ) -> None:
        """Draws a line with round ends."""
        self._add(LineDraw(start, end, color, width, glow), layer)

    def polygon(
        self,
        points: list[Vec2],
        color: Color = WHITE,
        outline: float = 0.0,
        glow: float = 0.0,
        layer: int = 0,
    ) -> None:
        """Draws a convex or concave polygon: filled, or only a border `outline` wide."""
        if len(points) > MOST_POLYGON_POINTS:
            raise ValueError(f"a polygon has at most {MOST_POLYGON_POINTS} points")
        self._add(PolygonDraw(tuple(points), color, outline, glow), layer)

    def text(
        self,
        text: str,
        position: Vec2,
        size: float = 20.0,
        color: Color = WHITE,
        align: Align = "left",
        vertical_align: VerticalAlign = "top",
        bold: bool = False,
        wrap_width: float = 0.0,
        rotation: float = 0.0,
        outline: float = 0.0,
        outline_color: Color = BLACK,
        layer: int = 0,
        font: Font = _GAMES_FONT,
        markup: bool = False,
        visible_characters: int = -1,
    ) -> None:
        """Draws text. The alignments say which part of it lies at `position`."""
        style = bold, wrap_width, rotation, outline, outline_color, font, markup, visible_characters
        self._add(TextDraw(str(text), position, size, color, align, vertical_align, *style), layer)

    # The rest is for the engine.

    def _quads(
        self,
        image: str,
        targets: NDArray[Any],
        sources: NDArray[Any],
        flips: NDArray[Any] | None = None,
        color: Color = WHITE,
        layer: int = 0,
    ) -> None:
        """Draws many parts of one image, with no Python work for each.

        `targets` (in the world) and `sources` (in the image's pixels) have a row of left, top,
        width and height for each quad. `flips` has its FLIP_ bits; the diagonal applies first.
        """
        self._add(QuadsDraw(image, np.asarray(targets), np.asarray(sources), flips, color), layer)

    def _begin(self, order: int = AFTER_ALL_COMPONENTS, owner: int = 0) -> None:
        """Starts one component's drawings. Its `_order` places them among others in a layer."""
        self.screen_space = False
        self._order, self._owner = order, owner
        self._clip: Rect | None = None

    def _keep(self, groups: list[Kept]) -> None:
        if self._kept is None:
            self.commands += chain.from_iterable(groups)
        else:
            self._kept += groups

    def _add(self, draw: Draw, layer: int) -> None:
        command = Command(draw, layer, self.screen_space, self._order, self._clip, self._owner)
        self.commands.append(command)
