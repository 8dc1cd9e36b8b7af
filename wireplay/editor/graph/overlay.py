"""How another tool, such as a debugger, shows itself on every canvas."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wireplay.editor.graph.document import GraphDocument
    from wireplay.editor.graph.space import Hit
    from wireplay.editor.graph.surface import Surface
    from wireplay.editor.state.editor import Editor
    from wireplay_graphs.picture.parts import Box, Wire


class Overlay:
    """Node ids belong to `document.graph.model`; other parses agree only on `Node.place`."""

    def paint(
        self, document: GraphDocument, painter: Surface, boxes: list[Box], wires: list[Wire]
    ) -> None:
        """Over the boxes and wires that are in view."""

    def tooltip(self, document: GraphDocument, hit: Hit) -> str:
        """More to say about a box, a port or a wire."""
        return ""

    def menu(self, document: GraphDocument, hit: Hit) -> None:
        """Further ImGui items for its context menu."""


class Overlays(list[Overlay]):
    """`editor.service(Overlays).append(overlay)` installs one."""

    def __init__(self, editor: Editor) -> None:
        super().__init__()
