"""Every place in a project that uses a variable, an event, a func, a state, a tag or a file."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from wireplay.authoring.symbols import (
    FILE,
    LOCAL,
    Symbol,
    file_symbol,
    symbol_of,
    symbols_typed_into,
)
from wireplay.project.config import CONFIG_FILE
from wireplay.project.hosts import graph_named_by, lineages
from wireplay.project.names import NAMING_FIELDS, Named, name_pin
from wireplay.project.project import Project
from wireplay.project.templates import ComponentTemplate, Template
from wireplay_engine.tilemaps.documents import TILED_SUFFIXES
from wireplay_graphs import types
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.checking.workspace import MissingFile, Workspace
from wireplay_graphs.editing import accepting, structure
from wireplay_graphs.model import OF, Kind, Source
from wireplay_graphs.picture.build import declaration_keys
from wireplay_graphs.problems import GraphError, Place
from wireplay_graphs.registry import Effect, Passing
from wireplay_graphs.scenes.document import (
    CallValue,
    ComponentEntry,
    LiteralValue,
    Property,
    Value,
)
from wireplay_graphs.text.strings import raw_text

DECLARES, SENDS, HEARS = "declares", "sends", "hears"
MENTIONS = "mentions"  # it was found in the text alone, so it may be something else of that name

_BY_KIND = {
    Kind.EMIT: SENDS,
    Kind.ON: HEARS,
    Kind.CALL: "calls",
    Kind.START: "starts",
    Kind.GOTO: "enters",
}
_VERBS = {"add_tag": "gives", "remove_tag": "removes", "spawn": "spawns", "save": "sets"}
_BY_PATH = (Named.OBJECT, Named.CHILD)


class Reference(NamedTuple):
    """`role` is what the place does with the symbol, and `within` the root or object it is in."""

    file: str
    place: Place
    line: str
    role: str = ""
    within: str = ""


def references(project: Project, symbol: Symbol) -> list[Reference]:
    """Declarations first, then by file and place. A file with errors is searched as text."""
    found: list[Reference] = []
    needle = posixpath.basename(symbol.name)
    has_mentions = not symbol.graph or symbol.kind in (Kind.PROP, Kind.VAR, Kind.FUNC)
    for key, text in texts_of(
        project, (".graph", ".scene", ".prefab", ".py", ".toml", *TILED_SUFFIXES)
    ):
        if needle not in text and symbol.kind != Kind.USE:
            continue
        is_whole, before = True, len(found)
        try:
            if key.endswith(".graph"):
                workspace = project.library.workspace
                found += _in_graph(workspace, unit := workspace.check(key), symbol)
                is_whole = not unit.model.problems
            elif key.endswith((".scene", ".prefab")):
                found += _in_scene(project, template := project.draft(key), symbol)
                is_whole = not template.document.problems
            elif has_mentions:
                found += _in_other_file(key, text, symbol)
        except GraphError:
            is_whole = False
        if not is_whole:  # a syntax error may hide a use
            lines = {each.place.line for each in found[before:]}
            words = _matches(key, text, re.compile(rf"(?<!\w){re.escape(needle)}(?!\w)"))
            found += [each for each in words if each.place.line not in lines]
    return sorted(set(found), key=lambda each: (each.role != DECLARES, each.file, each.place))


def quoted_elsewhere(project: Project, symbol: Symbol) -> list[Reference]:
    """In Python and in maps, which no rename changes."""
    texts = texts_of(project, (".py", *TILED_SUFFIXES))
    return [each for key, text in texts for each in _in_other_file(key, text, symbol)]


def find_text(project: Project, query: str, most: int = 1000) -> list[Reference]:
    """The first `most` lines that have every word of the query, in any case."""
    words, found = query.casefold().split(), []
    for key, text in texts_of(project, (".graph", ".scene", ".prefab", ".py", ".toml")):
        for number, line in enumerate(text.split("\n") if words else (), 1):
            if all(word in line.casefold() for word in words):
                column = line.lower().find(words[0]) + 1
                found.append(Reference(key, Place(number, max(column, 1)), line))
                if len(found) == most:
                    return found
    return found


def texts_of(project: Project, suffixes: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    for key in project.files.keys(suffixes):
        with suppress(GraphError, MissingFile):
            yield key, project.files.text(key)


def _in_graph(workspace: Workspace, unit: Unit, symbol: Symbol) -> Iterator[Reference]:
    model = unit.model
    for root, within in declaration_keys(model).items():
        inside = [root] if model[root].members else structure.subtree(model, root)
        if symbol.kind != LOCAL:
            uses = (use for each in inside for use in _uses_at(workspace, unit, each, symbol))
        elif (unit.key, within) == (symbol.graph, symbol.root):
            uses = (use for each in inside for use in _local_uses(unit, each, symbol.name))
        else:
            continue
        for place, role in uses:
            yield Reference(unit.key, place, model.line_at(place), role, within.partition("#")[0])


def _local_uses(unit: Unit, node_id: int, name: str) -> Iterator[tuple[Place, str]]:
    if Source(node_id, name) in unit.locals:
        yield unit.model[node_id].place, DECLARES
    for key, given in unit.inputs.get(node_id, {}).items():
        if given.source and given.source.output == name:
            yield given.pin.place, _access(unit, (node_id, key))


def _uses_at(
    workspace: Workspace, unit: Unit, node_id: int, symbol: Symbol
) -> Iterator[tuple[Place, str]]:
    node = unit.model[node_id]
    is_alike = node.name == symbol.name or symbol.kind == Kind.USE
    if is_alike and symbol_of(workspace, unit, node_id) == symbol:
        yield node.place, _role(unit, node_id)
    if node.kind is Kind.USE and file_symbol(workspace, node.name, unit.key) == symbol:
        yield node.place, "uses"
    for other, given in symbols_typed_into(workspace, unit, node_id):
        is_step = other.kind in _BY_PATH and symbol.name in other.name.split("/")
        if other == symbol or (is_step and symbol.kind in _BY_PATH):
            pin = name_pin(unit, (node_id, given.pin.key))
            yield given.pin.place, _VERBS.get(pin.node_name if pin else node.name, "uses")
    # A state may be a case of a `switch`.
    if node.branches and (symbol.kind, symbol.graph) == (Kind.STATE, unit.key):
        on_state = any(each.type is unit.states for each in unit.inputs.get(node_id, {}).values())
        cases = ((it.literal.value if it.literal else it.label, it.place) for it in node.branches)
        yield from ((place, "reads") for name, place in cases if on_state and name == symbol.name)
    if symbol.kind == Kind.PROP:  # a key of the props that a spawn gives
        for key, name in unit.named_maps.get(node_id, {}).items():
            if name == symbol.name:
                yield unit.inputs[node_id][key].pin.place, MENTIONS


def _role(unit: Unit, node_id: int) -> str:
    model, kind = unit.model, unit.model[node_id].kind
    if kind in _BY_KIND:
        return _BY_KIND[kind]
    if kind in structure.DECLARATIONS:
        return DECLARES
    return _access(unit, structure.consumer(model, node_id))


def _access(unit: Unit, at: structure.Input | None) -> str:
    """Whether what is on a pin is set, itself or through its parts, or only read."""
    while at:
        kind, given = unit.model[at[0]].kind, unit.inputs.get(at[0], {}).get(at[1])
        applied, index = accepting.applied_at(unit, at[0]), accepting.parameter_at(unit, at)
        if applied and index is not None:
            changes = index == 0 and getattr(applied.target, "effect", 0) is Effect.CHANGES_FIRST
            is_place = applied.parameters[index].passing is Passing.PLACE
            return "sets" if changes or is_place else "reads"
        if kind is Kind.ASSIGN and at[1] == "target":
            return "sets"
        is_part = at[1] == OF and kind in (Kind.MEMBER, Kind.INDEX)
        if not is_part or given is None or isinstance(given.type, types.Reference):
            break
        at = structure.consumer(unit.model, at[0])
    return "reads"


def _in_scene(project: Project, template: Template, symbol: Symbol) -> Iterator[Reference]:
    """What the file itself writes, and not what its prefabs bring."""

    def reference(place: Place, role: str, within: str) -> Reference:
        return Reference(template.key, place, template.document.line_at(place), role, within)

    def is_it(path: str, key: str) -> bool:
        with suppress(MissingFile):
            path = project.files.key_of(path, template.key)
        return path == key

    settings = template.document.settings
    written = [(each, "scene") for each in (settings.entries if settings else ())]
    objects = [(each, each.name) for each in template.document.objects]
    for entry, path in objects:  # which grows as it goes
        objects += [(child, f"{path}/{child.name}") for child in entry.children]
        written += [(each, path) for each in entry.properties]
        written += [(each, path) for part in entry.components for each in part.entries]
        if symbol.kind == FILE and entry.prefab and is_it(entry.prefab, symbol.name):
            yield reference(entry.prefab_place, "copies", path)
        if symbol.kind in _BY_PATH and symbol.name == entry.name:
            yield reference(entry.place, DECLARES, path)
    for setting, path in written:
        named = graph_named_by(setting.value) if setting.name.startswith("on_") else None
        if symbol.kind in _BY_PATH:
            routes = (text for call in _refs_in(setting.value) for text in _texts_in(call))
            for text in routes:
                if symbol.name in re.split("[/:]", raw_text(text.literal)):
                    yield reference(text.place, "refers", path)
        elif symbol.kind == FILE:
            for text in _texts_in(setting.value):
                if is_it((graph_named_by(text) or [""])[0], symbol.name):
                    yield reference(text.place, "uses", path)
        elif NAMING_FIELDS.get(setting.name) == symbol.kind:
            texts = _texts_in(setting.value)
            yield from (
                reference(it.place, "has", path)
                for it in texts
                if raw_text(it.literal) == symbol.name
            )
        elif named and is_it(named[0], symbol.graph):
            if symbol.kind == Kind.FUNC and named[1] == symbol.name:
                yield reference(setting.value.place, "calls", path)
            elif symbol.kind == Kind.PROP and isinstance(setting.value, CallValue):
                items = (each for each in setting.value.items if each.label == symbol.name)
                yield from (reference(each.place, "sets", path) for each in items)
    for lineage in lineages(template) if symbol.kind == Kind.PROP else ():
        for component in lineage[-1].components:
            graph = _settings(component).get("graph")
            named = graph_named_by(graph[1].value) if graph else None
            file, found = _settings(component).get(symbol.name, ("", None))
            if named and found and file == template.key and is_it(named[0], symbol.graph):
                yield reference(found.place, "sets", "/".join(each.name for each in lineage[1:]))


def _settings(component: ComponentTemplate) -> dict[str, tuple[str, Property]]:
    """The entries that count, each with its file."""
    entries = (it for it in component.origins if isinstance(it.entry, ComponentEntry))
    return {
        each.name: (file, each)
        for file, entry in entries
        for each in entry.entries
        if isinstance(each, Property)
    }


def _refs_in(value: Value) -> Iterator[Value]:
    if isinstance(value, CallValue) and value.name == "ref":
        yield value
    for item in getattr(value, "items", ()):
        yield from _refs_in(item.value)


def _texts_in(value: Value) -> Iterator[LiteralValue]:
    if isinstance(value, LiteralValue) and isinstance(value.literal.value, str):
        yield value
    for item in getattr(value, "items", ()):
        for part in filter(None, (item.key, item.value)):
            yield from _texts_in(part)


def _in_other_file(key: str, text: str, symbol: Symbol) -> Iterator[Reference]:
    """Python, maps and settings name things in quotes. A map's paths start at its own folder."""
    names = [symbol.name]
    if symbol.kind == FILE and key.endswith(TILED_SUFFIXES):
        names.append(posixpath.relpath(symbol.name, posixpath.dirname(key) or "."))
    elif key.endswith(TILED_SUFFIXES) and symbol.graph and symbol.kind != Kind.PROP:
        names = []
    patterns = [rf"""(?<=["']){re.escape(name)}(?=["'])""" for name in names]
    if key == CONFIG_FILE and symbol.kind == Named.ACTION:
        patterns = [rf"^{re.escape(symbol.name)}(?=\s*=)"]
    elif key.endswith(".toml") and symbol.kind != FILE:
        return
    if patterns:
        yield from _matches(key, text, re.compile("|".join(patterns)))


def _matches(key: str, text: str, pattern: re.Pattern[str]) -> Iterator[Reference]:
    for number, line in enumerate(text.split("\n"), 1):
        if found := pattern.search(line):
            yield Reference(key, Place(number, found.start() + 1), line, MENTIONS)
