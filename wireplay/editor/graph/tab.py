"""A graph file's tab: its tool bar, state diagram, canvas and text."""

from __future__ import annotations

from collections.abc import Callable

from imgui_bundle import ImVec2, imgui

from wireplay.editor.graph import arranging, preview
from wireplay.editor.graph.canvas import Canvas
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.palette import Palette
from wireplay.editor.graph.space import Camera
from wireplay.editor.graph.surface import Surface
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import FilePanel
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.code import CodeEditor
from wireplay.editor.ui.widgets import icons
from wireplay_graphs.picture.parts import Box, Rect, grown, overlaps
from wireplay_graphs.problems import Place, Problem


class GraphTab(FilePanel):
    padded = False

    def __init__(self, editor: Editor, key: str) -> None:
        super().__init__(editor, key)
        self.document = GraphDocument(editor, key)
        self.document.follow_files()
        self.canvas = Canvas(self.document)
        self.text = CodeEditor(editor, key)
        self.preview = preview.PreviewPane(editor, key)
        self.shows_text, self.shows_states, self.shows_preview = False, True, True
        self._text_share, self._was_broken = 0.42, False
        self._cursor, self._selection = Place(1, 1), list[Box]()

    def reveal(self, problem: Problem) -> None:
        self.document.follow_files()
        if not self.reveal_place(problem.place) or self.document.locked:
            self.shows_text = True
            self.text.go_to(problem.place)

    def edit_commands(self) -> dict[str, Callable[[], object]]:
        return self.canvas.edit_commands(self.canvas.default_point)

    def reveal_place(self, place: Place) -> bool:
        """Selects the node or declaration at a place in the file. False if there is none."""
        document = self.document
        if box := document.box_at(place):
            document.select([box])
            self.canvas.show(box.rect)
            return True
        model = document.graph.model
        found = [each for each in model.declarations if model[each].place.line == place.line]
        if found:
            self.reveal_declaration(found[0])
        return bool(found)

    def reveal_declaration(self, node_id: int) -> None:
        picture = self.document.picture
        self.document.select_nodes([node_id])
        self.document.focus = node_id
        rects = {it.node: it.extent for it in picture.sections}
        rects |= {it.node: it.rect for it in picture.frames}
        if node_id in rects:
            self.canvas.show_whole(rects[node_id])

    @property
    def _is_an_effect(self) -> bool:
        unit = self.document.graph.unit
        return any(root.is_per_pixel for root in unit.roots) or bool(self.preview.preview.scene)

    def update(self) -> None:
        if self.is_visible and self.shows_preview and self._is_an_effect:
            self.preview.update()

    def close(self) -> None:
        self.preview.close()

    def draw(self) -> None:
        document = self.document
        document.follow_files()
        self.shows_text |= bool(document.locked) and not self._was_broken
        self._was_broken = bool(document.locked)
        corner = imgui.get_cursor_screen_pos()
        imgui.set_cursor_screen_pos(corner + ImVec2(6, 4))
        takes_keys = imgui.is_window_focused() and not imgui.is_any_mouse_down()
        self._tool_bar()
        takes_keys &= not (self.canvas.popups.is_open or self.canvas.finder.has_keys)
        imgui.set_cursor_screen_pos(corner + ImVec2(0, 33))
        room = imgui.get_content_region_avail()
        if self.shows_preview and self._is_an_effect:
            self.preview.draw()
            imgui.same_line(0, 0)
            room = imgui.get_content_region_avail()
        width = round(room.x * (1 - self._text_share)) if self.shows_text else room.x
        imgui.begin_group()
        if self.shows_states and document.diagram.states:
            self._states(width)
        imgui.begin_child("picture", ImVec2(width, 0), 0, widgets.NO_SCROLLING)
        if takes_keys:
            imgui.set_window_focus()
        self.canvas.draw()
        imgui.end_child()
        imgui.end_group()
        if self.shows_text:
            self._text(room)

    def _tool_bar(self) -> None:
        document, canvas = self.document, self.canvas
        if widgets.icon_button(icons.ICON_FA_PLUS, "Add a node", "Space"):
            canvas.popups.open(Palette(document, canvas.default_point, menus=canvas.menus))
        imgui.same_line(0, 2)
        if widgets.icon_button(icons.ICON_FA_EXPAND, "Frame", "F"):
            canvas.frame()
        imgui.same_line(0, 2)
        if widgets.icon_button(icons.ICON_FA_BROOM, "Tidy up", "L"):
            arranging.tidy(document)
        imgui.same_line(0, 14)
        if widgets.icon_button(icons.ICON_FA_CODE, "Show the text", is_on=self.shows_text):
            self.shows_text, self._selection = not self.shows_text, []
        if self._is_an_effect:
            imgui.same_line(0, 2)
            if widgets.icon_button(icons.ICON_FA_EYE, "Show the effect", is_on=self.shows_preview):
                self.shows_preview = not self.shows_preview
        if document.diagram.states:
            imgui.same_line(0, 2)
            icon = icons.ICON_FA_CIRCLE_NODES
            if widgets.icon_button(icon, "Show the states", is_on=self.shows_states):
                self.shows_states = not self.shows_states
        imgui.same_line(0, 2)
        if widgets.icon_button(
            icons.ICON_FA_MAP, "Show the minimap", is_on=canvas.minimap.is_wanted
        ):
            canvas.minimap.is_wanted = not canvas.minimap.is_wanted
        imgui.same_line(0, 14)
        self._find()
        imgui.same_line(0, 14)
        widgets.text(f"{canvas.camera.zoom:.0%}", theme.FAINT)
        if problems := document.problems:
            first = next((it for it in problems if not it.is_warning), problems[0])
            more = f" (and {len(problems) - 1} more)" if problems[1:] else ""
            imgui.same_line(0, 14)
            line = f"Line {first.place.line}: " if self.shows_text else ""
            words = f"{icons.ICON_FA_CIRCLE_EXCLAMATION}  {line}{first.message}"
            words = widgets.shortened(words + more, imgui.get_content_region_avail().x - 8)
            widgets.text(words, theme.WARNING if first.is_warning else theme.ERROR)
            widgets.mark("first problem")
            if imgui.is_item_clicked():
                self.reveal(first)

    def _find(self) -> None:
        finder, icon = self.canvas.finder, icons.ICON_FA_MAGNIFYING_GLASS
        if widgets.icon_button(icon, "Find", "Ctrl+F", is_on=finder.is_open):
            if finder.is_open:
                finder.is_open = False
            else:
                finder.open()
        if finder.is_open:
            imgui.same_line(0, 4)
            if box := finder.draw():
                self.document.select([box])
                self.canvas.show(box.rect)

    def _states(self, width: float) -> None:
        document = self.document
        diagram, bounds = document.diagram, document.diagram.bounds()
        height = min(bounds.height + 24, imgui.get_content_region_avail().y * 0.34)
        imgui.begin_child("states", ImVec2(width, height), 0, widgets.NO_SCROLLING)
        corner, mouse = imgui.get_cursor_screen_pos(), imgui.get_mouse_pos()
        camera = Camera(screen=Rect(corner.x, corner.y, width, height))
        camera.frame(grown(bounds, -16))
        painter = Surface(camera)
        painter.fill(grown(camera.seen, 8), theme.FIELD)
        painter.diagram(diagram, document.focus)
        pointer = Rect(*camera.to_picture(mouse.x, mouse.y), 0, 0)
        is_click = imgui.invisible_button("##states", ImVec2(max(width, 1), max(height, 1)))
        for state in diagram.states:
            widgets.mark(f"state {state.name}", camera.corners(state.rect))
            if is_click and state.node and overlaps(state.rect, pointer):
                self.reveal_declaration(state.node)
        for each in diagram.transitions if is_click else ():
            if overlaps(Rect(each.label_at[0] - 45, each.label_at[1] - 9, 90, 22), pointer):
                self.reveal_place(document.graph.model[each.gotos[0]].place)
        imgui.end_child()
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() - imgui.get_style().item_spacing.y + 1)

    def _text(self, room: ImVec2) -> None:
        document = self.document
        imgui.same_line(0, 0)
        imgui.invisible_button("##divider", ImVec2(5, max(room.y, 1)))
        if imgui.is_item_hovered() or imgui.is_item_active():
            imgui.set_mouse_cursor(imgui.MouseCursor_.resize_ew)
        if imgui.is_item_active():
            share = self._text_share - imgui.get_io().mouse_delta.x / room.x
            self._text_share = min(0.85, max(0.15, share))
        imgui.same_line(0, 0)
        imgui.begin_child("text pane", ImVec2(0, 0), 0, widgets.NO_SCROLLING)
        is_typing = imgui.is_window_focused(imgui.FocusedFlags_.child_windows)
        if not is_typing and document.selection != self._selection:
            model = document.graph.model
            lines = [model[it].place.line for box in document.selection for it in box.nodes]
            if any(lines):
                self.text.select_lines(min(filter(None, lines)), max(lines))
        self.text.draw(document.problems)
        imgui.end_child()
        if is_typing and self.text.cursor != self._cursor:
            document.follow_files()
            self.reveal_place(self.text.cursor)
        self._cursor, self._selection = self.text.cursor, document.selection
