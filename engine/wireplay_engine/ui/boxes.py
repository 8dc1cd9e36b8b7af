"""Works out where every widget is. Drawing and clicking both use this, so they always agree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from wireplay_engine.rendering.view import Rect
from wireplay_engine.scene.errors import GameError
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import Kept
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_engine.ui.widget import Widget

T = TypeVar("T")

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
_MIDDLE = (0.5, 0.5)
_ANCHORS = {
    name: _MIDDLE if name == "fill" else (index % 3 / 2, index // 3 / 2)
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
        self.rank = 0  # from the back
        self.granted: float | None = None  # the width that its row has given it to grow into
        if parent is not None:
            parent.children.append(self)
        self.clear(Vec2())

    def clear(self, screen: Vec2) -> None:
        self.room = 0.0  # how wide it may get
        self.corner = [0.0, 0.0]
        self.size = [0.0, 0.0]
        self.pivot = _MIDDLE
        self.scale = _UNSCALED
        self.shift = _NO_SHIFT
        self.laid = NOWHERE
        self.screen = screen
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
        self.pivot = _ANCHORS.get(widget.anchor, _MIDDLE)
        for axis, length in enumerate(size):
            room = length - 2 * inset
            if widget.anchor == "fill" and not widget.size[axis]:
                self.size[axis] = max(0.0, room)
            self.corner[axis] = corner[axis] + inset + (room - self.size[axis]) * self.pivot[axis]


def lay_out(boxes: list[Box], screen: Vec2) -> None:
    """Sizes and places what `nest` gave."""
    for box in boxes:
        box.granted = None
    _lay_out_once(boxes, screen)
    if any(box.granted is not None for box in boxes):  # so text must wrap at those widths
        _lay_out_once(boxes, screen)


def _lay_out_once(boxes: list[Box], screen: Vec2) -> None:
    for box in boxes:
        box.clear(screen)
    _each(boxes, _give_room)
    _each(reversed(boxes), _measure)
    _each(boxes, _place)


def _each(boxes: Iterable[Box], step: Callable[[Box], None]) -> None:
    for box in boxes:
        box.widget._guard("layout", step, box)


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


def _margin(widget: Widget) -> float:
    return 0.0 if widget.anchor == "fill" else widget.margin


def _give_room(box: Box) -> None:
    widget, parent = box.widget, box.parent
    if parent is None:
        box.room = widget.size[0] or box.screen[0] - 2 * _margin(widget)
    else:
        box.room = box.granted or widget.size[0] or parent.widget._room_inside(parent)
    choose("anchor", widget.anchor, _ANCHORS)


def _measure(box: Box) -> None:
    width, height = box.granted or box.widget.size[0], box.widget.size[1]
    content = (width, height) if width and height else box.widget._measure(box)
    box.size = [max(0.0, width or content[0]), max(0.0, height or content[1])]


def _place(box: Box) -> None:
    widget, parent, owner = box.widget, box.parent, box.widget.game_object
    if parent is None:
        box.anchor_in([0.0, 0.0], box.screen, _margin(widget))
    else:
        box.scale, box.shift, box.opacity = parent.scale, parent.shift, parent.opacity
        box.layer, box.is_modal = parent.layer, parent.is_modal
    box.opacity *= min(1.0, max(0.0, widget.opacity))
    box.layer += widget.layer
    box.is_modal |= widget._is_modal()
    (x, y), (width, height) = box.corner, box.size
    x, y = x + widget.offset[0], y + widget.offset[1]
    if parent is None or parent.widget.game_object is not owner:
        position, scale = owner.position, owner.scale
        x, y = x + position.x, y + position.y
        if scale != (1.0, 1.0):
            pivot = Vec2(x + width * box.pivot[0], y + height * box.pivot[1])
            box.shift += (pivot - pivot * scale) * box.scale
            box.scale *= scale
    box.corner = [x, y]
    (scale_x, scale_y), (shift_x, shift_y) = box.scale, box.shift
    left, right = sorted((x * scale_x + shift_x, (x + width) * scale_x + shift_x))
    top, bottom = sorted((y * scale_y + shift_y, (y + height) * scale_y + shift_y))
    box.laid = Rect(left, top, right, bottom)
    widget._arrange(box)
