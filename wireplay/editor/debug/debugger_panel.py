"""The Debugger panel: its controls, the stop or last write, the errors and the breakpoints."""

from __future__ import annotations

from functools import partial

from imgui_bundle import ImVec2, imgui

from wireplay.debugging import inspection
from wireplay.debugging.debugger import Debugger
from wireplay.debugging.last_write import Write
from wireplay.debugging.stack import StepKind, Stop
from wireplay.editor.debug import overlay, rows
from wireplay.editor.debug.conditions import ask_for_condition
from wireplay.editor.debug.state import Debugging
from wireplay.editor.debug.variables import Variables
from wireplay.editor.graph.panels import DeclarationsPanel
from wireplay.editor.panels.game import GamePanel
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.rendering.view import View

_STEPS: dict[StepKind, tuple[str, str]] = {
    "over": (icons.ICON_FA_ARROW_RIGHT, "F10"),
    "into": (icons.ICON_FA_ARROW_TURN_DOWN, "F11"),
    "out": (icons.ICON_FA_ARROW_TURN_UP, "Shift+F11"),
}
_HEADINGS = {"breakpoint": "Stopped at a breakpoint", "step": "Stepped", "error": "Run-time error"}


class DebuggerPanel(Panel):
    title = "Debugger"
    icon = icons.ICON_FA_BUG
    area = "right"

    def __init__(self, editor: Editor, game: GamePanel) -> None:
        super().__init__(editor)
        self._game, self._debugging = game, editor.service(Debugging)
        self._debugging.on_finding = self._come_to_front
        self._variables = Variables(self._debugging)
        self._scrolls_to_top = False

    def update(self) -> None:
        editor, wanted = self.editor, self.editor.wanted_in_front
        self._debugging.is_open = self.is_visible or self in wanted
        if self._debugging.is_open and editor.session:
            # Opening a graph brings the Graph panel to the front, which would hide this one.
            wanted[:] = [it for it in wanted if not isinstance(it, DeclarationsPanel)]
        self._debugging.update()

    def draw(self) -> None:
        debugger = self._debugging.debugger
        self._controls(debugger)
        if debugger and not self._game.is_visible:
            self._game_picture(debugger)
        imgui.begin_child("contents")
        if self._scrolls_to_top:
            self._scrolls_to_top = False
            imgui.set_scroll_y(0)
        if debugger is None:
            advice = "Play with F5 to watch a graph run. Select a node and press F9 to stop there."
            widgets.text(advice, theme.FAINT, wrap=True)
        elif debugger.is_busy:
            widgets.text(debugger.task, theme.FAINT, wrap=True)
            imgui.progress_bar(debugger.progress, ImVec2(-1, 6), "")
        else:
            if isinstance(debugger.finding, Stop):
                self._stop(debugger, debugger.finding)
            elif debugger.finding is not None:
                self._write(debugger.finding)
            self._errors(debugger)
            self._variables.draw(debugger)
        self._breakpoints()
        imgui.end_child()

    def _come_to_front(self) -> None:
        debugger = self._debugging.debugger
        finding = debugger and debugger.finding
        # While stepping, it stays on the variables that it was scrolled to.
        self._scrolls_to_top = not (isinstance(finding, Stop) and finding.reason == "step")
        if not self.is_visible:
            self.editor.wanted_in_front.insert(0, self)

    def _controls(self, debugger: Debugger | None) -> None:
        editor, debugging, session = self.editor, self._debugging, self.editor.session
        is_ready = debugger is not None and not debugger.is_busy
        icon, name = icons.ICON_FA_PAUSE, "Pause the game"
        if session is None or session.is_paused:
            icon, name = icons.ICON_FA_PLAY, "Continue"
        if widgets.icon_button(icon, name, "F6", enabled=is_ready, color=theme.GOOD):
            editor.later(self._game.toggle_pause)
        for kind, (icon, keys) in _STEPS.items():
            imgui.same_line(0, 2)
            if widgets.icon_button(icon, f"Step {kind}", keys, enabled=is_ready, color="#8fb8ff"):
                editor.later(partial(debugging.step, kind))
        imgui.same_line(imgui.get_window_width() - 76)
        name = "Replay to here, to fill in the pins"
        if widgets.icon_button(icons.ICON_FA_FILL_DRIP, name, enabled=is_ready):
            debugging.go_back(lambda it: it.go_to(it.timeline.frame, afresh=True))
        imgui.same_line(0, 2)
        icon, is_on = icons.ICON_FA_CIRCLE_EXCLAMATION, debugging.stops_on_errors
        if widgets.icon_button(icon, "Stop at run-time errors", is_on=is_on):
            debugging.stops_on_errors = not is_on

    def _game_picture(self, debugger: Debugger) -> None:
        """A graph's tab hides the game's, so the game plays here meanwhile."""
        game, (width, height) = self._game, debugger.timeline.scene.services[View].size
        room = imgui.get_content_region_avail()
        size = ImVec2(0, max(40, min(room.x * height / width, room.y * 0.27)))
        if imgui.begin_child("game", size, 0, widgets.NO_SCROLLING):
            game.is_visible, game.is_focused = True, imgui.is_window_focused()
            game.draw(has_badges=False)
            widgets.tooltip("" if game.is_focused else "Click here to give the game input")
        imgui.end_child()

    def _stop(self, debugger: Debugger, stop: Stop) -> None:
        debugging = self._debugging
        color = theme.ERROR if stop.reason == "error" else overlay.STOPPED
        rows.card(_HEADINGS[stop.reason], stop.frame, [stop.message], color)
        widgets.heading("Call stack")
        for number, call in enumerate(stop.calls[: rows.MOST]):
            words = debugger.root_name(call.site)
            words += f"  ({call.game_object!s})" if call.game_object else ""
            if rows.link(f"call {number}", words, rows.place(call.site), call is debugging.call):
                self.editor.later(partial(debugging.show_call, call))
        rows.more(len(stop.calls))
        if debugging.call and (named := inspection.locals_of(debugging.call, debugger.runtime)):
            widgets.heading("Locals")
            with rows.table("locals") as is_shown:
                for each in named if is_shown else ():
                    rows.value(each, f"local {each.name}")

    def _write(self, write: Write) -> None:
        change = f"From {write.before} to {write.after}" if write.before else f"To {write.after}"
        verb = "changed" if write.before else "first set"
        lines = [f"{change}, by {write.who}."]
        rows.card(f"{write.subject.name} was {verb}", write.frame, lines, overlay.WRITTEN)
        if imgui.is_item_clicked():
            self.editor.later(partial(self._debugging.show_write, write))

    def _errors(self, debugger: Debugger) -> None:
        if debugger.errors:
            widgets.heading("Errors")
        for number, (site, error) in enumerate(list(debugger.errors.items())[: rows.MOST]):
            if rows.link(
                f"error {number}", error.reason, f"frame {error.frame:,}", color=theme.ERROR
            ):
                self._debugging.go_back(partial(Debugger.go_to_error, site=site))

    def _breakpoints(self) -> None:
        editor, debugging, breakpoints = self.editor, self._debugging, self.editor.breakpoints
        if breakpoints.all:
            widgets.heading("Breakpoints")
        for number, each in enumerate(list(breakpoints.all)):
            imgui.push_id(number)
            is_changed, each.is_enabled = imgui.checkbox("##enabled", each.is_enabled)
            if is_changed:
                breakpoints.changed()
            imgui.same_line()
            place, name = debugging.place_of(each), each.file.rpartition("/")[2]
            words = f"{name}:{place.line}" if place else f"{name}: its node is gone"
            words += f"  if {each.condition}" if each.condition else ""
            width = imgui.get_content_region_avail().x - 68
            imgui.align_text_to_frame_padding()
            if rows.link(f"breakpoint {number}", words, "", width=width) and place:
                editor.later(partial(debugging.show_place, each.file, place))
            imgui.same_line(0, 4)
            if widgets.icon_button(icons.ICON_FA_PEN, "Edit the condition", color=theme.FAINT):
                ask_for_condition(editor, each)
            imgui.same_line(0, 0)
            if widgets.icon_button(icons.ICON_FA_XMARK, "Remove the breakpoint", color=theme.FAINT):
                breakpoints.remove(each)
            imgui.pop_id()
