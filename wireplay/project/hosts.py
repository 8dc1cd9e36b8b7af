"""Which objects run a graph, and which object or component an expression of it stands for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from wireplay.project.components import root_name
from wireplay.project.project import Project
from wireplay.project.templates import ComponentTemplate, ObjectTemplate, Ref, Template
from wireplay_graphs.checking.unit import Applied, Input, Unit, VariableUse
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.model import OF, Kind
from wireplay_graphs.problems import GraphError
from wireplay_graphs.registry import Declaration
from wireplay_graphs.scenes.document import CallValue, ComponentEntry, LiteralValue, Value
from wireplay_graphs.text.strings import raw_text
from wireplay_graphs.types import Type
from wireplay_nodes.running.references import ComponentType

# An object after its ancestors. The first stands for the top of the file.
Lineage = tuple[ObjectTemplate, ...]


class Host(NamedTuple):
    """An object of a scene or a prefab that runs a graph."""

    file: str
    lineage: Lineage
    graph: str
    root: str  # the root or func that a hook runs; "" for a Script, which runs them all
    props: dict[str, Any]

    @property
    def object(self) -> ObjectTemplate:
        return self.lineage[-1]


def scene_templates(project: Project) -> Iterator[Template]:
    """Of every scene and prefab that can be read."""
    for key in project.files.keys((".scene", ".prefab")):
        with suppress(GraphError):
            yield project.template(key)


def lineages(template: Template) -> list[Lineage]:
    top = ObjectTemplate("", children=template.objects)
    found: list[Lineage] = [(top, each) for each in top.children]
    for lineage in found:  # which grows as it goes
        found += [(*lineage, child) for child in lineage[-1].children]
    return found


def lineage_at(ref: Ref, holder: Lineage) -> Lineage:
    """Where a resolved `ref` leads from the object that holds it."""
    lineage = holder[: len(holder) - ref.ups]
    for index in ref.downs:
        lineage = (*lineage, lineage[-1].children[index])
    return lineage


def hosts_in(project: Project, templates: Iterable[Template]) -> Iterator[Host]:
    """Also of graphs that have errors, though without their props."""
    known: dict[int, list[tuple[str, str, dict[str, Any]]]] = {}  # instances share components
    key_of = cache(project.files.key_of)
    for template in templates:
        for lineage in lineages(template):
            for component in lineage[-1].components:
                if id(component) not in known:
                    known[id(component)] = list(_graphs_of(key_of, component))
                yield from (Host(template.key, lineage, *each) for each in known[id(component)])


def graph_named_by(value: Value) -> tuple[str, str] | None:
    """The path and the func, or "", in the value of a Script's `graph` or of a hook."""
    if isinstance(value, CallValue) and value.name == "graph" and value.items:
        value = value.items[0].value
    if not isinstance(value, LiteralValue) or not isinstance(value.literal.value, str):
        return None
    path, _, func = (target := raw_text(value.literal)).rpartition(":")
    return (path, func) if path.lower().endswith(".graph") else (target, "")


def _graphs_of(
    key_of: Callable[[str, str], str], component: ComponentTemplate
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    slots = {
        each.name: (file, each.value)
        for file, entry in component.origins
        if isinstance(entry, ComponentEntry)
        for each in entry.entries
        if each.name == "graph" or each.name.startswith("on_")
    }
    for name, (file, value) in slots.items():
        if (named := graph_named_by(value)) and named[0].lower().endswith(".graph"):
            with suppress(MissingFile):
                key, hook = key_of(named[0], file), component.hooks.get(name)
                if name == "graph":
                    yield key, "", component.props
                else:
                    yield key, named[1] or root_name(name), hook.arguments if hook else {}


def component_of(owner: ObjectTemplate, kind: Type) -> ComponentTemplate | None:
    """What `get` would find on an object."""
    for each in owner.components:
        if isinstance(kind, ComponentType) and issubclass(each.kind, kind.python):
            return each
        if any(graph.kind == kind for graph in each.graphs):
            return each
    return None


class Way(NamedTuple):
    """To an object: from the graph's own, or from the one that a prop holds."""

    graph: str = ""  # whose prop that is
    prop: str = ""
    steps: tuple[str | None, ...] = ()  # each a child's name, or None for the parent

    def end_from(self, host: Host) -> Lineage | None:
        lineage = host.lineage
        if self.prop:
            ref = host.props.get(self.prop) if self.graph == host.graph else None
            if not isinstance(ref, Ref) or not ref.is_resolved or ref.ups >= len(lineage):
                return None
            lineage = lineage_at(ref, lineage)
        for name in self.steps:
            if name is None and len(lineage) > 2:
                lineage = lineage[:-1]
            elif child := next((it for it in lineage[-1].children if it.name == name), None):
                lineage = (*lineage, child)
            else:
                return None
        return lineage


class Follower:
    """Follows `self`, props, `parent`, `find` and `get` through a graph, as far as files tell."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        targets = (
            inputs["target"].expression
            for node, inputs in unit.inputs.items()
            if unit.model[node].kind is Kind.ASSIGN and "target" in inputs
        )
        uses = (unit.meanings.get(each or 0) for each in targets)
        self._assigned = {each.variable for each in uses if isinstance(each, VariableUse)}

    def object_at(self, given: Input | None, host: Host) -> Lineage | None:
        """The object on a pin, or that of the component on it. None if only a run can tell."""
        way = self.way_to(given)
        return None if way is None else way.end_from(host)

    def way_to(self, given: Input | None, depth: int = 0) -> Way | None:
        unit = self._unit
        if given is None or given.source is None or depth > 20:
            return None
        node_id, inputs = given.source.node, unit.inputs.get(given.source.node, {})
        if given.expression is None:
            is_fixed = unit.model[node_id].kind in (Kind.LET, Kind.NODE)
            is_fixed &= given.source not in unit.assigned
            return self.way_to(inputs.get("value"), depth + 1) if is_fixed else None
        meaning = unit.meanings.get(node_id)
        if isinstance(meaning, VariableUse):
            return self._variable(meaning, depth + 1)
        target = meaning.target if isinstance(meaning, Applied) else None
        if not isinstance(target, Declaration) or target.is_custom:
            return None
        if target.name == "self":
            return Way()
        owner = self.way_to(inputs.get(OF), depth + 1)
        if owner is None or target.name in ("get", "object"):
            return owner
        if target.name == "parent":
            return owner._replace(steps=(*owner.steps, None))
        path = inputs["0"].pin.literal if target.name == "find" and "0" in inputs else None
        return owner._replace(steps=(*owner.steps, *str(path.value).split("/"))) if path else None

    def _variable(self, use: VariableUse, depth: int) -> Way | None:
        variable = use.variable
        if use.receiver or variable in self._assigned or variable.unit is not self._unit:
            return None
        if variable.kind is Kind.VAR:
            return self.way_to(self._unit.inputs.get(variable.node, {}).get("value"), depth)
        return Way(self._unit.key, variable.name) if variable.kind is Kind.PROP else None
