"""One run of a game inside the editor."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

from wireplay.editor.state.log import Log, LogLine
from wireplay.editor.state.watchdog import PATIENCE_SECONDS, Stuck, time_limit
from wireplay.project.project import Project
from wireplay.recording.frames import Start
from wireplay.recording.timeline import Timeline
from wireplay.reloading.reloader import Reloader
from wireplay.reloading.versions import errors_in, frozen
from wireplay_engine.errors import SceneError
from wireplay_engine.input.controls import InputEvent
from wireplay_engine.input.service import Input
from wireplay_engine.rendering.view import View
from wireplay_engine.scene import Scene
from wireplay_graphs.problems import GraphError, Place, Problem

STEP_SECONDS = 1 / 60
LONGEST_FRAME = 0.1

_SEEK_SECONDS = 0.04  # in each of the editor's frames
_QUIET_SECONDS = 0.4  # before an unsaved edit is taken, so that typing and dragging stay smooth


class PlaySession:
    """It has a project of its own, which takes each edit that has no errors, and a `timeline`
    that records it. Saved data stays in memory. Raises GraphError.

    `before_tick` runs ahead of each frame (input is fed there), `tick` is the frame, and
    `after_tick` follows it. Each is given the scene and the frame's seconds.
    """

    def __init__(self, edited: Project, key: str, log: Log, seed: int) -> None:
        self.reloader = Reloader(project := frozen(edited))
        self.key, self.seed = key, seed
        self.is_paused = False
        self.is_over = False
        self.patience = PATIENCE_SECONDS
        self.before_tick: list[Callable[[Scene, float], None]] = []
        self.tick: Callable[[Scene, float], None] = lambda _, it: self.timeline.tick(it)
        self.after_tick: list[Callable[[Scene, float], None]] = []
        self._log = log
        self._logged: list[LogLine] = []
        self._steps_asked = self._silent_errors = 0
        self._edited, self._edited_at = edited, 0.0
        self._edited_keys: dict[str, None] = {}
        self._is_replayed = False
        try:
            project.plan(key)
        except BaseException:
            project.modules.close()
            raise
        self.timeline = Timeline(project, Start(key, seed))
        self.timeline.on_log = self._print
        with self.guarded():
            self.timeline.begin()

    @property
    def scene(self) -> Scene:
        """Going back in the timeline replaces it."""
        return self.timeline.scene

    @property
    def project(self) -> Project:
        return self.timeline.project

    @property
    def message(self) -> str:
        """To show over the game."""
        return self.reloader.message

    def files_changed(self, keys: list[str]) -> None:
        self._edited_keys |= dict.fromkeys(keys)
        self._edited_at = monotonic()

    def replay_with_changes(self) -> None:
        """Pauses, and seeks this frame with the game as it is edited now. Raises GraphError."""
        self._take_edits()
        if errors := self.reloader.problems or errors_in(self.reloader.project, self.key):
            raise GraphError(errors)
        self.is_paused = True
        self.timeline.replay_with(self.reloader.project)

    def step(self) -> None:
        """Pauses, and lets the next `advance` run one frame."""
        self.is_paused = True
        self._steps_asked += 1

    def advance(self, seconds: float) -> bool:
        """Runs a frame unless it is paused, and says whether it did. A seek goes first.

        In the past, a step runs the recorded frame, and playing on drops the old future.
        """
        if self.timeline.is_seeking and not self.is_over:
            self._is_replayed = True
            with self.guarded():
                self.timeline.work(_SEEK_SECONDS)
                self._logged, self._silent_errors = [], len(self.scene.errors)
            return True
        if self.is_over or (self.is_paused and not self._steps_asked):
            return False
        if self.is_paused:
            self._steps_asked -= 1
            seconds = STEP_SECONDS
        with self.guarded():
            if self.is_paused and self.timeline.step():
                self._is_replayed = True
            else:
                self._play_frame(min(seconds, LONGEST_FRAME))
        self.is_over |= self.scene.services[View].quit_requested
        return True

    def stop(self) -> None:
        modules = self.project.modules  # an unloaded scene has no project
        with self.guarded():
            self.scene.unload()
        modules.close()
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

    def _play_frame(self, seconds: float) -> None:
        is_saved = not any(key in self._edited.files.overlay for key in self._edited_keys)
        if self._edited_keys and (is_saved or monotonic() - self._edited_at > _QUIET_SECONDS):
            self._take_edits()
        if self.project is not self.reloader.project:
            self.timeline.reload(self.reloader.project)
        if self._is_replayed:  # what was held in the recording is held no longer
            self._is_replayed, player_input = False, self.scene.services[Input]
            for control, value in player_input._players[0].controls.items():
                if value:
                    player_input.send(InputEvent(control, 0.0))
        for stage in (*self.before_tick, self.tick, *self.after_tick):
            stage(self.scene, seconds)

    def _take_edits(self) -> None:
        keys, self._edited_keys = self._edited_keys, {}
        if taken := self.reloader.update(self._edited.files, keys):
            self._log.write(f"Reloaded {', '.join(taken)}.")

    def _print(self, text: str) -> None:
        self._log.write(text)

    def _collect_errors(self) -> None:
        errors = self.scene.errors[self._silent_errors :]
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
