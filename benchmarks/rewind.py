"""How much faster going back in a minute of Breakout is than playing it.

python benchmarks/rewind.py
"""

from __future__ import annotations

import statistics
import sys
import time
from pathlib import Path

from wireplay.project.project import Project
from wireplay.recording.frames import Start
from wireplay.recording.timeline import Timeline
from wireplay.reloading.versions import frozen
from wireplay_engine.input.service import Input

BREAKOUT = Path(__file__).parent.parent / "examples" / "breakout"
SECONDS, RATE, REPEATS, TARGET = 60, 60, 5, 30


def play(timeline: Timeline) -> int:
    """Keeps the paddle under the lowest ball. Gives the number of frames with a ball in play."""
    scene, busy_frames = timeline.scene, 0
    player = scene.services[Input]
    for frame in range(SECONDS * RATE):
        balls = scene.find_all_with_tag("ball")
        if frame % 30 == 5:
            player.tap("space")
        if balls:
            lowest = max(balls, key=lambda ball: ball.position.y)
            player.move_pointer((lowest.position.x + frame // 90 % 5 * 12 - 24, 500))
            busy_frames += not scene.paused
        timeline.tick(1 / RATE)
    return busy_frames


def main() -> int:
    project = frozen(Project.find(BREAKOUT)[0])
    timeline = Timeline(project, Start(project.start_scene(), seed=1))
    timeline.begin()
    busy_frames = play(timeline)
    timings = []
    for _ in range(REPEATS):
        started, cpu_started = time.perf_counter(), time.process_time()
        timeline.seek(timeline.length - 1, afresh=True)  # the longest way there is
        timeline.work()
        timings.append((time.perf_counter() - started, time.process_time() - cpu_started))
    seconds, cpu_seconds = map(statistics.median, zip(*timings, strict=True))
    print(f"{timeline.length:,} frames, {busy_frames:,} of them with a ball in play")
    print(f"going back one frame from the end: {seconds:.2f} s, the median of {REPEATS}")
    print(f"{SECONDS / seconds:.0f} times faster than playing it (the target is {TARGET})")
    print(f"{SECONDS / cpu_seconds:.0f} times by processor time, which other programs disturb less")
    if timeline.drift:
        print(f"it did not come out the same: {timeline.drift}")
    return int(bool(timeline.drift) or SECONDS / seconds < TARGET)


if __name__ == "__main__":
    sys.exit(main())
