"""Turns a batch's commands into quads."""

from __future__ import annotations

import math
import struct
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wireplay_engine.files.assets import AssetError
from wireplay_engine.frames import quads
from wireplay_engine.frames.quads import ANY_PAGE, BOX, COLOR, PLACE, PLANES, SOURCE, STYLE, Quads
from wireplay_engine.rendering import batch
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.image_sheets import SheetFrame
from wireplay_engine.rendering.image_sizes import cell_of
from wireplay_engine.rendering.typesetting.fonts import Fonts, Lettering
from wireplay_engine.rendering.view import View
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.frames.atlas import SceneImages
    from wireplay_engine.rendering.glyph_sheet import GlyphSheet, Letters
    from wireplay_engine.scene.component import Component
    from wireplay_engine.scene.scene import Scene

# A command, and who gave it.
Entry = tuple[batch.Command, "Component | None"]

_RECORD = struct.Struct(f"{4 * len(PLANES)}d")
_RANK = struct.Struct("7q")
_NOTHING = (0.0, 0.0, 0.0, 0.0)
_BAD_DRAWING = (TypeError, ValueError, LookupError, ArithmeticError, struct.error, AssetError)
_AROUND = np.array([(*Vec2(1, 0).rotated(n * 30), 0, 0, 0, 0, 0, 0) for n in range(12)], np.float32)
_NEIGHBOURS = np.array([(n % 3 - 1, n // 3 - 1, *[0] * 6) for n in range(9) if n != 4], np.float32)


class _Patch(NamedTuple):
    """What differs between the quads of one record. `boxes` has their boxes and their sources."""

    boxes: Array
    flags: Array | None = None
    colors: Array | None = None
    places: Array | None = None


class Block:
    """The quads of some commands. Many quads of one command are one record, repeated and patched.

    `ranks` has a row for each quad: its layer, whether it is on the screen, its order, its atlas
    page, the number of its command and its object's row. Records count `corners` from zero.
    """

    def __init__(self) -> None:
        self.count = 0
        self.corners: list[tuple[float, float]] = []
        self._records, self._ranks = bytearray(), bytearray()
        self._patches: list[tuple[int, _Patch]] = []

    @cached_property
    def ranks(self) -> Array:
        ranks = np.frombuffer(self._ranks, np.int64).reshape(-1, 7)
        return ranks[:, 1:].repeat(ranks[:, 0], axis=0)

    @cached_property
    def planes(self) -> Array:
        planes = np.empty((len(PLANES), self.count, 4), np.float32)
        self.write_into(planes)
        return planes

    def add(self, record: bytes, rank: tuple[int, ...], patch: _Patch | None) -> None:
        count = 1 if patch is None else len(patch.boxes)
        self._ranks += _RANK.pack(count, *rank)
        self._records += record
        if patch is not None:
            self._patches.append((self.count, patch))
        self.count += count

    def write_into(self, planes: Array) -> None:
        records = np.frombuffer(self._records).reshape(-1, len(PLANES), 4).astype(np.float32)
        planes[:] = records.repeat(np.frombuffer(self._ranks, np.int64)[::7], axis=0).swapaxes(0, 1)
        for first, (boxes, flags, colors, places) in self._patches:
            span = planes[:, first : first + len(boxes)]
            span[BOX], span[SOURCE] = boxes[:, :4], boxes[:, 4:]
            if flags is not None:
                span[STYLE, :, 0] += flags
            if colors is not None:
                span[COLOR] = colors
            if places is not None:
                span[PLACE, :, :3] = places


def move_corners(planes: Array, by: int) -> None:
    """For records whose corners have been put after `by` others."""
    planes[PLACE, planes[PLACE, :, 3] > 0, 3] += by
    planes[STYLE, planes[STYLE, :, 0] % (quads.KIND_MASK + 1) == quads.POLYGON, 2] += by


class RankedQuads(Quads):
    """Quads that come from commands, all of which are shown."""

    _objects: Array = np.zeros(0, np.int64)

    def show_ranked(self, ranks: Array) -> None:
        layers, on_screen, orders, pages, _, self._objects = ranks.T
        self.show(np.arange(self.count), quads.sort_keys(layers, None, on_screen), orders, pages)

    def objects(self) -> Array:
        return self._objects


class CommandQuads(RankedQuads):
    """Made anew in each frame."""

    corners: list[tuple[float, float]] = []

    def update(self, block: Block, first_corner: int) -> None:
        self.corners = block.corners
        if not block.count and not self.count:
            return
        self.resize(block.count)
        block.write_into(self.planes[:, : self.count])
        if block.corners:
            move_corners(self.planes[:, : self.count], first_corner)
        self.changed_planes.update(PLANES)
        self.show_ranked(block.ranks)


class Converter:
    """A command that makes no sense is reported, and left out."""

    def __init__(self, scene: Scene, images: SceneImages, sheet: GlyphSheet) -> None:
        self._scene, self._images, self._sheet = scene, images, sheet
        self._fonts, self._view = scene.services[Fonts], scene.services[View]

    @property
    def version(self) -> object:
        """While this stays the same, so do the quads of a command."""
        return self._sheet.version, self._fonts.version, self._view.pixel_art

    def convert(self, entries: list[Entry], density: float, zoom: float) -> Block:
        """`density` is pixels for each logical unit."""
        self._block = Block()
        self._clips: dict[object, int] = {None: 0}
        for self._number, (self._command, self._user) in enumerate(entries):
            try:
                self._convert(density if self._command.screen_space else density * zoom)
            except _BAD_DRAWING as error:
                self._scene.report(error, self._user, f"drawing {self._command.draw!r:.200}")
        self._user = None
        return self._block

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
            case batch.TextDraw() if 0 < draw.size * draw.scale < math.inf:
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
        extra = (len(self._block.corners), len(points))
        self._block.corners += points
        self._shape(quads.POLYGON, (0, 0, 0), box, draw, draw.outline, extra=extra)

    def _sprite(self, draw: batch.SpriteDraw) -> None:
        grid = draw.columns, draw.rows, draw.margin, draw.spacing
        frame, page = self._frame(str(draw.image), draw.frame, *grid)
        size = Vec2(draw.size[0] or frame.full_width, draw.size[1] or frame.full_height)
        box = _box(size * (-1 if draw.flip_x else 1, -1 if draw.flip_y else 1), draw.origin)
        kind = quads.PICTURE + bool(draw.additive) * quads.ADDITIVE
        self._picture(kind, (*draw.position, draw.rotation), box, draw.color, frame, page)

    def _picture(
        self,
        kind: int,
        place: tuple[float, ...],
        box: tuple[float, ...],
        color: tuple[float, ...],
        frame: SheetFrame,
        page: int,
    ) -> None:
        if frame[2:4] != frame[-2:]:  # it is trimmed
            x, y = box[2] / frame.full_width, box[3] / frame.full_height
            corner = box[0] + frame.trim_left * x, box[1] + frame.trim_top * y
            box = (*corner, frame.width * x, frame.height * y)
        self._add(kind + frame.is_turned * quads.TURNED, place, box, color, frame.source, page=page)

    def _frame(
        self, image: str, frame: int, columns: int, rows: int, margin: int = 0, spacing: int = 0
    ) -> tuple[SheetFrame, int]:
        """Where it is in the atlas, and its page."""
        region = self._images.region(image, self._user)
        if frames := self._images.sheets.get(image):
            return frames[int(frame) % len(frames)], region.page
        if region.is_placeholder:
            columns, rows, margin, spacing = 1, 1, 0, 0
        columns, rows = max(1, columns), max(1, rows)
        margin, spacing = max(0, margin), max(0, spacing)
        width = max(0, cell_of(region.width, columns, margin, spacing))
        height = max(0, cell_of(region.height, rows, margin, spacing))
        row, column = divmod(frame, columns)
        left = region.left + margin + column * (width + spacing)
        top = region.top + margin + row % rows * (height + spacing)
        return SheetFrame(left, top, width, height, False, 0, 0, width, height), region.page

    def _text(self, draw: batch.TextDraw, density: float) -> None:
        lettering = Lettering(
            draw.text, draw.size, draw.bold, draw.wrap_width, draw.font, draw.markup
        )
        layout, size = self._fonts.lay_out(lettering, self._user), draw.size * draw.scale
        pixel_art, place = self._view.pixel_art, (*draw.position, draw.rotation)
        letters = self._sheet.letters(
            layout, draw.align, draw.vertical_align, size * density, pixel_art
        )
        count = math.inf if draw.visible_characters < 0 else draw.visible_characters
        patch = _glyph_patch(letters, size, count, draw.color)
        if draw.outline > 0:
            around = _AROUND if patch.flags is None else _NEIGHBOURS
            copies = (patch.boxes + around[:, None] * (draw.outline * draw.scale)).reshape(-1, 8)
            rim = _Patch(copies, None if patch.flags is None else np.tile(patch.flags, len(around)))
            # The copies overlap, so they must fade much faster than the letters do.
            *color, alpha = draw.outline_color
            faded, flash = (*color, (alpha * draw.color[3]) ** 4), (*color, 1.0)
            self._add(quads.GLYPH, place, _NOTHING, faded, _NOTHING, accent=flash, patch=rim)
        self._add(quads.GLYPH, place, _NOTHING, draw.color, _NOTHING, patch=patch)
        for picture, index, box in letters.pictures:
            if index < count:
                sized, tint = tuple(it * size for it in box), (1, 1, 1, draw.color[3])
                self._picture(quads.PICTURE, place, sized, tint, *self._frame(*picture))

    def _many(self, draw: batch.QuadsDraw) -> None:
        boxes = np.zeros((len(draw.targets), 8), np.float32)
        boxes[:, :4], boxes[:, 4:] = draw.targets, draw.sources
        if isinstance(draw.image, str):
            pages, starts = [self._move_into_atlas(boxes, draw.image)], [0]
        else:
            pages, starts = self._move_each_into_atlas(boxes, draw.image, np.asarray(draw.picks))
        flags = None if draw.flips is None else np.asarray(draw.flips) % 8 * quads.FLIP_UNIT
        whole = _Patch(boxes, flags, None, draw.places)
        for page, (start, stop) in zip(pages, pairwise([*starts, len(boxes)]), strict=True):
            patch = _Patch._make(None if it is None else it[start:stop] for it in whole)
            kind, place = quads.PICTURE, (0, 0, 0)
            self._add(kind, place, _NOTHING, draw.color, _NOTHING, page=page, patch=patch)

    def _move_into_atlas(self, boxes: Array, image: str) -> int:
        """Gives the page."""
        if not image:
            boxes[:] = 0
            return ANY_PAGE
        region = self._images.region(image, self._user)
        if region.is_placeholder:
            boxes[:, 4:] = 0, 0, region.width, region.height
        boxes[:, 4:6] += region.left, region.top
        return region.page

    def _move_each_into_atlas(
        self, boxes: Array, images: tuple[str, ...], picks: Array
    ) -> tuple[list[int], list[int]]:
        """Gives the page of each run of quads that share one, and where the runs start."""
        nowhere = (0, 0, 0, 0, ANY_PAGE, True)
        regions = np.array(
            [self._images.region(it, self._user) if it else nowhere for it in images]
        )
        regions = regions[picks]
        is_placeholder, pages = regions[:, 5] > 0, regions[:, 4]
        boxes[:, 4:6] += regions[:, :2]
        boxes[is_placeholder, 4:] = regions[is_placeholder, :4]
        boxes[pages == ANY_PAGE] = 0
        starts = np.flatnonzero(np.diff(pages, prepend=ANY_PAGE - 1))
        return pages[starts].tolist(), starts.tolist()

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
        patch: _Patch | None = None,
    ) -> None:
        _, layer, screen_space, order, clip, owner = self._command
        if clip and clip not in self._clips:
            self._clips[clip] = len(self._block.corners) + 1
            self._block.corners += clip[:2], clip[2:]
        flags = kind + quads.SCREEN_SPACE * bool(screen_space)
        record = _RECORD.pack(
            *place, self._clips[clip], *box, *color, *source, *accent, flags, 1, *extra
        )
        rank = layer, bool(screen_space), order, page, self._number, owner
        self._block.add(record, rank, patch)


def _glyph_patch(letters: Letters, size: float, count: float, color: tuple[float, ...]) -> _Patch:
    shown = slice(None) if count == math.inf else letters.indices < count
    boxes, colors = letters.boxes[shown].copy(), None
    boxes[:, :4] *= size
    if letters.colors is not None:
        own = letters.colors[shown] * (1, 1, 1, color[3])
        colors = np.where(np.isnan(own), np.array(color, np.float32), own)
    return _Patch(
        boxes, None if letters.is_crisp is None else letters.is_crisp[shown] * quads.CRISP, colors
    )


def _box(size: Vec2, origin: Vec2) -> tuple[float, ...]:
    return (-size[0] * origin[0], -size[1] * origin[1], size[0], size[1])
