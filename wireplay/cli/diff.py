"""`wireplay diff`."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wireplay.cli.arguments import picture_file
from wireplay.cli.reporting import Failure, problems_in, say
from wireplay_graphs.problems import GraphError

if TYPE_CHECKING:
    from wireplay.project.project import Project
    from wireplay_graphs.checking.unit import Unit
    from wireplay_graphs.model import Model

_VERSION = "A file, a folder, REVISION:FILE, or a git revision."


def command(
    old: Annotated[str, typer.Argument(help=_VERSION)],
    new: Annotated[str, typer.Argument(help="The same; the current folder if left out.")] = ".",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", callback=picture_file, help="A .svg or .png file to draw."),
    ] = None,
) -> None:
    """List the nodes that were added, removed and changed."""
    from wireplay.drawing.pages import change_rows, changes_drawing, save_drawing
    from wireplay.drawing.report import report_lines
    from wireplay.drawing.shapes import visible
    from wireplay.drawing.versions import NotFound, version_pairs
    from wireplay_graphs.picture.changes import compare
    from wireplay_graphs.text.parser import parse_model

    try:
        pairs = version_pairs(old, new)
    except NotFound as error:
        raise Failure(error) from None
    rows, has_failed = [], False
    totals: Counter[str] = Counter()
    projects: dict[Path, Project] = {}
    for before, after in pairs:
        try:
            was, now = (parse_model(each.text(), each.label) for each in (before, after))
        except (GraphError, NotFound) as error:  # the other files can still be compared
            say(error)
            has_failed = True
            continue
        comparison = compare(was, now)
        if not comparison.changes:
            continue
        totals.update("moved" if each.is_move else each.what for each in comparison.changes)
        labels = [each.label if each.exists else "(no file)" for each in (before, after)]
        print(visible(" -> ".join(labels)))
        print(*report_lines(comparison.changes, was, now), sep="\n")
        if output is not None:
            units = _checked(before.path, was, projects), _checked(after.path, now, projects)
            rows += change_rows(comparison, *units, before.label, after.label)
    total = ", ".join(f"{number:,} {what}" for what, number in sorted(totals.items()))
    if total or not has_failed:
        say(total or "no changes")
    if output is not None and (total or not has_failed):
        save_drawing(changes_drawing(rows), output)
    if has_failed:
        raise typer.Exit(1)


def _checked(path: Path, model: Model, projects: dict[Path, Project]) -> Unit:
    """Against the project as it is now, which only supplies colours and the names of pins."""
    from wireplay.project.project import Project
    from wireplay_graphs.checking.workspace import Workspace

    path = Path(os.path.abspath(path))
    project, _ = Project.find(next(each for each in (path, *path.parents) if each.exists()))
    if project.files.is_project:
        project = projects.setdefault(project.root, project)
    key = Path(os.path.relpath(path.parent.resolve() / path.name, project.root)).as_posix()
    with problems_in(project.root):
        unit = Workspace(project.registry, project.files).check(key, model)
    unit.problems.clear()
    return unit
