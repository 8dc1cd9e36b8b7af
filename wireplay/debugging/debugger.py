"""One play under the debugger."""

from __future__ import annotations

import math
import sys
import traceback
from collections.abc import Callable, Generator
from functools import partial
from time import perf_counter
from typing import NamedTuple

from wireplay.debugging import coverage
from wireplay.debugging.breakpoints import Breakpoints
from wireplay.debugging.editing import Edit, FieldEdit
from wireplay.debugging.expressions import Expression
from wireplay.debugging.handoff import Handoff
from wireplay.debugging.inspection import InstanceId
from wireplay.debugging.last_write import Write, find_last_write
from wireplay.debugging.probe import Here, Probe, Spot
from wireplay.debugging.stack import Call, Run, Step, StepKind, Stop, calls_in
from wireplay.debugging.twins import Twins
from wireplay.debugging.watching import Subject, Watch
from wireplay.recording.timeline import Timeline
from wireplay_engine.scene.scene import Scene
from wireplay_graphs.checking.unit import Unit
from wireplay_graphs.checking.workspace import Workspace
from wireplay_graphs.failures import Cause, cause_of
from wireplay_graphs.ir.code import Site
from wireplay_graphs.model import Kind
from wireplay_graphs.types import BOOL
from wireplay_nodes.binding.graph import Graph
from wireplay_nodes.running import failures
from wireplay_nodes.running.compiled import Compiled
from wireplay_nodes.running.instance import Instance
from wireplay_nodes.running.runtime import Runtime

Job = Generator[float, None, None]  # it yields its progress


class Failure(NamedTuple):
    """When a node first failed, and in a run of which graph."""

    frame: int
    graph: str
    reason: str


class Debugger:
    """Make it before the timeline begins, and give every frame, and the beginning, to `run`.

    `watched` is the graph to trace. `finding` is the latest stop, error or last write. While it
    `is_mid_frame` the scene may only be read, and while it `is_busy` it needs calls of `work`.
    """

    def __init__(self, timeline: Timeline, breakpoints: Breakpoints | None = None) -> None:
        self.timeline = timeline
        self.breakpoints = breakpoints or Breakpoints()
        self.watched = ""
        self.stops_on_errors = True
        self.finding: Stop | Write | None = None
        self.errors: dict[Site, Failure] = {}
        self.pending_edits: list[Edit] = []
        self.task, self.progress = "", 0.0
        self.probe = Probe(self._at_statement)
        self.probe.on_new_statements = self._place_breakpoints
        self._twins = Twins(self.probe, self._wants)
        self._handoff = Handoff()
        self._job: Job | None = None
        self._step: Step | None = None
        self._may_stop = False
        self._needed = ""  # a graph that the finding or the step is in
        self._sought_error: Site | None = None
        self._new_error: Site | None = None
        self._failure: Stop | None = None
        self._fitted: object = None
        self._conditions: dict[tuple[Spot, str], Expression] = {}
        timeline.on_scene.append(self._enter)
        timeline.on_restored.append(self._enter_again)

    @property
    def runtime(self) -> Runtime:
        return self.timeline.scene.services[Runtime]

    @property
    def is_mid_frame(self) -> bool:
        return self._handoff.is_paused

    @property
    def is_stepping(self) -> bool:
        return self._step is not None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def is_instrumented(self, file: str) -> bool:
        graphs = (it.graph for it in self.runtime.by_table.values())
        return any(it.unit.key == file and self._twins.is_twin(it) for it in graphs)

    def unit_of(self, site: Site) -> Unit | None:
        """The version of its file that a site is from."""
        programs = [it.program for it in reversed(self.runtime.tiers.linked)]
        units = [it.unit for it in programs]
        units += [root.unit for it in programs for root in it.roots]
        units += [variable.unit for it in programs for variable, _ in it.shared]
        for unit in (it for it in dict.fromkeys(units) if it.key == site.file):
            if site.node in unit.model.dag and unit.model[site.node].place == site.place:
                return unit
        return None

    def root_name(self, site: Site) -> str:
        """Such as `on update`, for the call stack."""
        if (unit := self.unit_of(site)) is not None:
            outline = self.probe.outline(unit)
            node = outline.root_of.get(outline.statement_of(site.node) or 0)
            for root in unit.roots:
                if root.node == node:
                    return f"{root.state}: " * bool(root.state) + f"{root.kind} {root.name}"
        return site.label

    # Running and stepping

    def run(self, frame: Callable[[], object]) -> None:
        """Returns when the frame has ended or stopped."""
        self.finding = None
        self._needed = self._needed if self._step else ""
        self._fit()
        if self._step or self._has_breakpoints:
            self._go_on(partial(self._handoff.start, frame))
        else:
            self._go_on(frame)

    def resume(self, step: StepKind | None = None) -> None:
        """From a stop, to the next one or to the end of the frame."""
        stop = self.finding
        assert self.is_mid_frame and isinstance(stop, Stop) and stop.calls[0].here
        outer, run = [it for it in stop.calls if it.here][-1], Run(self.runtime)
        self._set_step(step and Step(step, outer.site.file, outer.game_object, stop.calls, run))
        spot = stop.calls[0].here.spot
        if step == "into" and (node := spot.unit.model[spot.node]).kind is Kind.EMIT:
            self._twins.lend_handlers(self.runtime, node.name)
        self.finding = None
        self._place_breakpoints()
        self._go_on(self._handoff.resume)

    def stop_next_in(self, instance: Instance) -> None:
        """Between frames: stops at the next statement that it runs."""
        self._needed = InstanceId.of(instance).file
        self._set_step(Step("into", self._needed, instance.game_object, [], None))

    def finish_frame(self) -> None:
        """Runs what is left of it with no stop, so that the scene can be changed or dropped."""
        self._set_step(None)
        if self.is_mid_frame:
            self.finding = None
            self._go_on(self._handoff.resume, may_stop=False)

    def _go_on(self, action: Callable[[], object], may_stop: bool = True) -> None:
        self._may_stop = may_stop
        try:
            action()
        finally:
            self._may_stop = False
        if self.is_mid_frame:
            return
        self._twins.take_back()
        if self._step and not (self._step.owner and self._step.owner.is_valid):
            self._set_step(None)
        while self.pending_edits:
            self.timeline.apply(self.pending_edits.pop(0).make)
        site, self._new_error = self._new_error, None
        failure, self._failure = self._failure, None
        if site is not None and may_stop and self.stops_on_errors:
            self._set_step(None)
            if failure is None:
                self.go_to_error(site)
            else:
                self.finding, self._needed = failure, self.errors[site].graph

    def _set_step(self, step: Step | None) -> None:
        self._step, self.probe.is_stepping = step, step is not None

    def _at_statement(self, here: Here) -> None:
        if not (self._may_stop and self._handoff.is_inside):
            return
        breakpoint, message = here.spot.breakpoint, ""
        if breakpoint is not None and breakpoint.condition:
            try:
                breakpoint = breakpoint if self._holds(breakpoint.condition, here) else None
            except Exception as error:
                message = f"Its condition failed: {getattr(error, 'reason', error)}"
        if breakpoint is None and self._step is None:
            return
        calls = calls_in(traceback.walk_stack(sys._getframe()), self.runtime)
        run = Run(self.runtime)
        if breakpoint is None and not (self._step and self._step.ends_at(calls, run)):
            return
        frame = self.timeline.frame
        self.finding = Stop("breakpoint" if breakpoint else "step", calls, frame, message)
        self._needed = _graph_of(calls)
        self._set_step(None)
        self._handoff.pause()

    def _holds(self, condition: str, here: Here) -> bool:
        spot, row, object_row, lanes, _ = here
        if (spot, condition) not in self._conditions:
            in_sight = self.probe.outline(spot.unit).in_sight[spot.node]
            expression = Expression(self._workspace_of(spot), spot.unit, condition, BOOL, in_sight)
            self._conditions[spot, condition] = expression
        return bool(self._conditions[spot, condition].value(self.runtime, row, object_row, lanes))

    def _workspace_of(self, spot: Spot) -> Workspace:
        workspaces = (graph.library.workspace for graph in self.runtime.by_graph)
        return next(it for it in workspaces if spot.unit.key in it.units)

    # Which graphs are instrumented

    @property
    def _has_breakpoints(self) -> bool:
        return any(it.is_enabled for it in self.breakpoints.all)

    def catch_up(self) -> None:
        """Between frames, takes in changes to `watched` and the breakpoints.

        A run that is waiting would finish on the plain code and miss its breakpoints, so then
        the play is replayed up to here.
        """
        if self.is_mid_frame or self.is_busy or self._fitted == self._wishes:
            return
        self._fit()
        graphs = self.runtime.by_table.values()
        if any(coverage.would_miss_a_breakpoint(it, self.breakpoints, self.probe) for it in graphs):
            self._begin("Replaying with the breakpoints", self._seek(self.timeline.frame, True))

    @property
    def _wishes(self) -> object:
        return self.watched, self._needed, self.breakpoints.revision

    def _fit(self) -> None:
        if self._fitted != self._wishes:
            self._fitted = self._wishes
            self.probe.is_on = bool(self.watched or self._needed or self._has_breakpoints)
            self._twins.fit(self.runtime, self.probe.is_on)
            may_stop = self._needed or self._has_breakpoints
            self.runtime.tiers.hold_back(_may_be_a_caller if may_stop else None)
            self._place_breakpoints()

    def _wants(self, graph: Graph) -> bool:
        if graph.unit.key in (self.watched, self._needed):
            return True
        return coverage.calls_library(graph, self.watched) or coverage.can_stop(
            graph.unit.roots, self.breakpoints, self.probe
        )

    def _place_breakpoints(self) -> None:
        for unit, spots in self.probe.statements.items():
            placed = self.breakpoints.on(unit.key, self.probe.outline(unit))
            for node, spot in spots.items():
                found = placed.get(node)
                spot.breakpoint = found if found and found.is_enabled else None

    def _enter(self, scene: Scene) -> None:
        runtime = scene.services[Runtime]
        self.probe.enter(scene)
        vars(runtime)["fail"] = partial(self._fail, runtime)
        self._fitted = None
        self._fit()

    def _enter_again(self) -> None:
        """A checkpoint has the graphs that were instrumented then, and its runs wait in those."""
        self._enter(self.timeline.scene)
        self._fitted = None

    # Errors

    def _fail(self, runtime: Runtime, error: BaseException, instance: Instance | None) -> None:
        is_error = isinstance(error, Exception) and cause_of(error) is not Cause.ENDED
        sites = failures.sites_of(error) if is_error else []
        site, frame = sites[-1] if sites else None, runtime.scene.time.ticks
        is_new = self._may_stop and site not in self.errors
        is_sought = site == self._sought_error and self._failure is None
        if site is not None and instance is not None and (is_new or is_sought):
            reason = getattr(error, "reason", None) or failures.GraphRunError(error, sites).reason
            self.errors.setdefault(site, Failure(frame, InstanceId.of(instance).file, reason))
            frames = [*reversed(list(traceback.walk_tb(error.__traceback__)))]
            frames += list(traceback.walk_stack(frames[-1][0]))[1:] if frames else []
            calls = calls_in(frames, runtime)
            if self._new_error is None:
                self._new_error = site
                # A failure in machine code leaves no frames, so a replay must find them.
                if (
                    calls
                    and calls[0].site is site
                    and (is_sought or (calls[0].here and self.probe.is_on))
                ):
                    owner = calls[0].game_object
                    trace = dict(self.probe.trace_of(owner)) if owner else {}
                    self._failure = Stop("error", calls, frame, reason, trace)
        Runtime.fail(runtime, error, instance)

    def go_to_error(self, site: Site) -> None:
        """Replays, instrumented, to the end of the frame in which a node first failed."""

        def job() -> Job:
            frame, self._needed, _ = self.errors[site]
            self._sought_error = site
            try:
                yield from self._seek(frame, afresh=True)
                self.finding = self._failure
            finally:
                self._sought_error = self._new_error = self._failure = None

        self._begin("Going back to the error", job())

    # Going back

    def go_to(self, frame: int, afresh: bool = False) -> None:
        self._begin(f"Going to frame {frame:,}", self._seek(frame, afresh))

    def follow_seek(self, task: str) -> None:
        """For a seek that was begun on the timeline itself, after `finish_frame`."""
        self._begin(task, self._seek(None))

    def forget_future(self) -> None:
        """When the play goes on from here."""
        now = self.timeline.frame
        self.errors = {site: it for site, it in self.errors.items() if it.frame <= now}

    def who_changed(self, subject: Subject) -> None:
        at_stop = Watch(subject, self.timeline.scene).exact if self.is_mid_frame else None

        def job() -> Job:
            write = yield from find_last_write(self.timeline, subject, at_stop)
            if write and write.instance and write.instance.file not in (self.watched, self._needed):
                self._needed = write.instance.file  # so that its pins have values
                yield from self._seek(write.frame, afresh=True)
            self.finding = write

        self._begin(f"Looking for the last change of {subject.name}", job())

    def work(self, seconds: float = math.inf) -> None:
        deadline = perf_counter() + seconds
        job, self._job = self._job, None
        for progress in job or ():
            self.progress = progress
            if perf_counter() > deadline:
                self._job = job
                return

    def _begin(self, task: str, job: Job) -> None:
        self.finish_frame()
        if self._job is not None:
            self._job.close()
        self.task, self.progress, self.finding, self._job = task, 0.0, None, job

    def _seek(self, frame: int | None, afresh: bool = False) -> Job:
        if frame is not None:
            self.timeline.seek(frame, afresh)
        while not self.timeline.work(0.005):
            yield self.timeline.progress

    # Edits

    @property
    def is_between_frames(self) -> bool:
        return not (self.is_mid_frame or self.is_busy)

    def edit_field(self, edit: FieldEdit) -> None:
        if self.is_between_frames:
            self.forget_future()
            self.timeline.apply(edit.make)

    def edit(self, edit: Edit) -> None:
        """In mid-frame it waits for the frame's end, where a replay can repeat it. May refuse."""
        edit.value_in(self.timeline.scene)
        if self.is_mid_frame:
            self.pending_edits.append(edit)
        else:
            self.forget_future()
            self.timeline.apply(edit.make)


def _may_be_a_caller(compiled: Compiled) -> bool:
    """The call stack is read off Python's frames, so whatever emits must run there too."""
    return compiled.emits


def _graph_of(calls: list[Call]) -> str:
    """The outermost graph that is instrumented: the code of the funcs that it calls is its own."""
    traced = [it.instance for it in calls if it.here and it.instance]
    return InstanceId.of(traced[-1]).file if traced else ""
