"""Emitters of sparks, smoke and dust. Particles are only for show, and never affect a game."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from wireplay_engine.rendering.batch import WHITE
from wireplay_engine.rendering.drawable import (
    Array,
    Drawable,
    curve_field,
    frame_seconds,
    image_field,
    runs_when_paused,
)
from wireplay_engine.rendering.hideable import Hideable
from wireplay_engine.rendering.particle_pool import MOST_PARTICLES, ParticlePool
from wireplay_engine.rendering.placement import drawn_transforms
from wireplay_engine.world.curves import Curve
from wireplay_engine.world.values import Color, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene

_MOST_ONE_BY_ONE = 32  # emitters; with more, NumPy is quicker
_HIGHEST_RATE = 1e9


class Particles(Hideable, Drawable):
    """Sends out particles. They stay in the world, and outlive their emitter.

    rate: particles a second, while `emitting`.
    emitting: whether the steady stream is on.
    duration: seconds after being enabled at which the stream ends; zero never ends it.
    start_burst: how many it sends out at once, each time it is enabled.
    destroy_when_done: destroys its object once the stream is over and the last particle gone.
    lifetime: the most seconds that a particle lives.
    speed: the highest speed at which a particle starts.
    variation: the share by which lifetime, speed and size may fall short, from 0 to 1.
    direction: degrees clockwise from the object's x axis, which a negative scale mirrors.
    spread: the width in degrees of the fan around `direction`.
    radius: particles start within this distance of the object.
    area: particles start within a rectangle of this size around the object.
    gravity: their acceleration.
    drag: how quickly they slow down, per second.
    spin: the most degrees a second that they turn, either way.
    start_color: their colour at birth.
    end_color: their colour at death.
    color_curve: how the colour goes from the start's (0) to the end's (1) during a life.
    start_size: their width at birth.
    end_size: their width at death.
    size_curve: how the width goes from the start's (0) to the end's (1) during a life.
    softness: how blurred a dot is, from 0 to 1.
    image: a picture to draw instead of a dot.
    additive: adds their light to what is behind them.
    layer: higher layers cover lower ones.
    """

    rate: float = 0.0
    emitting: bool = True
    duration: float = 0.0
    start_burst: int = 0
    destroy_when_done: bool = False
    lifetime: float = 0.8
    speed: float = 120.0
    variation: float = 0.5
    direction: float = -90.0
    spread: float = 360.0
    radius: float = 0.0
    area: Vec2 = Vec2(0.0, 0.0)
    gravity: Vec2 = Vec2(0.0, 0.0)
    drag: float = 0.0
    spin: float = 0.0
    start_color: Color = WHITE
    end_color: Color = Color(1.0, 1.0, 1.0, 0.0)
    color_curve: Curve = curve_field()
    start_size: float = 8.0
    end_size: float = 2.0
    size_curve: Curve = curve_field()
    softness: float = 0.3
    image: Image = image_field()
    additive: bool = False
    layer: int = 0

    _hideable: ClassVar[set[str]] = {"color_curve", "size_curve"}
    _cells_when_active: ClassVar[dict[str, bool]] = {"fresh": True}

    def burst(self, count: int) -> None:
        """Sends out that many particles at once, from where its object is now."""
        self._require_alive()
        if count > 0:
            self.scene.services[Emitters].burst(self, count)

    @classmethod
    def _is_served(cls, scene: Scene) -> bool:
        return Emitters in scene.services

    def _set_active(self, active: bool) -> None:
        super()._set_active(active)
        if active:
            self.scene.services[Emitters].restart(self)


class EmitterClock(NamedTuple):
    emitter: Particles | None = None
    age: float = 0.0
    fresh: bool = False
    used: bool = False
    quiet: float = 0.0


class EmittersState(NamedTuple):
    clocks: list[EmitterClock] = []


class Emitters:
    """A scene service. Headless it keeps only the emitters' clocks, and has no particles."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._table = table = Particles._table_in(scene)
        self._age = table.column("age", "float")
        self._fresh = table.column("fresh", "bool")  # its start burst is still owed
        self._used = table.column("used", "bool")  # it has emitted something
        self._quiet = table.column("quiet", "float")  # seconds since it did
        self._owed = table.column("owed", "float")  # a fraction of a particle
        self._active = table.columns["active"]
        self._seen, self._active_rows = b"", list[int]()
        self._bursts: list[dict[str, float]] = []
        self.pool = None if scene.headless else ParticlePool()
        scene.stages.after_late_update.append(self._advance)

    def clear(self) -> None:
        """Removes every particle, as a change of scene should."""
        self._bursts.clear()
        self.pool = None if self.pool is None else ParticlePool()

    def restart(self, emitter: Particles) -> None:
        row = emitter._row
        self._age.cells[row], self._fresh.cells[row], self._used.cells[row] = 0.0, True, False
        self._quiet.cells[row] = 0.0

    def burst(self, emitter: Particles, count: int) -> None:
        row, owner = emitter._row, emitter.game_object
        self._used.cells[row], self._quiet.cells[row] = True, 0.0
        if self.pool is not None and len(self._bursts) < MOST_PARTICLES:
            # The emitter may move, change or be gone before the frame ends.
            settings = {name: it.cells[row] for name, it in self._table.columns.items()}
            (x, y), rotation, (scale_x, scale_y) = owner._world()
            settings.update(x=x, y=y, rotation=rotation, scale_x=scale_x, scale_y=scale_y)
            self._bursts.append(settings | {"count": min(count, MOST_PARTICLES)})

    def _rows(self) -> list[int]:
        """Of the active emitters. Machine code changes that column without notice."""
        if (seen := self._active.cells.tobytes()) != self._seen:
            self._seen, self._active_rows = seen, self._active.array.nonzero()[0].tolist()
        return self._active_rows

    def _capture(self) -> EmittersState:
        """An inactive emitter's clock starts afresh when it is next enabled."""
        columns = self._age, self._fresh, self._used, self._quiet
        active = sorted(map(self._table.owner_at, self._rows()), key=lambda it: it._order)
        return EmittersState(
            [EmitterClock(it, *[column.cells[it._row] for column in columns]) for it in active]
        )

    def _restore(self, state: EmittersState) -> None:
        self.clear()
        for emitter, age, fresh, used, quiet in state.clocks:
            if emitter is not None:
                row = emitter._row
                self._age.cells[row], self._fresh.cells[row] = age, fresh
                self._used.cells[row], self._quiet.cells[row] = used, quiet

    def _advance(self) -> None:
        if (pool := self.pool) is not None and (len(pool) or self._bursts):
            with np.errstate(all="ignore"):
                pool.advance(self._scene.time.delta, self._scene.paused)
                self._flush_bursts(pool)
        if len(rows := self._rows()) > _MOST_ONE_BY_ONE or (rows and self._scene.paused):
            at = self._table.used_arrays()
            with np.errstate(all="ignore"):
                self._advance_together(at, np.flatnonzero(at["active"]))
        elif rows:
            self._advance_one_by_one(rows)

    def _advance_one_by_one(self, active: list[int]) -> None:
        """What `_advance_together` does, without NumPy's cost for each call."""
        at, seconds = self._table.columns, self._scene.time.delta
        ages, fresh, used, quiet = (
            self._age.cells,
            self._fresh.cells,
            self._used.cells,
            self._quiet.cells,
        )
        counts, finished = {}, []
        for row in active:
            rate, burst = at["rate"].cells[row], 0
            streams = rate > 0 and at["emitting"].cells[row]
            if streams:
                duration = at["duration"].cells[row]
                streams = duration <= 0 or ages[row] < duration
            if fresh[row]:
                burst, fresh[row] = max(0, at["start_burst"].cells[row]), False
            ages[row] += seconds
            if streams or burst:
                used[row], quiet[row] = True, 0.0
                if self.pool is not None:
                    owed = self._owed.cells[row]
                    owed += min(rate, _HIGHEST_RATE) * seconds if streams else 0.0
                    whole, self._owed.cells[row] = divmod(owed, 1)
                    if whole + burst:
                        counts[row] = whole + burst
                continue
            quiet[row] += seconds
            is_done = used[row] and at["destroy_when_done"].cells[row]
            if is_done and quiet[row] >= at["lifetime"].cells[row]:
                finished.append(row)
        if counts and self.pool is not None:
            rows, numbers = map(np.array, zip(*sorted(counts.items()), strict=True))
            with np.errstate(all="ignore"):
                self._emit(self.pool, self._table.used_arrays(), rows, numbers)
        if finished:
            self._destroy(finished)

    def _advance_together(self, at: dict[str, Array], rows: Array) -> None:
        seconds = frame_seconds(self._scene, at["object"][rows])
        rate, duration = at["rate"][rows], at["duration"][rows]
        in_time = (duration <= 0) | (at["age"][rows] < duration)
        streaming = at["emitting"][rows] & (rate > 0) & in_time
        burst = np.maximum(at["start_burst"][rows], 0) * at["fresh"][rows]
        emits = streaming | (burst > 0)
        at["fresh"][rows] = False
        at["age"][rows] += seconds
        at["used"][rows] |= emits
        at["quiet"][rows] = quiet = np.where(emits, 0.0, at["quiet"][rows] + seconds)
        if self.pool is not None and emits.any():
            flow = np.where(streaming, rate.clip(0, _HIGHEST_RATE) * seconds, 0.0)
            owed = at["owed"][rows] + flow
            at["owed"][rows] = owed % 1
            self._emit(self.pool, at, rows, np.floor(owed) + burst)
        done = at["destroy_when_done"][rows] & at["used"][rows] & ~emits
        self._destroy(rows[done & (quiet >= at["lifetime"][rows])].tolist())

    def _emit(self, pool: ParticlePool, at: dict[str, Array], rows: Array, counts: Array) -> None:
        rows, counts = rows[counts > 0], counts[counts > 0]
        if len(rows):
            settings = {name: values[rows] for name, values in at.items()}
            world = drawn_transforms(self._scene)
            settings |= {name: values[settings["object"]] for name, values in world.items()}
            self._spawn(pool, settings | {"count": counts})

    def _flush_bursts(self, pool: ParticlePool) -> None:
        bursts, self._bursts = self._bursts, []
        if bursts:
            self._spawn(pool, {name: np.array([it[name] for it in bursts]) for name in bursts[0]})

    def _spawn(self, pool: ParticlePool, settings: dict[str, Array]) -> None:
        pool.spawn(settings | {"unpausable": runs_when_paused(self._scene, settings["object"])})

    def _destroy(self, finished: list[int]) -> None:
        table, bare, plays = self._table, self._scene._bare, self._scene._gates[Particles].plays
        for row in sorted(finished, key=table.columns["order"].cells.__getitem__):
            owner = table.columns["object"].cells[row]
            if table.owners[row] is None and bare and plays and bare.destroy(owner):
                continue
            if (emitter := table.owner_at(row))._gate.plays:
                emitter.game_object.destroy()
