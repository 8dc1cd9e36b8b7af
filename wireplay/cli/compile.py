"""`wireplay compile`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from wireplay.cli.reporting import as_seen_from_here, problems_in, say
from wireplay_graphs.problems import GraphError, Problem


def command(graph: Annotated[Path, typer.Argument(help="A .graph file.")]) -> None:
    """Show a graph's generated Python, and what runs natively."""
    from wireplay.project.project import Project

    project, key = Project.find(graph)
    if not key.lower().endswith(".graph"):
        raise GraphError([Problem("a .graph file is needed here", str(graph))])
    with problems_in(project.root):
        loaded = project.graph(key)
    for warning in as_seen_from_here(loaded.warnings, project.root):
        say(warning)
    print(loaded.describe().rstrip("\n"))
