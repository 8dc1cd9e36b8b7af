"""Freeing the code that a reload has replaced, once nothing can come back to it."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING
from weakref import WeakSet

import numpy as np

from wireplay_engine.inside.scenes import update_sets_of
from wireplay_graphs.machine.state import Frames, Runs

if TYPE_CHECKING:
    from wireplay_nodes.running.runtime import Runtime
    from wireplay_nodes.running.tiers import Linked

_FRAMES_BETWEEN_LOOKS = 30  # before retired code that was still in use is tried again


class Hold:
    """While a checkpoint has this, the programs that were in use when it was taken stay."""

    def __init__(self, programs: frozenset[Linked]) -> None:
        self.programs = programs


class Retiring:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._retired: dict[Linked, None] = {}
        self._holds: WeakSet[Hold] = WeakSet()
        self._frames_to_wait = 0

    def retire(self, programs: Iterable[Linked]) -> None:
        """Nothing new starts in these, unless one is linked again."""
        self._retired |= dict.fromkeys(programs)
        self._frames_to_wait = 0

    def recall(self, linked: Linked) -> None:
        self._retired.pop(linked, None)

    def hold(self) -> Hold:
        needed = self._runtime.tiers.linked.values()
        programs = frozenset(needed).difference(self._unused(self._retired))
        hold = next((it for it in self._holds if it.programs == programs), None) or Hold(programs)
        self._holds.add(hold)
        return hold

    def between_frames(self) -> None:
        if not self._retired:
            return
        runtime, self._frames_to_wait = self._runtime, self._frames_to_wait - 1
        is_profiled = runtime.functions.stopwatch is not None  # which adds up every version
        if self._frames_to_wait > 0 or runtime.is_running or is_profiled:
            return
        self._frames_to_wait = _FRAMES_BETWEEN_LOOKS
        unheld = [it for it in self._retired if not any(it in h.programs for h in self._holds)]
        for linked in self._unused(unheld):
            del self._retired[linked]
            runtime.tiers.unlink(linked)

    def _unused(self, programs: Collection[Linked]) -> list[Linked]:
        if not programs:
            return []
        functions, in_use = self._runtime.functions, self._numbers_in_use()
        setters = [setter for _, setter in self._runtime.globals.declared.values()]
        return [
            it
            for it in programs
            if in_use.isdisjoint(functions.numbers_of(it.compiled.program.functions))
            and not it.python.has_any_of(setters)
        ]

    def _numbers_in_use(self) -> set[int]:
        """The numbers of the functions that runs wait in, or that update sets call."""
        runtime = self._runtime
        runs, frames = (runtime.tables[it.table].columns for it in (Runs, Frames))
        waiting = runs["handle"].array != 0
        used = [runs["resumer"].array[waiting]]
        rows = runs["frame"].array[waiting]
        while len(rows := rows[rows != 0]):
            used.append(frames["function"].array[rows])
            rows = frames["inner"].array[rows]
        schedules = (it.schedule for it in update_sets_of(runtime.scene))
        used += [it.table[: len(it.slots), 0] for it in schedules]
        return set(np.flatnonzero(np.bincount(np.concatenate(used))).tolist())
