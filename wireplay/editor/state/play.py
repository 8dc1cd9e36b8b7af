"""One run of a game inside the editor."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from time import monotonic

from wireplay.debugging import recordings
from wireplay.debugging.breakpoints import Breakpoints
from wireplay.debugging.debugger import Debugger
from wireplay.debugging.stack import StepKind
from wireplay.editor.state.log import Log, LogLine
from wireplay.editor.state.watchdog import PATIENCE_SECONDS, Stuck, time_limit
from wireplay.project.project import Project, assets_of
from wireplay.recording.file import Recording
from wireplay.recording.frames import Start
from wireplay.recording.timeline import Timeline
from wireplay.reloading.backlog import Backlog
from wireplay.reloading.breakage import errors_in
from wireplay.reloading.measurements import forget_measurements, moves_text
from wireplay.reloading.reloader import Reloader
from wireplay.reloading.swapping import swap_graphs
from wireplay.reloading.versions import frozen
from wireplay_engine.input.service import Input
from wireplay_engine.rendering.view import View
from wireplay_engine.saves.service import CLOCK, clock_now
from wireplay_engine.scene.errors import SceneError
from wireplay_engine.scene.scene import Scene
from wireplay_graphs.problems import GraphError, Place, Problem
from wireplay_nodes.running.failures import GraphRunError

STEP_SECONDS = 1 / 60
LONGEST_FRAME = 0.1

_SEEK_SECONDS = 0.04  # in each of the editor's frames
_QUIET_SECONDS = 0.4  # before an unsaved edit is taken, so that typing and dragging stay smooth


class PlaySession:
    """It has a project of its own, which takes each edit that has no errors, and a `timeline`
    that records it. Saved data stays in memory. Raises GraphError.

    `before_tick` runs ahead of each frame (input is fed there), and is given the scene and the
    frame's seconds. The `debugger` may stop a frame in its middle.
    """

    def __init__(
        self,
        edited: Project,
        key: str,
        log: Log,
        seed: int,
        breakpoints: Breakpoints | None = None,
        recording: Recording | None = None,
    ) -> None:
        self.reloader = Reloader(project := frozen(edited))
        self.key, self.seed = key, seed
        self.is_paused = False
        self.is_over = False
        self.patience = PATIENCE_SECONDS
        self.before_tick: list[Callable[[Scene, float], None]] = []
        self.follows_recording = False  # in the past, where it would otherwise play on
        self._step_kind: StepKind | None = None
        self._log = log
        self._logged: dict[int, LogLine] = {}  # by the error's serial
        self._silent_counts: dict[int, int] = {}  # how often each happened in a silent replay
        self._steps_asked = 0
        self._edited, self._edited_at = edited, 0.0
        self._edited_keys: dict[str, None] = {}
        self._unmeasured_keys: list[str] = []  # fonts and pictures, which are taken even in a pause
        self._backlog = Backlog()
        self._is_replayed = False
        try:
            project.plan(key)
        except BaseException:
            project.modules.close()
            raise
        if recording is None:
            self.timeline = Timeline(project, Start(key, seed, {CLOCK: clock_now()}))
        else:
            self.timeline, self.is_paused = recordings.timeline_of(recording, project), True
        self.timeline.on_log = self._print
        self.debugger = Debugger(self.timeline, breakpoints)
        with self._debugged():
            self.debugger.run(self.timeline.begin)

    @property
    def scene(self) -> Scene:
        """Going back in the timeline may replace it."""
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
        self._unmeasured_keys += keys if moves_text(keys) else ()

    def replay_with_changes(self, frame: int | None = None) -> None:
        """Pauses, and seeks a frame with the game as it is edited now. Raises GraphError."""
        self._take_edits()
        self.project.go_to(self.reloader.version)
        errors = self.reloader.problems or errors_in(self.project, self.key)
        self.project.go_to(self.timeline.version)
        if errors:
            raise GraphError(errors)
        self.is_paused = True
        with self.guarded():
            self.debugger.finish_frame()
        self.debugger.errors.clear()
        self.timeline.replay_with(self.reloader.version, frame)
        self.debugger.follow_seek("Replaying with your change")

    def step(self) -> None:
        """Pauses, and lets the next `advance` run one frame."""
        self.is_paused = True
        self._steps_asked += 1

    def step_statement(self, kind: StepKind) -> None:
        """From a stop in mid-frame."""
        self._step_kind, self.is_paused = kind, False

    def advance(self, seconds: float) -> bool:
        """Runs a frame unless it is paused, and says whether it did. A seek goes first.

        In the past, a step runs the recorded frame, and playing on drops the old future.
        """
        debugger, timeline = self.debugger, self.timeline
        if self.is_over:
            return False
        if self._unmeasured_keys and not debugger.is_mid_frame:
            keys, self._unmeasured_keys = self._unmeasured_keys, []
            forget_measurements(self.scene, keys)
        if self._replay_silently():
            return True
        if self.is_paused and not debugger.is_mid_frame:
            self.follows_recording = False
            debugger.finish_frame()  # which ends a step that has not arrived
        if self.is_paused and not self._steps_asked:
            return False
        if self.is_paused:
            self._steps_asked -= 1
            seconds = STEP_SECONDS
        keeps_future = self.is_paused or self.follows_recording or debugger.is_stepping
        with self._debugged():
            if debugger.is_mid_frame:
                kind, self._step_kind = self._step_kind, None
                debugger.resume(kind)
            elif keeps_future and timeline.frame < timeline.length:
                self._is_replayed = True
                debugger.run(timeline.step)
            elif self.follows_recording:
                self.is_paused = True
            else:
                self._play_frame(min(seconds, LONGEST_FRAME))
        is_live = not debugger.is_mid_frame and timeline.frame == timeline.length
        self.is_over |= is_live and self.scene.services[View].quit_requested
        return True

    def stop(self) -> None:
        with self.guarded():
            self.debugger.finish_frame()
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

    @contextmanager
    def _debugged(self) -> Iterator[None]:
        with self.guarded():
            yield
        if self.debugger.finding or self.debugger.is_busy:
            self.is_paused, self._steps_asked = True, 0

    def _replay_silently(self) -> bool:
        debugger = self.debugger
        with self.guarded():
            if self.timeline.is_seeking and not debugger.is_busy:
                debugger.follow_seek("Replaying")
            debugger.catch_up()
            if not debugger.is_busy:
                return False
            self._is_replayed = True
            debugger.work(_SEEK_SECONDS)
            self._logged = {}
            self._silent_counts = {it.serial: it.count for it in self.scene.errors}
        return True

    def _play_frame(self, seconds: float) -> None:
        self.debugger.forget_future()
        is_saved = not any(key in self._edited.files.overlay for key in self._edited_keys)
        if self._edited_keys and (is_saved or monotonic() - self._edited_at > _QUIET_SECONDS):
            self._take_edits()
        self._reload()
        if self._is_replayed:  # what was held in the recording is held no longer
            self._is_replayed = False
            self.scene.services[Input].release_all()
        for stage in self.before_tick:
            stage(self.scene, seconds)
        self.debugger.run(partial(self.timeline.tick, seconds))

    def _reload(self) -> None:
        timeline, version, backlog = self.timeline, self.reloader.version, self._backlog
        if self._is_replayed and timeline.changed_frames:  # it may be in the middle of a reload
            backlog.refill(self.scene, timeline.version)
        if timeline.version is not version:
            timeline.reload(version, backlog.refill(self.scene, version))
        for key in backlog.due(all_at_once=self.is_paused):
            timeline.apply(partial(swap_graphs, keys=[key]))

    def _take_edits(self) -> None:
        keys, self._edited_keys = self._edited_keys, {}
        if taken := self.reloader.update(self._edited.files, keys, assets_of(self.scene).scene_key):
            self._log.write(f"Reloaded {', '.join(taken)}.")

    def _print(self, text: str) -> None:
        self._log.write(text)

    def _collect_errors(self) -> None:
        known, self._logged = self._logged, {}
        for error in self.scene.errors:
            if error.count > self._silent_counts.get(error.serial, 0):
                if (line := known.get(error.serial)) is None:
                    text = str(error).removesuffix(f", {error.count} times")
                    line = self._log.write(text, True, self._source(error))
                line.count = max(line.count, error.count)
                self._logged[error.serial] = line

    def _source(self, error: SceneError) -> Problem | None:
        path = self.project.root / Path(error.file)
        if not error.file or not path.is_relative_to(self.project.root):
            return None
        key = path.relative_to(self.project.root).as_posix()
        if isinstance(failure := error.exception, GraphRunError):
            message = f"{failure.reason} (in the node `{failure.node}`)"
            return Problem(message, key, Place(error.line, 1))
        return Problem(error.message, key, Place(error.line, 1))
