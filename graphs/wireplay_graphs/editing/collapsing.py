"""Turns a selection into a func and a call of it, which behave as the selection did."""

from __future__ import annotations

from collections.abc import Iterable

from wireplay_graphs.editing import accepting, declarations, snippets, structure, wiring
from wireplay_graphs.editing.draft import Content, Draft
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import Slot, title
from wireplay_graphs.model import BODY, OF, VALUE, Branch, Field, Kind, Node, Pin, Source, TypeName
from wireplay_graphs.registry import Effect

_LAZY = (Kind.CHOOSE, Kind.COLLECT)


def collapse(graph: EditableGraph, ids: Iterable[int], name: str = "") -> int:
    """Takes one unbroken chain, with its blocks and inputs, or one expression. Gives the func."""
    chosen = list(ids)
    graph.require(*chosen)
    model, unit = graph.model, graph.unit
    name = name or snippets.fresh_name(graph, "new_func")
    snippets.require_name(name)
    bare = (node for node in map(model.__getitem__, model.dag) if not node.pin(OF))
    if any(node.kind in (Kind.CALL, Kind.NAME) and node.name == name for node in bare):
        raise Refusal(f"`{name}` means something else in this graph already")
    lifted = (
        structure.statement_of(model, it) if accepting.is_action(unit, it) else it for it in chosen
    )
    tops = structure.outermost(model, lifted)
    if any(model[each].kind is not Kind.NODE for each in tops):
        tops = [each for each in tops if model[each].kind is not Kind.NODE]
    else:
        tops = [value for each in tops[-1:] for value in structure.operands(model, each)]
    if any(model[each].kind in (*structure.DECLARATIONS, Kind.LOOSE) for each in tops):
        raise Refusal("a root or a declaration cannot go into a func")
    if len(structure.runs(model, tops)) != 1:
        raise Refusal("select one unbroken chain of nodes, or one expression")
    errors = len(unit.errors)
    with graph.atomic():
        with graph.editing() as draft:
            func = draft.add(Node(Kind.FUNC, name, branches=[Branch(BODY)]))
            if structure.consumer(model, tops[0]):
                _expression(graph, draft, func, tops[0], set(chosen))
            else:
                _chain(graph, draft, func, tops)
            declarations.place(draft, func)
        if len(graph.unit.errors) > errors:
            known = {(each.node, each.code) for each in unit.errors}
            new = [each for each in graph.unit.errors if (each.node, each.code) not in known]
            raise Refusal(f"that would not work in a func: {(new or graph.unit.errors)[0].message}")
    return func


def _type(graph: EditableGraph, source: Source) -> TypeName:
    return snippets.parse_type(snippets.type_text(graph.unit, accepting.output_type(graph, source)))


def _parameter(graph: EditableGraph, draft: Draft, func: int, name: str, value: Source) -> Source:
    fields = draft.edit(func).fields
    fields.append(
        Field(structure.unused_name(name, [it.name for it in fields]), _type(graph, value))
    )
    return Source(func, fields[-1].name)


def _enclose(
    graph: EditableGraph, draft: Draft, func: int, call: int, body: list[int]
) -> dict[Source, Source]:
    """Makes `body` the func's. Gives the parameter for each outside local that it reads."""
    model = draft.model
    # A `node` sees later writes, so the func gets its own.
    shared = structure.shared_inputs(model, body)
    copies = draft.adopt(model, shared)
    body = [*(copies[each] for each in shared), *body]
    inside = dict.fromkeys(structure.subtree(model, *body))
    parameters: dict[Source, Source] = {}
    for at, local in structure.local_reads(model, inside):
        if local.node in inside or local.node == func:
            continue
        if local.node not in copies and local not in parameters:
            parameters[local] = _parameter(graph, draft, func, local.output, local)
            draft.add_pin(call, content=local)
        draft.take(at)
        draft.fill(at, parameters.get(local) or Source(copies[local.node], local.output))
    draft.set_block(func, BODY, body)
    for each in shared:  # one that nothing else reads has moved
        draft.readers_before.pop(each, None)
    for each in reversed(shared):
        if not structure.readers(model, each):
            draft.detach(each)
            draft.remove(*structure.subtree(model, each))
    return parameters


def _expression(graph: EditableGraph, draft: Draft, func: int, top: int, chosen: set[int]) -> None:
    model, fed = draft.model, structure.consumer(draft.model, top)
    assert fed is not None
    if wiring.is_place(graph, fed):
        raise Refusal(f"{title(model, top)} is assigned here, so it cannot go into a func")
    draft.edit(func).results = [Field("", _type(graph, Source(top)))]
    call = draft.add(Node(Kind.CALL, model[func].name))
    tree = list(structure.subtree(model, top))
    # Arguments are worked out first and always, which lazy pins and random draws would notice.
    if not any(_minds_order(graph, each) for each in tree):
        pending = [top]
        for node_id in pending:
            for operand in structure.operands(model, node_id):
                at = structure.consumer(model, operand)
                assert at is not None
                if at[1] == OF or not chosen.isdisjoint(structure.subtree(model, operand)):
                    pending.append(operand)
                    continue
                name = (
                    model[operand].name if model[operand].kind in (Kind.NAME, Kind.MEMBER) else ""
                )
                parameter = _parameter(graph, draft, func, name or "value", Source(operand))
                draft.add_pin(call, content=draft.take(at))
                draft.fill(at, parameter)
    result = draft.add(Node(Kind.RETURN))
    draft.add_pin(result, content=draft.take(fed))
    draft.fill(fed, Source(call))
    _enclose(graph, draft, func, call, [result])


def _minds_order(graph: EditableGraph, node_id: int) -> bool:
    node, applied = graph.model[node_id], accepting.applied_at(graph.unit, node_id)
    is_lazy = node.kind in _LAZY or node.name in ("and", "or") or len(node.parts) > 1
    return is_lazy or bool(applied and getattr(applied.target, "effect", None) is not Effect.PURE)


def _chain(graph: EditableGraph, draft: Draft, func: int, body: list[int]) -> None:
    model = draft.model
    inside = dict.fromkeys(structure.subtree(model, *body))
    _refuse_jumps(graph, inside)
    outside = [(at, it) for at, it in structure.local_reads(model, inside) if it.node not in inside]
    written = [*dict.fromkeys(local for at, local in outside if wiring.is_place(graph, at))]
    written = [local for local in written if model[local.node].kind is not Kind.NODE]
    around = [slot.owner for slot in structure.slots_around(model, body[0])]
    if any(model[each].kind is Kind.FORK for each in around):
        for _, local in outside:
            if local in graph.unit.assigned:
                raise Refusal(f"other branches of the `fork` may see or change `{local.output}`")
    call = draft.add(Node(Kind.CALL, model[func].name))
    slot = draft.slot(body[0])
    draft.detach(*body)
    draft.insert(slot, [call])
    parameters = _enclose(graph, draft, func, call, body)
    inside = dict.fromkeys(structure.subtree(model, func))
    given: list[Source] = []
    for local in (Source(it, name) for it in inside for name in structure.declared_by(model[it])):
        later = [at for at in structure.readers(model, *local) if at[0] not in inside]
        if later and local.node in body and model[local.node].kind is Kind.LET:
            given.append(local)
        elif later:
            raise Refusal(f"{title(model, later[0][0])} reads `{local.output}` from outside")
    if given or written:
        slot = draft.slot(call)
        draft.detach(call)
        _hand_back(graph, draft, func, call, slot, given, {it: parameters[it] for it in written})


def _hand_back(
    graph: EditableGraph,
    draft: Draft,
    func: int,
    call: int,
    slot: Slot,
    given: list[Source],
    written: dict[Source, Source],
) -> None:
    """Returns the locals that are read later, and the outside ones that were assigned."""
    model, outputs = draft.model, [*given, *written]
    inside = set(structure.subtree(model, func))
    results, result = draft.edit(func).results, draft.add(Node(Kind.RETURN))
    statements = []
    whole = Source(call)
    if len(outputs) > 1:
        name = snippets.fresh_name(graph, "result")
        statements.append(_statement(draft, Node(Kind.LET, name), value=whole))
        whole = Source(statements[0], name)
    for local in outputs:
        name = structure.unused_name(local.output, [each.name for each in results])
        results.append(Field(name if len(outputs) > 1 else "", _type(graph, local)))
        value = whole
        if whole.output != VALUE:
            value = Source(_statement(draft, Node(Kind.MEMBER, name), of=whole))
        if local in written:
            statements.append(_statement(draft, Node(Kind.ASSIGN, "="), target=local, value=value))
        else:
            statements.append(_statement(draft, Node(Kind.LET, local.output), value=value))
            for at in structure.readers(model, *local):
                if at[0] not in inside:
                    draft.take(at)
                    draft.fill(at, Source(statements[-1], local.output))
        draft.add_pin(result, content=written.get(local, local))
    draft.set_block(func, BODY, [*structure.block(model, func, BODY), result])
    draft.insert(slot, statements)


def _statement(draft: Draft, node: Node, **contents: Content) -> int:
    node.pins = [Pin(key) for key in contents]
    node_id = draft.add(node)
    for key, content in contents.items():
        draft.fill((node_id, key), content)
    return node_id


def _refuse_jumps(graph: EditableGraph, inside: dict[int, None]) -> None:
    model = graph.model
    for node_id in inside:
        kind = model[node_id].kind
        if kind not in (Kind.RETURN, Kind.BREAK, Kind.CONTINUE):
            continue
        owners = [it.owner for it in structure.slots_around(model, node_id) if it.owner in inside]
        is_held = any(
            model[each].kind in (Kind.WHILE, Kind.FOR, Kind.LOOSE)
            or getattr(accepting.declaration_at(graph.unit, each), "loops", False)
            for each in owners
        )
        if kind is Kind.RETURN or not is_held:
            raise Refusal(f"a `{kind}` leaves the selection, and could not do so from a func")
