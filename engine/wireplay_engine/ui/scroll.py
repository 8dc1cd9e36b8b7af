"""A window onto more widgets than fit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Literal

from wireplay_engine.rendering.view import Rect
from wireplay_engine.scene.game_object import GameObject
from wireplay_engine.ui import style
from wireplay_engine.ui.boxes import Anchor, Box, choose, middle_and_extent, overlap
from wireplay_engine.ui.control import Control
from wireplay_engine.ui.focus import DIRECTIONS
from wireplay_engine.ui.widget import Widget
from wireplay_engine.world.values import Color, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch

_AXES = {"vertical": (1,), "horizontal": (0,), "both": (1, 0)}
_ENDLESS = 1e9
_LONGEST_BY_ITSELF = 0.4  # of the screen
_NOTCH, _PAGE = 0.2, 0.9  # of its own length
_SHORTEST_HANDLE = 3  # times its thickness


class Scroll(Control):
    """Clips what it holds, and scrolls it with the wheel, its bar, the page keys and the focus.

    scrolled: how far its content is moved to the left and up. More than `scroll_limit` is the end.
    direction: which way it scrolls.
    padding: the space between its edge and what it holds.
    thickness: how thick its bar is. With 0 it has none.
    color: the colour of its bar's handle.
    track_color: the colour of the rest of its bar.
    focusable: whether it takes the focus itself, so that the arrows scroll a page of text.
    image: the image of its bar's track.
    handle_image: the image of its bar's handle.
    """

    anchor: Anchor = "fill"
    focusable: bool = False
    scrolled: Vec2 = Vec2(0.0, 0.0)
    direction: Literal["vertical", "horizontal", "both"] = "vertical"
    padding: float = 6.0
    thickness: float = 8.0
    color: Color = style.HANDLE
    track_color: Color = style.FIELD
    handle_image: Image = Image("")

    _scrolls: ClassVar[bool] = True

    @property
    def scroll_limit(self) -> Vec2:
        """How far it can scroll: how much wider and higher its content is than itself."""
        box = self._ui._arrangement.box_of(self)
        return box.overflow if box else Vec2(0.0, 0.0)

    def scroll_to(self, target: GameObject) -> None:
        """Scrolls as little as it takes to show the widget of an object inside it."""
        box = self._ui._arrangement.box_of(target.get_component(Widget))
        own = self._ui._arrangement.box_of(self)
        if box and own and own in box.scrollers():
            self._reveal(own, box)

    @property
    def _axes(self) -> tuple[int, ...]:
        return choose("direction", self.direction, _AXES)

    def _offset(self, box: Box) -> Vec2:
        pairs = zip(self.scrolled, box.overflow, strict=True)
        return Vec2(*(min(limit, max(0.0, it)) for it, limit in pairs))

    def _move(self, box: Box, axis: int, distance: float) -> bool:
        """Says whether it moved."""
        before = self._offset(box)
        after = list(before)
        after[axis] = min(box.overflow[axis], max(0.0, before[axis] + distance))
        if after[axis] != before[axis]:
            self.scrolled = Vec2(*after)
        return after[axis] != before[axis]

    def _turn(self, box: Box, notches: float) -> bool:
        """By the wheel, whose positive notches go back."""
        axis = next((it for it in self._axes if box.overflow[it]), 1)
        return self._move(box, axis, -notches * _NOTCH * box.size[axis])

    def _turn_pages(self, box: Box, pages: float) -> bool:
        return self._turn(box, -pages * _PAGE / _NOTCH)

    def _reveal(self, box: Box, target: Box) -> None:
        self._ui._arrangement.boxes()  # a scroll inside it may just have moved
        view, rect = self._view(box), target.rect
        for axis in self._axes:
            margin = self.padding * abs(box.scale[axis])
            early, late = rect[axis] - margin - view[axis], rect[axis + 2] + margin - view[axis + 2]
            if box.scale[axis]:
                self._move(box, axis, min(early, max(0.0, late)) / box.scale[axis])

    def _take_key(self, actions: Sequence[str]) -> bool:
        box = self._ui._arrangement.box_of(self)
        moves = (move for action, move in DIRECTIONS.items() if action in actions)
        return box is not None and any(
            self._move(box, axis, sign * _NOTCH * box.size[axis]) for axis, sign in moves
        )

    def _take_pointer(self, box: Box, point: Vec2) -> None:
        """`grip` is the axis of the bar that was pressed, and how far along its handle."""
        for axis in (it for it in self._axes if box.overflow[it] and self.thickness > 0):
            track, handle = self._bar(box, axis)
            if point[1 - axis] >= track[1 - axis] - self.padding * box.zoom:
                along, length = point[axis] - handle[axis], handle[axis + 2] - handle[axis]
                self._ui._state.grip = Vec2(axis, along if 0 <= along <= length else length / 2)
                self._follow_pointer(box, point)
                return

    def _follow_pointer(self, box: Box, point: Vec2) -> None:
        if (grip := self._ui._state.grip) is not None:
            axis = int(grip.x)
            track, handle = self._bar(box, axis)
            travel = track[axis + 2] - track[axis] - handle[axis + 2] + handle[axis]
            if travel > 0:
                moved = point[axis] - grip.y - handle[axis]
                self._move(box, axis, moved / travel * box.overflow[axis])

    # Layout. A bar's room is kept even while there is nothing to scroll, so nothing jumps.

    def _bar_room(self, axis: int) -> float:
        """What the other axis's bar takes of this one."""
        return max(0.0, self.thickness) if 1 - axis in self._axes else 0.0

    def _inset(self) -> float:
        return self.padding

    def _room_inside(self, box: Box) -> float:
        return _ENDLESS if 0 in self._axes else super()._room_inside(box) - self._bar_room(0)

    def _measure(self, box: Box) -> tuple[float, float]:
        size = [it + self._bar_room(axis) for axis, it in enumerate(super()._measure(box))]
        for axis in self._axes:
            size[axis] = min(
                size[axis], _LONGEST_BY_ITSELF * box.screen[axis] if axis else box.room
            )
        return size[0], size[1]

    def _arrange(self, box: Box) -> None:
        overflow = [0.0, 0.0]
        for child in box.children:
            for axis in (0, 1):
                room = box.size[axis] - 2 * self.padding - self._bar_room(axis)
                if axis in self._axes:
                    reach = child.size[axis] + child.widget.offset[axis]
                    overflow[axis] = max(overflow[axis], reach - room)
                elif child.widget._stretches and not child.widget.size[axis]:
                    child.size[axis] = max(0.0, room)
                child.corner[axis] = box.corner[axis] + self.padding
        box.overflow = Vec2(*overflow)

    def _view(self, box: Box) -> Rect:
        left, top, right, bottom = box.rect
        return Rect(
            left, top, *(Vec2(right, bottom) - Vec2(*map(self._bar_room, (0, 1))) * box.zoom)
        )

    def _slide(self, box: Box) -> None:
        outer = box.scroller.slide if box.scroller else Vec2(0.0, 0.0)
        box.slide = outer - self._offset(box) * box.scale
        box.window = overlap(self._view(box), box.clip)

    def _bar(self, box: Box, axis: int) -> tuple[Rect, Rect]:
        """Its track and its handle."""
        view, track = self._view(box), list(box.rect)
        track[1 - axis], track[axis + 2] = view[3 - axis], view[axis + 2]
        length, limit = track[axis + 2] - track[axis], box.overflow[axis] or 1.0
        share = box.size[axis] / (box.size[axis] + limit)
        own = min(length, max(length * share, _SHORTEST_HANDLE * self.thickness * box.zoom))
        handle = track.copy()
        handle[axis] += (length - own) * self._offset(box)[axis] / limit
        handle[axis + 2] = handle[axis] + own
        return Rect(*track), Rect(*handle)

    def _draw(self, batch: SpriteBatch, box: Box) -> None:
        is_held = self._ui._state.held is self and self._ui._state.grip is not None
        is_lit = is_held or self.is_focused
        for axis in (it for it in self._axes if box.overflow[it] and self.thickness > 0):
            track, handle = self._bar(box, axis)
            handle_color = self.focus_color if is_lit else self.color
            parts = (
                (self.image, track, self.track_color, style.FIELD),
                (self.handle_image, handle, handle_color, style.HANDLE),
            )
            for image, rect, color, default in parts:
                if not self._draw_sliced(
                    batch, box, image, rect, self._shade(style.tint(color, default))
                ):
                    ink, radius = self._ink(color, box), self.thickness * box.zoom
                    batch.rect(*middle_and_extent(rect), ink, 0, radius, layer=box.layer)
