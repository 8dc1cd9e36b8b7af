"""The calls that a run is in, read off Python's own frames, and where a step ends."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from types import FrameType
from typing import TYPE_CHECKING, Literal

from wireplay.debugging.probe import Here, Trace
from wireplay_graphs.backends.python.printer import SITES
from wireplay_graphs.ir.code import HERE, Site
from wireplay_graphs.machine import runs
from wireplay_graphs.machine.state import ROW_MASK

if TYPE_CHECKING:
    from wireplay_engine.scene.game_object import GameObject
    from wireplay_nodes.running.instance import Instance
    from wireplay_nodes.running.runtime import Runtime

StepKind = Literal["into", "over", "out"]


@dataclass(frozen=True, eq=False)
class Call:
    """One root or func. `here` is None if it is not instrumented, and so shows no locals."""

    site: Site
    frame: FrameType
    game_object: GameObject | None
    instance: Instance | None
    here: Here | None

    @property
    def identity(self) -> tuple[object, GameObject | None]:
        """One frame runs a per-frame root for many objects, and a call that waits has many."""
        return self.here.call if self.here else self.frame, self.game_object


@dataclass(eq=False)
class Stop:
    """Where the game stands, or where it failed. `calls` has the innermost first."""

    reason: Literal["breakpoint", "step", "error"]
    calls: list[Call]
    frame: int
    message: str = ""
    trace: Trace | None = None  # of an error, as the rest of its frame goes on


def site_at(frame: FrameType, line: int) -> Site | None:
    sites = frame.f_globals.get(SITES)
    return sites[line] if sites and line else None


def calls_in(frames: Iterable[tuple[FrameType, int]], runtime: Runtime) -> list[Call]:
    calls = []
    for frame, line in frames:
        if (site := site_at(frame, line)) is None:
            continue
        names = frame.f_locals
        here, row = names.get(HERE.hint), names.get("row", 0)
        # An entry that the host calls has sites too, but no statements of its own.
        if here is None and frame.f_code.co_name.startswith(("goto_", "call_")):
            continue
        graphs = (it for it in runtime.by_table.values() if it.graph.unit.model.file == site.file)
        instance = next((it.table.owners[row] for it in graphs if row < len(it.table)), None)
        game_object = runtime.objects.owners[names.get("object_row", 0)]
        calls.append(Call(site, frame, game_object, instance, here))
    return calls


class Run:
    """The run that is taking a step now. `parent` and `whole` are tasks, as `task` is."""

    def __init__(self, runtime: Runtime) -> None:
        self._machine = machine = runtime.machine
        run, handles = machine.now.current[0], machine.runs.handle
        self.task, self.parent = handles[run], handles[runs.parent_of(machine, run)]
        self.whole = handles[runs.whole_of(machine, run)]

    @property
    def has_more_to_do(self) -> bool:
        return runs.is_running(self._machine, self.whole)

    @property
    def is_going_on_itself(self) -> bool:
        """It has not ended, and is not waiting for its branches."""
        has_branches = self._machine.runs.first_branch[self.task & ROW_MASK]
        return runs.is_running(self._machine, self.task) and not has_branches


class Step:
    """It stays in its run, through waits too, and then goes to that object's next run."""

    def __init__(
        self,
        kind: StepKind,
        file: str,
        owner: GameObject | None,
        calls: list[Call],
        run: Run | None,
    ) -> None:
        self._kind, self._file, self.owner = kind, file, owner
        self._callers = {it.identity for it in calls[1:]}
        self._calls = {it.identity for it in calls}
        self._run = run

    def ends_at(self, calls: list[Call], run: Run) -> bool:
        if any(it.identity in self._calls for it in calls):
            if self._kind == "into":
                return True
            goal = self._callers if self._kind == "out" else self._calls
            is_branch = self._run is not None and 0 != run.parent == self._run.task
            return calls[0].identity in goal or (is_branch and self._kind == "over")
        if self._run is not None and self._run.has_more_to_do:
            # One branch of a `fork` has ended, and another or what follows it goes on.
            return run.whole == self._run.whole and not self._run.is_going_on_itself
        return any(it.game_object is self.owner and it.site.file == self._file for it in calls)
