"""Commands that add, delete and duplicate nodes."""

from __future__ import annotations

from collections.abc import Iterable

from wireplay_graphs.editing import (
    accepting,
    declarations,
    palette,
    signals,
    snippets,
    structure,
    wiring,
)
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.entry import Entry, Shape
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import Input, Output
from wireplay_graphs.model import Kind, Source
from wireplay_graphs.picture.formulas import Formula, Reading


def add(
    graph: EditableGraph,
    entry: Entry,
    *,
    root: int | None = None,
    after: Output | None = None,
    from_output: Source | None = None,
    to_input: Input | None = None,
) -> int:
    """Adds a node in the chain `after` a signal output, wired to a pin, or loose in `root`.

    A new `on` goes into `root` if that is a state. Gives the node's id, or for a literal or a
    local that went onto a pin, that pin's node.
    """
    anchors = [each[0] for each in (after, from_output, to_input, entry.local) if each]
    graph.require(*anchors, *([root] if root else []))
    model = graph.model
    if entry.shape is Shape.DECLARATION:
        in_state = root and model[root].kind is Kind.STATE and entry.text.startswith("on ")
        return declarations.add_declaration(graph, entry.text, root if in_state else None)
    if after and entry.shape is not Shape.ACTION:
        raise Refusal(f"`{entry.title}` has no signal input")
    if anchors:
        root = structure.root_of(model, anchors[0])
    with graph.atomic():
        with graph.editing() as draft:
            part, (statement,) = snippets.parse_statements(entry.text)
            in_sight = {entry.local.output: entry.local} if entry.local else {}
            node_id = draft.adopt(part, [statement], in_sight)[statement]
            if after:
                draft.insert(signals.slot_after(graph, draft, after), [node_id])
            else:
                draft.loosen([node_id], root)
        if from_output:
            _wire_into(graph, entry, node_id, from_output)
        elif to_input:
            wiring.connect(graph, Source(node_id), to_input)
            return node_id if node_id in model.dag else to_input[0]
    return node_id


def _wire_into(graph: EditableGraph, entry: Entry, node_id: int, source: Source) -> None:
    path = palette.input_for(entry, accepting.output_type(graph, source))
    if path is None:
        raise Refusal(f"`{entry.title}` has no pin for this value")
    *way, key = path.split(".")
    for step in way:
        node_id = graph.model.sources(node_id)[step].node
    wiring.connect(graph, source, (node_id, key), keeps_displaced=False)


def delete(graph: EditableGraph, ids: Iterable[int]) -> None:
    """Chains close up, and what fed or hung on only these is kept as loose. A root takes all."""
    chosen = list(ids)
    with graph.editing(*chosen) as draft:
        model, boxes = draft.model, {}
        for node_id in chosen:
            boxes.update(dict.fromkeys(_box(graph, node_id)))
        for node_id in [*boxes, *(it for each in boxes for it in _drawn_inside(graph, each))]:
            if node_id in model.dag:
                _delete(draft, node_id)


def _box(graph: EditableGraph, node_id: int) -> list[int]:
    """The nodes that are drawn as one with this one."""
    model = graph.model
    fed = structure.consumer(model, node_id)
    if fed and model[node_id].kind is Kind.EACH:
        return _box(graph, fed[0])
    holder = fed[0] if fed else node_id
    value = next(iter(structure.operands(model, holder)), None)
    kind = model[holder].kind
    if value and (
        kind is Kind.NODE or (kind is Kind.LET and accepting.is_action(graph.unit, value))
    ):
        return [value, holder]
    return [node_id]


def _drawn_inside(graph: EditableGraph, node_id: int) -> list[int]:
    """What a node's box shows in its title and its pins. Left behind, it would be a new box."""
    model, reading = graph.model, Reading(graph.unit)
    node, found = model[node_id], []
    written = reading.expression(node_id, node.pin("target")) if node.kind is Kind.ASSIGN else None
    getter = node_id if written is None else written
    if reading.is_getter(getter):
        found += Formula(reading, getter, written is not None, has_target=True).nodes
    elif target := reading.target_of(node_id):
        found += target.hidden
    operands = (it for each in (node_id, *found) for it in structure.operands(model, each))
    return [*found, *structure.subtree(model, *filter(reading.fits_in_pin, operands))]


def _delete(draft: Draft, node_id: int) -> None:
    model, node = draft.model, draft.model[node_id]
    if node.kind in (*structure.DECLARATIONS, Kind.LOOSE):
        draft.detach(node_id)
        draft.remove(*structure.subtree(model, node_id))
        return
    loop = structure.loop_of(model, node_id)
    if loop != node_id:
        draft.clear((loop, "items"))
        draft.remove(loop)
    for pin in node.pins:
        draft.clear((node_id, pin.key))
    for branch in node.branches:
        draft.clear_block(node_id, branch.key)
    if fed := structure.consumer(model, node_id):
        draft.take(fed)
    else:
        draft.detach(node_id)
    draft.remove(node_id)


def duplicate(graph: EditableGraph, ids: Iterable[int]) -> list[int]:
    """Loose copies that read the same locals; a declaration's copy gets a new name."""
    chosen = list(ids)
    with graph.editing(*chosen) as draft:
        model = draft.model
        originals = structure.outermost(model, chosen)
        groups = structure.runs(model, originals)
        roots = [structure.root_of(model, group[0]) for group in groups]
        copies = draft.adopt(model, originals)
        for group, root in zip(groups, roots, strict=True):
            first, node = copies[group[0]], model[copies[group[0]]]
            if node.kind is Kind.LOOSE:
                draft.attach_loose(first, None if root == group[0] else root)
            elif node.kind not in structure.DECLARATIONS:
                draft.loosen([copies[each] for each in group], root)
            elif node.kind is Kind.USE:
                raise Refusal("a file needs only one `use` of another")
            else:
                if node.kind is not Kind.ON:
                    node.name = snippets.fresh_name(graph, node.name)
                declarations.place(draft, first, structure.state_of(model, root))
    return [copies[each] for each in originals]
