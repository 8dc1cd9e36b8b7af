"""The running game."""

from __future__ import annotations

from time import perf_counter
from typing import TYPE_CHECKING

from imgui_bundle import ImVec2, imgui

from wireplay.editor.state.editor import Editor, Hardware
from wireplay.editor.state.panel import Panel
from wireplay.editor.state.play import PlaySession
from wireplay.editor.state.problems import ProjectProblems
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_engine.inside.scenes import was_just_replaced
from wireplay_engine.rendering.view import View, letterbox
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError

if TYPE_CHECKING:
    from wireplay.recording.file import Recording
    from wireplay_engine.platform.renderer import RenderTarget


class GamePanel(Panel):
    title = "Game"
    icon = icons.ICON_FA_GAMEPAD
    padded = False

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._target: RenderTarget | None = None
        self._corner, self._size = Vec2(), Vec2(64, 64)  # of the picture
        self._has_input = False
        self._was_running = self._keeps_picture = False
        self._came_from: Panel | None = None

    def play(self, recording: Recording | None = None) -> None:
        """Like the other controls, it is called outside ImGui's frame."""
        editor = self.editor
        try:
            editor.play(recording=recording)
        except GraphError as error:
            editor.service(ProjectProblems).check()
            first = str(error.problems[0]).partition("\n")[0]
            raise Refusal(f"Cannot play: {first}") from None
        if editor.session:
            editor.session.before_tick.append(self._feed)
            editor.say(f"Playing {editor.session.key} (seed {editor.session.seed})")
        if editor.active is not self:
            self._came_from = editor.active
        editor.show(self)

    def toggle_pause(self) -> None:
        if session := self.editor.session:
            session.is_paused = not session.is_paused
            if not (session.is_paused or session.debugger.is_mid_frame or self.is_visible):
                self.editor.show(self)

    def step(self) -> None:
        if self.editor.session:
            self.editor.session.step()

    def stop(self) -> None:
        self.editor.stop()
        self.editor.say("Stopped")
        if self.editor.active is self and self._came_from in self.editor.panels:
            self.editor.show(self._came_from)

    def update(self) -> None:
        if self.editor.hardware and self.editor.session:
            from wireplay_engine.platform.renderer import RenderTarget

            width, height = (round(it * widgets.pixel_density()) for it in self._size)
            self._target = self._target or RenderTarget(width, height)
            if not self.editor.session.debugger.is_mid_frame:  # it could not be drawn again
                self._target.resize(width, height)

    def draw(self, has_badges: bool = True) -> None:
        session = self.editor.session
        if session is None:
            widgets.placeholder(icons.ICON_FA_CIRCLE_PLAY, "Press F5 to play the edited scene.")
            return
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        canvas = imgui.get_window_draw_list()
        canvas.add_rect_filled(corner, corner + room, theme.packed("#08090c"))
        screen = Vec2(*session.scene.services[View].size)
        left, top, width, height = letterbox(screen, (max(1, int(room.x)), max(1, int(room.y))))
        self._corner = Vec2(corner.x + left, corner.y + top)
        self._size = Vec2(max(1, width), max(1, height))
        imgui.set_cursor_screen_pos(ImVec2(*self._corner))
        widgets.picture(self._target, self._size)
        widgets.mark("game picture")
        # A click moves the focus only after this frame.
        is_click = any(map(imgui.is_mouse_clicked, range(3)))
        self._has_input = imgui.is_window_hovered() if is_click else self.is_focused
        if not has_badges:
            return
        if session.debugger.is_busy:
            _badge(corner, f"{icons.ICON_FA_BACKWARD}  Replaying: {session.debugger.progress:.0%}")
        elif session.debugger.is_mid_frame:
            _badge(corner, f"{icons.ICON_FA_BUG}  Stopped in frame {session.scene.time.ticks}")
        elif session.is_paused:
            _badge(corner, f"{icons.ICON_FA_PAUSE}  Paused at frame {session.scene.time.ticks}")
        elif not self.is_focused:
            _badge(corner, f"{icons.ICON_FA_ARROW_POINTER}  Click here to give the game input")

    def run(self, seconds: float) -> None:
        """After ImGui's frame, which decides who gets the input, and before that is painted."""
        session, hardware = self.editor.session, self.editor.hardware
        if session:
            started = perf_counter()
            has_run = session.advance(seconds)
            is_held = session.debugger.is_mid_frame or session.debugger.is_busy
            if has_run and not is_held:
                view = session.scene.services[View]
                view.tick_milliseconds = (perf_counter() - started) * 1000
                view.fps += (1 / max(seconds, 1e-3) - view.fps) * (0.1 if view.fps else 1)
            if has_run:
                self.editor.wake()
            if hardware and is_held:
                hardware.audio.silence()
            elif hardware and not session.is_over:
                self._present(session, hardware)
            if session.is_over:
                self.editor.later(self.stop)
        if hardware:
            hardware.devices.discard()

    def close(self) -> None:
        self.editor.stop()
        if self._target:
            self._target.close()

    def _present(self, session: PlaySession, hardware: Hardware) -> None:
        with session.guarded():
            if not session.is_paused:
                hardware.audio.update(session.scene)
            elif self._was_running:
                hardware.audio.silence()
            self._was_running = not session.is_paused
            # As in a game's own window, a scene is not shown until it has started.
            is_new = not session.is_paused and was_just_replaced(session.scene)
            self._keeps_picture = is_new and not self._keeps_picture
            if self.is_visible and self._target and not self._keeps_picture:
                hardware.renderer.draw(session.scene, self._target, message=session.message)

    def _feed(self, scene: Scene, seconds: float) -> None:
        if (hardware := self.editor.hardware) is None:
            return

        def to_logical(x: float, y: float) -> Vec2:
            point, size = Vec2(*hardware.to_screen(x, y)) - self._corner, scene.services[View].size
            return Vec2(point.x / self._size.x * size[0], point.y / self._size.y * size[1])

        is_focused = self.is_visible and self._has_input
        hardware.devices.feed(scene, focused=is_focused, to_logical=to_logical)


def _badge(corner: ImVec2, words: str) -> None:
    canvas, start = imgui.get_window_draw_list(), corner + ImVec2(10, 10)
    end = start + imgui.calc_text_size(words) + ImVec2(20, 12)
    canvas.add_rect_filled(start, end, theme.packed(theme.RAISED, 0.9), 6)
    canvas.add_text(start + ImVec2(10, 6), theme.packed(theme.TEXT), words)
