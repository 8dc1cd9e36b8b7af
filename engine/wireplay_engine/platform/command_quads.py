"""Turns a batch's commands and a scene's Text components into quads."""

from __future__ import annotations

import math
import struct
from typing import TYPE_CHECKING, Any

import numpy as np

from wireplay_engine.platform import quads
from wireplay_engine.platform.atlas import SceneImages
from wireplay_engine.platform.glyphs import Glyphs
from wireplay_engine.platform.quads import ANY_PAGE, BOX, PLANES, SOURCE, STYLE, Quads
from wireplay_engine.rendering import batch
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.text import Text
from wireplay_engine.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.component import Component
    from wireplay_engine.scene import Scene

# A command, who gave it, and the y that it is sorted by.
Entry = tuple[batch.Command, "Component | None", float]
UNSORTED = -math.inf

_RECORD = struct.Struct(f"{4 * len(PLANES)}d")
_RANK = struct.Struct("5q")
_NOTHING = (0.0, 0.0, 0.0, 0.0)
_AROUND = np.array([(*Vec2(1, 0).rotated(n * 30), 0, 0, 0, 0, 0, 0) for n in range(12)], np.float32)


def text_entries(scene: Scene, world: dict[str, Array]) -> list[Entry]:
    table = scene.tables.by_name.get(Text._table_name)
    entries: list[Entry] = []
    for text in table.owners if table else ():
        if text is None or not text._active:
            continue
        x, y, rotation, *scales = (float(it[text.game_object._row]) for it in world.values())
        scale = abs(scales[1])
        placing = (Vec2(x, y), text.size * scale, text.color, text.align)
        style = (text.bold, text.wrap_width * scale, rotation, text.outline * scale)
        draw = batch.TextDraw(str(text.text), *placing, "middle", *style, text.outline_color)
        command = batch.Command(draw, text.layer, False, text._order)
        entries.append((command, text, y if text.y_sort else UNSORTED))
    return entries


class CommandQuads(Quads):
    """Made anew in each frame. Many quads of one command are one record, repeated and patched."""

    def __init__(self, scene: Scene, images: SceneImages, glyphs: Glyphs) -> None:
        super().__init__()
        self._scene, self._images, self._glyphs = scene, images, glyphs

    def update(self, entries: list[Entry], first_corner: int, density: float, zoom: float) -> None:
        """`density` is pixels for each logical unit; polygons' corners start at `first_corner`."""
        self.corners: list[tuple[float, float]] = []
        if not entries and not self.count:
            return
        self._first_corner, self._total = first_corner, 0
        self._records, self._ranks = bytearray(), bytearray()
        self._depths: list[float] = []
        self._patches: list[tuple[int, Array]] = []
        for self._command, self._user, self._depth in entries:
            try:
                self._convert(density if self._command.screen_space else density * zoom)
            except (TypeError, ValueError, LookupError, ArithmeticError, struct.error) as error:
                self._scene.report(error, self._user, f"drawing {self._command.draw!r:.200}")
        self._finish()

    def _finish(self) -> None:
        ranks = np.frombuffer(self._ranks, np.int64).reshape(-1, 5)
        counts, layers, screen_space, orders, pages = ranks.T
        records = np.frombuffer(self._records).reshape(-1, len(PLANES), 4).astype(np.float32)
        self.resize(self._total)
        self.planes[:, : self.count] = records.repeat(counts, axis=0).swapaxes(0, 1)
        for first, patch in self._patches:
            span = self.planes[:, first : first + len(patch)]
            span[BOX], span[SOURCE] = patch[:, :4], patch[:, 4:8]
            if patch.shape[1] > 8:
                span[STYLE, :, 0] += patch[:, 8]
        self.changed_planes.update(PLANES)
        keys = quads.sort_keys(layers, np.array(self._depths), screen_space)
        self.show(np.arange(self.count), *(each.repeat(counts) for each in (keys, orders, pages)))

    def _convert(self, density: float) -> None:
        match draw := self._command.draw:
            case batch.RectDraw():
                box = _box(draw.size, draw.origin)
                place = (*draw.position, draw.rotation)
                self._shape(quads.RECT, place, box, draw, draw.outline, draw.corner_radius)
            case batch.CircleDraw():
                box = _box(Vec2(2 * draw.radius, 2 * draw.radius), batch.CENTER)
                self._shape(quads.ELLIPSE, (*draw.position, 0), box, draw, draw.outline)
            case batch.LineDraw():
                along, radius = Vec2(*draw.end) - draw.start, draw.width / 2
                box = (-radius, -radius, along.length + draw.width, draw.width)
                self._shape(quads.RECT, (*draw.start, along.angle), box, draw, 0.0, radius)
            case batch.PolygonDraw() if len(draw.points) >= 3:
                self._polygon(draw)
            case batch.SpriteDraw() if draw.image:
                self._sprite(draw)
            case batch.TextDraw() if 0 < draw.size < math.inf:
                self._text(draw, density)
            case batch.QuadsDraw() if len(draw.targets):
                self._many(draw)

    def _shape(
        self,
        kind: int,
        place: tuple[float, ...],
        box: tuple[float, ...],
        draw: batch.RectDraw | batch.CircleDraw | batch.LineDraw | batch.PolygonDraw,
        outline: float,
        rounding: float = 0.0,
        extra: tuple[int, int] = (0, 0),
    ) -> None:
        fill, source = _NOTHING if outline > 0 else draw.color, (rounding, outline, draw.glow, 0)
        self._add(kind, place, box, fill, source, accent=draw.color, extra=extra)

    def _polygon(self, draw: batch.PolygonDraw) -> None:
        points = [(float(x), float(y)) for x, y in draw.points]
        xs, ys = zip(*points, strict=True)
        box = (min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))
        extra = (self._first_corner + len(self.corners), len(points))
        self._shape(quads.POLYGON, (0, 0, 0), box, draw, draw.outline, extra=extra)
        self.corners += points

    def _sprite(self, draw: batch.SpriteDraw) -> None:
        region = self._images.region(str(draw.image), self._user)
        columns, rows = (
            (1, 1) if region.is_placeholder else (max(1, draw.columns), max(1, draw.rows))
        )
        width, height = region.width / columns, region.height / rows
        row, column = divmod(draw.frame, columns)
        source = (region.left + column * width, region.top + row % rows * height, width, height)
        size = Vec2(draw.size[0] or width, draw.size[1] or height)
        box = _box(size * (-1 if draw.flip_x else 1, -1 if draw.flip_y else 1), draw.origin)
        kind = quads.PICTURE + bool(draw.additive) * quads.ADDITIVE
        self._add(kind, (*draw.position, draw.rotation), box, draw.color, source, page=region.page)

    def _text(self, draw: batch.TextDraw, density: float) -> None:
        letters, place = self._glyphs.lay_out(draw, density), (*draw.position, draw.rotation)
        if draw.outline > 0:
            copies = (letters + _AROUND[:, None] * draw.outline).reshape(-1, 8)
            # The copies overlap, so they must fade much faster than the letters do.
            *color, alpha = draw.outline_color
            faded = (*color, (alpha * draw.color[3]) ** 4)
            self._add(quads.GLYPH, place, _NOTHING, faded, _NOTHING, patch=copies)
        self._add(quads.GLYPH, place, _NOTHING, draw.color, _NOTHING, patch=letters)

    def _many(self, draw: batch.QuadsDraw) -> None:
        region = self._images.region(draw.image, self._user)
        patch = np.zeros((len(draw.targets), 9), np.float32)
        patch[:, :4] = draw.targets
        patch[:, 4:8] = (
            (0, 0, region.width, region.height) if region.is_placeholder else draw.sources
        )
        patch[:, 4:6] += region.left, region.top
        if draw.flips is not None:
            patch[:, 8] = np.asarray(draw.flips) % 8 * quads.FLIP_UNIT
        kind, place = quads.PICTURE, (0, 0, 0)
        self._add(kind, place, _NOTHING, draw.color, _NOTHING, page=region.page, patch=patch)

    def _add(
        self,
        kind: int,
        place: tuple[float, ...],
        box: tuple[float, ...],
        color: tuple[float, ...],
        source: tuple[float, ...],
        *,
        accent: tuple[float, ...] = _NOTHING,
        extra: tuple[int, int] = (1, 1),
        page: int = ANY_PAGE,
        patch: Any = None,
    ) -> None:
        _, layer, screen_space, order = self._command
        flags = kind + quads.SCREEN_SPACE * bool(screen_space)
        count = 1 if patch is None else len(patch)
        record = _RECORD.pack(*place, 0, *box, *color, *source, *accent, flags, 1, *extra)
        self._ranks += _RANK.pack(count, layer, bool(screen_space), order, page)
        self._records += record
        self._depths.append(self._depth)
        if patch is not None:
            self._patches.append((self._total, patch))
        self._total += count


def _box(size: Vec2, origin: Vec2) -> tuple[float, ...]:
    return (-size[0] * origin[0], -size[1] * origin[1], size[0], size[1])
