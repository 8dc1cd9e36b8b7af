import json

import pytest

from support.sheets import write_sheet
from wireplay_engine.files.assets import AssetError, Assets
from wireplay_engine.rendering.animator import Animator, AnimatorState
from wireplay_engine.rendering.bounds import local_bounds
from wireplay_engine.rendering.clips import Clip
from wireplay_engine.rendering.image_sheets import read_sheet
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.picture import Picture

TAGS = [("run", 0, 2), ("back", 1, 3, "reverse"), ("sway", 0, 3, "pingpong")]


@pytest.fixture
def scene(tmp_path):
    scene = Scene(headless=True, strict=True)
    scene.services[Assets].root = tmp_path
    write_sheet(tmp_path, durations=[100, 300, 200, 100], tags=TAGS)
    return scene


def animated(scene, image="hero.json", **fields):
    sprite = scene.create_object().add_component(Sprite, image=image)
    return sprite, sprite.game_object.add_component(Animator, **fields)


def frames(scene, sprite, count, seconds=0.1):
    return [scene.tick(seconds) or sprite.frame for _ in range(count)]


@pytest.mark.parametrize(
    ("fields", "shown"),
    [
        ({"clip": "run"}, [1, 1, 1, 2, 2, 0, 1, 1]),
        ({"clip": "run", "speed": 2.0}, [1, 2, 0, 1, 2, 0, 1, 2]),
        ({"clip": "run", "speed": -1.0}, [2, 2, 1, 1, 1, 0, 2, 2]),
        ({"clip": "run", "clip_fps": {"run": 10}}, [1, 2, 0, 1, 2, 0, 1, 2]),
        ({"clip": "run", "clips": {"run": [3, 0]}}, [0, 3, 0, 3, 0, 3, 0, 3]),
        ({"clip": "back", "loop": False}, [2, 2, 1, 1, 1, 1, 1, 1]),
        ({"clip": "sway", "clip_fps": {"sway": 10}}, [1, 2, 3, 2, 1, 0, 1, 2]),
    ],
)
def test_tags_are_clips_with_their_timings(scene, fields, shown):
    animated(scene, clip="sway")  # so that the clip does not come first in the arrays
    sprite, _ = animated(scene, **fields)
    assert frames(scene, sprite, 8) == shown


def test_a_timed_clip_ends_on_time_at_any_frame_rate(scene):
    ended = []
    _, animator = animated(scene, on_animation_finished=lambda: ended.append(scene.time.frame))
    for rate in (10, 60, 145):
        animator.play("run", loop=False)
        start = scene.time.frame
        for _ in range(rate):
            scene.tick(1 / rate)
        assert (ended.pop() - start, ended, animator.is_finished) == (round(0.6 * rate), [], True)


def test_texture_packer_has_names_and_animations_but_no_timings(scene, tmp_path):
    walk = {"walk": ["things 3.png", "things 1.png"]}
    image = write_sheet(tmp_path, "things", as_hash=False, animations=walk)
    sprite, animator = animated(scene, image, clip="walk", fps=5.0, clips={"own": [0]})
    assert (frames(scene, sprite, 4), animator.clip_names) == ([3, 1, 1, 3], ["own", "walk"])
    assert (sprite.frame_named("things 2"), local_bounds(sprite)) == (2, (-12, -8, 12, 8))
    with pytest.raises(GameError, match='no frame named "hat"'):
        sprite.frame_named("hat")
    assert animated(scene, write_sheet(tmp_path, "plain"))[1].clip_names == ["default"]


@pytest.mark.parametrize(
    ("fields", "seconds", "heard"),
    [
        ({}, 0.01, "ac"),
        ({}, 0.05, "acaca"),
        ({}, 0.4, "ac" * 17),
        ({"loop": False}, 0.05, "ac"),
        ({"loop": False}, 5.0, "ac"),
        ({"loop": False, "speed": -1.0}, 0.05, "ca"),
        ({"speed": -1.0}, 0.05, "cacac"),
        ({"speed": 0.0}, 0.05, ""),
    ],
)
def test_events_fire_once_for_each_pass(scene, fields, seconds, heard):
    names = []
    events = {"run": {0: "a", 2: "c"}}
    sprite, _ = animated(
        scene, clip="run", events=events, on_animation_event=names.append, **fields
    )
    frames(scene, sprite, 45 if seconds == 0.01 else 25, seconds)
    assert "".join(names) == heard


def test_an_event_outside_its_clip_is_named(scene):
    animated(scene, clip="run", events={"run": {3: "step"}})
    with pytest.raises(GameError, match='"step" is at 3, but the clip "run" has 3 frames'):
        scene.tick(0.1)


def test_a_checkpoint_continues_each_clip_with_its_events(scene):
    heard = []
    hooks = {"on_animation_event": heard.append, "on_animation_finished": heard.append}
    pairs = [animated(scene, clip=it, events={it: {1: it}}, **hooks) for it, *_ in TAGS]
    scene.tick(0.07)
    pairs[0][1].play("back", loop=False)  # it is not looked up until the next frame
    point, runs = scene.checkpoint(), []
    for _ in range(2):
        heard.clear()
        shown = [
            scene.tick(0.07) or [(it.frame, an.progress) for it, an in pairs] for _ in range(20)
        ]
        runs.append((shown, heard[:]))
        pairs[1][1].play("run")
        pairs[2][0].game_object.destroy()
        animated(scene, clip="run", clips={"run": [9]})
        scene.tick(0.1)
        scene.restore(point)
    assert runs[0] == runs[1] and {"back", "sway"} <= set(runs[0][1])
    with pytest.raises(ValueError, match="timings"):
        pairs[0][1]._restore(AnimatorState(Clip((1, 2), 0.0, (0, 5))))


@pytest.mark.parametrize(("margin", "bounds"), [(-5, (-12, -6, 12, 6)), (500, (0, 0, 0, 0))])
def test_an_impossible_margin_gives_the_bounds_of_what_is_drawn(scene, margin, bounds):
    sprite = scene.create_object().add_component(Sprite, image="hero.png", columns=2, margin=margin)
    assert local_bounds(sprite) == bounds


def test_bounds_read_a_sheet_once_until_it_changes(scene, tmp_path, monkeypatch):
    sprite, reads, loads = animated(scene)[0], [], json.loads
    monkeypatch.setattr(json, "loads", lambda text: reads.append(text) or loads(text))
    assert ({local_bounds(sprite) for _ in range(3)}, len(reads)) == ({(-12, -8, 12, 8)}, 1)
    file = tmp_path / "hero.json"
    file.write_text(file.read_text().replace('"w": 24', '"w": 240'))
    assert local_bounds(sprite) == (-120, -8, 120, 8)


def test_a_subclass_keeps_its_own_fields_of_the_new_names(scene):
    class Card(Sprite):
        margin: str = "wide"

    class Dancer(Animator):
        events: int = 3

    card = scene.create_object().add_component(Card, image="hero.png", spacing=2, columns=2)
    card.game_object.add_component(Dancer, clips={"a": [0, 1]}, clip="a")
    assert (frames(scene, card, 2), card.margin) == ([1, 0], "wide")
    assert local_bounds(card) == (-11.5, -6, 11.5, 6)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"x": 36', '"x": 46', 'the frame "hero 3.png" is outside its picture, which is 48 by 12'),
        ('"to": 2', '"to": 4', 'the tag "run" is from 0 to 4, but there are 4 frames'),
        ('"hero.png"', '"gone.png"', 'there is no file "gone.png"'),
        ('"hero.png"', '"../far.png"', "outside the project"),
        ('"frames"', '"rows"', "not an Aseprite or TexturePacker sheet ('frames' is missing)"),
        ('"frames"', '"textures": [{}, {}], "frames"', "several pictures"),
        ('"duration": 300', '"duration": -1', "a frame lasts"),
        ('"meta":', '"meta"', "Expecting ':'"),
    ],
)
def test_a_bad_sheet_is_named(scene, tmp_path, old, new, words):
    file = tmp_path / "hero.json"
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(AssetError) as caught:
        read_sheet(tmp_path, "hero.json")
    assert str(caught.value).startswith("hero.json:") and words in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_sheet_as_other_versions_save_it(scene, tmp_path, encoding):
    clean, file = read_sheet(tmp_path, "hero.json"), tmp_path / "hero.json"
    document = json.loads(file.read_text())
    document["meta"]["image"] = "C:\\Users\\Artist\\hero.png"
    file.write_text(json.dumps(document), encoding)
    assert read_sheet(tmp_path, "hero.json") == clean
    page = {"image": "hero.png", "frames": document.pop("frames")}
    file.write_text(json.dumps(document | {"textures": [page]}))
    assert read_sheet(tmp_path, "hero.json") == clean


def test_a_picture_has_the_size_of_its_own_frame(scene, tmp_path):
    sheet = json.loads((tmp_path / "hero.json").read_text())
    sheet["frames"]["hero 1.png"]["sourceSize"]["w"] = 40
    (tmp_path / "hero.json").write_text(json.dumps(sheet))
    picture, widths = scene.create_object().add_component(Picture, image="hero.json"), []
    for frame in (0, 1):
        picture.frame = frame
        widths.append(picture.screen_rect.right - picture.screen_rect.left)
    assert widths == [24, 40]
