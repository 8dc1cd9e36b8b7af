"""Commands that put a value into a new variable."""

from __future__ import annotations

from wireplay_graphs import types
from wireplay_graphs.editing import (
    accepting,
    converting,
    declarations,
    pins,
    snippets,
    structure,
    wiring,
)
from wireplay_graphs.editing.draft import Content, Draft
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.editing.structure import Input, Slot, title
from wireplay_graphs.model import VALUE, Kind, Node, Pin, Source
from wireplay_graphs.picture.expressions import default_text
from wireplay_graphs.picture.formulas import Reading
from wireplay_graphs.problems import Code
from wireplay_graphs.registry import Passing


def promote_pin(graph: EditableGraph, at: Input, name: str, kind: Kind = Kind.VAR) -> int:
    """A new var or prop starts with the value that is typed into a pin. Gives its declaration."""
    with graph.editing(at[0]) as draft:
        model, unit = draft.model, graph.unit
        _require_free(graph, name)
        if model[structure.root_of(model, at[0])].kind not in (Kind.ON, Kind.FUNC, Kind.LOOSE):
            raise Refusal("only a pin of a node can become a variable")
        applied, index = accepting.applied_at(unit, at[0]), accepting.parameter_at(unit, at)
        parameter = applied.parameters[index] if applied and index is not None else None
        if parameter and parameter.passing in (Passing.LITERAL, Passing.NAMED):
            raise Refusal(f"`{parameter.name}` must be written out")
        key = accepting.pin_key(unit, at)
        given = unit.inputs.get(at[0], {}).get(key or "")
        if given and given.source:
            is_typed = given.expression and Reading(unit).fits_in_pin(given.expression)
            if not is_typed:
                raise Refusal("this pin has a wire; promote the output at its other end")
        wanted = accepting.wanted_at(graph, at).type
        if given and wanted in (types.ANY, types.UNKNOWN):
            wanted = given.type
        value = pins.pin_text(graph, (at[0], key)) if key else "_"
        if value == "_" and parameter:
            value = default_text(parameter)
        start = "" if value in ("_", "none", "default") else f" = {value}"
        text = f"{kind} {name}: {snippets.type_text(unit, wanted)}{start}"
        (variable,) = declarations.declare(graph, draft, text)
        at = pins.ensure_pin(graph, draft, at)
        draft.discard(at)
        draft.fill(at, _read(draft, name))
    return variable


def promote_output(graph: EditableGraph, source: Source, name: str) -> int:
    """Sets a new var where a value comes out. Gives the node that sets it."""
    errors = sum(each.code is not Code.EMPTY_PIN for each in graph.unit.errors)
    with graph.atomic():
        with graph.editing(source.node) as draft:
            _require_free(graph, name)
            node = draft.model[source.node]
            if source.output == VALUE and (node.kind not in structure.EXPRESSIONS or node.branches):
                raise Refusal(f"{title(draft.model, source.node)} gives no value")
            setter = _store(graph, draft, source, name, None)[1]
        if sum(each.code is not Code.EMPTY_PIN for each in graph.unit.errors) > errors:
            raise Refusal(f"that would not work here: {graph.unit.errors[-1].message}")
    return setter


def carry_through_variable(graph: EditableGraph, source: Source, at: Input, name: str = "") -> int:
    """Sets a new var where the value comes out, and reads it at the pin. Gives the var."""
    with graph.editing(source.node, at[0]) as draft:
        given, wanted = wiring.fitting_type(graph, source, at), accepting.wanted_at(graph, at)
        name = name or suggested_name(graph, source, "last_")
        at = pins.ensure_pin(graph, draft, at)
        variable = _store(graph, draft, source, name, at)[0]
        draft.clear(at)
        content: Content = _read(draft, name)
        if not wanted.takes(given):
            content = converting.converted(graph, draft, content, given, wanted.type)
        draft.fill(at, content)
    return variable


def suggested_name(graph: EditableGraph, source: Source, prefix: str = "") -> str:
    stem = graph.model[source.node].name if source.output == VALUE else source.output
    return snippets.fresh_name(graph, prefix + (stem if stem.isidentifier() else "value"))


def _require_free(graph: EditableGraph, name: str) -> None:
    snippets.require_name(name)
    if name in snippets.taken_names(graph):
        raise Refusal(f"`{name}` means something else in this graph already")


def _read(draft: Draft, name: str) -> Source:
    return Source(draft.add(Node(Kind.NAME, name)))


def _store(
    graph: EditableGraph, draft: Draft, source: Source, name: str, reader: Input | None
) -> tuple[int, int]:
    """Declares a var and sets it to an output. Gives the declaration and the setter."""
    model = draft.model
    written = snippets.type_text(graph.unit, accepting.output_type(graph, source))
    (variable,) = declarations.declare(graph, draft, f"var {name}: {written}")
    local = wiring.named_output(graph, draft, source)
    if local is None or model[local.node].kind is Kind.NODE:
        slot = draft.slot(structure.statement_of(model, source.node), local is not None)
        beside = structure.consumer(model, source.node) or reader or (source.node, "")
        content = local or wiring.share(graph, draft, source.node, beside)
        slot = slot if local else _slot_after_local(draft, content, slot)
    else:
        content, slot = local, _slot_after_local(draft, local, None)
    setter = draft.add(Node(Kind.ASSIGN, "=", [Pin("target"), Pin("value")]))
    draft.fill((setter, "target"), _read(draft, name))
    draft.fill((setter, "value"), content)
    draft.insert(slot, [setter])
    return variable, setter


def _slot_after_local(draft: Draft, local: Content, otherwise: Slot | None) -> Slot:
    if isinstance(local, Source) and local.output != VALUE:
        node = draft.model[local.node]
        for branch in node.branches:
            if local.output in structure.declared_on(node, branch.key):
                return Slot(local.node, branch.key, 0)
        return draft.slot(local.node, 1)
    assert otherwise is not None
    return otherwise
