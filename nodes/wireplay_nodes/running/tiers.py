"""Walks an update set through Python and machine code, and decides which roots get which."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from wireplay_engine import columns
from wireplay_engine.update_set import COMPONENT_CODE, Runner, Schedule, Slot, run_in_python
from wireplay_graphs.compiler.entries import Entry
from wireplay_graphs.ir.code import Column
from wireplay_nodes.running import kernels, linking
from wireplay_nodes.running.kernels import BAIL, END, INDEX, KERNELS, SLOTS, TIMED, Kernel

if TYPE_CHECKING:
    from wireplay_nodes.graph import Graph
    from wireplay_nodes.runtime import Runtime

_SAMPLE_EVERY = 16  # frames
_FIRST_SAMPLES = 4
# A root is compiled when two samples in a row take this long. Loading LLVM is worth more.
_HOT_SECONDS, _WARM_SECONDS = 100e-6, 8e-6
_PATIENCE_SECONDS = 0.02  # after this long in Python, a warm root counts as hot
_CROSSING_SECONDS = 0.7e-6  # into machine code and back
_FRAMES_BEFORE_RETRY = 600
NATIVE_PHASES = ("update", "fixed_update", "late_update")


class GraphRunner(Runner):
    """One per-frame entry of one graph. The counts cover the sampled passes."""

    def __init__(
        self, code: int, run: Callable[[Slot, Slot], Slot], graph: Graph, entry: Entry
    ) -> None:
        super().__init__(code, run)
        self.graph = graph
        self.entry = entry
        self.kernel: Kernel = graph.kernels[entry.name]
        self.is_native = False
        self.seconds = 0.0
        self.runs = self.native_runs = 0
        self.bails: Counter[int] = Counter()  # by index into the kernel's `bails`
        self.addresses: Any = None
        self.hot_samples = 0
        self.seconds_for_one = 0.0  # in Python
        self.retry_frame = 0


class Tiers:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._scene = scene = runtime.scene
        self.runners: dict[int, GraphRunner] = {}
        self.samples_every_pass = False  # for a profile
        self.component_seconds = 0.0
        self._next_code = COMPONENT_CODE + 1
        self._is_native = [False, False]  # by code
        self._kernels = np.zeros((16, kernels.RUNNER_SIZE), np.int64)
        self._state_array = np.zeros(kernels.STATE_SIZE, np.int64)
        self._state, self._state_address = self._state_array.data, self._state_array.ctypes.data
        self._state[KERNELS] = self._kernels.ctypes.data
        self._drive: Callable[[int], int] | None = None
        self._compiling: list[GraphRunner] = []
        self._frame = scene.tables["time"].columns["frame"].cells
        scene.driver = self._run_pass

    def new_runner(self, graph: Graph, entry: Entry, run: Callable[..., Any]) -> GraphRunner:
        runner = self.runners[self._next_code] = GraphRunner(self._next_code, run, graph, entry)
        self._next_code += 1
        self._is_native.append(False)
        if self._next_code > len(self._kernels):
            self._kernels = np.concatenate((self._kernels, np.zeros_like(self._kernels)))
            self._state[KERNELS] = self._kernels.ctypes.data
        if self._scene.tier == "native" and entry.name in NATIVE_PHASES:
            runner.kernel.compile()
            self._install(runner)
        return runner

    def retire(self, runner: GraphRunner) -> None:
        self._set_native(runner, False)
        del self.runners[runner.code]

    def reset_counts(self) -> None:
        self.component_seconds = 0.0
        for runner in self.runners.values():
            runner.seconds, runner.runs, runner.native_runs = 0.0, 0, 0
            runner.bails.clear()

    @property
    def is_compiling(self) -> bool:
        return bool(self._compiling)

    def _install(self, runner: GraphRunner) -> None:
        source = runner.kernel.source
        if runner.kernel.code is None or source is None or runner.code not in self.runners:
            return
        if runner.addresses is None:
            runner.addresses = addresses = np.zeros(len(source.columns) + 1, np.int64)
            positions = {column: position for position, column in enumerate(source.columns)}

            def point_at(column: Column, stored: columns.Column) -> None:
                addresses[positions[column]] = stored.array.ctypes.data

            linking.follow(self._runtime, source.columns, point_at)
        self._drive = self._drive or kernels.driver()
        self._kernels[runner.code, kernels.ADDRESSES] = runner.addresses.ctypes.data
        self._set_native(runner, True)

    def _set_native(self, runner: GraphRunner, is_native: bool) -> None:
        code = runner.kernel.code
        runner.is_native = self._is_native[runner.code] = is_native
        self._kernels[runner.code, kernels.FUNCTION] = code.address if is_native and code else 0

    def _run_pass(self, schedule: Schedule) -> None:
        if self._compiling:
            for runner in [each for each in self._compiling if each.kernel.is_settled]:
                self._compiling.remove(runner)
                self._install(runner)
        frame = self._frame[0]
        is_due = frame % _SAMPLE_EVERY == 0 or frame <= _FIRST_SAMPLES
        if self.samples_every_pass or (is_due and self._scene.tier == "auto"):
            self._run_sampled(schedule, decides=self._scene.tier == "auto")
        elif self._drive is None:
            run_in_python(schedule)
        else:
            self._run_mixed(schedule, self._drive)

    def _begin(self, schedule: Schedule, timed: bool) -> None:
        state = self._state
        state[SLOTS], state[END], state[TIMED] = schedule.address, len(schedule.slots), timed

    def _run_mixed(self, schedule: Schedule, drive: Callable[[int], int]) -> None:
        self._begin(schedule, False)
        state, address, is_native = self._state, self._state_address, self._is_native
        slots, end = schedule.slots, schedule.end
        index, count = 0, len(slots)
        while index < count:
            slot = slots[index]
            if is_native[slot.runner.code]:
                state[INDEX] = index
                index = drive(address)
                if state[BAIL] >= 0:
                    slot = slots[index]
                    slot.runner.run(slot, slot.next)
                    index += 1
            else:
                following = slot.runner.run(slot, end)
                index = index + 1 if following is slot.next else schedule.index_of(following)

    def _run_sampled(self, schedule: Schedule, decides: bool) -> None:
        """As `_run_mixed`, with a stopwatch."""
        timed = self.samples_every_pass and kernels.HAS_CYCLE_COUNTER
        self._begin(schedule, timed)
        state, slots = self._state, schedule.slots
        members = np.bincount(schedule.table[: len(slots), 0]).tolist()
        seconds: Counter[int] = Counter()
        crossings: Counter[int] = Counter()
        bails: Counter[int] = Counter()
        index, native_seconds = 0, 0.0
        while index < len(slots):
            slot, stop = slots[index], schedule.end
            if self._drive is not None and self._is_native[slot.runner.code]:
                crossings[slot.runner.code] += 1
                state[INDEX], started = index, perf_counter()
                index = self._drive(self._state_address)
                native_seconds += perf_counter() - started
                if state[BAIL] < 0:
                    continue
                slot, stop = slots[index], slots[index].next
                bails[slot.runner.code] += 1
                self.runners[slot.runner.code].bails[state[BAIL]] += 1
            code, started = slot.runner.code, perf_counter()
            following = slot.runner.run(slot, stop)
            seconds[code] += perf_counter() - started  # type: ignore[assignment]
            index = index + 1 if following is slot.next else schedule.index_of(following)
        present = [
            (self.runners[code], count)
            for code, count in enumerate(members)
            if count and code in self.runners
        ]
        self.component_seconds += seconds[COMPONENT_CODE]
        self._share_out(native_seconds, [it for it in present if it[0].is_native], timed)
        for runner, count in present:
            code = runner.code
            runner.seconds += seconds[code]
            runner.runs += count
            runner.native_runs += count * runner.is_native
            if decides and runner.is_native:
                self._consider_demoting(runner, count, crossings[code], bails[code])
            elif decides:
                self._consider_compiling(runner, count, seconds[code])

    def _share_out(
        self, seconds: float, natives: list[tuple[GraphRunner, int]], timed: bool
    ) -> None:
        cycles = self._kernels[:, kernels.CYCLES]
        weights = [int(cycles[runner.code]) if timed else count for runner, count in natives]
        for (runner, _), weight in zip(natives, weights, strict=True):
            runner.seconds += seconds * weight / (sum(weights) or 1)
        cycles[:] = 0

    def _consider_compiling(self, runner: GraphRunner, count: int, seconds: float) -> None:
        runner.seconds_for_one = seconds / count
        is_eager = (
            kernels.has_compiled_before() or runner.seconds * _SAMPLE_EVERY > _PATIENCE_SECONDS
        )
        is_hot = seconds > (_WARM_SECONDS if is_eager else _HOT_SECONDS)
        runner.hot_samples = runner.hot_samples + 1 if is_hot else 0
        kernel = runner.kernel
        is_possible = kernel.code is not None or not kernel.is_settled
        is_due = runner.hot_samples >= 2 and self._frame[0] >= runner.retry_frame
        if is_due and is_possible and runner not in self._compiling:
            kernel.compile_in_background()
            self._compiling.append(runner)

    def _consider_demoting(
        self, runner: GraphRunner, count: int, crossings: int, bails: int
    ) -> None:
        saved = (count - bails) * runner.seconds_for_one
        loses = max(crossings, bails) * _CROSSING_SECONDS > saved
        runner.hot_samples = runner.hot_samples - 1 if loses else 2
        if runner.hot_samples <= 0:
            self._set_native(runner, False)
            runner.retry_frame = self._frame[0] + _FRAMES_BEFORE_RETRY
