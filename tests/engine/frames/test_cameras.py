# ruff: noqa: F811
import pytest

from support.frames import BLACK, BLUE, GREEN, RED, WHITE, renderer, shown  # noqa: F401
from wireplay import Camera, Input, Picture, Scene, Vec2, View
from wireplay_engine.rendering.view import Rect

FAR = 'object Far { position = vec2(500, 500); Sprite { image = "quarters.png"; layer = 3 } }\n'


def eye(fields, at=(500, 500)):
    return f"object Eye {{ position = vec2{at}; Camera {{ {fields} }} }}\n"


def test_cameras_share_the_screen_and_choose_layers(shown):
    left = eye("viewport = Rect(0, 0, 0.5, 1); zoom = 2")
    right = eye("viewport = Rect(0.5, 0, 1, 1)", (500, 520))
    game = shown(left + right + FAR + "object Here { position = vec2(5, 5); Shape { } }")
    places = (10, 35), (70, 25), (80, 25), (5, 5)
    assert game.colors(*places) == [RED, RED, GREEN, BLACK]
    first, second = (it.get_component(Camera) for it in game.scene.objects[:2])
    first.layers, second.hidden_layers = [2], [3]
    assert game.colors(*places) == [BLACK] * 4
    first.layers.append(3)
    assert game.colors(*places) == [RED, BLACK, BLACK, BLACK]


def test_a_small_part_lies_over_the_view_of_a_game_with_no_camera(shown):
    here = "object Here { position = vec2(50, 50); Shape { size = vec2(99, 99) } }"
    game = shown(eye("viewport = Rect(0.6, 0, 1, 0.4)") + FAR + here)
    assert game.colors((20, 20), (75, 15), (63, 3)) == [WHITE, RED, BLACK]
    game.scene.objects[0].get_component(Camera).transparent = True
    assert game.colors((75, 15), (63, 3)) == [RED, WHITE]


@pytest.mark.parametrize(
    "user",
    [
        'position = vec2(50, 50); Sprite { image = "camera:far" }',
        'Picture { image = "camera:far" }',
        pytest.param(
            'position = vec2(50, 50); Shape { size = vec2(40, 20) }; Effect { graph = "tv.graph" }',
            marks=pytest.mark.slow,
        ),
    ],
    ids=["sprite", "picture", "effect"],
)
def test_a_camera_draws_into_an_image(shown, user):
    television = (
        'prop show: image = "camera:far"\non pixel { pixel.color = sample(show, pixel.uv) }'
    )
    text = eye('image_name = "far"; image_size = vec2(40, 20)') + FAR + f"object Tv {{ {user} }}"
    game = shown(text, tv=television)
    places = (45, 45), (55, 45), (45, 55), (35, 45)
    assert game.colors(*places) == [RED, GREEN, BLUE, BLACK]
    assert game.scene.services[View].camera is None
    game.scene.objects[1].position = (490, 500)
    assert game.colors(*places) == [GREEN, BLACK, WHITE, RED]
    game.scene.objects[0].active, game.scene.objects[1].position = False, (0, 0)
    assert (game.colors(*places), game.errors) == ([GREEN, BLACK, WHITE, RED], [])


def test_an_image_that_no_camera_has_is_reported(shown):
    game = shown(eye('image_name = "map"') + 'object Tv { Sprite { image = "camera:mop" } }')
    game.pixels()
    (error,) = game.errors
    assert 'no Camera has the `image_name` "mop"' in error and "Tv" in error


def test_the_pointer_is_in_the_world_of_the_part_that_it_is_over():
    scene = Scene(headless=True)
    for x, part in ((1000, Rect(0, 0, 0.5, 1)), (-1000, Rect(0.5, 0, 1, 1))):
        scene.create_object(position=(x, 0)).add_component(Camera, viewport=part, zoom=2)
    view, controls = scene.services[View], scene.services[Input]
    for pointer, in_world in (((220, 300), (1010, 0)), ((600, 320), (-1000, 10))):
        controls.move_pointer(pointer)
        scene.tick(0.1)
        assert controls.pointer_world() == in_world
    assert view.world_to_screen(Vec2(-1000, 0)) == (600, 300)
    assert view.visible_rect == (-1100, -150, -900, 150)


def test_a_pictures_size_is_that_of_the_cameras_image_with_no_window():
    scene = Scene(headless=True)
    scene.create_object().add_component(Camera, image_name="map", image_size=Vec2(30, 12))
    left, top, right, bottom = (
        scene.create_object().add_component(Picture, image="camera:map").screen_rect
    )
    assert (right - left, bottom - top) == (30, 12)


def test_a_games_own_camera_keeps_fields_of_the_new_names():
    class Own(Camera):
        viewport: str = "wide"
        layers: int = 3

    scene = Scene()
    camera = scene.create_object(position=(7, 8)).add_component(Own)
    scene.tick(0.1)
    assert camera._is_plain() and scene.services[View].viewpoint.center == (7, 8)
    assert camera.layers == 3


def test_a_picture_follows_a_camera_that_comes_later_or_changes_its_size():
    scene = Scene(headless=True)
    picture = scene.create_object().add_component(Picture)

    def width():
        return picture.screen_rect.right - picture.screen_rect.left

    assert width() > 1
    picture.image = "camera:map"
    assert width() == 1
    camera = scene.create_object().add_component(Camera, image_name="map", image_size=Vec2(30, 9))
    assert width() == 30
    camera.image_size = Vec2(50, 9)
    assert width() == 50


@pytest.mark.slow
def test_a_cameras_effect_can_sample_the_image_of_the_frame_before(shown):
    trail = 'on pixel { pixel.color += sample("camera:far", pixel.uv) * 0.5 }'
    camera = 'Camera { image_name = "far"; image_size = vec2(100, 100); layers = [3] }'
    text = f'object Eye {{ position = vec2(500, 500); {camera}; Effect {{ graph = "t.graph" }} }}\n'
    text += FAR + 'object Tv { position = vec2(50, 50); Sprite { image = "camera:far" } }'
    game = shown(text, t=trail)
    game.pixels()
    game.scene.objects[1].position = (530, 500)
    assert game.colors((45, 45), (75, 45)) == [pytest.approx((128, 0, 0), abs=1), RED]
