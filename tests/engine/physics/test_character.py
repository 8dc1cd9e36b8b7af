import math

import pytest

from support.physics import Ear, box, character, new_scene, polygon, step
from wireplay_engine.physics.body import Body
from wireplay_engine.physics.service import Physics
from wireplay_engine.world.values import Vec2


def walk(hero, speed, steps):
    """Yields after each step."""
    for _ in range(steps):
        hero.velocity = Vec2(speed, hero.velocity.y)
        step(hero.scene)
        yield hero.game_object.position


@pytest.fixture
def scene():
    scene = new_scene()
    for x in range(-400, 401, 16):
        box(scene, x + 8, 8, 16, 16, "floor")
    return scene


def test_it_lands_once_and_runs_over_seams(scene):
    hero = character(scene, -300, -50)
    ear = hero.game_object.add_component(Ear)
    step(scene, 30)
    assert ear.heard[-1] == "landed"
    for count, (x, y) in enumerate(walk(hero, 180, 150), 1):
        assert (x, y) == pytest.approx((-300 + 3 * count, 0), abs=0.02)
        assert hero.is_on_ground and not hero.is_on_wall
    assert ear.heard.count("landed") == 1


@pytest.mark.parametrize("speed", [40, 200, -200, 700])
@pytest.mark.parametrize("rise", [8, 16])
def test_it_keeps_to_a_hill_of_tiles(scene, speed, rise):
    for index in range(3):
        for side in (-1, 1):
            foot, top, y = side * (64 - 16 * index), side * (48 - 16 * index), -rise * index
            polygon(scene, (foot, y), (top, y), (top, y - rise))
        box(scene, 0, -rise * (index + 0.5), 96 - 32 * index, rise)
    start = -100 if speed > 0 else 100
    hero = character(scene, start, 0)
    step(scene)
    for count, (x, y) in enumerate(walk(hero, speed, 12000 // abs(speed)), 1):
        height = min(48, max(0, 70 - abs(x))) * rise / 16
        assert (x, y) == pytest.approx((start + count * speed / 60, -height), abs=0.1)
        assert hero.is_on_ground


def test_it_stands_still_on_a_slope_and_slides_off_a_steep_one(scene):
    polygon(scene, (0, 0), (100, 0), (100, -100))
    polygon(scene, (-100, 0), (-130, 0), (-130, -100))
    calm, slipping = character(scene, 50, -80), character(scene, -120, -120)
    step(scene, 90)
    assert calm.game_object.position == pytest.approx((50, -56), abs=0.05)
    assert slipping.game_object.position == pytest.approx((-94, 0), abs=0.5)
    *_, end = walk(slipping, -200, 30)
    assert end == pytest.approx((-94, 0), abs=0.1)
    assert slipping.is_on_wall and slipping.is_on_ground


def test_it_can_jump_out_of_a_steep_ditch():
    scene = new_scene()
    polygon(scene, (0, 0), (-30, -100), (-30, 0)), polygon(scene, (0, 0), (30, -100), (30, 0))
    hero = character(scene, 3, -120)
    step(scene, 60)
    assert all(hero.is_on_ground for _ in walk(hero, 0, 10))


def test_walls_ceilings_and_steps(scene):
    box(scene, 30, -1, 20, 2)
    for y in range(-8, -100, -16):
        box(scene, 108, y, 16, 16)
    box(scene, 80, -68, 40, 16)
    hero = character(scene, 0, 0)
    *_, end = walk(hero, 200, 60)
    assert end == pytest.approx((94, 0), abs=0.05)
    assert (hero.wall_normal, hero.velocity) == ((-1, 0), (0, 0))
    hero.velocity = Vec2(0, -600)
    bumps = [y for _, y in walk(hero, 200, 40) if hero.is_on_ceiling]
    assert bumps == pytest.approx([-40], abs=0.05)
    assert hero.is_on_ground


def test_one_way_platforms(scene):
    box(scene, 0, -36, 60, 8, one_way=True)
    hero = character(scene, 0, 0)
    step(scene)
    hero.velocity = Vec2(0, -450)
    step(scene, 60)
    assert hero.game_object.position.y == pytest.approx(-40, abs=0.05)
    for _ in range(2):
        hero.drop_through()
        step(scene, 40)
        assert hero.game_object.position.y == pytest.approx(0, abs=0.05)


@pytest.mark.parametrize("one_way", [False, True])
@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("velocity", [(90, 0), (0, -240), (-60, 400)])
def test_a_moving_platform_carries_it(velocity, by_hand, one_way):
    scene = new_scene()
    platform, hero = box(scene, 0, 4, 60, 8, one_way=one_way), character(scene, 10, 0)
    step(scene, 2)
    if not by_hand:
        platform.add_component(Body, kind="kinematic", velocity=Vec2(*velocity))
    for _ in range(60):
        if by_hand:
            platform.position += Vec2(*velocity) / 60
        step(scene)
        assert hero.ground is platform
    assert hero.game_object.position - platform.position == pytest.approx((10, -4), abs=0.05)


def test_a_rising_one_way_platform_catches_it():
    scene = new_scene()
    platform, hero = box(scene, 0, 100, 60, 4, one_way=True), character(scene, 0, 0)
    platform.add_component(Body, kind="kinematic", velocity=Vec2(0, -500))
    step(scene, 30)
    assert hero.ground is platform


def test_time_since_ground_counts_from_a_ledge_but_not_from_a_jump(scene):
    leaver, jumper = character(scene, 420, 0), character(scene, 0, 0)
    step(scene, 2)
    jumper.velocity = Vec2(0, -400)
    list(walk(leaver, 300, 3))
    assert leaver.time_since_ground == pytest.approx(3 / 60)
    assert jumper.time_since_ground > 100


def test_it_pushes_a_crate(scene):
    scene.services[Physics].gravity = Vec2(0, 900)
    crate, hero = box(scene, 30, -10, 20, 20).add_component(Body), character(scene, 0, 0)
    list(walk(hero, 90, 120))
    assert crate.game_object.position.x > 120


def test_teleporting_off_a_moving_platform_is_exact():
    scene = new_scene()
    box(scene, 0, 4, 60, 8).add_component(Body, kind="kinematic", velocity=Vec2(90, 0))
    hero = character(scene, 0, 0)
    step(scene, 5)
    hero.game_object.position = Vec2(500, 0)
    step(scene)
    assert hero.game_object.position.x == 500
    assert not hero.is_on_ground


def seen_from_above(velocity, *walls):
    """Pushes for a third of a second against walls, each a point and a normal."""
    scene = new_scene()
    for point, normal in walls:
        wall = box(scene, *(point - normal * 10), 20, 2000)
        wall.rotation = math.degrees(math.atan2(normal.y, normal.x))
    hero = character(scene, 0, 10, gravity=0)
    places = []
    for _ in range(20):
        hero.velocity = velocity
        step(scene, 1)
        places.append(hero.game_object.position)
    return hero, (places[-1] - places[-2]) * 60


@pytest.mark.parametrize("side", [Vec2(1, 2), Vec2(-1, 2), Vec2(1, -2), Vec2(-1, -2)])
@pytest.mark.parametrize("push", [Vec2(300, 0), Vec2(0, 300), Vec2(-200, 300)])
def test_with_no_gravity_it_slides_along_every_side_of_a_diamond(side, push):
    normal, velocity = side.normalized(), push * Vec2(-side.x, -side.y / 2)
    hero, moved = seen_from_above(velocity, (normal * -13, normal))
    assert moved == pytest.approx(velocity - normal * velocity.dot(normal), abs=2)
    assert hero.wall_normal == pytest.approx(normal)


@pytest.mark.parametrize("velocity", [Vec2(300, 0), Vec2(300, 200)])
def test_with_no_gravity_it_comes_to_rest_in_a_slanted_corner(velocity):
    walls = [(Vec2(50, 0), Vec2(-1, y).normalized()) for y in (2, -2)]
    hero, moved = seen_from_above(velocity, *walls)
    assert moved.length < 1 and hero.game_object.position == pytest.approx((24, 10), abs=1.5)
