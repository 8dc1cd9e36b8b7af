"""Adds the debugger's panels and its canvas overlay to the editor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wireplay.editor.debug.debugger_panel import DebuggerPanel
from wireplay.editor.debug.overlay import DebugOverlay
from wireplay.editor.debug.profile_panel import ProfilePanel
from wireplay.editor.debug.state import Debugging
from wireplay.editor.debug.timeline_panel import TimelinePanel
from wireplay.editor.graph.overlay import Overlays

if TYPE_CHECKING:
    from wireplay.editor.panels.game import GamePanel
    from wireplay.editor.state.editor import Editor


def install(editor: Editor, game: GamePanel) -> None:
    """After the game's panel has been added: the debugger shows the game when that does not."""
    editor.service(Overlays).append(DebugOverlay(editor.service(Debugging)))
    for panel in (DebuggerPanel(editor, game), TimelinePanel(editor, game), ProfilePanel(editor)):
        editor.add(panel)
