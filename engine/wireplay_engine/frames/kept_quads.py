"""Quads that stay from frame to frame: those of the widgets, and of `Text` components.

Both are converted in groups, so that one change costs a group and no change costs no Python.
"""

from __future__ import annotations

from operator import is_
from typing import TYPE_CHECKING

import numpy as np

from wireplay_engine.frames import quads
from wireplay_engine.frames.column_quads import objects_in
from wireplay_engine.frames.command_quads import Block, Converter, Entry, RankedQuads, move_corners
from wireplay_engine.frames.quads import PLACE, PLANES
from wireplay_engine.rendering import batch
from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.text import Text

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_ROWS_IN_A_GROUP = 16
_ZOOM_STEP = 1.05  # a camera that zooms less than this keeps its rasters


class _JoinedQuads(RankedQuads):
    def __init__(self, converter: Converter) -> None:
        super().__init__()
        self.corners: list[tuple[float, float]] = []
        self._converter = converter
        self._made_for: object = None

    def _join(self, blocks: list[Block], first_corner: int) -> Array:
        """Gives the ranks of them all."""
        self.resize(sum(block.count for block in blocks))
        self.corners, start = [], 0
        for block in blocks:
            span = self.planes[:, start : (start := start + block.count)]
            span[:] = block.planes
            if block.corners:
                move_corners(span, first_corner + len(self.corners))
                self.corners += block.corners
        self.changed_planes.update(PLANES)
        return np.concatenate([np.zeros((0, 6), np.int64), *(block.ranks for block in blocks)])


class KeptQuads(_JoinedQuads):
    def __init__(self, converter: Converter) -> None:
        super().__init__(converter)
        self._groups: list[batch.Kept] = []  # held, so that their ids stay their own
        self._blocks: dict[int, Block] = {}
        self._first_corner = 0

    def update(self, groups: list[batch.Kept], first_corner: int, density: float) -> None:
        is_same = len(groups) == len(self._groups) and all(map(is_, groups, self._groups))
        if (made_for := (self._converter.version, density)) != self._made_for:
            self._made_for, self._blocks = made_for, {}
        elif is_same and (first_corner == self._first_corner or not self.corners):
            return
        known, convert = self._blocks, self._converter.convert
        self._blocks = {
            id(group): known.get(id(group)) or convert([(it, None) for it in group], density, 1.0)
            for group in groups
        }
        self._groups, self._first_corner = groups, first_corner
        self.show_ranked(self._join([self._blocks[id(group)] for group in groups], first_corner))


class TextQuads(_JoinedQuads):
    """Compares the table's columns with last time, since compiled graphs write without notice."""

    def __init__(self, scene: Scene, converter: Converter) -> None:
        super().__init__(converter)
        self._scene = scene
        self._looks: dict[str, bytes] = {}
        self._blocks: list[Block] = []
        self._places: list[bytes] = []
        self._zoom = 0.0

    def update(self, world: dict[str, Array], density: float, zoom: float) -> None:
        table = self._scene.tables.by_name.get(Text._table_name)
        if table is None or len(table) == 1:
            return
        at = table.used_arrays()
        at["scale"] = np.abs(world["scale_y"].take(at["object"]))
        if not self._zoom / _ZOOM_STEP <= zoom <= self._zoom * _ZOOM_STEP:
            self._zoom = zoom
        if stale := self._stale_groups(at, (self._converter.version, density, self._zoom)):
            self._blocks += [Block()] * (stale[-1] + 1 - len(self._blocks))
            for group in stale:
                rows = range(len(table))[group * _ROWS_IN_A_GROUP :][:_ROWS_IN_A_GROUP]
                entries = [_entry(table.owner_at(row), float(at["scale"][row])) for row in rows]
                self._blocks[group] = self._converter.convert(entries, density, self._zoom)
            self._ranks = self._join(self._blocks, 0)
            groups = np.arange(len(self._blocks)).repeat([it.count for it in self._blocks])
            self._rows, self._places = groups * _ROWS_IN_A_GROUP + self._ranks[:, 4], []
        self._place(at, [world[name].take(at["object"]) for name in ("x", "y", "rotation")])

    def objects(self) -> Array:
        return objects_in(self._scene, Text, self._rows) if self.count else self.shown

    def _stale_groups(self, at: dict[str, Array], made_for: object) -> list[int]:
        before, self._looks = self._looks, {name: it.tobytes() for name, it in at.items()}
        is_changed = np.full(len(at["object"]), made_for != self._made_for)
        if made_for == self._made_for:
            if before == self._looks:
                return []
            for name in (it for it in at if before.get(it) != self._looks[it]):
                old = np.frombuffer(before.get(name, b""), at[name].dtype)[: len(is_changed)]
                is_changed[: len(old)] |= old != at[name][: len(old)]
                is_changed[len(old) :] = True
        self._made_for = made_for
        del self._blocks[-(-len(is_changed) // _ROWS_IN_A_GROUP) :]
        groups: list[int] = (np.flatnonzero(is_changed) // _ROWS_IN_A_GROUP).tolist()
        return list(dict.fromkeys(groups))

    def _place(self, at: dict[str, Array], places: list[Array]) -> None:
        before, self._places = self._places, [each.tobytes() for each in places]
        if before == self._places:
            return
        self.write(PLACE, *(each.take(self._rows) for each in places))
        if (y_sorts := at["y_sort"].any()) or not before:
            depth = np.where(at["y_sort"], places[1], -np.inf).take(self._rows) if y_sorts else None
            layers, _, orders, pages = self._ranks.T[:4]
            self.show(np.arange(self.count), quads.sort_keys(layers, depth), orders, pages)


_NO_TEXT = batch.Command(batch.PolygonDraw((), batch.WHITE, 0.0, 0.0), 0, False, 0)


def _entry(text: Text | None, scale: float) -> Entry:
    """At 0, 0 and upright: the places are written for all the texts at once."""
    if text is None or not text._active:
        return _NO_TEXT, None
    fields = text._fields
    draw = batch.TextDraw(
        str(text.text),
        batch.ZERO,
        text.size,
        text.color,
        text.align,
        "middle",
        *(text.bold, text.wrap_width, 0.0, text.outline, text.outline_color),
        *(fields.font, fields.markup, fields.visible_characters, scale),
    )
    return batch.Command(draw, text.layer, False, text._order), text
