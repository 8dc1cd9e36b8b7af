import pytest

from wireplay_engine.rendering.camera import Camera
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2


@pytest.fixture
def scene():
    return Scene(headless=True, strict=True)


def test_with_no_camera_the_world_is_the_screen(scene):
    view = scene.services[View]
    assert view.screen_to_world(Vec2(10, 20)) == (10, 20)
    assert view.visible_rect == (0, 0, 800, 600)


def test_zoom_applies_and_shake_does_not(scene):
    scene.create_object(position=(100, 100)).add_component(Camera, zoom=2.0)
    scene.services[View].shake(50, 1)
    scene.tick(0.1)
    view = scene.services[View]
    assert view.screen_to_world(Vec2(0, 0)) == (-100, -50)
    assert view.world_to_screen(Vec2(110, 100)) == (420, 300)
    assert view._shaken() != view.viewpoint
    scene.tick(1)
    assert view._shaken() == view.viewpoint


def test_following_is_the_same_at_any_frame_rate():
    def follow(frames):
        scene = Scene(strict=True)
        target = scene.create_object(position=(500, 0))
        eye = scene.create_object().add_component(Camera, target=target, offset=Vec2(0, -9))
        scene.tick(0.01)
        assert eye.game_object.position == (500, -9)
        target.position = Vec2(600, 0)
        for _ in range(frames):
            scene.tick(0.1 / frames)
        return eye.game_object.position.x

    assert 500 < follow(2) < 600
    assert follow(2) == pytest.approx(follow(20))


def test_bounds_hold_the_view_and_centre_a_small_world(scene):
    target = scene.create_object(position=(-999, 0))
    scene.create_object().add_component(Camera, target=target, bounds_max=Vec2(2000, 400))
    scene.tick(0.1)
    target.destroy()
    scene.tick(0.1)
    assert scene.services[View].visible_rect == (0, -100, 800, 500)


def test_the_camera_before_takes_over(scene):
    first, second = (scene.create_object().add_component(Camera) for _ in range(2))
    assert scene.services[View].camera is second
    second.game_object.destroy()
    assert scene.services[View].camera is first


def test_a_shake_needs_no_camera(scene):
    view = scene.services[View]
    view.shake(50, 1)
    view.shake(1, 0.01)
    scene.tick(0.1)
    assert 0 < (view._shaken().center - Vec2(400, 300)).length < 50 * 2**0.5


def test_in_the_editor_it_looks_at_its_target_and_stays_where_it_is():
    scene = Scene(mode="editor")
    target, eye = scene.create_object(position=(900, 50)), scene.create_object()
    eye.add_component(Camera, target=target, offset=Vec2(0, -10))
    scene.tick(0.1)
    assert (scene.services[View].viewpoint.center, eye.position) == ((900, 40), (0, 0))
