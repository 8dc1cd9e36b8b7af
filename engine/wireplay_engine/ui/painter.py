"""Draws the widgets. What has not changed is given to the batch again as the same objects."""

from __future__ import annotations

from operator import is_
from typing import TYPE_CHECKING

from wireplay_engine.rendering.batch import Kept, SpriteBatch
from wireplay_engine.ui import overlays
from wireplay_engine.ui.boxes import Box

if TYPE_CHECKING:
    from wireplay_engine.ui.service import UI
    from wireplay_engine.ui.widget import Widget

_BOXES_IN_A_GROUP = 24
_LEFT_BEHIND = 0.3  # the opacity of what is being dragged, in its own place


class Painter:
    def __init__(self, ui: UI) -> None:
        self._ui = ui
        self._groups: list[Kept] = []
        self._parts: list[list[Kept]] = []  # of each group, by box
        self._states: dict[Widget, object] = {}
        self._boxes: list[Box] = []
        self._made_for: tuple[int, Box | None] = (-1, None)

    def paint(self, batch: SpriteBatch) -> None:
        ui, arrangement = self._ui, self._ui._arrangement
        self._note_states()
        boxes, drag = arrangement.visible(), ui._state.drag
        dragged = arrangement.box_of(drag.widget) if drag and drag.has_begun else None
        if (arrangement.revision, dragged) != self._made_for:
            outdated, arrangement.outdated = arrangement.outdated, set()
            if boxes is self._boxes and not (dragged or self._made_for[1]):
                self._redraw(outdated)
            else:
                self._regroup(boxes, set(dragged.tree()) if dragged else set())
            self._boxes, self._made_for = boxes, (arrangement.revision, dragged)
        batch._keep(self._groups)
        outer, batch.screen_space = batch.screen_space, True
        if dragged:
            ghost = [it for box in dragged.tree() for it in _drawing_of(box)]
            overlays.draw_drag(batch, ui, dragged, ghost)
        elif open_list := ui._state.open_list:
            if box := arrangement.box_of(open_list.widget):
                box.widget._guard("drawing", open_list.widget._draw_list, batch, box)
        else:
            overlays.draw_tooltip(batch, ui)
        batch.screen_space = outer

    def _note_states(self) -> None:
        """Only what the player is at, or has just left, can look different with the same fields."""
        state = self._ui._state
        editing, open_list = state.editing, state.open_list
        lively = state.focused, state.hovered, state.held, editing and editing.widget
        states: dict[Widget, object] = {
            it: it._look() for it in (*lively, open_list and open_list.widget) if it
        }
        for widget in (*states, *self._states):
            if states.get(widget) != self._states.get(widget):
                self._ui._arrangement.note_change(widget, may_move=False)
        self._states = states

    def _redraw(self, outdated: set[Box]) -> None:
        """The list of boxes stays the same only with no scroll, so a box's rank is its index."""
        self._groups = self._groups[:]
        for number in sorted({box.rank // _BOXES_IN_A_GROUP for box in outdated}):
            boxes = self._boxes[number * _BOXES_IN_A_GROUP : (number + 1) * _BOXES_IN_A_GROUP]
            self._parts[number] = [_drawing_of(box) for box in boxes]
            self._groups[number] = sum(self._parts[number], ())

    def _regroup(self, boxes: list[Box], dragged: set[Box]) -> None:
        drawings = [
            overlays.faded(_drawing_of(box), _LEFT_BEHIND) if box in dragged else _drawing_of(box)
            for box in boxes
        ]
        starts = range(0, len(drawings), _BOXES_IN_A_GROUP)
        parts, groups = [drawings[at : at + _BOXES_IN_A_GROUP] for at in starts], []
        for number, part in enumerate(parts):
            before = self._parts[number] if number < len(self._parts) else []
            is_same = len(part) == len(before) and all(map(is_, part, before))
            groups.append(self._groups[number] if is_same else sum(part, ()))
        self._parts, self._groups = parts, groups


def _drawing_of(box: Box) -> Kept:
    view = box.scroller and (box.scroller.slide, box.scroller.window)
    if box.drawn is None or box.drawn[0] != view:
        batch = SpriteBatch()
        batch.screen_space, batch._clip = True, box.clip
        batch._owner = box.widget.game_object._row
        if box.opacity > 0 and box.zoom > 0:
            box.widget._guard("drawing", box.widget._draw, batch, box)
        box.drawn = view, tuple(batch.commands)
    return box.drawn[1]
