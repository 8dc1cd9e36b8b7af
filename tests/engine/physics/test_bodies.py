import math
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.physics import Ear, ball, box, new_scene, polygon, step
from wireplay_engine.physics.body import Body
from wireplay_engine.physics.collider import Collider
from wireplay_engine.scene.errors import GameError
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.world.values import Vec2


def test_a_stack_of_crates_comes_to_rest():
    scene = new_scene(900)
    box(scene, 0, 110, 400, 20)
    crates = [box(scene, 0, 60 - 30 * level, 20, 20).add_component(Body) for level in range(4)]
    step(scene, 240)
    for level, crate in enumerate(crates):
        assert crate.game_object.position == pytest.approx((0, 90 - 20 * level), abs=1)
        assert crate.velocity.length < 1


def test_forces_impulses_damping_and_gravity_scale():
    scene = new_scene(600)
    body = ball(scene, 0, 0)
    body.mass, body.gravity_scale = 2, 0.5
    body.add_impulse(Vec2(20, 0))
    body.add_force(Vec2(120, 0))
    step(scene, 2)
    assert body.velocity == pytest.approx((11, 10))
    body.gravity_scale, body.damping, body.angular_velocity = 0, 1, 90
    step(scene, 60)
    assert body.velocity.x == pytest.approx(11 / math.e)
    assert body.game_object.rotation == pytest.approx(90)


def test_results_interpolate():
    scene = new_scene()
    body = ball(scene, 0, 0, (60, 0))
    scene.tick(2.5 / 60)
    assert body.game_object.position.x == pytest.approx(2)
    assert body.game_object.render_position.x == pytest.approx(1.5)


def test_both_sides_hear_a_hit_with_normals_away_from_the_other():
    scene = new_scene(900)
    floor = box(scene, 0, 110, 400, 20, "floor").add_component(Ear)
    body = ball(scene, 30, 0)
    ear = body.game_object.add_component(Ear)
    step(scene, 60)
    body.velocity = Vec2(0, -300)
    step(scene, 3)
    assert (ear.heard, floor.heard) == (["start floor", "end floor"], ["start ball", "end ball"])
    assert ear.contacts[0][0] == pytest.approx((30, 100), abs=0.5)
    assert (ear.contacts[0][1], floor.contacts[0][1]) == ((0, -1), (0, 1))


@pytest.mark.parametrize("speed", [200, 900, 5000, 200_000])
@pytest.mark.parametrize("shape", ["circle", "box"])
def test_nothing_tunnels_even_when_pushed_every_step(speed, shape):
    scene = new_scene()
    box(scene, 300, 0, 1, 4000, "wall")
    gate = box(scene, 150, 0, 0.5, 400, trigger=True).add_component(Ear)
    behind = box(scene, 320, 0, 1, 400, trigger=True).add_component(Ear)
    shot = box(scene, 0, 0, 2, 2, "shot", shape=shape, radius=1).add_component(Body)
    ear = shot.game_object.add_component(Ear)
    for _ in range(120):
        shot.velocity = Vec2(speed, 0)
        step(scene)
    assert shot.game_object.position.x == pytest.approx(298.5, abs=0.5)
    assert (gate.heard, behind.heard) == (["enter shot", "exit shot"], [])
    assert ear.heard.count("start wall") == 1


def test_two_fast_bodies_meet_head_on():
    scene = new_scene()
    left, right = ball(scene, 0, 0, (9000, 0), 2), ball(scene, 1000, 0, (-9000, 0), 2)
    step(scene, 20)
    assert left.game_object.position.x < right.game_object.position.x


@pytest.mark.parametrize("velocity", [(300, -400), (0, -500), (37, 11), (4000, 2300)])
def test_a_perfect_ball_keeps_its_speed_and_angle_over_seams(velocity):
    scene = new_scene()
    for along in range(-200, 201, 20):
        for x, y in ((along, -110), (along, 110), (-210, along), (210, along)):
            box(scene, x, y, 20, 20)
    body = ball(scene, 10, 0, velocity, bounce=1)
    for _ in range(900):
        step(scene)
        assert [abs(it) for it in body.velocity] == pytest.approx([abs(it) for it in velocity])
    x, y = body.game_object.position
    assert abs(x) <= 192 and abs(y) <= 92


def test_a_perfect_ball_keeps_its_speed_when_a_paddle_is_moved_into_it():
    scene = new_scene()
    paddle, body = box(scene, -60, 0, 80, 16), ball(scene, 0, -20, (-50, 120), bounce=1)
    for _ in range(20):
        paddle.position += (7, 0)
        step(scene)
        assert body.velocity.length == pytest.approx(130)


def test_a_lossy_ball_stops_bouncing():
    scene = new_scene(900)
    box(scene, 0, 110, 400, 20)
    body = ball(scene, 0, 0, bounce=0.6)
    step(scene, 300)
    assert body.velocity.length < 0.01
    assert body.game_object.position.y == pytest.approx(92, abs=0.4)


@pytest.mark.parametrize("speed", [7, 60, 700])
def test_a_box_slides_over_seams(speed):
    scene = new_scene(900)
    for x in range(-16, 2200, 16):
        box(scene, x, 18, 16, 16, friction=0)
    body = box(scene, 0, -5, 15, 20).add_component(Body, fixed_rotation=True)
    step(scene, 30)
    body.velocity = Vec2(speed, 0)
    step(scene, 180)
    assert body.velocity.x == pytest.approx(speed)


def test_a_body_passes_up_through_a_one_way_platform_and_lands_on_it():
    scene = new_scene(900)
    box(scene, 0, 0, 100, 10, one_way=True)
    body = ball(scene, 0, 50, (0, -400))
    step(scene, 90)
    assert body.game_object.position.y == pytest.approx(-13, abs=0.5)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_kinematic_platform_carries_a_crate(by_hand):
    scene = new_scene(900)
    platform = box(scene, 0, 20, 200, 20).add_component(Body, kind="kinematic")
    crate = box(scene, 0, 0, 20, 20).add_component(Body)
    for _ in range(120):
        if by_hand:
            platform.game_object.position += (1, 0)
        else:
            platform.velocity = Vec2(60, 0)
        step(scene)
    assert crate.game_object.position.x == pytest.approx(120, abs=8)


def test_layers_must_accept_each_other():
    scene = new_scene()
    box(scene, 50, 0, 10, 100, layer="glass")
    box(scene, 100, 0, 10, 100, layer="wall", collides_with=["enemy"])
    box(scene, 150, 0, 10, 100, layer="wall")
    body = ball(scene, 0, 0, (60, 0), collides_with=["wall"])
    step(scene, 200)
    assert body.game_object.position.x == pytest.approx(137, abs=0.5)


def test_colliders_under_a_body_move_with_it_and_it_hears_them():
    scene = new_scene(900)
    box(scene, 0, 110, 400, 20, "floor")
    cart = scene.create_object("cart")
    for x in (-20, 20):
        wheel = scene.create_object("wheel", cart, position=(x, 10))
        wheel.add_component(Collider, shape="circle", radius=5)
    body, ear = cart.add_component(Body), cart.add_component(Ear)
    step(scene, 90)
    assert cart.position == pytest.approx((0, 85), abs=0.5)
    assert ear.heard == ["start floor"] * 2
    body.enabled = False
    cart.position = Vec2(0, 0)
    step(scene, 5)
    body.kind, body.enabled = "static", True
    step(scene, 5)
    assert cart.position == (0, 0)
    body.kind = "dynamic"
    step(scene, 90)
    assert cart.position.y == pytest.approx(85, abs=0.5)


def test_a_concave_polygon_holds_a_ball():
    scene = new_scene(900)
    polygon(scene, (0, 0), (10, 0), (10, 90), (90, 90), (90, 0), (100, 0), (100, 100), (0, 100))
    body = ball(scene, 50, -20)
    step(scene, 90)
    assert body.game_object.position == pytest.approx((50, 82), abs=0.5)


BAD_SETTINGS = [
    (Body, "velocity", Vec2(math.nan, 0), "velocity"),
    (Body, "angular_velocity", math.inf, "angular_velocity"),
    (Body, "mass", 0, "mass"),
    (Body, "mass", math.inf, "mass"),
    (Body, "gravity_scale", math.nan, "gravity_scale"),
    (Body, "damping", -1, "damping"),
    (Body, "kind", "rigid", "kind"),
    (Collider, "radius", -1, "radius"),
    (Collider, "bounce", math.nan, "bounce"),
    (Collider, "friction", -1, "friction"),
    (Collider, "offset", Vec2(math.inf, 0), "offset"),
    (Collider, "shape", "polygon", "three points"),
    (Collider, "layer", ["a", "b"], "one name"),
    (Collider, "collides_with", None, "list of names"),
    (None, "position", Vec2(math.nan, 0), "position"),
    (None, "rotation", math.inf, "rotation"),
    (None, "scale", Vec2(1e300, 1), "scale"),
]


@pytest.mark.parametrize(("kind", "name", "value", "words"), BAD_SETTINGS)
def test_a_bad_number_is_an_error_and_the_rest_goes_on(kind, name, value, words):
    scene = new_scene(900, strict=False)
    box(scene, 0, 18, 400, 20)
    bad, good = ball(scene, 0, 0).game_object, ball(scene, 50, -50).game_object
    step(scene, 2)
    setattr(bad.get_component(kind) if kind else bad, name, value)
    step(scene, 60)
    assert scene.errors
    assert all(words in it.message and it.object_name == "ball" for it in scene.errors)
    assert good.position.y == pytest.approx(0, abs=0.5)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        (Collider, {"shape": "polygon", "points": None}),
        (Collider, {"layer": ["a", "b"]}),
        (TileMap, {"solid_tiles": None}),
    ],
)
def test_a_field_of_the_wrong_type_leaves_out_only_its_own_part(kind, fields):
    scene = new_scene(900, strict=False)
    scene.create_object("bad").add_component(kind, **fields)
    box(scene, 0, 18, 400, 20)
    good = ball(scene, 50, -50).game_object
    step(scene, 60)
    assert {it.object_name for it in scene.errors} == {"bad"}
    assert good.position.y == pytest.approx(0, abs=0.5)


@pytest.mark.parametrize(
    "points", [[(0, 0), (1, 1), (2, 2)], [(0, 0)] * 4, [(0, 0), (9, 9), (9, 0), (0, 9)]]
)
def test_a_degenerate_polygon_is_an_error(points):
    scene = new_scene()
    polygon(scene, *points)
    with pytest.raises(GameError, match="polygon"):
        step(scene)


def run_python(code, hash_seed="0"):
    paths = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(paths)}
    return subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)


PILE = """
from support.physics import *
scene = new_scene(900)
ear = box(scene, 0, 210, 900, 20).add_component(Ear)
bodies = [ball(scene, i % 5 * 9, -20 * i, name=str(i), bounce=0.3) for i in range(15)]
bodies += [box(scene, i * 3, -400 - 25 * i, 18, 12, str(i)).add_component(Body) for i in range(15)]
step(scene, 100)
bodies.pop(3).game_object.destroy()
step(scene, 60)
print(ear.heard, [(it.game_object.position, it.game_object.rotation) for it in bodies])
"""


def test_runs_are_identical_between_processes():
    assert run_python(PILE, "1") == run_python(PILE, "2")


def test_the_libraries_load_only_when_used():
    code = "import sys, support.physics, wireplay_engine.pathfinding.nav_grid;"
    code += "support.physics.new_scene(9).tick(1);"
    code += "print({'pymunk', 'wireplay_engine.tilemaps.loading'} & set(sys.modules))"
    assert run_python(code).strip() == "set()"


def test_a_game_with_no_body_needs_no_pymunk_as_its_export_has_none():
    code = "import sys; sys.modules['pymunk'] = None; from support.physics import *;"
    code += "scene = new_scene(9); box(scene, 0, 9, 50, 8); box(scene, 0, 0, 9, 9, trigger=True);"
    code += "hero = character(scene, 0, 0); step(scene, 9); scene.restore(scene.checkpoint());"
    code += "print(hero.is_on_ground)"
    assert run_python(code).strip() == "True"
