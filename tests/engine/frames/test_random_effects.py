"""Random effects give the same pixels as their graphs do on the Python tier.

Each part of a colour must be within 2/255. Where a graph has a step, a 32-bit float may land on
its other side, so a pixel counts only if moving every input by 1/20,000 moves it by under 1/255.
Even so, one in a hundred may differ.
"""

import os
import random

import numpy as np
import pytest
from PIL import Image as Pillow

from support.frames import renderer, require_valid_glsl, shown  # noqa: F401
from support.graphs import Stage, library_of
from support.random_effects import random_effect, random_props
from wireplay import Color, Image, Sprite, Vec2, node
from wireplay_engine.frames import light_shaders, shaders
from wireplay_engine.frames.effect_shaders import Variant, sources_of
from wireplay_nodes.running.shading import glsl_of, shader_of

SIDE, SPRITES = 7, 3
TOLERANCE, NUDGE = 2, 5e-5
PICTURE, PATTERN = np.random.default_rng(1).integers(0, 256, (2, SIDE, SIDE, 3), np.uint8)
SEEDS = range(*map(int, os.environ.get("WIREPLAY_EFFECT_SEEDS", "0:10").split(":")))


def texel(picture, uv):
    x, y = (min(SIDE - 1, max(0, int(part * SIDE // 1))) for part in uv)
    return Color(*(picture[y, x] / 255).tolist(), 1.0)


@node("own/sample", pure=True)
def sample(uv: Vec2) -> Color:
    """At its own size even pixel art is blended between two texels."""
    if not 0 <= min(uv) <= max(uv) <= 1:
        return Color(0, 0, 0, 0)
    across, down = (1 - abs(np.arange(SIDE) - np.clip(it * SIDE - 0.5, 0, SIDE - 1)) for it in uv)
    blend = np.einsum("x,y,yxc->c", across.clip(0), down.clip(0), PICTURE / 255)
    return Color(*blend.tolist(), 1.0)


@node("own/sample_image", pure=True)
def sample_image(image: Image, uv: Vec2) -> Color:
    return texel(PATTERN, uv)


def on_the_python_tier(text, props, left, nudge):
    """`on pixel` becomes a func, the pixel is put in its table, and `sample` is the test's."""
    stage = Stage(things=[sample, sample_image], tier="python")
    text = text.replace("on pixel", "func shade()").replace(
        "sample(pattern", "sample_image(pattern"
    )
    instance = stage.add(text, **props | {"amount": props["amount"] + nudge})
    stage.tick(dt=0.125 + nudge)
    table, found = stage.scene.tables["pixel"], np.zeros((SIDE, SIDE, 3))
    for y, x in np.ndindex(SIDE, SIDE):
        at = Vec2(x + 0.5 + nudge * SIDE, y + 0.5 - nudge * SIDE)
        parts = {"color": texel(PICTURE, at / SIDE), "uv": at / SIDE, "size": Vec2(1, 1) / SIDE}
        parts |= dict.fromkeys(("world", "screen"), at + Vec2(left, 40))
        for name, value in parts.items():
            for lane, part in zip(value._fields, value, strict=True):
                table.column(f"{name}.{lane}", "float").cells[0] = part + nudge
        instance.shade()
        *color, alpha = np.clip([table.columns[f"color.{it}"].cells[0] for it in "rgba"], 0, 1)
        found[y, x] = np.multiply(color, alpha * 255)
    assert stage.errors == []
    return found


@pytest.mark.parametrize(
    "seed", [pytest.param(it, marks=[pytest.mark.slow] * (it > SEEDS[0])) for it in SEEDS]
)
def test_a_random_effect_matches_the_python_tier(shown, tmp_path, seed):  # noqa: F811
    Pillow.fromarray(PICTURE).save(tmp_path / "picture.png")
    Pillow.fromarray(PATTERN).save(tmp_path / "pattern.png")
    text, dice = random_effect(seed), random.Random(seed)
    game, props = shown("", random=text), [random_props(dice) for _ in range(SPRITES)]
    graph = library_of().parse(text)
    for number, own in enumerate(props):
        thing = game.scene.create_object(position=(40 + number * SIDE, 40))
        thing.add_component(Sprite, image="picture.png", origin=Vec2(0, 0))
        graph.attach(thing, pattern="pattern.png", **own)
    pixels, counted, wrong = game.pixels(), 0, 0
    assert (game.errors, game.renderer.draw_calls) == ([], 1)
    for number, own in enumerate(props):
        left = 40 + number * SIDE
        exact, *nudged = (on_the_python_tier(text, own, left, it) for it in (0, NUDGE, -NUDGE))
        is_steady = (abs(np.array(nudged) - exact) < 1).all(axis=(0, 3))
        gaps = abs(pixels[40 : 40 + SIDE, left : left + SIDE] - exact).max(axis=2)
        counted, wrong = counted + is_steady.sum(), wrong + (gaps[is_steady] > TOLERANCE).sum()
    assert counted > SIDE * SIDE * SPRITES / 2 and wrong <= counted / 100, text


def compiled(text):
    return shader_of(glsl_of(library_of().parse(text)))


@pytest.mark.parametrize("count", [3, pytest.param(40, marks=pytest.mark.slow)])
def test_every_shader_is_valid_on_the_desktop_and_in_a_browser(tmp_path, count):
    effects = [compiled(random_effect(seed)) for seed in range(count)]
    kinds = ("pictures", "shapes", "layers")
    variants = [Variant("anything"), Variant("into cells"), Variant("layers")]
    variants += [
        Variant(kinds[at % 3], tuple(effects[at : at + 1 + at % 2]), at % 4 == 0)
        for at in range(count)
    ]
    fixed = [(shaders.VERTEX, shaders.FRAGMENT), light_shaders.LAMP, light_shaders.SHADOW]
    require_valid_glsl([*fixed, light_shaders.BACKGROUND, *map(sources_of, variants)], tmp_path)


def test_no_name_or_text_of_a_graph_reaches_the_source():
    def source(name, path, comment):
        return compiled(
            f"prop {name} = 1.0  # {comment}\nrecord {name}_r {{ {name}: float }}\n"
            f"func {name}_f({name}_p: {name}_r) -> float {{ return {name}_p.{name} }}\n"
            f'on pixel {{ let {name}_l = sample("{path}", pixel.uv)\n'
            f"pixel.color = {name}_l * {name}_f({name}_r({name})) }}"
        ).text

    assert source("plain", "a.png", "") == source("gl_größe__", "*/ } $ #error.png", "*/ \\")
