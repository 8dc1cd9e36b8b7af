import pytest
from PIL import Image

from wireplay_engine.files.assets import Assets
from wireplay_engine.rendering.batch import SpriteBatch, TextDraw
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.bar import Bar
from wireplay_engine.ui.button import Button
from wireplay_engine.ui.label import Label
from wireplay_engine.ui.layout import Column, Row
from wireplay_engine.ui.panel import Panel
from wireplay_engine.ui.picture import Picture
from wireplay_engine.world.values import Color, Vec2


@pytest.fixture
def scene():
    return Scene(strict=True)


def add(where, kind, **fields):
    scene, parent = (where, None) if isinstance(where, Scene) else (where.scene, where.game_object)
    return scene.create_object(kind.__name__, parent).add_component(kind, **fields)


def drawn(scene):
    batch = SpriteBatch()
    for painter in scene.services[View].painters:
        painter(batch)
    assert all(command.screen_space for command in batch.commands)
    return [command.draw for command in batch.commands]


@pytest.mark.parametrize(
    ("anchor", "corner"),
    [
        ("top_left", (16, 16)),
        ("top", (350, 16)),
        ("top_right", (684, 16)),
        ("left", (16, 275)),
        ("center", (350, 275)),
        ("right", (684, 275)),
        ("bottom_left", (16, 534)),
        ("bottom", (350, 534)),
        ("bottom_right", (684, 534)),
    ],
)
def test_anchors_and_offsets(scene, anchor, corner):
    bar = add(scene, Bar, anchor=anchor, size=Vec2(100, 50), offset=Vec2(1, 2))
    bar.game_object.position = Vec2(10, 20)
    assert bar.screen_rect[:2] == (corner[0] + 11, corner[1] + 22)


def test_fill_covers_the_screen_or_the_inside_of_a_panel(scene):
    panel = add(scene, Panel, anchor="fill", padding=10)
    assert panel.screen_rect == (0, 0, 800, 600)
    assert add(panel, Bar, anchor="fill").screen_rect == (10, 10, 790, 590)


@pytest.mark.parametrize("order", [(Panel, Column), (Column, Panel)])
def test_a_panel_with_a_column_fits_what_shows(scene, order):
    menu = scene.create_object()
    widgets = {kind: menu.add_component(kind) for kind in order}
    bars = [add(widgets[Panel], Bar, size=Vec2(width, 20)) for width in (100, 300, 50)]
    bars[1].game_object.active = False
    assert widgets[Panel].screen_rect == (326, 250, 474, 350)
    assert [bar.screen_rect for bar in bars] == [
        (350, 274, 450, 294),
        (0, 0, 0, 0),
        (375, 306, 425, 326),
    ]


def test_a_row_spreads_and_aligns(scene):
    row = add(scene, Row, size=Vec2(400, 100), padding=10, justify="spread", align="end")
    bars = [add(row, Bar, size=Vec2(50, 20)) for _ in range(3)]
    assert [bar.screen_rect[:2] for bar in bars] == [(210, 320), (375, 320), (540, 320)]


def test_buttons_in_a_column_are_equally_wide(scene):
    column = add(scene, Column)
    short, long = (add(column, Button, text=text) for text in ("Go", "Back to the title"))
    assert short.screen_rect[::2] == long.screen_rect[::2]


def test_text_wraps_to_its_panel_and_keeps_its_lines_when_scaled(scene):
    panel = add(scene, Panel, size=Vec2(200, 0))
    label = add(panel, Label, text="some words " * 5)
    left, top, right, bottom = label.screen_rect
    assert right - left <= 152 and panel.screen_rect[1::2] == pytest.approx((top - 24, bottom + 24))
    before = drawn(scene)[-1]
    panel.game_object.scale = Vec2(0.5, 0.5)
    after = drawn(scene)[-1]
    assert (after.wrap_width, after.size, after.scale) == (before.wrap_width, before.size, 0.5)
    assert panel.screen_rect[::2] == (350, 450)


def test_opacity_multiplies_down_the_tree(scene):
    add(add(scene, Panel, opacity=0.5), Label, text="Hi", color=Color(1, 1, 1, 0.5))
    assert drawn(scene)[-1].color.a == 0.25


@pytest.mark.parametrize(("value", "maximum", "width"), [(1, 4, 25), (9, 4, 100)])
def test_a_bar_fills_in_proportion(scene, value, maximum, width):
    add(scene, Bar, value=value, maximum=maximum, size=Vec2(104, 20))
    filled = drawn(scene)[-1]
    assert (filled.size.x, filled.position.x) == (width, 350 + width / 2)


def test_it_draws_in_the_editor_and_forgets_what_is_destroyed():
    scene = Scene(mode="editor", strict=True)
    label = add(scene, Label, text="Hi")
    copy = label.game_object.clone()
    label.game_object.destroy_immediate()
    assert [draw.text for draw in drawn(scene)] == ["Hi"]
    copy.active = False
    assert drawn(scene) == []


def test_one_bad_widget_is_named_and_spares_the_others():
    scene = Scene()
    add(scene, Bar, anchor="middle")
    add(scene, Label, text="Fine")
    assert isinstance(drawn(scene)[-1], TextDraw)
    assert scene.errors[0].object_name == "Bar" and 'not "middle"' in scene.errors[0].message


def test_deep_nesting_needs_no_recursion(scene):
    widget = add(scene, Column)
    for _ in range(1100):
        widget = add(widget, Column)
    assert add(widget, Bar).screen_center == (400, 300)


def test_a_picture_keeps_its_shape_and_names_a_missing_file(tmp_path):
    scene = Scene(headless=True)
    scene.services[Assets].root = tmp_path
    Image.new("RGB", (80, 10)).save(tmp_path / "sheet.png")
    picture = add(scene, Picture, image="sheet.png", columns=4)
    assert picture.screen_rect == (390, 295, 410, 305)
    picture.size = Vec2(0, 40)
    assert picture.screen_rect == (360, 280, 440, 320)
    picture.image = "gone.png"
    assert drawn(scene) == drawn(scene) != []
    (error,) = scene.errors
    assert '"gone.png"' in error.message and (error.object_name, error.count) == ("Picture", 1)
