import random

import numpy as np
import pytest
from PIL import Image

from support.display import virtual_display
from support.fonts import bitmap_font, noto, pixel_font, squares
from support.projects import write_files
from support.sheets import drawn_frames, write_sheet
from wireplay_engine.files.assets import Assets
from wireplay_engine.platform.renderer import Renderer, RenderTarget
from wireplay_engine.platform.window import Window
from wireplay_engine.rendering.batch import FLIP_DIAGONAL, FLIP_X
from wireplay_engine.rendering.camera import Camera
from wireplay_engine.rendering.particles import Particles
from wireplay_engine.rendering.shape import Shape
from wireplay_engine.rendering.sprite import Sprite
from wireplay_engine.rendering.text import Text
from wireplay_engine.rendering.view import View, Viewpoint
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.scene import Scene
from wireplay_engine.ui.layout import Column
from wireplay_engine.ui.picture import Picture
from wireplay_engine.ui.scroll import Scroll
from wireplay_engine.ui.toggle import Toggle
from wireplay_engine.world.values import Color, Vec2

RED, GREEN, BLUE, WHITE, BLACK = map(Color.parse, ("red", "green", "blue", "white", "black"))
MIDDLE = Vec2(50, 50)


@pytest.fixture(scope="module")
def renderer():
    with virtual_display(), Window(limit_fps=False), Renderer() as renderer:
        yield renderer


class Stage:
    """A 100 by 100 scene on black. quarters.png is red, green over blue, white."""

    def __init__(self, renderer, folder, mode="game"):
        self.renderer, self.scene = renderer, Scene(mode=mode)
        self.view = self.scene.services[View]
        self.view.size, self.view.background, self.view.pixel_art = Vec2(100, 100), BLACK, True
        self.scene.services[Assets].root = folder
        Image.new("RGB", (20, 20), "white").save(folder / "white.png")
        quarters = np.uint8([[RED, GREEN], [BLUE, WHITE]]) * 255
        Image.fromarray(quarters.repeat(10, 0).repeat(10, 1)).save(folder / "quarters.png")

    def add(self, component, at=MIDDLE, **properties):
        thing = self.scene.create_object("Thing", position=at)
        return thing.add_component(component, **properties)

    def pixels(self, size=(100, 100), **options):
        target = RenderTarget(*size)
        self.renderer.draw(self.scene, target, **options)
        pixels = target.pixels()
        target.close()
        return pixels

    def color(self, x=50, y=50, **options):
        return Color(*(self.pixels(**options)[y, x] / 255).round(1).tolist())


@pytest.fixture
def stage(renderer, tmp_path):
    return Stage(renderer, tmp_path)


def _add_drawable(stage, kind, color):
    if kind == "batch":
        stage.add(Component, on_component_render=lambda batch: batch.circle(MIDDLE, 9, color))
    elif kind is Particles:
        stage.add(kind, start_burst=1, start_color=color, start_size=30.0, speed=0.0)
    else:
        extra = {Sprite: {"image": "white.png"}, Shape: {}, Text: {"text": "I", "size": 90.0}}
        stage.add(kind, color=color, **extra[kind])


KINDS = [Sprite, Shape, Text, Particles, "batch"]


@pytest.mark.parametrize("first", KINDS)
@pytest.mark.parametrize("second", KINDS)
def test_later_things_cover_earlier_ones_of_any_kind(stage, first, second):
    _add_drawable(stage, first, RED)
    stage.scene.tick(0)
    assert stage.color() == RED
    _add_drawable(stage, second, GREEN)
    stage.scene.tick(0)
    assert stage.color() == GREEN


def test_layer_comes_before_y_and_y_before_age(stage):
    stage.add(Camera, at=(0, 0))
    low = stage.add(Sprite, at=(0, -1), image="white.png", color=RED, y_sort=True)
    high = stage.add(Shape, at=(0, -3), color=GREEN, y_sort=True)
    stage.add(Shape, at=(0, 5), color=BLUE)
    assert stage.color() == RED
    high.game_object.position = Vec2(0, 2)
    assert stage.color() == GREEN
    low.layer = 1
    assert stage.color() == RED
    low.layer = high.layer = -1
    assert stage.color() == BLUE


def test_a_reused_row_is_drawn_as_new(stage):
    old = stage.add(Sprite, image="white.png")
    stage.add(Sprite, image="white.png", color=RED)
    assert stage.color() == RED
    old.game_object.destroy()
    stage.scene.tick(0)
    new = stage.add(Sprite, image="white.png")
    assert stage.color() == WHITE
    new.enabled = False
    assert stage.color() == RED


def test_direct_writes_to_columns_show(stage):
    sprite = stage.add(Sprite, image="white.png")
    assert stage.color() == WHITE
    sprite._table.columns["color.r"].cells[sprite._row] = 0.0
    assert (stage.color(), stage.color(75, 50)) == (Color(0, 1, 1), BLACK)
    sprite.game_object.scale = Vec2(3, 1)
    assert stage.color(75, 50) == Color(0, 1, 1)


def test_blending(stage):
    stage.add(Shape, color=RED)
    top = stage.add(Sprite, image="white.png", color=Color(0, 1, 0, 0.4))
    assert stage.color() == Color(0.6, 0.4, 0)
    top.additive = True
    assert stage.color() == Color(1, 0.4, 0)


def test_sheets_flips_and_rotation(stage):
    sprite = stage.add(Sprite, image="quarters.png")
    assert stage.color(45, 45) == RED
    sprite.flip_x = True
    assert stage.color(45, 45) == GREEN
    sprite.flip_x, sprite.game_object.rotation = False, 90
    assert stage.color(45, 45) == BLUE
    sprite.columns, sprite.rows, sprite.frame, sprite.size = 2, 2, 1, Vec2(100, 100)
    stage.view.pixel_art = False
    assert (stage.pixels() == (0, 255, 0)).all()


def test_a_flash_fades(stage):
    stage.add(Sprite, image="white.png", color=BLUE).flash(0.2, RED)
    assert stage.color() == RED
    stage.scene.tick(0.3)
    assert stage.color() == BLUE


def test_tiles_turn_as_in_tiled_and_leave_no_seams(stage):
    targets = [(x, y, 20, 20) for x in range(-20, 120, 20) for y in range(-20, 120, 20)]
    sources, flips = [(0, 0, 20, 20)] * len(targets), [FLIP_DIAGONAL | FLIP_X] * len(targets)
    stage.view.painters.append(lambda batch: batch._quads("quarters.png", targets, sources, flips))
    assert (stage.color(5, 5), stage.color(15, 5)) == (BLUE, RED)
    stage.add(Camera, at=(50.37, 49.11), zoom=1.13)
    assert stage.pixels((333, 333)).sum(axis=2).min() > 250


def test_the_camera_moves_the_world_and_not_the_screen(stage):
    def badge(batch):
        batch.screen_space = True
        batch.circle(Vec2(90, 50), 4, BLUE, layer=-5)

    stage.view.painters.append(badge)
    stage.add(Shape, at=(520, 0), size=Vec2(10, 10), color=RED, layer=5)
    stage.add(Sprite, at=(10, 10), image="white.png", parallax=0.0)
    camera = stage.add(Camera, at=(500, 0))
    assert (stage.color(70, 50), stage.color(10, 10)) == (RED, WHITE)
    camera.zoom = 2.0
    assert [stage.color(x, 50) for x in (70, 82, 90)] == [BLACK, RED, BLUE]


def test_letterboxing(stage):
    stage.add(Shape, size=Vec2(999, 999))
    lit = stage.pixels((400, 200)).any(axis=2)
    assert lit[:, 100:300].all()
    assert lit.sum() == 200 * 200


def test_an_editor_viewpoint_and_two_scenes(stage, renderer, tmp_path):
    edited = Stage(renderer, tmp_path, mode="editor")
    edited.add(Shape, at=(900, 0), color=GREEN)
    stage.add(Shape, color=RED)
    for _ in range(2):
        assert edited.color(150, 20, size=(300, 40), viewpoint=Viewpoint(Vec2(900, 0))) == GREEN
        assert stage.color() == RED


def test_shapes_are_smooth_and_polygons_may_be_concave(stage):
    shape = stage.add(Shape, kind="circle", radius=30.0)
    coverage = stage.pixels()[..., 0] / 255
    assert coverage.sum() == pytest.approx(np.pi * 900, rel=0.005)
    assert ((coverage > 0.1) & (coverage < 0.9)).sum() > 80
    shape.kind, shape.points = "polygon", [(-40, -40), (0, 20), (40, -40), (0, 40)]
    assert (stage.color(50, 50), stage.color(50, 80)) == (BLACK, WHITE)
    shape.points[1] = (0, -20)
    assert stage.color(50, 50) == WHITE


def test_text_is_sharp_and_as_wide_as_measured_at_any_scale(stage):
    text = stage.add(Text, text="HHH", size=40.0)
    for side in (100, 300, 1200):
        row = stage.pixels((side, side))[side * 42 // 100, :, 0]
        width = np.ptp(np.flatnonzero(row)) * 100 / side
        assert 0.85 < width / text._layout().extent(40).x < 1
        assert ((row > 30) & (row < 225)).sum() <= 20  # of twelve edges


@pytest.mark.parametrize("font", ["a.ttf", "clear.fnt", "opaque.fnt"])
def test_a_pixel_font_is_crisp_wherever_it_stands(stage, tmp_path, font):
    files = bitmap_font("clear") | bitmap_font("opaque", is_opaque=True)
    write_files(tmp_path, files | {"a.ttf": pixel_font(1100)})
    stage.add(Text, at=(50.4, 49.9), text="SOI", size=8.0, font=font)
    pixels = stage.pixels((300, 300))[..., 0]
    rows, columns = np.nonzero(pixels)
    drawn = pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    expected = np.hstack([np.pad(squares(it), [(0, 0), (0, 1)]) for it in "SOI"])[:, :-2]
    assert np.abs(drawn - expected.repeat(3, 0).repeat(3, 1) * 255).max() < 16


def colors_in(pixels):
    return {Color(*it) for it in (np.unique(pixels.reshape(-1, 3), axis=0) / 255).tolist()}


def test_markup_and_colored_glyphs_keep_their_colors(stage, tmp_path):
    write_files(tmp_path, {"a.ttf": pixel_font(), "b.ttf": pixel_font(is_colored=True)})
    text = stage.add(Text, text="O[color=blue]S", size=32.0, font="a.ttf", markup=True, color=GREEN)
    assert colors_in(stage.pixels()) == {BLACK, GREEN, BLUE}
    text.text, text.font, text.outline, text.outline_color = "♥", "b.ttf", 4.0, WHITE
    assert colors_in(stage.pixels()) == {BLACK, RED, WHITE}
    text.text, text.outline = "[image=quarters.png frame=2 columns=2 rows=2]", 0.0
    assert colors_in(stage.pixels()) == {BLACK, BLUE}


def test_emoji_are_in_color(stage, tmp_path):
    stage.add(Text, text="🟩", size=40.0, font=noto(tmp_path, "emoji"), color=RED)
    red, green, blue, _ = stage.color()
    assert green > red > blue


def test_a_typewriter_shows_letters_in_their_final_places(stage):
    text = stage.add(Text, text="HH [image=white.png]", size=30.0, markup=True)
    whole, widths = stage.pixels(), []
    for text.visible_characters in range(5):
        shown = stage.pixels()
        widths.append(np.flatnonzero(shown.any(axis=(0, 2))).max(initial=0))
        assert (shown[:, : widths[-1]] == whole[:, : widths[-1]]).all()
    assert 0 == widths[0] < widths[1] < widths[2] == widths[3] < widths[4]


def test_kept_texts_are_drawn_like_fresh_ones(stage):
    chance = random.Random(0)
    values = {"text": ["a", "bb", 7], "size": [9.0, 30.0], "color": [RED, BLUE], "layer": [0, 1]}
    values |= {"enabled": [False, True], "y_sort": [False, True], "align": ["left", "right"]}
    texts = [stage.add(Text, at=(n * 5, n * 4), text="W") for n in range(18)]
    for _ in range(40):
        text, name = chance.choice(texts), chance.choice([*values, "position", "scale", "new"])
        if name == "new":
            texts[texts.index(text)] = stage.add(Text, text="N")
            text.game_object.destroy_immediate()
            stage.scene.tick(0)
        elif name in values:
            setattr(text, name, chance.choice(values[name]))
        else:
            setattr(text.game_object, name, Vec2(1, 1) * chance.choice([2, 3, 40]) / 2)
        kept = stage.pixels()
        stage.renderer.forget("nothing.png")
        assert (kept == stage.pixels()).all()


def test_a_scroll_clips_every_kind_of_drawing_beside_other_polygons(stage):
    stage.add(Shape, kind="polygon", points=[Vec2(0, 0), Vec2(1, 0), Vec2(0, 1)], color=BLACK)
    holder = stage.add(Column, at=(0, 0), gap=0.0)
    for kind, fields in (
        (Picture, {"image": "quarters.png", "size": Vec2(80, 80)}),
        (Toggle, {"text": "WWW", "checked": True, "text_size": 40.0}),
    ):
        stage.scene.create_object("Row", holder.game_object).add_component(kind, **fields)
    holder.anchor, holder.margin, holder.align = "top_left", 0.0, "start"
    stage.view.size = Vec2(200, 200)
    whole = stage.pixels((200, 200))
    holder.game_object.add_component(Scroll, size=Vec2(60, 60), padding=0.0, thickness=0.0)
    scroll = holder.game_object.get_component(Scroll)
    scroll.direction = "both"
    for scroll.scrolled in (Vec2(10, 5), Vec2(20, 50)):
        (x, y), pixels = map(int, scroll.scrolled), stage.pixels((200, 200)).astype(int)
        assert np.abs(pixels[70:130, 70:130] - whole[y : y + 60, x : x + 60]).max() <= 2
        pixels[70:130, 70:130] = 0
        assert not pixels.any()


def test_a_full_glyph_texture_is_replaced(stage):
    alphabet = "".join(map(chr, range(0x410, 0x450)))
    stage.add(Text, at=(0, 9999), text=alphabet, size=500.0, layer=-1)
    stage.add(Text, text="l", size=95.0)
    assert stage.color() == WHITE


def test_interleaved_images_and_kinds_take_one_draw_call(stage):
    for n in range(1500):
        stage.add(Sprite, image=("white.png", "quarters.png")[n % 2])
        stage.add(Shape, color=RED)
    assert (stage.color(), stage.renderer.draw_calls) == (RED, 1)


def test_images_on_different_pages_keep_their_order(stage, tmp_path):
    Image.new("RGB", (5000, 8), "blue").save(tmp_path / "wide.png")
    stage.add(Sprite, image="white.png")
    stage.add(Sprite, image="wide.png")
    stage.add(Sprite, at=(70, 50), image="white.png", color=RED)
    assert [stage.color(*at) for at in ((50, 42), (50, 50), (70, 50))] == [WHITE, BLUE, RED]


@pytest.mark.parametrize("keep", [None, 0, 40])
def test_a_bad_image_is_reported_once_and_can_be_mended(stage, tmp_path, keep):
    if keep is not None:
        (tmp_path / "bad.png").write_bytes((tmp_path / "white.png").read_bytes()[:keep])
    stage.add(Sprite, image="bad.png")
    assert stage.color() == stage.color() == Color(1, 0, 1)
    (error,) = stage.scene.errors
    assert ('"bad.png"' in error.message, error.object_name, error.count) == (True, "Thing", 1)
    for name, color in (("red", RED), ("blue", BLUE)):
        Image.new("RGB", (8, 8), name).save(tmp_path / "bad.png")
        stage.renderer.forget("bad.png")
        assert stage.color() == color


def test_an_image_that_is_spoilt_while_shown_keeps_its_last_good_version(stage, tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "art.png")
    stage.add(Sprite, image="art.png")
    assert stage.color() == RED
    (tmp_path / "art.png").write_bytes(b"")
    stage.renderer.forget("art.png")
    assert stage.color() == RED and '"art.png"' in stage.scene.errors[0].message
    Image.new("RGB", (8, 8), "blue").save(tmp_path / "art.png")
    stage.renderer.forget("art.png")
    assert stage.color() == BLUE


def test_bad_drawings_spoil_nothing_else(stage):
    def draw(batch):
        batch.circle(MIDDLE, 5, "red")
        batch.circle(Vec2(float("nan"), 0), float("inf"))
        batch.text("x", MIDDLE, float("nan"))
        batch.circle(MIDDLE, 5, GREEN)

    stage.add(Component, on_component_render=draw)
    stage.add(Shape, kind="polygon", points=[1, 2, 3])
    stage.scene.tick(0)
    assert stage.color() == GREEN
    assert [each.object_name for each in stage.scene.errors] == ["Thing", "Thing"]


def _draw_frame(stage, way, **fields):
    """At 50, 50 and its own size."""
    if way == "sprite":
        return stage.add(Sprite, origin=Vec2(0, 0), **fields)
    draw = {"position": MIDDLE, "origin": Vec2(0, 0)} | fields
    painter = stage.add(Component, on_component_render=lambda batch: batch.sprite(**draw))
    stage.scene.tick(0)
    return painter


@pytest.mark.parametrize("way", ["sprite", "batch"])
def test_trimmed_and_turned_frames_show_as_they_were_drawn(stage, tmp_path, way):
    image = write_sheet(tmp_path)
    stage.add(Sprite, at=Vec2(10, 10), image="quarters.png")
    for index, frame in enumerate(drawn_frames()):
        drawn = _draw_frame(stage, way, image=image, frame=index, flip_x=index > 1)
        pixels = stage.pixels()
        seen = pixels[50:66, 49:25:-1] if index > 1 else pixels[50:66, 50:74]
        assert (seen == np.asarray(frame)[..., :3]).all()
        assert pixels[5, 5].tolist() == [255, 0, 0]
        drawn.destroy()


@pytest.mark.parametrize("way", ["sprite", "batch"])
def test_a_sheet_with_margin_and_spacing(stage, tmp_path, way):
    sheet = Image.new("RGB", (2 * 3 + 2 * 10 + 2, 2 * 3 + 2 * 6 + 2), "red")
    sheet.paste("blue", (15, 11, 25, 17))
    sheet.save(tmp_path / "gaps.bmp")
    _draw_frame(stage, way, image="gaps.bmp", columns=2, rows=2, frame=3, margin=3, spacing=2)
    pixels = stage.pixels()
    assert (pixels[50:56, 50:60] == (0, 0, 255)).all() and pixels.sum() == 60 * 255


@pytest.mark.parametrize("pixel_art", [False, True])
def test_shrunken_art_is_averaged_and_its_neighbours_stay_out(stage, tmp_path, pixel_art):
    sheet = np.zeros((301, 903, 3), np.uint8)
    sheet[..., 0] = 255
    sheet[:, 301:602] = 0
    sheet[:, 301:602, 1] = np.random.default_rng(0).integers(0, 2, (301, 301)) * 255
    Image.fromarray(sheet).save(tmp_path / "noise.png")
    stage.view.pixel_art = pixel_art
    sprite = stage.add(Sprite, image="noise.png", columns=3, frame=1)
    assert stage.pixels()[..., 1].std() > 60
    sprite.size = Vec2(14, 14)
    seen = stage.pixels()[43:57, 43:57].astype(int)
    assert seen[..., 0].max() == 0 and abs(seen[..., 1] - 128).max() < 30


def test_mipmaps_are_made_only_for_art_that_is_shrunk(renderer, tmp_path):
    with Renderer() as own:
        stage = Stage(own, tmp_path)
        stage.add(Sprite, image="quarters.png").game_object.rotation = 45
        stage.pixels()
        assert not own._painter.atlas.pages[0].has_mipmaps
        stage.pixels((50, 50))
        assert own._painter.atlas.pages[0].has_mipmaps
