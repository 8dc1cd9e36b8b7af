"""Who sends an event and who hears it, as the Graph panel lists them."""

from __future__ import annotations

from imgui_bundle import imgui

from wireplay.authoring.references import HEARS, SENDS
from wireplay.authoring.symbols import Symbol, symbol_of
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.state.search import Search
from wireplay.editor.ui import theme, widgets
from wireplay_graphs.model import Kind

EVENT_ROLES = {SENDS: "Sent by", HEARS: "Heard by"}

_KINDS = (Kind.EVENT, Kind.EMIT, Kind.ON)


def event_of(document: GraphDocument, node_id: int) -> Symbol | None:
    """The game's own event that a node declares, sends or hears."""
    graph = document.graph
    if node_id not in graph.model.dag or graph.model[node_id].kind not in _KINDS:
        return None
    return symbol_of(graph.workspace, graph.unit, node_id)


def draw_traffic(document: GraphDocument, event: Symbol) -> None:
    search = document.editor.service(Search)
    for role, heading in EVENT_ROLES.items():
        found = [each for each in search.references(event) if each.role == role]
        imgui.separator_text(heading)
        if not found:
            widgets.text(f"Nothing {role} it.", theme.FAINT)
        for row in widgets.visible_rows(len(found)):
            each = found[row]
            clicked = widgets.row(f"{role} {row}", each.file.rpartition("/")[2], each.within)
            widgets.tooltip(f"{each.file}:{each.place.line}\n{each.line.strip()}")
            if clicked:
                search.go_to(each)
