"""A recording that is always running, in case the game crashes."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from wireplay.recording.file import Header, Writer
from wireplay.recording.frames import Frame, Start

if TYPE_CHECKING:
    from wireplay.project.project import Project
    from wireplay_engine.scene.scene import Scene


class BlackBox:
    """Loads `key` into a new scene. With no `path`, or once the disk refuses, the game only plays.

    Each frame is written before it runs, so the one that crashes is kept. It takes no hashes.
    """

    def __init__(self, path: Path | None, project: Project, scene: Scene, key: str) -> None:
        self._stream: BinaryIO | None = None
        self._writer: Writer | None = None
        if path is not None:
            start = Start.of(scene, key or project.start_scene())
            header = Header(start, None, (), project.title, project.config.version)
            with suppress(OSError):
                self._stream = path.open("wb")
                self._writer = Writer(self._stream, header)
        project.load(scene, key)

    def tick(self, scene: Scene, seconds: float) -> None:
        try:
            if self._writer and not self._writer.add([Frame.coming(scene, seconds)]):
                self._writer = None
        except OSError:
            self._writer = None
        scene.tick(seconds)

    def close(self) -> None:
        if self._stream is not None:
            with suppress(OSError), self._stream:
                if self._writer is not None:
                    self._writer.finish()
