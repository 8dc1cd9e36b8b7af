import math
import random
from itertools import compress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.physics import Ear, ball, box, character, new_scene, step
from wireplay_engine.physics.body import Body
from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.geometry import Convex, separation, signed_area, sweep
from wireplay_engine.physics.joint import Joint
from wireplay_engine.physics.polygons import convex_parts
from wireplay_engine.physics.service import Physics
from wireplay_engine.rendering.batch import SpriteBatch
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2


@pytest.mark.parametrize("speed", [60, 3000])
@pytest.mark.parametrize("kind", ["dynamic", "kinematic", "character", "columns", "trigger"])
def test_a_trigger_notices_everything_that_moves(kind, speed):
    scene = new_scene()
    gate = box(scene, 75, 0, 1, 100, "gate", trigger=True).add_component(Ear)
    if kind == "character":
        mover = character(scene, 0, 0, gravity=0, velocity=Vec2(speed, 0)).game_object
    else:
        mover = box(scene, 0, 0, 4, 4, "hero", trigger=kind == "trigger")
    if kind in ("dynamic", "kinematic"):
        mover.add_component(Body, kind=kind, velocity=Vec2(speed, 0))
    ear = mover.add_component(Ear)
    for _ in range(100):
        step(scene)
        if kind in ("columns", "trigger"):
            scene.tables["objects"].columns["x"].cells[mover._row] += speed / 60
    assert (gate.heard, ear.heard) == (["enter hero", "exit hero"], ["enter gate", "exit gate"])


def test_a_jump_across_the_screen_touches_nothing_on_the_way():
    scene = new_scene()
    gate = box(scene, 400, 0, 10, 100, trigger=True).add_component(Ear)
    rock = box(scene, 0, 0, 4, 4)
    step(scene)
    rock.position = Vec2(800, 0)
    step(scene)
    assert gate.heard == []


@pytest.mark.parametrize("how", ["destroy", "destroy_immediate", "deactivate"])
def test_leaving_by_any_means_ends_an_overlap_once(how):
    scene = new_scene()
    zone = box(scene, 0, 0, 50, 50, trigger=True).add_component(Ear)
    guest = box(scene, 0, 0, 4, 4, "guest")
    step(scene, 3)
    guest.get_component(Collider).size = Vec2(5, 5)
    step(scene, 3)
    setattr(guest, "active", False) if how == "deactivate" else getattr(guest, how)()
    step(scene, 3)
    assert zone.heard == ["enter guest", "exit guest"]


@pytest.mark.parametrize("how", ["destroy", "destroy_immediate"])
def test_a_bullet_that_destroys_itself_hits_one_enemy(how):
    scene = new_scene()
    bullet = box(scene, 0, 0, 4, 4, "bullet", trigger=True)
    bullet.get_component(Collider).on_trigger_enter = getattr(bullet, how)
    enemies = [box(scene, x, 0, 10, 10).add_component(Ear) for x in (-3, 3)]
    step(scene, 2)
    assert [it.heard for it in enemies] == [["enter bullet", "exit bullet"], []]


def test_hooks_may_spawn_and_destroy():
    scene = new_scene(900)
    floor, hits = box(scene, 0, 30, 400, 20), []

    def replace(other):
        hits.append(other.name)
        other.destroy_immediate()
        ball(scene, 0, 0, name=str(len(hits)))
        assert scene.services[Physics].overlap_point(Vec2(0, 0))

    floor.get_component(Collider).on_collision_start = replace
    ball(scene, 0, 0, name="0")
    step(scene, 120)
    assert hits[:5] == ["0", "1", "2", "3", "4"]
    assert len(scene.services[Physics]._world.rigs.rig_of) == 2
    scene.unload()


def test_queries_see_changes_at_once():
    scene = new_scene()
    physics = scene.services[Physics]
    far, near = box(scene, 200, 0, 20, 20, layer="wall"), box(scene, 100, 0, 20, 20)

    def cast(**options):
        return physics.raycast(Vec2(0, 0), Vec2(500, 0), **options)

    assert cast() == (True, near, (90, 0), (-1, 0), 90)
    assert cast(layers=["wall"]).object is cast(ignore=near).object is far
    near.scale = Vec2(3, 1)
    assert cast().distance == 70
    near.parent = scene.create_object(position=(50, 0))
    assert cast().distance == 120
    near.parent.position = Vec2(60, 0)
    assert physics.overlap_circle(Vec2(190, 0), 5) == [far, near]
    assert physics.overlap_box(Vec2(150, 40), Vec2(80, 2), 90) == [near]
    assert physics.overlap_point(Vec2(205, 5)) == [far]
    near.scale = Vec2(0, 0)
    far.destroy()
    assert cast() == (False, None, (500, 0), (0, 0), 500)
    with pytest.raises(GameError, match="start"):
        physics.raycast(Vec2(math.nan, 0), Vec2(0, 0))


def test_the_debug_view_outlines_what_is_in_sight():
    scene = Scene(strict=True)
    box(scene, 10, 10, 5, 5), ball(scene, 50, 50), ball(scene, 5000, 50)
    scene.services[Physics].show_colliders = True
    batch = SpriteBatch()
    for paint in scene.services[View].painters:
        paint(batch)
    assert [type(it.draw).__name__ for it in batch.commands] == ["PolygonDraw", "CircleDraw"]


coordinates = st.integers(-40, 40).map(float)
forms = st.sampled_from(
    [Convex([(0.0, 0.0)], 7), Convex.box(-9, -3, 9, 3), Convex([(0, -9), (8, 5), (-8, 5)])]
)
shapes = st.builds(Convex.placed, forms, coordinates, coordinates, st.sampled_from([0, 0.4, 2]))


@settings(derandomize=True, max_examples=300, deadline=None)
@given(shapes, shapes, coordinates, coordinates)
def test_a_sweep_stops_at_the_first_touch(a, b, dx, dy):
    def gap(fraction):
        return separation(a.placed(dx * fraction, dy * fraction), b).amount

    if gap(0) > 0:
        touch = sweep(a, dx, dy, b)
        end = touch.amount if touch else 1
        assert all(gap(end * index / 20) > -1e-6 for index in range(21))
        assert not touch or gap(end) == pytest.approx(0, abs=1e-6)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(5, 50), min_size=4, max_size=14))
def test_convex_parts_cover_a_polygon(radii):
    star = [Vec2(radius, 0).rotated(360 * i / len(radii)) for i, radius in enumerate(radii)]
    parts = convex_parts(star)
    assert sum(signed_area(it.points) for it in parts) == pytest.approx(signed_area(star))
    for part in parts:
        for (x, y), (nx, ny) in zip(part.points, part.normals, strict=True):
            assert part.span(nx, ny)[1] == pytest.approx(x * nx + y * ny, abs=1e-6)


def test_queries_find_shapes_of_any_size_anywhere():
    scene, dice = new_scene(), random.Random(2)
    spots = [
        (dice.uniform(-1, 1) * 10 ** dice.randrange(2, 10), dice.uniform(-900, 900))
        for _ in range(60)
    ]
    boxes = [box(scene, *spot, 10 ** dice.uniform(0, 5), dice.uniform(1, 300)) for spot in spots]
    for _ in range(200):
        dice.choice(boxes).position += (dice.uniform(-90, 90), dice.uniform(-90, 90))
        center, size = dice.choice(boxes).position + Vec2(40, 9), Vec2(1, 1) * dice.uniform(0, 200)
        gaps = [(it.position - center, it.get_component(Collider).size + size) for it in boxes]
        touched = [abs(gap.x) <= room.x / 2 and abs(gap.y) <= room.y / 2 for gap, room in gaps]
        assert scene.services[Physics].overlap_box(center, size) == list(compress(boxes, touched))


def test_the_debug_view_draws_joints_and_changes_nothing():
    scene = Scene(strict=True)
    physics, batch = scene.services[Physics], SpriteBatch()
    physics.show_colliders = True
    ball(scene, 50, 50).game_object.add_component(Joint, kind="rope", other_anchor=Vec2(0, -30))
    before = physics._capture()
    for paint in scene.services[View].painters:
        paint(batch)
    lines = [it.draw[:2] for it in batch.commands if type(it.draw).__name__ == "LineDraw"]
    assert ((50, 50), (50, 20)) in lines
    assert physics._capture() == before
