"""Where a scene's time goes: by phase, and by graph root with its tier and its bail-outs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from wireplay_engine.scene import Scene
from wireplay_graphs.compiler.llvm_writer import Bail
from wireplay_nodes.running.tiers import NATIVE_PHASES, GraphRunner
from wireplay_nodes.runtime import Runtime

_PHASE_OF_STAGE = {
    "fixed_waits": "waits",
    "waits": "waits",
    "physics": "physics",
    "after_update": "animation and effects",
    "after_late_update": "animation and effects",
}
_SERVICES = "input and other services"
_BAILS_SHOWN = 3


@dataclass(frozen=True)
class RootCost:
    """One kind of root of one graph. Times and counts are for an average frame."""

    file: str
    root: str
    tier: str
    seconds: float
    runs: float
    bails: tuple[tuple[Bail, float], ...] = ()  # with the share of runs, the commonest first
    why: str = ""  # it is not native


class Profile:
    """Times a scene from now until `close`. A scene with no profile pays nothing for it."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._runtime = runtime = scene.services[Runtime]
        self._wrapped: list[tuple[object, str]] = []
        self.reset()
        stages = {id(stage): name for name, stage in vars(scene.stages).items()}
        self.watch(scene, "_run", lambda it: _PHASE_OF_STAGE.get(stages[id(it)], _SERVICES))
        self.watch(scene, "_pass", lambda update_set, _: update_set._callback.name)
        self.watch(scene, "_start_pending", lambda: "start")
        self.watch(scene, "_delete_doomed", lambda: "destroy")
        self.watch(scene._pre_render_set, "_run", lambda _: "pre_render")
        self.watch(scene, "tick", lambda _: "tick")
        self.watch(runtime, "with_own_fuel", lambda entry, *_: entry)
        runtime.tiers.samples_every_pass = True

    def reset(self) -> None:
        self._first_frame = self._scene.time.frame
        self._seconds: defaultdict[object, float] = defaultdict(float)
        self._calls: Counter[object] = Counter()
        self._runtime.tiers.reset_counts()

    def close(self) -> None:
        self._runtime.tiers.samples_every_pass = False
        while self._wrapped:
            delattr(*self._wrapped.pop())

    def watch(self, owner: object, method: str, account: Callable[..., object]) -> None:
        """Books a method's time under what `account` makes of its arguments."""
        original = getattr(owner, method)

        def timed(*arguments: Any, **options: Any) -> Any:
            started = perf_counter()
            try:
                return original(*arguments, **options)
            finally:
                key = account(*arguments)
                self._seconds[key] += perf_counter() - started
                self._calls[key] += 1

        setattr(owner, method, timed)
        self._wrapped.append((owner, method))

    @property
    def frames(self) -> int:
        return max(1, self._scene.time.frame - self._first_frame)

    @property
    def phases(self) -> list[tuple[str, float]]:
        """Seconds in an average frame, the longest first. `tick` is the sum of those inside it."""
        named = [(key, it / self.frames) for key, it in self._seconds.items() if type(key) is str]
        return sorted(named, key=lambda phase: -phase[1])

    @property
    def roots(self) -> list[RootCost]:
        """The longest first. A root's time includes that of the events that it emits."""
        costs = []
        for loaded in self._runtime.by_table.values():
            for name, function in loaded.entries.items():
                seconds, runs = self._seconds.get(function, 0.0), self._calls[function]
                runner = loaded.runners.get(name)
                if runner is not None:
                    seconds, runs = seconds + runner.seconds, runs + runner.runs
                if runs:
                    costs.append(
                        RootCost(
                            loaded.graph.unit.model.file,
                            f"on {name}",
                            "native" if runner and runner.is_native else "Python",
                            seconds / self.frames,
                            runs / self.frames,
                            _bails_of(runner) if runner else (),
                            self._why_python(runner) if runner and name in NATIVE_PHASES else "",
                        )
                    )
        if seconds := self._runtime.tiers.component_seconds:
            costs.append(
                RootCost(
                    "Python components and new objects",
                    "updates",
                    "Python",
                    seconds / self.frames,
                    0,
                )
            )
        return sorted(costs, key=lambda cost: -cost.seconds)

    def _why_python(self, runner: GraphRunner) -> str:
        if runner.is_native or self._scene.tier == "python":
            return ""
        if runner.retry_frame:
            return "it bails out too often to gain from machine code"
        if runner.kernel.source is None or runner.kernel.why_not:
            return runner.kernel.why_not
        return "it is being compiled" if runner.hot_samples > 1 else "too cheap to compile"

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
            lines += [f"{'':31}{share:.2%} bail out at {bail}" for bail, share in cost.bails]
        return "\n".join(lines)


def _bails_of(runner: GraphRunner) -> tuple[tuple[Bail, float], ...]:
    if not runner.bails or runner.kernel.source is None:
        return ()
    bails, commonest = runner.kernel.source.bails, runner.bails.most_common(_BAILS_SHOWN)
    return tuple((bails[index], count / runner.native_runs) for index, count in commonest)
