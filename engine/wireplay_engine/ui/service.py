"""The `UI` service: keeps the focus, and tells the widgets what the player does."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from wireplay_engine.input.service import Input
from wireplay_engine.rendering.view import View
from wireplay_engine.ui import stored
from wireplay_engine.ui.arrangement import Arrangement
from wireplay_engine.ui.boxes import Box
from wireplay_engine.ui.dragging import Dragging
from wireplay_engine.ui.focus import Reachable
from wireplay_engine.ui.interaction import Activation, Editing, Interaction
from wireplay_engine.ui.painter import Painter
from wireplay_engine.ui.presses import Presses
from wireplay_engine.ui.stored import DeedState, Firing, UIState
from wireplay_engine.world.values import Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene
    from wireplay_engine.ui.button import Button
    from wireplay_engine.ui.control import Control
    from wireplay_engine.ui.scroll import Scroll
    from wireplay_engine.ui.widget import Widget

_TOOLTIP_SECONDS = 0.5


class UI:
    """Drawing changes nothing here, so a game runs the same with and without a window."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._input = scene.services[Input]
        self._state = Interaction()
        self._arrangement = Arrangement(scene)
        self._controls: dict[Widget, None] = {}  # the active ones
        self._scroll_count = 0
        self._reach = Reachable([])
        self._reached_for: object = None
        self._was_paused = self._is_stale = False
        self._pointer_asked: object = None
        self._is_pointer_stopped = False
        # For the end of this frame.
        self._hooks: list[Firing] = []
        self._key_activations: list[Activation] = []
        self._mouse_activations: list[Activation] = []
        self._dragging, self._presses = Dragging(self), Presses(self)
        scene.services[View].painters.append(Painter(self).paint)
        if scene.mode in ("game", "server"):
            self._input._menu.menu = self._presses
            scene.stages.after_late_update.append(self._update)

    @property
    def focused(self) -> Button | None:
        """The button that `accept` would click."""
        focused = self._state.focused
        return cast("Button", focused) if focused in self._controls and focused._is_button else None

    @property
    def pointer_over_ui(self) -> bool:
        """Whether the mouse is on a widget that stops it, or a modal panel or a list is open."""
        boxes, point = self._arrangement.visible(), self._input.pointer()
        if (asked := (self._arrangement.revision, point)) != self._pointer_asked:
            self._pointer_asked = asked
            self._is_pointer_stopped = any(box.is_modal for box in boxes) or any(
                it.widget._stops_pointer() or it.widget._fields.draggable
                for it in self._arrangement.at(point)
            )
        return bool(self._is_pointer_stopped or self._state.open_list or self._state.drag)

    @property
    def tooltip(self) -> str:
        """The text of the tooltip that shows, or an empty string."""
        box = self._tooltip_box()
        return str(box.widget._fields.tooltip) if box else ""

    # The rest is for the widgets.

    def _activity_changed(self, widget: Widget) -> None:
        self._arrangement.regroup()
        state = self._state
        self._scroll_count += widget._scrolls * (widget._active - (widget in self._controls))
        if widget._is_control and widget._active:
            self._controls[widget] = None
        elif widget._is_control:
            self._controls.pop(widget, None)
            self._reach.forget(widget)
            state.focus_history.pop(cast("Control", widget), None)
            state.held = None if state.held is widget else state.held
            if state.editing and state.editing.widget is widget:
                self._set_editing(None)
        self._mark_stale()

    def _forget(self, widget: Widget) -> None:
        self._arrangement.remove(widget)
        if widget in self._state.under_pointer:
            self._state.rested_since = self._scene.time.real_now
        self._state.forget(widget)
        self._hooks = [it for it in self._hooks if it[0] is not widget]
        self._key_activations = [it for it in self._key_activations if it.control is not widget]
        self._mouse_activations = [it for it in self._mouse_activations if it.control is not widget]

    def _mark_stale(self) -> None:
        self._is_stale = True

    def _request_focus(self, control: Control) -> None:
        self._state.wanted = control
        self._mark_stale()

    def _lay_out(self) -> list[Box]:
        return self._arrangement.visible()

    def _fire_later(self, widget: Widget, hook: str, *arguments: object) -> None:
        """Of several changes in a row, only the last one fires its hook."""
        if hook.endswith("_changed") and self._hooks and self._hooks[-1][:2] == (widget, hook):
            self._hooks.pop()
        self._hooks.append((widget, hook, arguments))

    def _click_later(self, button: Button, by_mouse: bool) -> None:
        (self._mouse_activations if by_mouse else self._key_activations).append(Activation(button))

    def _activate_later(self, activation: Activation) -> None:
        """At the end of the frame, if its control can be reached by then."""
        if self._input._menu.menu is not None:
            self._key_activations.append(activation)
            self._mark_stale()

    def _set_editing(self, editing: Editing | None) -> None:
        self._state.editing = editing
        self._input._type_into(self._presses.type if editing else None)

    def _focus(self, control: Control | None, by_pointer: bool = False) -> None:
        state = self._state
        before, state.focused = state.focused, control
        if control is not None:
            state.focus_history.pop(control, None)
            state.focus_history[control] = None
        if control is before:
            return
        state.rested_since = self._scene.time.real_now
        if state.editing and state.editing.widget is before:
            self._set_editing(None)
        if control is not None and not by_pointer:
            self._reveal(self._reach.controls[control])
            control._focus_arrived()

    def _reveal(self, box: Box) -> None:
        for scroller in box.scrollers():
            cast("Scroll", scroller.widget)._reveal(scroller, box)

    def _stopper_at(self, point: Vec2) -> Widget | None:
        boxes = reversed(self._arrangement.visible())
        return next((it.widget for it in boxes if it.stops(point)), None)

    def _under(self, point: Vec2) -> list[Box]:
        """From the front, as far as one that stops the mouse, and then what that one is in."""
        under = []
        for box in reversed(self._arrangement.at(point)):
            under.append(box)
            if box.widget._stops_pointer():
                under += (it for it in box.lineage() if it not in under and it.contains(point))
                break
        return [box for box in under if self._reach.allows(box)]

    def _tooltip_box(self) -> Box | None:
        state, box_of = self._state, self._arrangement.box_of
        is_busy = state.held or state.drag or state.open_list
        if is_busy or self._scene.time.real_now - state.rested_since < _TOOLTIP_SECONDS:
            return None
        widgets = state.under_pointer if state.uses_pointer else [state.focused]
        boxes = [box for it in widgets if (box := box_of(it))]
        # A button speaks for what it holds, as a slot does for its item.
        nearby = (it for box in boxes for it in (box.tree() if box.widget._is_button else [box]))
        return next((it for it in nearby if it.widget._fields.tooltip and it.is_in_view), None)

    # The frame

    def _update(self) -> None:
        """Hooks come after gameplay, so that a frame is paused or not from end to end."""
        state, has_input = self._state, bool(self._input.applied)
        if state.held or state.accepted or state.held_key or state.drag:
            self._presses.drop_lost()
        has_moved = has_input and self._input.pointer() != state.pointer
        if not (self._controls or self._is_stale or has_moved or state.drag or self._hooks):
            return
        has_scrolled = state.drag and self._dragging.scroll_at_edges(self._scene.time.real_delta)
        if has_input or has_scrolled or self._is_outdated():
            self._refresh()
        if state.held_key:
            self._presses.repeat()
        self._fire_hooks()
        if not (self._key_activations or self._mouse_activations):
            return
        waiting = self._key_activations + self._mouse_activations
        self._key_activations, self._mouse_activations = [], []
        for activation in waiting:
            if self._is_outdated():  # by what came before
                self._refresh()
            if activation.control in self._reach.controls:
                activation.control._run_activation(activation)

    def _is_outdated(self) -> bool:
        return self._is_stale or self._was_paused != self._scene.paused

    def _fire_hooks(self) -> None:
        state = self._state
        if state.told_entered != state.under_pointer:
            before, state.told_entered = state.told_entered, state.under_pointer
            self._hooks += [
                (it, "on_pointer_exited", ()) for it in before if it not in state.told_entered
            ]
            self._hooks += [
                (it, "on_pointer_entered", ()) for it in state.told_entered if it not in before
            ]
        if state.told_focused is not state.focused:
            changes = (state.told_focused, "on_focus_exited"), (state.focused, "on_focus_entered")
            self._hooks += [(control, hook, ()) for control, hook in changes if control]
            state.told_focused = state.focused
        hooks, self._hooks = self._hooks, []
        for widget, hook, arguments in hooks:
            if widget._fires(hook):
                widget.fire(hook, *arguments)

    def _refresh(self) -> None:
        scene, state, known = self._scene, self._state, self._reach
        was_stale, self._is_stale, self._was_paused = self._is_stale, False, scene.paused
        pointer = self._input.pointer()
        moved, state.pointer = pointer != state.pointer, pointer
        state.pointer_is_known |= moved
        state.uses_pointer |= moved
        is_idle = not (self._controls or state.pointer_is_known)
        boxes = [] if is_idle else self._arrangement.boxes()
        running = tuple(scene._switched()[0]) if scene.paused else None
        if was_stale or boxes is not known.boxes or running != self._reached_for:
            self._reach, self._reached_for = Reachable(boxes), running
        if state.editing and state.editing.widget not in self._reach.controls:
            self._set_editing(None)
        dropdown = state.open_list and state.open_list.widget
        if dropdown and not (dropdown in self._reach.controls and dropdown.options):
            state.open_list = None
        self._follow_pointer(moved, known)
        self._keep_focus(known)
        self._dragging.follow()

    def _follow_pointer(self, moved: bool, known: Reachable) -> None:
        state, reach = self._state, self._reach
        if open_list := state.open_list:
            if moved:
                box = reach.controls[open_list.widget]
                open_list.widget._point_in_list(open_list, box, state.pointer)
            return
        if state.held in reach.controls:
            state.held._follow_pointer(reach.controls[state.held], state.pointer)
        boxes = self._under(state.pointer) if state.pointer_is_known else []
        if (under := [box.widget for box in boxes]) != state.under_pointer:
            state.under_pointer = under
            if state.uses_pointer:
                state.rested_since = self._scene.time.real_now
        stopper = cast("Control", next((it for it in under if it._stops_pointer()), None))
        state.hovered = stopper if stopper in reach.controls else None
        is_kept = state.editing or (state.held and state.held._keeps_focus_while_held)
        # A menu that opens under the mouse still starts at its first button.
        if moved and not is_kept and stopper in known.controls and stopper in reach.focusable:
            self._focus(stopper, by_pointer=True)

    def _keep_focus(self, known: Reachable) -> None:
        """A menu that appears takes the focus, and gives it back when it goes."""
        state, choices = self._state, self._reach.focusable
        wanted, state.wanted = state.wanted, None
        fresh = []
        if known is not self._reach:
            menus = {_menu_of(box) for each, box in choices.items() if each in known.controls}
            fresh = [each for each, box in choices.items() if _menu_of(box) not in menus]
        if wanted in choices:
            self._focus(wanted)
        elif fresh and not any(each in state.focus_history for each in fresh):
            self._focus(fresh[0])
        elif state.focused not in choices:
            earlier = (each for each in reversed(state.focus_history) if each in choices)
            self._focus(next(earlier, None) or next(iter(choices), None))

    # Checkpoints and saved games

    def _capture(self) -> UIState:
        return UIState(
            [*self._arrangement.widgets()],
            [*self._reach.controls],
            self._reach.barrier,
            self._was_paused,
            self._is_stale,
            stored.capture_interaction(self._state),
            [stored.capture_firing(it) for it in self._hooks],
            [DeedState(*it) for it in self._key_activations + self._mouse_activations],
        )

    def _restore(self, state: UIState) -> None:
        widgets: list[Widget] = stored.widgets_in(state.widgets)
        self._arrangement.reset(widgets)
        self._controls = {it: None for it in widgets if it._is_control and it._active}
        self._scroll_count = sum(it._scrolls for it in self._controls)
        reached = [it for it in stored.controls_in(state.reached) if it._active]
        self._reach = Reachable.remembered(reached, state.barrier)
        self._was_paused, self._is_stale = state.was_paused, state.is_stale
        self._hooks = stored.restore_firings(state.firings)
        self._key_activations, self._mouse_activations = stored.restore_activations(state.deeds), []
        stored.restore_interaction(self._state, state.interaction)
        self._set_editing(self._state.editing)


def _menu_of(box: Box) -> object:
    """What is added to a scroll is no new menu, however its rows are built."""
    return box.scroller.widget if box.scroller else box.widget.game_object._parent
