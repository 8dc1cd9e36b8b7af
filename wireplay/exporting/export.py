"""One export, from a checked game to its folder."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import wireplay
from wireplay.exporting import destination, freezing
from wireplay.exporting.archive import archive_name, write_archive
from wireplay.exporting.contents import Contents
from wireplay.exporting.licences import write_licences
from wireplay.exporting.machine_code import can_compile_ahead, compile_ahead
from wireplay.project.project import Project
from wireplay_engine.files.held_files import patiently
from wireplay_graphs.problems import GraphError, Problem

_COMPILING, _COPYING = "Compiling the graphs", "Copying the game"
_LICENCES, _TRYING, DELIVERING = "Gathering the licences", "Trying it", "Moving it into place"
STEPS = (*freezing.STAGES.values(), _COMPILING, _COPYING, _LICENCES, _TRYING, DELIVERING)
ZIPPING = "Making the zip file"

_TRIAL_SECONDS = 120
_OWN_LICENCE = re.compile(r"(licen[cs]e|copying|credits)(\.\w+)?", re.IGNORECASE)


class Exported(NamedTuple):
    program: Path
    unlicensed: list[str]  # the libraries whose licence texts were not found


def export(
    project: Project, key: str, contents: Contents, folder: Path, report: Callable[[str], None]
) -> Exported:
    """`report` is told as each of the steps begins. Raises GraphError."""
    with _refusing(folder):
        former = [folder.resolve() / each for each in destination.replaceable(folder)]
        keys = [it for it in contents.keys if not _is_under(project.root / it, former)]
        folder.parent.mkdir(parents=True, exist_ok=True)
        with destination.work_folder(folder) as work:
            built, sources = freezing.freeze(project, contents, work, report)
            (program,) = (each.name for each in built.iterdir() if each.is_file())
            runtime = built / freezing.RUNTIME
            if can_compile_ahead():
                report(_COMPILING)
                compile_ahead(project, contents.sources, runtime / destination.MACHINE_CODE)
            report(_COPYING)
            _copy_game(project, key, keys, runtime)
            report(_LICENCES)
            unlicensed = write_licences(built / "licenses", sources)
            _copy_own_licences(project, keys, built / "licenses")
            report(_TRYING)
            if failure := _trial_failure(built / program):
                message = f"it was not exported, as its first frame failed:\n{failure}"
                raise GraphError([Problem(message, str(project.root))])
            report(DELIVERING)
            destination.deliver(built, folder)
    return Exported(folder / program, unlicensed)


def zip_up(project: Project, folder: Path, report: Callable[[str], None]) -> Path:
    """Beside the folder, and with whatever was added to that. Raises GraphError."""
    report(ZIPPING)
    top = destination.program_name(project.title)
    file = folder.resolve().with_name(archive_name(top, project.config.version))
    with _refusing(file), destination.work_folder(folder) as work:
        write_archive(folder, top, work / file.name)
        patiently(partial((work / file.name).replace, file))
    return file


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"cannot export: {error.strerror or error}"
        raise GraphError([Problem(message, str(error.filename or path))]) from None


def _trial_failure(program: Path) -> str:
    """What went wrong in one frame with no window, such as an import that was not foreseen."""
    command = [str(program.absolute()), "--headless", "--frames", "1"]
    try:
        # Away from the project, whose files a player does not have.
        trial = subprocess.run(
            command,
            cwd=program.parent,
            capture_output=True,
            errors="replace",
            timeout=_TRIAL_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    return (trial.stderr.strip() or f"exit status {trial.returncode}") if trial.returncode else ""


def _is_under(file: Path, folders: list[Path]) -> bool:
    return any(file.is_relative_to(folder) for folder in folders)


def _copy_own_licences(project: Project, keys: list[str], folder: Path) -> None:
    for key in filter(_OWN_LICENCE.fullmatch, keys):
        shutil.copyfile(project.root / key, folder / key)


def _copy_game(project: Project, start: str, keys: list[str], runtime: Path) -> None:
    # The folder keeps its name, which is the title of a game that has no other.
    root = runtime / destination.GAME_FOLDER / project.root.name
    for key in keys:
        (root / key).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(project.root / key, root / key)
    settings = {"folder": project.root.name, "key": start, "is_project": project.files.is_project}
    game = f"{project.title} {project.config.version}".strip()
    settings |= {"title": project.title, "about": f"{game} (Wireplay {wireplay.__version__})"}
    (runtime / destination.START_FILE).write_text(json.dumps(settings))
