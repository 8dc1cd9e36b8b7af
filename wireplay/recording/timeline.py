"""A play that is recorded in memory, so that it can go back to any frame."""

from __future__ import annotations

import logging
import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from time import perf_counter
from typing import TYPE_CHECKING

from wireplay.project.project import Project, Version, assets_of
from wireplay.recording.frames import Difference, Frame, Start
from wireplay.recording.hashing import StateHasher
from wireplay.recording.milestones import Milestones
from wireplay.reloading.swapping import swap_in
from wireplay.reloading.versions import changed_maps
from wireplay_engine.audio.service import Audio
from wireplay_engine.rendering.particle_pool import ParticlePool
from wireplay_engine.rendering.particles import Emitters
from wireplay_nodes.running.runtime import Runtime

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene, Tier

# Particles are only for the eye, so a seek makes just those of its last frames.
_FRAMES_WITH_PARTICLES = 180

Change = Callable[["Scene"], None]


class Timeline:
    """Going back restores a checkpoint and replays from there.

    Where that cannot be done, it replays into a new `scene`, so hold on to ids, never to objects.

    Give it a project that `reloading.versions.frozen` made, and call `begin`. Each new scene is
    given to `on_scene` before anything is loaded into it. `drift` is set when a replay of the
    same game came out otherwise, which something outside the recording must have caused.
    `difference` is where the latest `replay_with` left the course of the play before it.
    """

    milestones: Milestones

    def __init__(self, project: Project, start: Start, tier: Tier = "auto") -> None:
        self.start = start
        self.on_scene: list[Callable[[Scene], None]] = []
        self.on_restored: list[Callable[[], None]] = []
        self.on_log: Callable[[str], None] = print
        self.is_silent = False
        self.drift: Difference | None = None
        self.difference: Difference | None = None
        self.project, self._tier = project, tier
        self._first_version = project.version
        self._frames = [Frame(0.0)]  # frame 0 stands for the loading
        self._changes: dict[int, list[Change]] = {}  # by the frame that they followed
        self._current_until = -1  # later frames have the hashes of the game before `replay_with`
        self._agreed_in = -1
        self._target: int | None = None
        self._needs_new_scene = False
        self._jumps = self._has_jumped = False
        self._set_scene()

    @property
    def frame(self) -> int:
        """The last frame that `scene` has run."""
        return self.scene.time.ticks

    @property
    def length(self) -> int:
        """The last frame that was recorded."""
        return len(self._frames) - 1

    @property
    def version(self) -> Version:
        """That of the game that is running in this frame."""
        return assets_of(self.scene).version

    @property
    def changed_frames(self) -> list[int]:
        """Those after which the game was reloaded or edited."""
        return sorted(self._changes)

    @property
    def is_unchanged(self) -> bool:
        """Whether `replay_with`, or an opened recording, has just got here with no difference."""
        return self.difference is None and 0 < self.frame == self._agreed_in

    # Playing

    def begin(self) -> None:
        for listener in self.on_scene:
            listener(self.scene)
        self.project.go_to(self._first_version)
        self.project.load(self.scene, self.start.scene)
        if self._current_until < 0 and self._frames[0].state is None:
            self._frames[0].state, self._current_until = self._hasher.take(), 0
        self._after_replayed_frame(verify=False)

    def tick(self, seconds: float) -> None:
        """Plays a new frame with the input that the scene was given. Drops the old future."""
        self._drop_future()
        self._frames.append(frame := Frame.coming(self.scene, seconds))
        self._current_until = self.length
        self.scene.tick(seconds)
        frame.state = self._hasher.take_if_due()
        self.milestones.take_if_due(self.frame)

    def step(self) -> bool:
        """Runs the next recorded frame, aloud, and says whether there was one."""
        self._require_arrived()
        if self.frame >= self.length:
            return False
        self._replay_frame(verify=True)
        return True

    def step_silently(self) -> None:
        with self._silence():
            self._show_particles(False)
            self._replay_frame(verify=False)

    def apply(self, change: Change) -> None:
        """Edits the scene now, and again whenever a replay gets here. Drops the old future."""
        self._drop_future()
        change(self.scene)
        self._changes.setdefault(self.frame, []).append(change)

    def reload(self, version: Version, graphs: Sequence[str] | None = None) -> None:
        """A hot reload. Earlier frames go on replaying with the code that they had."""
        self.apply(lambda scene: swap_in(scene, version, graphs))

    def close(self) -> None:
        self._target = None
        self.scene.unload()

    # Going back and forth

    def seek(self, frame: int, afresh: bool = False) -> None:
        """Sets where `work` goes. With `afresh` it replays from the start."""
        self._target, self._jumps = max(0, min(frame, self.length)), not afresh
        self._needs_new_scene |= afresh

    def replay_with(self, version: Version, frame: int | None = None) -> None:
        """Seeks `frame`, or this one, with the same input through another version of the game.

        That version runs from the start, so the reloads and edits of the play are dropped.
        """
        self._first_version, self._changes = version, {}
        self._current_until = self._agreed_in = -1
        self.difference = self.drift = None
        self.seek(self.frame if frame is None else frame, afresh=True)

    @property
    def is_seeking(self) -> bool:
        return self._target is not None

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        if self._needs_new_scene or self._jumps:
            return 0.0
        return self.frame / self._target if self._target else 1.0

    def work(self, seconds: float = math.inf) -> bool:
        """Replays silently for about that long, and says whether it has arrived."""
        if self._target is None:
            return True
        deadline = perf_counter() + seconds
        with self._silence():
            if self._jumps and not self._needs_new_scene:
                self._jump_towards(self._target)
            if self._needs_new_scene:
                self._needs_new_scene = self._jumps = False
                self.scene.unload()
                self._set_scene()
                self.begin()
            while self.frame < self._target:
                self._show_particles(self._target - self.frame <= _FRAMES_WITH_PARTICLES)
                self._replay_frame(verify=self.frame + 1 == self._target)
                if perf_counter() > deadline:
                    break
        if self.drift is not None and self._has_jumped:
            # Something that no checkpoint has may matter. A replay from the start tells.
            self.drift, self._needs_new_scene = None, True
            return self.work(seconds) if seconds == math.inf else False
        if self.frame >= self._target:
            self._show_particles(True)
            self._target = None
        return self._target is None

    def go_to(self, frame: int) -> None:
        self.seek(frame)
        self.work()

    def _jump_towards(self, target: int) -> None:
        """The last frame is always run, so that the debugger sees it and its hash is checked."""
        self._jumps, start = False, self.milestones.latest_by(max(0, target - 1))
        if target == self.frame or (target > self.frame and (start or 0) <= self.frame):
            return
        if start is None:
            self._needs_new_scene = True
            return
        version = self.version
        self.milestones.restore(start)
        if changed_maps(version, self.version):  # a checkpoint has only the game's own tiles
            self._needs_new_scene = True
            return
        self._has_jumped, self._verified_in = self.drift is None, start
        self._hasher.go_back()
        for listener in self.on_restored:
            listener()
        self._make_changes()

    def _set_scene(self) -> None:
        self.project.go_to(self._first_version)
        self.scene = self.start.new_scene(self.project, self._tier)
        self.scene.services[Runtime].on_log = self._log
        self._hasher, self._verified_in = StateHasher(self.scene), -1
        self.milestones, self._has_jumped = Milestones(self.scene), False

    def _show_particles(self, are_shown: bool) -> None:
        emitters = self.scene.services.get(Emitters)
        if emitters and not self.scene.headless and are_shown == (emitters.pool is None):
            emitters.pool = ParticlePool() if are_shown else None

    def _log(self, line: str) -> None:
        if not self.is_silent:
            self.on_log(line)

    def _replay_frame(self, verify: bool) -> None:
        self._frames[self.frame + 1].run(self.scene)
        self._after_replayed_frame(verify)

    def _after_replayed_frame(self, verify: bool) -> None:
        number, frame = self.frame, self._frames[self.frame]
        is_of_other_version = number > self._current_until
        self._current_until = max(number, self._current_until)
        if frame.state is not None and is_of_other_version:
            former, frame.state = frame.state, self._hasher.take()
            if former == frame.state:
                self._agreed_in = number
            elif self.difference is None:
                self.difference = Difference(self._agreed_in + 1, number)
        elif frame.state is not None and verify and self.drift is None:
            if frame.state != self._hasher.take():
                self.drift = Difference(self._verified_in + 1, number)
            self._verified_in = number
        self.milestones.take_if_due(number)
        self._make_changes()

    def _make_changes(self) -> None:
        for change in self._changes.get(self.frame, ()):
            change(self.scene)

    def _require_arrived(self) -> None:
        if self.is_seeking:
            raise RuntimeError(
                "the timeline is on its way to a frame; call work() until it is there"
            )

    def _drop_future(self) -> None:
        self._require_arrived()
        self.milestones.drop_after(now := self.frame)
        if now < self.length:
            del self._frames[now + 1 :]
            self._changes = {frame: it for frame, it in self._changes.items() if frame <= now}
            self._current_until, self._agreed_in = now, min(now, self._agreed_in)

    @contextmanager
    def _silence(self) -> Iterator[None]:
        logger = logging.getLogger("wireplay")
        was_disabled, logger.disabled, self.is_silent = logger.disabled, True, True
        try:
            with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
                yield
        finally:
            logger.disabled, self.is_silent = was_disabled, False
            if audio := self.scene.services.get(Audio):
                audio.requests.clear()
