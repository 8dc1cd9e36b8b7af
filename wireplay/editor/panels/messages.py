"""The problems list and the log."""

from __future__ import annotations

from imgui_bundle import ImVec2, imgui

from wireplay.editor.state.editor import Editor
from wireplay.editor.state.log import LogLine
from wireplay.editor.state.panel import Panel
from wireplay.editor.state.problems import ProjectProblems
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.widgets import icons
from wireplay_graphs.problems import Problem

_LONGEST_ROW = 400


class ProblemsPanel(Panel):
    name = "Problems"
    title = name
    icon = icons.ICON_FA_TRIANGLE_EXCLAMATION
    area = "below"

    def update(self) -> None:
        count = len(self.editor.service(ProjectProblems).all)
        self.title = f"Problems ({count})" if count else "Problems"

    def draw(self) -> None:
        problems = self.editor.service(ProjectProblems).all
        if not problems:
            widgets.text(icons.ICON_FA_CIRCLE_CHECK, theme.GOOD)
            imgui.same_line()
            widgets.text("No problems in this project.", theme.FAINT)
        for number in widgets.visible_rows(len(problems)):
            problem = problems[number]
            look = (icons.ICON_FA_CIRCLE_XMARK, theme.ERROR)
            if problem.is_warning:
                look = (icons.ICON_FA_TRIANGLE_EXCLAMATION, theme.WARNING)
            if _row(f"problem {number}", look, problem.message, _place(problem), str(problem)):
                _go_to(self.editor, problem)


class LogPanel(Panel):
    name = "Log"
    title = name
    icon = icons.ICON_FA_TERMINAL
    area = "below"

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._words = ""

    def update(self) -> None:
        errors = self.editor.log.errors
        self.title = f"Log ({errors} error{'s' * (errors > 1)})" if errors else "Log"

    def draw(self) -> None:
        log, words = self.editor.log, self._words.lower()
        lines = [it for it in log.lines if words in it.text.lower()] if words else list(log.lines)
        imgui.begin_child("lines", ImVec2(-156, 0))
        if not log.lines:
            widgets.text("What the game logs, and its errors, appear here.", theme.FAINT)
        for number in widgets.visible_rows(len(lines)):
            self._line(number, lines[number])
        if imgui.get_scroll_y() >= imgui.get_scroll_max_y():
            imgui.set_scroll_here_y(1)
        imgui.end_child()
        imgui.same_line()
        imgui.begin_group()
        self._words = widgets.search_field("search the log", self._words)
        if widgets.icon_button(icons.ICON_FA_COPY, "Copy the log"):
            imgui.set_clipboard_text("\n".join(line.text for line in lines))
        imgui.same_line(0, 2)
        if widgets.icon_button(icons.ICON_FA_TRASH_CAN, "Clear the log"):
            log.clear()
        imgui.end_group()

    def _line(self, number: int, line: LogLine) -> None:
        look = (icons.ICON_FA_ANGLE_RIGHT, theme.FAINT)
        if line.is_error:
            look = (icons.ICON_FA_CIRCLE_XMARK, theme.ERROR)
        notes = [f"{line.count} times"] * (line.count > 1)
        notes += [_place(line.source)] if line.source else []
        message = line.source.message if line.source else line.text
        if _row(f"log {number}", look, message, "   ".join(notes), line.text) and line.source:
            _go_to(self.editor, line.source)


def _go_to(editor: Editor, problem: Problem) -> None:
    editor.later(lambda: editor.open(problem.file, problem))


def _place(problem: Problem) -> str:
    return f"{problem.file}:{problem.place.line}" if problem.place.line else problem.file


def _row(name: str, look: tuple[str, str], message: str, note: str, details: str) -> bool:
    corner, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    clicked = imgui.selectable(f"##{name}", False)[0]
    with theme.font("code"):
        widgets.tooltip(details[:4000])
    canvas, note_x = imgui.get_window_draw_list(), corner.x + width - imgui.calc_text_size(note).x
    canvas.add_text(corner, theme.packed(look[1]), look[0])
    canvas.add_text(ImVec2(note_x, corner.y), theme.packed(theme.FAINT), note)
    shown = widgets.shortened(message.partition("\n")[0][:_LONGEST_ROW], note_x - corner.x - 36)
    canvas.add_text(corner + ImVec2(24, 0), theme.packed(theme.TEXT), shown)
    return clicked
