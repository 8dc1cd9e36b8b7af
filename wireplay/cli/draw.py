"""`wireplay draw`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from wireplay.cli.arguments import find_graph, picture_file
from wireplay.cli.reporting import as_seen_from_here, problems_in, say
from wireplay_graphs.problems import did_you_mean


def command(
    graph: Annotated[Path, typer.Argument(help="A .graph file.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", callback=picture_file, help="A .svg or .png file.")
    ],
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Draw just the roots, funcs or states of this name."),
    ] = None,
) -> None:
    """Draw a graph as the editor shows it."""
    from wireplay.drawing.pages import graph_drawing, save_drawing
    from wireplay_graphs.checking.workspace import Workspace
    from wireplay_graphs.picture.arrangement import load_arrangement
    from wireplay_graphs.picture.build import roots_by_name

    project, key = find_graph(graph)
    with problems_in(project.root):
        unit = Workspace(project.registry, project.files).check(key)
    named = roots_by_name(unit.model)
    for name in only or ():
        if name not in named:
            message = f"the graph has no root, func or state `{name}`{did_you_mean(name, named)}"
            raise typer.BadParameter(message, param_hint="--only")
    chosen = {root for name in only for root in named[name]} if only else None
    save_drawing(graph_drawing(unit, load_arrangement(graph), chosen), output)
    for problem in as_seen_from_here(unit.problems, project.root):
        say(problem)
    if unit.errors:
        raise typer.Exit(1)
