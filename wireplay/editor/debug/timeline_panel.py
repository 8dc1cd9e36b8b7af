"""The Timeline panel: going to any frame of the play, and its recording as a file."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.debugging.debugger import Debugger
from wireplay.editor.debug.state import Debugging
from wireplay.editor.panels.game import GamePanel
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.state.play import PlaySession
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay.recording.frames import Difference

_TRACK_HEIGHT, _MARGIN, _LEAST_TICK_GAP = 36, 10, 70


class TimelinePanel(Panel):
    title = "Timeline"
    icon = icons.ICON_FA_CLOCK_ROTATE_LEFT
    area = "below"

    def __init__(self, editor: Editor, game: GamePanel) -> None:
        super().__init__(editor)
        self._game, self._debugging = game, editor.service(Debugging)
        self._goal = 0

    def draw(self) -> None:
        session = self.editor.session
        if session is None or session.is_over:
            if imgui.button(f"{icons.ICON_FA_FOLDER_OPEN}  Open a recording..."):
                self._debugging.ask_to_open(self._game)
            imgui.same_line()
            widgets.text("Every play is recorded, and can go back to any frame here.", theme.FAINT)
            return
        if not session.debugger.is_busy:
            self._goal = session.timeline.frame
        self._controls(session)
        self._track(session)

    def _go_to(self, frame: int) -> None:
        self._goal = frame
        self._debugging.go_back(partial(Debugger.go_to, frame=frame))

    def _button(
        self, icon: str, name: str, action: Callable[[], object], enabled: bool = True
    ) -> None:
        if widgets.icon_button(icon, name, enabled=enabled):
            self.editor.later(action)
        imgui.same_line(0, 2)

    def _controls(self, session: PlaySession) -> None:
        debugging, length, now = self._debugging, session.timeline.length, self._goal
        has_future = now < length

        def watch() -> None:
            session.follows_recording, session.is_paused = True, False

        self._button(icons.ICON_FA_BACKWARD_FAST, "Go to the start", partial(self._go_to, 0))
        back = partial(self._go_to, max(0, now - 1))
        self._button(icons.ICON_FA_BACKWARD_STEP, "One frame back", back, now > 0)
        if session.is_paused:
            self._button(icons.ICON_FA_FILM, "Watch the recording from here", watch, has_future)
        else:
            self._button(icons.ICON_FA_PAUSE, "Pause here", self._game.toggle_pause)
        self._button(icons.ICON_FA_FORWARD_STEP, "One frame on", session.step)
        end = partial(self._go_to, length)
        self._button(icons.ICON_FA_FORWARD_FAST, "Go to the end", end, has_future)
        imgui.same_line(0, 10)
        imgui.set_next_item_width(64)
        flags = imgui.InputTextFlags_
        typing = flags.enter_returns_true | flags.chars_decimal | flags.auto_select_all
        is_entered, text = imgui.input_text("##frame", str(now), typing)
        if is_entered and text.isdigit():
            self._go_to(min(length, int(text[:12])))
        imgui.same_line()
        widgets.text(f"of {length:,}", theme.FAINT)
        widgets.mark(f"frame {session.timeline.frame} of {length}")
        imgui.same_line(0, 14)
        self._status_and_replay(session)
        imgui.same_line()
        self._button(icons.ICON_FA_FLOPPY_DISK, "Save the recording", debugging.ask_to_save)
        opening = partial(debugging.ask_to_open, self._game)
        self._button(icons.ICON_FA_FOLDER_OPEN, "Open a recording", opening)
        imgui.new_line()

    def _status_and_replay(self, session: PlaySession) -> None:
        """Where there is little room, the status takes that of the button's words."""
        (words, more, color), name = _status(session), "Replay with my change"
        room = imgui.get_window_width() - 112 - imgui.get_cursor_pos_x()
        label = f"{icons.ICON_FA_ARROWS_ROTATE}  {name}"
        if imgui.calc_text_size(words + label).x > room:
            label = icons.ICON_FA_ARROWS_ROTATE
        room -= imgui.calc_text_size(label).x
        right, whole = imgui.get_cursor_pos_x() + room + 10, f"{words}. {more}" if more else words
        fits = imgui.calc_text_size(whole).x <= room
        widgets.text(whole if fits else widgets.shortened(words, room), color)
        widgets.mark(words)
        widgets.tooltip(whole)
        imgui.same_line(right)
        if imgui.button(f"{label}###{name}"):
            self.editor.later(self._debugging.replay_with_change)
        widgets.tooltip(f"{name}: the same input through the graphs as they are now, up to here.")

    def _track(self, session: PlaySession) -> None:
        timeline, debugger = session.timeline, session.debugger
        canvas = imgui.get_window_draw_list()
        corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
        imgui.invisible_button("##track", ImVec2(max(width, 1), _TRACK_HEIGHT))
        left, span, length = corner.x + _MARGIN, max(1, width - 2 * _MARGIN), timeline.length or 1
        top = corner.y + 3

        def x_of(frame: float) -> float:
            return round(left + span * frame / length)

        def bar(frame: float, color: str) -> None:
            end = ImVec2(x_of(frame), top + 12)
            canvas.add_rect_filled(ImVec2(left, top), end, theme.packed(color), 4)

        def notch(frame: int, color: str) -> None:
            low, high = ImVec2(x_of(frame) - 1, top - 3), ImVec2(x_of(frame) + 2, top + 15)
            canvas.add_rect_filled(low, high, theme.packed(color), 1)

        pointed = round(min(1, max(0, (imgui.get_mouse_pos().x - left) / span)) * timeline.length)
        is_dragged_on = imgui.is_item_active() and pointed != self._goal and not debugger.is_busy
        if is_dragged_on or (imgui.is_item_deactivated() and pointed != self._goal):
            self._go_to(pointed)
        if imgui.is_item_hovered() or imgui.is_item_active():
            imgui.set_tooltip(f"Frame {pointed:,}")
        head = pointed if imgui.is_item_active() else self._goal
        bar(length, theme.RAISED)
        bar(timeline.frame, theme.ACCENT if debugger.is_busy else theme.SELECTED)
        gap = _tick_gap(length * _LEAST_TICK_GAP / span)
        for frame in range(0, timeline.length + 1, gap):
            words, x = f"{frame:,}", x_of(frame)
            canvas.add_line(ImVec2(x, top + 14), ImVec2(x, top + 18), theme.packed(theme.HOVER))
            label_x = min(x - imgui.calc_text_size(words).x / 2, corner.x + width - 7 * len(words))
            canvas.add_text(ImVec2(label_x, top + 18), theme.packed(theme.FAINT), words)
        for frame in timeline.changed_frames:
            notch(frame, theme.WARNING)
        if timeline.difference:
            notch(timeline.difference.latest, theme.GOOD)
        for error in debugger.errors.values():
            notch(error.frame, theme.ERROR)
        canvas.add_circle_filled(ImVec2(x_of(head), top + 6), 9, theme.packed(theme.DEEP))
        canvas.add_circle_filled(ImVec2(x_of(head), top + 6), 7, theme.packed(theme.TEXT))


def _tick_gap(least: float) -> int:
    gaps = (int(digit * 10**power) for power in range(12) for digit in (1, 2, 5))
    return next(it for it in gaps if it >= least)


def _status(session: PlaySession) -> tuple[str, str, str]:
    """A few words, more for where there is room, and their colour."""
    timeline, debugger = session.timeline, session.debugger
    if debugger.is_busy:
        return f"Replaying: {debugger.progress:.0%}", debugger.task, theme.ACCENT
    if timeline.drift:
        cause = "Python code may read something that is not recorded."
        return f"Went astray {_where(timeline.drift)}", cause, theme.ERROR
    is_past = timeline.frame < timeline.length
    more = "F6 plays on from here, and drops what came after." * is_past
    if timeline.difference:
        return f"First differs {_where(timeline.difference)}", more, theme.GOOD
    if timeline.is_unchanged:
        return "The same as before", more, theme.GOOD
    if is_past:
        return "In the past", more, theme.FAINT
    return "Paused" if session.is_paused else "Recording", "", theme.FAINT


def _where(difference: Difference) -> str:
    first, last = difference
    return f"in frame {last:,}" if first == last else f"in frames {first:,} to {last:,}"
