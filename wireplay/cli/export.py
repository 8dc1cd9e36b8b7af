"""`wireplay export`."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from wireplay.cli.reporting import Failure, as_seen_from_here, how_to_install, problems_in, say


def command(
    path: Annotated[Path, typer.Argument(help="A project folder, a scene or a graph.")] = Path(),
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FOLDER", help="The default is dist/TITLE in the project."
        ),
    ] = None,
    zipped: Annotated[
        bool, typer.Option("--zip", help="Also make a zip file of it, ready to upload.")
    ] = False,
) -> None:
    """Build a folder that runs the game with no Python installed."""
    from wireplay.exporting.contents import contents_of
    from wireplay.exporting.destination import program_name
    from wireplay.project.inspection import Inspection
    from wireplay.project.project import Project

    project, key = Project.find(path)
    with problems_in(project.root):
        project.plan(key or project.start_scene())
        inspection = Inspection(project).check(None if project.files.is_project else [key])
        for problem in as_seen_from_here(inspection.problems, project.root):
            say(problem)
        if not all(problem.is_warning for problem in inspection.problems):
            say("The game has errors, so it was not exported.")
            raise typer.Exit(1)
        contents = contents_of(project, inspection)
    if find_spec("PyInstaller") is None:
        raise Failure(f"exporting needs PyInstaller; {how_to_install('export')}")
    from wireplay.exporting.export import STEPS, export, zip_up

    for name in sorted({module.partition(".")[0] for module in contents.modules}):
        if name not in sys.stdlib_module_names and name not in sys.modules and not find_spec(name):
            say(f"warning: the game imports `{name}`, which is not installed and so is left out")
    folder = output or project.root / "dist" / program_name(project.title)
    with _progress(len(STEPS) + zipped) as report:
        program, unlicensed = export(project, key, contents, folder, report)
        archive = zip_up(project, folder, report) if zipped else None
    if unlicensed:
        say(f"warning: add the licence of {', '.join(unlicensed)} to licenses/; none was found")
    size = sum(file.lstat().st_size for file in folder.rglob("*"))
    shared = f"{archive} ({archive.stat().st_size / 1e6:.0f} MB)" if archive else "the whole folder"
    say(f"Exported {project.title} ({size / 1e6:.0f} MB). Share {shared}. To play:")
    say(f"  {program}")


@contextmanager
def _progress(steps: int) -> Iterator[Callable[[str], None]]:
    """A bar in a terminal, and a line for each step elsewhere."""
    if not sys.stderr.isatty():
        yield lambda step: say(f"{step}...")
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TimeElapsedColumn

    columns = SpinnerColumn(), BarColumn(), TimeElapsedColumn(), "{task.description}"
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("Starting", total=steps + 1)
        yield lambda step: progress.update(task, description=step, advance=1)
