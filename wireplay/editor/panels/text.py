"""A tab for any file as text."""

from __future__ import annotations

from imgui_bundle import ImVec2, imgui

from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import FilePanel
from wireplay.editor.state.problems import ProjectProblems
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.code import CodeEditor
from wireplay.editor.ui.widgets import icons
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import Problem


class TextPanel(FilePanel):
    padded = False

    def __init__(self, editor: Editor, key: str) -> None:
        super().__init__(editor, key)
        self._code = CodeEditor(editor, key)

    def reveal(self, problem: Problem) -> None:
        self._code.go_to(problem.place)

    def draw(self) -> None:
        try:
            self.editor.documents.text(self.key)
        except Refusal as refusal:
            widgets.placeholder(icons.ICON_FA_FILE_CIRCLE_XMARK, refusal.reason)
            return
        problems = self.editor.service(ProjectProblems).of(self.key)
        # The message goes below, so that the text does not jump as errors come and go.
        imgui.begin_child("body", ImVec2(0, -self._height_of(problems[0]) if problems else 0))
        self._code.draw(problems)
        imgui.end_child()
        if problems:
            color = theme.WARNING if problems[0].is_warning else theme.ERROR
            imgui.set_cursor_pos_x(10)
            widgets.text(_message(problems[0]), color, wrap=True)
            widgets.mark("error in text")
            if imgui.is_item_clicked():
                self.reveal(problems[0])

    def _height_of(self, problem: Problem) -> float:
        width = imgui.get_content_region_avail().x - 10
        return imgui.calc_text_size(_message(problem), wrap_width=width).y + 12


def _message(problem: Problem) -> str:
    where = f"Line {problem.place.line}: " if problem.place.line else ""
    return f"{icons.ICON_FA_CIRCLE_EXCLAMATION}  {where}{problem.message}"
