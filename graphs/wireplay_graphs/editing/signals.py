"""Where signal wires lead, and cutting them. `joining` makes them."""

from __future__ import annotations

from wireplay_graphs.editing import accepting, pins, structure
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import Output, Slot, title
from wireplay_graphs.model import BODY, THEN, Kind, Model


def disconnect_signal(graph: EditableGraph, output: Output) -> None:
    """What followed is kept as loose."""
    with graph.editing(output[0]) as draft:
        loosen_from(draft, slot_after(graph, draft, output))


def slot_after(graph: EditableGraph, draft: Draft, output: Output) -> Slot:
    """Where a statement on a signal output stands. Adds a branch that is not in the text yet."""
    model, (node_id, key) = draft.model, output
    node = model[node_id]
    if node.kind in (Kind.ON, Kind.FUNC):
        return Slot(node_id, BODY, 0)
    if key == THEN:
        return draft.slot(signalled(graph, node_id, is_output=True), 1)
    found = (each for each in node.branches if key in (each.key, each.label))
    branch = next(found, None) or pins.new_branch(graph, draft, node_id, key)
    return Slot(node_id, branch.key, 0)


def share_a_root(draft: Draft, one: int, other: int) -> bool:
    """Moves whichever of two nodes is loose to the other's root. Says whether they share one."""
    model = draft.model
    roots = {each: structure.root_of(model, each) for each in (one, other)}
    if roots[one] == roots[other]:
        return True
    ways = [(one, other), (other, one)]
    ways.sort(key=lambda way: model[roots[way[0]]].kind is not Kind.LOOSE)
    for mover, host in ways:
        around = structure.loose_around(model, mover)
        if around and structure.has_body(model[roots[host]]):
            draft.detach(around[0])
            draft.attach_loose(around[0], roots[host])
            if comments := draft.edit(around[0]).comments:
                comments.above = [line for line in comments.above if line]
            return True
    return False


def signalled(graph: EditableGraph, node_id: int, *, is_output: bool = False) -> int:
    """The statement that a box stands for."""
    model, unit = graph.model, graph.unit
    node = model[node_id]
    is_call = node.kind is Kind.CALL and (node_id not in unit.meanings or node.name == "switch")
    acts = is_call or node.kind not in structure.EXPRESSIONS or accepting.is_action(unit, node_id)
    fed = structure.consumer(model, node_id)
    statement = fed[0] if fed else node_id
    kind = model[statement].kind
    is_live = not fed and not structure.loose_around(model, node_id)
    if (
        not (acts or is_live)
        or (fed and kind not in (Kind.LET, Kind.ASSIGN, Kind.RETURN))
        or kind in (*structure.UNSEEN, *structure.DECLARATIONS)
        or (is_output and kind in structure.ENDINGS)
    ):
        raise Refusal(f"{title(model, node_id)} has no signal {'output' if is_output else 'input'}")
    return statement


def tail_from(model: Model, slot: Slot) -> list[int]:
    chain = structure.block(model, slot.owner, slot.key)[slot.position :]
    return [each for each in chain if model[each].kind is not Kind.LOOSE]


def loosen_from(draft: Draft, slot: Slot) -> None:
    tail = tail_from(draft.model, slot)
    if any(draft.model[each].kind is not Kind.NODE for each in tail):
        root = structure.root_of(draft.model, slot.owner)
        draft.detach(*tail)
        draft.loosen(tail, root)


def move_tail(graph: EditableGraph, draft: Draft, output: Output, target: int) -> None:
    """`target` and what follows it move to `output`. What was there is kept as loose."""
    model = draft.model
    moved = tail_from(model, draft.slot(target))
    if structure.loose_around(model, target):
        share_a_root(draft, target, output[0])
    draft.detach(*moved)
    slot = slot_after(graph, draft, output)
    loosen_from(draft, slot)
    draft.insert(slot, moved)
