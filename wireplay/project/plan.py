"""A template laid out flat, so that building it needs no searching and no checking."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay.project.templates import ComponentTemplate, ObjectTemplate, Ref, Template
from wireplay_engine.inside.components import column_fields_of
from wireplay_engine.networking.networked import Networked
from wireplay_engine.scene.column_component import ColumnField
from wireplay_engine.world.copying import copy_value
from wireplay_nodes.spawning.recipes import Link

if TYPE_CHECKING:
    from wireplay.project.graph_files import GraphFile
    from wireplay.project.spawn_props import SpawnProps
    from wireplay_engine.scene.hooks import Action

_SCALARS = frozenset((bool, int, float, str))
NO_PARENT = -1
NamedValues = tuple[tuple[str, Any], ...]


class ObjectStep(NamedTuple):
    name: str
    parent: int
    active: bool
    position: tuple[float, float] | None
    rotation: float
    scale: tuple[float, float] | None
    tags: tuple[str, ...]
    switches: tuple[str, ...]  # `run_when_paused` and `persistent`, where they are on
    template: ObjectTemplate


@dataclass(slots=True)
class ComponentStep:
    """The `late_` values hold links, lists or maps, so each copy gets its own."""

    owner: int
    template: ComponentTemplate
    lanes: NamedValues = ()
    fields: NamedValues = ()
    props: NamedValues = ()
    actions: tuple[tuple[str, Action], ...] = ()
    late_fields: NamedValues = ()
    late_props: NamedValues = ()
    late_hooks: tuple[tuple[str, GraphFile, str, dict[str, Any]], ...] = ()


class Plan:
    """Objects come parents first, and components in the order of their objects."""

    def __init__(self, template: Template) -> None:
        self.template = template
        self.spawn_props: SpawnProps | None = None  # kept here by the first spawn that has props
        self.objects: list[ObjectStep] = []
        self.components: list[ComponentStep] = []
        self._children: dict[int, list[int]] = {}
        self._first_component: list[int] = []
        stack = [(each, NO_PARENT) for each in reversed(template.objects)]
        while stack:
            each, parent = stack.pop()
            stack += [(child, len(self.objects)) for child in reversed(each.children)]
            self._add_object(each, parent)
        for step in self.components:
            self._sort_values(step)
        sorts = {(step.template.kind, step.template.graph) for step in self.components}
        sent = {kind for kind, _ in sorts if issubclass(kind, Networked)}
        steps = enumerate(self.components if sent else ())
        self.networked = [number for number, step in steps if step.template.kind in sent]
        self.is_multiplayer = any(_hears_of_players(*each) for each in sorts)
        self.late = [
            (number, step)
            for number, step in enumerate(self.components)
            if step.late_fields or step.late_props or step.late_hooks
        ]

    def children_of(self, step: int) -> Sequence[int]:
        return self._children.get(step, ())

    def components_of(self, step: int) -> Sequence[int]:
        first = self._first_component[step]
        return range(first, first + len(self.objects[step].template.components))

    def _add_object(self, template: ObjectTemplate, parent: int) -> None:
        number, get = len(self.objects), template.properties.get
        self._children.setdefault(parent, []).append(number)
        self._first_component.append(len(self.components))
        self.components += [ComponentStep(number, each) for each in template.components]
        self.objects.append(
            ObjectStep(
                template.name,
                parent,
                get("active", True),
                get("position"),
                get("rotation", 0.0),
                get("scale"),
                tuple(dict.fromkeys(get("tags", ()))),
                tuple(name for name in ("run_when_paused", "persistent") if get(name)),
                template,
            )
        )

    def _sort_values(self, step: ComponentStep) -> None:
        template = step.template
        columns: dict[str, ColumnField] = column_fields_of(template.kind)
        for name, value in template.fields.items():
            if not is_constant(value):
                step.late_fields += ((name, self._linked(value, step)),)
            elif name in columns:
                parts = value if columns[name].record else (value,)
                step.lanes += tuple(zip(columns[name].lanes, parts, strict=True))
            else:
                step.fields += ((name, value),)
        for name, value in template.props.items():
            if is_constant(value):
                step.props += ((name, value),)
            else:
                step.late_props += ((name, self._linked(value, step)),)
        for hook, (graph, root, arguments) in template.hooks.items():
            if all(map(is_constant, arguments.values())):
                step.actions += ((hook, graph.action(root, **arguments)),)
            else:
                step.late_hooks += ((hook, graph, root, self._linked(arguments, step)),)

    def _linked(self, value: Any, step: ComponentStep) -> Any:
        return copy_value(value, lambda item: self._link(item, step.owner))

    def _link(self, item: Any, holder: int) -> Any:
        if not isinstance(item, Ref):
            return item
        if not item.is_resolved:
            return None
        for _ in range(item.ups):
            holder = self.objects[holder].parent
        for index in item.downs:
            holder = self._children[holder][index]
        if item.component is None:
            return Link(holder)
        return Link(self._first_component[holder] + item.component, True, item.graph)


def is_constant(value: Any) -> bool:
    if isinstance(value, tuple):
        return _SCALARS.issuperset(map(type, value)) or all(map(is_constant, value))
    return not isinstance(value, (Ref, list, dict))


def _hears_of_players(kind: type, graph: GraphFile | None) -> bool:
    in_graph = graph is not None and any(root.name == "player_joined" for root in graph.roots)
    return in_graph or hasattr(kind, "on_player_joined")
