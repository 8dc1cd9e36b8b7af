"""Commands for the names of a `for`: `item`, or `i, item`, or `key, value`."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.editing import accepting, snippets, structure
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import Source


def second_output(graph: EditableGraph, node_id: int) -> str:
    """What a second name gives: "index" or "value". "" if the node is no `for`."""
    loop = structure.loop_of(graph.model, node_id)
    if not graph.model[loop].loop_names:
        return ""
    walked = accepting.wanted_at(graph, (loop, "items")).type
    return "value" if isinstance(walked, types.MapOf | types.GridOf) else "index"


def toggle_second_output(graph: EditableGraph, node_id: int) -> None:
    """Adds or removes it. The other output keeps its name, its meaning and its wires."""
    with graph.editing(node_id) as draft:
        if not (output := second_output(graph, node_id)):
            raise Refusal(f"{structure.title(draft.model, node_id)} is not a `for`")
        loop = structure.loop_of(draft.model, node_id)
        node, is_index = draft.edit(loop), output == "index"
        if node.alias:
            gone, kept = node.loop_names[:: 1 if is_index else -1]
            draft.redirect(Source(loop, gone), None)
            node.alias, node.name = "", kept
        elif is_index:
            node.alias = snippets.fresh_name(graph, "i")
        else:
            node.alias, node.name = node.name, snippets.fresh_name(graph, "value")
