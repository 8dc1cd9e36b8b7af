"""Commands for value wires."""

from __future__ import annotations

from collections import deque

from wireplay_graphs import types
from wireplay_graphs.checking.fitting import a, is_value
from wireplay_graphs.editing import (
    accepting,
    converting,
    pins,
    signals,
    snippets,
    structure,
)
from wireplay_graphs.editing.draft import Content, Draft
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import OutOfReach, Refusal
from wireplay_graphs.editing.structure import Input, Slot, title
from wireplay_graphs.model import OF, SIGNAL, THEN, VALUE, Kind, Model, Node, Pin, Source
from wireplay_graphs.picture.formulas import is_component
from wireplay_graphs.registry import REQUIRED, Passing
from wireplay_graphs.types import Type


def connect(
    graph: EditableGraph, source: Source, at: Input, *, keeps_displaced: bool = True
) -> None:
    """An expression that was on the pin is kept as loose. Raises OutOfReach among others."""
    with graph.editing(source.node, at[0]) as draft:
        _connect(graph, draft, source, at, keeps_displaced)


def why_not_connect(graph: EditableGraph, source: Source, at: Input) -> Refusal | None:
    """What `connect` would raise. It prints and checks nothing, so it suits hovering."""
    try:
        with graph.trying(source.node, at[0]) as draft:
            _connect(graph, draft, source, at)
    except Refusal as refusal:
        return refusal
    return None


def disconnect(graph: EditableGraph, at: Input) -> None:
    """The pin goes back to its default, a literal, `self` or `_`. What fed it is kept as loose."""
    with graph.editing(at[0]) as draft:
        unit, at = graph.unit, pins.ensure_pin(graph, draft, at)
        applied, index = accepting.applied_at(unit, at[0]), accepting.parameter_at(unit, at)
        node, kind = draft.model[at[0]], accepting.wanted_at(graph, at).type
        is_last = at[1] in [pin.key for pin in node.arguments[-1:]] or draft.pin(at).label
        parameter = applied.parameters[index] if applied and index is not None else None
        is_optional = parameter is not None and parameter.default is not REQUIRED
        if (is_optional and is_last) or at[1] == pins.OPTIONAL_PINS.get(node.kind):
            draft.remove_pin(at)
            return
        draft.clear(at)
        if at[1] == OF and (kind.name == "object" or is_component(kind)):
            own = snippets.expression(draft, "self")
            this = graph.registry.types["object"]
            is_other = converting.converts(this, kind)
            draft.fill(at, converting.converted(graph, draft, own, this, kind) if is_other else own)
        elif isinstance(kind, types.Scalar) and not is_optional and not is_place(graph, at):
            draft.fill(at, snippets.expression(draft, snippets.first_value(unit, kind)))


def is_place(graph: EditableGraph, at: Input) -> bool:
    """Whether what is on a pin is written to, and not just read."""
    model = graph.model
    while at[1] == OF and model[at[0]].kind is Kind.MEMBER:
        if not isinstance(accepting.wanted_at(graph, at).type, types.Record):
            return False
        if (fed := structure.consumer(model, at[0])) is None:
            return False
        at = fed
    applied, index = accepting.applied_at(graph.unit, at[0]), accepting.parameter_at(graph.unit, at)
    if applied and index is not None:
        return applied.parameters[index].passing is Passing.PLACE
    return model[at[0]].kind is Kind.ASSIGN and at[1] == "target"


def fitting_type(graph: EditableGraph, source: Source, at: Input) -> Type:
    model = graph.model
    given, wanted = accepting.output_type(graph, source), accepting.wanted_at(graph, at)
    if source.output == VALUE:
        node = model[source.node]
        if node.kind not in structure.EXPRESSIONS or node.branches or given is types.NOTHING:
            raise Refusal(f"{title(model, source.node)} gives no value")
    is_converted = converting.converts(given, wanted.type) and not is_place(graph, at)
    if given is not types.UNKNOWN and not wanted.takes(given) and not is_converted:
        name = title(model, at[0])
        if wanted.type is types.UNKNOWN or accepting.fits(given, wanted.type):
            raise Refusal(f"{name} does not take {a(given)} here")
        raise Refusal(f"this pin of {name} needs {a(wanted.type)}, not {a(given)}")
    return given


def _connect(
    graph: EditableGraph, draft: Draft, source: Source, at: Input, keeps_displaced: bool = True
) -> None:
    model, drawn_at = draft.model, at
    at = converting.pin_for(graph, accepting.output_type(graph, source), at)
    given, wanted = fitting_type(graph, source, at), accepting.wanted_at(graph, at)
    if path := _path(model, drawn_at[0], source.node):
        names = [title(model, each) for each in (*path, at[0])]
        names[3:-3] = ["..."] if len(names) > 7 else names[3:-3]
        raise Refusal(f"that would make a cycle: {' -> '.join(names)}")
    writes, replaces_lookup = is_place(graph, at), at != drawn_at
    at = pins.ensure_pin(graph, draft, at)
    if model.sources(at[0]).get(at[1]) == source:
        return
    is_alone = source.output == VALUE and structure.consumer(model, source.node) is None
    if model[source.node].kind is not Kind.NAME or is_alone:
        signals.share_a_root(draft, source.node, at[0])
    if not keeps_displaced:
        draft.discard(at)
    elif replaces_lookup and source.node not in structure.subtree(model, drawn_at[0]):
        pins.release(graph, draft, drawn_at)
        draft.discard(at)
    else:
        pins.release(graph, draft, at)
    content: Content = named_output(graph, draft, source)
    if content is None:
        content = share(graph, draft, source.node, at, as_copy=writes or not is_value(given))
    elif isinstance(content, Source):
        _wake(draft, content.node, at[0])
    if given is types.UNKNOWN or wanted.takes(given):
        draft.fill(at, content)
        suit_other_literals(graph, draft, at, given)
    else:
        draft.fill(at, converting.converted(graph, draft, content, given, wanted.type))


def named_output(graph: EditableGraph, draft: Draft, source: Source) -> Source | None:
    """The local for an output, named now if need be. None for an expression with no name."""
    model, node_id = draft.model, source.node
    if source.output != VALUE:
        is_named = source.output in structure.declared_by(model[node_id])
        return source if is_named else pins.name_carried_value(graph, draft, source)
    fed, acts = structure.consumer(model, node_id), accepting.is_action(graph.unit, node_id)
    if fed and model[fed[0]].kind is (Kind.LET if acts else Kind.NODE):
        return Source(fed[0], model[fed[0]].name)
    if not acts:
        return None
    slot = draft.slot(structure.statement_of(model, node_id))
    return _name(graph, draft, node_id, Kind.LET, slot)


def _name(graph: EditableGraph, draft: Draft, node_id: int, kind: Kind, slot: Slot) -> Source:
    node = draft.edit(node_id)
    stem = {Kind.MEMBER: node.name, Kind.START: "task", Kind.COMPARE: "test"}.get(
        node.kind, "value"
    )
    if node.kind is Kind.CALL:
        stem = f"{node.name}_result"
    name = snippets.fresh_name(graph, stem)
    local = Source(draft.add(Node(kind, name, [Pin("value")])), name)
    if fed := structure.consumer(draft.model, node_id):
        draft.take(fed)
        draft.fill(fed, local)
    else:
        draft.detach(node_id)
        draft.edit(local.node).comments, node.comments = node.comments, None
    draft.insert(slot, [local.node])
    draft.fill((local.node, "value"), Source(node_id))
    return local


def share(
    graph: EditableGraph, draft: Draft, node_id: int, at: Input, as_copy: bool = False
) -> Content:
    """What puts an expression's value on one more pin."""
    model = draft.model
    fed = structure.consumer(model, node_id)
    if fed is None:
        draft.detach(node_id)
        if model[node_id].kind is not Kind.LITERAL:
            return Source(node_id)
        content = draft.take((node_id, "value"))
        draft.remove(node_id)
        return content
    slot = structure.slot_of(model, structure.statement_of(model, node_id))
    in_chain = model.signal_into(structure.statement_of(model, at[0]))
    # A name is as short as a `node` for it would be, and a `node` cannot be assigned.
    is_name = model[node_id].kind is Kind.NAME
    as_copy = as_copy or structure.reads_an_outer_item(model, node_id)
    if slot is None or not in_chain or as_copy or is_name or is_place(graph, fed):
        return Source(draft.adopt(model, [node_id])[node_id])
    if structure.root_of(model, node_id) != structure.root_of(model, at[0]):
        raise OutOfReach("a wire cannot join two roots; carry the value through a variable")
    return _name(graph, draft, node_id, Kind.NODE, slot)


def _wake(draft: Draft, action: int, reader: int) -> None:
    """A loose action whose output is needed goes into the chain just before its reader."""
    model = draft.model
    slot, statement = structure.slot_of(model, action), structure.statement_of(model, reader)
    if slot is None or model[slot.owner].kind is not Kind.LOOSE or model[action].kind != Kind.LET:
        return
    if structure.loose_around(model, reader) or not model.signal_into(statement):
        return
    chain = structure.block(model, slot.owner, slot.key)
    chain = [each for each in chain if model[each].kind is not Kind.LOOSE]
    draft.detach(*chain)
    draft.insert(draft.slot(statement), chain)


def _path(model: Model, start: int, goal: int) -> list[int]:
    """The nodes along the drawn wires from one node to another, or none."""
    came_from: dict[tuple[int, bool], tuple[int, bool] | None] = {(start, False): None}
    queue = deque(came_from)
    while queue:
        node_id, is_passing = step = queue.popleft()
        if node_id == goal and not is_passing:
            path = [step]
            while earlier := came_from[path[-1]]:
                path.append(earlier)
            return [each for each, passed in reversed(path) if not passed]
        is_unseen = model[node_id].kind in structure.UNSEEN
        for _, other, key, data in model.dag.out_edges(node_id, keys=True, data=True):
            if is_unseen and is_passing != (key == SIGNAL and data["output"] == THEN):
                continue
            following = other, key == SIGNAL and model[other].kind in structure.UNSEEN
            if following not in came_from:
                came_from[following] = step
                queue.append(following)
    return []


def suit_other_literals(graph: EditableGraph, draft: Draft, at: Input, given: Type) -> None:
    """A vector wired into `0 + 0` makes the other pin a vector too."""
    unit, node = graph.unit, draft.model[at[0]]
    index = accepting.parameter_at(unit, at)
    forms = accepting.overloads_for(graph, at) if index is not None else []
    form = next((it for it in forms if accepting.fits(given, it.parameters[index or 0].type)), None)
    for key, other in unit.inputs.get(at[0], {}).items():
        if key in (at[1], "condition") or at[1] == "condition" or other.pin.literal is None:
            continue
        wanted = None
        if node.kind is Kind.BINARY and node.name not in ("and", "or"):
            pair = (given, other.type) if key == "b" else (other.type, given)
            wanted = None if accepting.arithmetic_result(node.name, *pair) else given
        elif node.kind in (Kind.COMPARE, Kind.LIST, Kind.CHOOSE):
            is_membership = "in" in node.parts or "not in" in node.parts
            wanted = None if is_membership or accepting.either_fits(given, other.type) else given
        elif form and form is not accepting.declaration_at(unit, at[0]):
            kind = form.parameters[accepting.parameter_at(unit, (at[0], key)) or 0].type
            wanted = None if accepting.fits(other.type, kind) else kind
        if wanted is not None:
            text = "none" if types.admits_none(wanted) else snippets.first_value(unit, wanted)
            draft.take((at[0], key))
            draft.fill((at[0], key), snippets.expression(draft, text))
