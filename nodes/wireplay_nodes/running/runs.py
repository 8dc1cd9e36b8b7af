"""Runs that wait: starting, resuming, pausing and ending them."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from typing import TYPE_CHECKING, Any

from wireplay_engine.component import GONE
from wireplay_graphs.compiler import storage
from wireplay_graphs.compiler.entries import RunKind
from wireplay_nodes.running.waiting import Alarm, Alarms, Clock, read_request

if TYPE_CHECKING:
    from wireplay_nodes.instance import Instance
    from wireplay_nodes.runtime import Runtime

Steps = Generator[Any, None, Any]

_JOIN = object()


class Run:
    """One root, one started func, or one branch of a fork. To a graph it is a `task`."""

    __slots__ = (
        "alarm",
        "branches",
        "depth",
        "fixed",
        "has_waited",
        "inside",
        "is_done",
        "is_stepping",
        "kind",
        "left",
        "order",
        "owner",
        "parent",
        "result",
        "returned",
        "steps",
    )

    def __init__(self, steps: Steps, owner: Instance, kind: RunKind, fixed: bool) -> None:
        self.steps = steps
        self.owner = owner
        self.kind = kind
        self.fixed = fixed
        self.parent: Run | None = None
        self.branches: list[Run] = []
        self.inside: list[Instance] = []  # the other instances whose funcs it is in
        self.alarm: Alarm | None = None
        self.left: tuple[Clock, float] | None = None  # of its wait, while its owner is inactive
        self.order = 0
        self.depth = self.returned = 0  # of calls at its beginning; the same, once it has waited
        self.result: Any = None
        self.is_done = self.is_stepping = self.has_waited = False

    @property
    def whole(self) -> Run:
        run = self
        while run.parent is not None:
            run = run.parent
        return run

    @property
    def is_in_ended_fork(self) -> bool:
        """An earlier branch may have cancelled the run that this one was about to begin in."""
        run = self.parent
        while run is not None and not run.is_done:
            run = run.parent
        return run is not None

    def cancel(self) -> None:
        if not self.is_done:
            self.owner._loaded.runtime.runs.end(self)

    def __str__(self) -> str:
        return "a task"


def without_waiting(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Steps:
    yield from ()
    return function(*arguments)


class Runs:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._scene = scene = runtime.scene
        self._alarms = Alarms(scene)
        self._waits_begun = 0
        self._is_staged = False
        self._returned = runtime.column(storage.RETURNED).cells
        self.current: Run | None = None

    def begin(
        self,
        steps: Steps,
        owner: Instance,
        kind: RunKind,
        depth: int = 0,
        parent: Run | None = None,
    ) -> Run:
        # Lifecycle callbacks switch blending off. Which step they fall in is a matter of
        # timing, so they do not count as fixed.
        time = self._scene.time
        fixed = time.in_fixed_step and (time.write_step[0] != 0 or time.step == 0)
        run = Run(steps, owner, kind, fixed if parent is None else parent.fixed)
        run.depth = depth
        if parent is not None:
            run.parent, run.returned = parent, parent.returned
            parent.branches.append(run)
        owner._enlist(run)
        if kind.has_state_runs is not None:
            owner._flag(kind.has_state_runs, True)
        self._step(run)
        return run

    def fork(self, branches: Iterable[Steps]) -> Steps:
        parent = self.current
        assert parent is not None
        for steps in branches:
            if parent.result is not _JOIN:
                self.begin(steps, parent.owner, parent.kind, parent.depth, parent)
        if parent.branches or parent.is_done:
            yield _JOIN

    def inside(self, instance: Instance, steps: Steps) -> Steps:
        run = self.current
        assert run is not None
        run.inside.append(instance)
        instance._enlist(run)
        try:
            return (yield from steps)
        finally:
            run.inside.pop()
            if instance is not run.owner and instance not in run.inside:
                instance._runs.pop(run, None)

    def _step(self, run: Run) -> None:
        outer, self.current = self.current, run
        run.is_stepping, self._returned[0] = True, run.returned
        try:
            try:
                request = next(run.steps)
                length = None if request is _JOIN else _read_inside(run, request)
            finally:
                self.current, run.is_stepping = outer, False
                self._returned[0] = outer.returned if outer else 0
        except StopIteration as stop:
            run.result = stop.value
            self._finish(run)
        except Exception as error:
            ancestor = run.parent
            while ancestor is not None:  # their forks start no further branch
                ancestor.result, ancestor = _JOIN, ancestor.parent
            self.end(run.whole)
            self._runtime.fail(error, run.owner)
        else:
            self._suspend(run, length, keeps_order=request is None)

    def _finish(self, run: Run) -> None:
        was_done, parent = run.is_done, run.parent
        self.end(run)
        if parent and not (was_done or parent.branches or parent.is_done or parent.is_stepping):
            self._step(parent)

    def _suspend(self, run: Run, length: Any, keeps_order: bool) -> None:
        owner, run.returned = run.owner, run.depth
        if run.is_done:
            run.steps.close()
            return
        if run.parent is not None and run.is_in_ended_fork:
            self.end(run)
            return
        if any(each._component._life == GONE for each in (owner, *run.inside)):
            self.end(run.whole)
            return
        if not run.has_waited and run.parent is None:
            owner._set_busy(run.kind, True)
        if length is None:
            run.has_waited = True
            return
        if not (keeps_order and run.has_waited):
            run.order = self._waits_begun = self._waits_begun + 1
        run.has_waited = True
        unpausable = bool(self._scene._unpausable) and any(
            each in self._scene._unpausable for each in owner._component.game_object._lineage()
        )
        run.left = Clock(run.fixed, unpausable, length[0]), length[1]
        if owner._component._active:
            self.unpause(run)

    def pause(self, run: Run) -> None:
        if (alarm := run.alarm) is not None:
            run.left, run.alarm = (alarm.clock, alarm.due - self._alarms.now(alarm.clock)), None
            self._alarms.call_off(alarm)

    def unpause(self, run: Run) -> None:
        if run.left is not None:
            if not self._is_staged:
                self._stage()
            run.alarm, run.left = self._alarms.set(*run.left, run.order, run), None

    def end(self, run: Run) -> None:
        """One that is in the middle of a step goes on to its next wait."""
        if run.is_done:
            return
        run.is_done = True
        for branch in tuple(run.branches):
            self.end(branch)
        if run.alarm is not None:
            self._alarms.call_off(run.alarm)
        run.alarm = run.left = None
        if not run.is_stepping:
            run.steps.close()
        run.owner._runs.pop(run, None)
        if run.parent is not None:
            run.parent.branches.remove(run)
        elif run.has_waited:
            run.owner._set_busy(run.kind, False)

    def _stage(self) -> None:
        """A game in which nothing waits pays nothing for waits."""
        self._is_staged = True
        stages = self._scene.stages
        stages.frame_begin.append(self._alarms.begin_frame)
        stages.fixed_begin.append(self._alarms.begin_fixed_step)
        stages.fixed_waits.append(self._resume_fixed)
        stages.waits.append(self._resume)

    def _resume_fixed(self) -> None:
        self._resume(fixed=True)

    def _resume(self, fixed: bool = False) -> None:
        due = self._alarms.take_due(fixed)
        try:
            for alarm in due:
                if (run := alarm.waiter) is not None:
                    run.alarm = alarm.waiter = None
                    self._runtime.refuel()
                    self._step(run)
        finally:  # after a strict scene's error, the rest are still due
            for run in [alarm.waiter for alarm in due if alarm.waiter is not None]:
                self.pause(run)
                self.unpause(run)


def _read_inside(run: Run, request: Any) -> Any:
    try:
        return read_request(request)
    except Exception as error:  # thrown in, so that the error names the node that asked
        return run.steps.throw(error)
