"""Arguments that several commands take."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from wireplay_graphs.problems import GraphError, Problem

if TYPE_CHECKING:
    from wireplay.project.project import Project


def picture_file(path: Path | None) -> Path | None:
    if path is not None and path.suffix.lower() not in (".svg", ".png"):
        raise typer.BadParameter("the name must end in .svg or .png")
    return path


def find_graph(path: Path) -> tuple[Project, str]:
    """The project of a .graph file, and the file's key."""
    from wireplay.project.project import Project

    project, key = Project.find(path)
    if not key.lower().endswith(".graph"):
        raise GraphError([Problem("a .graph file is needed here", str(path))])
    return project, key
