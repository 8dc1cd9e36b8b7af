"""Commands that put a loose node into the middle of a wire."""

from __future__ import annotations

from wireplay_graphs.editing import accepting, pins, signals, structure, wiring
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import Input, Output, Slot, title
from wireplay_graphs.model import BODY, VALUE, Kind, Source
from wireplay_graphs.problems import Code


def splice_signal(graph: EditableGraph, node_id: int, output: Output) -> None:
    """A loose action, with the chain that it is part of, runs next after a signal output.

    A lone `if` with nothing on its branches takes what followed onto its first branch.
    """
    with graph.editing(node_id, output[0]) as draft:
        model = draft.model
        statement = signals.signalled(graph, node_id)
        loose = _loose_block(graph, statement)
        if output[0] in structure.subtree(model, loose):
            raise Refusal("a node cannot go into its own wire")
        chain = signals.tail_from(model, Slot(loose, BODY, 0))
        if model[chain[-1]].kind in structure.ENDINGS:
            raise Refusal(f"nothing can follow {title(model, chain[-1])}")
        draft.detach(*chain)
        slot = signals.slot_after(graph, draft, output)
        following, last = signals.tail_from(model, slot), chain[-1]
        draft.insert(slot, chain)
        if (
            following
            and model[last].kind is Kind.IF
            and not structure.inner_statements(model, last)
        ):
            draft.detach(*following)
            draft.insert(Slot(last, model[last].branches[0].key, 0), following)


def splice_value(graph: EditableGraph, inner: Input, at: Input) -> None:
    """What fed the pin `at` feeds the pin `inner` of a loose expression, which then feeds `at`."""
    graph.require(inner[0], at[0])
    model, mismatches = graph.model, _mismatches(graph)
    top = structure.statement_of(model, inner[0])
    source = model.sources(at[0]).get(at[1])
    with graph.atomic():
        with graph.editing() as draft:
            loose = _loose_block(graph, top)
            if source is None or at[0] in structure.subtree(model, loose):
                raise Refusal("there is no wire here for this node to go into")
            is_pure = not accepting.is_action(graph.unit, top)
            if model[top].kind not in structure.EXPRESSIONS or not is_pure:
                raise Refusal(f"{title(model, top)} is an action, so it goes into a white wire")
            given = accepting.output_type(graph, source)
            acts = source.output == VALUE and accepting.is_action(graph.unit, source.node)
            if acts or wiring.is_place(graph, at):
                raise Refusal("nothing can go into this wire")
            if not accepting.wanted_at(graph, inner).takes(given):
                raise Refusal(f"{title(model, top)} does not take what this wire carries")
            inner = pins.ensure_pin(graph, draft, inner)
            pins.release(graph, draft, inner)
            draft.fill(inner, draft.take(at))
            draft.detach(top)
            draft.fill(at, Source(top))
            wiring.suit_other_literals(graph, draft, inner, given)
        if _mismatches(graph) > mismatches:
            raise Refusal(f"what {title(model, top)} gives does not fit the end of this wire")


def _loose_block(graph: EditableGraph, statement: int) -> int:
    slot = structure.slot_of(graph.model, statement)
    if slot is None or graph.model[slot.owner].kind is not Kind.LOOSE:
        raise Refusal(f"{title(graph.model, statement)} is wired already; cut its wires first")
    return slot.owner


def _mismatches(graph: EditableGraph) -> int:
    return sum(each.code in (Code.WRONG_TYPE, Code.UNKNOWN_MEMBER) for each in graph.problems)
