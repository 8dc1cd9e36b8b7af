"""Small pieces of graph text: reading what a user typed, and writing types and first values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from wireplay_graphs import types
from wireplay_graphs.checking.unit import Unit, UserRecord
from wireplay_graphs.editing import structure
from wireplay_graphs.editing.draft import Content, Draft
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.refusal import Refusal
from wireplay_graphs.model import BODY, Kind, Model, Source, TypeName
from wireplay_graphs.problems import GraphError
from wireplay_graphs.text.parser import parse_model
from wireplay_graphs.text.strings import literal_of
from wireplay_graphs.types import Type


def parse(text: str) -> Model:
    try:
        return parse_model(text)
    except GraphError as error:
        raise Refusal(error.problems[0].message) from None


def parse_statements(text: str) -> tuple[Model, list[int]]:
    model = parse(f"on start {{\n{text}\n}}")
    if len(model.declarations) != 1:
        raise Refusal("a `}` here closes nothing")
    return model, structure.block(model, model.declarations[0], BODY)


def parse_type(text: str) -> TypeName:
    model = parse(f"var typed: {text}")
    node = model[model.declarations[0]]
    if len(model.dag) != 1 or node.pins or node.type is None:
        raise Refusal(f"`{text}` is not a type")
    return node.type


def require_name(name: str) -> None:
    try:
        model = parse_model(f"var {name}")
    except GraphError:
        model = None
    if name == "_" or model is None or model[model.declarations[0]].name != name:
        rule = "use letters, digits and `_`, begin with a letter, and avoid keywords"
        raise Refusal(f"`{name}` cannot be a name; {rule}")


def expression(draft: Draft, text: str, in_sight: Mapping[str, Source] | None = None) -> Content:
    """Adds the nodes of an expression, and gives what to put on a pin."""
    model, statements = parse_statements(f"let typed = {text.strip() or '_'}")
    if len(statements) != 1:
        raise Refusal("a pin holds one value, not several statements")
    holder = draft.adopt(model, statements, in_sight)[statements[0]]
    content = draft.take((holder, "value"))
    draft.remove(holder)
    return content


def type_text(unit: Unit, kind: Type) -> str:
    """How this file writes a type. Raises Refusal if it is not known."""
    if isinstance(kind, types.ListOf):
        return f"list[{type_text(unit, kind.item)}]"
    if isinstance(kind, types.GridOf):
        return f"grid[{type_text(unit, kind.item)}]"
    if isinstance(kind, types.MapOf):
        return f"map[{type_text(unit, kind.key)}, {type_text(unit, kind.value)}]"
    for name, node_id in unit.names.items():
        used = unit.members.get(node_id)
        if isinstance(used, Unit) and used.instance_type == kind:
            return name
        if isinstance(used, Unit) and kind.name not in unit.names:
            member = used.members.get(used.names.get(kind.name, 0))
            if (member.type if isinstance(member, UserRecord) else member) == kind:
                return f"{name}.{kind.name}"
    if isinstance(kind, types.Enum) and kind.reads_as_string:
        return "string"
    if not kind.name.isidentifier() or kind in (types.NONE, types.ANY, types.NOTHING):
        raise Refusal(f"the type of this value ({kind}) cannot be written down")
    return kind.name


_FIRST_RECORDS = {
    "vec2": "vec2(0, 0)",
    "color": 'color("#ffffff")',
    "curve(text:string)": 'curve("0 0, 1 1")',
}


def first_value(unit: Unit, kind: Type) -> str:
    """The text for a new pin of a type: something harmless, or `_`."""
    if isinstance(kind, types.Scalar | types.Choice):
        return literal_of(kind.lanes[0].zero).spelling
    if kind is types.ANY:
        return '""'
    if isinstance(kind, types.Enum) and kind.choices:
        return f"{'' if kind.reads_as_string else f'{type_text(unit, kind)}.'}{kind.choices[0]}"
    if isinstance(kind, types.Record) and kind.signature in _FIRST_RECORDS:
        return _FIRST_RECORDS[kind.signature]
    return "self" if kind.name == "object" else "_"


def taken_names(graph: EditableGraph) -> set[str]:
    """The names that something new would hide, or be hidden by."""
    model, registry = graph.model, graph.registry
    taken = {*graph.unit.names, *graph.workspace.global_names(), *registry.types}
    taken |= registry.namespaces
    taken.update(each.name for each in registry if each.is_property and not each.parameters)
    for node in map(model.__getitem__, model.dag):
        if node.kind in (Kind.NAME, Kind.LET, Kind.NODE, *structure.DECLARATIONS):
            taken.add(node.name)
        if node.branches or node.kind is Kind.EACH:
            taken.update(structure.declared_by(node))
    return taken


def fresh_name(graph: EditableGraph, wanted: str, also: Iterable[str] = ()) -> str:
    try:
        require_name(wanted)
    except Refusal:
        wanted = "value"
    return structure.unused_name(wanted, taken_names(graph).union(also))
