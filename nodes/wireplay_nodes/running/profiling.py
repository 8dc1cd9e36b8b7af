"""Where a scene's time goes: by phase, by graph root with its tier, and by host call."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np

from wireplay_engine.inside.scenes import update_set_for, update_sets_of
from wireplay_engine.scene import hooks
from wireplay_engine.scene.scene import Scene
from wireplay_engine.scene.schedule import Schedule
from wireplay_graphs.backends.llvm.conventions import Functions, HostLink
from wireplay_graphs.ir.code import Member, Site
from wireplay_nodes.running.functions import Export
from wireplay_nodes.running.runtime import Runtime

_PHASE_OF_STAGE = {
    "fixed_waits": "waits",
    "waits": "waits",
    "physics": "physics",
    "after_update": "animation and effects",
    "after_late_update": "animation and effects",
}
_SERVICES = "input and other services"
_COMPONENTS = ("Python components and new objects", "updates")
_HOST_CALLS_SHOWN = 8


@dataclass(frozen=True)
class RootCost:
    """One kind of root of one graph. Times and counts are for an average frame."""

    file: str
    root: str
    tier: str
    seconds: float
    runs: float
    why: str = ""  # it is not native


@dataclass(frozen=True)
class HostCost:
    """One thing that a graph's machine code asks of Python. `site` is where it first does."""

    name: str
    site: Site | None
    seconds: float
    calls: float

    def __str__(self) -> str:
        return f"{self.site.file}:{self.site.place.line}: `{self.name}`" if self.site else self.name


class Profile:
    """Times a scene from now until `close`. A scene with no profile pays nothing for it."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._runtime = runtime = scene.services[Runtime]
        self._wrapped: list[tuple[object, str]] = []
        self._host_calls: dict[HostLink, tuple[Any, Callable[[], object]]] = {}
        self._first_count: tuple[float, int] | None = None  # the clock's, and the processor's
        self._seconds: defaultdict[object, float] = defaultdict(float)
        self._calls: Counter[object] = Counter()
        self.reset()
        stages = {id(stage): name for name, stage in vars(scene.stages).items()}
        self.watch(scene, "_run", lambda it: _PHASE_OF_STAGE.get(stages[id(it)], _SERVICES))
        self.watch(scene, "_pass", lambda update_set, _: update_set.callback.name)
        self.watch(scene, "_start_pending", lambda: "start")
        self.watch(scene, "_delete_doomed", lambda: "destroy")
        self.watch(update_set_for(scene, hooks.PRE_RENDER), "_run", lambda _: "pre_render")
        self.watch(scene, "tick", lambda _: "tick")
        self._driver, scene.driver = scene.driver, self._run_pass
        self._component_runs = {it.one_by_one: it.one_by_one.run for it in update_sets_of(scene)}
        for runner, run in self._component_runs.items():
            runner.run = self._timed(run, lambda *_: _COMPONENTS)
        runtime.functions.stopwatch = lambda it: self._timed(it.python, lambda *_: it)
        runtime.functions.publish_all()
        scene.stages.frame_begin.append(self._watch_host_calls)

    def reset(self) -> None:
        self._first_frame = self._scene.time.ticks
        self._seconds.clear()
        self._calls.clear()
        self._slots_run: Counter[int] = Counter()  # by function number
        for name in ("cycles", "calls"):
            self._scene.tables[Functions.table].columns[name].array[:] = 0

    def close(self) -> None:
        functions, stage = self._runtime.functions, self._scene.stages.frame_begin
        functions.stopwatch, self._scene.driver = None, self._driver
        functions.publish_all()
        stage[:] = [each for each in stage if each != self._watch_host_calls]
        for runner, run in self._component_runs.items():
            runner.run = run
        for link, (table, callee) in self._host_calls.items():
            table.point(link, callee)
        while self._wrapped:
            delattr(*self._wrapped.pop())

    def watch(self, owner: object, method: str, account: Callable[..., object]) -> None:
        """Books a method's time under what `account` makes of its arguments."""
        setattr(owner, method, self._timed(getattr(owner, method), account))
        self._wrapped.append((owner, method))

    def _timed(self, original: Callable[..., Any], account: Callable[..., object]) -> Any:
        def timed(*arguments: Any, **options: Any) -> Any:
            started = perf_counter()
            try:
                return original(*arguments, **options)
            finally:
                key = account(*arguments)
                self._seconds[key] += perf_counter() - started
                self._calls[key] += 1

        return timed

    def _run_pass(self, schedule: Schedule) -> None:
        counts = np.bincount(schedule.table[: len(schedule.slots), 0])
        for number in np.flatnonzero(counts).tolist():
            self._slots_run[number] += int(counts[number])
        self._driver(schedule)

    def _watch_host_calls(self) -> None:
        if (core := self._runtime.functions.core) is None:
            return
        self._first_count = self._first_count or (perf_counter(), core.run(core.count))
        for table in core.tables:
            for link, callee in table.callees.items():
                if link in self._host_calls:
                    break
                self._host_calls[link] = table, callee
                table.point(link, self._timed(callee, lambda link=link: link))

    @property
    def frames(self) -> int:
        return max(1, self._scene.time.ticks - self._first_frame)

    @property
    def phases(self) -> list[tuple[str, float]]:
        """Seconds in an average frame, the longest first. `tick` is the sum of those inside it."""
        named = [(key, it / self.frames) for key, it in self._seconds.items() if type(key) is str]
        return sorted(named, key=lambda phase: -phase[1])

    @property
    def roots(self) -> list[RootCost]:
        """The longest first. A root's time includes its events, and its work after a wait."""
        tiers, cells, rate = self._runtime.tiers, self._runtime.functions.cells, self._cycle()
        by_root: dict[tuple[str, str], list[tuple[Export, str]]] = {}
        for compiled, linked in tiers.linked.items():
            for export in linked.exports.values():
                why = "" if export.native else tiers.why_in_python(compiled)
                by_root.setdefault((export.file, export.function.title), []).append((export, why))
        costs = []
        for (file, root), exports in by_root.items():
            seconds = runs = 0.0
            tier = why = ""
            for export, its_why in exports:
                calls = self._calls[export] + cells.calls[export.number]
                seconds += self._seconds.get(export, 0.0) + cells.cycles[export.number] * rate
                if export.runner is not None:
                    runs += self._slots_run[export.number]
                elif not export.function.resumes:
                    runs += calls
                if calls:  # the latest version that has run
                    tier, why = "native" if export.native else "Python", its_why
            if tier:
                costs.append(
                    RootCost(file, root, tier, seconds / self.frames, runs / self.frames, why)
                )
        if seconds := self._seconds.get(_COMPONENTS, 0.0):
            costs.append(RootCost(*_COMPONENTS, "Python", seconds / self.frames, 0))
        return sorted(costs, key=lambda cost: -cost.seconds)

    def _cycle(self) -> float:
        """The seconds in one count of the processor's."""
        core = self._runtime.functions.core
        if core is None or self._first_count is None:
            return 0.0
        then, count = self._first_count
        return (perf_counter() - then) / max(1, core.run(core.count) - count)

    @property
    def host_calls(self) -> list[HostCost]:
        """The costliest few. Each one's time is part of its root's."""
        links = sorted(self._host_calls, key=lambda link: -self._seconds.get(link, 0.0))
        return [
            HostCost(
                _name_of(it),
                it.site,
                self._seconds[it] / self.frames,
                self._calls[it] / self.frames,
            )
            for it in links[:_HOST_CALLS_SHOWN]
            if self._calls[it]
        ]

    def __str__(self) -> str:
        lines = [f"Average of {self.frames} frames", "", f"{'ms':>9}  phase"]
        lines += [
            f"{seconds * 1000:9.3f}  {name}" for name, seconds in self.phases if seconds >= 5e-7
        ]
        lines += ["", f"{'ms':>9} {'runs':>9}  {'tier':6}  root"]
        for cost in self.roots:
            runs = f"{cost.runs:9.2f}" if cost.runs else " " * 9
            why = f" ({cost.why})" if cost.why else ""
            lines.append(
                f"{cost.seconds * 1000:9.3f} {runs}  {cost.tier:6}  {cost.file}: {cost.root}{why}"
            )
        if host_calls := self.host_calls:
            lines += ["", f"{'ms':>9} {'calls':>9}  call into Python"]
            lines += [f"{it.seconds * 1000:9.3f} {it.calls:9.2f}  {it}" for it in host_calls]
        if reasons := self._runtime.tiers.spawned_by_python:
            lines += ["", *(f"Python spawns {it}: {why}" for it, why in reasons.items())]
        return "\n".join(lines)


def _name_of(link: HostLink) -> str:
    callee = link.function.callee
    if link.site is not None:
        return (
            callee.name if isinstance(callee, Member) and callee.use != "call" else link.site.label
        )
    return (
        f"the engine's {callee.name if isinstance(callee, Member) else callee.__name__.strip('_')}"
    )
