"""The Profile panel. It measures only while it is in view."""

from __future__ import annotations

from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from imgui_bundle import ImVec2, imgui

from wireplay.editor.debug.state import Debugging
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_nodes.running.profiling import HostCost, Profile, RootCost

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_REFRESH_SECONDS = 0.5
_PHASES_WIDTH = 250
_TABLE = imgui.TableFlags_.row_bg | imgui.TableFlags_.scroll_y | imgui.TableFlags_.pad_outer_x


class ProfilePanel(Panel):
    title = "Profile"
    icon = icons.ICON_FA_GAUGE_HIGH
    area = "below"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._debugging = editor.service(Debugging)
        self._measured: tuple[Scene, Profile] | None = None
        self._phases: list[tuple[str, float]] = []
        self._roots: list[RootCost] = []
        self._host_calls: list[HostCost] = []
        self._frames, self._first_frame, self._read_at = 0, 0, 0.0

    def update(self) -> None:
        debugger = self._debugging.debugger
        is_running = debugger and not (debugger.is_mid_frame or debugger.is_busy)
        scene = debugger.timeline.scene if debugger and is_running and self.is_visible else None
        if self._measured and self._measured[0] is not scene:
            self.close()
        if scene is None:
            return
        if self._measured is None:
            self._measured, self._first_frame = (scene, Profile(scene)), scene.time.ticks
        if scene.time.ticks > self._first_frame and monotonic() - self._read_at > _REFRESH_SECONDS:
            profile, self._read_at = self._measured[1], monotonic()
            self._phases, self._roots, self._frames = profile.phases, profile.roots, profile.frames
            self._host_calls = profile.host_calls

    def close(self) -> None:
        if self._measured:
            self._measured[1].close()
        self._measured = None

    def draw(self) -> None:
        if not self._frames:
            widgets.text("Play with F5 to see where each frame's time goes.", theme.FAINT)
            return
        imgui.push_style_var(imgui.StyleVar_.cell_padding, ImVec2(6, 1))
        width = min(_PHASES_WIDTH, imgui.get_content_region_avail().x * 0.27)
        if imgui.begin_table("phases", 2, _TABLE, ImVec2(width, 0)):
            _headers(("ms", 46), ("Phase", 0))
            for name, seconds in self._phases:
                if seconds >= 5e-7:
                    _cells(f"{seconds * 1000:.3f}")
                    widgets.text(name)
                    widgets.mark(f"phase {name}")
            imgui.end_table()
        imgui.same_line()
        title = f"Root (average of {self._frames:,} frames)###root"
        if imgui.begin_table("roots", 4, _TABLE, ImVec2(-38, 0)):
            _headers(("ms", 46), ("Runs", 58), ("Tier", 46), (title, 0))
            for cost in self._roots:
                self._root(cost)
            for number, call in enumerate(self._host_calls):
                self._host_call(number, call)
            imgui.end_table()
        imgui.pop_style_var()
        imgui.same_line(0, 6)
        if widgets.icon_button(icons.ICON_FA_ERASER, "Measure afresh"):
            self.editor.later(self.close)

    def _root(self, cost: RootCost) -> None:
        debugger = self._debugging.debugger
        _cells(f"{cost.seconds * 1000:.3f}", f"{cost.runs:.2f}" if cost.runs else "")
        widgets.text(cost.tier, theme.GOOD if cost.tier == "native" else theme.FAINT)
        imgui.table_next_column()
        widgets.text(f"{cost.file}: {cost.root}")
        widgets.mark(f"root {cost.file}: {cost.root}")
        is_traced = debugger is not None and debugger.is_instrumented(cost.file)
        if why := "slower, as it is being debugged" if is_traced else cost.why:
            imgui.same_line()
            widgets.text(f"({why})", theme.WARNING if is_traced else theme.FAINT)

    def _host_call(self, number: int, cost: HostCost) -> None:
        _cells(f"{cost.seconds * 1000:.3f}", f"{cost.calls:.2f}")
        widgets.text("call", theme.WARNING)
        imgui.table_next_column()
        words = str(cost).replace("##", "# #")
        is_clicked = imgui.selectable(f"{words}###call {number}", False)[0]
        widgets.mark(f"call {cost.name} {number}")
        if is_clicked and cost.site:
            self.editor.later(partial(self._debugging.show_site, cost.site))


def _headers(*columns: tuple[str, int]) -> None:
    flags = imgui.TableColumnFlags_
    imgui.table_setup_scroll_freeze(0, 1)
    for name, width in columns:
        imgui.table_setup_column(name, flags.width_fixed if width else flags.width_stretch, width)
    imgui.table_headers_row()


def _cells(*numbers: str) -> None:
    """Begins a row with figures, and goes to the cell after them."""
    imgui.table_next_row()
    for words in numbers:
        imgui.table_next_column()
        spare = imgui.get_content_region_avail().x - imgui.calc_text_size(words).x
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + max(0, spare))
        widgets.text(words)
    imgui.table_next_column()
