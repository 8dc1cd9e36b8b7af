"""Making a signal wire. Text has no jumps, so a second wire into a node restructures the graph."""

from __future__ import annotations

from contextlib import suppress

from wireplay_graphs.checking.unit import Switch
from wireplay_graphs.editing import accepting, collapsing, signals, snippets, structure, wiring
from wireplay_graphs.editing.draft import Draft
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import Output, Slot, title
from wireplay_graphs.model import BODY, ELSE, THEN, Kind, Model, Node, Source

Block = tuple[int, str]  # its owner, and the branch's key


def connect_signal(graph: EditableGraph, output: Output, target: int) -> str:
    """Leads a signal output to a node, and keeps what was on the output as loose.

    If a wire leads to the node already, the two join. Gives what to tell the user about that.
    """
    with graph.atomic():
        with graph.editing(output[0], target) as draft:
            target = signals.signalled(graph, target)
            notice = _in_one_step(graph, draft, output, target)
        return _share_tail(graph, output, target) if notice is None else notice


def why_not_connect_signal(graph: EditableGraph, output: Output, target: int) -> Refusal | None:
    """What `connect_signal` would raise."""
    try:
        with graph.trying(output[0], target) as draft:
            notice = _in_one_step(graph, draft, output, signals.signalled(graph, target))
        if notice is None:
            with graph.atomic(keep=False):
                connect_signal(graph, output, target)
    except Refusal as refusal:
        return refusal
    return None


def _in_one_step(graph: EditableGraph, draft: Draft, output: Output, target: int) -> str | None:
    """None if the two wires need a func. The output then has its slot, and nothing on it."""
    model, name = draft.model, title(draft.model, target)
    slot = signals.slot_after(graph, draft, output)
    displaced = signals.tail_from(model, slot)
    if _seen(model, displaced)[:1] == [target]:
        return ""
    tail = signals.tail_from(model, draft.slot(target))
    if output[0] in structure.subtree(model, *tail):
        names = f"{name} already leads to {title(model, output[0])}"
        raise Refusal(f"that would make a cycle: {names}; use a loop node to repeat")
    before = _wire_into(model, target)
    ours, theirs = (structure.loose_around(model, each)[-1:] for each in (output[0], target))
    if before is None or target in structure.subtree(model, *displaced):
        signals.move_tail(graph, draft, output, target)
        return ""
    if ours and ours != theirs:
        return _put_before(graph, draft, output, target, ours[0])
    if ours != theirs:
        signals.move_tail(graph, draft, output, target)
        return f"No signal reached {title(model, before)}, so its wire to {name} was cut."
    signals.loosen_from(draft, slot)
    if _comes_next(graph, slot, target):
        return f"This branch goes on to {name} by way of `afterwards`."
    if (meeting := _meeting_point(graph, slot, draft.slot(target))) is not None:
        draft.detach(*tail)
        draft.insert(draft.slot(meeting, 1), tail)
        return f"The branches meet again: {name} now follows `afterwards`."
    return None


def _seen(model: Model, chain: list[int]) -> list[int]:
    return [each for each in chain if model[each].kind not in structure.UNSEEN]


def _wire_into(model: Model, statement: int) -> int | None:
    """The node whose signal wire is drawn into this one."""
    before = model.signal_into(statement)
    while before and before[1] == THEN and model[before[0]].kind in structure.UNSEEN:
        before = model.signal_into(before[0])
    return before[0] if before and model[before[0]].kind is not Kind.LOOSE else None


def _put_before(graph: EditableGraph, draft: Draft, output: Output, target: int, loose: int) -> str:
    """A loose chain that is wired to a node is meant to run on the way to it."""
    model, place = draft.model, draft.slot(target)
    tail = signals.tail_from(model, place)
    if loose in structure.subtree(model, *tail):
        raise Refusal(f"that would make a cycle through {title(model, target)}")
    signals.loosen_from(draft, signals.slot_after(graph, draft, output))
    chain = signals.tail_from(model, Slot(loose, BODY, 0))
    draft.detach(*chain)
    draft.insert(draft.slot(target), chain)
    draft.detach(*tail)
    draft.insert(signals.slot_after(graph, draft, output), tail)
    return f"{title(model, output[0])} now stands on the way to {title(model, target)}."


def _picks_one_branch(graph: EditableGraph, node_id: int) -> bool:
    is_switch = isinstance(graph.unit.meanings.get(node_id), Switch)
    return is_switch or graph.model[node_id].kind is Kind.IF


def _comes_next(graph: EditableGraph, end: Slot, target: int) -> bool:
    """Whether the signal gets from the end of a branch to the target without a wire."""
    model, owner = graph.model, end.owner
    while _picks_one_branch(graph, owner) and (slot := structure.slot_of(model, owner)):
        if following := _seen(model, signals.tail_from(model, slot))[1:]:
            return following[0] == target
        owner = slot.owner
    return False


def _meeting_point(graph: EditableGraph, one: Slot, other: Slot) -> int | None:
    """The `if` that the signal can leave only through the ends of these two blocks."""
    model, wanted = graph.model, {one[:2], other[:2]}

    def ways_out(node_id: int) -> set[Block]:
        branches = model[node_id].branches
        has_else = any(ELSE in (each.key, each.label) for each in branches)
        found: set[Block] = set() if has_else else {(node_id, ELSE)}
        for block in ((node_id, each.key) for each in branches):
            last = _seen(model, structure.block(model, *block))[-1:]
            if block not in wanted and last and _picks_one_branch(graph, last[0]):
                found |= ways_out(last[0])
            elif block in wanted or not last or model[last[0]].kind not in structure.ENDINGS:
                found.add(block)
        return found

    owners = [one.owner, *(slot.owner for slot in structure.slots_around(model, one.owner)[::-1])]
    branching = (each for each in owners if _picks_one_branch(graph, each))
    return next((each for each in branching if ways_out(each) == wanted), None)


def _share_tail(graph: EditableGraph, output: Output, target: int) -> str:
    """Both wires lead to a call of a new func, or else each to a copy of the tail."""
    graph.require(output[0], target)
    model, name = graph.model, title(graph.model, target)
    slot = structure.slot_of(model, target)
    assert slot is not None
    tail = signals.tail_from(model, slot)
    jump = _jump_past(graph, output, slot, tail)
    notice = f"Both wires lead to {name}, which stands in each place."
    if _seen(model, tail) != [target] or not _is_only_a_jump_or_call(graph, target):
        notice = f"{name} and what follows were copied, as they cannot go into a func."
        with suppress(Refusal):
            wanted = model[target].name if model[target].kind is Kind.CALL else "steps"
            func_name = snippets.fresh_name(graph, f"shared_{wanted}")
            func = collapsing.collapse(graph, _seen(model, tail), func_name)
            calls = (it for it in model.dag if it != func and model[it].name == func_name)
            call = structure.statement_of(model, next(calls))
            slot = structure.slot_of(model, call) or slot
            tail = signals.tail_from(model, slot)
            notice = f"Both wires lead to {name}, so from there on it is the func `{func_name}`."
    for each in structure.subtree(model, *tail):
        declared = accepting.declaration_at(graph.unit, each)
        if declared and declared.uses_instance and declared.is_action:
            raise Refusal(
                f"{name} and what follows cannot go into a func, "
                f"and a copy of {title(model, each)} would keep a count of its own"
            )
    with graph.editing() as draft:
        lacking = _copy_to(graph, draft, output, tail, jump)
    return notice + "".join(f" The new wire has no `{each}` to give it." for each in lacking)


def _is_only_a_jump_or_call(graph: EditableGraph, node_id: int) -> bool:
    """Such a statement gains nothing from a func of its own."""
    node, applied = graph.model[node_id], accepting.applied_at(graph.unit, node_id)
    calls_func = bool(applied and getattr(applied.target, "kind", None) is Kind.FUNC)
    return node.kind in structure.ENDINGS or calls_func


def _jump_past(graph: EditableGraph, output: Output, slot: Slot, tail: list[int]) -> Kind | None:
    """The jump that must end a copy of the tail, if the signal would go on to the original."""
    model = graph.model
    around = structure.slots_around(model, output[0])
    depth = next((at for at, each in enumerate(around) if each[:2] == slot[:2]), None)
    if depth is None or model[_seen(model, tail)[-1]].kind in structure.ENDINGS:
        return None
    between = [each.owner for each in around[depth + 1 :]]
    if output[1] != THEN:
        between.append(output[0])
    kind = model[slot.owner].kind
    if kind in (Kind.ON, Kind.FUNC) and not any(model[it].kind is Kind.FORK for it in between):
        return Kind.RETURN
    if kind in (Kind.WHILE, Kind.FOR) and all(_picks_one_branch(graph, it) for it in between):
        return Kind.CONTINUE
    name = title(model, _seen(model, tail)[0])
    raise Refusal(f"the signal reaches {name} afterwards anyway, so it would run twice")


def _is_assigned(graph: EditableGraph, local: Source, tail: list[int]) -> bool:
    reads = structure.local_reads(graph.model, structure.subtree(graph.model, *tail))
    return any(read == local and wiring.is_place(graph, at) for at, read in reads)


def _copy_to(
    graph: EditableGraph, draft: Draft, output: Output, tail: list[int], jump: Kind | None
) -> list[str]:
    """Gives the names of the locals that the copy cannot reach. Their pins are left empty."""
    model, slot = draft.model, signals.slot_after(graph, draft, output)
    chain = structure.block(model, slot.owner, slot.key)[: slot.position]
    in_sight = structure.locals_after(model, (chain[-1], THEN) if chain else slot[:2])
    originals = [*structure.shared_inputs(model, tail), *tail]
    copies = draft.adopt(model, originals)
    own, lacking = set(copies.values()), []
    for at, local in structure.local_reads(model, copies.values()):
        if local.node not in own:
            other: Source | None = in_sight.get(local.output)
            kind = accepting.output_type(graph, local)
            draft.take(at)
            if other and accepting.fits(accepting.output_type(graph, other), kind):
                draft.fill(at, other)
            elif local in graph.unit.assigned and _is_assigned(graph, local, tail):
                raise Refusal(
                    f"these nodes change `{local.output}`, which the new wire does not have; "
                    "promote it to a variable first"
                )
            else:
                lacking.append(local.output)
    ending = [draft.add(Node(jump))] if jump else []
    draft.insert(slot, [*(copies[each] for each in originals), *ending])
    return list(dict.fromkeys(lacking))
