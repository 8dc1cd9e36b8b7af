"""What menus and keys do to the selection. Each is one undo step, or raises Refusal."""

from __future__ import annotations

from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.linking import address
from wireplay.editor.scene.commands.renaming import rename_declaration
from wireplay_graphs.checking.unit import Applied, Root, VariableUse
from wireplay_graphs.editing import clipboard, collapsing, nodes, wiring
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.picture.parts import Box, Point, around
from wireplay_graphs.problems import Place

# Which way boxes move, and the share of their size that lines up.
ALIGNMENTS = {
    "Left": (0, 0.0),
    "Centre": (0, 0.5),
    "Right": (0, 1.0),
    "Top": (1, 0.0),
    "Middle": (1, 0.5),
    "Bottom": (1, 1.0),
}


def delete(document: GraphDocument) -> None:
    """Deleting a pill that reads a local cuts its wire."""
    ids, pills = document.selected_nodes, {it for it in document.selection if it.is_alias}
    wires = [it for it in document.picture.wires if it.source in pills]
    with document.edit("Delete"):
        for wire in wires:
            if wire.target.node not in ids:
                wiring.disconnect(document.graph, address(wire.input))
        nodes.delete(document.graph, ids)


def copied(document: GraphDocument) -> str:
    if not document.selected_nodes:
        raise Refusal("select some nodes first")
    return clipboard.copy(document.graph, document.selected_nodes)


def paste(document: GraphDocument, text: str, at: Point) -> None:
    with document.edit("Paste", at=at) as edit:
        edit.added = clipboard.paste(document.graph, text, root=document.root_at(at))


def duplicate(document: GraphDocument) -> None:
    bounds = around([box.rect for box in document.selection])
    with document.edit("Duplicate", at=(bounds.x + 24, bounds.y + bounds.height + 16)) as edit:
        edit.added = nodes.duplicate(document.graph, document.selected_nodes)


def collapse(document: GraphDocument, name: str) -> None:
    with document.edit("Collapse into a func"):
        func = collapsing.collapse(document.graph, document.selected_nodes, name.strip())
    document.focus = func


def rename(document: GraphDocument, node_id: int, new: str, part: str = "") -> None:
    project = document.editor.project
    with document.edit(f"Rename to {new}") as edit:
        edit.texts = rename_declaration(project, document.graph, node_id, new.strip(), part)


def align(document: GraphDocument, side: str) -> None:
    axis, share = ALIGNMENTS[side]
    bounds = around([box.rect for box in document.selection])
    line = bounds[axis] + bounds[axis + 2] * share
    for box in document.selection:
        by = round(line - box.rect[axis] - box.rect[axis + 2] * share)
        document.arrangement.move(box, by * (1 - axis), by * axis)
    document.store_layout("Align")


def tidy(document: GraphDocument) -> None:
    """The selection, or else everything, goes back to its automatic place."""
    for box in document.selection or document.picture.boxes:
        document.arrangement.move(box, -box.offset[0], -box.offset[1])
    document.store_layout("Tidy")


def toggle_formula(document: GraphDocument, box: Box) -> None:
    document.arrangement.expanded ^= {box.key}
    document.redraw()
    document.store_layout("Fold formula" if box.is_expanded else "Expand formula")


def toggle_optional_pins(document: GraphDocument, box: Box) -> None:
    if box.folded:
        document.unfolded.add(address(box.folded[0])[0])
    else:
        document.unfolded -= set(box.nodes)
    document.redraw()


def definition(document: GraphDocument, box: Box) -> tuple[str, Place] | None:
    """The file and place of the func that a box calls, or of the variable that it names."""
    for node_id in box.nodes:
        meaning = document.graph.unit.meanings.get(node_id)
        if isinstance(meaning, Applied) and isinstance(meaning.target, Root):
            return meaning.target.unit.key, meaning.target.unit.model[meaning.target.node].place
        if isinstance(meaning, VariableUse):
            unit = meaning.variable.unit
            return unit.key, unit.model[meaning.variable.node].place
    return None
