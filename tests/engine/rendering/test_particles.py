import pytest

from wireplay_engine.rendering.particle_pool import MOST_PARTICLES
from wireplay_engine.rendering.particles import Emitters, Particles
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2


def emitter(headless=False, **properties):
    scene = Scene(headless=headless, strict=True)
    particles = scene.create_object().add_component(Particles, variation=0.0, **properties)
    return scene, particles, scene.services[Emitters].pool


def test_a_rate_carries_fractions_over():
    scene, _, pool = emitter(rate=2.0, lifetime=99.0)
    for _ in range(16):
        scene.tick(0.125)
    assert len(pool) == 4


def test_a_burst_starts_where_it_was_asked_for_and_outlives_its_emitter():
    scene, particles, pool = emitter(speed=100.0, direction=0.0, spread=0.0, lifetime=1.0)
    particles.game_object.position, particles.game_object.rotation = Vec2(5, 7), 90
    particles.burst(3)
    particles.game_object.destroy()
    scene.tick(0.1)
    scene.tick(0.5)
    assert [*pool.lanes["x"], *pool.lanes["y"]] == pytest.approx([5] * 3 + [57] * 3)
    scene.paused = True
    scene.tick(5)
    assert len(pool) == 3
    scene.paused = False
    scene.tick(0.6)
    assert len(pool) == 0


@pytest.mark.parametrize("headless", [False, True])
@pytest.mark.parametrize(
    ("settings", "frame"), [({"start_burst": 5}, 5), ({"rate": 50.0, "duration": 0.25}, 6)]
)
def test_it_is_destroyed_in_the_same_frame_with_or_without_a_window(headless, settings, frame):
    scene, particles, pool = emitter(headless, lifetime=0.5, destroy_when_done=True, **settings)
    while particles.is_valid and scene.time.frame < 20:
        scene.tick(0.125)
    assert scene.time.frame == frame
    assert not pool


def test_huge_and_broken_settings_are_bounded():
    nan = float("nan")
    scene, particles, pool = emitter(rate=float("inf"), speed=nan, start_burst=2**62)
    particles.burst(10**30)
    scene.tick(0.1)
    scene.tick(0.1)
    assert len(pool) == MOST_PARTICLES


def test_clearing_removes_live_and_promised_particles():
    scene, particles, _ = emitter(start_burst=5)
    scene.tick(0.1)
    particles.burst(5)
    scene.services[Emitters].clear()
    scene.tick(0.1)
    assert len(scene.services[Emitters].pool) == 0
