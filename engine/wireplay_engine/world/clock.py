"""Scene time, kept in row 0 of the "time" table so that machine code can read it."""

from __future__ import annotations

import math
from typing import NamedTuple

from wireplay_engine.world.columns import Table

_STEP_TOLERANCE = 1e-6
_LATEST = 1e12  # seconds; far beyond any play, and fixed steps can still be counted


class Moment(NamedTuple):
    """Where a scene's clocks stand between two frames."""

    now: float = 0.0
    delta: float = 0.0
    real_now: float = 0.0
    real_delta: float = 0.0
    paused_for: float = 0.0
    frame: int = 0
    step: int = 0
    blend: float = 0.0


class Time:
    """What `scene.time` holds. In fixed step n, `now` is n steps and `delta` one step."""

    def __init__(self, table: Table, fixed_rate: float, max_fixed_steps: int) -> None:
        if not 0 < fixed_rate < math.inf:
            raise ValueError(f"fixed_rate must be above zero, not {fixed_rate!r}")
        if max_fixed_steps < 1:
            raise ValueError(f"max_fixed_steps must be at least 1, not {max_fixed_steps!r}")
        self.fixed_rate = fixed_rate
        self.max_fixed_steps = max_fixed_steps
        self._now = table.column("now", "float").cells
        self._delta = table.column("delta", "float").cells
        self._real_now = table.column("real_now", "float").cells
        self._real_delta = table.column("real_delta", "float").cells
        self._frame = table.column("frame", "int").cells
        # The fixed step that transform writes blend in, or 0 while they snap.
        self.write_step = table.column("write_step", "int").cells
        # Counts up as each pass over an update set begins, and again as it ends.
        self.passes = table.column("pass", "int").cells
        self.paused = table.column("paused", "bool").cells
        self.paused_for = table.column("paused_for", "float").cells  # seconds, in all
        self.unpausables = table.column("unpausables", "int").cells  # objects that run in a pause
        self._step = table.column("step", "int").cells
        self._in_fixed_step = table.column("in_fixed_step", "bool").cells
        self._ticks = table.column("ticks", "int").cells
        self._seconds_ticked = table.column("seconds_ticked", "float").cells
        self.blend = 0.0

    @property
    def step(self) -> int:
        """The number of the latest fixed step."""
        step: int = self._step[0]
        return step

    @property
    def in_fixed_step(self) -> bool:
        is_in_one: bool = self._in_fixed_step[0]
        return is_in_one

    def begin_fixed_step(self, step: int) -> None:
        """Step 0 is one that only `run_when_paused` objects take."""
        self._step[0] = step or self._step[0]
        self.write_step[0], self._in_fixed_step[0] = step, True

    def end_fixed_step(self) -> None:
        self.write_step[0], self._in_fixed_step[0] = 0, False

    @property
    def now(self) -> float:
        """Seconds of scene time."""
        now: float = self._now[0]
        return now

    @property
    def delta(self) -> float:
        """Seconds since the last frame, or the length of a fixed step while in one."""
        delta: float = self._delta[0]
        return delta

    @property
    def real_now(self) -> float:
        """Seconds that the scene was ticked for, whatever its time scale and pauses."""
        real_now: float = self._real_now[0]
        return real_now

    @property
    def real_delta(self) -> float:
        real_delta: float = self._real_delta[0]
        return real_delta

    @property
    def frame(self) -> int:
        """The number of this frame, from 1."""
        frame: int = self._frame[0]
        return frame

    @property
    def ticks(self) -> int:
        """How often the scene was ticked. Unlike `frame`, loading a saved game leaves it alone."""
        ticks: int = self._ticks[0]
        return ticks

    @property
    def seconds_ticked(self) -> float:
        """As `real_now`, but loading a saved game leaves it alone."""
        seconds: float = self._seconds_ticked[0]
        return seconds

    def begin_frame(self, real_delta: float) -> None:
        self._seconds_ticked[0] += real_delta
        self._ticks[0] += 1
        self._frame[0] += 1
        self._real_now[0] += real_delta
        self._real_delta[0] = real_delta

    def set(self, now: float, delta: float) -> None:
        self._now[0] = now
        self._delta[0] = delta

    def moment(self) -> Moment:
        times = self.now, self.delta, self.real_now, self.real_delta, self.paused_for[0]
        return Moment(*times, self.frame, self.step, self.blend)

    def go_to(self, moment: Moment, ticked: tuple[int, float]) -> None:
        if not all(0 <= part <= _LATEST for part in moment):
            raise ValueError("its time is impossible")
        self.set(moment.now, moment.delta)
        self._real_now[0], self._real_delta[0] = moment.real_now, moment.real_delta
        self.paused_for[0], self.blend = moment.paused_for, moment.blend
        self._frame[0], self._step[0] = moment.frame, moment.step
        self._ticks[0], self._seconds_ticked[0] = ticked

    def steps_between(self, before: float, after: float) -> range:
        """The fixed steps that fall due between two times, less the oldest beyond the maximum."""
        done = math.floor(before * self.fixed_rate + _STEP_TOLERANCE)
        due = math.floor(after * self.fixed_rate + _STEP_TOLERANCE)
        return range(max(done, due - self.max_fixed_steps) + 1, due + 1)
