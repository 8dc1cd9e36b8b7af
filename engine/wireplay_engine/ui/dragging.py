"""Drag and drop, by the mouse or by carrying a widget with the focus."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.interaction import Drag

if TYPE_CHECKING:
    from wireplay_engine.ui.scroll import Scroll
    from wireplay_engine.ui.service import UI

_SLACK = 0.008  # of the screen's height: a press that moves less is still a click
_EDGE = 0.12  # of a scroll's length: dragging there scrolls it
_LENGTHS_A_SECOND = 1.5


def draggable_in(box: Box | None) -> Box | None:
    """The box itself, or else the first one inside it, that can be dragged."""
    return next((it for it in box.tree() if it.widget._fields.draggable), None) if box else None


class Dragging:
    def __init__(self, ui: UI) -> None:
        self._ui, self._state = ui, ui._state

    def press(self, under: list[Box]) -> bool:
        """Says whether the mouse went down on something that can be dragged."""
        for box in under:
            if self._is_disabled(box):
                return False
            own = box if box.widget._fields.draggable else None
            if found := draggable_in(box) if box.widget._is_button else own:
                pointer = self._state.pointer
                self._state.drag = Drag(found.widget, pointer - found.center, pointer)
                return True
            if box.widget._is_control and not box.widget._is_button:  # it drags something itself
                return False
        return False

    def pick_up(self, box: Box) -> None:
        self._state.drag = Drag(box.widget, None)
        self.follow()

    def follow(self) -> None:
        """After the mouse, the focus or the widgets may have changed."""
        ui, state = self._ui, self._state
        if (drag := state.drag) is None:
            return
        box = ui._arrangement.box_of(drag.widget)
        if box is None or not ui._reach.allows(box):
            self.end(is_dropped=False)
            return
        is_far = (state.pointer - drag.pressed_at).length > _SLACK * box.screen[1]
        if not drag.has_begun and (drag.grip is None or is_far):
            drag.has_begun, state.held, state.accepted = True, None, None
            ui._fire_later(drag.widget, "on_drag_started")
        if drag.grip is not None:
            candidates = ui._under(state.pointer)
        else:
            focused = ui._arrangement.box_of(state.focused)
            candidates = [*focused.tree(), *focused.lineage()] if focused else []
        own = set(box.tree())
        candidates = [it for it in candidates if not self._is_disabled(it)]
        targets = (
            it.widget for it in candidates if it.widget._fields.accepts_drops and it not in own
        )
        drag.target = next(targets, None) if drag.has_begun else None

    def _is_disabled(self, box: Box) -> bool:
        return box.widget._is_control and box.widget not in self._ui._reach.controls

    def end(self, is_dropped: bool) -> None:
        drag, self._state.drag = self._state.drag, None
        if drag and drag.has_begun:
            target = drag.target if is_dropped else None
            if target is not None:
                self._ui._fire_later(target, "on_dropped", drag.widget.game_object)
            self._ui._fire_later(drag.widget, "on_drag_ended", target and target.game_object)

    def scroll_at_edges(self, seconds: float) -> bool:
        """Says whether anything moved."""
        drag, pointer, has_moved = self._state.drag, self._state.pointer, False
        if not (drag and drag.has_begun and drag.grip is not None):
            return False
        for box in (it for it in self._ui._under(pointer) if it.scrolls):
            for axis in (0, 1):
                along = (pointer[axis] - box.rect[axis]) / (box.extent[axis] or 1.0)
                push = (max(0.0, along - 1 + _EDGE) - max(0.0, _EDGE - along)) / _EDGE
                distance = push * _LENGTHS_A_SECOND * seconds * box.size[axis]
                has_moved |= cast("Scroll", box.widget)._move(box, axis, distance)
        return has_moved
