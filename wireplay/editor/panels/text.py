"""A tab for any file as text."""

from __future__ import annotations

from wireplay.editor.state.panel import FilePanel
from wireplay.editor.ui.code import CodeEditor


class TextPanel(FilePanel):
    def draw(self) -> None:
        CodeEditor(self.editor, self.key).draw()
