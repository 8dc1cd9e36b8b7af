"""One export, from a checked game to its folder."""

from __future__ import annotations

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from wireplay.exporting import destination, freezing
from wireplay.exporting.contents import Contents
from wireplay.exporting.licences import write_licences
from wireplay.project.project import Project
from wireplay_graphs.problems import GraphError, Problem

_COPYING, _LICENCES, _TRYING = "Copying the game", "Gathering the licences", "Trying it"
STEPS = (*freezing.STAGES.values(), _COPYING, _LICENCES, _TRYING)

_TRIAL_SECONDS = 120


def export(
    project: Project, key: str, contents: Contents, folder: Path, report: Callable[[str], None]
) -> Path:
    """Gives the program's path. `report` is told as each of the steps begins. Raises GraphError."""
    name = destination.program_name(project.title)
    try:
        former = [folder.resolve() / each for each in destination.replaceable(folder)]
        keys = [it for it in contents.keys if not _is_under(project.root / it, former)]
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(
            "", destination.WORK_PREFIX, folder.resolve().parent
        ) as work:
            built, sources = freezing.freeze(name, contents, Path(work), report)
            (program,) = (each.name for each in built.iterdir() if each.is_file())
            report(_COPYING)
            _copy_game(project, key, keys, built / freezing.RUNTIME)
            report(_LICENCES)
            write_licences(built / "licenses", sources)
            destination.deliver(built, folder)
    except OSError as error:
        message = f"cannot export: {error.strerror or error}"
        raise GraphError([Problem(message, str(error.filename or folder))]) from None
    return folder / program


def trial_failure(program: Path, report: Callable[[str], None]) -> str:
    """What went wrong in one frame with no window, such as an import that was not foreseen."""
    report(_TRYING)
    command = [str(program.absolute()), "--headless", "--frames", "1"]
    try:
        trial = subprocess.run(
            command, capture_output=True, errors="replace", timeout=_TRIAL_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (trial.stderr.strip() or f"exit status {trial.returncode}") if trial.returncode else ""


def _is_under(file: Path, folders: list[Path]) -> bool:
    return any(file.is_relative_to(folder) for folder in folders)


def _copy_game(project: Project, start: str, keys: list[str], runtime: Path) -> None:
    # The folder keeps its name, which is the title of a game that has no other.
    root = runtime / destination.GAME_FOLDER / project.root.name
    for key in keys:
        (root / key).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(project.root / key, root / key)
    settings = {"folder": project.root.name, "key": start, "is_project": project.files.is_project}
    (runtime / destination.START_FILE).write_text(json.dumps(settings))
