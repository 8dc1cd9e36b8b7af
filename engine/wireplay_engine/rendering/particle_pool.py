"""All of a scene's live particles, in one array."""

from __future__ import annotations

import numpy as np

from wireplay_engine.rendering.drawable import Array

MOST_PARTICLES = 50_000

_INHERITED = (
    *(f"{end}_color.{part}" for end in ("start", "end") for part in "rgba"),
    *("gravity.x", "gravity.y", "drag", "softness", "image_code", "additive"),
    *("layer", "order", "unpausable", "size_curve_code", "color_curve_code"),
)
_OWN = ("x", "y", "vx", "vy", "rotation", "spin", "age", "lifetime", "start_size", "end_size")
_LANES = (*_INHERITED, *_OWN)


class ParticlePool:
    """Oldest first. Past `MOST_PARTICLES` the oldest make way."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(0)
        self._keep(np.zeros((len(_LANES), 0)))

    def __len__(self) -> int:
        return int(self._data.shape[1])

    def spawn(self, emitters: dict[str, Array]) -> None:
        """Adds `count` particles for each entry of the emitters' settings."""
        counts = emitters["count"] * min(1.0, MOST_PARTICLES / emitters["count"].sum(dtype=float))
        source = np.repeat(np.arange(len(counts)), np.rint(counts).astype(np.int64))

        def setting(name: str) -> Array:
            return emitters[name][source]

        def chance(low: float = 0.0) -> Array:
            return self._random.uniform(low, 1.0, len(source))

        def varied() -> Array:
            share: Array = 1 - setting("variation").clip(0, 1) * chance()
            return share

        facing = np.exp(1j * np.radians(setting("rotation")))
        heading = setting("direction") + setting("spread") / 2 * chance(-1)
        heading = np.where(setting("scale_x") < 0, 180 - heading, heading)
        heading = np.where(setting("scale_y") < 0, -heading, heading)
        velocity = facing * np.exp(1j * np.radians(heading)) * setting("speed") * varied()
        offset = setting("radius") * np.sqrt(chance()) * np.exp(2j * np.pi * chance())
        offset += (
            facing * (setting("area.x") * chance(-1) + 1j * setting("area.y") * chance(-1)) / 2
        )
        size = varied()
        lanes = {name: setting(name) for name in _INHERITED} | {
            "x": setting("x") + offset.real,
            "y": setting("y") + offset.imag,
            "vx": velocity.real,
            "vy": velocity.imag,
            "rotation": 360 * chance() * (setting("spin") != 0),
            "spin": setting("spin") * chance(-1),
            "age": np.zeros(len(source)),
            "lifetime": setting("lifetime") * varied(),
            "start_size": setting("start_size") * size,
            "end_size": setting("end_size") * size,
        }
        born = np.array([lanes[name] for name in _LANES])[:, lanes["lifetime"] > 0]
        self._keep(np.concatenate([self._data, born], axis=1)[:, -MOST_PARTICLES:])

    def advance(self, delta: float, paused: bool) -> None:
        if not len(self):
            return
        at = self.lanes
        seconds = at["unpausable"] * delta if paused else delta
        slowing = np.exp(-at["drag"] * seconds)
        for axis in "xy":
            at[f"v{axis}"] += at[f"gravity.{axis}"] * seconds
            at[f"v{axis}"] *= slowing
            at[axis] += at[f"v{axis}"] * seconds
        at["rotation"] += at["spin"] * seconds
        at["age"] += seconds
        alive = at["age"] < at["lifetime"]
        if not alive.all():
            self._keep(self._data.compress(alive, axis=1))

    def _keep(self, data: Array) -> None:
        self._data = data
        self.lanes: dict[str, Array] = dict(zip(_LANES, data, strict=True))
