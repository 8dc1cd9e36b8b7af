"""Which of a project's files a player needs, and what its Python code imports."""

from __future__ import annotations

import ast
import os
import posixpath
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field

from wireplay.exporting.archive import is_archive_name
from wireplay.project.config import CONFIG_FILE
from wireplay.project.files import suffix_of, walk
from wireplay.project.inspection import Inspection
from wireplay.project.modules import module_name
from wireplay.project.project import Project
from wireplay_engine.files.assets import AssetError
from wireplay_engine.rendering.image_files import PICTURE_SUFFIXES, plain_png_size
from wireplay_engine.rendering.image_sheets import is_sheet
from wireplay_engine.rendering.typesetting.font_files import BUILT_IN, FONT_SUFFIXES
from wireplay_graphs.problems import GraphError, Place, Problem
from wireplay_nodes.tables.decoding import DATA_SUFFIXES

_ZSTANDARD = "backports" if sys.version_info < (3, 14) else "compression"
_WORK_FOLDERS = ("build", "dist", "docs", "tests", "tools")
_WORK_FILES = (
    *("readme.md", "todo.md", "pyproject.toml", "requirements.txt", "thumbs.db", "desktop.ini"),
    *(".py", ".pyc", ".pyi", ".layout", ".replay", ".tiled-project", ".tiled-session"),
    *(".ase", ".aseprite", ".blend", ".kra", ".psd", ".xcf", ".bak", ".orig", "~"),
)


@dataclass
class Contents:
    """`imports` has the statements that reach outside the project, and `modules` what they name."""

    keys: set[str] = field(default_factory=set)
    sources: list[str] = field(default_factory=list)  # the graphs, scenes and prefabs
    imports: set[str] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)
    languages: list[str] = field(default_factory=list)


def contents_of(project: Project, inspection: Inspection) -> Contents:
    """A graph may compute a path, so a project's files are kept unless they are plainly for work.

    Every graph, scene and prefab is kept, since a server compares them with its own.
    """
    contents = Contents({*inspection.sources, *(key for _, key in inspection.assets)})
    contents.sources = list(inspection.sources)
    if project.files.is_project:
        contents.keys |= {project.files.key_of(it) for it in [project.config.icon] if it}
        contents.keys |= {CONFIG_FILE, *project.files.keys(), *_data_files(project)}
        contents.keys |= {project.files.key_of(it) for it in project.config.fonts if it != BUILT_IN}
        _add_code(project, contents)
    if project.config.fonts or any(suffix_of(key) in FONT_SUFFIXES for key in contents.keys):
        contents.modules.add("uharfbuzz")
    if file := project.translation_file():
        contents.modules.add("babel")
        contents.languages = file.languages
    contents.modules |= _libraries_named(project, contents)
    pictures = {key for key in contents.keys if suffix_of(key) in PICTURE_SUFFIXES}
    pictures |= {key for kind, key in inspection.assets if kind == "image" and not is_sheet(key)}
    if any(_needs_pillow(project, key) for key in pictures):
        contents.imports.add("import PIL.Image")
        contents.modules.add("PIL")
    return contents


def _libraries_named(project: Project, contents: Contents) -> set[str]:
    """Those of the engine's that only a certain component or kind of file needs."""
    has_python = bool(project.config.modules)  # which may do anything
    texts = [project.files.text(key) for key in contents.sources]
    return {
        library
        for library, is_used in (
            ("pymunk", any("Body" in text for text in texts)),
            (_ZSTANDARD, any("TileMap" in text for text in texts)),
            ("charset_normalizer", any(suffix_of(it) in DATA_SUFFIXES for it in contents.keys)),
        )
        if is_used or has_python
    }


def _needs_pillow(project: Project, key: str) -> bool:
    try:
        return not plain_png_size(project.root / key, key)
    except AssetError:  # copying it will say so
        return False


def _data_files(project: Project) -> Iterator[str]:
    for file in walk(project.root, ("",)):
        key = file.relative_to(project.root).as_posix()
        is_for_work = key.partition("/")[0] in _WORK_FOLDERS or key.lower().endswith(_WORK_FILES)
        is_inside = os.path.isfile(file) and file.resolve().is_relative_to(project.root)
        if is_inside and not is_for_work and not is_archive_name(file.name):
            yield key


def _add_code(project: Project, contents: Contents) -> None:
    names = [module_name(listed) for listed in project.config.modules]
    for name in names:  # which grows as it goes
        if "." in name:
            names.append(name.rpartition(".")[0])
        key = project.modules.source_of(name)
        if key is None or key in contents.keys:
            continue
        contents.keys.add(key)
        for statement, imported in _imports_in(project.files.text(key), key):
            is_relative = statement.startswith("from .")
            if is_relative or project.modules.is_own(imported[0]):
                names += imported
            else:
                contents.imports.add(statement)
                contents.modules.update(imported)


def _imports_in(source: str, key: str) -> Iterator[tuple[str, list[str]]]:
    """Each statement, also inside functions, with the names that may be modules."""
    try:
        tree = ast.parse(source)
    except SyntaxError as error:  # `check` never meets a file that only a function imports
        place = Place(error.lineno or 0, error.offset or 1)
        raise GraphError([Problem(error.msg, key, place, (error.text or "").rstrip())]) from None
    package = [name for name in posixpath.dirname(key).split("/") if name]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((f"import {alias.name}", [alias.name]) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module != "__future__":
            base = package[: len(package) + 1 - node.level] if node.level else []
            base = [*base, node.module] if node.module else base
            members = [[*base, alias.name] for alias in node.names if alias.name != "*"]
            yield ast.unparse(node), [".".join(each) for each in (base, *members) if each]
