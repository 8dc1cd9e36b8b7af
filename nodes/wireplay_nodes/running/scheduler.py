"""The host's side of runs that wait: their rows, their turn in a frame, and generators."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from wireplay_engine.scene.errors import StateError
from wireplay_graphs.failures import Cause, RunFailure
from wireplay_graphs.ir.code import Function, Site
from wireplay_graphs.lowering.runs import Origin
from wireplay_graphs.machine import alarms, runs
from wireplay_graphs.machine.state import Frames, Queues, Runs

if TYPE_CHECKING:
    from wireplay_nodes.running.runtime import Runtime


class PythonWait:
    """A generator that a node of the game's gave. It yields seconds, or None for one frame."""

    def __init__(self, steps: Generator[Any, None, Any]) -> None:
        self.steps = steps
        self.result: Any = None


class Scheduler:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._machine, self._tables = runtime, runtime.machine, runtime.tables
        self._runs, self._now = runtime.machine.runs, runtime.machine.now
        self._runs.handle[0] = 0
        self._tables[Queues.table].reserve(alarms.QUEUES)
        self.rows_given = {Runs.table: 1, Frames.table: 1}
        self._generators: dict[int, PythonWait] = {}

    # What the routines ask for

    def _add_rows(self, name: str, link: str) -> int:
        """Gives the first of a chain of free rows."""
        table, first = self._tables[name], self.rows_given[name]
        table.reserve(first + 1)
        self.rows_given[name] = table.capacity
        table.columns[link].array[first:-1] = np.arange(first + 1, table.capacity)
        return first

    def add_runs(self) -> None:
        self._now.free_run[0] = self._add_rows(Runs.table, "next")

    def add_frames(self) -> None:
        self._now.free_frame[0] = self._add_rows(Frames.table, "inner")

    def begin_resuming(self) -> None:
        """A game in which nothing waits pays nothing for waits."""
        self._now.is_staged[0], stages = True, self._runtime.scene.stages
        if self._resume in stages.waits:  # since before a restore
            return
        stages.frame_begin.append(partial(alarms.count_tick, self._machine, 0))
        stages.fixed_begin.append(partial(alarms.count_tick, self._machine, alarms.FIXED))
        stages.fixed_waits.append(self._resume_fixed)
        stages.waits.append(self._resume)

    def _resume_fixed(self) -> None:
        if self._now.has_fixed_alarms[0]:
            self._resume(alarms.FIXED)

    def _resume(self, fixed: int = 0) -> None:
        runtime, core = self._runtime, self._runtime.functions.core
        if core is None or runtime.tiers.is_all_in_python:
            runtime.enter(runs.resume_due, self._machine, fixed)
        else:
            runtime.enter(core.run, core.resume_due, fixed)

    def put_to_sleep(self, run: int) -> None:
        self._runtime.members.owner_at(self._runs.owner[run])._set_asleep(self.origin_of(run), True)

    def wake(self, member: int, origin: int) -> None:
        name = self._runtime.functions.things[origin].name
        self._runtime.members.owner_at(member)._set_asleep(name, False)

    def fail(self, error: BaseException, member: int) -> None:
        self._runtime.fail(error, self._runtime.members.owner_at(member))

    # Python's generators

    wait_for = PythonWait

    def advance(self, wait: PythonWait) -> bool:
        """Says whether it has ended. If not, it has asked for a wait."""
        now, run = self._now, self._now.current[0]
        # Closing it runs the game's Python, which must not find its owner bare and half deleted.
        self._runtime.members.owner_at(self._runs.owner[run])
        self._generators[run], self._runs.has_generator[run] = wait, True
        try:
            request = next(wait.steps)
        except StopIteration as stop:
            wait.result, self._runs.has_generator[run] = stop.value, False
            del self._generators[run]
            return True
        if request is not None and (not isinstance(request, int | float) or request != request):
            raise RunFailure(Cause.BAD_VALUE, f"a wait needs a number of seconds, not {request!r}")
        now.unit[0] = alarms.TICKS if request is None else alarms.SCENE_SECONDS
        now.length[0], now.keeps_place[0] = 1 if request is None else request, request is None
        return False

    def close_generator(self, run: int) -> None:
        self._runs.has_generator[run] = False
        self._generators.pop(run).steps.close()

    # Checkpoints

    def require_no_generator(self) -> None:
        for run, wait in self._generators.items():
            owner = self._runtime.members.owner_at(self._runs.owner[run])
            name, place = getattr(wait.steps, "__qualname__", "?"), owner.game_object
            message = f'the Python generator `{name}` on "{place}" is in the middle of a wait'
            raise StateError(f"{message}, which cannot be copied; write the wait in a graph")

    def send_back_to_sleep(self, member: int) -> None:
        for run in self.runs_of(member):
            if self._runs.sleep[run] == runs.ASLEEP:
                self.put_to_sleep(run)

    def let_sleep_if_alone(self, run: int, is_asleep: bool) -> None:
        """For a root's run of a saved game, whose graph may have gained a root since."""
        graph = self._runtime.members.owner_at(self._runs.owner[run])._loaded.graph
        entry = graph.program.entries.get(self.origin_of(run))
        if entry and entry.per_frame and len(entry.roots) == 1 and not entry.roots[0].state:
            self._runs.sleep[run] = runs.ASLEEP if is_asleep else runs.MAY_SLEEP
            if is_asleep:
                self.put_to_sleep(run)

    @contextmanager
    def generators_set_aside(self) -> Iterator[None]:
        """They are back after an error, and otherwise dropped along with the game."""
        generators, self._generators = self._generators, {}
        try:
            yield
        except BaseException:
            self._generators = generators
            raise

    def close_generators(self) -> None:
        for run in list(self._generators):
            self.close_generator(run)

    # What instances ask for

    def origin_of(self, run: int) -> str:
        name: str = self._runtime.functions.things[self._runs.origin[run]].name
        return name

    def runs_of(self, member: int) -> Iterator[int]:
        """Oldest first, less those that end meanwhile."""
        tasks, run = [], self._machine.members.first_run[member] if member else 0
        while run:
            tasks.append((self._runs.handle[run], run))
            run = self._runs.next_of_owner[run]
        return (run for task, run in reversed(tasks) if runs.is_running(self._machine, task))

    def has_run_of(self, member: int, origin: str) -> bool:
        if not member or not self._machine.members.first_run[member]:
            return False
        return any(self.origin_of(run) == origin for run in self.runs_of(member))

    def calls_of(self, run: int) -> Iterator[tuple[Function, Site | None]]:
        """The functions that a run waits in, the outermost first, each with where it waits."""
        frames, frame = self._machine.frames, self._runs.frame[run]
        while frame:
            function = self._runtime.functions.things[frames.function[frame]]
            yield function, function.pauses[frames.step[frame]].site
            frame = frames.inner[frame]

    def end_runs_of(self, member: int, origin: str) -> None:
        if member:
            runs.end_those_from(self._machine, member, self._runtime.number_of(Origin(origin)))

    def set_going(self, member: int, is_going: bool) -> None:
        for run in self.runs_of(member):
            (alarms.let_go if is_going else alarms.hold)(self._machine, run)

    def end_runs_in(self, member: int) -> None:
        """Its own, and those of others that are waiting in one of its funcs."""
        machine = self._machine
        runs.end_all_of(machine, member)
        if machine.members.has_had_guests[member]:
            guests = self._tables[Frames.table].columns["guest_of"].array == member
            for frame in np.flatnonzero(guests).tolist():
                run = machine.frames.run[frame]
                if machine.frames.guest_of[frame] == member and not self._runs.is_stepping[run]:
                    runs.end(machine, runs.whole_of(machine, run))
