"""What menus and keys do to the selection. Each is one undo step, or raises Refusal."""

from __future__ import annotations

from wireplay.editing.scenes.renaming import rename_declaration
from wireplay.editor.graph.document import GraphDocument
from wireplay.editor.graph.linking import address
from wireplay_graphs.checking.unit import Applied, Root, VariableUse
from wireplay_graphs.editing import clipboard, collapsing, nodes, promoting, wiring
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import Kind
from wireplay_graphs.picture.parts import Box, Point, Port, around
from wireplay_graphs.problems import Place


def as_name(typed: str) -> str:
    """Other engines allow spaces in a name: `gem taken` gives `gem_taken`."""
    return "_".join(typed.split())


def delete(document: GraphDocument) -> None:
    """Deleting a pill that reads a local cuts its wire."""
    model, pills = document.graph.model, {it for it in document.selection if it.is_alias}
    shown = (each for box in document.selection for each in box.nodes)
    ids = [each for each in shown if model[each].kind is not Kind.LOOSE]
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
        func = collapsing.collapse(document.graph, document.selected_nodes, as_name(name))
    document.focus = func


def rename(document: GraphDocument, node_id: int, new: str, part: str = "") -> None:
    project = document.editor.project
    with document.edit(f"Rename to {new}") as edit:
        edit.texts = rename_declaration(project, document.graph, node_id, as_name(new), part)


def promote(document: GraphDocument, port: Port, is_input: bool, kind: Kind, name: str) -> None:
    with document.edit("Promote to a variable") as edit:
        graph, name = document.graph, as_name(name)
        if is_input:
            promoting.promote_pin(graph, address(port), name, kind)
        else:
            edit.added = [promoting.promote_output(graph, address(port), name)]
    document.focus = graph.unit.names[name]


def toggle_formula(document: GraphDocument, box: Box) -> None:
    if box.is_expanded:
        document.redraw(fold=box)
    else:
        document.redraw(frozenset(box.nodes[:1]))
    document.store_layout("Fold formula" if box.is_expanded else "Expand formula")


def show_as_node(document: GraphDocument, node_id: int) -> None:
    """Takes a value such as `vec2(1, 1)` out of its pin, into a box."""
    document.redraw(frozenset([node_id]))
    document.store_layout("Show as a node")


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
