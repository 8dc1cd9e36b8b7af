"""A folder of game files, each checked once, and again when a change reaches it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from wireplay.project.assets import ProjectAssets
from wireplay.project.checker import check_document
from wireplay.project.config import CONFIG_FILE, Config, parse_config
from wireplay.project.drawing_checks import drawing_warnings
from wireplay.project.files import ProjectFiles, project_above, suffix_of
from wireplay.project.graph_files import GraphFile
from wireplay.project.modules import Modules
from wireplay.project.networked import networking_problems
from wireplay.project.plan import Plan
from wireplay.project.spawn_props import SpawnProps
from wireplay.project.templates import Template
from wireplay.project.theme import styles_in
from wireplay_engine.files.assets import Assets
from wireplay_engine.files.letter_case import Spellings
from wireplay_engine.input.service import Input
from wireplay_engine.inside.components import info_of
from wireplay_engine.rendering.typesetting.fonts import Fonts
from wireplay_engine.rendering.view import View
from wireplay_engine.saves.file import data_folder
from wireplay_engine.saves.service import Saves
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.scene import Scene
from wireplay_engine.translation.languages import system_languages
from wireplay_engine.translation.service import Locale
from wireplay_engine.ui.theme import Styles, Theme
from wireplay_engine.world.values import Vec2
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.checking.workspace import MissingFile, type_name
from wireplay_graphs.dependencies import TEXT, Dependencies
from wireplay_graphs.problems import Code, GraphError, Problem, did_you_mean
from wireplay_graphs.registry import Registry
from wireplay_graphs.scenes.document import (
    ComponentEntry,
    Document,
    ObjectEntry,
    Property,
    value_of,
)
from wireplay_graphs.scenes.parser import read_scene
from wireplay_graphs.text.syntax import collector_paused
from wireplay_nodes import catalog
from wireplay_nodes.binding.graph import Graph, Library

if TYPE_CHECKING:
    from wireplay.project.translations import TranslationFile

T = TypeVar("T")
Version = dict[str, str]  # the texts that a running game has, by key; see `reloading.versions`
_DRAFT, _PLAYABLE = "draft", "playable"


class Project:
    """A method that reads a file raises GraphError for that file's errors.

    A project that is not `trusted` never runs its Python modules.
    """

    def __init__(
        self, root: Path, lone_file: str = "", *, has_config: bool = True, trusted: bool = True
    ) -> None:
        self.is_trusted = trusted
        self.version: Version = {}
        self.root = root
        self.files = ProjectFiles(root, has_config, lone_file)
        self.modules = Modules(self.files)
        self.prefab_plans: dict[str, Plan] = {}  # by the path as a spawn gave it
        self.media_revision = 0  # the editor raises it when a font or an image changes
        self._library: Library | None = None
        self._graph_files: dict[str, GraphFile] = {}
        self._depth = 0  # of the prefabs that are being checked inside each other
        self.parse_scene: Callable[[str, str], Document] = read_scene  # the editor's has a cache

    @classmethod
    def find(cls, path: str | os.PathLike[str], trusted: bool = True) -> tuple[Project, str]:
        """The project that a path is in, and the file's key. For a folder the key is empty."""
        given = Path(os.path.abspath(path))
        if not os.path.exists(given):
            raise GraphError(
                [Problem(_no_such_file(given), os.fspath(path), code=Code.MISSING_FILE)]
            )
        # A file has one key, and changes to it are announced, in the disk's letter case.
        top = Path(given.anchor)
        given = top / Spellings(top).of(given.relative_to(top).as_posix())
        folder = given if given.is_dir() else given.parent
        root = project_above(folder)
        key = "" if given.is_dir() else given.relative_to(root or folder).as_posix()
        if root is None:
            return cls(folder.resolve(), key, has_config=False, trusted=trusted), key
        return cls(root.resolve(), trusted=trusted), "" if key == CONFIG_FILE else key

    @cached_property
    def config(self) -> Config:
        if not self.files.is_project:
            return Config()
        try:
            return parse_config(self.files.text(self.files.key_of(CONFIG_FILE)))
        except MissingFile as error:  # such as a link that leads out of the project
            raise GraphError([Problem(str(error), CONFIG_FILE, code=Code.MISSING_FILE)]) from None

    @property
    def title(self) -> str:
        return self.config.title or Path(self.files.lone_file).stem or self.root.name

    @cached_property
    def registry(self) -> Registry:
        """The built-in nodes and components, and those of the project's modules."""
        registry, problems = catalog.standard_registry(), []
        if not self.files.is_project:
            catalog.add_everything_defined(registry)
        for listed in self.config.modules if self.is_trusted else ():
            try:
                catalog.add_module(registry, self.modules.load(listed))
            except MissingFile as error:
                problems.append(self.config.problem("modules", Code.MISSING_FILE, str(error)))
            except GraphError as error:
                problems += error.problems
            except (TypeError, ValueError) as error:  # a node that graphs cannot use
                problems.append(Problem(str(error), listed, code=Code.MISSING_FILE))
        if problems:
            raise GraphError(dict.fromkeys(problems))
        return registry

    @property
    def library(self) -> Library:
        dependencies = self.dependencies
        if self._library is None:
            self._library = Library(self.registry, self.files, dependencies)
            self._library.on_scene = self._adopt
        return self._library

    # Changes

    @property
    def revision(self) -> int:
        """A number that goes up at each change."""
        return self.files.revision

    def edit(self, key: str, text: str | None) -> None:
        """Lays an unsaved text over a file, or with None goes back to the disk's."""
        if text is None:
            self.files.overlay.pop(key, None)
        else:
            self.files.overlay[key] = text
        self._changed([key], reloads_python=key == CONFIG_FILE)

    def files_changed(self, keys: Iterable[str]) -> None:
        """These files or folders have changed, come or gone on the disk."""
        keys = self.files.files_at(keys)
        saved_code = (
            it for it in keys if self.modules.may_include(it) and it not in self.files.overlay
        )
        self._changed(keys, reloads_python=CONFIG_FILE in keys or any(saved_code))

    def go_to(self, version: Version) -> None:
        """Makes a frozen project have these texts. Its settings and Python classes stay."""
        if version is not self.version:
            keys = sorted({key for key, _ in self.version.items() ^ version.items()})
            for key in keys:
                self.files.overlay.pop(key, None)
            self.files.overlay |= {key: version[key] for key in keys if key in version}
            self.version = version
            self._changed(keys, reloads_python=False)
            self._take_in_changes()  # now, as the game's graphs ask their library directly

    def _changed(self, keys: list[str], reloads_python: bool) -> None:
        self.prefab_plans.clear()
        if not reloads_python:
            self.files.changed(keys)
            return
        self.files.forget()
        self._library, self._graph_files = None, {}
        for name in ("config", "registry"):
            vars(self).pop(name, None)
        self.modules.close()
        self.modules = type(self.modules)(self.files, afresh=True)

    @property
    def dependencies(self) -> Dependencies:
        """With every change taken in, which is put off until something is asked for."""
        if not self.files.dependencies.readers:
            self._take_in_changes()
        return self.files.dependencies

    def _take_in_changes(self) -> None:
        dependencies = self.files.dependencies
        if self.files.has_changes:
            keys, others = self.files.take_changes()
            others |= {(TEXT, key) for key in keys}
            if self._library is None:
                dependencies.drop(others)
            else:
                self._library.workspace.update(keys, others)
        dependencies.settle()

    # What the files make

    def unit(self, key: str) -> Unit:
        """A checked graph, errors and all. Ask again after a change."""
        return self.library.unit(key)

    def graph(self, key: str) -> Graph:
        return self.library.load(key)

    def graph_file(self, key: str) -> GraphFile:
        if key not in self._graph_files:
            library = self.library
            self._graph_files[key] = GraphFile(library, key, library.type_of(type_name(key), key))
        return self._graph_files[key]

    def document(self, key: str) -> Document:
        """Of a scene, a prefab or a lone graph. Shared by all who ask, so not to be changed."""
        return self._cached("document", key, self._document)

    def draft(self, key: str) -> Template:
        """A template made without looking for its graphs' errors, so editing a body keeps it."""
        return self._cached(
            _DRAFT, key, lambda _: self.check(key, self.document(key), is_draft=True)
        )

    def template(self, key: str) -> Template:
        """Of a scene, a prefab or a lone graph. Its `errors` include those of its graphs."""
        return self._cached("template", key, self._template)

    def playable(self, key: str) -> Template:
        """The draft. That of a large scene may come from the disk cache, with no document."""
        return self._cached(_PLAYABLE, key, self._playable)

    def plan(self, key: str) -> Plan:
        template = self.playable(key)
        if template.has_errors or not self._compiles(template.graphs):
            raise GraphError(self.template(key).errors)
        return self._cached("plan", key, self._plan)

    def is_unchanged(self, key: str) -> bool:
        """Whether a scene has been played, and no change has reached it since."""
        return self.dependencies.known((_PLAYABLE, key)) is not None

    def outdated(self, plans: Mapping[str, Plan]) -> list[tuple[str, Plan]]:
        """The plans that a change has reached, each with its key."""
        known = self.dependencies.known
        return [
            (key, it) for key, it in plans.items() if known((_PLAYABLE, key)) is not it.template
        ]

    def spawn_props(self, key: str) -> SpawnProps:
        """Of a prefab that has no errors."""
        return self._cached("spawn props", key, self._spawn_props)

    def styles(self) -> Styles:
        """Those of the project's theme."""
        return self._cached("styles", self.config.theme, self._styles)

    def translation_file(self) -> TranslationFile | None:
        path = self.config.translations
        return self._cached("translations", path, self._translation_file) if path else None

    def translate(self, scene: Scene, wanted: list[str]) -> None:
        """Gives a scene the translations, in the first of the wanted languages that they have."""
        if file := self.translation_file():
            scene.services[Locale].use(file.translations, wanted)

    def table_keys(self, sources: list[str]) -> list[str]:
        """Of the tables that these files read, and of the translations."""
        keys = self.files.tables_named_by(sources)
        with suppress(GraphError, MissingFile):
            if self.config.translations:
                keys.append(self.files.key_of(self.config.translations))
        return keys

    def defaults_of(self, kind: type[Component]) -> dict[str, Any]:
        """What its fields are where nothing sets them. A theme with errors does not count."""
        try:
            return info_of(kind).defaults | self.styles().fields_for(kind)
        except GraphError:
            return info_of(kind).defaults

    def start_scene(self) -> str:
        """The key of the scene that the game begins with."""
        try:
            key = self.files.key_of(self.config.start_scene)
        except MissingFile as error:
            if not self.files.is_project:
                message = f"this folder has no {CONFIG_FILE}; name a project, a scene or a graph"
                raise GraphError(
                    [Problem(message, str(self.root), code=Code.MISSING_FILE)]
                ) from None
            problem = self.config.problem(
                "start_scene", Code.MISSING_FILE, f"the start scene is missing: {error}"
            )
            raise GraphError([problem]) from None
        if suffix_of(key) not in (".scene", ".graph"):
            message = f'"{key}" is not a .scene file'
            raise GraphError([self.config.problem("start_scene", Code.WRONG_FILE, message)])
        return key

    def new_scene(self, *, saves: bool = False, **options: Any) -> Scene:
        """An empty scene with the project's settings. `options` are those of `Scene`."""
        config = self.config
        defaults: dict[str, Any] = {
            "fixed_rate": config.fixed_rate,
            "loop_limit": config.loop_limit,
            "max_fixed_steps": max(5, -(-int(config.fixed_rate) // 12)),
        }
        scene = Scene(**defaults | options)
        view = scene.services[View]
        view.size, view.pixel_art = Vec2(*map(float, config.size)), config.pixel_art
        scene.services.add(ProjectAssets(scene, self), Assets)
        self._configure(scene)
        if saves:
            scene.services[Saves].open(data_folder(self.title))
        return scene

    @collector_paused()
    def load(self, scene: Scene, key: str = "") -> None:
        """Builds a file, or the start scene, in a scene that `new_scene` made."""
        plan = self.plan(key or self.start_scene())
        try:
            assets_of(scene).load(plan)
        except Exception as error:  # such as a component's own __init__
            scene.report(error, None, f'loading "{plan.template.key}"')

    @property
    def _has_files(self) -> bool:
        return self.files.is_project or bool(self.files.lone_file)

    def _adopt(self, scene: Scene) -> None:
        """Lets graphs find their files in a scene that was made by hand."""
        present = scene.services.get(Assets)
        is_from_text = isinstance(present, ProjectAssets) and not present.project._has_files
        if present is None or type(present) is Assets or (is_from_text and self._has_files):
            scene.services.replace(ProjectAssets(scene, self), Assets)
            self._configure(scene)

    def _configure(self, scene: Scene) -> None:
        if self.config.input:
            scene.services[Input].define(self.config.input)
        if self.config.fonts:
            scene.services[Fonts].use(self.config.fonts)
        with suppress(GraphError) if scene.mode == "editor" else nullcontext():
            if self.config.translations:
                is_shown = scene.mode not in ("editor", "server") and not scene.headless
                self.translate(scene, system_languages() if is_shown else [])
        if self.config.theme:
            with suppress(GraphError) if scene.mode == "editor" else nullcontext():
                scene.services[Theme].use(self.styles())

    def _cached(self, what: str, key: str, make: Callable[[str], T]) -> T:
        return self.dependencies.result((what, key), lambda: make(key))

    def _document(self, key: str) -> Document:
        try:
            self.files.key_of(key)
        except MissingFile as error:
            raise GraphError([Problem(str(error), key, code=Code.MISSING_FILE)]) from None
        if suffix_of(key) == ".graph":
            script = ComponentEntry("Script", entries=[Property("graph", value_of(key))])
            return Document([ObjectEntry(Path(key).stem, entries=[script])], file=key)
        if self.parse_scene is read_scene and self.files.is_worth_storing(key):
            from wireplay_graphs.scenes.document_cache import cached_scene

            return cached_scene(self.files.text(key), key)
        if suffix_of(key) in (".scene", ".prefab"):
            return self.parse_scene(self.files.text(key), key)
        raise GraphError(
            [Problem("this is not a .scene, .prefab or .graph file", key, code=Code.WRONG_FILE)]
        )

    def check(self, key: str, document: Document, is_draft: bool = False) -> Template:
        """The template that a file would have with this document. It is not kept."""
        template = Template(key, document, is_draft=is_draft)
        self._depth += 1
        try:
            with collector_paused():
                check_document(self, template, self._depth)
        finally:
            self._depth -= 1
        template.problems += networking_problems(template, self.registry)
        template.problems += drawing_warnings(template)
        return template

    def _template(self, key: str) -> Template:
        draft = self.draft(key)
        return draft if self._compiles(draft.graphs) else self.check(key, draft.document)

    def _compiles(self, graphs: Iterable[str]) -> bool:
        try:
            for key in graphs:
                self.graph(key)
        except GraphError:
            return False
        return True

    @collector_paused()
    def _playable(self, key: str) -> Template:
        if not self.files.is_worth_storing(key) or self.dependencies.known((_DRAFT, key)):
            return self.draft(key)
        from wireplay.project.stored_templates import store_template, stored_template

        if (template := stored_template(self, key)) is None:
            template = self.draft(key)
            if not template.problems and not self.files.has_been_edited:
                store_template(self, template)
        return template

    @collector_paused()
    def _plan(self, key: str) -> Plan:
        return Plan(self.playable(key))

    def _styles(self, path: str) -> Styles:
        try:
            return styles_in(self.plan(self.files.key_of(path)).template) if path else Styles()
        except MissingFile as error:
            problem = self.config.places.problem(("ui", "theme"), Code.MISSING_FILE, str(error))
            raise GraphError([problem]) from None

    def _translation_file(self, path: str) -> TranslationFile:
        from wireplay.project.translations import read_translations

        try:
            key = self.files.key_of(path)
        except MissingFile as error:
            setting = ("text", "translations")
            raise GraphError(
                [self.config.places.problem(setting, Code.MISSING_FILE, str(error))]
            ) from None
        return read_translations(key, self.files.text(key))

    def _spawn_props(self, key: str) -> SpawnProps:
        return SpawnProps(self, key, self.draft(key).objects[0])


def assets_of(scene: Scene) -> ProjectAssets:
    assets = scene.services[Assets]
    if not isinstance(assets, ProjectAssets):
        raise ValueError("this scene does not belong to a project")
    return assets


def _no_such_file(path: Path) -> str:
    names = next(os.walk(path.parent), ("", [], []))
    return f"no such file or folder{did_you_mean(path.name, names[1] + names[2])}"
