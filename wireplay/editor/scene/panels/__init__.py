"""The hierarchy, the viewport and the inspector. They draw, and leave editing to the commands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay.editor.scene.panels.hierarchy import Hierarchy
from wireplay.editor.scene.panels.inspector import Inspector
from wireplay.editor.scene.panels.viewport import Viewport

if TYPE_CHECKING:
    from wireplay.editor.state.editor import Editor


def install(editor: Editor) -> None:
    editor.scene_panel = viewport = Viewport(editor)
    for panel in (Hierarchy(editor, viewport.frame_selection), viewport, Inspector(editor)):
        editor.add(panel)
