"""The panels' windows, and where they start out."""

from __future__ import annotations

from collections.abc import Callable

from imgui_bundle import ImVec2, imgui

from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Area, FilePanel, Panel
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.editing.refusal import Refusal

_Flags = imgui.WindowFlags_


def draw_safely(editor: Editor, draw: Callable[[], None]) -> BaseException | None:
    """After an exception, closes whatever `draw` had begun, so that the frame can go on."""
    state = imgui.internal.ErrorRecoveryState()
    imgui.internal.error_recovery_store_state(state)
    try:
        draw()
    except (Exception, SystemExit) as error:
        io = imgui.get_io()
        io.config_error_recovery_enable_assert = False
        imgui.internal.error_recovery_try_to_recover_state(state)
        io.config_error_recovery_enable_assert = True
        if isinstance(error, Refusal):
            editor.say(error.reason, True)
            return None
        editor.report(error)
        return error
    return None


class Docking:
    def __init__(self, editor: Editor, close_tab: Callable[[FilePanel], None]) -> None:
        self._editor = editor
        self._close_tab = close_tab
        self._areas: dict[Area, int] = {}
        self._placed: set[str] = set()

    def reset(self) -> None:
        self._areas.clear()
        self._placed.clear()

    def draw(self) -> None:
        editor, space = self._editor, imgui.get_id("panels")
        if is_new := not self._areas:
            self._split(space)
        imgui.push_style_color(imgui.Col_.border, theme.rgba(theme.DEEP))
        imgui.dock_space_over_viewport(space)
        imgui.pop_style_color()
        front = self._next_in_front()
        for panel in list(editor.panels):
            panel.is_visible = panel.is_focused = False
            if panel.is_open:
                self._window(panel, space, panel is front)
        if is_new:
            firsts = {it.area: it for it in reversed(editor.panels) if it.area != "center"}
            editor.wanted_in_front[:0] = [*firsts.values(), *filter(None, [editor.active])]

    def _next_in_front(self) -> Panel | None:
        editor, wanted = self._editor, self._editor.wanted_in_front
        wanted[:] = [panel for panel in wanted if panel in editor.panels]
        if not wanted or imgui.internal.get_top_most_popup_modal():  # focusing would close it
            return None
        editor.wake()
        # A window must have been docked for a frame before its tab can be picked.
        return wanted.pop(0) if wanted[0].name in self._placed else None

    def _split(self, space: int) -> None:
        builder, size = imgui.internal, imgui.get_main_viewport().size
        builder.dock_builder_remove_node(space)
        builder.dock_builder_add_node(space, builder.DockNodeFlagsPrivate_.dock_space)
        builder.dock_builder_set_node_size(space, size)
        left_width, right_width = max(220, size.x * 0.15), max(290, size.x * 0.19)

        def split(node: int, side: imgui.Dir, share: float) -> tuple[int, int]:
            halves = builder.dock_builder_split_node(node, side, min(share, 0.5))
            return halves.id_at_dir, halves.id_at_opposite_dir

        left, rest = split(space, imgui.Dir.left, left_width / size.x)
        right, rest = split(rest, imgui.Dir.right, right_width / (size.x - left_width))
        below, center = split(rest, imgui.Dir.down, 0.17)
        left_below, left = split(left, imgui.Dir.down, 0.5)
        builder.dock_builder_finish(space)
        self._areas |= {"left": left, "left_below": left_below, "center": center}
        self._areas |= {"right": right, "below": below}
        for panel in self._editor.panels:
            panel.is_open = True

    def _window(self, panel: Panel, space: int, to_front: bool) -> None:
        editor = self._editor
        if panel.name not in self._placed:
            self._placed.add(panel.name)
            middle = imgui.internal.dock_builder_get_central_node(space)
            is_middle = panel.area == "center" and middle is not None
            imgui.set_next_window_dock_id(middle.id_ if is_middle else self._areas[panel.area])
        if to_front:
            imgui.set_next_window_focus()
        flags = _Flags.no_collapse | _Flags.no_focus_on_appearing
        key = editor.scene_key if panel is editor.scene_panel else panel.key
        if editor.documents.is_unsaved(key) or editor.documents.is_unsaved(f"{key}.layout"):
            flags |= _Flags.unsaved_document
        if not panel.padded:
            flags |= widgets.NO_SCROLLING
            imgui.push_style_var(imgui.StyleVar_.window_padding, ImVec2(0, 0))
        icon = panel.icon or widgets.file_look(key)[0]
        label = f"{icon}  {panel.title.replace('##', '# #')}###{panel.name}"
        is_tab = isinstance(panel, FilePanel)
        panel.is_visible, stays = imgui.begin(label, panel.is_closable or None, flags)
        widgets.mark(f"tab {panel.key if is_tab else panel.name}")
        if not panel.padded:
            imgui.pop_style_var()
        if panel.is_visible:
            self._contents(panel)
        imgui.end()
        if isinstance(panel, FilePanel) and not stays:
            self._close_tab(panel)
        elif panel.is_closable and not stays:
            editor.remove(panel)

    def _contents(self, panel: Panel) -> None:
        panel.is_focused = imgui.is_window_focused(imgui.FocusedFlags_.child_windows)
        if panel.is_focused and panel.area == "center":
            self._editor.active = panel
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        area = (corner.x, corner.y, corner.x + room.x, corner.y + room.y)
        widgets.mark(f"panel {panel.key if isinstance(panel, FilePanel) else panel.name}", area)
        if error := draw_safely(self._editor, lambda: None if panel.stand_in() else panel.draw()):
            widgets.text(f"This panel failed (see the log): {error}", theme.ERROR, wrap=True)
