"""What is wrong anywhere in the project."""

from __future__ import annotations

import time
from itertools import chain

from wireplay.editor.state.editor import Editor
from wireplay.project.inspection import Inspection
from wireplay_graphs.problems import Problem

_QUIET_SECONDS = 0.3


class ProjectProblems:
    """A service. It checks once edits pause, so a large project does not slow typing down."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.all: list[Problem] = []
        self._checked = -1
        self._seen = (editor.revision, 0.0)

    @property
    def errors(self) -> int:
        return sum(not problem.is_warning for problem in self.all)

    @property
    def is_current(self) -> bool:
        return self._checked == self._editor.revision

    def of(self, key: str) -> list[Problem]:
        return [problem for problem in self.all if problem.file == key]

    def check_when_quiet(self) -> None:
        if self._seen[0] != self._editor.revision:
            self._seen = (self._editor.revision, time.monotonic())
        if time.monotonic() - self._seen[1] > _QUIET_SECONDS:
            self.check()

    def check(self) -> None:
        editor, files = self._editor, self._editor.project.files
        if self.is_current:
            return
        self._checked = editor.revision
        keys = None if files.is_project else [files.lone_file, *(it.key for it in editor.tabs)]
        sources = keys and [it for it in keys if it.endswith((".graph", ".scene", ".prefab"))]
        with editor.attempt():
            found = chain(*Inspection(editor.project).by_file(sources).values())
            self.all = sorted(found, key=lambda it: (it.is_warning, it.file, it.place))
        editor.wake()
