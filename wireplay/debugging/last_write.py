"""Who changed this? Replays between checkpoints find the frame, and another watches its every line.

Watching Python's lines, and not a graph's stores, also sees a list that is changed in place, a
node that writes from Python, and physics.
"""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from functools import partial
from time import process_time
from types import FrameType
from typing import Any, Literal

from wireplay.debugging.inspection import InstanceId
from wireplay.debugging.stack import calls_in, site_at
from wireplay.debugging.watching import Subject, Watch
from wireplay.recording.timeline import Timeline
from wireplay_engine.rendering import animations
from wireplay_engine.scene import checkpoints
from wireplay_engine.scene.errors import WIREPLAY_PACKAGES
from wireplay_engine.scene.scene import Scene
from wireplay_engine.scene.schedule import Schedule
from wireplay_graphs.ir.code import Site
from wireplay_nodes.running import collector, heap
from wireplay_nodes.running.globals import Globals
from wireplay_nodes.running.runtime import Runtime
from wireplay_nodes.saved_games import documents

# While these run, the heap or the scene may be half changed.
_UNWATCHED = tuple(it.__name__ for it in (heap, collector, documents, checkpoints))
_SHORT_PASS = 200
_PATIENCE_SECONDS = 6.0  # of tracing; the editor ends a game that takes 20 over a frame

Writer = Literal["graph", "python", "physics", "animator", "load", "edit", "engine", "unknown"]
Turn = tuple[int, int]

_WRITERS_BY_MODULE: dict[str, Writer] = {
    "wireplay_engine.physics": "physics",
    animations.__name__: "animator",
    "wireplay_nodes.saved_games": "load",
    "wireplay.debugging": "edit",
    "wireplay.reloading": "edit",
}
_WRITERS_IN_WORDS: dict[Writer, str] = {
    "physics": "physics",
    "animator": "an Animator",
    "load": "loading a saved game",
    "edit": "an edit while playing",
    "unknown": "something in this frame, which does too much to look through",
}


@dataclass(frozen=True)
class Write:
    """`before` is empty if the subject was made then. `site` is a graph's node, and `place` the
    file and line of Python code."""

    subject: Subject
    frame: int
    writer: Writer
    before: str
    after: str
    site: Site | None = None
    instance: InstanceId | None = None
    place: tuple[str, int] | None = None

    @property
    def who(self) -> str:
        if self.site is not None:
            return f"{self.site.file}:{self.site.place.line}"
        if self.place is not None:
            return f"Python code, {self.place[0]}:{self.place[1]}"
        if self.writer == "engine":
            return "a built-in component" if self.before and self.frame else "its scene file"
        return _WRITERS_IN_WORDS[self.writer]


def find_last_write(
    timeline: Timeline, subject: Subject, at_stop: str | None = None
) -> Generator[float, None, Write | None]:
    """Yields its progress, and leaves the timeline just after the frame of the write.

    `at_stop` is `Watch.exact` at a stop in the current frame; what followed does not count.
    """
    end, last = timeline.frame, 0
    if at_stop is not None:
        timeline.go_to(end - 1)
        last = end if Watch(subject, timeline.scene).exact != at_stop else 0
    until = timeline.frame
    while until and not last:  # back from checkpoint to checkpoint
        start = timeline.milestones.latest_by(until - 1) or 0
        last = yield from _last_change(timeline, subject, start, until, end)
        until = start
    suspect = None
    while True:
        if last:
            timeline.seek(last - 1)
            while not timeline.work(0):
                yield 0.5 + timeline.progress / 2
        tracer = _Tracer(timeline, subject, at_stop if last == end else None, suspect)
        tracer.run_frame(last)
        if suspect is not None or (suspect := tracer.untraced_writer) is None:
            return tracer.write


def _last_change(
    timeline: Timeline, subject: Subject, start: int, until: int, end: int
) -> Generator[float, None, int]:
    """The last frame after `start` that changed it, or 0."""
    timeline.go_to(start)
    watch, last, reloads = Watch(subject, timeline.scene), 0, set(timeline.changed_frames)
    while timeline.frame < until:
        timeline.step_silently()
        if timeline.frame in reloads:
            watch.look_again()
        last = timeline.frame if watch.has_changed() else last
        yield (end - until + timeline.frame - start) / end / 2
    return last


class _Tracer:
    """In a long pass it traces only the subject's own object, and `suspect`: a pass and a slot."""

    def __init__(
        self, timeline: Timeline, subject: Subject, until: str | None, suspect: Turn | None
    ) -> None:
        self.write: Write | None = None
        self.untraced_writer: Turn | None = None
        self._timeline, self._subject, self._until = timeline, subject, until
        self._suspect = suspect
        self._watch: Watch | None = None
        self._last: tuple[FrameType, int] | None = None
        self._unwatched: FrameType | None = None
        self._passes = self._events = 0
        self._deadline = process_time() + _PATIENCE_SECONDS

    def run_frame(self, frame: int) -> None:
        timeline, outer = self._timeline, sys.gettrace()
        if frame:
            self._enter(timeline.scene)
        timeline.seek(frame, afresh=not frame)
        timeline.on_scene.append(self._enter)
        sys.settrace(self._event)
        try:
            timeline.work()
        finally:
            sys.settrace(outer)
            timeline.on_scene.remove(self._enter)
        timeline.scene.driver = self._driver
        self._runtime.tiers.hold_back(self._held_back)
        del timeline._hasher.take
        self._notice_untraced(None)

    def _enter(self, scene: Scene) -> None:
        self._watch, self._runtime = Watch(self._subject, scene), scene.services[Runtime]
        self._driver, scene.driver = scene.driver, self._run_pass
        # Machine code has no lines to watch, and the tiers agree bit for bit.
        self._held_back = self._runtime.tiers.hold_back(lambda _: True)
        hasher = self._timeline._hasher
        vars(hasher)["take"] = partial(_untraced, hasher.take)

    def _run_pass(self, schedule: Schedule) -> None:
        _untraced(self._run_slots, schedule, sys.gettrace())

    def _run_slots(self, schedule: Schedule, trace: Any) -> None:
        self._passes += 1
        own_row = self._watch.object_row if self._watch else 0
        slots, index = schedule.slots, 0
        while index < len(slots):
            slot, turn = slots[index], (self._passes, index)
            assert slot is not None  # no object of a recorded play is bare
            is_likely = slot.object_row == own_row or turn == self._suspect
            if (is_likely or len(slots) <= _SHORT_PASS) and process_time() < self._deadline:
                sys.settrace(trace)
            following = slot.runner.run(slot, slot.next)
            sys.settrace(None)
            self._unwatched = None
            self._notice_untraced(turn)
            index = index + 1 if following is slot.next else schedule.index_of(following)

    def _notice_untraced(self, turn: Turn | None) -> None:
        if (watch := self._watch) is not None:
            before = watch.text
            if watch.has_changed():
                frame, self.untraced_writer = self._timeline.frame, turn
                self.write = Write(self._subject, frame, "unknown", before, watch.text)
                self._watch = None if watch.exact == self._until else watch

    def _event(self, frame: FrameType, event: str, _: object) -> Any:
        if self._unwatched is not None:
            if frame is not self._unwatched:
                return None
            self._unwatched = None if event == "return" else frame
            return self._event
        if frame.f_globals.get("__name__") in _UNWATCHED:
            self._unwatched = frame
            return self._event
        self._events += 1
        if not self._events % 1024 and process_time() > self._deadline:
            sys.settrace(None)
        if (watch := self._watch) is not None:
            before = watch.text
            if watch.has_changed() and self._last is not None:
                self._note(*self._last, before, watch.text)
                self._watch = None if watch.exact == self._until else watch
            caller = frame.f_back if event == "return" else None
            self._last = (caller, caller.f_lineno) if caller else (frame, frame.f_lineno)
        return self._event

    def _note(self, frame: FrameType, line: int, before: str, after: str) -> None:
        write = Write(self._subject, self._timeline.frame, "engine", before, after)
        write = self._blame(write, [(frame, line), *list(traceback.walk_stack(frame))[1:]])
        former = self.write
        # A vector is written a part at a time.
        if former and replace(former, before=before, after=after) == write:
            write = replace(write, before=former.before)
        self.write, self.untraced_writer = write, None

    def _blame(self, write: Write, frames: list[tuple[FrameType, int]]) -> Write:
        root, codes = self._timeline.project.root, [frame.f_code for frame, _ in frames]
        if Globals.reset.__code__ in codes:  # who asked for it says more than the declaration
            frames = frames[codes.index(Globals.reset.__code__) :]
        for index, (frame, line) in enumerate(frames):
            module, path = frame.f_globals.get("__name__", ""), frame.f_code.co_filename
            if frame.f_code is Timeline.work.__code__:
                break
            if site_at(frame, line) and (calls := calls_in(frames[index:], self._runtime)):
                instance = next((InstanceId.of(it.instance) for it in calls if it.instance), None)
                return replace(write, writer="graph", site=calls[0].site, instance=instance)
            if module.partition(".")[0] not in WIREPLAY_PACKAGES and path.startswith(str(root)):
                key = path[len(str(root)) + 1 :].replace("\\", "/")
                return replace(write, writer="python", place=(key, line))
            for prefix, writer in _WRITERS_BY_MODULE.items():
                if module.startswith(prefix):
                    write = replace(write, writer=writer)
        return write


def _untraced(function: Callable[..., Any], *arguments: Any) -> Any:
    trace = sys.gettrace()
    sys.settrace(None)
    try:
        return function(*arguments)
    finally:
        sys.settrace(trace)
