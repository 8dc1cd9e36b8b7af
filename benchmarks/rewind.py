"""What a checkpoint costs, and going back in a minute's and an hour's play of Pong.

python benchmarks/rewind.py
"""

from __future__ import annotations

import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from graph_workloads import add_movers, new_scene

from wireplay.project.project import Project
from wireplay.recording.frames import Start
from wireplay.recording.timeline import Timeline
from wireplay.reloading.versions import frozen
from wireplay_engine.input.service import Input

PONG = Path(__file__).parent.parent / "examples" / "pong"
RATE, SEEKS, REPEATS, MOVERS = 60, 200, 200, 10_000


def seconds_of(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return time.process_time() - started


def report(what: str, measured: float, target: float) -> bool:
    print(f"{what}: {measured:.3g} (the target is {target:g} or less)")
    return measured <= target


def checkpoints() -> list[bool]:
    scene = new_scene("native")
    (mover, *_) = add_movers(scene, MOVERS)
    scene.tick(1 / RATE)
    tables = scene.tables["objects"], mover._loaded.table
    arrays = [it for table in tables for it in table.used_arrays().values()]
    first, point = seconds_of(scene.checkpoint), scene.checkpoint()
    actions = (lambda: [it.copy() for it in arrays], scene.checkpoint, lambda: scene.restore(point))
    samples: list[list[float]] = [[], [], []]
    for _ in range(REPEATS):
        for action, times in zip(actions, samples, strict=True):
            scene.tick(1 / RATE)
            times.append(seconds_of(action))
    copying, taking, restoring = map(statistics.median, samples)
    print(f"{MOVERS:,} movers: copying their columns takes {copying * 1e6:.0f} µs")
    print(f"the first checkpoint, which records every new object, takes {first * 1e3:.0f} ms")
    return [
        report("a later checkpoint, in copies", taking / copying, 3),
        report("a restore, in copies", restoring / copying, 3),
    ]


def played(seconds: int) -> Timeline:
    project = frozen(Project.find(PONG)[0])
    timeline, chance = Timeline(project, Start(project.start_scene(), seed=1)), random.Random(1)
    timeline.begin()
    player = timeline.scene.services[Input]
    for frame in range(seconds * RATE):
        if frame % 20 == 0:
            chance.choice((player.press, player.release))(chance.choice(("w", "s", "space")))
        timeline.tick(1 / RATE)
    return timeline


def going_back() -> list[bool]:
    timelines, chance = (played(60), played(3600)), random.Random(2)
    samples: list[list[float]] = [[], []]
    for _ in range(SEEKS):
        for timeline, times in zip(timelines, samples, strict=True):
            timeline.go_to(timeline.length)
            timeline.seek(chance.randrange(timeline.length))
            times.append(seconds_of(timeline.work))
    minute, hour = map(statistics.mean, samples)
    print(f"going back takes {minute * 1e3:.1f} ms in a minute, and {hour * 1e3:.1f} ms in an hour")
    print(f"the hour's checkpoints take about {timelines[1].milestones.size >> 20} MiB")
    return [
        report("the hour against the minute", hour / minute, 2),
        report("the slowest in the hour, in seconds", max(samples[1]), 0.1),
        not any(timeline.drift for timeline in timelines),
    ]


if __name__ == "__main__":
    sys.exit(not all([*checkpoints(), *going_back()]))
