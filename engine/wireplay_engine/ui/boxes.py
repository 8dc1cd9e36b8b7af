"""Works out where every widget is. Drawing and clicking both use this, so they always agree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from wireplay_engine.errors import GameError
from wireplay_engine.rendering.view import Rect
from wireplay_engine.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.game_object import GameObject
    from wireplay_engine.rendering.batch import Command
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


class Box:
    """A widget that shows. `corner` and `size` are as if nothing were scaled."""

    def __init__(self, widget: Widget, parent: Box | None) -> None:
        self.widget = widget
        self.parent = parent
        self.children: list[Box] = []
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
        self.rect = NOWHERE
        self.screen = screen
        self.opacity = 1.0
        self.layer = 0
        self.is_modal = False  # it, or something that it is in
        self.drawn: tuple[object, list[Command]] | None = None  # in which state, and how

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
                parent = boxes[-1] if widget._lines_up else parent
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
        box.room = widget.size[0] or parent.room - 2 * parent.widget._inset()
    choose("anchor", widget.anchor, _ANCHORS)


def _measure(box: Box) -> None:
    width, height = box.widget.size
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
    box.rect = Rect(left, top, right, bottom)
    widget._arrange(box)
