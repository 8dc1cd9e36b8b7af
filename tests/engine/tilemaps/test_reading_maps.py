import json
import math
import random

import pytest

from support.varied_maps import (
    collection,
    layer,
    object_layer,
    properties,
    save_map,
    sheet,
    tile_layer,
)
from wireplay_engine.physics.geometry import signed_area
from wireplay_engine.tilemaps.inspection import inspect_map
from wireplay_engine.tilemaps.lattices import Lattice
from wireplay_engine.tilemaps.loading import MapLoader
from wireplay_engine.tilemaps.model import ObjectId
from wireplay_engine.tilemaps.shapes import convexes_of
from wireplay_engine.world.values import Color, Vec2

ONES = [1] * 42


def read(root, file):
    loader = MapLoader(root, file)
    tiled = loader.load()
    assert not loader.problems
    return tiled


def test_xml_as_the_first_versions_wrote_it(tmp_path):
    sheet(tmp_path)
    (tmp_path / "old.tmx").write_text(
        """<?xml version="1.0"?><!DOCTYPE map SYSTEM "http://mapeditor.org/dtd/1.0/map.dtd">
        <map version="1.0" orientation="orthogonal" width="2" height="1" tilewidth="16"
             tileheight="16">
         <tileset firstgid="1" tilewidth="16" tileheight="16">
          <image source="sheet.png" trans="FF00FF"/>
          <terraintypes><terrain name="Mud" tile="-1"/></terraintypes>
          <tile id="5" terrain="0,0,,"><properties>
           <property name="collision" value="1"/><property name="note">two\nlines</property>
          </properties></tile>
         </tileset>
         <layer name="A" width="2" height="1"><data><tile gid="6"/><tile/></data></layer>
         <layer name="B" width="3" height="1"><data encoding="csv">1,2,3</data></layer>
         <imagelayer x="3" y="4"><image source="sheet.png"/></imagelayer>
         <objectgroup width="2" height="1"><object x="1" y="2"/></objectgroup>
        </map>"""
    )
    tiled = read(tmp_path, "old.tmx")
    first, wide, picture, objects = tiled.layers
    assert [it.cells.at(x, 0) for it in (first, wide) for x in range(3)] == [6, 0, 0, 1, 2, 0]
    tile = tiled.tiles[6]
    assert (tile.source, tile.settings) == ((32, 16, 16, 16), {"collision": True})
    assert (tile.properties["note"], picture.offset) == ("two\nlines", (3, 4))
    assert objects.objects[0].center == (1, 2)


def test_json_as_it_was_before_1_2(tmp_path):
    tiles = sheet(
        tmp_path,
        tiles={"1": {"type": "lava", "animation": [{"tileid": 2, "duration": 50}]}},
        tileproperties={"1": {"heat": 3}, "2": {"glow": "#80ff0000"}},
        tilepropertytypes={"1": {"heat": "int"}, "2": {"glow": "color"}},
    )
    cells = tile_layer(ONES, properties={"collision": True}, propertytypes={"collision": "bool"})
    tiled = read(tmp_path, save_map(tmp_path, [tiles], [cells]))
    lava = tiled.tiles[2]
    assert (lava.class_name, lava.properties, lava.frames) == ("lava", {"heat": 3}, [(3, 50)])
    assert tiled.tiles[3].properties == {"glow": Color(1, 0, 0, 128 / 255)}
    assert tiled.layers[0].settings == {"collision": True}


def test_what_is_unfinished_or_unused_is_only_a_warning(tmp_path):
    flat = {"objects": [{"x": 0, "y": 0, "polygon": [{"x": 0, "y": 0}, {"x": 9, "y": 0}]}]}
    described = [{"id": 0, "objectgroup": flat}, {"id": 1, "animation": [{"tileid": 99}]}]
    tilesets = [
        sheet(tmp_path, tiles=described),
        collection(tmp_path, 10),
        {"firstgid": 20, "source": "../far/away.tsx"},
        {"firstgid": 30, "tilewidth": 16, "tileheight": 16},
    ]
    (tmp_path / "single1.png").unlink()
    layers = [
        tile_layer([1, 2, 10] * 14, properties=properties(trigger="door", when=("list", []))),
        tile_layer([12] * 42, visible=False),
        layer("tilelayer", width=7, height=6),
        layer("tilelayer", width=7, height=6, data="\n", encoding="base64", compression="zlib"),
        layer("imagelayer", image=""),
        layer("group"),
        object_layer([]),
    ]
    report = inspect_map(tmp_path, save_map(tmp_path, tilesets, layers))
    assert (report.problems, report.images) == ([], ["sheet.png", "single0.png", "single2.png"])
    missing, outside, mistyped = report.warnings
    assert 'no file "single1.png"' in missing and "outside the project" in outside
    assert mistyped.endswith('"trigger" has no effect, as it is not a bool')
    layers[1]["visible"] = True
    assert inspect_map(tmp_path, save_map(tmp_path, tilesets, layers)).problems == [missing]


def test_parts_of_pictures_and_render_sizes_of_tiled_1_9(tmp_path):
    fitted = {"tilerendersize": "grid", "fillmode": "preserve-aspect-fit"}
    tiles = collection(tmp_path, 1, [(64, 64)], **fitted)
    tiles["tiles"][0] |= {"x": 8, "y": 4, "width": 32, "height": 16, "class": "plank"}
    stretched = sheet(tmp_path, 2, (32, 8), tilerendersize="grid", tileoffset={"x": 4, "y": 1})
    tiled = read(tmp_path, save_map(tmp_path, [tiles, stretched], [tile_layer(ONES)]))
    assert (tiled.tiles[1].source, tiled.tiles[1].class_name) == ((8, 4, 32, 16), "plank")
    assert [tiled.placement(it)[0] for it in (1, 2)] == [(0, 4, 16, 8), (2, 2, 16, 16)]


def test_shapes_lie_on_the_ground_of_an_isometric_map(tmp_path):
    square = {"x": 0, "y": 0, "width": 16, "height": 16}
    grid = {"orientation": "isometric", "width": 32, "height": 16}
    tiles = sheet(tmp_path, size=(32, 40), grid=grid)
    tiles["tiles"] = [{"id": 0, "objectgroup": {"objects": [square]}}]
    things = object_layer([square | {"x": 32}], properties=properties(collision=True))
    tiled = read(tmp_path, save_map(tmp_path, [tiles], [things], "isometric"))
    assert set(tiled.tiles[1].shapes[0].convex.points) == {(16, 24), (32, 32), (16, 40), (0, 32)}
    (layer,) = tiled.layers
    cell = tiled.lattice.shape().placed(*tiled.lattice.corner(2, 0))
    assert set(layer.shapes[0].convex.points) == set(cell.points)
    assert (layer.objects[0].center, layer.objects[0].size) == ((128, 24), (32, 16))


def test_text_objects_are_aligned_in_their_boxes(tmp_path):
    text = {"text": "Exit", "halign": "center", "valign": "bottom", "wrap": True, "color": "#f00"}
    box = {"x": 10, "y": 20, "width": 80, "height": 30, "text": text}
    file = save_map(tmp_path, [], [object_layer([box, box | {"visible": False}])])
    (drawn,) = read(tmp_path, file).layers[0].texts
    assert drawn[:8] == ("Exit", (50, 50), 16, Color(1, 0, 0), "center", "bottom", False, 80)


def _is_inside(points, x, y):
    sides = zip(points, [*points[1:], points[0]], strict=True)
    crossed = (
        a[0] + (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) < x
        for a, b in sides
        if (a[1] > y) != (b[1] > y)
    )
    return sum(crossed) % 2


def test_a_polygon_that_crosses_itself_is_solid_where_it_is_filled():
    dice = random.Random(4)
    for _ in range(40):
        points = [(dice.randrange(9), dice.randrange(9)) for _ in range(dice.randrange(3, 9))]
        node = {"polygon": [{"x": x, "y": y} for x, y in points]}
        parts = convexes_of(node, Lattice(Vec2(1, 1)))
        for x, y in ((dice.uniform(0, 8), dice.uniform(0, 8)) for _ in range(30)):
            assert sum(_is_inside(it.points, x, y) for it in parts) == _is_inside(points, x, y)
    ring = [Vec2(100, 0).rotated(turn)._asdict() for turn in range(360)]
    parts = convexes_of({"polygon": ring}, Lattice(Vec2(1, 1)))
    assert sum(signed_area(it.points) for it in parts) == pytest.approx(math.pi * 1e4, rel=1e-3)


def test_zstandard_is_not_unpacked_past_its_size(tmp_path):
    bomb = tile_layer([1] * 700_000, compression="zstd") | {"height": 6}
    (problem,) = inspect_map(tmp_path, save_map(tmp_path, [sheet(tmp_path)], [bomb])).problems
    assert problem.endswith("its data does not match its size, 7 by 6")


@pytest.mark.slow
def test_any_value_of_the_wrong_kind_gives_an_error_that_names_the_file(tmp_path):
    tiles = sheet(tmp_path, tiles=[{"id": 0, "animation": [{"tileid": 1, "duration": 9}]}])
    things = [{"gid": 1, "x": 1, "y": 2}, {"x": 1, "y": 2, "text": {"text": "a"}}]
    layers = [tile_layer([1] * 42, compression="gzip"), object_layer(things, offsetx=1)]
    document = json.loads(
        (tmp_path / save_map(tmp_path, [tiles], layers, "hexagonal-x-odd")).read_text()
    )
    nodes = [document]
    for node in nodes:
        for key, value in list(node.items()):
            nodes += [
                it for it in (value if isinstance(value, list) else [value]) if isinstance(it, dict)
            ]
            for node[key] in (None, -1, 1e300, "x", [1], {"a": 1}):
                (tmp_path / "level.json").write_text(json.dumps(document))
                problems = inspect_map(tmp_path, "level.json").problems
                assert all(it.startswith("level.json: ") for it in problems)
            node[key] = value


def test_a_class_takes_its_defaults_and_types_from_the_tiled_project(tmp_path):
    point = properties(x=1.5, y=2.5)
    members = properties(hp=3, home=("object", 0), icon=("file", "a.png"), at={"y": 9})
    members[-1]["propertyType"] = "Point"
    types = [{"name": "Point", "members": point}, {"name": "Stats", "members": members}]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": types}))
    (folder := tmp_path / "maps").mkdir()
    (stats,) = properties(stats={"home": 4, "at": {"x": 7}})
    things = object_layer([{"x": 0, "y": 0, "properties": [stats | {"propertytype": "Stats"}]}])
    tiled = read(tmp_path, f"maps/{save_map(folder, [], [things])}")
    wanted = {"hp": 3, "home": ObjectId(4), "icon": "a.png", "at": {"x": 7, "y": 9}}
    assert tiled.layers[0].objects[0].properties == {"stats": wanted}
    assert tiled.documents == ["game.tiled-project"]
