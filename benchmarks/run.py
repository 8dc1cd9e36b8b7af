"""Runs every workload beside its peers, and prints the tables of docs/speed.md.

    xvfb-run -a python benchmarks/run.py [WORKLOAD ...] [--rounds N] [--native-only] [--chart FILE]

Naming workloads runs only those, against the peers. A peer is left out if it is not installed.
"""

import argparse
import gc
import os
import statistics
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import godot_workloads
import graph_workloads
import lua_workloads
import python_workloads
import scaling
from chart import chart, duration
from targets import (
    Row,
    at_least,
    at_most,
    both_times,
    compare,
    middle_pair,
    print_targets,
    with_no_target,
)
from timing import Result
from workloads import WORKLOADS

NATIVE, PYTHON_TIER, BY_HAND = "Graph, native", "Graph, Python tier", "Python component"
CONTESTANTS = (NATIVE, PYTHON_TIER, BY_HAND, "LuaJIT", "GDScript", "VisualScript")
PUBLISHED_CHECKSUMS = {"movers": 40728457330, "loop": 333333000000, "idle": 395019648}
PEER_TARGETS = (
    ("movers", NATIVE, "GDScript", 75),
    ("movers", NATIVE, "VisualScript", 600),
    ("movers", PYTHON_TIER, "GDScript", 2),
    ("loop", NATIVE, "GDScript", 25),
    ("mixed", NATIVE, "GDScript", 15),
    ("churn", NATIVE, "GDScript", 20),
    ("idle", NATIVE, "GDScript", 1),
    *(
        (workload, NATIVE, peer, target)
        for workload in ("search", "signals", "routines", "inventories", "captions")
        for peer, target in (("GDScript", 10), ("LuaJIT", 1))
    ),
    ("tweens", NATIVE, "GDScript", 10),
    ("pile", NATIVE, "GDScript", 1),
    ("walkers", NATIVE, "GDScript", 1),
)

Times = dict[str, dict[str, float]]


def one_round(workload: str, native_only: bool) -> dict[str, Result]:
    results = {}
    if not native_only:
        results[PYTHON_TIER] = getattr(graph_workloads, workload)("python")
        if hasattr(python_workloads, workload):
            results[BY_HAND] = getattr(python_workloads, workload)()
    # The closest contestants run next to each other.
    results[NATIVE] = getattr(graph_workloads, workload)("native")
    if lua_workloads.is_installed() and lua_workloads.has(workload):
        version, results["LuaJIT"] = lua_workloads.run(workload)
        print(f"{workload}: ran on {version}", file=sys.stderr)
    if godot_workloads.is_installed():
        version, in_godot = godot_workloads.run(workload)
        results |= in_godot
        print(f"{workload}: ran on Godot {version}", file=sys.stderr)
    return results


def race(workload: str, rounds: int, native_only: bool) -> dict[str, float]:
    """The contestants take turns. Each one's figure is its middle round."""
    figures: dict[str, list[float]] = {}
    for _ in range(rounds):
        results = one_round(workload, native_only)
        checksums = {name: result.checksum for name, result in results.items()}
        expected = PUBLISHED_CHECKSUMS.get(workload, checksums[NATIVE])
        if set(checksums.values()) != {expected}:
            sys.exit(f"{workload}: the checksums are not all {expected}: {checksums}")
        for name, result in results.items():
            figures.setdefault(name, []).append(WORKLOADS[workload].figure(result.seconds))
    return {name: statistics.median(seconds) for name, seconds in figures.items()}


def in_turns(one: Callable[[], float], other: Callable[[], float]) -> tuple[float, float]:
    return middle_pair([(one(), other()) for _ in range(5)])


def peer_targets(times: Times) -> Iterator[Row]:
    for workload, ours, peer, target in PEER_TARGETS:
        if {ours, peer} <= times.get(workload, {}).keys():
            tier = ", Python tier" if ours == PYTHON_TIER else ""
            ratio = times[workload][peer] / times[workload][ours]
            yield at_least(f"`{workload}`{tier}: times as fast as {peer}", ratio, target)


def other_targets(times: Times) -> Iterator[Row]:
    from effects import time_effects
    from sprites import time_sprites
    from survivors import time_survivors

    def small_scene(**crowd: int) -> float:
        return graph_workloads.movers("native", 100, **crowd).median

    sprites = time_sprites()
    detail = both_times(sprites.wireplay, sprites.call_per_sprite)
    ratio = sprites.call_per_sprite / sprites.wireplay
    yield at_least("`sprites`: times as fast as a raylib call for each", ratio, 25, detail)
    plain, with_effect = time_effects()
    yield compare("`effects`: 10,000 sprites with one, against without", with_effect, plain, 2)
    if "GDScript" in times["movers"]:
        tick = statistics.mean(time_survivors())
        what = "`survivors` with 10,000 enemies, against bare `movers` in GDScript"
        yield compare(what, tick, times["movers"]["GDScript"], 1)
    what = "100 movers with 100,000 idle objects, against without"
    yield compare(what, *in_turns(partial(small_scene, idle=100_000), small_scene), 1.2)
    what = "100 movers with 20,000 waiting graphs, against with one"
    many, one = partial(small_scene, asleep=20_000), partial(small_scene, asleep=1)
    yield compare(what, *in_turns(many, one), 1.2)
    each = graph_workloads.movers("native", 1_000_000).median / 1e6
    yield compare(
        "A mover among 1,000,000, against among 10,000", each, times["movers"][NATIVE] / 1e4, 2
    )
    gc.collect()
    yield at_most("Memory for a mover, in KB", scaling.bytes_for_a_mover() / 1000, 1.5)
    what = "Spawn, toggle and destroy among 100,000 objects, against among 100"
    large, small = (partial(scaling.change_seconds, size) for size in (100_000, 100))
    yield compare(what, *in_turns(large, small), 1.5)
    names = ("shot", "shot_without_graph", "shot_without_script")
    whole, no_graph, no_script = scaling.spawn_seconds(*[f"{name}.prefab" for name in names])
    yield compare(
        "Spawning a prefab with a graph, against with an empty `Script`", whole, no_graph, 1.5
    )
    yield compare("Spawning a prefab with a graph, against with no `Script`", whole, no_script, 1.5)
    what = "Spawning and destroying `flare.prefab` in machine code, against through Python"
    bare, ordinary = (partial(scaling.flare_seconds, it) for it in (True, False))
    yield with_no_target(what, *in_turns(bare, ordinary))
    yield compare(
        "Start-up to Pong's first frame, against importing four libraries",
        *scaling.start_up_seconds(),
        2,
    )
    what = "Compiling 6,000 statements, against 600"
    large, small = partial(scaling.compile_seconds, 2000), partial(scaling.compile_seconds, 200, 10)
    yield compare(what, *in_turns(large, small), 12)


def report(options: argparse.Namespace) -> None:
    # First, while LLVM is not loaded yet.
    stutter = None if options.workloads else scaling.frames_while_compiling()
    names = options.workloads or WORKLOADS
    times = {name: race(name, options.rounds, options.native_only) for name in names}
    columns = [name for name in CONTESTANTS if any(name in row for row in times.values())]
    print(f"| One tick | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for workload, row in times.items():
        cells = [duration(row[name]) if name in row else "" for name in columns]
        print(f"| `{workload}` | {' | '.join(cells)} |")
    print("\nThe checksums are equal.\n")
    if options.chart:
        options.chart.write_text(chart(times), encoding="utf-8")
    print_targets(chain(peer_targets(times), () if options.workloads else other_targets(times)))
    if stutter:
        usual, longest = map(duration, stutter)
        print(f"\nWhile `mixed` compiles, its longest tick takes {longest}; a usual one {usual}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--native-only", action="store_true", help="leave out the Python tier and components"
    )
    parser.add_argument("--chart", type=Path, help="write an SVG chart here")
    options = parser.parse_args()
    if unknown := set(options.workloads) - set(WORKLOADS):
        parser.error(f"no workload {', '.join(unknown)}")
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if not godot_workloads.is_installed():
        print("Godot is left out: install godot3-runner and xvfb.", file=sys.stderr)
    if not lua_workloads.is_installed():
        print("LuaJIT is left out: install luajit.", file=sys.stderr)
    with TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        os.environ["WIREPLAY_CACHE"] = cache
        report(options)


if __name__ == "__main__":
    main()
