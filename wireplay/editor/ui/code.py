"""A file's text, editable."""

from __future__ import annotations

from collections.abc import Sequence

from imgui_bundle import ImVec2, imgui

from wireplay.editor.state.editor import Editor
from wireplay.editor.ui import theme
from wireplay_graphs.problems import Place, Problem


class CodeEditor:
    def __init__(self, editor: Editor, key: str) -> None:
        self._editor, self._key = editor, key

    def go_to(self, place: Place) -> None:
        pass

    def draw(self, problems: Sequence[Problem] = ()) -> None:
        documents = self._editor.documents
        with theme.font("code"):
            changed, text = imgui.input_text_multiline(
                "##text", documents.text(self._key), ImVec2(-1, -1)
            )
        if changed:
            documents.change("Type", {self._key: text}, ("type", self._key))
