"""The automatic tier. Nothing here depends on speed."""

import subprocess
import sys
import time

import pytest

from support.graphs import Stage
from wireplay_graphs.backends.llvm import cache, compiler
from wireplay_graphs.disk_cache import FOLDER_VARIABLE
from wireplay_nodes.running import taking_over, tiers

pytest.importorskip("llvmlite")

WALKER = """
event stepped(n: int)
var steps: list[int] = []
on update { self.position.x += 1; emit stepped(time.frame) to self }
on stepped(n) { steps.append(n) }
on start { while true { wait_frames(3); self.position.y += 1 } }
"""


def until(condition, stage=None):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
        if stage:
            stage.tick()


def test_a_short_lived_scene_compiles_nothing(monkeypatch):
    monkeypatch.setattr(tiers, "_WARM_UP_SECONDS", 1e9)
    stage = Stage(tier="auto")
    instance = stage.add(WALKER)
    stage.tick(20)
    assert not instance._loaded.graph.compiled.whole.is_ordered


def test_a_graph_moves_to_machine_code_in_mid_play_and_in_mid_wait(monkeypatch):
    monkeypatch.setattr(tiers, "_WARM_UP_SECONDS", 0)
    stage = Stage(tier="auto")
    instance = stage.add(WALKER)
    until(lambda: instance._loaded.linked.is_native, stage)
    stage.tick(7)
    frames = stage.scene.time.frame
    assert instance.game_object.position == (frames, (frames - 1) // 3)
    assert (instance.steps, stage.errors) == (list(range(1, frames + 1)), [])


def test_a_func_that_python_calls_is_compiled_once_it_runs_again_or_if_it_waits(monkeypatch):
    monkeypatch.setattr(tiers, "_WARM_UP_SECONDS", 0)
    stage = Stage(tier="auto")
    text = "func twice(n: int) -> int { return n * 2 }\nfunc spin() { while true { wait(0) } }"
    instance = stage.add(text)
    assert (instance.twice(2), instance.spin()) == (4, None)
    twice, spin = map(instance._loaded.link_func, ("twice", "spin"))
    until(lambda: spin.is_native, stage)
    assert not twice.compiled.whole.is_ordered
    assert stage.runtime.tiers.why_in_python(twice.compiled) == "it has run only once"
    assert instance.twice(3) == 6
    until(lambda: twice.is_native, stage)
    assert instance.twice(4) == 8


def test_a_graph_that_another_scene_has_ordered_does_not_hold_up_the_rest(monkeypatch):
    monkeypatch.setattr(tiers, "_WARM_UP_SECONDS", 0)
    stage = Stage(tier="auto")
    first, second, last = [stage.add(f"on update {{ self.rotation += {n} }}") for n in (4, 5, 6)]
    for stuck in (first, last):
        stuck._loaded.graph.compiled.whole.is_ordered = True
    until(lambda: second._loaded.linked.is_native, stage)
    assert not first._loaded.linked.is_native


@pytest.mark.parametrize("held_back", ["sender.graph", "hearer.graph"])
def test_graphs_on_different_tiers_call_each_other(held_back):
    files = {
        "sender.graph": "event e(a: list[int], t: string, x: float)\n"
        'on update { let a = [1]; emit e(a, "n{time.frame}", 0.5); log(a) }',
        "hearer.graph": 'on e(a, t, x) { a.append(2); wait(0); log("{t} {x}"); '
        "log(1 // (2 - a[1])) }",
    }
    stage = Stage(files, tier="native")
    instances = [stage.add(name) for name in files]
    stage.runtime.tiers.hold_back(lambda compiled: compiled.program.unit.key == held_back)
    assert stage.tick(2) == ["[1, 2]", "n1 0.5", "[1, 2]"]
    assert [it._loaded.linked.is_native for it in instances] == [it != held_back for it in files]
    assert [error.exception.reason for error in stage.scene.errors] == ["division by zero"]


LONG_JOBS = {
    "loops over a list": (
        "func fill(grid: list[int], y: int) { for x in range(0, 300) { grid[y * 300 + x] += x } }\n"
        "on start { let grid = repeat(1, 90000); let same = [grid]; let n = 0\n"
        "for y in range(0, 300) { fill(grid, y); n += 1 }; log(same[0].sum() + n) }",
        str(90000 + 300 * sum(range(300)) + 300),
    ),
    "a local that only the inner loop reads": (
        "on start { let n = 0; let ids: list[int] = []\n"
        "for y in range(300) { for x in range(300) { n += 1; ids.append(n) } }; log(ids[-1]) }",
        "90000",
    ),
    "a list in a local, among garbage": (
        "on start { let a: list[int] = []; let size = 0\n"
        'for i in range(400000) { a.append(i); size += "x{i}".length }; log(a.length) }',
        "400000",
    ),
    "a return from a loop": (
        "func f() -> string { let n = 0; while true { n += 1; "
        'if n > 90000 { return "n{n}" } }; return "" }\n'
        "on start { wait(0); log(f()) }",
        "n90001",
    ),
    "recursion": (
        "func fib(n: int) -> int { return n if n < 2 else fib(n - 1) + fib(n - 2) }\n"
        "on start { log(fib(23)) }",
        "28657",
    ),
}


@pytest.mark.parametrize("job", LONG_JOBS)
def test_machine_code_takes_over_a_long_job_in_its_middle(job, monkeypatch):
    monkeypatch.setattr(tiers, "_WARM_UP_SECONDS", 1e9)
    text, expected = LONG_JOBS[job]
    stage, taken, take_over = Stage(tier="auto"), [], taking_over.Taken
    monkeypatch.setattr(taking_over, "Taken", lambda *it: taken.append(it) or take_over(*it))
    graph = stage.graph(text)
    graph.compiled.regions.settle()
    graph.attach(stage.scene.create_object())
    assert stage.host_calls(2).get("index", 0) < 20_000  # the list moved into the heap
    graph.attach(stage.scene.create_object())
    assert (stage.tick(2), stage.errors) == ([expected], [])
    assert 2 <= len(taken) < 100


def test_a_long_job_orders_its_own_machine_code(monkeypatch):
    monkeypatch.setattr(tiers, "_WARM_UP_SECONDS", 1e9)
    stage = Stage(tier="auto")
    job = stage.add(LONG_JOBS["recursion"][0])._loaded.graph.compiled.regions
    assert stage.tick() == ["28657"]
    until(lambda: job.is_settled)
    assert job.module is not None


@pytest.mark.parametrize("tier", ["auto", "native"])
def test_without_llvmlite_everything_runs_in_python(monkeypatch, tier):
    monkeypatch.setattr(compiler, "is_available", lambda: False)
    stage = Stage(tier=tier)
    instance = stage.add(WALKER)
    stage.tick(5)
    assert stage.runtime.tiers.why_in_python(instance._loaded.graph.compiled) == (
        "llvmlite is not installed"
    )
    assert (instance._loaded.linked.is_native, instance.game_object.position) == (False, (5, 1))


@pytest.mark.parametrize("damage", [None, b"", b"x" * 100, "cut", "flipped"])
def test_machine_code_is_cached_and_a_damaged_entry_is_rebuilt(damage, tmp_path, monkeypatch):
    Stage(tier="native").add("on start { }")  # so that the core is not among the entries
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    compiled = []

    def compile_once():
        job = Stage().graph("on update { self.rotation += 2 }").compiled.whole
        job.settle(lambda source: compiled.append(source) or compiler.compile_object(source))
        assert job.module is not None

    compile_once()
    (entry,) = cache.OBJECT_FILES.folder.iterdir()
    good = entry.read_bytes()
    if damage is not None:
        flipped = good[:-9] + bytes([good[-9] ^ 1]) + good[-8:]
        entry.write_bytes({"cut": good[:-1], "flipped": flipped}.get(damage, damage))
    compile_once()
    assert (len(compiled), entry.read_bytes()) == (1 if damage is None else 2, good)


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "file"))
    assert Stage(tier="native").add("on update { self.rotation += 3 }")._loaded.linked.is_native


def test_the_cache_keeps_what_was_used_last(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    for name in "abc":
        cache.write(name, bytes(100))
        time.sleep(0.02)
    cache.read("a")
    monkeypatch.setattr(cache.OBJECT_FILES, "largest", 9000)
    cache.OBJECT_FILES.trim()
    assert [cache.read(name) is not None for name in "abc"] == [True, False, True]


QUITTING = """
import time
from wireplay import Scene, parse_graph
from wireplay_nodes.running import compiling
scene = Scene()
for number in range(120):
    parse_graph(f"on update {{ self.rotation += {number} }}").attach(scene.create_object())
while compiling._BACKGROUND._worker is None:
    scene.tick(0.01)
    time.sleep(0.01)
"""


def test_quitting_does_not_wait_for_what_is_still_to_compile(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    done = subprocess.run([sys.executable, "-c", QUITTING], capture_output=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, b"")
    assert len(list(tmp_path.rglob("*"))) < 20


def test_a_component_asleep_in_a_wait_is_in_the_set_but_not_in_the_pass():
    stage = Stage()
    sleeper = stage.add('on update { wait(1); log("up") }').component
    stage.tick(2)
    update_set = stage.scene.update_set
    assert sleeper in update_set
    assert not update_set.schedule.table[:, 0].any()
    assert stage.tick(7) == ["up"]
