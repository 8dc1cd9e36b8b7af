"""One run of a game inside the editor."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wireplay.editor.state.log import Log, LogLine
from wireplay.editor.state.watchdog import PATIENCE_SECONDS, Stuck, time_limit
from wireplay.project.project import Project
from wireplay_engine.errors import SceneError
from wireplay_engine.rendering.view import View
from wireplay_engine.scene import Scene
from wireplay_graphs.problems import Place, Problem
from wireplay_nodes.runtime import Runtime

STEP_SECONDS = 1 / 60
LONGEST_FRAME = 0.1


class PlaySession:
    """It has a project of its own, with the texts of the moment when it began, so editing and
    playing never disturb each other. Saved data stays in memory. Raises GraphError.

    `before_tick` runs ahead of each frame (input is fed there), `tick` is the frame, and
    `after_tick` follows it. Each is given the scene and the frame's seconds.
    """

    def __init__(self, edited: Project, key: str, log: Log, seed: int) -> None:
        files = edited.files
        self.project = Project(edited.root, files.lone_file, has_config=files.is_project)
        self.project.files.overlay |= files.overlay
        self.key, self.seed = key, seed
        self.is_paused = False
        self.is_over = False
        self.patience = PATIENCE_SECONDS
        self.before_tick: list[Callable[[Scene, float], None]] = []
        self.tick: Callable[[Scene, float], None] = Scene.tick
        self.after_tick: list[Callable[[Scene, float], None]] = []
        self._log = log
        self._logged: list[LogLine] = []
        self._steps_asked = 0
        try:
            self.project.plan(key)
        except BaseException:
            self.project.modules.close()
            raise
        self.scene = self.project.new_scene(seed=seed)
        self.scene.services[Runtime].on_log = self._print
        with self.guarded():
            self.project.load(self.scene, key)

    def step(self) -> None:
        """Pauses, and lets the next `advance` run one frame."""
        self.is_paused = True
        self._steps_asked += 1

    def advance(self, seconds: float) -> bool:
        """Runs a frame unless it is paused, and says whether it did."""
        if self.is_over or (self.is_paused and not self._steps_asked):
            return False
        if self.is_paused:
            self._steps_asked -= 1
            seconds = STEP_SECONDS
        with self.guarded():
            for stage in (*self.before_tick, self.tick, *self.after_tick):
                stage(self.scene, min(seconds, LONGEST_FRAME))
        self.is_over |= self.scene.services[View].quit_requested
        return True

    def stop(self) -> None:
        with self.guarded():
            self.scene.unload()
        self.project.modules.close()
        self.is_over = True

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Around anything that runs the game's code."""
        try:
            with time_limit(self.patience):
                yield
        except SystemExit:
            self._log.write("The game called exit().")
            self.is_over = True
        except (Exception, Stuck) as error:
            self._log.write(f"The game stopped: {type(error).__name__}: {error}", True)
            self.is_over = True
        self._collect_errors()

    def _print(self, text: str) -> None:
        self._log.write(text)

    def _collect_errors(self) -> None:
        errors = self.scene.errors
        del self._logged[len(errors) :]
        for error in errors[len(self._logged) :]:
            text = str(error).removesuffix(f", {error.count} times")
            self._logged.append(self._log.write(text, True, self._source(error)))
        for error, line in zip(errors, self._logged, strict=True):
            line.count = max(line.count, error.count)

    def _source(self, error: SceneError) -> Problem | None:
        path = self.project.root / Path(error.file)
        if not error.file or not path.is_relative_to(self.project.root):
            return None
        key = path.relative_to(self.project.root).as_posix()
        message = re.sub(rf"^{re.escape(key)}:\d+:\d+: error: ", "", error.message)
        return Problem(message, key, Place(error.line, 1))
