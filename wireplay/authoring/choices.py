"""What a pin can be set to by picking from a list."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from wireplay.project.clips import clips_of
from wireplay.project.file_kinds import SUFFIXES
from wireplay.project.hosts import (
    Follower,
    Host,
    Lineage,
    component_of,
    hosts_in,
    lineages,
    scene_templates,
)
from wireplay.project.names import FILES, Named, NamePin, name_pin, written_names
from wireplay.project.project import Project
from wireplay.project.templates import ComponentTemplate, Template
from wireplay_engine.files.assets import AssetError
from wireplay_engine.input.bindings import Bindings
from wireplay_engine.input.controls import CONTROLS
from wireplay_engine.rendering.image_sheets import SHEET_SUFFIX, read_sheet
from wireplay_engine.tilemaps.inspection import inspect_map
from wireplay_engine.tilemaps.loading import MapLoader
from wireplay_engine.tilemaps.model import Map
from wireplay_graphs import types
from wireplay_graphs.editing import accepting, snippets
from wireplay_graphs.editing.graph import EditableGraph
from wireplay_graphs.editing.structure import Input
from wireplay_graphs.model import Kind
from wireplay_graphs.picture.formulas import Reading, is_component
from wireplay_graphs.problems import GraphError
from wireplay_graphs.registry import Passing
from wireplay_graphs.text.strings import literal_of


class Choice(NamedTuple):
    label: str
    text: str  # as the graph writes it
    note: str = ""
    type: types.Type | None = None  # if the choices differ in it


class Choices(NamedTuple):
    """With `takes_new`, a name that is not listed is a new one, and no mistake."""

    what: str
    listed: list[Choice]
    takes_new: bool = False


class Chooser:
    """For one state of a project, and one of its graphs as it is being edited."""

    def __init__(self, project: Project, graph: EditableGraph) -> None:
        self._project, self._unit, self._registry = project, graph.unit, graph.registry

    @cached_property
    def _templates(self) -> list[Template]:
        return list(scene_templates(self._project))

    @cached_property
    def hosts(self) -> list[Host]:
        found = hosts_in(self._project, self._templates)
        return [each for each in found if each.graph == self._unit.key]

    def at(self, at: Input, kind: types.Type | None) -> Choices | None:
        """For a pin of this type, or for each item of the list on it. None if it has no list."""
        unit = self._unit
        if pin := name_pin(unit, at):
            return self._names(pin)
        applied, index = accepting.applied_at(unit, at[0]), accepting.parameter_at(unit, at)
        if applied and index is not None and applied.parameters[index].passing is Passing.PLACE:
            return Choices("variable or field", list(self._places()))
        if isinstance(kind, types.Enum):
            prefix = "" if kind.reads_as_string else f"{snippets.type_text(unit, kind)}."
            return Choices(kind.name, [Choice(each, prefix + each) for each in kind.choices])
        if isinstance(kind, types.Choice):
            return Choices("choice", _texts(kind.choices))
        if isinstance(kind, types.Path) and kind.name in SUFFIXES:
            files = self._project.files.keys(SUFFIXES[kind.name])
            return Choices(
                kind.name, _texts(images_in(self._project) if kind.name == "image" else files)
            )
        if isinstance(kind, types.TypeOf) and getattr(applied, "target", None) in self._enum_nodes:
            return Choices("enum", [Choice(each, each) for each in self._enums()])
        if isinstance(kind, types.TypeOf):
            names = (name for name, it in self._registry.types.items() if is_component(it))
            return Choices("component", [Choice(each, each) for each in sorted(names)])
        if kind is not None and (kind.name == "object" or is_component(kind)):
            is_static = unit.model[at[0]].kind in (Kind.PROP, Kind.GLOBAL, Kind.CONST)
            is_target = Reading(unit).is_component_lookup(at[0])
            needed = unit.node_types[at[0]] if is_target else kind
            objects = [] if is_static else list(self._objects(kind, needed))
            return Choices(kind.name, objects if is_target else [*objects, _NONE])
        return None

    @cached_property
    def _enum_nodes(self) -> list[object]:
        return [each for each in self._registry if each.category == "enum"]

    def _enums(self) -> Iterator[str]:
        for unit in dict.fromkeys([self._unit, *self._unit.uses]):
            for member in unit.members.values():
                if isinstance(member, types.Enum):
                    yield snippets.type_text(self._unit, member)

    def _places(self) -> Iterator[Choice]:
        """What can be changed smoothly: variables, and the fields of objects that it knows."""
        kinds = {each.kind for host in self.hosts for each in host.object.components}
        owners = {"object": "self"} | {it.__name__: f"self.get({it.__name__})" for it in kinds}
        variables = (it for it in self._unit.variables if it.kind is not Kind.CONST)
        found = [(each.name, each.name, each.type) for each in variables]
        fields = [each for each in self._registry if each.assign and each.parameters]
        for field in sorted(fields, key=lambda it: (it.category != "object", it.category)):
            if owner := owners.get(name := field.parameters[0].type.name):
                label = f"{'self' if owner == 'self' else name}.{field.name}"
                found.append((label, f"{owner}.{field.name}", field.result))
        for held in (it for it in self._unit.variables if isinstance(it.type, types.Reference)):
            for field in (it for it in fields if it.parameters[0].type == held.type):
                place = f"{held.name}.{field.name}"
                found.append((place, place, field.result))
        for label, text, kind in found:
            if kind is types.FLOAT or (isinstance(kind, types.Record) and kind.is_vector):
                yield Choice(label, text, kind.name, kind)
            if kind.name == "vec2":
                yield from (
                    Choice(f"{label}.{it}", f"{text}.{it}", "float", types.FLOAT) for it in "xy"
                )

    def _objects(self, kind: types.Type, needed: types.Type) -> Iterator[Choice]:
        """Of the scenes' objects, those that have the `needed` component, if that is one."""
        lookup = "" if kind.name == "object" else f".get({snippets.type_text(self._unit, kind)})"
        yield Choice("self", f"self{lookup}", "this object")
        for variable in self._unit.variables:
            if variable.type == kind or variable.type.name == "object":
                text = variable.name + lookup * (variable.type != kind)
                yield Choice(variable.name, text, variable.kind)
        yield Choice("parent", f"self.parent{lookup}", "its parent")
        for path in self._children(host.lineage for host in self.hosts):
            yield Choice(path, f"self.find({literal_of(path).spelling}){lookup}", "a child")
        for name, lineage in self._scene_objects().items():
            if not is_component(needed) or component_of(lineage[-1], needed):
                yield Choice(name, f"find({literal_of(name).spelling}){lookup}", "found by name")

    def _names(self, pin: NamePin) -> Choices:
        named = pin.named
        if named is Named.ACTION:
            actions = Bindings().declared
            with suppress(GraphError):
                own = self._project.config.input
                actions = dict.fromkeys(own, ()) | Bindings(own).declared  # the game's own first
            listed = [_text(name, ", ".join(keys)) for name, keys in actions.items()]
            others = (_text(name, "key or button") for name in CONTROLS if name not in actions)
            return Choices("action or key", [*listed, *others])
        if named in FILES:
            return Choices(named, _texts(self._project.files.keys(SUFFIXES[named])))
        if named is Named.CHILD:
            return Choices(named, _texts(self._children(self._owners(pin))), True)
        found = {*self._in_scenes(pin), *self._in_graphs(named)}
        return Choices(named, _texts(sorted(found - {""}, key=str.casefold)), True)

    def _in_scenes(self, pin: NamePin) -> Iterator[str]:
        match pin.named:
            case Named.TAG:
                for lineage in self._lineages:
                    yield from lineage[-1].properties.get("tags", ())
            case Named.OBJECT:
                yield from self._scene_objects()
            case Named.CLIP:
                for owners in (self._owners(pin), self._lineages):
                    if found := [it for each in owners for it in clips_of(self._project, each[-1])]:
                        yield from found
                        break
            case Named.PHYSICS_LAYER:
                yield "default"
                for each in self._components(self._lineages):
                    values = (each.fields.get(name) for name in ("layer", "physics_layer"))
                    yield from (value for value in values if isinstance(value, str))
                for key in self._project.files.keys(SUFFIXES["map"]):
                    texts = self._project.files.overlay
                    yield from inspect_map(self._project.root, key, texts=texts).physics_layers
            case Named.MAP_LAYER:
                layers = (layer for tiled in self._maps(pin) for layer in tiled.layers)
                yield from (layer.name for layer in layers if not layer.objects)
            case Named.MAP_OBJECT:
                layers = (layer for tiled in self._maps(pin) for layer in tiled.layers)
                yield from (each.name for layer in layers for each in layer.objects)

    def _in_graphs(self, named: Named) -> Iterator[str]:
        if named not in (Named.TAG, Named.PHYSICS_LAYER, Named.SAVED_KEY):
            return
        units = [self._unit]
        for key in self._project.files.keys((".graph",)):
            with suppress(GraphError):
                units += [self._project.library.workspace.check(key)] * (key != self._unit.key)
        for unit in units:
            yield from (text for pin, _, text in written_names(unit) if pin.named is named)

    @cached_property
    def _lineages(self) -> list[Lineage]:
        return [each for template in self._templates for each in lineages(template)]

    def _scene_objects(self) -> dict[str, Lineage]:
        scenes = (each for each in self._templates if each.key.endswith(".scene"))
        return {each[-1].name: each for scene in scenes for each in lineages(scene)}

    def _owners(self, pin: NamePin) -> list[Lineage]:
        follower = Follower(self._unit)
        return list(filter(None, (follower.object_at(pin.owner, host) for host in self.hosts)))

    def _fields(self, pin: NamePin, name: str) -> list[Any]:
        """Of the component that a pin works on, or if that is not known, of every one."""
        for owners in (self._owners(pin), self._lineages):
            if found := [it.fields[name] for it in self._components(owners) if name in it.fields]:
                return found
        return []

    def _maps(self, pin: NamePin) -> Iterator[Map]:
        for key in dict.fromkeys(self._fields(pin, "file")):
            with suppress(AssetError):
                yield MapLoader(self._project.root, key, self._project.files.overlay).load()

    @staticmethod
    def _components(owners: Iterable[Lineage]) -> Iterator[ComponentTemplate]:
        return (component for lineage in owners for component in lineage[-1].components)

    @staticmethod
    def _children(owners: Iterable[Lineage]) -> list[str]:
        found = [(each.name, each) for lineage in owners for each in lineage[-1].children]
        for path, parent in found:  # which grows as it goes
            found += [(f"{path}/{each.name}", each) for each in parent.children]
        return list(dict.fromkeys(path for path, _ in found))


_NONE = Choice("none", "none", "no object")


def images_in(project: Project) -> list[str]:
    """The pictures, and the sheets that can be read."""
    found = project.files.keys(SUFFIXES["image"])
    for key in project.files.keys((SHEET_SUFFIX,)):
        with suppress(AssetError):
            read_sheet(project.root, key)
            found = [*found, key]
    return found


def _text(name: str, note: str = "") -> Choice:
    return Choice(name, literal_of(name).spelling, note)


def _texts(names: Iterable[str]) -> list[Choice]:
    return [_text(each) for each in names]
