"""Gives the local player's presses to the widgets. They come before gameplay can see them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from wireplay_engine.input.typing import Stroke
from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.dragging import draggable_in
from wireplay_engine.ui.focus import DIRECTIONS
from wireplay_engine.ui.interaction import HeldKey

if TYPE_CHECKING:
    from wireplay_engine.ui.control import Control
    from wireplay_engine.ui.scroll import Scroll
    from wireplay_engine.ui.service import UI

# In notches of the wheel.
_TURNS = {"wheel_up": 1, "wheel_down": -1}
_STICK_TURNS = {"pad_right_stick_up": 0.5, "pad_right_stick_down": -0.5}
_PAGES = {"page_up": -1, "page_down": 1}
_REPEATING = (*DIRECTIONS, *_STICK_TURNS, *_PAGES)
_MENU_ACTIONS = frozenset(["accept", "click", *DIRECTIONS])
_SCROLLING = frozenset([*_TURNS, *_STICK_TURNS, *_PAGES])
_FIRST_REPEAT, _NEXT_REPEAT, _PICK_UP = 0.4, 0.06, 0.35  # seconds


class Presses:
    def __init__(self, ui: UI) -> None:
        self._ui, self._state, self._time = ui, ui._state, ui._scene.time

    @property
    def is_busy(self) -> bool:
        state = self._state
        return bool(state.open_list or state.editing or state.drag)

    def take(self, actions: Sequence[str], is_repeat: bool = False) -> bool:
        """Says whether a widget uses the press, which gameplay then never sees."""
        ui, state = self._ui, self._state
        is_for_menu = ui._controls and not _MENU_ACTIONS.isdisjoint(actions)
        is_for_scroll = ui._scroll_count and not _SCROLLING.isdisjoint(actions)
        if not (self.is_busy or is_for_menu or is_for_scroll or "click" in actions):
            return False
        ui._refresh()
        if (open_list := state.open_list) and (box := ui._arrangement.box_of(open_list.widget)):
            open_list.widget._take_in_list(open_list, box, actions)
            return self._repeat_later(actions, is_repeat)
        if state.drag and state.drag.has_begun and "cancel" in actions:
            ui._dragging.end(is_dropped=False)
            return True
        user = state.editing.widget if state.editing else state.focused
        if (user and user._take_key(actions)) or self._scroll(actions):
            return self._repeat_later(actions, is_repeat)
        is_used = self._steer(actions, is_repeat)
        if "accept" in actions:
            is_used |= self._accept()
        return (self._click() or is_used) if "click" in actions else is_used

    def let_go(self, actions: Sequence[str]) -> None:
        state = self._state
        if state.held_key and state.held_key.action in actions:
            key, state.held_key = state.held_key, None
            if key.action == "accept" and state.accepted:  # too short to pick it up
                state.accepted._activate(by_mouse=False)
        if "accept" in actions:
            state.accepted = None
        if "click" in actions:
            self._release_click()

    def drop_lost(self) -> None:
        """A game that was saved in the middle of a press is loaded with the keys held now."""
        state, is_held = self._state, self._ui._input._menu.holds_action
        if state.held_key and not is_held(state.held_key.action):
            state.held_key = None
        if not is_held("accept"):
            state.accepted = None
        if not is_held("click"):
            state.held = None
            if state.drag and state.drag.grip is not None:
                self._ui._dragging.end(is_dropped=False)

    def repeat(self) -> None:
        """For each frame in which a key is held."""
        ui, state = self._ui, self._state
        if state.held_key and self._time.real_now >= state.held_key.due:
            action, state.held_key = state.held_key.action, None
            if action != "accept":
                self.take([action], is_repeat=True)
            elif box := draggable_in(ui._arrangement.box_of(state.accepted)):
                ui._dragging.pick_up(box)

    def turn_wheel(self, notches: float) -> bool:
        ui, open_list = self._ui, self._state.open_list
        if open_list and (box := ui._arrangement.box_of(open_list.widget)):
            open_list.widget._turn_list(open_list, box, notches)
            return True
        if not ui._scroll_count:
            return False
        ui._refresh()
        scrolls = self._scrolls_among(ui._under(self._state.pointer))
        any(scroll._turn(box, notches) for scroll, box in scrolls)
        return bool(scrolls)

    def type(self, typed: str | Stroke) -> None:
        ui = self._ui
        ui._refresh()
        if (editing := self._state.editing) is None:
            return
        editing.is_spelling = False
        if isinstance(typed, str):
            editing.widget._take_text(typed)
        elif typed.key in ("up", "down"):
            self._steer([typed.key], is_repeat=False, repeats=False)
        elif typed.key == "tab" and editing.widget in (order := list(ui._reach.focusable)):
            step = -1 if typed.selects else 1
            ui._focus(order[(order.index(editing.widget) + step) % len(order)])
        else:
            editing.widget._take_stroke(typed)

    def _repeat_later(self, actions: Sequence[str], is_repeat: bool) -> bool:
        if action := next((it for it in _REPEATING if it in actions), None):
            delay = _NEXT_REPEAT if is_repeat or action in _STICK_TURNS else _FIRST_REPEAT
            self._state.held_key = HeldKey(action, self._time.real_now + delay)
        return True

    def _steer(self, actions: Sequence[str], is_repeat: bool, repeats: bool = True) -> bool:
        """Moves the focus."""
        ui, state, reach = self._ui, self._state, self._ui._reach
        before = state.focused
        for direction in DIRECTIONS:
            if state.focused is not None and direction in actions:
                start = reach.focusable[state.focused]
                found = reach.neighbour(start, direction, ui._arrangement, wraps=not is_repeat)
                ui._focus(cast("Control", found.widget))
                state.uses_pointer = False
        if state.focused is before or state.focused is None:
            return False
        if reach.focusable[state.focused].scroller and repeats:
            return self._repeat_later(actions, is_repeat)
        # Beside buttons that show during play, the same keys go on steering the game.
        return ui._scene.paused or bool(state.drag) or any(box.is_modal for box in reach.boxes)

    def _accept(self) -> bool:
        ui, state = self._ui, self._state
        if state.drag and state.drag.grip is None:
            ui._dragging.follow()
            ui._dragging.end(is_dropped=True)
            return True
        if (focused := state.focused) is None:
            return False
        state.accepted = focused
        if focused._is_button and not state.drag and draggable_in(ui._reach.controls[focused]):
            state.held_key = HeldKey("accept", self._time.real_now + _PICK_UP)
        else:
            focused._activate(by_mouse=False)
        return True

    def _click(self) -> bool:
        ui, state = self._ui, self._state
        point = ui._input.pointer()
        ui._dragging.end(is_dropped=False)
        under = cast("Control", ui._stopper_at(point))
        if state.editing and state.editing.widget is not under:
            ui._set_editing(None)
        is_used = ui._dragging.press(ui._under(point))
        if box := ui._reach.controls.get(under):
            state.held, state.grip, is_used = under, None, True
            if under in ui._reach.focusable:
                ui._focus(under, by_pointer=True)
            under._take_pointer(box, point)
        return is_used

    def _release_click(self) -> None:
        ui, state, point = self._ui, self._state, self._ui._input.pointer()
        if (open_list := state.open_list) and (box := ui._arrangement.box_of(open_list.widget)):
            open_list.widget._release_in_list(open_list, box, point)
        if state.drag or (state.held and not state.held._is_button):
            ui._refresh()  # the mouse may have moved in this same frame
        if state.drag and state.drag.grip is not None:
            ui._dragging.end(is_dropped=True)
        held, state.held = state.held, None
        if held is not None and held is ui._stopper_at(point):
            held._activate(by_mouse=True)

    def _scroll(self, actions: Sequence[str]) -> bool:
        """The scroll around the focus, or else under the mouse, or else in front in a menu."""
        ui, state, reach = self._ui, self._state, self._ui._reach
        if _SCROLLING.isdisjoint(actions):
            return False
        if notches := sum(turn for action, turn in _TURNS.items() if action in actions):
            return self.turn_wheel(notches)
        boxes = list(reach.controls[state.focused].lineage()) if state.focused else []
        if state.focused or reach.has_modal or ui._scene.paused:
            boxes += [*ui._under(state.pointer), *reversed(ui._arrangement.visible())]
        elif not _PAGES.keys().isdisjoint(actions):
            boxes += ui._under(state.pointer)
        for scroll, box in self._scrolls_among(boxes)[:1]:
            scroll._turn(box, sum(it for action, it in _STICK_TURNS.items() if action in actions))
            scroll._turn_pages(box, sum(it for action, it in _PAGES.items() if action in actions))
            return True
        return False

    def _scrolls_among(self, boxes: list[Box]) -> list[tuple[Scroll, Box]]:
        usable = (it for it in boxes if it.scrolls and it.widget in self._ui._reach.controls)
        return [(cast("Scroll", box.widget), box) for box in usable if any(box.overflow)]
