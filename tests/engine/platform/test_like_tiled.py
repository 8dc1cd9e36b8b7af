"""Each map is drawn from our JSON and from the XML that Tiled makes of it, and by tmxrasterizer."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image

from support.display import unavailable, virtual_display
from support.varied_maps import (
    LATTICES,
    blotches,
    chunked_layer,
    collection,
    layer,
    object_layer,
    save_map,
    scattered,
    sheet,
    tile_layer,
)
from wireplay_engine.files.assets import Assets
from wireplay_engine.platform.renderer import Renderer, RenderTarget
from wireplay_engine.platform.window import Window
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.scene import Scene
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.world.values import Color, Vec2

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def renderer():
    if not shutil.which("tmxrasterizer"):
        unavailable("comparing maps needs Tiled's tmxrasterizer")
    with virtual_display(), Window(limit_fps=False), Renderer() as renderer:
        yield renderer


def run_tiled(folder, *command):
    own = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(folder)) | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(command, cwd=folder, env=os.environ | own, check=True, capture_output=True)


def ours(renderer, folder, file, size, shift):
    scene = Scene(strict=True)
    scene.services[Assets].root = folder
    view = scene.services[View]
    view.size, view.background, view.pixel_art = Vec2(*size), Color(0, 0, 0), True
    level = scene.create_object("Level").add_component(TileMap, file=file)
    level.game_object.position = Vec2(*shift) - level.top_left
    target = RenderTarget(*size)
    renderer.draw(scene, target)
    pixels = target.pixels().astype(int)
    target.close()
    return pixels, level.size


@pytest.fixture
def compare(renderer, tmp_path):
    def compare(file, is_turned=False, shift=(0, 0)):
        """What is turned or scaled may have its edges one pixel off."""
        run_tiled(tmp_path, "tiled", "--export-map", "tmx", file, "saved.tmx")
        # tmxrasterizer 1.8 does not open templates.
        run_tiled(tmp_path, "tiled", "--export-map", "--detach-templates", "tmx", file, "flat.tmx")
        run_tiled(tmp_path, "tmxrasterizer", "--no-smoothing", "flat.tmx", "theirs.png")
        picture = Image.open(tmp_path / "theirs.png").convert("RGBA")
        theirs = Image.alpha_composite(Image.new("RGBA", picture.size, "black"), picture)
        theirs = np.asarray(theirs, int)[..., :3]
        assert theirs.any(axis=2).mean() > 0.05
        for each in (file, "saved.tmx"):
            pixels, size = ours(renderer, tmp_path, each, picture.size, shift)
            Image.fromarray(pixels.astype(np.uint8)).save(tmp_path / "ours.png")
            reach = 1 if is_turned else 0
            padded = np.pad(theirs, ((reach, reach), (reach, reach), (0, 0)), "edge")
            near = np.lib.stride_tricks.sliding_window_view(padded, (2 * reach + 1,) * 2, (0, 1))
            is_wrong = (pixels < near.min((3, 4)) - 4) | (pixels > near.max((3, 4)) + 4)
            assert is_wrong.any(axis=2).mean() <= 0.005 * is_turned, each
        return size, picture.size

    return compare


@pytest.mark.parametrize("lattice", LATTICES)
def test_tall_flipped_tiles_on_each_lattice(tmp_path, compare, lattice):
    is_hexagonal = lattice.startswith("hex")
    tiles = sheet(tmp_path, size=(32, 24), margin=1, spacing=2, tileoffset={"x": -3, "y": 2})
    numbers = scattered(42, flips=2 if is_hexagonal else 3)
    size, theirs = compare(save_map(tmp_path, [tiles], [tile_layer(numbers)], lattice))
    assert size == theirs


@pytest.mark.parametrize("lattice", ["hexagonal-x-odd", "hexagonal-y-even"])
def test_hexagons_turn_by_sixths(tmp_path, compare, lattice):
    cells = tile_layer(scattered(42, flips=4))
    compare(save_map(tmp_path, [sheet(tmp_path, size=(24, 16))], [cells], lattice), True)


@pytest.mark.parametrize("order", ["right-down", "right-up", "left-down", "left-up"])
def test_render_orders_across_tilesets(tmp_path, compare, order):
    tilesets = [sheet(tmp_path, size=(28, 28)), collection(tmp_path, 7)]
    cells = tile_layer(scattered(42, [*range(8), 9, 11]))
    compare(save_map(tmp_path, tilesets, [cells], renderorder=order))


@pytest.mark.parametrize("compression", ["", "zlib", "gzip", "zstd"])
def test_encodings(tmp_path, compare, compression):
    cells = tile_layer(scattered(42, flips=3), compression=compression)
    compare(save_map(tmp_path, [sheet(tmp_path)], [cells]))


@pytest.mark.parametrize(
    "lattice", ["orthogonal", "isometric", "staggered-y-odd", "hexagonal-x-even"]
)
def test_infinite_maps(tmp_path, compare, lattice):
    layers = [chunked_layer([(-16, -32), (0, -16)], "zlib"), chunked_layer([(-32, -16)], "zlib")]
    file = save_map(tmp_path, [sheet(tmp_path)], layers, lattice, infinite=True)
    # tmxrasterizer 1.8 starts an isometric picture too far left: at the first column times 32.
    size, theirs = compare(file, shift=(608, 0) if lattice == "isometric" else (0, 0))
    assert size == theirs


@pytest.mark.parametrize("lattice", ["orthogonal", "isometric", "hexagonal-y-odd"])
@pytest.mark.parametrize("order", ["topdown", "index"])
def test_tile_objects(tmp_path, compare, lattice, order):
    tilesets = [
        sheet(tmp_path, tileoffset={"x": 4, "y": -2}),
        collection(tmp_path, 7, objectalignment="top"),
    ]
    numbers = scattered(16, [1, 2, 3, 7, 9], flips=2)
    objects = [
        {"gid": number, "x": 10 + index * 37 % 70, "y": 20 + index * 53 % 60}
        | {"width": 32, "height": 16 + index % 2 * 32, "rotation": [0, 90, 30, -125][index % 4]}
        for index, number in enumerate(numbers)
    ]
    objects += [{"gid": 4, "x": 30, "y": 30, "visible": False}, {"gid": 5, "x": 70, "y": 90}]
    compare(save_map(tmp_path, tilesets, [object_layer(objects, draworder=order)], lattice), True)


def test_templates_with_a_tileset_that_the_map_lacks(tmp_path, compare):
    (tmp_path / "parts").mkdir()
    tiles = sheet(tmp_path / "parts", 9, type="tileset")
    (tmp_path / "parts/set.json").write_text(json.dumps(tiles))
    (tmp_path / "parts/crate.tx").write_text(
        '<template><tileset firstgid="3" source="set.json"/>'
        '<object gid="2147483652" width="32" height="32" rotation="90"/></template>'
    )
    objects = [
        {"template": "parts/crate.tx", "x": 8, "y": 8},
        {"template": "parts/crate.tx", "x": 50, "y": 80, "rotation": 0, "gid": 2},
    ]
    compare(save_map(tmp_path, [sheet(tmp_path)], [object_layer(objects)]), True)


def test_groups_tints_image_layers_and_transparent_colours(tmp_path, compare):
    blotches(60, 50).convert("RGB").save(tmp_path / "back.bmp")
    tilesets = [sheet(tmp_path, transparentcolor="#ff00ff"), sheet(tmp_path, 7, name="b.png")]
    inner = [
        tile_layer(scattered(42, range(13)), offsetx=3, offsety=-4, opacity=0.75),
        tile_layer(scattered(42, seed=2), visible=False),
    ]
    layers = [
        layer("imagelayer", image="back.bmp", transparentcolor="#ff00ff", offsetx=9, offsety=5),
        layer("group", layers=inner, offsetx=2, offsety=1, tintcolor="#ffc080"),
    ]
    compare(save_map(tmp_path, tilesets, layers), shift=(0, 3))


def test_a_picture_that_has_grown_since_the_map_was_saved(tmp_path, compare):
    tiles = sheet(tmp_path, columns=2, tilecount=4, imagewidth=32, imageheight=32)
    compare(save_map(tmp_path, [tiles], [tile_layer(scattered(42, range(5)))]))
