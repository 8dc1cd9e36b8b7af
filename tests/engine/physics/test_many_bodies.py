"""Many objects are watched and written in one way, and few in another."""

import random

from support.physics import Ear, ball, box, character, new_scene, step
from wireplay_engine.physics import moves, rigs, walk
from wireplay_engine.physics.body import Body
from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.service import Physics
from wireplay_engine.world.values import Vec2


def history_of_a_pile():
    scene = new_scene(gravity=900)
    box(scene, 0, 100, 900, 20)
    things = [ball(scene, i % 6 * 17, -i * 5, (i, 0)).game_object for i in range(30)]
    things += [box(scene, i * 9, -200 - i * 20, 14, 14) for i in range(4)]
    for crate in things[30:]:
        crate.add_component(Body, angular_velocity=90)
    things.append(character(scene, -200, 80, velocity=Vec2(50, 0)).game_object)
    things[0].parent = scene.create_object("Group", position=(3, 4))
    history = []
    for frame in range(60):
        if frame == 30:
            things.pop(5).destroy()
            things.append(ball(scene, 40, -300).game_object)
        scene.tick(1 / 50)
        history.append([(it.position, it.rotation, it.render_position) for it in things])
    return history


def test_both_ways_give_the_same_run(monkeypatch):
    as_arrays = history_of_a_pile()
    monkeypatch.setattr(rigs, "MANY", 1000)
    monkeypatch.setattr(moves, "_SMALL", 0)
    assert as_arrays == history_of_a_pile()


def history_of_walkers():
    scene, dice = new_scene(), random.Random(4)
    box(scene, 0, 8, 900, 16), box(scene, 500, 8, 100, 16, one_way=True)
    walls = [box(scene, x, -20, 10, 40) for x in (-440, -100, 560)]
    lift = box(scene, 200, -1, 60, 2).add_component(Body, kind="kinematic")
    walkers = [character(scene, x, 0) for x in range(-400, 540, 90)]
    ears, history = [it.game_object.add_component(Ear) for it in walkers], []
    for frame in range(200):
        walker = dice.choice(walkers)
        walker.velocity = Vec2(dice.choice([0, -170, 230]), dice.choice([0, 0, 0, -200]))
        lift.velocity = Vec2(40 * (frame // 40 % 2), 0)
        if frame % 25 == 0:
            walls[1].position += (30, 0)
            box(scene, dice.uniform(-400, 400), -20, 6, dice.choice([6, 40]))
        step(scene)
        history.append([(it.game_object.position, it.velocity, it.is_on_wall) for it in walkers])
    return history, [it.heard for it in ears]


def test_the_short_way_to_walk_gives_the_same_run(monkeypatch):
    short = history_of_walkers()
    monkeypatch.setattr(walk.Walk, "_stroll", lambda *arguments: False)
    assert short == history_of_walkers()


def test_a_resting_contact_between_bodies_starts_and_ends_once():
    scene = new_scene(gravity=900)
    box(scene, 0, 100, 900, 20)
    ball(scene, 0, 82, name="lower")
    upper = ball(scene, 0, 60)
    ear = upper.game_object.add_component(Ear)
    step(scene, 60)
    assert ear.heard == ["start lower"]
    upper.velocity = Vec2(0, -400)
    step(scene, 5)
    assert ear.heard == ["start lower", "end lower"]


def test_setting_the_same_size_again_keeps_the_shape():
    scene = new_scene()
    wall = box(scene, 0, 0, 10, 10).get_component(Collider)
    shapes = []
    for width in (20, 20, 30):
        wall.size = Vec2(width, 10)
        step(scene)
        shapes += scene.services[Physics]._world.rigs.fixtures_of(wall)
    assert shapes[0] is shapes[1] is not shapes[2]
