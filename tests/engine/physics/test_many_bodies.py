"""Many objects are watched and written in one way, and few in another."""

from support.physics import Ear, ball, box, character, new_scene, step
from wireplay_engine.physics import moves, rigs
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
