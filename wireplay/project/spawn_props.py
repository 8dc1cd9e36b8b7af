"""Where the `props` of a spawn go: to the graphs or components of the prefab's root."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from wireplay.project.components import field_type
from wireplay.project.templates import EntryError
from wireplay.project.values import ValueReader
from wireplay_engine.files.assets import AssetError
from wireplay_engine.inside.components import info_of, yields_name
from wireplay_engine.world.values import Color
from wireplay_graphs import types
from wireplay_graphs.conversion import checked, is_plainly
from wireplay_graphs.problems import NOWHERE, did_you_mean, it_has
from wireplay_graphs.types import Type
from wireplay_nodes.running.runtime import Runtime

if TYPE_CHECKING:
    from wireplay.project.project import Project
    from wireplay.project.templates import ObjectTemplate
    from wireplay_engine.scene.scene import Scene
    from wireplay_nodes.binding.graph import Graph


class PropTarget(NamedTuple):
    component: int
    graph: Graph | None  # None for a field of the component itself
    type: Type


Assignment = tuple[PropTarget, str, Any]


class SpawnProps:
    """A graph's prop hides a field of its name, and the game's own field a built-in one.

    The fields that widgets have for skins and dragging come last, so `image` goes to a Picture
    and not also to the Button that holds it.
    """

    def __init__(self, project: Project, key: str, root: ObjectTemplate) -> None:
        self._project, self._key = project, key
        props: dict[str, list[PropTarget]] = {}
        own: dict[str, list[PropTarget]] = {}
        built_in: dict[str, list[PropTarget]] = {}
        last: dict[str, list[PropTarget]] = {}
        for number, component in enumerate(root.components):
            for graph in component.graphs:
                for name, kind in graph.props.items():
                    props.setdefault(name, []).append(PropTarget(number, graph, kind))
            is_built_in = component.kind.__module__.startswith("wireplay_")
            for name in info_of(component.kind).defaults:
                target = PropTarget(number, None, field_type(project, component.kind, name))
                yields = yields_name(component.kind, name)
                group = last if yields else built_in if is_built_in else own
                group.setdefault(name, []).append(target)
        self.targets = last | built_in | own | props
        self._declared = list(props | own)

    def unknown(self, name: str) -> str:
        hint = did_you_mean(name, self.targets) or it_has(self._declared)
        return f'"{self._key}" has no prop `{name}`' + hint

    def assignments(self, props: Mapping[str, object], scene: Scene) -> list[Assignment]:
        """Raises AssetError, before anything is built."""
        found = []
        for name, value in props.items():
            if name not in self.targets:
                raise AssetError(self.unknown(name))
            for target in self.targets[name]:
                if is_plainly(target.type, value):
                    found.append((target, name, value))
                    continue
                try:
                    converted = self._converted(target.type, value, scene.services[Runtime])
                    found.append((target, name, converted))
                except (TypeError, ValueError) as error:
                    raise AssetError(f'the prop `{name}` of "{self._key}": {error}') from None
        return found

    def _converted(self, kind: Type, value: object, host: object) -> Any:
        """A map editor has fewer types than a graph."""
        if kind is types.INT and isinstance(value, float) and value.is_integer():
            value = int(value)
        elif isinstance(value, str) and isinstance(kind, types.Record) and kind.python is Color:
            value = Color.parse(value)
        elif isinstance(value, dict) and isinstance(kind, types.Record):
            value = self._parts(kind, value, host)
        elif isinstance(kind, types.Enum) and type(value) is int:
            value = kind.choices[value] if 0 <= value < len(kind.choices) else value
        return checked(kind, value, host)

    def _parts(self, kind: types.Record, members: dict[str, object], host: object) -> list[Any]:
        """Tiled saves only those members of a class that differ from its defaults."""
        for name in members:
            if name not in kind.fields:
                hint = did_you_mean(str(name), kind.fields) or it_has(list(kind.fields))
                raise TypeError(f"`{kind.name}` has no field `{name}`" + hint)
        reader = ValueReader(self._project, self._project.draft(self._key))
        try:
            return [
                self._converted(part, members[name], host)
                if name in members
                else reader.default_of(kind, name, NOWHERE)
                for name, part in kind.fields.items()
            ]
        except EntryError as error:
            raise TypeError(f"{error}, or a default") from None
