"""How costs grow with the size of a scene or a graph, and what starting up and compiling cost."""

import gc
import os
import statistics
import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path
from time import perf_counter, sleep

from graph_workloads import add_movers, graph, mixed_objects, mixed_props, new_scene
from timing import DELTA, seconds_of, time_ticks

from wireplay import Assets, Scene, parse_graph
from wireplay_nodes.spawning.spawners import Spawners

PONG = Path(__file__).parent.parent / "examples" / "pong"


def bytes_for_a_mover(count: int = 300_000) -> float:
    """Python objects and columns together, just after the columns have doubled."""
    scene = new_scene("native")
    add_movers(scene, 1)
    tracemalloc.start()
    add_movers(scene, count)
    scene.tick(DELTA)
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return used / count


def spawn_seconds(*prefabs: str, count: int = 2000) -> list[float]:
    """For one spawn of each prefab. They take turns."""
    scene = new_scene("python")
    spawn = scene.services[Assets].spawn
    samples: list[list[float]] = [[] for _ in prefabs]
    gc.disable()
    for _ in range(9):
        for prefab, seconds in zip(prefabs, samples, strict=True):
            started = perf_counter()
            made = [spawn(prefab) for _ in range(count)]
            seconds.append((perf_counter() - started) / count)
            for each in made:
                each.destroy()
            scene.tick(0)
    gc.enable()
    return [statistics.median(seconds) for seconds in samples]


def flare_seconds(is_bare: bool, count: int = 500) -> float:
    """For a graph to spawn, start and destroy a prefab with a child, props and lifecycle roots."""
    scene = new_scene("native")
    if not is_bare:
        scene.services[Spawners].forbid()
    graph("launcher").attach(scene.create_object("Launcher"), count=count)
    return statistics.median(time_ticks(scene)) / count


def change_seconds(size: int) -> float:
    """To spawn, toggle and destroy one object among so many movers, with the ticks that settle it.

    The cost of a tick with no changes is taken off.
    """
    scene = new_scene("native")
    movers = [each.game_object for each in add_movers(scene, size)]
    toggled = movers[:: size // 25]
    spawn = scene.services[Assets].spawn

    def frames(changes: list) -> None:
        made = [spawn("bullet.prefab") for _ in changes]
        for each in changes:
            each.active = False
        scene.tick(0)
        for each, bullet in zip(changes, made, strict=True):
            each.active = True
            bullet.destroy()
        scene.tick(0)

    gc.collect()
    gc.freeze()
    extra = [
        seconds_of(partial(frames, toggled)) - seconds_of(partial(frames, [])) for _ in range(200)
    ]
    gc.unfreeze()
    return statistics.median(extra) / len(toggled)


def compile_seconds(statements: int, repeats: int = 1) -> float:
    """From text to a graph that is ready to run in Python."""
    lines = (
        f"    if total > {i} {{ total = clamp(total * 0.5 + {i}, 0, 1000) }} else {{ total += 1 }}"
        for i in range(statements)
    )
    text = "var total: float = 0\non update {\n" + "\n".join(lines) + "\n}\n"

    def build() -> float:
        gc.collect()
        return seconds_of(lambda: parse_graph(text).attach(Scene(tier="python").create_object()))

    return statistics.mean(build() for _ in range(repeats))


def start_up_seconds() -> tuple[float, float]:
    """To Pong's first frame in a window and out again, and to import four libraries."""
    environment = {key: it for key, it in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    commands = (
        [sys.executable, "-m", "wireplay", "run", str(PONG), "--frames", "1", "--no-saves"],
        [sys.executable, "-c", "import numpy, networkx, lark, pyray"],
    )
    run = partial(subprocess.run, env=environment, check=True, capture_output=True)
    rounds = [[seconds_of(partial(run, command)) for command in commands] for _ in range(8)]
    ours, imports = zip(*rounds[1:], strict=True)  # the first round fills the caches
    return statistics.median(ours), statistics.median(imports)


def frames_while_compiling() -> tuple[float, float]:
    """The usual and the longest tick of a 60 Hz game while eight graphs compile in the background.

    Call it in a new process and with an empty cache, so that loading LLVM is part of it.
    """
    scene = new_scene("auto")
    objects = mixed_objects(scene)
    for i, each in enumerate(objects):
        graph(each.name).attach(each, **mixed_props(i, objects))
    scene.tick(DELTA)
    gc.collect()
    gc.freeze()
    seconds = []
    for _ in range(600):
        seconds.append(seconds_of(partial(scene.tick, DELTA)))
        sleep(max(0, 1 / 60 - seconds[-1]))
    gc.unfreeze()
    usual = statistics.median(seconds[:3])
    assert statistics.median(seconds[-30:]) < usual / 5, "they were never compiled"
    return usual, max(seconds)
