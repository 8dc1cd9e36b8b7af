import math

import pytest

from support.physics import Ear, ball, box, character, new_scene, step
from wireplay import Body, Collider, Joint, Physics, Scene, Vec2


def plank(scene, x, y, width=40, **settings):
    made = box(scene, x, y, width, 8, "plank")
    made.add_component(Body, **settings)
    return made


def bridge(scene, parent=None):
    planks = []
    for index in range(10):
        planks.append(plank(scene, 20 + 40 * index, 0))
        planks[-1].parent = parent
        before = planks[-2] if index else None
        planks[-1].add_component(Joint, other=before, anchor=Vec2(-20, 0))
    planks[-1].add_component(Joint, anchor=Vec2(20, 0))
    return planks


def widest_gap(planks):
    return max(joint.distance for it in planks for joint in it.get_components(Joint))


@pytest.mark.parametrize(("rate", "drop"), [(60, 0), (60, 150), (30, 20)])
def test_a_bridge_of_ten_planks_holds_a_crate_forty_times_as_heavy(rate, drop):
    scene = Scene(fixed_rate=rate, headless=True, strict=True)
    scene.services[Physics].gravity = Vec2(0, 900)
    planks = bridge(scene)
    crate = box(scene, 190, -24 - drop, 40, 40).add_component(Body, mass=40)
    for _ in range(4 * rate):
        scene.tick(1 / rate)
        assert widest_gap(planks) < 4
    assert crate.game_object.position.y < 10 and crate.velocity.length < 10
    assert widest_gap(planks) < 0.5


def test_a_pendulum_keeps_its_period_and_most_of_its_height():
    scene = new_scene(900)
    bob = ball(scene, 100 * math.sin(0.3), 100 * math.cos(0.3), radius=1).game_object
    bob.add_component(Joint, anchor=-bob.position)
    start = bob.position
    step(scene, round(60 * math.tau * math.sqrt(100 / 900) * (1 + 0.3**2 / 16)))
    assert bob.position == pytest.approx(start, abs=0.5)


def test_a_hinge_stops_at_its_limits_and_its_motor_turns_it():
    scene = new_scene(900)
    arm = plank(scene, 20, 0)
    hinge = arm.add_component(Joint, anchor=Vec2(-20, 0), limited=True, min_limit=-60, max_limit=30)
    step(scene, 60)
    assert (hinge.angle, arm.rotation) == pytest.approx((30, 30), abs=0.5)
    hinge.motor, hinge.motor_speed = True, -60
    step(scene, 30)
    assert hinge.angle == pytest.approx(0, abs=0.5)
    step(scene, 90)
    assert hinge.angle == pytest.approx(-60, abs=1.2)
    hinge.motor_force = 900 * 20 * 0.3  # too weak to hold it
    step(scene, 120)
    assert hinge.angle == pytest.approx(30, abs=0.5)


def test_a_slider_keeps_to_its_rail_and_its_motor_drives_it():
    scene = new_scene(900)
    block = plank(scene, 0, 0, angular_velocity=300)
    slider = block.add_component(Joint, kind="slider", axis=Vec2(3, 4), limited=True, max_limit=50)
    step(scene, 60)
    assert (*block.position, block.rotation) == pytest.approx((30, 40, 0), abs=0.2)
    slider.motor, slider.motor_speed = True, -40
    step(scene, 60)
    assert slider.distance == pytest.approx(10, abs=0.5)
    slider.motor_speed = 0
    step(scene, 60)
    assert slider.distance == pytest.approx(10, abs=0.5)


@pytest.mark.parametrize(("speed", "end"), [(200, 45), (-2000, -45)])
def test_a_sliders_motor_stops_at_the_end_of_its_rail(speed, end):
    scene = new_scene(900)
    slider = plank(scene, 0, 0).add_component(
        Joint, kind="slider", limited=True, motor=True, motor_speed=speed, break_force=50_000
    )
    step(scene, 30)
    assert slider.distance == pytest.approx(end, abs=0.1) and slider.enabled


def test_a_spring_stretches_by_the_load_over_its_stiffness():
    scene = new_scene(900)
    weight, hook = plank(scene, 0, 50, mass=2), scene.create_object("hook")
    spring = weight.add_component(Joint, kind="spring", other=hook, stiffness=60, damping=20)
    step(scene, 150)
    assert (spring.distance, spring.force) == pytest.approx((80, 1800), rel=0.01)
    spring.stiffness = 1e9  # more than a step can bear
    step(scene, 120)
    assert spring.distance == pytest.approx(50, abs=0.5)


def test_a_rope_is_slack_until_it_is_taut():
    scene = new_scene(900)
    weight = plank(scene, 300, 50)
    rope = weight.add_component(Joint, kind="rope", other_anchor=Vec2(0, -50), length=120)
    step(scene, 10)
    assert (rope.force, rope.world_other_anchor) == (0, (300, 0))
    step(scene, 80)
    assert (weight.position.y, rope.force) == pytest.approx((120, 900), abs=0.5)


def test_welded_bodies_move_as_one():
    scene = new_scene()
    first, second = plank(scene, 0, 0, velocity=Vec2(0, 100)), plank(scene, 40, 0)
    second.rotation = 30
    second.add_component(Joint, kind="weld", other=first)
    step(scene, 90)
    assert abs(first.rotation) > 45
    assert second.rotation - first.rotation == pytest.approx(30, abs=0.1)
    offset = (second.position - first.position).rotated(-first.rotation)
    assert offset == pytest.approx((40, 0), abs=0.1)


@pytest.mark.parametrize("kind", ["hinge", "slider", "spring", "rope", "weld"])
def test_bodies_that_cannot_turn_can_be_joined(kind):
    scene = new_scene(900)
    held = plank(scene, 0, 0, fixed_rotation=True)
    held.add_component(Joint, kind=kind, limited=True, motor=True, damping=20)
    step(scene, 60)
    assert held.position.y == pytest.approx(9 if kind == "spring" else 0, abs=0.2)


@pytest.mark.parametrize("collide", [False, True])
@pytest.mark.parametrize("has_body", [False, True])
def test_joined_things_collide_only_if_asked(collide, has_body):
    scene = new_scene(900)
    table, weight = box(scene, 0, 20, 200, 10, "table"), plank(scene, 0, 11)
    if has_body:
        table.add_component(Body), table.add_component(Joint, kind="weld")
    step(scene, 5)
    weight.add_component(Joint, kind="rope", other=table, length=60, collide=collide)
    step(scene, 60)
    assert weight.position.y == pytest.approx(11 if collide else 80, abs=0.5)


@pytest.mark.parametrize(("mass", "breaks"), [(1, False), (2, True)])
def test_a_joint_breaks_above_its_force(mass, breaks):
    scene = new_scene(900)
    weight, hook, heard = plank(scene, 0, 50, mass=mass), scene.create_object(), []
    rope = weight.add_component(Joint, kind="rope", other=hook, break_force=1500)
    rope.on_joint_broken = lambda other, force: heard.append((other, force))
    step(scene, 60)
    assert heard == [(hook, pytest.approx(1800, rel=0.2))] * breaks
    assert (rope.enabled, weight.position.y > 100) == (not breaks, breaks)


@pytest.mark.parametrize("way", ["by hand", "kinematic", "character"])
def test_an_end_that_is_moved_takes_the_body_along(way):
    scene = new_scene()
    tug = character(scene, 0, 0, gravity=0).game_object if way == "character" else None
    tug = tug or scene.create_object("tug")
    if way == "kinematic":
        tug.add_component(Body, kind="kinematic")
    barge = plank(scene, -50, 0)
    tug.add_component(Joint, kind="rope", other=barge)
    step(scene)
    for _ in range(30):
        if way == "by hand":
            tug.position += (2, 0)
        else:
            tug.components[0].velocity = Vec2(120, 0)
        step(scene)
    assert barge.position.x == pytest.approx(10, abs=2.1)


@pytest.mark.parametrize("victim", ["other", "own", "joint", "body"])
def test_either_end_can_be_destroyed(victim):
    scene = new_scene(900)
    top, low = plank(scene, 0, 0), plank(scene, 0, 30)
    top.add_component(Joint, kind="weld")
    joint = low.add_component(Joint, kind="rope", other=top)
    step(scene, 5)
    {"other": top, "own": low, "joint": joint, "body": top.get_component(Body)}[victim].destroy()
    if victim == "body":
        top.get_component(Joint).destroy()
    step(scene, 30)
    if victim == "own":
        assert top.position == pytest.approx((0, 0), abs=0.1)
    else:
        assert (low.position.y > 100) == (victim != "body")
    if victim == "other":
        assert not joint.enabled


def test_a_clone_is_joined_within_itself_and_to_the_world_where_it_is_put():
    scene = new_scene(900)
    original = scene.create_object("bridge")
    bridge(scene, original)
    twin = original.clone()
    twin.position = Vec2(0, 500)
    step(scene, 30)
    for one, other in zip(original.children, twin.children, strict=True):
        assert other.world_position - one.world_position == pytest.approx((0, 500), abs=0.01)
    assert 0 < original.children[5].position.y < 15


def test_a_joint_on_a_child_holds_the_body_above_it():
    scene = new_scene(900)
    sign = plank(scene, 0, 0, angular_damping=20)
    eye = scene.create_object("eye", sign, position=(-20, 0), rotation=40)
    eye.add_component(Joint)
    step(scene, 180)
    assert (*sign.position, sign.rotation) == pytest.approx((-20, 20, 90), abs=0.5)


def test_a_shot_does_not_pass_a_thin_wall_in_a_scene_with_joints():
    scene = new_scene()
    plank(scene, 0, 300).add_component(Joint)
    box(scene, 100, 0, 1, 100, "wall"), box(scene, 130, 0, 50, 100, "behind")
    shot = ball(scene, 97, 0, (9000, 0), radius=2.6)
    ear = shot.game_object.add_component(Ear)
    for _ in range(5):
        shot.velocity = Vec2(9000, 0)
        step(scene)
    assert shot.game_object.position.x < 100 and ear.heard == ["start wall"]


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("kind", "glue", "kind is one of"),
        ("anchor", Vec2(math.nan, 0), "anchor"),
        ("stiffness", -1, "stiffness"),
        ("motor_speed", math.inf, "motor_speed"),
        ("min_limit", 90, "above max_limit"),
        ("axis", Vec2(0, 0), "axis must not be zero"),
        ("other", "floor", "other must be an object"),
        ("other", None, "same body"),
    ],
)
def test_a_bad_setting_is_reported_once_and_can_be_mended(name, value, words):
    scene = new_scene(strict=False)
    held = plank(scene, 0, 0)
    joint = held.add_component(Joint, kind="slider", limited=True)
    step(scene, 2)
    good = getattr(joint, name)
    setattr(joint, name, held if value is None else value)
    step(scene, 3)
    assert [(words in it.message, it.count) for it in scene.errors] == [(True, 1)]
    setattr(joint, name, good)
    held.get_component(Body).velocity = Vec2(0, 100)
    step(scene, 10)
    assert held.position.y == pytest.approx(0, abs=0.1)


def test_a_joint_with_no_body_at_either_end_is_an_error():
    scene = new_scene(strict=False)
    scene.create_object().add_component(Collider).game_object.add_component(Joint)
    step(scene)
    assert "needs a Body" in scene.errors[0].message
