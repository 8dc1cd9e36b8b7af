"""Torque, impulses at a point, dragging, capsules and sleep."""

import math

import pytest

from support.physics import Ear, ball, box, character, new_scene, step
from wireplay import Body, Input, Joint, Physics, Vec2


def test_torque_and_an_impulse_at_a_point_spin_by_the_moment():
    scene = new_scene()
    disc = ball(scene, 100, 0, radius=10)  # its moment is 50
    disc.add_impulse_at(Vec2(0, 5), Vec2(110, 0))
    assert (disc.velocity, disc.angular_velocity) == ((0, 5), pytest.approx(math.degrees(1)))
    disc.add_torque(3000)
    step(scene, 2)
    assert disc.angular_velocity == pytest.approx(math.degrees(2))


def test_a_lopsided_body_turns_about_its_centre():
    scene = new_scene()
    made = box(scene, 0, 0, 10, 10, offset=Vec2(30, 0))
    made.add_component(Body, angular_velocity=180)
    step(scene, 60)
    assert made.position == pytest.approx((60, 0))


def test_a_held_body_follows_and_is_stopped_by_a_wall():
    scene = new_scene(900)
    box(scene, 200, 0, 4, 900)
    crate = box(scene, 0, 0, 20, 20).add_component(Body, mass=30)
    crate.grab(Vec2(0, 0))
    for goal, reached in (((100, -50), (100, -50)), ((400, -50), (188, -50))):
        crate.drag_to(Vec2(*goal))
        step(scene, 40)
        assert crate.game_object.position == pytest.approx(reached, abs=2)
    crate.let_go()
    step(scene, 30)
    assert not crate.is_held and crate.game_object.position.y > 0


@pytest.mark.parametrize("draggable", [False, True])
def test_the_pointer_drags_only_a_draggable_body(draggable):
    scene = new_scene()
    controls = scene.services[Input]
    crate = box(scene, 100, 100, 20, 20).add_component(Body, draggable=draggable)
    controls.move_pointer((100, 100))
    controls.press("click")
    step(scene, 2)
    controls.move_pointer((200, 150))
    step(scene, 40)
    expected = (200, 150) if draggable else (100, 100)
    assert crate.game_object.position == pytest.approx(expected, abs=0.1)
    controls.release("click")
    step(scene, 2)
    assert not crate.is_held


def test_a_capsule_falls_over_and_lies_on_its_side():
    scene = new_scene(900)
    box(scene, 0, 10, 900, 20)
    pill = box(scene, 0, -200, 20, 60, shape="capsule")
    pill.rotation = 20
    pill.add_component(Body, angular_damping=1)
    step(scene, 200)
    assert (pill.position.y, pill.rotation % 180) == pytest.approx((-10, 90), abs=0.5)


def test_queries_characters_and_shots_meet_a_capsules_round_end():
    scene = new_scene()
    pill = box(scene, 0, 0, 50, 20, shape="capsule")
    pill.scale = Vec2(2, 1)
    physics, rise = scene.services[Physics], math.sqrt(100 - 36)
    hit = physics.raycast(Vec2(46, -50), Vec2(46, 50))
    assert (*hit.point, *hit.normal) == pytest.approx((46, -rise, 0.6, -0.8))
    assert physics.overlap_point(Vec2(46, -7.9)) == [pill]
    assert physics.overlap_box(Vec2(51, -11), Vec2(6, 6)) == []
    hero, shot = character(scene, 0, -50), ball(scene, -900, 0, (50_000, 0), radius=2)
    step(scene, 30)
    assert hero.game_object.position.y == pytest.approx(-10, abs=0.02)
    assert shot.game_object.position.x == pytest.approx(-52, abs=0.5)


def sleeping_stack(allow_sleep=True):
    scene = new_scene(900)
    scene.services[Physics].allow_sleep = allow_sleep
    floor = box(scene, 0, 10, 400, 20, "floor")
    settings = [{}, {"damping": 1}, {"gravity_scale": 2}]
    crates = [
        box(scene, 0, -10 - 20 * level, 20, 20).add_component(Body, **each)
        for level, each in enumerate(settings)
    ]
    ear = crates[0].game_object.add_component(Ear)
    step(scene, 20)
    ear.heard.clear()
    step(scene, 50)
    return scene, floor, crates, ear


@pytest.mark.parametrize("allow_sleep", [False, True])
def test_a_stack_sleeps_only_if_allowed_and_keeps_its_contacts(allow_sleep):
    scene, _, crates, ear = sleeping_stack(allow_sleep)
    assert [it.is_sleeping for it in crates] == [allow_sleep] * 3
    places = [it.game_object.position for it in crates]
    step(scene, 20)
    assert not allow_sleep or places == [it.game_object.position for it in crates]
    crates[1].game_object.destroy()
    step(scene)
    assert ear.heard == ["end box"]


DISTURBANCES = {
    "velocity": lambda scene, floor, top: setattr(top, "velocity", Vec2(200, 0)),
    "force": lambda scene, floor, top: top.add_force(Vec2(20_000, 0)),
    "teleport": lambda scene, floor, top: setattr(top.game_object, "position", Vec2(90, -90)),
    "floor gone": lambda scene, floor, top: floor.destroy(),
    "floor moved": lambda scene, floor, top: setattr(floor, "position", Vec2(0, 60)),
    "wall": lambda scene, floor, top: box(scene, 12, -50, 20, 20),
    "hit": lambda scene, floor, top: ball(scene, -40, -55, (600, 0)),
    "gravity": lambda scene, floor, top: setattr(scene.services[Physics], "gravity", Vec2(0, -900)),
    "joint": lambda scene, floor, top: top.game_object.add_component(Joint, motor=True),
}


@pytest.mark.parametrize("disturbance", DISTURBANCES)
def test_a_sleeping_body_wakes(disturbance):
    scene, floor, (*_, top), _ = sleeping_stack()
    before = top.game_object.position
    DISTURBANCES[disturbance](scene, floor, top)
    step(scene, 15)
    assert not top.is_sleeping
    assert (top.game_object.position - before).length + abs(top.game_object.rotation) > 3
