"""Brings a model up to a new text by reading only the declarations that differ."""

from __future__ import annotations

from wireplay_graphs.editing import structure
from wireplay_graphs.editing.matching import counterparts
from wireplay_graphs.editing.rewriting import STAND_IN, Part, move_places, outline
from wireplay_graphs.model import Comments, Model
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.parser import parse_model


def patch(model: Model, text: str) -> bool:
    """Nodes that are still there keep their ids. False if the whole text has to be read."""
    old, new = model.lines, text.split("\n")
    if not model.declarations or "\r" in text or text.startswith("\ufeff"):
        return False
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    spans = outline(model, old).spans
    before = [ids for ids, span in spans.items() if span.stop <= head]
    # Lines above a declaration are its comments, so what is read has to end in unchanged code.
    after = [ids for ids, span in spans.items() if span.start > len(old) - tail]
    after = [ids for ids in after if ids != next(iter(spans)) and ids not in before]
    start = spans[before[-1]].stop if before else 0
    end = spans[after[0]].start if after else len(old)
    added = len(new) - len(old)
    try:
        part = parse_model("\n".join([STAND_IN] * bool(before) + new[start : end + added]))
    except GraphError:
        return False
    first, last = sum(map(len, before)), len(model.declarations) - sum(map(len, after))
    fresh = part.declarations[bool(before) :]
    nodes = list(structure.subtree(part, *fresh))
    if before:
        move_places(part, nodes, start - 1)
    if added:
        move_places(model, list(structure.subtree(model, *model.declarations[last:])), added)
    stale = model.declarations[first:last]
    ids = counterparts(Part(model, stale, Comments()), Part(part, fresh, Comments()))
    model.dag.remove_nodes_from(list(structure.subtree(model, *stale)))
    for node_id in nodes:
        if node_id in ids:
            model.dag.add_node(ids[node_id], node=part[node_id])
        else:
            ids[node_id] = model.add(part[node_id])
    for node in map(part.__getitem__, nodes):
        node.members = [ids[each] for each in node.members]
    for source, target, key, data in part.dag.edges(keys=True, data=True):
        model.dag.add_edge(ids[source], ids[target], key=key, output=data["output"])
    model.declarations[first:last] = [ids[each] for each in fresh]
    above, below = (model if before else part).comments, (model if after else part).comments
    model.dag.graph["comments"] = Comments(above.above, below=below.below)
    model.lines = new
    return True


def _shared(one: list[str], other: list[str]) -> int:
    differing = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))
