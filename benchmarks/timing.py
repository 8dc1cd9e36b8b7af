"""What every workload shares: its starting values, and the timing of whole ticks."""

import gc
import statistics
from collections.abc import Callable, Iterable
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from wireplay import Scene, Vec2

GAME = Path(__file__).parent / "game"
FRAMES = 64
DELTA = 1 / 64


class Result(NamedTuple):
    seconds: list[float]
    checksum: int

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


def place(i: int) -> Vec2:
    return Vec2(i * 37 % 801, i * 91 % 601)


def velocity(i: int) -> Vec2:
    return Vec2(i * 13 % 401 - 200, i * 29 % 301 - 150)


def motion_sum(position: Vec2, moving: Vec2) -> int:
    return int(64 * position.x + 192 * position.y + 5 * moving.x + 7 * moving.y)


def text_sum(text: str) -> int:
    return sum(i * ord(letter) for i, letter in enumerate(text, 1))


def weighted_sum(parts: Iterable[int]) -> int:
    return sum((i % 97 + 1) * part for i, part in enumerate(parts))


def seconds_of(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def time_ticks(scene: Scene, frames: int = FRAMES) -> list[float]:
    """The collector is treated as `wireplay run` treats it: what was loaded is frozen."""
    gc.collect()
    gc.freeze()
    seconds = [seconds_of(lambda: scene.tick(DELTA)) for _ in range(frames)]
    gc.unfreeze()
    assert not scene.errors, scene.errors[0]
    return seconds
