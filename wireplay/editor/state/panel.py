"""What the window needs of a panel."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from wireplay.editor.state.editor import Editor
    from wireplay_graphs.problems import Problem

Area = Literal["left", "left_below", "center", "right", "below"]


class Panel:
    """A dockable window. An exception from any of its methods is logged, and the editor goes on.

    `key` is the file that it shows, if any: the tab marks unsaved work on it.
    """

    title = ""
    icon = ""
    area: Area = "center"
    padded = True  # false for a picture that fills the panel, which then does not scroll either
    is_closable = False
    key = ""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.is_open = True
        self.is_visible = False  # in the last frame
        self.is_focused = False
        # Called before `draw`, which is skipped if this gives true. The live game's views use it.
        self.stand_in: Callable[[], bool] = lambda: False

    @property
    def name(self) -> str:
        """It never changes, and no other panel has it."""
        return self.title

    def update(self) -> None:
        """Before each frame, outside ImGui's: the place for game code and drawing to textures."""

    def draw(self) -> None:
        """The contents of its window, while that is visible."""

    def edit_commands(self) -> Mapping[str, Callable[[], object]]:
        """The entries of the Edit menu, such as "Copy", that it can do now."""
        return {}

    def reveal(self, problem: Problem) -> None:
        """Shows the node, object or line of a problem in its file."""

    def close(self) -> None:
        """Frees what it holds."""


class FilePanel(Panel):
    """A tab for one file."""

    is_closable = True

    def __init__(self, editor: Editor, key: str) -> None:
        super().__init__(editor)
        self.key = key
        self.title = key.rpartition("/")[2]

    @property
    def name(self) -> str:
        return f"{type(self).__name__}:{self.key}"
