"""Makes the Hierarchy and the Inspector show the running game during play."""

from __future__ import annotations

from wireplay.editor.live.inspector import LiveInspector
from wireplay.editor.live.state import Live
from wireplay.editor.live.tree import LiveTree
from wireplay.editor.state.editor import Editor


def install(editor: Editor) -> None:
    """After the scene's panels have been added."""
    panels = {panel.name: panel for panel in editor.panels}
    live, tree, inspector = (
        editor.service(Live),
        LiveTree(editor, panels["Inspector"]),
        LiveInspector(editor),
    )

    def draw_tree() -> bool:
        if session := live.draw_switch():
            tree.draw(session.scene)
        return session is not None

    def draw_inspector() -> bool:
        if session := live.session:
            inspector.draw(session)
        return session is not None

    panels["Hierarchy"].stand_in, panels["Inspector"].stand_in = draw_tree, draw_inspector
