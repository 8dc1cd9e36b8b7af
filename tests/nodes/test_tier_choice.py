"""The automatic tier. The stopwatch is a fake, so that nothing here depends on speed."""

import itertools
import time

import pytest

from support.graphs import Stage
from wireplay_graphs.compiler import machine_code
from wireplay_nodes.running import tiers

MOVER = "on update { self.position.x += 1 }"


def stage_where_each_stretch_takes(seconds, monkeypatch, text=MOVER, count=50, tier="auto"):
    clock = itertools.count(0, seconds)
    monkeypatch.setattr(tiers, "perf_counter", lambda: next(clock))
    stage = Stage(tier=tier)
    graph = stage.graph(text)
    instances = [graph.attach(stage.scene.create_object()) for _ in range(count)]
    return stage, instances, next(iter(stage.runtime.tiers.runners.values()))


def settle(stage, runner):
    stage.tick(4)
    deadline = time.monotonic() + 60
    while not runner.kernel.is_settled and time.monotonic() < deadline:
        time.sleep(0.01)
    stage.tick()


def test_a_cheap_root_stays_in_python(monkeypatch):
    stage, _, runner = stage_where_each_stretch_takes(1e-6, monkeypatch)
    stage.tick(100)
    assert not runner.is_native and not stage.runtime.tiers.is_compiling


def test_a_hot_root_goes_native_with_no_change_in_what_it_does(monkeypatch):
    stage, instances, runner = stage_where_each_stretch_takes(1e-3, monkeypatch)
    settle(stage, runner)
    stage.tick(40)
    assert runner.is_native
    assert {each.game_object.position.x for each in instances} == {45}


def test_a_root_that_mostly_bails_out_goes_back_to_python(monkeypatch):
    text = "on update { if self.position.x == 0 { log(1) } }"
    stage, _, runner = stage_where_each_stretch_takes(1e-3, monkeypatch, text)
    settle(stage, runner)
    assert len(stage.tick(64)) == 64 * 50
    assert runner.retry_frame > 0 and not runner.is_native


@pytest.mark.parametrize("tier", ["auto", "native"])
def test_without_llvmlite_everything_runs_in_python(monkeypatch, tier):
    monkeypatch.setattr(machine_code, "is_available", lambda: False)
    stage, instances, runner = stage_where_each_stretch_takes(1e-3, monkeypatch, tier=tier)
    settle(stage, runner)
    assert (runner.is_native, runner.kernel.why_not) == (False, "llvmlite is not installed")
    assert instances[0].game_object.position.x == 5


def test_a_component_asleep_in_a_wait_is_in_the_set_but_not_in_the_pass():
    stage = Stage()
    sleeper = stage.add('on update { wait(1); log("up") }').component
    stage.tick(2)
    update_set = stage.scene.update_set
    assert sleeper in update_set
    assert not update_set._schedule.table[:, 0].any()
    assert stage.tick(7) == ["up"]
