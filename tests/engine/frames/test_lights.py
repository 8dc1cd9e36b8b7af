# ruff: noqa: F811
import numpy as np
import pytest

from support.frames import BLACK, RED, WHITE, renderer, shown  # noqa: F401
from support.tiled import write_map
from wireplay import Body, Collider, Color, Light, Sprite, TileMap, Vec2, View
from wireplay_engine.frames.occluders import outer_edges

DARK = 'scene { background = color("white"); ambient = color("black") }\n'


def lamp(fields, at=(50, 50), more=""):
    return f"object Lamp {{ position = vec2{at}; Light {{ {fields} }}\n{more} }}\n"


def grey(game, *points):
    return [color[0] for color in game.colors(*points)]


def test_lights_add_to_the_ambient_colour_and_fade(shown):
    game = shown(DARK + lamp("radius = 40; falloff = 1; color = color(1, 0.5, 0)", (50.5, 50.5)))
    expected = [(255, 128, 0), (128, 64, 0), BLACK]
    assert abs(np.array(game.colors((50, 50), (70, 50), (95, 50))) - expected).max() <= 3
    game.scene.services[View].ambient = (0, 0.25, 0.5, 1)
    assert game.colors((70, 50)) == [pytest.approx((128, 128, 128), abs=3)]
    game.scene.services[View].ambient = (1, 1, 1, 1)
    game.scene.objects[0].active = False
    assert game.colors((70, 50)) == [WHITE]


def test_a_cone_shines_the_way_that_its_object_is_turned(shown):
    game = shown(DARK + lamp('kind = "cone"; angle = 90; falloff = 0'))
    around = (80, 50), (50, 80), (20, 50)
    assert grey(game, *around) == [255, 0, 0]
    game.scene.objects[0].rotation = 90
    assert grey(game, *around) == [0, 255, 0]
    game.scene.objects[0].rotation, game.scene.objects[0].scale = 0, (-1, 1)
    assert grey(game, *around) == [0, 0, 255]


def test_widgets_and_what_opts_out_are_unlit(shown):
    things = {20: "Shape { }", 50: "Shape { }; Unlit { }", 80: "Shape { additive = true }"}
    text = "".join(f"object A {{ position = vec2({x}, 60); {it} }}\n" for x, it in things.items())
    text += 'object Hud { Picture { image = "quarters.png"; anchor = "top_left"; margin = 0 } }'
    game = shown(DARK + text)
    assert game.colors((20, 60), (50, 60), (80, 60), (5, 5)) == [BLACK, WHITE, WHITE, RED]
    assert game.colors((20, 60), plainly=True) == [WHITE]


def test_chosen_colliders_cast_soft_shadows_and_are_lit_themselves(shown):
    post = (
        'object Post { position = vec2(40, 50); Collider { size = vec2(10, 10); layer = "posts" } }'
    )
    carried = 'Collider { shape = "circle"; radius = 4; layer = "posts" }'
    game = shown(
        DARK + lamp('falloff = 0; softness = 4; blocked_by = ["posts"]', (10, 50), carried) + post
    )
    light, collider = (
        game.scene.objects[0].get_component(Light),
        game.scene.objects[1].get_component(Collider),
    )
    assert grey(game, (25, 50), (40, 50), (60, 50), (90, 50), (90, 5)) == [255, 255, 0, 0, 255]

    def blurred(x):
        column = game.pixels()[:50, x, 0]
        assert (np.diff(column) <= 3).all()
        return ((column > 10) & (column < 245)).sum()

    assert blurred(90) > blurred(55) > 0
    light.softness = 0
    assert blurred(90) <= 1
    collider.game_object.position = (40, 20)
    assert grey(game, (90, 50), (55, 5)) == [255, 0]
    collider.layer = "other"
    assert grey(game, (55, 5)) == [255]


def test_solid_tiles_cast_shadows_as_one_mass(shown, tmp_path):
    level = write_map(tmp_path, ["......", "..##..", "..#...", "..#..."])
    walls = f'object Map {{ TileMap {{ file = "{level}" }} }}'
    game = shown(
        DARK + lamp('falloff = 0; softness = 0; blocked_by = ["default"]', (8, 40)) + walls
    )
    assert grey(game, (24, 40), (80, 40)) == [255, 0] and game.colors((56, 20)) != [BLACK]
    game.scene.objects[1].get_component(TileMap).set_tile(Vec2(2, 2), 0)
    assert (grey(game, (80, 40)), game.errors) == ([255], [])
    game.scene.objects[1].get_component(TileMap).set_tile(Vec2(4, 2), 1)
    assert grey(game, (56, 40), (90, 40)) == [255, 0]


def test_where_shapes_meet_their_edges_cancel():
    def box(left, top, right, bottom):
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    edges = outer_edges([box(0, 0, 3, 1), box(0, 1, 1, 2)])
    corners = [0, 3, 3 + 1j, 1 + 1j, 1 + 2j, 2j]
    assert set(map(tuple, edges.tolist())) == set(zip(corners, [*corners[1:], 0], strict=True))


def test_a_camera_can_leave_out_the_light(shown):
    part = "object Map { Camera { viewport = Rect(0, 0, 0.3, 0.3); lit = false } }\n"
    game = shown(DARK + part + 'object A { Shape { size = vec2(8, 8); color = color("red") } }')
    assert game.colors((15, 15), (25, 25), (60, 60)) == [RED, WHITE, BLACK]


def test_a_flash_shows_in_the_dark(shown):
    game = shown(DARK + 'object A { position = vec2(50, 50); Sprite { image = "quarters.png" } }')
    game.scene.objects[0].get_component(Sprite).flash(1, Color(1, 0, 0, 1))
    assert game.colors((55, 55)) == [RED]


def test_the_colliders_of_a_body_that_carries_a_light_cast_none_of_its_shadows(shown):
    parts = "object Hit { Collider { } }\n" + lamp('falloff = 0; blocked_by = ["default"]', (0, 0))
    game = shown(
        DARK + f'object Hero {{ position = vec2(50, 50); Body {{ kind = "kinematic" }}\n{parts} }}'
    )
    assert grey(game, (90, 50)) == [255]
    game.scene.objects[0].get_component(Body).kind = "static"
    assert grey(game, (90, 50)) == [0]


def test_a_soft_light_beside_a_wall_is_even_on_its_own_side(shown):
    wall = "object Wall { position = vec2(75, 50); Collider { size = vec2(20, 60) } }"
    game = shown(DARK + lamp('falloff = 0; softness = 30; blocked_by = ["default"]') + wall)
    assert game.pixels()[30:70, 30:62].min() >= 250 and grey(game, (95, 50)) == [0]
