"""Finding a project's mistakes without running it, by following what each file names."""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property

from wireplay.project.files import suffix_of
from wireplay.project.project import Project
from wireplay.project.values import wrong_suffix
from wireplay_engine.assets import AssetError
from wireplay_engine.audio.formats import sound_format
from wireplay_engine.input.bindings import Bindings
from wireplay_engine.input.controls import InputError
from wireplay_engine.rendering.bounds import png_size
from wireplay_graphs import types
from wireplay_graphs.checking.fitting import cost, path_of
from wireplay_graphs.checking.unit import Applied, Input, Unit
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import GraphError, Place, Problem
from wireplay_graphs.registry import Declaration
from wireplay_nodes.library.inputs import ACTION_NAME

_LARGEST_IMAGE = 8192


class Inspection:
    """`problems` gathers errors and warnings, each once. `assets` lists the other files met."""

    def __init__(self, project: Project) -> None:
        self.problems: dict[Problem, None] = {}
        self.assets: dict[tuple[str, str], list[str]] = {}  # what is wrong with each
        self.sources: dict[str, None] = {}
        self._project = project
        self._waiting: list[str] = []

    def check(self, keys: Iterable[str] | None = None) -> Inspection:
        """Checks these files and all that they name, or with no keys the whole project."""
        project = self._project
        try:
            project.library  # noqa: B018 - it reads game.toml and imports the modules
        except GraphError as error:
            self._note(error.problems)
            return self
        if keys is None:
            keys = project.files.keys()
            try:
                project.start_scene()
            except GraphError as error:
                self._note(error.problems)
        self._waiting += reversed(list(keys))
        while self._waiting:
            key = self._waiting.pop()
            if key not in self.sources:
                self.sources[key] = None
                try:
                    (self._graph if suffix_of(key) == ".graph" else self._scene)(key)
                except GraphError as error:
                    self._note(error.problems)
        return self

    def _note(self, problems: Iterable[Problem]) -> None:
        self.problems |= dict.fromkeys(problems)

    def _scene(self, key: str) -> None:
        template = self._project.template(key)
        self._note(template.problems)
        self._waiting += template.needs
        for kind, used, place in template.uses:
            self._note(template.problem(place, message) for message in self._file(kind, used))

    def _graph(self, key: str) -> None:
        workspace = self._project.library.workspace
        unit = workspace.check(key)
        self._note(workspace.own_problems(unit))
        self._waiting += [used.key for used in unit.uses]
        for place, message in (*self._named(unit), *self._spawns(unit)):
            self._note([Problem(message, unit.model.file, place, unit.model.line_at(place))])

    @cached_property
    def _bindings(self) -> Bindings:
        return Bindings(self._project.config.input)

    def _named(self, unit: Unit) -> Iterator[tuple[Place, str]]:
        for use in unit.paths:
            try:
                if use.kind == ACTION_NAME.what:
                    self._bindings.require(use.path)
                    continue
                key = use.path and self._project.files.key_of(use.path)
            except (MissingFile, InputError) as error:
                yield use.place, str(error)
                continue
            for message in self._file(use.kind, key) if key else ():
                yield use.place, message

    def _spawns(self, unit: Unit) -> Iterator[tuple[Place, str]]:
        for meaning in unit.meanings.values():
            if not (isinstance(meaning, Applied) and isinstance(meaning.target, Declaration)):
                continue
            names = (parameter.name for parameter in meaning.parameters)
            given = {name: it for name, it in zip(names, meaning.arguments, strict=True) if it}
            if meaning.target.name == "spawn" and "prefab" in given and "props" in given:
                yield from self._spawn_props(unit, given["prefab"], given["props"])

    def _spawn_props(self, unit: Unit, prefab: Input, props: Input) -> Iterator[tuple[Place, str]]:
        node, literal = props.expression, prefab.pin.literal
        if node is None or not (literal and isinstance(literal.value, str)):
            return
        try:
            spawn_props = self._project.spawn_props(self._project.files.key_of(path_of(prefab)))
        except (MissingFile, GraphError, IndexError):  # reported with the prefab's path
            return
        for pin_key, name in unit.named_maps.get(node, {}).items():
            given = unit.inputs[node][pin_key]
            if name and name not in spawn_props.targets:
                yield given.pin.place, spawn_props.unknown(name)
            for _, _, wanted in spawn_props.targets.get(name, ()):
                if not _may_fit(unit, given, wanted):
                    yield given.pin.place, f"the prop `{name}` takes {wanted}, not {given.type}"

    def _file(self, kind: str, key: str) -> list[str]:
        """What is wrong with a file that exists. Scenes and prefabs are checked in their turn."""
        if message := wrong_suffix(kind, key):
            return [message]
        if kind in ("prefab", "scene"):
            self._waiting.append(key)
            return []
        if (kind, key) not in self.assets:
            try:
                self.assets[kind, key] = self._asset(kind, key)
            except AssetError as error:
                self.assets[kind, key] = [str(error)]
            except OSError as error:
                self.assets[kind, key] = [f'cannot read "{key}": {error.strerror}']
        return self.assets[kind, key]

    def _asset(self, kind: str, key: str) -> list[str]:
        root = self._project.root
        if kind == "sound":
            sound_format(root / key, key)
        elif kind == "image":
            _require_png((root / key).read_bytes(), key)
        elif kind == "map":
            from wireplay_engine.tilemaps.inspection import inspect_map

            report = inspect_map(root, key)
            self.assets |= {("tileset", each): [] for each in report.tilesets}
            named = [("prefab", it) for it in report.prefabs]
            named += [("image", it) for it in report.images]
            return [*report.problems, *(f"{key}: {it}" for use in named for it in self._file(*use))]
        return []


def _may_fit(unit: Unit, given: Input, wanted: types.Type) -> bool:
    """Where only the value can tell, the spawn itself does."""
    from_text = types.Path | types.Enum | types.Choice
    is_open = isinstance(given.type, types.ListOf | types.MapOf) or given.type is types.UNKNOWN
    if given.type.name == "string" and (isinstance(wanted, from_text) or wanted.name == "color"):
        return True
    return is_open or cost(unit, given, wanted) is not None


def _require_png(data: bytes, key: str) -> None:
    size = png_size(data)
    if size is None:
        raise AssetError(f'"{key}" is not a PNG image')
    if max(size) > _LARGEST_IMAGE:
        raise AssetError(f'"{key}" is more than {_LARGEST_IMAGE} pixels wide or high')
    start = 8
    while start + 12 <= len(data):
        length, name = struct.unpack_from(">I4s", data, start)
        end = start + 8 + length
        if data[end : end + 4] != zlib.crc32(data[start + 4 : end]).to_bytes(4):
            break
        if name == b"IEND":
            return
        start = end + 4
    raise AssetError(f'the image "{key}" is damaged or cut short')
