"""Writing a play to a file as it happens."""

from __future__ import annotations

import logging
import os
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from wireplay.recording import file
from wireplay.recording.destination import Destination
from wireplay.recording.file import Header, RecordingError, Writer
from wireplay.recording.frames import Frame, Start
from wireplay.recording.hashing import StateHasher

if TYPE_CHECKING:
    from wireplay.project.project import Project
    from wireplay_engine.scene.scene import Scene

_WRITE_EVERY_SECONDS = 0.5


class Recorder:
    """Loads `key` into a new scene, and records each `tick`. Raises RecordingError.

    If the disk fills up later, the game goes on, `has_failed` is set, and an earlier recording
    at `path` stays as it was.
    """

    def __init__(self, path: Path, project: Project, scene: Scene, key: str) -> None:
        self.has_failed = False
        self._path, self._hasher = path, StateHasher(scene)
        self._unwritten: list[Frame] = []
        self._is_between_frames = True
        try:
            make_way(path)
            start = Start.of(scene, key)
            project.load(scene, key)
            header = header_for(path, project, start, self._hasher.take())
            self._destination = Destination(path)
            try:
                self._writer = Writer(self._destination.open(), header)
            except OSError:
                self._destination.give_up(keeps_part=False)
                raise
        except OSError as error:
            raise RecordingError(path, f"cannot write the file: {error.strerror}") from None
        self._written_at = monotonic()

    def tick(self, scene: Scene, seconds: float) -> None:
        if monotonic() - self._written_at > _WRITE_EVERY_SECONDS:
            self._write()
        # First, so that a frame that never ends is kept when the player interrupts it.
        self._unwritten.append(frame := Frame.coming(scene, seconds))
        self._is_between_frames = False
        scene.tick(seconds)
        self._is_between_frames = True
        frame.state = self._hasher.take_if_due()

    def close(self) -> None:
        """Call it before the scene is unloaded."""
        if self._unwritten and self._unwritten[-1].state is None and self._is_between_frames:
            self._unwritten[-1].state = self._hasher.take()
        self._write(is_last=True)

    def _write(self, is_last: bool = False) -> None:
        frames, self._unwritten, self._written_at = self._unwritten, [], monotonic()
        if self.has_failed:
            return
        try:
            if not self._writer.add(frames):
                self._destination.complete()
                self._fail(too_large())
            elif is_last:
                self._writer.finish()
                self._destination.complete()
        except OSError as error:
            outcome = self._destination.give_up(keeps_part=True)
            self._fail(f"{error.strerror}{outcome}")

    def _fail(self, cause: str) -> None:
        self.has_failed = True
        logging.getLogger("wireplay").error("%s: error: recording stops: %s", self._path, cause)


def make_way(path: Path) -> None:
    """Only a recording may be replaced. Raises RecordingError or OSError."""
    if not file.is_replaceable(path):
        raise RecordingError(path, "this exists and is not a recording; give another name")
    path.parent.mkdir(parents=True, exist_ok=True)


def header_for(path: Path, project: Project, start: Start, state: int) -> Header:
    return Header(start, state, _places(project, path), project.title, project.config.version)


def too_large() -> str:
    return f"a recording is at most {file.LARGEST_FILE >> 20} MiB"


def _places(project: Project, recording: Path) -> tuple[str, ...]:
    """The first holds when both are moved together, and the second when only the recording is."""
    try:
        relative = os.path.relpath(project.root, recording.resolve().parent)
    except ValueError:  # on another drive
        return (project.root.as_posix(),)
    return Path(relative).as_posix(), project.root.as_posix()
