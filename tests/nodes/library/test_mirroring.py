"""Under a mirrored parent, everything is the mirror image of what it was."""

import pytest

from support.graphs import Stage
from support.physics import ball, new_scene, step
from wireplay import Camera, Particles, Scene, Vec2, View
from wireplay.editing.scenes.handles import Drag
from wireplay.editing.scenes.outline import Placement
from wireplay_engine.rendering.particles import Emitters
from wireplay_engine.rendering.placement import drawn_transforms

MIRRORS = [Vec2(1, 1), Vec2(-1, 1), Vec2(1, -1), Vec2(-1, -1)]
AIM = """var facing = vec2()
var turn = 0.0
on update { self.look_at(vec2(100, -100)); facing = self.forward; turn = self.world_rotation }"""


@pytest.mark.parametrize("tier", ["python", "native"])
@pytest.mark.parametrize("has_arm", [False, True])
def test_a_gun_aims_at_its_target(has_arm, tier):
    stage = Stage(tier=tier)
    hero = stage.scene.create_object(position=(400, 300), rotation=20)
    holder = stage.scene.create_object("", hero, rotation=-50) if has_arm else hero
    gun = stage.scene.create_object("", holder, scale=(1, -1))
    muzzle = stage.scene.create_object("", gun, position=(50, 0))
    aim = stage.graph(AIM).attach(gun)
    for hero.scale in MIRRORS:
        stage.tick()
        assert muzzle.world_position == pytest.approx((370, 260))
        shots = [Vec2(1, 0).rotated(it) for it in (aim.turn, muzzle.world_rotation)]
        assert [aim.facing, *shots] == [pytest.approx((-0.6, -0.8))] * 3


@pytest.mark.parametrize("mirror", MIRRORS)
def test_a_turned_arm_is_mirrored_in_the_game_the_drawing_and_the_editor(mirror):
    scene = Scene()
    hero = scene.create_object()
    arm = scene.create_object("", hero, position=(5, 2), rotation=30)
    hand = scene.create_object("", arm, position=(10, 3), rotation=15)
    hand.add_component(Camera)
    place, facing = hand.world_position, Vec2(1, 0).rotated(hand.world_rotation)
    hero.scale = mirror
    assert hand.world_position == pytest.approx(place * mirror)
    assert Vec2(1, 0).rotated(hand.world_rotation) == pytest.approx(facing * mirror)
    viewpoint = scene.services[View].viewpoint
    assert viewpoint.center == pytest.approx(place * mirror) and abs(viewpoint.rotation) == 45

    drawn = [values[hand._row] for values in drawn_transforms(scene).values()]
    assert drawn == pytest.approx([*(place * mirror), viewpoint.rotation, *mirror])
    above = Placement(arm.position, arm.rotation).inside(Placement(scale=mirror))
    placed = Placement(hand.position, hand.rotation).inside(above)
    assert [*placed.position, placed.rotation, *placed.scale] == pytest.approx(drawn)
    assert placed.relative_to(above).rotation == 15


@pytest.mark.parametrize("mirror", MIRRORS)
def test_the_rotate_handle_follows_the_pointer(mirror):
    drag, parent = Drag("rotate", "both", Vec2(), 0, Vec2(1, 0), 1), Placement(scale=mirror)
    assert drag.applied(Placement(), parent, Vec2(1, 1), 0).inside(parent).rotation == 45


@pytest.mark.parametrize("mirror", MIRRORS)
def test_particles_leave_the_mirrored_way(mirror):
    scene = Scene(strict=True)
    nozzle = scene.create_object("", scene.create_object(scale=mirror), rotation=10)
    settings = {"variation": 0.0, "speed": 1.0, "direction": 20.0, "spread": 0.0}
    nozzle.add_component(Particles, start_burst=1, **settings).burst(1)
    scene.tick(0.1)
    lanes = scene.services[Emitters].pool.lanes
    velocities = list(zip(lanes["vx"], lanes["vy"], strict=True))
    assert velocities == [pytest.approx(Vec2(1, 0).rotated(30) * mirror)] * 2


@pytest.mark.parametrize("mirror", MIRRORS)
def test_a_body_spins_clockwise_in_the_scene(mirror):
    scene = new_scene()
    body = ball(scene, 0, 0)
    body.game_object.parent, body.angular_velocity = scene.create_object(scale=mirror), 60
    before = body.game_object.world_rotation
    step(scene, 30)
    assert body.game_object.world_rotation - before == pytest.approx(30)
