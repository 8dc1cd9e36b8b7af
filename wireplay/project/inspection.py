"""Finding a project's mistakes without running it, by following what each file names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from wireplay.project import untrusted
from wireplay.project.files import suffix_of
from wireplay.project.host_checks import host_warnings
from wireplay.project.modules import module_name
from wireplay.project.physics_layers import PhysicsLayers
from wireplay.project.project import Project
from wireplay.project.spawn_checks import spawn_mistakes
from wireplay.project.templates import Template
from wireplay.project.texts import Texts
from wireplay.project.translation_checks import TranslationChecks
from wireplay.project.values import wrong_suffix
from wireplay_engine.audio.formats import sound_format
from wireplay_engine.files.assets import AssetError
from wireplay_engine.input.bindings import Bindings
from wireplay_engine.input.controls import CONTROLS, InputError, closest
from wireplay_engine.rendering.image_sheets import is_sheet
from wireplay_engine.rendering.image_sizes import usable_picture
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.problems import Code, Fix, GraphError, Place, Problem, with_fix
from wireplay_nodes.library.inputs import ACTION_NAME
from wireplay_nodes.tables.decoding import read_data
from wireplay_nodes.tables.values import Table

_WARNINGS = (Code.LETTER_CASE, Code.UNUSED_PART)


class Inspection:
    """`problems` gathers errors and warnings, each once. `assets` lists the other files met."""

    def __init__(self, project: Project) -> None:
        self.problems: dict[Problem, None] = {}
        self.assets: dict[tuple[str, str], list[str]] = {}  # what is wrong with each
        self.sources: dict[str, None] = {}
        self._project = project
        self._waiting: list[str] = []
        self._layers = PhysicsLayers()
        self._texts = Texts(project)
        self._translations = TranslationChecks(project, self._texts)
        self._asset_warnings: dict[str, list[tuple[Code, str]]] = {}
        self._templates: list[Template] = []
        self._units: list[Unit] = []
        self._spawned: set[str] = set()

    def check(self, keys: Iterable[str] | None = None) -> Inspection:
        """Checks these files and all that they name, or with no keys the whole project."""
        project = self._project
        try:
            project.library  # noqa: B018 - it reads game.toml and imports the modules
        except GraphError as error:
            self._note(error.problems)
            return self
        is_whole = keys is None
        if keys is None:
            keys = project.files.keys()
            self._note(self._texts.in_config())
            self._note(self._config_warnings())
            for read in (project.start_scene, project.styles, self._check_translations):
                try:
                    read()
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
        # A file that was not checked, or has errors, may be what gives a layer or a component.
        if is_whole and all(problem.is_warning for problem in self.problems):
            self._note(self._layers.warnings(project.files))
            self._note(host_warnings(project, self._templates, self._units, self._spawned))
        return self

    def by_file(self, keys: Iterable[str] | None = None) -> dict[str, list[Problem]]:
        """The problems as they are now, for each file that has any."""
        project = self._project
        problems = list(Inspection(project).check(keys).problems)
        with suppress(GraphError):
            if not project.is_trusted and project.config.modules:
                words = untrusted.words_in_python(project)
                problems = [it for it in problems if not untrusted.may_be_defined(it, words)]
                problems.append(untrusted.notice(project))
        found: dict[str, list[Problem]] = {}
        for problem in sorted(problems, key=lambda it: (it.file, it.place)):
            found.setdefault(problem.file, []).append(problem)
        return found

    def _note(self, problems: Iterable[Problem]) -> None:
        self.problems |= {
            replace(it, is_warning=True) if it.code in _WARNINGS else it: None for it in problems
        }

    def _check_translations(self) -> None:
        if file := self._project.translation_file():
            self.assets["table", file.source.key] = []
            self._note(self._encoding_doubts(file.source.key))
            self._note(self._translations.in_table())

    def _encoding_doubts(self, key: str) -> Iterator[Problem]:
        files = self._project.files
        if key not in files.overlay and (doubt := read_data(files.root / key, key)[1]):
            yield doubt

    def _config_warnings(self) -> Iterator[Problem]:
        config = self._project.config
        stems = [module_name(listed).replace(".", "/") for listed in config.modules]
        paths: list[tuple[tuple[str, ...], str]] = [(("start_scene",), config.start_scene)]
        paths += [(("modules",), stem + end) for stem in stems for end in (".py", "/__init__.py")]
        paths += [(("text", "fonts"), font) for font in config.fonts]
        paths += [(("text", "translations"), config.translations)]
        for setting, path in paths:
            is_there = os.path.isfile(self._project.root / path)
            if is_there and (message := self._project.files.case_warning(path)):
                yield config.places.problem(setting, Code.LETTER_CASE, message)

    def _scene(self, key: str) -> None:
        template = self._project.template(key)
        self._note(template.problems)
        self._templates.append(template)
        self._waiting += template.needs
        self._layers.add_scene(template)
        self._note(self._texts.in_scene(template))
        self._note(self._translations.in_scene(template))
        for kind, used, place in template.uses:
            self._note(template.problem(place, *found) for found in self._file(kind, used))

    def _graph(self, key: str) -> None:
        workspace = self._project.library.workspace
        unit = workspace.check(key)
        self._note(workspace.own_problems(unit))
        self._waiting += [used.key for used in unit.uses]
        self._layers.add_graph(unit)
        self._note(self._texts.in_graph(unit))
        self._note(self._translations.in_graph(unit))
        self._units.append(unit)
        for table in unit.settled.values():
            if isinstance(table, Table):
                self._note(self._in_table(table))
        for node, place, code, message in (
            *self._named(unit),
            *self._miscased(unit),
            *spawn_mistakes(self._project, unit),
        ):
            line = unit.model.line_at(place)
            self._note([Problem(message, unit.model.file, place, line, node, code=code)])

    def _in_table(self, table: Table) -> Iterator[Problem]:
        source, files = table.source, self._project.files
        yield from self._encoding_doubts(source.key)
        for (kind, path), at in table.files.items():
            try:
                found = self._file(kind, files.key_of(path))
            except MissingFile as error:
                found = [(Code.MISSING_FILE, str(error))]
            if message := files.case_warning(path):
                found.append((Code.LETTER_CASE, message))
            yield from (source.problem(at, code, message) for code, message in found)

    @cached_property
    def _bindings(self) -> Bindings:
        return Bindings(self._project.config.input)

    def _named(self, unit: Unit) -> Iterator[tuple[int, Place, Code, str]]:
        for use in unit.paths:
            try:
                if use.kind == ACTION_NAME.what:
                    self._bindings.require(use.path)
                    continue
                key = use.path and self._project.files.key_of(use.path)
            except InputError as error:
                meant = closest(use.path, [*self._bindings.declared, *CONTROLS])
                message = with_fix(str(error), Fix(use.path, meant) if meant else None)
                yield use.node, use.place, Code.UNKNOWN_INPUT, message
                continue
            except MissingFile as error:
                yield use.node, use.place, Code.MISSING_FILE, str(error)
                continue
            for code, message in self._file(use.kind, key) if key else ():
                yield use.node, use.place, code, message

    def _miscased(self, unit: Unit) -> Iterator[tuple[int, Place, Code, str]]:
        paths = [(it, unit.model[it].place, unit.model[it].name, unit.key) for it in unit.use_nodes]
        paths += [
            (it.node, it.place, it.path, "") for it in unit.paths if it.kind != ACTION_NAME.what
        ]
        for node, place, path, user in paths:
            if path and (message := self._project.files.case_warning(path, user)):
                yield node, place, Code.LETTER_CASE, message

    def _file(self, kind: str, key: str) -> list[tuple[Code, str]]:
        """What is wrong with a file that exists. Scenes and prefabs are checked in their turn."""
        if message := wrong_suffix(kind, key):
            return [(Code.WRONG_FILE, message)]
        if kind in ("prefab", "scene"):
            self._waiting.append(key)
            self._spawned.add(key)
            return []
        if (kind, key) not in self.assets:
            try:
                self.assets[kind, key] = self._asset(kind, key)
            except AssetError as error:
                self.assets[kind, key] = [str(error)]
            except OSError as error:
                self.assets[kind, key] = [f'cannot read "{key}": {error.strerror}']
        errors = [(Code.BAD_ASSET, message) for message in self.assets[kind, key]]
        return errors + self._asset_warnings.get(key, [])

    def _asset(self, kind: str, key: str) -> list[str]:
        root = self._project.root
        if kind == "sound":
            sound_format(root / key, key)
        elif kind == "image":
            picture = self._project.files.key_of(written := usable_picture(root, key))
            self.assets.setdefault(("image", picture), [])
            if is_sheet(key) and (message := self._project.files.case_warning(written)):
                self._asset_warnings[key] = [(Code.LETTER_CASE, f"{key}: {message}")]
        elif kind == "font":
            return self._texts.font_mistakes(key)
        elif kind in ("map", "tileset"):
            from wireplay_engine.tilemaps.inspection import inspect_map

            report = inspect_map(root, key, kind == "tileset", self._project.files.overlay)
            self._layers.add_names(report.physics_layers)
            files = self._project.files
            warnings = map(files.case_warning, (*report.documents, *report.prefabs, *report.images))
            self._asset_warnings[key] = [
                *((Code.LETTER_CASE, f"{key}: {message}") for message in warnings if message),
                *((Code.UNUSED_PART, message) for message in report.warnings),
            ]
            self.assets |= {("part of a map", files.key_of(it)): [] for it in report.documents}
            named = [("prefab", files.key_of(it)) for it in report.prefabs]
            named += [("image", files.key_of(it)) for it in report.images]
            inner = (f"{key}: {message}" for use in named for _, message in self._file(*use))
            return [*report.problems, *inner]
        return []
