# ruff: noqa: F811
import numpy as np
import pytest

from support.frames import BLACK, BLUE, GREEN, RED, WHITE, renderer, shown  # noqa: F401
from support.sheets import write_sheet
from support.tiled import write_map
from wireplay import Effect, Sprite, Vec2
from wireplay.project.files import ProjectFiles
from wireplay.project.project import assets_of
from wireplay.reloading.reloader import Reloader
from wireplay.reloading.swapping import swap_in
from wireplay.templates.effects import library_effects
from wireplay_engine.rendering.view import Viewpoint

PAINT = 'prop ink = color("red")\non pixel { pixel.color = ink.with_alpha(pixel.color.a) }'
SAME = "on pixel { pixel.margin = 3 }"
UV = "on pixel { pixel.color = color(pixel.uv.x, pixel.uv.y, 0) }"
RIM = """on pixel {
    pixel.margin = 4
    if pixel.color.a == 0 and sample(pixel.uv - vec2(4, 0) * pixel.size).a > 0 {
        pixel.color = color(0, 1, 0)
    }
}"""
SWAP = (
    "on pixel { pixel.color = color(pixel.color.g, pixel.color.b, pixel.color.r, pixel.color.a) }"
)
SQUARE = 'Sprite { image = "quarters.png" }'
DRAWINGS = {
    "sprite": SQUARE,
    "shape": 'Shape { kind = "circle"; glow = 5; outline = 2; outline_color = color("blue") }',
    "polygon": 'Shape { kind = "polygon"; points = [vec2(-9, -9), vec2(15, 0), vec2(0, 12)] }',
    "text": 'Text { text = "Ab"; outline = 1; size = 30 }',
    "particles": "Particles { start_burst = 5; start_size = 20; speed = 60 }",
    "widget": 'Button { text = "Go" }',
    "picture": 'Picture { image = "quarters.png" }',
    "by hand": 'Script { graph = "hand.graph" }',
    "map": 'TileMap { file = "maps/level.tmx" }',
}
HAND = 'on render { draw.circle(vec2(40, 40), 9); draw.sprite("quarters.png", vec2(60, 60)) }'


def thing(*parts, at=(50, 50)):
    return f"object Thing {{ position = vec2{at}\n" + "\n".join(parts) + "\n}\n"


def effect(name, more=""):
    return f'Effect {{ graph = "{name}.graph"; {more} }}'


def test_each_object_has_its_own_props_and_they_draw_together(shown):
    inks = {20: "red", 50: "#0f0", 80: "#00f"}
    things = [
        thing(SQUARE, effect("paint", f'ink = color("{it}")'), at=(x, 50)) for x, it in inks.items()
    ]
    game = shown("".join(things), paint=PAINT)
    places = [(x, 50) for x in inks]
    assert (game.colors(*places), game.renderer.draw_calls) == ([RED, GREEN, BLUE], 1)
    first, second, third = game.scene.objects
    assets_of(game.scene).project.graph("paint.graph").instance_on(first).ink = (0, 0, 1, 1)
    second.get_component(Effect).enabled = False
    point = game.scene.checkpoint()
    third.destroy()
    game.scene.tick(0.1)
    assert game.colors(*places) == [BLUE, WHITE, BLACK]
    game.scene.restore(point)
    assert (game.colors(*places), game.errors) == ([BLUE, WHITE, BLUE], [])


@pytest.mark.parametrize(
    "kind", [pytest.param(it, marks=[pytest.mark.slow] * (it != "text")) for it in DRAWINGS]
)
def test_it_applies_to_all_that_an_object_draws(shown, tmp_path, kind):
    level = write_map(tmp_path, ["#/", "##"])
    parts = DRAWINGS[kind].replace("maps/level.tmx", str(level)), effect("same"), effect("paint")
    place = (0, 0) if kind in ("widget", "picture") else (50, 50)
    game = shown(thing(*parts, at=place), same=SAME, paint=PAINT, hand=HAND)
    owner = game.scene.objects[0]
    owner.rotation = 30 * (kind in ("text", "shape", "polygon"))
    same, paint = owner.get_components(Effect)
    pictures = []
    for same.enabled, paint.enabled in ((False, False), (True, False), (False, True)):
        pictures.append(game.pixels((150, 150)))
    plain, unchanged, painted = pictures
    assert plain.any() and abs(unchanged - plain).max() <= 2
    assert painted[..., 0].max() > 200 and not painted[..., 1:].any()
    assert (painted[..., 0] + 2 >= plain.max(axis=2)).all() and game.errors == []


@pytest.mark.slow
@pytest.mark.parametrize("frame", range(2))
def test_uv_runs_across_the_whole_frame_of_a_trimmed_or_turned_picture(shown, tmp_path, frame):
    sprite = f'Sprite {{ image = "{write_sheet(tmp_path)}"; frame = {frame} }}'
    game = shown(thing(sprite, effect("uv"), effect("same")), uv=UV, same=SAME)
    game.scene.objects[0].get_components(Effect)[1].enabled = False
    pixels = game.pixels()
    expected = np.stack(np.meshgrid((np.arange(24) + 0.5) / 24, (np.arange(16) + 0.5) / 16), axis=2)
    assert abs(pixels[42:58, 38:62, :2] - expected * 255).max() <= 1
    for each in game.scene.objects[0].get_components(Effect):
        each.enabled = not each.enabled
    through = game.pixels()
    each.enabled = False
    assert (through == game.pixels()).all()


@pytest.mark.slow
def test_a_maps_frame_is_the_whole_map_wherever_the_camera_is(shown, tmp_path):
    level = write_map(tmp_path, ["#" * 40] * 10)
    camera = "object Eye { position = vec2(480, 80); Camera { } }"
    game = shown(thing(f'TileMap {{ file = "{level}" }}', effect("uv"), at=(0, 0)) + camera, uv=UV)
    assert game.colors((50, 50)) == [pytest.approx((191, 128, 0), abs=1)]


@pytest.mark.slow
def test_a_margin_gives_room_and_effects_chain_in_order(shown):
    first = thing(SQUARE, effect("rim"), effect("swap"), at=(20, 50))
    second = thing(SQUARE, effect("swap"), effect("rim"), at=(70, 50))
    game = shown(first + second, rim=RIM, swap=SWAP)
    assert game.colors((32, 50), (35, 50), (82, 50), (65, 45)) == [RED, BLACK, GREEN, BLUE]


@pytest.mark.slow
def test_the_pixel_knows_its_place_in_the_world_and_on_the_screen(shown):
    where = "on pixel { let w = pixel.world_position / 255; let s = pixel.screen_position / 255\n"
    where += "pixel.color = color(w.x, w.y, s.x) }"
    camera = "object Eye { position = vec2(100, 60); rotation = 90; Camera { zoom = 0.5 } }"
    game = shown(thing("Shape { size = vec2(900, 900) }", effect("where")) + camera, where=where)
    assert game.colors((60, 30)) == [pytest.approx((139, 81, 60.5), abs=0.6)]


def test_a_cameras_effects_chain_over_its_view_and_others_over_the_whole_screen(shown):
    widget = 'object Hud { Picture { image = "quarters.png"; anchor = "top_left"; margin = 0 } }'
    game = shown(thing(SQUARE, "Camera { }", effect("swap"), effect("swap")) + widget, swap=SWAP)
    assert game.colors((45, 45), (5, 5)) == [GREEN, RED]
    game.scene.objects[0].get_components(Effect)[1].whole_screen = True
    assert game.colors((45, 45), (5, 5)) == [GREEN, BLUE]
    # In the editor, only where the game looks.
    game.scene.create_object(position=(-40, 50)).add_component(Sprite, image="quarters.png")
    eye = Viewpoint(Vec2(0, 50), 0.5)
    assert game.colors((72, 47), (27, 47), viewpoint=eye) == [BLUE, RED]
    assert game.colors((72, 47), (27, 47), viewpoint=eye, with_interface=True) == [GREEN, RED]


@pytest.mark.slow
def test_things_with_no_effect_do_not_split_a_crowd_into_many_calls(shown):
    things = [
        thing(SQUARE, effect("paint") * (n % 2), at=(20 + 60 * (n % 2), 50)) for n in range(99)
    ]
    game = shown("".join(things), paint=PAINT)
    assert game.colors((25, 45), (85, 45)) == [GREEN, RED] and game.renderer.draw_calls <= 3
    texts = thing('Text { text = "8" }', effect("paint")) * 50
    game = shown(texts, paint=PAINT)
    assert game.pixels()[..., 0].max() == 255 and game.renderer.draw_calls == 2


def edit(game, reloader, text):
    (game.folder / "paint.graph").write_text(text)
    if reloader.update(ProjectFiles(game.folder, True), ["paint.graph"]):
        swap_in(game.scene, reloader.version)


@pytest.mark.slow
def test_it_reloads_and_a_broken_edit_keeps_the_last_good_one(shown, monkeypatch):
    from wireplay.reloading.versions import freeze
    from wireplay_graphs.backends.glsl import operations

    game = shown(thing(SQUARE, effect("paint")), paint=PAINT)
    freeze(project := assets_of(game.scene).project)
    reloader = Reloader(project)
    assert game.colors((55, 55)) == [RED]
    edit(game, reloader, "prop ink = color(0, 0, 1)\non pixel { pixel.color = ink }")
    assert game.colors((55, 55)) == [BLUE]
    edit(game, reloader, "on pixel { log(1) }")
    assert game.colors((55, 55)) == [BLUE] and "paint.graph:1:12" in reloader.message
    monkeypatch.setitem(operations.OPERATIONS, "sin", "no_such_function({0})")
    edit(game, reloader, "\non pixel { pixel.color.g = sin(pixel.uv.x) }")
    assert game.colors((55, 55), (55, 55)) == [BLUE, BLUE]
    (error,) = game.errors
    assert "paint.graph:2:4: error: the graphics driver cannot run this effect" in error
    assert "no_such_function" in error


@pytest.mark.slow
def test_past_its_limits_an_effect_is_reported_or_stopped(shown):
    endless = "prop n = 2000000000\non pixel { let x = 0\nfor i in range(n) { x += 1 }\n"
    endless += "pixel.color = color(float(int(x == 10000)), 0, 0) }"
    dot = 'Sprite { image = "quarters.png"; size = vec2(2, 2) }'
    text = thing(SQUARE, *[effect("swap")] * 5) + thing(dot, effect("endless"), at=(9, 9))
    game = shown(text, swap=SWAP, endless=endless)
    assert game.colors((45, 45), (9, 9)) == [BLUE, RED]
    (error,) = game.errors
    assert "swap.graph:1:4: error: an object may have 4 effects" in error


@pytest.mark.slow
def test_a_scroll_clips_the_effect_of_a_widget_in_it(shown):
    scroll = 'Scroll { anchor = "top_left"; margin = 0; size = vec2(60, 40) }'
    card = thing("Panel { size = vec2(40, 90) }", effect("fill"), at=(0, 0))
    fill = 'on pixel { pixel.margin = 5; pixel.color = color("red") }'
    game = shown(f"object List {{ {scroll}\n{card} }}", fill=fill)
    assert game.colors((20, 38), (20, 42), (20, 70)) == [RED, BLACK, BLACK]


@pytest.mark.slow
def test_additive_drawing_by_hand_stays_additive_and_unlit(shown):
    hand = 'on render { draw.sprite("quarters.png", vec2(50, 50), additive = true) }'
    settings = 'scene { background = color("#0f0"); ambient = color("#808080") }\n'
    text = settings + thing('Script { graph = "hand.graph" }', effect("same"))
    assert shown(text, hand=hand, same=SAME).colors((45, 45)) == [(255, 128, 0)]


@pytest.mark.slow
def test_the_librarys_outline_fades_with_a_picture_and_does_not_tint_it(shown):
    faint = 'Sprite { image = "quarters.png"; color = color(1, 1, 1, 0.4) }'
    text = thing(faint, effect("outline", 'color = color("red"); width = 3'))
    game = shown(text, outline=library_effects()["outline"].text)
    assert game.colors((55, 55), (61, 55)) == [(102, 102, 102), (102, 0, 0)]
