"""The hierarchy, the viewport and the inspector. They draw, and leave editing to the commands."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay.editor.scene.maps.tileset_tab import TilesetTab
from wireplay.editor.scene.panels.hierarchy import Hierarchy
from wireplay.editor.scene.panels.inspector import Inspector
from wireplay.editor.scene.panels.viewport import Viewport
from wireplay.editor.scene.sheets.tab import SheetTab
from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES

if TYPE_CHECKING:
    from wireplay.editor.state.editor import Editor


def install(editor: Editor) -> None:
    editor.scene_panel = viewport = Viewport(editor)
    for panel in (Hierarchy(editor, viewport.frame_selection), viewport, Inspector(editor)):
        editor.add(panel)
    editor.tab_makers |= dict.fromkeys((".tsx", ".tsj"), TilesetTab)
    editor.tab_makers |= dict.fromkeys(PICTURE_SUFFIXES, SheetTab)
