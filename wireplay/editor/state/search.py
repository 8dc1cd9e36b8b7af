"""What is being looked for in the project, and what was found."""

from __future__ import annotations

from functools import partial

from wireplay.authoring.references import Reference, find_text, references
from wireplay.authoring.symbols import Symbol
from wireplay.editor.state.editor import Editor
from wireplay.editor.state.panel import Panel
from wireplay.editor.state.problems import ProjectProblems
from wireplay_graphs.problems import Problem

MOST_LINES = 1000

# How a node's title begins, and what a graph's text has instead.
_TITLE_WORDS = {"add to ": "+= ", "set ": "= ", "get ": "", "go to ": "goto "}


def _as_text(title: str) -> str:
    """The words in the text of a node with that title: `Set Label.text` gives `= label text`."""
    title = title.casefold().lstrip()
    for start, written in _TITLE_WORDS.items():
        if title.startswith(start):
            title = written + title.removeprefix(start)
    return title.replace(".", " ")


class Search:
    """A service. It looks for the references of `symbol`, or with none for the words of `query`."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.panel: Panel | None = None
        self.symbol: Symbol | None = None
        self.query = ""
        self.wants_typing = False
        self._found: dict[Symbol | str, list[Reference]] = {}
        self._revision = -1

    def ask(self) -> None:
        self.wants_typing = True
        self._show()

    def look_for(self, symbol: Symbol) -> None:
        self.symbol, self.query = symbol, ""
        self._found.pop(symbol, None)
        self._show()

    @property
    def results(self) -> list[Reference]:
        return self.references(self.symbol or self.query)

    def references(self, wanted: Symbol | str) -> list[Reference]:
        """They follow edits once those pause, as the problems do."""
        editor = self._editor
        if self._revision != editor.revision and editor.service(ProjectProblems).is_current:
            self._revision, self._found = editor.revision, {}
        if wanted not in self._found:
            if isinstance(wanted, str):
                found = find_text(editor.project, wanted, MOST_LINES)
                self._found[wanted] = found or find_text(
                    editor.project, _as_text(wanted), MOST_LINES
                )
            else:
                self._found[wanted] = references(editor.project, wanted)
        return self._found[wanted]

    def go_to(self, found: Reference) -> None:
        place = Problem("", found.file, found.place)
        self._editor.later(partial(self._editor.open, found.file, place))

    def _show(self) -> None:
        if self.panel:
            self._editor.show(self.panel)
