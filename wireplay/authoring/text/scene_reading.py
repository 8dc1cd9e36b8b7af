"""What may be set in each block of a scene or a prefab, and the type of each value there."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from wireplay.authoring.symbols import Symbol
from wireplay.authoring.text.describing import Glossary, member_in
from wireplay.authoring.text.project_names import fields_of, props_of
from wireplay.authoring.text.spans import Location, name_from, nearest
from wireplay.authoring.text.subjects import Role, Subject
from wireplay.editing.scenes.fields import BUILT_IN
from wireplay.project.checker import SCENE_SETTINGS
from wireplay.project.components import OBJECT_PROPERTIES
from wireplay.project.hosts import graph_named_by, lineages
from wireplay.project.names import NAMING_FIELDS, Named
from wireplay.project.project import Project
from wireplay.project.templates import ObjectTemplate, Origin, Template
from wireplay_engine.inside.components import info_of
from wireplay_engine.scene.component import Component, Script
from wireplay_graphs import types
from wireplay_graphs.checking.unit import Root, Unit
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import GraphError, Place
from wireplay_graphs.scenes.document import (
    CallValue,
    ComponentEntry,
    ListValue,
    MapValue,
    ObjectEntry,
    Property,
    Settings,
    Value,
)
from wireplay_graphs.types import Type
from wireplay_nodes.running.references import ComponentType

# The types of the strings that name something. A hook takes a graph, or one of its funcs.
GRAPH, HOOK = types.Path("graph", str), types.Path("hook", str)
REF, PHRASE = types.Name("ref"), types.Name("phrase")
_ENABLED = Subject(Role.FIELD, "enabled", "enabled: bool = true", "Whether it runs.", types.BOOL)
_GRAPH = Subject(Role.FIELD, "graph", "graph: path", "Every root of this graph runs.", GRAPH)

Path = tuple[str, ...]


class Block(NamedTuple):
    """`path` is that of the object, or of the component's object."""

    entry: Settings | ObjectEntry | ComponentEntry
    path: Path

    @property
    def properties(self) -> list[Property]:
        return [each for each in self.entry.entries if isinstance(each, Property)]


class SceneReader:
    """For one state of a project."""

    def __init__(self, project: Project, template: Template) -> None:
        self.project, self.template, self.key = project, template, template.key
        self.glossary = Glossary(project.library.workspace)
        self._of_class: dict[type[Component], dict[str, Subject]] = {}
        self._units: dict[tuple[str, str], Unit | None] = {}

    def blocks(self) -> Iterator[Block]:
        document = self.template.document
        yield from [Block(document.settings, ())] if document.settings else ()
        objects: list[tuple[ObjectEntry, Path]] = [(it, (it.name,)) for it in document.objects]
        for entry, path in objects:  # which grows as it goes
            objects += [(child, (*path, child.name)) for child in entry.children]
            yield Block(entry, path)
            yield from (Block(each, path) for each in entry.components)

    @cached_property
    def objects(self) -> dict[Path, ObjectTemplate]:
        """With those that its prefabs bring."""
        found = lineages(self.template)
        return {tuple(it.name for it in each[1:]): each[-1] for each in found}

    def object(self, path: Path) -> Subject | None:
        if (found := self.objects.get(path)) is None:
            return None
        # An object from a prefab has its own name here, while its children keep theirs.
        entries = [each for each in found.origins if isinstance(each.entry, ObjectEntry)]
        file, entry = next(
            (it for it in entries[::-1] if getattr(it.entry, "prefab", 0)), entries[0]
        )
        lines = self._lines(file)
        span = name_from(lines, entry.place, entry.name) if entry.name.isidentifier() else None
        line = lines[entry.place.line - 1] if 0 < entry.place.line <= len(lines) else ""
        span = span or nearest(line, entry.place, entry.name)
        kinds = ", ".join(each.kind.__name__ for each in found.components)
        return Subject(
            Role.OBJECT,
            found.name,
            f"object {'/'.join(path)}",
            f"It has {kinds}." if kinds else "",
            home=Location(file, span) if span else None,
            symbol=Symbol(Named.OBJECT.value, found.name),
        )

    def _lines(self, key: str) -> list[str]:
        with suppress(GraphError):
            return (self.template.document if key == self.key else self.project.document(key)).lines
        return []

    def component(self, name: str) -> ComponentType | None:
        kind = self.glossary.registry.types.get(name)
        return kind if isinstance(kind, ComponentType) else None

    def settings(self, block: Block) -> dict[str, Subject]:
        """What may stand before an `=` in a block."""
        entry = block.entry
        if not isinstance(entry, ComponentEntry):
            return self._of_objects if isinstance(entry, ObjectEntry) else self._of_scenes
        if (kind := self.component(entry.type)) is None:
            return {}
        if kind.python not in self._of_class:
            self._of_class[kind.python] = self._class_settings(kind.python)
        unit = self._graph_of(entry) if issubclass(kind.python, Script) else None
        props = props_of(self.glossary, unit) if unit else {}
        return props | self._of_class[kind.python] | props

    @cached_property
    def _of_objects(self) -> dict[str, Subject]:
        return self._built_in(OBJECT_PROPERTIES)

    @cached_property
    def _of_scenes(self) -> dict[str, Subject]:
        return self._built_in(SCENE_SETTINGS)

    def _built_in(self, known: dict[str, str]) -> dict[str, Subject]:
        found = {}
        for name, written in known.items():
            kind = self.glossary.registry.types.get(written) or types.ListOf(types.STRING)
            subject = Subject(Role.FIELD, name, f"{name}: {written}", BUILT_IN[name][1], kind)
            found[name] = _as_a_name(subject)
        return found

    def _class_settings(self, kind: type[Component]) -> dict[str, Subject]:
        found = {"graph": _GRAPH} if issubclass(kind, Script) else {}
        found |= {name: _as_a_name(it) for name, it in fields_of(self.project, kind).items()}
        found["enabled"] = _ENABLED
        hooks = sorted(info_of(kind).hooks.items(), key=lambda it: "component" in it[1].name)
        for name, hook in hooks:
            head = f"{hook.name}({', '.join(hook.parameters)})"
            python = member_in(kind, hook.name)
            found[name] = Subject(Role.EVENT, name, head, hook.__doc__ or "", HOOK, python=python)
        return found

    @cached_property
    def _origins(self) -> dict[Place, tuple[Origin, ...]]:
        components = (it for each in self.objects.values() for it in each.components)
        own = (it.origins for it in components if it.origins and it.origins[-1].file == self.key)
        return {origins[-1].entry.place: origins for origins in own}

    def _graph_of(self, script: ComponentEntry) -> Unit | None:
        """The one that it names, or else the one that it has from its prefab."""
        for file, entry in [*self._origins.get(script.place, ()), Origin(self.key, script)][::-1]:
            for each in entry.entries:
                if isinstance(each, Property) and each.name == "graph":
                    return self.unit((graph_named_by(each.value) or [""])[0], file)
        return None

    def unit(self, path: str, user: str = "") -> Unit | None:
        if (path, user) not in self._units:
            self._units[path, user] = None
            with suppress(MissingFile, GraphError):
                if path.lower().endswith(".graph"):
                    key = self.project.files.key_of(path, user or self.key)
                    self._units[path, user] = self.project.unit(key)
        return self._units[path, user]

    def func(self, path: str, name: str) -> Subject | None:
        unit = self.unit(path)
        is_func = unit and isinstance(unit.members.get(unit.names.get(name, 0)), Root)
        return self.glossary.declared(unit, unit.names[name]) if unit and is_func else None

    def labels(self, call: CallValue, kind: Type | None) -> dict[str, Subject]:
        """What may stand before an `=` in the brackets of a value."""
        if kind is HOOK and (named := graph_named_by(call)) and (unit := self.unit(named[0])):
            func = self.func(*named)
            return props_of(self.glossary, unit) | {
                it.name: it for it in (func.pins if func else ())
            }
        if isinstance(kind, types.Record) and not isinstance(kind, types.GridOf):
            return {each.name: each for each in self.glossary.type(kind).pins}
        return {}

    def values(self, value: Value, kind: Type | None) -> Iterator[tuple[Value, Type | None]]:
        """A value and all that are inside it, each with the type that is wanted there."""
        yield value, kind
        if isinstance(value, CallValue):
            labels = self.labels(value, kind)
            by_position = [each.type for each in labels.values()]
            if value.name in ("ref", "tr", "graph"):
                by_position = [{"ref": REF, "tr": PHRASE, "graph": HOOK}[value.name]]
            elif isinstance(kind, types.GridOf):
                rows = types.ListOf(types.ListOf(kind.item))
                by_position = [rows] if len(value.items) == 1 else [types.INT, types.INT, kind.item]
            for index, item in enumerate(value.items):
                wanted = by_position[index] if index < len(by_position) else None
                if item.label:
                    wanted = labels[item.label].type if item.label in labels else None
                yield from self.values(item.value, wanted)
        elif isinstance(value, ListValue | MapValue):
            inner = getattr(kind, "item" if isinstance(value, ListValue) else "value", None)
            for item in value.items:
                yield from self.values(item.key, getattr(kind, "key", None)) if item.key else ()
                yield from self.values(item.value, inner)


def _as_a_name(field: Subject) -> Subject:
    """A built-in field whose strings are tags, clips or layers says so in its type."""
    owner = field.python.owner if field.python else Component
    if field.name not in NAMING_FIELDS or not owner.__module__.startswith("wireplay_"):
        return field
    name = types.Name(NAMING_FIELDS[field.name])
    if isinstance(field.type, types.ListOf):
        return replace(field, type=types.ListOf(name))
    return replace(field, type=name) if field.type == types.STRING else field
