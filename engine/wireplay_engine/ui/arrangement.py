"""Keeps the layout from frame to frame, and redoes only the trees of widgets that changed."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from wireplay_engine.rendering.typesetting.fonts import Fonts
from wireplay_engine.ui.boxes import Box, lay_out, nest
from wireplay_engine.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.game_object import GameObject
    from wireplay_engine.scene import Scene
    from wireplay_engine.ui.widget import Widget


class _Tree:
    """An outermost widget and those in it, which nothing outside them moves."""

    def __init__(self, boxes: list[Box]) -> None:
        self.boxes = boxes
        self.read_rows = itemgetter(*dict.fromkeys(it.widget.game_object._row for it in boxes))
        self.laid_out_for: object = None


class Arrangement:
    """Widgets tell it of their fields. Transforms and the hierarchy tell no one, so it compares."""

    def __init__(self, scene: Scene) -> None:
        self._cells, self._fonts = scene._cells, scene.services[Fonts]
        self._widgets: dict[GameObject, list[Widget]] = {}
        self._trees: list[_Tree] = []
        self._places: dict[Widget, tuple[_Tree, Box]] = {}
        self._boxes: list[Box] = []
        self._read_rows: Callable[[Any], object] = itemgetter(0)
        self._families: list[dict[GameObject, None]] = []
        self._nested_for: object = None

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

    def regroup(self) -> None:
        """Which widgets show may have changed."""
        self._nested_for = None

    def note_change(self, widget: Widget, may_move: bool) -> None:
        if place := self._places.get(widget):
            tree, box = place
            box.drawn = None
            if may_move:
                tree.laid_out_for = None

    def boxes(self, screen: Vec2) -> list[Box]:
        """The widgets that show, from back to front."""
        is_changed = self._nested_for is None or self._nested_for != self._hierarchy()
        if is_changed:
            self._nest()
        cells = self._cells
        for tree in self._trees:
            read = tree.read_rows
            now = screen, read(cells.x), read(cells.y), read(cells.scale_x), read(cells.scale_y)
            if now != tree.laid_out_for:
                tree.laid_out_for, is_changed = now, True
                lay_out(tree.boxes, screen)
        if is_changed:
            boxes = (box for tree in self._trees for box in tree.boxes)
            self._boxes = sorted(boxes, key=lambda box: (box.layer, box.is_modal))
        return self._boxes

    def _hierarchy(self) -> object:
        return (
            self._fonts.version,
            self._read_rows(self._cells.parent),
            list(map(tuple, self._families)),
        )

    def _nest(self) -> None:
        widgets = self._widgets
        lineages = [list(it._lineage()) for it in widgets if it._active_in_hierarchy]
        roots = [it[0] for it in lineages if widgets.keys().isdisjoint(it[1:])]
        self._trees = [_Tree(boxes) for root in roots if (boxes := nest(root, widgets))]
        self._places = {box.widget: (tree, box) for tree in self._trees for box in tree.boxes}
        involved = dict.fromkeys(each for lineage in lineages for each in lineage)
        self._read_rows = itemgetter(0, *(each._row for each in involved))
        # An object that leaves its parent and comes back has only a new place among its siblings.
        self._families = [
            each._children
            for each in involved
            if each._children and not widgets.keys().isdisjoint(each._lineage())
        ]
        self._nested_for = self._hierarchy()
