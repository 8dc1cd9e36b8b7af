"""Everything that can be added to a graph, each as the text that it adds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from wireplay_graphs import types
from wireplay_graphs.checking.roots import STATE_ROOTS
from wireplay_graphs.checking.unit import Root, Unit, UserRecord, Variable
from wireplay_graphs.editing import accepting
from wireplay_graphs.editing.entry import Entry, Shape, component_entry, harmless_value
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.language_entries import (
    declaration_entries,
    flow_entries,
    operator_entries,
)
from wireplay_graphs.model import OF, Kind, Source
from wireplay_graphs.registry import REQUIRED, Declaration, Parameter, Passing
from wireplay_graphs.types import FLOAT, INT, NOTHING, STRING, Type

_EMIT_DOC = "Sends this event to every graph that listens for it, or `to` those of one object."
_SEND = "send broadcast call fire trigger message signal"


def all_entries(
    graph: EditableGraph, root: int | None, in_sight: Mapping[str, Source], operand: Type = INT
) -> Iterator[Entry]:
    """`operand` is the type that operators get their first values in."""
    unit = graph.unit
    for name, local in in_sight.items():
        kind, doc = accepting.output_type(graph, local), "A local of this root."
        yield Entry(f"Get {name}", "locals", doc, name, result=kind, local=local)
        if graph.model[local.node].kind is not Kind.NODE:
            yield from _setters(unit, name, kind, "locals", doc, local=local)
    yield from _members(graph, unit, "")
    for name in graph.workspace.global_names():
        if name not in unit.names and (shared := graph.workspace.find_global(unit, name)):
            yield from _variable(unit, shared, name)
    yield from _events_and_roots(graph)
    yield from flow_entries(graph, root)
    yield from operator_entries(graph, operand)
    yield from declaration_entries(graph)
    for kind in graph.registry.types.values():
        yield from _parts(kind)
    on_what = graph.model[root].name if root and graph.model[root].kind is Kind.ON else ""
    shader = next((it for it in unit.roots if it.node == root and it.is_per_pixel), None)
    for declaration in filter(shader.allows, graph.registry) if shader else graph.registry:
        is_hidden = not declaration.is_member and declaration.name in unit.names
        if not is_hidden and (declaration.only_in in ("", on_what) or not on_what):
            yield from _library(graph, declaration)


def _call(
    unit: Unit, parameters: Sequence[Parameter], *, by_name: bool, first_too: bool = False
) -> tuple[str, tuple[tuple[str, Type], ...]]:
    """The brackets of a new call, and its inputs."""
    written: list[str] = []
    for index, each in enumerate(parameters):
        if each.default is REQUIRED:
            fixed = {Passing.PLACE: "_", Passing.NAMED: "{}"}
            value = fixed.get(each.passing) or harmless_value(unit, each.type)
            value = "1" if (each.name, each.type) == ("seconds", FLOAT) else value
            is_named = (
                index > len(written)
                or (by_name and (index or first_too))
                or "=" in "".join(written)
            )
            written.append(f"{each.name} = {value}" if is_named else value)
    wirable = (it for it in parameters if it.passing not in (Passing.LITERAL, Passing.NAMED))
    return f"({', '.join(written)})", tuple((each.name, each.type) for each in wirable)


def _setters(
    unit: Unit,
    place: str,
    kind: Type,
    category: str,
    doc: str,
    holder: Type | None = None,
    local: Source | None = None,
    shown: str = "",
) -> Iterator[Entry]:
    is_vector = isinstance(kind, types.Record) and len(kind.fields) == 2 and kind.is_vector
    parts = {f".{name}": part for name, part in getattr(kind, "fields", {}).items() if is_vector}
    for suffix, part in {"": kind, **parts}.items():
        inputs: tuple[tuple[str, Type], ...] = (("value", part),)
        if holder is not None and not suffix:
            inputs = ((f"target.{OF}", holder), *inputs)
        text, name = f"{place}{suffix} = {harmless_value(unit, part)}", f"{shown or place}{suffix}"
        yield Entry(f"Set {name}", category, doc, text, Shape.ACTION, inputs, local=local)
        if part in (INT, FLOAT) or (is_vector and not suffix):
            text = f"{place}{suffix} += {1 if part in (INT, FLOAT) else harmless_value(unit, part)}"
            title, words = f"Add to {name}", "increment increase change subtract decrease"
            yield Entry(
                title, category, doc, text, Shape.ACTION, inputs, keywords=words, local=local
            )


def _variable(
    unit: Unit, variable: Variable, name: str, holder: Type | None = None
) -> Iterator[Entry]:
    comments = variable.unit.model[variable.node].comments
    said = " ".join([*comments.above, comments.beside] if comments else []).replace("#", "")
    doc = said.strip() or f"A {variable.kind} of type {variable.type}."
    place, inputs = (f"_.{variable.name}", ((OF, holder),)) if holder else (name, ())
    yield Entry(f"Get {name}", "variables", doc, place, inputs=inputs, result=variable.type)
    if variable.kind is not Kind.CONST:
        yield from _setters(unit, place, variable.type, "variables", doc, holder, shown=name)


def _members(graph: EditableGraph, owner: Unit, prefix: str) -> Iterator[Entry]:
    """What a file declares. `prefix` is "" for this file, else the name of its `use` and a dot."""
    unit = graph.unit
    for short, node_id in owner.names.items():
        member, name = owner.members.get(node_id), prefix + short
        if isinstance(member, Variable):
            is_per_instance = prefix and member.kind in (Kind.PROP, Kind.VAR)
            yield from _variable(
                unit, member, name, owner.instance_type if is_per_instance else None
            )
        elif isinstance(member, Root):
            brackets, inputs = _call(unit, member.parameters, by_name=False)
            text = name + brackets
            if (
                prefix
                and "state" in member.traits
                and any(it.kind is Kind.ON for it in owner.roots)
            ):
                text, inputs = f"_.{short}{brackets}", ((OF, owner.instance_type), *inputs)
            acts = member.traits & {"acts", "waits"} or member.result is NOTHING
            shape = Shape.ACTION if acts else Shape.EXPRESSION
            yield Entry(name, "funcs", "Calls this func.", text, shape, inputs, member.result)
            doc, task = "Runs this func on its own.", graph.registry.task
            yield Entry(f"Start {name}", "funcs", doc, f"start {text}", Shape.ACTION, inputs, task)
        elif isinstance(member, UserRecord):
            brackets, inputs = _call(unit, member.parameters, by_name=True)
            text, doc = name + brackets, "Builds this record."
            yield Entry(f"Make {name}", "records", doc, text, inputs=inputs, result=member.type)
            yield from _parts(member.type)
        elif isinstance(member, types.Enum):
            for choice in member.choices:
                text = f"{name}.{choice}"
                yield Entry(text, "enums", f"A choice of {name}.", text, result=member)
            text, doc = f"choices({name})", f"A list of all the choices of {name}."
            yield Entry(f"All of {name}", "enums", doc, text, result=types.ListOf(member))
            for kind, what in ((INT, "number"), (STRING, "name")):
                text, doc = (
                    f"to_enum({name}, {harmless_value(unit, kind)})",
                    f"The choice with a {what}.",
                )
                inputs = (("value", kind),)
                yield Entry(f"{name} from {kind}", "enums", doc, text, inputs=inputs, result=member)
        elif isinstance(member, Unit) and not prefix:
            yield component_entry(graph, name, member.instance_type)
            yield from _members(graph, member, f"{name}.")
        elif owner.model[node_id].kind is Kind.STATE and not prefix:
            doc = "Ends this run and enters the state."
            yield Entry(
                f"Go to {name}", "states", doc, f"goto {name}", Shape.ACTION, keywords="goto"
            )
            yield Entry(name, "states", "This state, to compare.", name, result=unit.states)
    if not prefix and unit.states.choices:
        doc = "The state that this graph is in."
        yield Entry("current_state", "states", doc, "current_state", result=unit.states)


def _parts(kind: Type) -> Iterator[Entry]:
    for name, part in kind.fields.items() if isinstance(kind, types.Record) else ():
        doc = f"The {name} of a {kind}."
        yield Entry(f"{kind}.{name}", "parts", doc, f"_.{name}", inputs=((OF, kind),), result=part)


def _events_and_roots(graph: EditableGraph) -> Iterator[Entry]:
    unit, workspace = graph.unit, graph.workspace

    def root(name: str, doc: str, parameters: Sequence[Parameter], category: str) -> Entry:
        fields = f"({', '.join(each.name for each in parameters)})" if parameters else ""
        return Entry(f"On {name}", category, doc, f"on {name}{fields} {{\n}}", Shape.DECLARATION)

    for name in dict.fromkeys(workspace.event_names(unit)):
        if event := workspace.find_event(unit, name):
            brackets, inputs = _call(unit, event.parameters, by_name=False)
            text, doc = f"emit {name}{brackets}".removesuffix("()"), _EMIT_DOC
            inputs = (*inputs, ("to", graph.registry.types["object"]))
            yield Entry(f"Emit {name}", "events", doc, text, Shape.ACTION, inputs, keywords=_SEND)
            yield root(name, "When this event is sent.", event.parameters, "events")
    for kind in graph.registry.roots.values():
        yield root(kind.name, kind.doc, kind.parameters, "roots")
    for kind in STATE_ROOTS.values() if unit.states.choices else ():
        yield root(kind.name, kind.doc, (), "states")


def _library(graph: EditableGraph, declaration: Declaration) -> Iterator[Entry]:
    unit, parameters = graph.unit, declaration.parameters
    name = text = declaration.name
    category, doc = declaration.category, declaration.doc
    inputs: tuple[tuple[str, Type], ...] = ()
    holder = None
    if parameters and (declaration.is_member or declaration.is_property):
        holder, parameters = parameters[0].type, parameters[1:]
        owner, shown = "_", holder.name.partition("[")[0]
        if holder.name == "object":
            owner = shown = "self"
        elif isinstance(holder, types.Reference) and holder.name[0].isupper():
            owner = "component" if holder.name == "Component" else f"self.get({holder})"
        name, text, inputs = f"{shown}.{name}", f"{owner}.{name}", ((OF, holder),)
    if declaration.is_property:
        result = declaration.result
        yield Entry(name, category, doc, text, inputs=inputs, result=result, keywords="get")
        if declaration.assign:
            yield from _setters(unit, text, result, category, doc, holder, shown=name)
        return
    brackets, others = _call(unit, parameters, by_name=True, first_too=declaration.is_custom)
    shape = Shape.ACTION if declaration.is_action else Shape.EXPRESSION
    yield Entry(name, category, doc, text + brackets, shape, inputs + others, declaration.result)
