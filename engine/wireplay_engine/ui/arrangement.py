"""Keeps the layout from frame to frame, and redoes only what a change reaches."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING, cast

import numpy as np

from wireplay_engine.rendering.drawable import Array
from wireplay_engine.rendering.typesetting.fonts import Fonts
from wireplay_engine.rendering.view import View
from wireplay_engine.ui.boxes import Box, nest
from wireplay_engine.ui.tree import Tree
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.scene.scene import Scene
    from wireplay_engine.ui.scroll import Scroll
    from wireplay_engine.ui.widget import Widget

_PLACING = ("x", "y", "scale_x", "scale_y")
_DEPTH = attrgetter("layer", "is_modal")
_OVERHANG = 24.0  # how far a glow or a shadow reaches out of a box


class Arrangement:
    """Widgets report changes of their fields. Transforms do not, so those are compared.

    `layouts` grows when something has been laid out, and `revision` when anything looks different.
    Scrolling lays nothing out. `outdated` gathers the boxes to draw anew, for the painter to take.
    """

    def __init__(self, scene: Scene) -> None:
        self.layouts = self.revision = 0
        self.outdated: set[Box] = set()
        self._scene, self._view, self._fonts = scene, scene.services[View], scene.services[Fonts]
        self._widgets: dict[GameObject, list[Widget]] = {}
        self._trees: list[Tree] = []
        self._places: dict[Widget, tuple[Tree, Box]] = {}
        self._changed: dict[Tree, dict[Box, None]] = {}
        self._depths: dict[Box, tuple[int, bool]] = {}  # by which `_boxes` were sorted
        self._boxes: list[Box] = []
        self._visible: list[Box] | None = None
        self._scrolled: dict[Box | None, list[Box]] = {None: []}  # by the scroll that holds them
        self._rects: dict[Box, Array] = {}
        self._polled: list[Box] = []
        self._involved: list[GameObject] = []
        self._families: list[dict[GameObject, None]] = []
        self._rows = np.zeros(0, np.int64)
        self._on_rows: list[tuple[Tree, Box]] = []
        self._transforms: list[bytes] = []
        self._spans: list[memoryview] = []  # of the placing columns, over all of `_rows`
        self._spanned = b""
        self._nested_for: object = None
        self._laid_out_for: object = None
        self._links = -1
        self._asked: object = None  # of `at`
        self._found: list[Box] = []
        scene._cells.table.watch(self._find_spans)

    def add(self, widget: Widget) -> None:
        siblings = self._widgets.setdefault(widget.game_object, [])
        siblings.append(widget)
        siblings.sort(key=lambda each: each._nesting)
        self.regroup()

    def remove(self, widget: Widget) -> None:
        siblings = self._widgets.get(widget.game_object, [])
        if widget in siblings:
            siblings.remove(widget)
            if not siblings:
                del self._widgets[widget.game_object]
            self.regroup()

    def widgets(self) -> list[Widget]:
        """Every one, shown or not."""
        return [widget for siblings in self._widgets.values() for widget in siblings]

    def reset(self, widgets: list[Widget]) -> None:
        self._widgets, self._places = {}, {}
        for widget in widgets:
            self.add(widget)
        self.regroup()

    def regroup(self) -> None:
        """Which widgets show may have changed."""
        self._nested_for = None

    def note_change(self, widget: Widget, may_move: bool) -> None:
        if place := self._places.get(widget):
            tree, box = place
            box.drawn, self.revision = None, self.revision + 1
            self.outdated.add(box)
            if may_move:
                self._changed.setdefault(tree, {})[box] = None
            elif box.scrolls:
                self._visible = None

    def boxes(self) -> list[Box]:
        """The widgets that show, from back to front. It stays one list while that holds."""
        if self._nested_for is None or (
            self._links != self._scene._links and self._has_hierarchy_changed()
        ):
            self._nest()
        for box in self._polled:
            box.widget._poll()
        self._compare_transforms()
        if (setting := (self._view.size, self._fonts.version)) != self._laid_out_for:
            self._laid_out_for = setting
            self._lay_out_all()
        elif self._changed:
            self._lay_out_changes()
        if self._visible is None:
            self._scroll()
        return self._boxes

    def visible(self) -> list[Box]:
        """Those that are not scrolled out of sight."""
        self.boxes()
        return self._visible or []

    def at(self, point: Vec2) -> list[Box]:
        """The visible ones that a point is in, from back to front."""
        visible = self.visible()
        if (asked := (self.revision, point)) != self._asked:
            self._asked, self._found = asked, [box for box in visible if box.contains(point)]
        return self._found

    def box_of(self, widget: Widget | None) -> Box | None:
        self.boxes()
        return self._places[widget][1] if widget in self._places else None

    def _has_hierarchy_changed(self) -> bool:
        self._links = self._scene._links
        return self._nested_for != self._hierarchy()

    def _hierarchy(self) -> object:
        return [each._parent for each in self._involved], list(map(tuple, self._families))

    def _nest(self) -> None:
        widgets = self._widgets
        lineages = [list(it._lineage()) for it in widgets if it._active_in_hierarchy]
        roots = [it[0] for it in lineages if widgets.keys().isdisjoint(it[1:])]
        self._trees = [Tree(boxes) for root in roots if (boxes := nest(root, widgets))]
        self._places = {box.widget: (tree, box) for tree in self._trees for box in tree.boxes}
        self._involved = list(dict.fromkeys(each for lineage in lineages for each in lineage))
        # An object that leaves its parent and comes back has only a new place among its siblings.
        self._families = [
            each._children
            for each in self._involved
            if each._children and not widgets.keys().isdisjoint(each._lineage())
        ]
        self._rows = np.array([it.game_object._row for it in self._places], np.int64)
        self._find_spans()
        self._on_rows, self._transforms = list(self._places.values()), []
        self._polled = [box for _, box in self._places.values() if box.widget._is_polled()]
        self._nested_for, self._laid_out_for = self._hierarchy(), None
        self._links = self._scene._links

    def _find_spans(self) -> None:
        columns, span = self._scene._cells.table.columns, _span_of(self._rows)
        self._spans = [columns[it].cells[span] for it in _PLACING] if span else []

    def _compare_transforms(self) -> None:
        if self._spans:
            was, self._spanned = self._spanned, b"".join(self._spans)
            if self._transforms and was == self._spanned:
                return
        columns, before = self._scene._cells.table.columns, self._transforms
        self._transforms = [columns[name].array.take(self._rows).tobytes() for name in _PLACING]
        if before and before != self._transforms:
            old, new = (np.frombuffer(b"".join(it), np.int64) for it in (before, self._transforms))
            has_moved = (old != new).reshape(len(_PLACING), -1).any(axis=0)
            for tree, box in map(self._on_rows.__getitem__, np.flatnonzero(has_moved).tolist()):
                self._changed.setdefault(tree, {})[box] = None

    def _lay_out_all(self) -> None:
        self._changed, self.outdated = {}, {box for tree in self._trees for box in tree.boxes}
        for tree in self._trees:
            tree.lay_out(self._view.size)
        self.layouts, self._visible, self._rects = self.layouts + 1, None, {}
        self._sort()

    def _lay_out_changes(self) -> None:
        changed, self._changed = self._changed, {}
        size = self._view.size
        placed = [box for tree, boxes in changed.items() for box in tree.lay_out(size, boxes)]
        self.layouts, self._visible = self.layouts + 1, None
        self.outdated.update(placed)
        if any(self._depths[box] != _DEPTH(box) for box in placed):
            self._sort()
        for box in placed if self._rects else ():
            if box.scroller in self._rects:
                self._rects[box.scroller][box.seat] = box.laid

    def _sort(self) -> None:
        self._depths = {box: _DEPTH(box) for tree in self._trees for box in tree.boxes}
        if (boxes := sorted(self._depths, key=_DEPTH)) != self._boxes:
            self._boxes, self._rects = boxes, {}
            self._scrolled = {None: [], **{box: [] for box in self._depths if box.scrolls}}
            for rank, box in enumerate(boxes):
                box.rank, box.seat = rank, len(self._scrolled[box.scroller])
                self._scrolled[box.scroller].append(box)

    def _scroll(self) -> None:
        shown = self._scrolled[None]
        for scroller, members in self._scrolled.items():  # parents first
            if scroller is None:
                continue
            scroller.widget._guard("layout", cast("Scroll", scroller.widget)._slide, scroller)
            if scroller not in self._rects:
                self._rects[scroller] = np.array([box.laid for box in members]).reshape(-1, 4)
            rects = self._rects[scroller]
            window = np.subtract(scroller.window, (*scroller.slide,) * 2)
            is_near = rects[:, :2] < window[2:] + _OVERHANG
            is_near &= rects[:, 2:] > window[:2] - _OVERHANG
            shown = shown + [members[at] for at in np.flatnonzero(is_near.all(axis=1)).tolist()]
        self._visible = sorted(shown, key=attrgetter("rank")) if len(self._scrolled) > 1 else shown
        self.revision += 1


def _span_of(rows: Array) -> slice | None:
    """Rows that lie close together are quicker to compare whole than to pick out."""
    span = slice(int(rows.min()), int(rows.max()) + 1) if len(rows) else slice(0, 0)
    return span if span.stop - span.start <= 4 * len(rows) else None
