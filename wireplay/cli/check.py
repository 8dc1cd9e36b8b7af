"""`wireplay check`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from wireplay.cli.reporting import as_seen_from_here, counted, say
from wireplay_graphs.problems import Code, GraphError, Problem


def command(
    paths: Annotated[list[Path] | None, typer.Argument(help="Projects, folders or files.")] = None,
) -> None:
    """Find errors without running anything."""
    from wireplay.project.inspection import Inspection
    from wireplay.project.project import Project

    problems: dict[Problem, None] = {}
    inspections: dict[tuple[Path, str], Inspection] = {}
    for path in (each for given in paths or [Path()] for each in _targets(given)):
        try:
            project, key = Project.find(path)
        except GraphError as error:
            problems |= dict.fromkeys(error.problems)
            continue
        if not key and not project.files.is_project:
            problems[Problem("there is nothing to check in this folder", str(path))] = None
            continue
        identity = project.root, project.files.lone_file
        inspections.setdefault(identity, Inspection(project)).check([key] if key else None)
    for (root, _), inspection in inspections.items():
        seen = [*inspection.problems, *_misspelt_config(root)]
        problems |= dict.fromkeys(as_seen_from_here(seen, root))
    for problem in sorted(problems, key=lambda it: (it.file, it.place)):
        say(problem)
    files = {root / key for (root, _), each in inspections.items() for key in each.sources}
    warnings = sum(problem.is_warning for problem in problems)
    errors = len(problems) - warnings
    found = f"{counted(errors, 'error')}, {counted(warnings, 'warning')}"
    say(f"Checked {counted(len(files), 'file')}: {found}.")
    raise typer.Exit(1 if errors else 0)


def _misspelt_config(folder: Path) -> list[Problem]:
    """`Game.toml` makes a project on Windows and macOS, but not on Linux."""
    from wireplay.project.config import CONFIG_FILE
    from wireplay_engine.files.letter_case import Spellings

    if (name := Spellings(folder).of(CONFIG_FILE)) == CONFIG_FILE:
        return []
    message = f'rename this to "{CONFIG_FILE}"; where capitals matter, as on Linux, it is not read'
    return [Problem(message, name, is_warning=True, code=Code.LETTER_CASE)]


def _targets(path: Path) -> list[Path]:
    """A folder stands for the projects in it, and for its files that belong to none of those."""
    from wireplay.project.config import CONFIG_FILE
    from wireplay.project.files import SOURCE_SUFFIXES, walk

    if not path.is_dir() or (path / CONFIG_FILE).exists():
        return [path]
    configs = [it for it in walk(path, (CONFIG_FILE,), True) if it.name == CONFIG_FILE]
    return [*configs, *walk(path, SOURCE_SUFFIXES)] or [path]
