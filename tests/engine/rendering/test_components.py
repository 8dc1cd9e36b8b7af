import subprocess
import sys

import pytest
from PIL import Image

from wireplay_engine.files.assets import Assets
from wireplay_engine.rendering.animator import Animator
from wireplay_engine.rendering.batch import SpriteBatch
from wireplay_engine.rendering.bounds import local_bounds
from wireplay_engine.rendering.placement import drawn_transforms
from wireplay_engine.rendering.recording import record_frame
from wireplay_engine.rendering.shape import Shape
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.rendering.text import Text
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.errors import DestroyedError, GameError
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2

CLIPS = {"run": [4, 5, 6], "hit": [1, 2]}


@pytest.fixture
def scene():
    return Scene(strict=True)


def test_nothing_here_imports_raylib():
    modules = "animator, bounds, camera, particles, recording"
    code = f"import sys; from wireplay_engine.rendering import {modules}; print(*sys.modules)"
    assert b"raylib" not in subprocess.check_output([sys.executable, "-c", code])


@pytest.mark.parametrize("kind", [Sprite, Shape, Text])
def test_renderers_are_in_no_update_set(scene, kind):
    scene.create_object().add_component(kind)
    assert not any(len(each) for each in scene._sets)


def test_fields_survive_cloning_and_snapshots(scene):
    original = scene.create_object()
    sprite = original.add_component(Sprite, image="a.png")
    original.add_component(Shape, kind="polygon").points.append(Vec2(1, 2))
    snapshot, copy = scene.snapshot(), original.clone()
    copy.get_component(Shape).points.append(Vec2(3, 4))
    assert (copy.get_component(Sprite).image, copy.get_component(Shape).kind) == (
        "a.png",
        "polygon",
    )
    assert original.get_component(Shape).points == [(1, 2)]
    sprite.image = "b.png"
    scene.apply_snapshot(snapshot)
    assert sprite.image == "a.png"


def test_a_reused_row_starts_clean(scene):
    old = scene.create_object().add_component(Sprite, image="a.png")
    old.game_object.destroy()
    scene.tick(0)
    assert scene.create_object().add_component(Sprite).image == ""
    with pytest.raises(DestroyedError):
        old.image = "b.png"


def test_subclasses_have_their_own_defaults(scene):
    class Ball(Shape):
        kind = "circle"

    class SmallBall(Ball):
        radius = 2.0

    for kind in (Ball, SmallBall):
        ball = scene.create_object().add_component(kind)
        assert (ball.kind, ball._table.columns["kind_code"].cells[ball._row]) == ("circle", 1)


def test_a_wrong_choice_lists_the_right_ones(scene):
    with pytest.raises(ValueError, match="rect, circle, polygon"):
        scene.create_object().add_component(Shape, kind="square")


def test_drawn_transforms_follow_the_hierarchy(scene):
    child = scene.create_object(position=(1, 2), rotation=10, scale=(2, 1))
    root = scene.create_object(position=(50, 60), rotation=30, scale=(2, 3))
    child.parent = scene.create_object(parent=root, position=(5, 7), rotation=45)
    drawn = [values[child._row] for values in drawn_transforms(scene).values()]
    assert drawn == pytest.approx([*child.world_position, child.world_rotation, *child.world_scale])
    assert child.position == (1, 2)


def test_fixed_steps_are_blended_the_short_way_round(scene):
    class Mover(Component):
        def on_fixed_update(self, dt):
            self.game_object.position, self.game_object.rotation = Vec2(10, 0), 10

    mover = scene.create_object(rotation=350).add_component(Mover).game_object
    child = scene.create_object(parent=mover, position=(1, 0))
    scene.tick(1.5 / 60)
    world = drawn_transforms(scene)
    assert (world["x"][child._row], world["rotation"][child._row]) == pytest.approx((6, 360))


def test_screen_space_is_reset_for_each_component(scene):
    def draw(batch):
        batch.circle(Vec2(), 1)
        batch.screen_space = True
        batch.circle(Vec2(), 2)

    for _ in range(2):
        scene.create_object().add_component(Component, on_component_render=draw)
    scene.services[View].painters.append(draw)
    scene.tick(0)
    record_frame(scene, batch := SpriteBatch())
    assert [each.screen_space for each in batch.commands] == [False, True] * 3


def animated(scene, **properties):
    sprite = scene.create_object().add_component(Sprite)
    return sprite, sprite.game_object.add_component(Animator, clips=CLIPS, **properties)


def frames(scene, sprite, count):
    return [scene.tick(0.1) or sprite.frame for _ in range(count)]


def test_a_clip_loops_headless_and_stops_in_a_pause():
    scene = Scene(headless=True, strict=True)
    sprite, animator = animated(scene, clip="run")
    assert frames(scene, sprite, 4) == [5, 6, 4, 5]
    animator.play("run")
    assert frames(scene, sprite, 1) == [6]
    scene.paused = True
    assert frames(scene, sprite, 2) == [6, 6]
    sprite.game_object.run_when_paused = True
    assert frames(scene, sprite, 2) == [4, 5]


def test_a_clip_finishes_once(scene):
    ended = []
    sprite, animator = animated(scene, clip_fps={"hit": 5}, on_animation_finished=ended.append)
    animator.play("hit", loop=False)
    assert [sprite.frame, *frames(scene, sprite, 6)] == [1, 1, 2, 2, 2, 2, 2]
    assert (ended, animator.is_finished) == (["hit"], True)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("size", [0.07, 1, 3, 1000, 1e308, float("inf")])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("start", ["fields", "speed, play", "play, speed"])
def test_a_clip_finishes_once_at_any_speed(scene, size, sign, start):
    ended, speed = [], size * sign
    fields = {"clip": "run", "loop": False} if start == "fields" else {}
    sprite, animator = animated(scene, on_animation_finished=ended.append, **fields)
    if start == "speed, play":
        animator.speed = speed
    if not fields:
        animator.play("run", loop=False)
    animator.speed = speed
    assert not animator.is_finished
    shown = frames(scene, sprite, 60)
    assert shown == sorted(shown, reverse=sign < 0) and shown[-1] == (6 if sign > 0 else 4)
    assert size > 0.1 or set(shown) == {4, 5, 6}
    assert (ended, animator.is_finished) == (["run"], True)
    animator.play("run", loop=False)
    frames(scene, sprite, 60)
    assert ended == ["run"] * 2


def test_a_clip_that_turns_round_reports_each_end_once(scene):
    ended = []
    sprite, animator = animated(scene, clip="run", loop=False, on_animation_finished=ended.append)
    for animator.speed, count in ((1, 1), (-1, 2), (0, 2), (-1, 2), (1, 3)):
        animator.enabled = False
        animator.enabled = True
        frames(scene, sprite, 5)
        assert len(ended) == count


@pytest.mark.parametrize("change", [{"progress": 3 - 1e-9}, {"clip": "hit"}])
def test_a_clip_that_finds_itself_at_its_end_reports_it(scene, change):
    ended = []
    sprite, animator = animated(scene, clip="run", on_animation_finished=ended.append)
    frames(scene, sprite, 2)
    for name, value in (change | {"loop": False}).items():
        setattr(animator, name, value)
    frames(scene, sprite, 3)
    assert len(ended) == 1


def test_an_unknown_clip_is_named(scene):
    with pytest.raises(GameError, match='no clip "jump"; there are: run, hit'):
        animated(scene)[1].play("jump")


def test_bounds_cover_a_frame_of_a_sheet_and_a_shape(scene, tmp_path):
    Image.new("RGBA", (40, 10)).save(tmp_path / "sheet.png")
    scene.services[Assets].root = tmp_path
    thing = scene.create_object(position=(100, 100), rotation=90, scale=(2, 2))
    assert local_bounds(thing.add_component(Sprite)) is None
    sheet = thing.add_component(Sprite, image="sheet.png", columns=2)
    assert local_bounds(sheet) == pytest.approx((-10, -5, 10, 5))
    circle = thing.add_component(Shape, kind="circle", radius=8)
    assert local_bounds(circle) == pytest.approx((-8, -8, 8, 8))
