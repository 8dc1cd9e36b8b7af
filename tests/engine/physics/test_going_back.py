"""After a restore the same input gives the same run, unless the solver remembered something."""

import random

import pytest

from support.physics import ball, box, character, new_scene, step
from wireplay import Body, CharacterController, Collider, Component, Joint, Physics, Vec2


class Diary(Component):
    """Keeps what it hears in a field, so that it goes back too."""

    heard: list[str]

    def on_collision_start(self, other, point, normal):
        self.heard.append(f"start {other.name} {point} {normal}")

    def on_collision_end(self, other):
        self.heard.append(f"end {other.name}")

    def on_trigger_enter(self, other):
        self.heard.append(f"enter {other.name}")

    def on_trigger_exit(self, other):
        self.heard.append(f"exit {other.name}")

    def on_landed(self, speed):
        self.heard.append(f"landed {speed}")

    def on_squeezed(self, by):
        self.heard.append(f"squeezed {by.name}")


def fairground():
    scene = new_scene(600)
    for x in range(-200, 201, 40):
        box(scene, x, 120, 40, 20, "floor").add_component(Diary)
    for x in range(-150, 151, 100):
        box(scene, x, 60, 40, 6, "lift", one_way=x > 0).add_component(Body, kind="kinematic")
        character(scene, x, 57).game_object.add_component(Diary)
        box(scene, x + 30, 90, 30, 30, "zone", trigger=True).add_component(Diary)
    return scene


def meddle(scene, seed, frame):
    """Between frames, so that a checkpoint finds changes that physics has yet to see."""
    dice = random.Random(seed * 1000 + frame)
    target = dice.choice(scene.objects)
    body, collider = target.get_component(Body), target.get_component(Collider)
    if frame % 50 == 0:
        for index in range(6):
            made = box(scene, index * 9, -20 * index, 12, 9, "debris", bounce=index % 2 * 0.5)
            made.add_component(Body, angular_velocity=dice.uniform(-500, 500))
    elif frame % 50 == 40:
        for each in scene.objects:
            if each.name == "debris":
                each.destroy()
    for each in scene.objects:
        if each.name == "lift":
            each.position += (0.3, 1.7 if frame // 30 % 2 == 0 else -1.7)
    match dice.randrange(9):
        case 0 if hero := target.get_component(CharacterController):
            hero.velocity = Vec2(dice.uniform(-90, 90), dice.choice([0, -300]))
        case 1:
            target.position += (dice.uniform(-9, 9), dice.uniform(-9, 9))
        case 2 if collider:
            collider.offset += (dice.uniform(-3, 3), dice.uniform(-3, 3))
        case 3 if collider:
            collider.enabled = not collider.enabled
        case 4 if body:
            body.add_force(Vec2(900, 0))
        case 5:
            scene.services[Physics].overlap_point(Vec2(0, 0))
        case 6 if body and target.name == "lift":
            body.kind = dice.choice(["static", "kinematic"])
        case 7:
            box(scene, dice.uniform(-200, 200), 90, 9, 9, "coin", trigger=True)


def sight(scene):
    diaries = [list(it.heard) for each in scene.objects for it in each.get_components(Diary)]
    return [(it.name, it.position, it.rotation) for it in scene.objects], diaries


def play(scene, seed, frames):
    for frame in frames:
        scene.tick(1 / 50)
        meddle(scene, seed, frame)
        yield sight(scene)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_the_run_goes_on_exactly_and_taking_a_checkpoint_changes_nothing(seed):
    expected, scene, points = list(play(fairground(), seed, range(120))), fairground(), {}
    for frame, seen in enumerate(play(scene, seed, range(120))):
        assert seen == expected[frame]
        if scene.services[Physics]._capture().is_exact and frame % 4 == seed % 4:
            points[frame] = scene.checkpoint()
    assert 5 < len(points) < 28
    for frame, point in points.items():
        scene.restore(point)
        later = range(frame + 1, min(120, frame + 35))
        assert list(play(scene, seed, later)) == expected[later.start : later.stop], frame


def test_a_restored_pile_fires_no_hook_again_and_stays_on_a_one_way_shelf():
    scene = new_scene(900)
    scene.services[Physics].allow_sleep = True
    shelf = box(scene, 0, 10, 400, 20, "shelf", one_way=True).add_component(Diary)
    balls = [ball(scene, x, -20) for x in (0, 40)]
    step(scene, 70)
    point, heard = scene.checkpoint(), list(shelf.heard)
    assert not scene.services[Physics]._capture().is_exact
    shelf.game_object.destroy()
    step(scene, 30)
    scene.restore(point)
    for _ in range(40):
        step(scene)
        assert shelf.heard == heard
    assert all(it.is_sleeping for it in balls)
    assert balls[0].game_object.position.y == pytest.approx(-8, abs=0.3)


def test_joints_come_back_as_they_were_joined():
    scene = new_scene(900)
    arm, weight = box(scene, 20, 0, 40, 8), ball(scene, 40, 30).game_object
    arm.add_component(Body, angular_damping=5)
    hinge = arm.add_component(Joint, anchor=Vec2(-20, 0), limited=True, max_limit=30)
    spring = weight.add_component(Joint, kind="spring", other=arm, damping=20)
    step(scene, 60)
    point = scene.checkpoint()
    step(scene, 60)
    length = spring.distance
    arm.destroy()
    step(scene, 30)
    scene.restore(point)
    step(scene, 60)
    assert (hinge.angle, spring.distance) == pytest.approx((30, length), abs=0.6)


def test_numbers_that_would_break_the_solver_are_refused():
    scene = new_scene()
    body = ball(scene, 0, 0)
    step(scene)
    physics = scene.services[Physics]
    state = physics._capture()
    lost = state.rigs[0]._replace(pose=(float("nan"), 0.0, 0.0))
    with pytest.raises(ValueError, match="nan"):
        physics._restore(state._replace(rigs=(lost,)))
    with pytest.raises(ValueError, match="inf"):
        body._restore(body._capture()._replace(push=(float("inf"), 0.0, 0.0)))
