"""What a waiting run asks for, and the clocks that say when it is due.

A run yields seconds of scene time, None to look again next frame, a `Sleep` or a `Frames`.
"""

from __future__ import annotations

import heapq
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from wireplay_graphs.conversion import RunFailure

if TYPE_CHECKING:
    from wireplay_engine.scene import Scene

Unit = Literal["scene", "real", "ticks"]

TOLERANCE = 1e-6


class Sleep(NamedTuple):
    seconds: float
    real: bool = False


class Frames(NamedTuple):
    frames: int


class Clock(NamedTuple):
    """A tick is a fixed step or a frame. Only an `unpausable` clock runs in a pause."""

    fixed: bool
    unpausable: bool
    unit: Unit


def read_request(request: Any) -> tuple[Unit, float]:
    if request is None:
        return "ticks", 1
    if isinstance(request, Frames):
        return "ticks", request.frames
    seconds, real = request if isinstance(request, Sleep) else (request, False)
    if not isinstance(seconds, int | float) or seconds != seconds:
        raise RunFailure(f"a wait needs a number of seconds, not {seconds!r}")
    return "real" if real else "scene", seconds


class Alarm:
    """`waiter` is None once it is called off."""

    __slots__ = ("clock", "due", "set_in", "waiter")

    def __init__(self, clock: Clock, due: float, set_in: int, waiter: Any) -> None:
        self.clock = clock
        self.due = due
        self.set_in = set_in
        self.waiter = waiter


_Entry = tuple[float, int, int, Alarm]  # when, its wait's place in order, and a tie-breaker


class Alarms:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._heaps: dict[Clock, list[_Entry]] = {}
        self._ticks = [[0, 0], [0, 0]]  # by fixed, then by unpausable
        self._serial = self._called_off = self._count = 0

    def begin_frame(self) -> None:
        self._tick(self._ticks[False])

    def begin_fixed_step(self) -> None:
        self._tick(self._ticks[True])

    def _tick(self, counts: list[int]) -> None:
        counts[False] += not self._scene.paused
        counts[True] += 1

    def now(self, clock: Clock) -> float:
        scene = self._scene
        if clock.unit == "ticks":
            return self._ticks[clock.fixed][clock.unpausable]
        if clock.unit == "scene":
            return scene.time.now + scene._time_paused * clock.unpausable
        return scene.time.real_now - scene._time_paused * (not clock.unpausable)

    def set(self, clock: Clock, length: float, order: int, waiter: Any) -> Alarm:
        alarm = Alarm(clock, self.now(clock) + length, self._ticks[clock.fixed][True], waiter)
        self._serial += 1
        self._count += 1
        heapq.heappush(self._heaps.setdefault(clock, []), (alarm.due, order, self._serial, alarm))
        return alarm

    def call_off(self, alarm: Alarm) -> None:
        alarm.waiter = None
        self._called_off += 1
        if self._called_off > 64 + self._count // 2:
            for heap in self._heaps.values():
                heap[:] = [entry for entry in heap if entry[3].waiter is not None]
                heapq.heapify(heap)
            self._called_off, self._count = 0, sum(map(len, self._heaps.values()))

    def take_due(self, fixed: bool) -> list[Alarm]:
        """In the order that their waits began. None rings in the tick in which it was set."""
        due: list[_Entry] = []
        tick = self._ticks[fixed][True]
        for clock, heap in self._heaps.items():
            if heap and clock.fixed == fixed and (clock.unpausable or not self._scene.paused):
                limit = self.now(clock) + TOLERANCE
                too_fresh: list[_Entry] = []
                while heap and heap[0][0] <= limit:
                    entry = heapq.heappop(heap)
                    (too_fresh if entry[3].set_in == tick else due).append(entry)
                for entry in too_fresh:
                    heapq.heappush(heap, entry)
        self._count -= len(due)
        due.sort(key=lambda entry: entry[1])
        return [entry[3] for entry in due]
