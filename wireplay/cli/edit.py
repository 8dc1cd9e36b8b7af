"""`wireplay edit`."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from wireplay.cli.reporting import Failure, how_to_install

_NO_DISPLAY = (
    "the editor needs a display. Start it from a desktop, "
    "or over `ssh -X`; on a server, `xvfb-run` provides one."
)


def command(
    path: Annotated[
        Path | None, typer.Argument(help="A project, one of its files, or an empty folder.")
    ] = None,
) -> None:
    """Open the editor, or outside any project its start screen."""
    if find_spec("imgui_bundle") is None:
        raise Failure(f"the editor is not installed; {how_to_install('editor')}")
    from wireplay.project.project import Project
    from wireplay.templates.creating import create_empty, is_empty
    from wireplay_engine.platform.window import DisplayError, NoDisplayError, require_display

    project, key = Project.find(path or Path())
    is_bare_folder = not key and not project.files.is_project
    has_no_project = is_bare_folder and not is_empty(project.root)
    if has_no_project and path:
        raise Failure(
            f"{path} has no game.toml and is not empty; name a project, a file or an empty "
            "folder, or make a project with `wireplay new NAME`"
        )
    try:
        require_display()
    except DisplayError as error:
        raise Failure(_NO_DISPLAY if isinstance(error, NoDisplayError) else error) from None
    if is_bare_folder and not has_no_project:
        create_empty(project.root)
        project, key = Project.find(project.root)
    from wireplay.editor.app.main import edit, tune_garbage_collector

    tune_garbage_collector()
    try:
        edit(None if has_no_project else project, key)
    except DisplayError as error:
        raise Failure(error) from None
