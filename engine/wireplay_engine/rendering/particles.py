"""Emitters of sparks, smoke and dust. Particles are only for show, and never affect a game."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wireplay_engine.rendering.batch import WHITE
from wireplay_engine.rendering.drawable import (
    Array,
    Drawable,
    frame_seconds,
    image_field,
)
from wireplay_engine.rendering.particle_pool import MOST_PARTICLES, ParticlePool
from wireplay_engine.rendering.placement import drawn_transforms
from wireplay_engine.world.values import Color, Image, Vec2

if TYPE_CHECKING:
    from wireplay_engine.scene.scene import Scene


class Particles(Drawable):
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
    start_size: their width at birth.
    end_size: their width at death.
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
    start_size: float = 8.0
    end_size: float = 2.0
    softness: float = 0.3
    image: Image = image_field()
    additive: bool = False
    layer: int = 0

    def burst(self, count: int) -> None:
        """Sends out that many particles at once, from where its object is now."""
        self._require_alive()
        if count > 0:
            self.scene.services[Emitters].burst(self, count)

    def _set_active(self, active: bool) -> None:
        super()._set_active(active)
        if active:
            self.scene.services[Emitters].restart(self._row)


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
        table.column("owed", "float")  # a fraction of a particle
        self._bursts: list[dict[str, float]] = []
        self.pool = None if scene.headless else ParticlePool()
        scene.stages.after_late_update.append(self._advance)

    def clear(self) -> None:
        """Removes every particle, as a change of scene should."""
        self._bursts.clear()
        self.pool = None if self.pool is None else ParticlePool()

    def restart(self, row: int) -> None:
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

    def _capture(self) -> EmittersState:
        """An inactive emitter's clock starts afresh when it is next enabled."""
        columns = self._age, self._fresh, self._used, self._quiet
        active = [it for it in self._table.owners if it and it._active]
        active.sort(key=lambda it: it._order)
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
        at = self._table.used_arrays()
        rows = np.flatnonzero(at["active"])
        with np.errstate(all="ignore"):
            if self.pool is not None:
                self.pool.advance(self._scene.time.delta, self._scene.paused)
                self._flush_bursts(self.pool)
            if len(rows):
                self._advance_emitters(at, rows)

    def _advance_emitters(self, at: dict[str, Array], rows: Array) -> None:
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
            owed = at["owed"][rows] + np.where(streaming, rate.clip(0, 1e9) * seconds, 0.0)
            at["owed"][rows] = owed % 1
            self._emit(self.pool, at, rows, np.floor(owed) + burst)
        done = at["destroy_when_done"][rows] & at["used"][rows] & ~emits
        finished = [self._table.owners[row] for row in rows[done & (quiet >= at["lifetime"][rows])]]
        for emitter in sorted(finished, key=lambda each: each._order):
            if emitter._gate.plays:
                emitter.game_object.destroy()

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
        running = [each._row for root in self._scene._unpausable for each in root._tree()]
        pool.spawn(settings | {"unpausable": np.isin(settings["object"], running)})
