"""File > Export: where to, the progress of `wireplay export`, and how it ended."""

from __future__ import annotations

import os
import re
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from imgui_bundle import ImVec2, imgui

from wireplay.editor.state.desktop import launch, show_in_folder
from wireplay.editor.state.editor import Editor, Question
from wireplay.editor.state.problems import ProjectProblems
from wireplay.editor.ui import theme, widgets
from wireplay.editor.ui.file_browser import ask_for_folder, printable
from wireplay.editor.ui.widgets import icons
from wireplay.exporting.archive import archive_name
from wireplay.exporting.background import BackgroundExport
from wireplay.exporting.destination import program_name, replaceable
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.problems import GraphError

_WIDTH, _MOST_CAUSES = 560, 6
_OF_A_TRACEBACK = re.compile(r"\s|$|Traceback |During handling |The above exception |\[PYI-")
_ABOUT = (
    "It makes a folder that plays on any computer of this kind, with nothing to install. "
    "That takes about a minute."
)


class Exporting:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._folder, self._is_zipped = "", False
        self._export: BackgroundExport | None = None

    def ask(self) -> None:
        editor, problems = self._editor, self._editor.service(ProjectProblems)
        if find_spec("PyInstaller") is None:
            text = 'In your clone of Wireplay, run: pip install -e ".[editor]"'
            editor.ask(Question("Exporting needs PyInstaller", text, {"OK": None}))
            return
        problems.check()
        if errors := [each for each in problems.all if not each.is_warning]:
            answers = {"Show the first": partial(editor.open, errors[0].file, errors[0])}
            items = [f"{each.file}: {each.message}" for each in errors[:4]]
            title, text = "The game has errors", "Mend what Problems lists, and export again."
            editor.ask(
                Question(title, text, {**answers, "Cancel": None}, None, items, width=_WIDTH)
            )
            return
        self._folder = self._folder or printable(self._default_in(editor.project.root / "dist"))
        verb = "Save and export" if editor.documents.unsaved else "Export"
        title, choices = f"Export {editor.project.title}", {verb: self._start, "Cancel": None}
        editor.ask(Question(title, _ABOUT, choices, body=self._folder_field, width=_WIDTH))

    def close(self) -> None:
        if self._export:
            self._export.cancel()

    def _default_in(self, parent: Path) -> Path:
        return parent / program_name(self._editor.project.title)

    @property
    def _path(self) -> Path:
        return self._editor.project.root / os.path.expanduser(self._folder.strip())

    def _folder_field(self) -> bool:
        def choose(parent: Path) -> None:
            self._folder = printable(self._default_in(parent))

        imgui.spacing()
        imgui.align_text_to_frame_padding()
        widgets.text("Folder", theme.LABEL)
        imgui.same_line()
        imgui.set_next_item_width(-92)
        flags = imgui.InputTextFlags_.auto_select_all | imgui.InputTextFlags_.elide_left
        self._folder = imgui.input_text("##Folder", self._folder, flags)[1]
        imgui.same_line()
        if imgui.button("Browse...", ImVec2(-1, 0)):
            ask_for_folder(
                self._editor, "Where to put the game's folder", self._path.parent, choose
            )
        self._is_zipped = imgui.checkbox("Also make a zip file, to upload", self._is_zipped)[1]
        return widgets.is_enter_pressed()

    def _start(self) -> None:
        editor, folder = self._editor, self._path
        try:
            replaceable(folder)
        except (GraphError, OSError):
            raise Refusal("Something else is there. Name a new folder, or an empty one.") from None
        editor.documents.save()
        editor.stop()
        source = editor.project.root / editor.project.files.lone_file
        self._export = export = BackgroundExport(source, folder, editor.wake, self._is_zipped)

        def cancel() -> None:
            export.cancel()
            editor.say("The export was cancelled")

        def progress() -> bool:
            _draw_steps(export)
            if export.is_over:
                editor.questions[:] = [each for each in editor.questions if each is not question]
                self._tell(export)
            return False

        title = f"Exporting {editor.project.title}"
        question = Question(title, "", {"Cancel": cancel}, body=progress, width=_WIDTH)
        editor.ask(question)

    def _tell(self, export: BackgroundExport) -> None:
        editor = self._editor
        if (program := export.program) is None:
            self._tell_of_failure(export.messages)
            return
        for line in export.messages:
            editor.log.write(line)
        answers = {
            "Play it": partial(launch, [str(program)]),
            "Show in folder": partial(show_in_folder, program),
        }
        text = "To share the game, send this whole folder:"
        title, items = "The game is exported", [f"{printable(program.parent)}/"]
        if self._is_zipped:
            name = archive_name(program_name(editor.project.title), editor.project.config.version)
            text = "To share the game, upload this file:"
            items = [printable(program.parent.with_name(name))]
        editor.ask(Question(title, text, {**answers, "Close": None}, None, items, width=_WIDTH))

    def _tell_of_failure(self, messages: list[str]) -> None:
        details = "\n".join(messages)
        self._editor.log.write(f"The export failed.\n{details}", True)
        causes = [line for line in dict.fromkeys(messages) if not _OF_A_TRACEBACK.match(line)]
        advice = "Your project is unchanged. The Log has the details."
        text = "\n".join([*causes[:_MOST_CAUSES], "", advice])
        answers = {"Close": None, "Copy the details": partial(imgui.set_clipboard_text, details)}
        self._editor.ask(Question("The export failed", text, answers, width=_WIDTH))


def _draw_steps(export: BackgroundExport) -> None:
    imgui.push_style_color(imgui.Col_.plot_histogram, theme.rgba(theme.ACCENT))
    imgui.progress_bar((export.step + 0.5) / len(export.steps), ImVec2(-1, 8), "")
    imgui.pop_style_color()
    imgui.spacing()
    for number, words in enumerate(export.steps):
        icon, color = icons.ICON_FA_CIRCLE, theme.HOVER
        if number < export.step:
            icon, color = icons.ICON_FA_CIRCLE_CHECK, theme.GOOD
        elif number == export.step:
            icon, color = icons.ICON_FA_CIRCLE_DOT, theme.ACCENT
        widgets.text(icon, color)
        imgui.same_line()
        widgets.text(words, theme.TEXT if number == export.step else theme.FAINT)
    widgets.mark(f"step {export.steps[export.step]}")
