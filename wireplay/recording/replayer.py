"""Running a recording's frames again, and finding the game that it was made in."""

from __future__ import annotations

import os
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from wireplay.project.config import CONFIG_FILE
from wireplay.project.files import project_above
from wireplay.project.project import Project
from wireplay.recording.file import Recording, RecordingError
from wireplay.recording.frames import Difference
from wireplay.recording.hashing import StateHasher

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


class Replayer:
    """For a scene that was begun as the recording's was. `difference` is the first one."""

    def __init__(self, recording: Recording, scene: Scene) -> None:
        self.difference: Difference | None = None
        self._scene, self._frames = scene, recording.frames()
        # Hashing stops machine code from spawning, which the replay of a crash may need.
        self._hasher = None if recording.header.state is None else StateHasher(scene)
        self._agreed_in = -1
        self._compare(recording.header.state)

    def step(self) -> bool:
        """Runs the next frame, and says whether there was one."""
        if (frame := next(self._frames, None)) is None:
            return False
        frame.run(self._scene)
        self._compare(frame.state)
        return True

    def _compare(self, state: int | None) -> None:
        if state is None or self._hasher is None or self.difference is not None:
            return
        if state == self._hasher.take():
            self._agreed_in = self._scene.time.ticks
        else:
            self.difference = Difference(self._agreed_in + 1, self._scene.time.ticks)


def find_game(recording: Recording) -> Project:
    """Where the recording says, or else around the current folder. Raises RecordingError.

    A recording may come from a stranger, so it cannot choose Python code to be run.
    """
    header, here = recording.header, project_above(Path.cwd().resolve())
    for place in header.places:
        if PureWindowsPath(place).drive.startswith("\\\\") or place[:2] in ("//", "\\\\"):
            continue  # merely looking at it would call another machine
        project = _project_at(recording.path.resolve().parent / place, header.start.scene)
        if project is None:
            continue
        if project.config.modules and project.root != here:
            cause = "its game has Python modules, which a recording may not choose to run"
            advice = f'if you trust the game, add --game "{project.root}"'
            raise RecordingError(recording.path, f"{cause}; {advice}")
        return project
    project = _project_at(here, header.start.scene) if here else None
    if project is None or project.title != header.title:
        cause = f"cannot find its game, {header.title!r}; say where it is with --game PATH"
        raise RecordingError(recording.path, cause)
    return project


def _project_at(folder: Path, key: str) -> Project | None:
    if not os.path.isdir(folder) or not os.path.isfile(folder / key.lstrip("/\\")):
        return None
    if os.path.isfile(folder / CONFIG_FILE):
        return Project(folder.resolve())
    return Project(folder.resolve(), key, has_config=False)
