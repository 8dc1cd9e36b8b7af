"""The boxes of the widgets that show: how they nest, and where each one is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from wireplay_engine.rendering.view import Rect
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import Kept
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.ui.widget import Widget

T = TypeVar("T")
Pair = tuple[float, float]
# What a box's parent gave it: its corner, its size, its pivot, and a width to grow into.
Slot = tuple[Pair, Pair, Pair, float | None]

Anchor = Literal[
    "top_left",
    "top",
    "top_right",
    "left",
    "center",
    "right",
    "bottom_left",
    "bottom",
    "bottom_right",
    "fill",
]
NOWHERE = Rect(0.0, 0.0, 0.0, 0.0)
_NO_SHIFT, _UNSCALED = Vec2(), Vec2(1.0, 1.0)
MIDDLE = (0.5, 0.5)
ANCHORS = {
    name: MIDDLE if name == "fill" else (index % 3 / 2, index // 3 / 2)
    for index, name in enumerate(get_args(Anchor))
}


def choose(field: str, name: str, choices: Mapping[str, T]) -> T:
    if name not in choices:
        raise GameError(f'{field} is one of {", ".join(choices)}, not "{name}"')
    return choices[name]


def rect_around(center: Vec2, size: Vec2) -> Rect:
    return Rect(*(center - size / 2), *(center + size / 2))


def middle_and_extent(rect: Rect) -> tuple[Vec2, Vec2]:
    left, top, right, bottom = rect
    return Vec2((left + right) / 2, (top + bottom) / 2), Vec2(right - left, bottom - top)


def overlap(rect: Rect, other: Rect | None) -> Rect:
    """With no area, where they do not meet."""
    other = other or rect
    left, top = max(rect.left, other.left), max(rect.top, other.top)
    right, bottom = min(rect.right, other.right), min(rect.bottom, other.bottom)
    return Rect(left, top, max(left, right), max(top, bottom))


class Box:
    """A widget that shows. `corner` and `size` are as if nothing were scaled.

    `laid` is its rectangle as if nothing were scrolled, and `scroller` the nearest scroll that it
    is in. A scroll's own box has the `slide` and the `window` of all that is in it.
    """

    overflow = slide = _NO_SHIFT
    window = NOWHERE

    def __init__(self, widget: Widget, parent: Box | None) -> None:
        self.widget = widget
        self.parent = parent
        self.children: list[Box] = []
        self.scrolls = widget._scrolls
        self.scroller: Box | None = parent and (parent if parent.scrolls else parent.scroller)
        self.number = len(parent.children) if parent else 0  # among its siblings
        self.rank = 0  # from the back
        self.seat = 0  # among those in the same scroll
        self.granted: float | None = None  # the width that its row has given it to grow into
        if parent is not None:
            parent.children.append(self)
        self.screen = _NO_SHIFT
        self.room = 0.0  # how wide it may get
        self.largest = (0.0, 0.0)  # the greatest width and height that its children want
        self.corner = [0.0, 0.0]
        self.size = [0.0, 0.0]
        self.pivot = MIDDLE
        self.clear()

    def clear(self) -> None:
        """Forgets what placing it has worked out."""
        self.scale = _UNSCALED
        self.shift = _NO_SHIFT
        self.laid = NOWHERE
        self.opacity = 1.0
        self.layer = 0
        self.is_modal = False  # it, or something that it is in
        self.drawn: tuple[object, Kept] | None = None  # how far scrolled, and how

    @property
    def rect(self) -> Rect:
        if self.scroller is None:
            return self.laid
        (left, top, right, bottom), (x, y) = self.laid, self.scroller.slide
        return Rect(left + x, top + y, right + x, bottom + y)

    @property
    def clip(self) -> Rect | None:
        return self.scroller.window if self.scroller else None

    @property
    def is_in_view(self) -> bool:
        return self.scroller is None or all(middle_and_extent(overlap(self.rect, self.clip))[1])

    def contains(self, point: Vec2) -> bool:
        if self.scroller is None:
            return self.laid.contains(point)
        return self.rect.contains(point) and self.scroller.window.contains(point)

    def stops(self, point: Vec2) -> bool:
        return self.contains(point) and self.widget._stops_pointer()

    def lineage(self) -> Iterator[Box]:
        """It, then what it is in."""
        box: Box | None = self
        while box is not None:
            yield box
            box = box.parent

    def scrollers(self) -> Iterator[Box]:
        """The scrolls that it is in, from the nearest."""
        box = self
        while box.scroller is not None:
            yield (box := box.scroller)

    def tree(self) -> Iterator[Box]:
        """It and all that is in it, parents first."""
        stack = [self]
        while stack:
            yield (box := stack.pop())
            stack += reversed(box.children)

    @property
    def center(self) -> Vec2:
        left, top, right, bottom = self.rect
        return Vec2((left + right) / 2, (top + bottom) / 2)

    @property
    def extent(self) -> Vec2:
        left, top, right, bottom = self.rect
        return Vec2(right - left, bottom - top)

    @property
    def zoom(self) -> float:
        """The scale of what cannot stretch, such as text and corners."""
        return min(abs(self.scale.x), abs(self.scale.y))

    def anchor_in(self, corner: list[float], size: Iterable[float], inset: float) -> None:
        widget = self.widget
        self.pivot = ANCHORS.get(widget.anchor, MIDDLE)
        for axis, length in enumerate(size):
            room = length - 2 * inset
            if widget.anchor == "fill" and not widget.size[axis]:
                self.size[axis] = max(0.0, room)
            self.corner[axis] = corner[axis] + inset + (room - self.size[axis]) * self.pivot[axis]


def nest(root: GameObject, widgets: Mapping[GameObject, list[Widget]]) -> list[Box]:
    """Parents first. Objects without a widget only group others."""
    boxes = []
    stack: list[tuple[GameObject, Box | None]] = [(root, None)]
    while stack:
        owner, parent = stack.pop()
        if owner in widgets:
            shown = [widget for widget in widgets[owner] if widget._active]
            if not shown:
                continue
            parent = outer = Box(shown[0], parent)
            boxes.append(outer)
            for widget in shown[1:]:
                boxes.append(Box(widget, outer))
                outer = boxes[-1] if widget._scrolls else outer
                parent = boxes[-1] if widget._lines_up or widget._scrolls else parent
        children = reversed(owner._children or {})
        stack += [(child, parent) for child in children if child._active_in_hierarchy]
    return boxes
