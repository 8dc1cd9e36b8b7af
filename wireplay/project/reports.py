"""All that one file gives to an inspection: its problems, and what it names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from wireplay.project.asset_checks import asset_report
from wireplay.project.camera_images import camera_image_warnings
from wireplay.project.config import CONFIG_FILE
from wireplay.project.files import BYTES, suffix_of
from wireplay.project.host_checks import added_in
from wireplay.project.icon import icon_file
from wireplay.project.joint_checks import joint_warnings
from wireplay.project.modules import module_name
from wireplay.project.physics_layers import PhysicsLayers
from wireplay.project.project import Project
from wireplay.project.spawn_checks import spawn_problems
from wireplay.project.texts import Texts
from wireplay.project.translation_checks import TranslationChecks
from wireplay_engine.input.bindings import Bindings
from wireplay_engine.input.controls import CONTROLS, InputError, closest
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.checking.workspace import MissingFile
from wireplay_graphs.lowering.budget import may_outgrow_budget
from wireplay_graphs.problems import Code, Fix, GraphError, Place, Problem, with_fix
from wireplay_graphs.text.syntax import collector_paused
from wireplay_nodes.library.inputs import ACTION_NAME
from wireplay_nodes.tables.decoding import read_data
from wireplay_nodes.tables.values import Table

REPORT = "report"
_WARNINGS = (Code.LETTER_CASE, Code.UNUSED_PART)


@dataclass
class Report:
    key: str
    problems: dict[Problem, None] = field(default_factory=dict)
    named: dict[str, None] = field(default_factory=dict)  # graphs, scenes and prefabs
    spawned: set[str] = field(default_factory=set)  # those that it names as a value
    bases: set[str] = field(default_factory=set)  # the prefabs that it builds on
    assets: dict[tuple[str, str], None] = field(default_factory=dict)  # other files, with kinds
    layers: PhysicsLayers = field(default_factory=PhysicsLayers)
    added: set[str] = field(default_factory=set)  # see `host_checks.added_in`
    has_objects: bool = False

    @property
    def is_notable(self) -> bool:
        """Whether it has a problem, or bears on the warnings about the project as a whole."""
        has_layers = self.layers.given or self.layers.asked or self.layers.is_computed
        return bool(self.problems or self.spawned or self.bases or self.added or has_layers)


def report_on(project: Project, key: str) -> Report:
    """On a graph, a scene or a prefab, or with CONFIG_FILE on the project's settings."""
    return project.dependencies.result((REPORT, key), _Reporter(project, key).report)


class _Reporter:
    def __init__(self, project: Project, key: str) -> None:
        self._project, self._report = project, Report(key)
        self._texts = Texts(project)
        self._translations = TranslationChecks(project, self._texts)

    @collector_paused()
    def report(self) -> Report:
        key = self._report.key
        try:
            if key == CONFIG_FILE:
                self._settings()
            else:
                (self._graph if suffix_of(key) == ".graph" else self._scene)(key)
                self._note(camera_image_warnings(self._project, key))
        except GraphError as error:
            self._note(error.problems)
        return self._report

    def _note(self, problems: Iterable[Problem]) -> None:
        self._report.problems |= {
            replace(it, is_warning=True) if it.code in _WARNINGS else it: None for it in problems
        }

    def _settings(self) -> None:
        project = self._project
        self._note(self._texts.in_config())
        self._note(self._config_warnings())
        icon = partial(icon_file, project)
        for read in (project.start_scene, project.styles, self._check_translations, icon):
            try:
                read()
            except GraphError as error:
                self._note(error.problems)

    def _check_translations(self) -> None:
        if file := self._project.translation_file():
            self._report.assets["table", file.source.key] = None
            self._note(self._encoding_doubts(file.source.key))
            self._note(self._translations.in_table())

    def _encoding_doubts(self, key: str) -> Iterator[Problem]:
        files = self._project.files
        files.dependencies.note((BYTES, key))
        if key not in files.overlay and (doubt := read_data(files.root / key, key)[1]):
            yield doubt

    def _config_warnings(self) -> Iterator[Problem]:
        config = self._project.config
        stems = [module_name(listed).replace(".", "/") for listed in config.modules]
        paths: list[tuple[tuple[str, ...], str]] = [(("start_scene",), config.start_scene)]
        paths += [(("modules",), stem + end) for stem in stems for end in (".py", "/__init__.py")]
        paths += [(("text", "fonts"), font) for font in config.fonts]
        paths += [(("text", "translations"), config.translations), (("icon",), config.icon)]
        for setting, path in paths:
            is_there = os.path.isfile(self._project.root / path)
            if is_there and (message := self._project.files.case_warning(path)):
                yield config.places.problem(setting, Code.LETTER_CASE, message)

    def _scene(self, key: str) -> None:
        template, report = self._project.draft(key), self._report
        # A draft takes its graphs as they are, so these may only follow from a graph's errors.
        if template.has_errors or any(it.code is Code.NO_EFFECT for it in template.problems):
            template = self._project.template(key)
        self._note(template.problems)
        report.named |= template.needs
        report.bases, report.has_objects = template.needs.keys() - template.graphs.keys(), True
        report.layers.add_scene(template)
        self._note(self._texts.in_scene(template))
        self._note(self._translations.in_scene(template))
        if not template.has_errors:  # which may have left a Body out
            self._note(joint_warnings(self._project, template))
        findings = {use: self._file(*use) for use in dict.fromkeys(it[:2] for it in template.uses)}
        for kind, used, place in template.uses if any(findings.values()) else ():
            self._note(template.problem(place, *found) for found in findings[kind, used])

    def _graph(self, key: str) -> None:
        unit, report = self._project.unit(key), self._report
        self._note(self._project.library.workspace.own_problems(unit))
        report.named |= {used.key: None for used in unit.uses}
        report.layers.add_graph(unit)
        report.added = set(added_in(unit))
        self._note(self._texts.in_graph(unit))
        self._note(self._translations.in_graph(unit))
        for table in unit.settled.values():
            if isinstance(table, Table):
                self._note(self._in_table(table))
        for node, place, code, message in (
            *self._named(unit),
            *self._miscased(unit),
            *spawn_problems(self._project, unit),
        ):
            line = unit.model.line_at(place)
            self._note([Problem(message, unit.model.file, place, line, node, code=code)])
        if not unit.errors and may_outgrow_budget(unit):  # only compiling it can tell
            graph = self._project.graph(key)
            for name in graph.funcs:
                graph.func_code(name)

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

    @property
    def _bindings(self) -> Bindings:
        project = self._project
        return project.dependencies.result(("bindings",), lambda: Bindings(project.config.input))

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
        found, report = asset_report(self._project, kind, key), self._report
        report.assets |= dict.fromkeys(found.assets)
        report.named |= dict.fromkeys(found.spawned)
        report.spawned.update(found.spawned)
        report.layers.add_names(found.layers)
        return found.findings
