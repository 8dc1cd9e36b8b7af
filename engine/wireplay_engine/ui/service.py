"""The `UI` service: draws the widgets, and turns input into focus and clicks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from wireplay_engine.input.menu_presses import MenuPresses
from wireplay_engine.input.service import Input
from wireplay_engine.rendering.view import View
from wireplay_engine.ui.arrangement import Arrangement
from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.focus import DIRECTIONS, neighbour
from wireplay_engine.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.rendering.batch import SpriteBatch
    from wireplay_engine.scene import Scene
    from wireplay_engine.ui.button import Button
    from wireplay_engine.ui.widget import Widget

_MENU_ACTIONS = frozenset(["accept", "click", *DIRECTIONS])


class UI:
    """Drawing changes nothing here, so a game runs the same with and without a window."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._view = scene.services[View]
        self._input = scene.services[Input]
        self._arrangement = Arrangement(scene)
        self._buttons: dict[Widget, None] = {}  # the active ones
        self._reachable: dict[Widget, Box] = {}
        self._focus_history: dict[Widget, None] = {}
        self._focused: Widget | None = None
        self._hovered: Widget | None = None
        self._held: Widget | None = None  # by the mouse
        self._accepted: Widget | None = None  # by a key that is still down
        self._wanted: Widget | None = None
        self._pointer = Vec2()
        self._pointer_is_known = self._was_paused = self._is_stale = False
        self._key_clicks: list[Widget] = []  # of this frame
        self._mouse_clicks: list[Widget] = []
        self._view.painters.append(self._paint)
        if scene.mode in ("game", "server"):
            self._input._menu = MenuPresses(self._take_press, self._let_go)
            scene.stages.after_late_update.append(self._update)

    @property
    def focused(self) -> Button | None:
        """The button that `accept` would click."""
        return cast("Button | None", self._focused if self._focused in self._buttons else None)

    @property
    def pointer_over_ui(self) -> bool:
        """Whether the mouse is on a button or a panel, or a modal panel is showing."""
        boxes = self._lay_out()
        is_blocked = any(box.is_modal for box in boxes)
        return is_blocked or _widget_at(boxes, self._input.pointer()) is not None

    # The rest is for the widgets.

    def _activity_changed(self, widget: Widget) -> None:
        self._arrangement.regroup()
        if widget._is_button and widget._active:
            self._buttons[widget] = None
        else:
            self._buttons.pop(widget, None)
            self._reachable.pop(widget, None)
            self._focus_history.pop(widget, None)
            self._held = None if self._held is widget else self._held
        self._mark_stale()

    def _mark_stale(self) -> None:
        self._is_stale = True

    def _request_focus(self, button: Widget) -> None:
        self._wanted = button
        self._mark_stale()

    def _lay_out(self) -> list[Box]:
        return self._arrangement.boxes(self._view.size)

    def _paint(self, batch: SpriteBatch) -> None:
        outer, batch.screen_space = batch.screen_space, True
        for box in self._lay_out():
            if box.opacity > 0 and box.zoom > 0:
                _draw(batch, box)
        batch.screen_space = outer

    def _update(self) -> None:
        """Clicks come after gameplay, so that a frame is paused or not from end to end."""
        if not (self._buttons or self._is_stale):
            return
        if self._is_stale or self._input.applied or self._was_paused != self._scene.paused:
            self._refresh()
        clicked = self._key_clicks + self._mouse_clicks
        self._key_clicks, self._mouse_clicks = [], []
        for button in clicked:
            if self._is_stale or self._was_paused != self._scene.paused:  # by the click before
                self._refresh()
            if button in self._reachable:
                cast("Button", button).click()

    def _refresh(self) -> list[Box]:
        self._is_stale, self._was_paused = False, self._scene.paused
        boxes = self._lay_out() if self._buttons else []
        known, self._reachable = self._reachable, self._find_reachable(boxes)
        self._follow_pointer(boxes, known)
        self._keep_focus(known)
        return boxes

    def _find_reachable(self, boxes: list[Box]) -> dict[Widget, Box]:
        """The buttons that can be used now, from back to front."""
        reachable: dict[Widget, Box] = {}
        for box in boxes:
            widget = box.widget
            if widget._is_modal():
                reachable.clear()
            elif widget._is_button and cast("Button", widget).clickable and self._runs(widget):
                reachable[widget] = box
        return reachable

    def _runs(self, widget: Widget) -> bool:
        return not self._scene.paused or any(
            each.run_when_paused for each in widget.game_object._lineage()
        )

    def _focusable(self) -> dict[Widget, Box]:
        return {it: box for it, box in self._reachable.items() if cast("Button", it).focusable}

    def _focus(self, button: Widget | None) -> None:
        self._focused = button
        if button is not None:
            self._focus_history.pop(button, None)
            self._focus_history[button] = None

    def _keep_focus(self, known: dict[Widget, Box]) -> None:
        """A menu that appears takes the focus, and gives it back when it goes."""
        choices, wanted, self._wanted = self._focusable(), self._wanted, None
        menus = {each.game_object._parent for each in choices if each in known}
        fresh = [each for each in choices if each.game_object._parent not in menus]
        earlier = [each for each in reversed(self._focus_history) if each in choices]
        if wanted in choices:
            self._focus(wanted)
        elif fresh and not any(each in self._focus_history for each in fresh):
            self._focus(fresh[0])
        elif self._focused not in choices:
            self._focus(next(iter(earlier or choices), None))

    def _follow_pointer(self, boxes: list[Box], known: dict[Widget, Box]) -> None:
        pointer = self._input.pointer()
        moved, self._pointer = pointer != self._pointer, pointer
        self._pointer_is_known |= moved
        under = _widget_at(boxes, pointer) if self._pointer_is_known else None
        self._hovered = under if under in self._reachable else None
        # A menu that opens under the mouse still starts at its first button.
        if moved and self._hovered in known and self._hovered in self._focusable():
            self._focus(self._hovered)

    def _take_press(self, actions: Sequence[str]) -> bool:
        """Says whether a button uses it. It comes before gameplay, which then never sees it."""
        if not self._buttons or _MENU_ACTIONS.isdisjoint(actions):
            return False
        boxes, is_used = self._refresh(), False
        if self._move_focus(actions):
            # Beside buttons that show during play, the same keys go on steering the game.
            is_used = self._scene.paused or any(box.is_modal for box in boxes)
        if "accept" in actions and self._focused is not None:
            self._accepted, is_used = self._focused, True
            self._key_clicks.append(self._focused)
        under = _widget_at(boxes, self._input.pointer()) if "click" in actions else None
        if under in self._reachable:
            self._held, is_used = under, True
            if under in self._focusable():
                self._focus(under)
        return is_used

    def _move_focus(self, actions: Sequence[str]) -> bool:
        before, choices = self._focused, self._focusable()
        for direction in DIRECTIONS:
            if self._focused is not None and direction in actions:
                start = choices[self._focused]
                self._focus(neighbour(start, list(choices.values()), direction).widget)
        return self._focused is not before

    def _let_go(self, actions: Sequence[str]) -> None:
        if "accept" in actions:
            self._accepted = None
        if "click" in actions and (held := self._held) is not None:
            self._held = None
            if held is _widget_at(self._lay_out(), self._input.pointer()):
                self._mouse_clicks.append(held)


def _draw(batch: SpriteBatch, box: Box) -> None:
    """Repeats the last drawing of a widget that has not changed."""
    widget, commands = box.widget, batch.commands
    state = batch._order, widget._state()
    if box.drawn is not None and box.drawn[0] == state:
        commands += box.drawn[1]
        return
    start = len(commands)
    widget._guard("drawing", widget._draw, batch, box)
    box.drawn = state, commands[start:]


def _widget_at(boxes: list[Box], point: Vec2) -> Widget | None:
    for box in reversed(boxes):
        if box.widget._stops_pointer() and box.rect.contains(point):
            return box.widget
    return None
