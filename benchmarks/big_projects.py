"""Times saves and keystrokes in a large project against a small one, and loading a large scene.

    python benchmarks/big_projects.py [memory] [edits] [scene]

Times are of the processor. `memory` reads /proc, so it needs Linux. It fails if a target is missed.
"""

import gc
import json
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import tee
from os import environ, pathsep
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from time import process_time

from chart import duration
from first_release import CHECKOUT, PACKAGES, unpack_release
from targets import Row, at_least, at_most, both_times, compare, middle_pair, print_targets

from wireplay.project.files import ProjectFiles
from wireplay.project.inspection import Inspection
from wireplay.project.project import Project, assets_of
from wireplay.reloading.backlog import Backlog
from wireplay.reloading.reloader import Reloader
from wireplay.reloading.swapping import swap_graphs, swap_in
from wireplay.reloading.versions import freeze
from wireplay_graphs.editing.graph import EditableGraph

SMALL, LARGE, OBJECTS, EDITS, SAVES = 50, 500, 20_000, 21, 1000
# A leak shows exactly in the first two. The last also moves by a few MB as the allocator pleases.
MEMORIES = [
    ("Python's memory", "blocks", 1.01),
    ("Machine code", "KB", 1.01),
    ("All memory", "KB", 1.1),
]

RULES = """global score = 0
event scored(points: int)

func clamp_speed(speed: float) -> float {
    return min(speed, 400)
}
"""
GRAPH = """use "rules.graph"

prop speed: float = 100
global kills_@ = 0
var lives = 3
var trail: list[vec2] = []

func hurt(amount: int) {
    lives -= amount
    if lives <= 0 {
        kills_@ += 1
        emit scored(10)
    }
}

on update {
    self.position.x += rules.clamp_speed(speed) * time.delta
    if self.position.x > 80000 {
        trail.append(self.position)
        self.get(Shape).color = color("red")
        hurt(1)
    }
}

on scored(points) {
    score += points
    wait(0.5)
    self.name = "enemy @ has {lives} lives"
}
"""
PREFAB = """object Enemy@ {
    Script { graph = "graphs/enemy_@.graph"; speed = 120 }
    Shape { radius = 8 }
}
"""
EDITED, ITS_PREFAB = "graphs/enemy_7.graph", "prefabs/enemy_7.prefab"

LOAD = """
import gc, json, sys, time
import wireplay
wireplay.load_game(sys.argv[1] + "/empty.scene", headless=True)
began = time.process_time()
scene = wireplay.load_game(sys.argv[1] + "/large.scene", headless=True)
gc.collect(0)  # what loading has put off counts too
print(json.dumps([time.process_time() - began, len(scene.objects)]))
"""


def large_scene() -> str:
    """Of plain objects, objects with a graph, and copies of prefabs with overrides."""
    kinds = [
        'object Wall{n} {{\n    position = vec2({x}, {y})\n    tags = ["wall"]\n'
        '    Shape {{ size = vec2(16, 16); color = color("#8090a0") }}\n}}',
        "object Mover{n} {{\n    position = vec2({x}, {y})\n    Shape {{ radius = 4 }}\n"
        '    Script {{ graph = "graphs/enemy_7.graph"; speed = {x} }}\n}}',
        'object Enemy{n} from "prefabs/enemy_7.prefab" {{\n    position = vec2({x}, {y})\n'
        "    Script {{ speed = {y} }}\n}}",
    ]
    return "\n".join(kinds[n % 3].format(n=n, x=n * 37 % 801, y=n % 601) for n in range(OBJECTS))


def write_project(folder: Path, count: int, has_large_scene: bool) -> Path:
    """Its start scene runs every graph, and spawns the prefab that is edited."""
    files = {"game.toml": "", "rules.graph": RULES, "empty.scene": ""}
    for n in range(count):
        files[f"graphs/enemy_{n}.graph"] = GRAPH.replace("@", str(n))
        files[f"prefabs/enemy_{n}.prefab"] = PREFAB.replace("@", str(n))
    scripts = (f'Script {{ graph = "graphs/enemy_{n}.graph" }}' for n in range(count))
    files["main.scene"] = "\n".join(f"object Enemy {{ Shape {{}}; {it} }}" for it in scripts)
    if has_large_scene:
        files["large.scene"] = large_scene()
    for key, text in files.items():
        (folder / key).parent.mkdir(parents=True, exist_ok=True)
        (folder / key).write_text(text)
    return folder


class Playing:
    """A game under `wireplay run`, less the watcher."""

    def __init__(self, folder: Path, tier: str = "python") -> None:
        project = Project(folder)
        self.scene = project.new_scene(headless=True, tier=tier)
        project.load(self.scene)
        assets_of(self.scene).spawn(ITS_PREFAB)
        self.scene.tick(1 / 60)
        self._reloader, self._disk = Reloader(freeze(project)), ProjectFiles(folder, True)
        self._backlog = Backlog()

    def save(self, key: str, text: str) -> None:
        (self._disk.root / key).write_text(text)
        assert self._reloader.update(self._disk, [key], "main.scene") == [key]
        version = self._reloader.version
        swap_in(self.scene, version, self._backlog.refill(self.scene, version))
        self._catch_up()

    def pauses_after(self, key: str, text: str) -> list[float]:
        """What each frame spends on a save, until every graph has its new code."""
        pauses = [seconds_of(self.save, key, text)]
        while self._backlog:
            pauses.append(seconds_of(self._catch_up))
        return pauses

    def _catch_up(self) -> None:
        for key in self._backlog.due():
            swap_graphs(self.scene, [key])


class Typing:
    """The project of the editor or the language server, which shows every file's problems."""

    def __init__(self, folder: Path) -> None:
        self._project = project = Project(folder)
        self._inspection = Inspection(project)
        assert not self._inspection.by_file()
        self._open = EditableGraph(
            project.files.text(EDITED), project.registry, EDITED, project.files
        )

    def type(self, key: str, text: str) -> None:
        self._project.edit(key, text)
        self._inspection.by_file()

    def type_on_the_canvas(self, key: str, text: str) -> None:
        files, revision = self._project.files, self._project.revision
        self._project.edit(key, text)
        self._open.replace_text(text)
        self._open.recheck(files.graphs_edited_since(revision))
        assert not self._open.problems


def in_body(n: int) -> tuple[str, str]:
    return EDITED, GRAPH.replace("@", "7").replace("hurt(1)", f"hurt({n + 2})")


def half_typed(n: int) -> tuple[str, str]:
    line = "lives -= amount + len(trail)"
    return EDITED, GRAPH.replace("@", "7").replace(
        "lives -= amount", line[: len(line) - EDITS + n + 1]
    )


def in_declaration(n: int) -> tuple[str, str]:
    return EDITED, GRAPH.replace("@", "7").replace("var lives", f"var shield_{n} = 0\nvar lives")


def in_shared_func(n: int) -> tuple[str, str]:
    return "rules.graph", RULES.replace("400", str(401 + n))


def in_prefab(n: int) -> tuple[str, str]:
    return ITS_PREFAB, PREFAB.replace("@", "7").replace("120", str(121 + n))


def in_other_prefab(n: int) -> tuple[str, str]:
    """The large scene is not built on it. If it were, its problems would have to be found anew."""
    return "prefabs/enemy_3.prefab", PREFAB.replace("@", "3").replace("120", str(121 + n))


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    began = process_time()
    work(*arguments)
    return process_time() - began


def edit_rows(folder: Path) -> Iterator[Row]:
    folders = (
        write_project(folder / "large", LARGE, True),
        write_project(folder / "small", SMALL, False),
    )
    typing = [Typing(each) for each in folders]
    playing = [Playing(each) for each in folders]
    gc.collect()
    gc.freeze()
    cases = [
        ("A keystroke in a func", [it.type for it in typing], in_body),
        ("A keystroke that leaves an error", [it.type for it in typing], half_typed),
        ("A keystroke in a declaration", [it.type for it in typing], in_declaration),
        ("A keystroke in a func that all graphs call", [it.type for it in typing], in_shared_func),
        ("A keystroke in a prefab", [it.type for it in typing], in_other_prefab),
        ("A keystroke beside the canvas", [it.type_on_the_canvas for it in typing], in_body),
        ("Saving a func", [it.save for it in playing], in_body),
        ("Saving a new var", [it.save for it in playing], in_declaration),
        ("Saving a prefab", [it.save for it in playing], in_prefab),
    ]
    for what, takers, edit in cases:
        times = [[seconds_of(take, *edit(n)) for take in takers] for n in range(EDITS)]
        large, small = map(statistics.median, zip(*times, strict=True))
        yield compare(f"{what} among {LARGE} graphs, against among {SMALL}", large, small, 2)
    # This save must compile every graph again, so its work is spread over frames.
    pauses = playing[0].pauses_after(*in_shared_func(0))
    usual, longest = duration(statistics.median(pauses)), duration(max(pauses))
    measured = f"{usual} in each of {len(pauses)} frames; at most {longest}"
    yield Row(f"Saving a func that all {LARGE} graphs call", "", measured, None)
    gc.unfreeze()


def memory_in_use() -> tuple[int, int, int]:
    """Each of the MEMORIES."""
    gc.collect()
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * 4
    regions = [line.split() for line in Path("/proc/self/maps").read_text().splitlines()]
    spans = [it[0].split("-") for it in regions if "x" in it[1] and len(it) == 5]
    code = sum(int(end, 16) - int(start, 16) for start, end in spans) // 1024
    return sys.getallocatedblocks(), code, resident


def memory_rows(folder: Path) -> Iterator[Row]:
    game, readings = Playing(write_project(folder / "saved", 40, False), "native"), []
    for count in (SAVES // 10, SAVES):  # the first lets the allocator settle
        for n in range(count):
            # LLVM's work is cached, and yet each save places machine code of its own.
            key, text = in_body(n % 5)
            game.save(key, f"{text}# Save {n}.\n")
            game.scene.tick(1 / 60)
        readings.append(memory_in_use())
    for (what, unit, target), before, after in zip(MEMORIES, *readings, strict=True):
        what, detail = f"{what} after {SAVES:,} saves", f" ({after:,} to {before:,} {unit})"
        yield at_most(f"{what}, against before", after / before, target, detail)


def load_seconds(engine: Path, project: Path, cache: str) -> float:
    """In a new process that has loaded an empty scene, so that imports do not count."""
    paths = pathsep.join(str((engine / it).parent) for it in PACKAGES)
    environment = environ | {"PYTHONPATH": paths, "WIREPLAY_CACHE": cache}
    command = [sys.executable, "-c", LOAD, project]
    seconds, count = json.loads(subprocess.check_output(command, env=environment, cwd=project))
    assert count == OBJECTS
    return seconds


def scene_rows(folder: Path, rounds: int = 3) -> Iterator[Row]:
    project = write_project(folder / "level", 8, True)
    unpack_release(release := folder / "release")
    first, again = [], []
    for _ in range(rounds):
        cache = mkdtemp(dir=folder)
        ours = load_seconds(CHECKOUT, project, cache)
        theirs = load_seconds(release, project, cache)
        first.append((ours, theirs))
        again.append((theirs, load_seconds(CHECKOUT, project, cache)))
    what = f"Loading {OBJECTS:,} objects"
    yield compare(
        f"{what} for the first time, against the first release", *middle_pair(first), 1.25
    )
    theirs, ours = middle_pair(again)
    what = f"{what} again: times as fast as the first release"
    yield at_least(what, theirs / ours, 4, both_times(ours, theirs))


def main() -> None:
    # Memory comes first, or a leak would fit into what the large projects had freed.
    parts = {"memory": memory_rows, "edits": edit_rows, "scene": scene_rows}
    if not parts.keys() >= set(chosen := sys.argv[1:] or parts):
        sys.exit(__doc__)
    measures = [measure for name, measure in parts.items() if name in chosen]
    with TemporaryDirectory() as folder:
        shown, rows = tee(row for measure in measures for row in measure(Path(folder).resolve()))
        print_targets(shown)
    if missed := [row.what for row in rows if row.is_met is False]:
        sys.exit(f"Missed: {'; '.join(missed)}.")


if __name__ == "__main__":
    main()
