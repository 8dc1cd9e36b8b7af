"""The public ways in from Python."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Literal

from wireplay.project.modules import Modules
from wireplay.project.project import Project
from wireplay_engine.scene.scene import Scene
from wireplay_graphs.problems import Code, GraphError, Problem
from wireplay_nodes.binding.graph import Graph

# As anywhere in Python, a module runs once, so that its classes are the same for every graph.
_modules_by_root: dict[Path, Modules] = {}


def _find(path: str | os.PathLike[str]) -> tuple[Project, str]:
    project, key = Project.find(path)
    if project.files.is_project:
        project.modules = _modules_by_root.setdefault(project.root, project.modules)
    return project, key


def parse_graph(text: str) -> Graph:
    """The graph that a text spells. Its paths start at the current folder. Raises GraphError."""
    return Project(Path.cwd().resolve(), has_config=False).library.parse(text, "<graph>")


def load_graph(path: str | os.PathLike[str]) -> Graph:
    """The graph in a file, as part of the project above it, if any. Raises GraphError."""
    project, key = _find(path)
    if not key:
        raise GraphError(
            [Problem("a .graph file is needed here", os.fspath(path), code=Code.WRONG_FILE)]
        )
    return project.graph(key)


def load_game(
    path: str | os.PathLike[str],
    *,
    seed: int = 0,
    headless: bool = False,
    strict: bool = False,
    tier: Literal["auto", "python", "native"] = "auto",
) -> Scene:
    """A project's start scene, a scene file or a lone graph, ready to tick. Raises GraphError."""
    project, key = _find(path)
    scene = project.new_scene(seed=seed, headless=headless, strict=strict, tier=tier)
    project.load(scene, key)
    return scene
