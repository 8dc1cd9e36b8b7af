"""Bringing files into the project: from a dialog, or dropped on the window."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from wireplay.editing.importing import IMPORTABLE, Import
from wireplay.editor.state.editor import Editor, Question
from wireplay.editor.ui.file_browser import FileBrowser, ask_for_files
from wireplay_graphs.editing.refusal import Refusal

_FRAMES_TO_AIM = 3  # ImGui must have moved its pointer to the drop, and found what lies there

Then = Callable[[list[str]], object]


class Importer:
    """A service. Its `listeners` are given the key of each file that is imported."""

    def __init__(self, editor: Editor) -> None:
        self.listeners: list[Callable[[str], None]] = []
        self._editor = editor
        self._start = Path.home()
        self._dropped: list[Path] = []
        self._frames_left = 0
        self._target: tuple[str | None, Then | None] = (None, None)

    def ask(self, folder: str | None = None, then: Then | None = None) -> None:
        def take(paths: list[Path]) -> None:
            self._start = browser.folder
            self.run(paths, folder, then)

        browser = FileBrowser(self._start, IMPORTABLE, several=True)
        words = "They are copied into the project. You can also drop files on the window."
        ask_for_files(self._editor, "Import files", "Import", browser, take, words)

    def drop(self, paths: list[Path]) -> None:
        self._dropped += paths
        self._frames_left, self._target = _FRAMES_TO_AIM, (None, None)
        self._editor.wake()

    def offer(self, folder: str | None = None, then: Then | None = None) -> None:
        """Says what files that are dropped on the last item should do."""
        if self._dropped and imgui.is_item_hovered():
            self._target = folder, then

    def update(self) -> None:
        if self._dropped:
            self._editor.wake()
            self._frames_left -= 1
            if self._frames_left < 0:
                paths, self._dropped = self._dropped, []
                self._editor.later(partial(self.run, paths, *self._target))

    def run(self, paths: list[Path], folder: str | None = None, then: Then | None = None) -> None:
        """One undo step. Raises Refusal."""
        editor, documents = self._editor, self._editor.documents
        found = Import(editor.project, paths, folder)
        if not found.keys:
            more = f" (and {len(found.left_out) - 1} more)" * (len(found.left_out) > 1)
            raise Refusal(f"Not imported: {''.join(found.left_out[:1])}{more}")
        what = found.keys[0] if len(found.keys) == 1 else f"{len(found.keys)} files"
        documents.change(f"Import {what}", found.contents)
        documents.save(found.contents)
        editor.say(f"Imported {what}" if found.contents else f"The project has {what} already")
        for listener in self.listeners:
            for key in found.keys:
                listener(key)
        if then:
            then(found.keys)
        if found.left_out:
            text = f"Imported {what}, but not these:"
            editor.ask(
                Question("Some files were left out", text, {"OK": None}, items=found.left_out)
            )
