import base64
import difflib
import json
import os
import random
import shutil
import struct
import subprocess
import zlib
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from support import varied_maps as varied
from support.display import unavailable
from support.projects import png
from support.workbench import Workbench
from wireplay.editing.maps import creating, layers, marking, objects, strokes, tilesets
from wireplay.editing.maps.creating import Cut
from wireplay.editing.maps.files import parse, relink_all, relinked
from wireplay.editing.maps.marking import Terrain
from wireplay.editing.maps.objects import Address
from wireplay.editing.maps.strokes import Stamp, Stroke, TerrainInk
from wireplay.editing.maps.tilesets import FORMS, TilesetAddress, tilesets_in
from wireplay.editing.scenes.change import Change
from wireplay.project.project import Project
from wireplay_engine.tilemaps.lattices import Area
from wireplay_engine.tilemaps.model import FLIPPED_X, ObjectId
from wireplay_engine.world.values import Color, Vec2
from wireplay_graphs.editing.refusal import Refusal

NUMBERS = varied.scattered(42)
_PACKED = base64.b64encode(zlib.compress(struct.pack("<42I", *NUMBERS))).decode()
_ROWS = ",\n".join(",".join(map(str, NUMBERS[it : it + 7])) for it in range(0, 42, 7))
XML_DATA = {
    "csv": f'<data encoding="csv">\n{_ROWS}\n</data>',
    "zlib": f'<data encoding="base64" compression="zlib">\n   {_PACKED}\n  </data>',
    "elements": "<data>" + "".join(f'<tile gid="{it}"/>' for it in NUMBERS) + "</data>",
    "infinite": '<data encoding="csv">'
    f'<chunk x="0" y="0" width="7" height="6">{_ROWS}</chunk></data>',
}
# Each "KEEP" is something that no command knows.
TMX = """\
<?xml version='1.0' encoding='UTF-8'?>
<!-- KEEP <layer> -->
<map orientation='orthogonal' width="7" height="6" tilewidth="16" tileheight="16" KEEP="a > b"
     infinite="{infinite}" nextlayerid="9" >
\t<editorsettings><export target="KEEP"/></editorsettings>
\t<tileset firstgid="1" name="sheet" tilewidth="16" tileheight="16" tilecount="6" columns="3">
\t\t<image source="../sheet.png" width="48" height="32"/>
\t\t<tile id="2" probability="0.5"><KEEP/></tile>
\t</tileset>
\t<group id="5" name="Café &amp; bar">
\t\t<layer id="1" name="one" width="7" height="6">{data}</layer>
\t</group>
\t<objectgroup id="2" name="things">
\t\t<object id="7" x="8.50" y="8"><properties><property name="note">a
b</property></properties></object>
\t</objectgroup>
\t<plugin><![CDATA[KEEP </map>]]></plugin>
</map>
"""
FORMS_OF_FILE = [*XML_DATA, "json", "json-one-line", "json-zstd", "json-infinite", "json-isometric"]


def bench_for(folder, form):
    """Gives it, and the key of its map."""
    sheet = varied.sheet(folder) | {"image": "../sheet.png", "KEEP": {"deep": [1.50, None]}}
    if form in XML_DATA:
        text = TMX.format(data=XML_DATA[form], infinite=int(form == "infinite"))
        key, data = "maps/a.tmx", text.replace("\n", "\r\n" if form == "csv" else "\n")
    else:
        tiles = varied.tile_layer(NUMBERS, compression="zstd" if "zstd" in form else None, id=1)
        tiles = varied.chunked_layer([(-16, 0)], "gzip", id=1) if "infinite" in form else tiles
        things = varied.object_layer([{"x": 8.5, "y": 8}], id=2)
        lattice = "isometric" if "isometric" in form else "orthogonal"
        more = {"infinite": "infinite" in form, "editorsettings": {"KEEP": "é"}}
        saved = folder / varied.save_map(folder, [sheet], [tiles, things], lattice, **more)
        indent = None if "one-line" in form else 1
        key, data = "maps/a.tmj", json.dumps(json.loads(saved.read_text()), indent=indent)
        saved.unlink()
    scene = f'object Level {{ TileMap {{ file = "{key}" }} }}\n'
    files = {key: data, "main.scene": scene, "coin.prefab": "object Coin { Shape { } }\n"}
    return Workbench(folder, files | {"other.png": png(32, 32)}), key


def loaded(bench, key):
    return objects.loaded(Change(bench.project), key)


def cells_in(layer):
    columns, rows, numbers = (it.tolist() for it in layer.cells.filled())
    return dict(zip(zip(columns, rows, strict=True), numbers, strict=True))


def summary(tiled):
    """All that a game gets of a map."""
    shapes = {
        number: [it.convex.points for it in tile.shapes] for number, tile in tiled.tiles.items()
    }
    return (
        [
            (it.name, it.visible, it.settings, it.cells is not None and cells_in(it))
            for it in tiled.layers
        ],
        [
            [(it.id, it.name, it.points, it.prefab, it.properties) for it in each.objects]
            for each in tiled.layers
        ],
        {number: (tile.settings, tile.class_name) for number, tile in tiled.tiles.items()},
        shapes,
    )


def changed_lines(bench, key):
    before = bench.documents.saved_content(key).decode().splitlines()
    lines = difflib.ndiff(before, bench.documents.text(key).splitlines())
    return [line for line in lines if line[0] in "+-"]


def random_command(bench, key, dice):
    """Checks what a paint or a move must do."""
    tiled = loaded(bench, key)
    index, name = dice.randrange(len(tiled.layers) or 1), dice.choice(["A", 'é <"&">', "b c"])
    everything = [
        Address(at, n) for at, it in enumerate(tiled.layers) for n in range(len(it.objects))
    ]
    some = dice.sample(everything, min(2, len(everything))) or [Address(0, 0)]
    home = dice.choice(tilesets_in(Change(bench.project), key)).home
    terrain, tile = Terrain(dice.randrange(2), dice.randint(1, 2)), dice.randrange(4)
    point, shift = Vec2(dice.randrange(99), dice.randrange(99)), Vec2(8.0, -4.0)
    cells = {
        (dice.randint(-2, 20), dice.randint(-2, 8)): dice.choice([0, 1, 3 | FLIPPED_X])
        for _ in range(9)
    }
    value = dice.choice([None, True, 3, 0.25, name, "two\nlines", Color(1, 0, 0, 0.2)])
    command, target, *arguments = dice.choice(
        [
            *[(layers.paint, key, index, cells)] * 4,
            (layers.add_layer, key, dice.choice(["layer", "objectgroup"])),
            (layers.remove_layer, key, index),
            (layers.rename_layer, key, index, name),
            (layers.move_layer, key, index, dice.random() < 0.5),
            (layers.set_switch, key, index, dice.choice(["solid", "visible"]), dice.random() < 0.5),
            (layers.set_draw_layer, key, index, dice.choice([None, 5])),
            (layers.resize, key, dice.randint(1, 12), dice.randint(1, 9), (dice.randint(-2, 2), 0)),
            (creating.add_tileset, key, "other.png", Cut()),
            (creating.cut_again, key, -1, Cut(dice.choice([8, 16, 24]), 16)),
            (objects.place, key, dice.choice([None, index]), [point], "coin.prefab"),
            (objects.place, key, index, [point], "", dice.choice([None, Vec2(16, 8)]), name),
            (objects.move, key, some, shift),
            (objects.duplicate, key, some, shift),
            (objects.delete, key, some[:1]),
            (objects.rename, key, some[0], name),
            (objects.resize, key, some[0], Vec2(5, 6)),
            (objects.set_property, key, some, dice.choice(["note", "speed"]), value),
            (
                tilesets.set_collision,
                home,
                [tile, 2],
                dice.choice([*FORMS, "Solid", "Never", "As its layer"]),
            ),
            (
                tilesets.set_outline,
                home,
                tile,
                dice.choice([None, 0]),
                [Vec2(0, 0), Vec2(9, 2), Vec2(4, 9)],
            ),
            (tilesets.set_outline, home, tile, 0, []),
            (
                tilesets.set_property,
                home,
                [tile],
                *dice.choice(
                    [
                        ("one_way", True),
                        ("one_way", None),
                        ("class", name),
                        ("prefab", "coin.prefab"),
                    ]
                ),
            ),
            (marking.add_terrain, home, name, dice.choice([None, 0])),
            (marking.rename_terrain, home, terrain, name),
            (marking.set_kind, home, terrain, dice.choice(["edge", "corner", "mixed"])),
            (marking.mark, home, terrain, {(tile, dice.randrange(8)): dice.random() < 0.7}),
            (marking.mark_patches, home, terrain, {(0, 0): 0, (1, 0): 1, (0, 1): 2, (1, 1): 3}),
            (marking.remove_terrain, home, terrain),
        ]
    )
    result, after = bench.run(command, target, *arguments), loaded(bench, key)
    if command is layers.paint:
        inside = {at: it for at, it in cells.items() if tiled.is_infinite or tiled.area.has(*at)}
        wanted = {at: it for at, it in (cells_in(tiled.layers[index]) | inside).items() if it}
        assert cells_in(after.layers[index]) == wanted
    elif command is objects.move:
        for layer, number in some:
            old, new = (it.layers[layer].objects[number].center for it in (tiled, after))
            assert new == pytest.approx(old + shift)
    elif command is objects.place:
        assert after.layers[result[0].layer].objects[result[0].number].center == pytest.approx(
            point
        )


def edit_at_random(bench, key, seed, count):
    dice, done = random.Random(seed), 0
    for _ in range(count):
        try:
            random_command(bench, key, dice)
        except Refusal:
            continue
        done += 1
        yield
    assert done > count / 4


def on_disk(folder):
    return {it: it.read_bytes() for it in folder.rglob("*") if it.is_file()}


@pytest.mark.parametrize("form", FORMS_OF_FILE)
def test_random_commands_keep_what_is_unknown_and_undo_to_the_first_bytes(tmp_path, form):
    bench, key = bench_for(tmp_path, form)
    first, kept = on_disk(tmp_path), bench.documents.text(key).count("KEEP")
    for _ in edit_at_random(bench, key, form, 60):
        for each, text in bench.change.texts.items():
            assert parse(text, each).text() == text
        assert bench.documents.text(key).count("KEEP") == kept
        tiled = loaded(bench, key)
        ids = [it.id for layer in tiled.layers for it in layer.objects]
        assert len(set(ids)) == len(ids)
    assert bench.errors == []
    bench.documents.save()
    assert summary(objects.loaded(Change(Project(tmp_path)), key)) == summary(tiled)
    while bench.documents.history.done:
        bench.documents.undo()
    bench.documents.save()
    assert on_disk(tmp_path) == first


@pytest.mark.slow
@pytest.mark.parametrize("form", ["new", "zlib", "infinite", "json", "json-infinite"])
def test_tiled_reads_what_random_commands_wrote(tmp_path, form):
    if not shutil.which("tiled"):
        unavailable("this needs Tiled")
    bench, key = bench_for(tmp_path, "csv" if form == "new" else form)
    if form == "new":
        bench.run(creating.create_map, key := "maps/new.tmx", "sheet.png", Cut(), (9, 7))
        bench.run(objects.place, key, None, [Vec2(8, 8), Vec2(40, 8)], "coin.prefab")
    for _ in edit_at_random(bench, key, 5, 120):
        pass
    bench.documents.save()
    own = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(tmp_path)) | {
        "QT_QPA_PLATFORM": "offscreen"
    }
    command = ["tiled", "--embed-tilesets", "--export-map", "tmx", tmp_path / key, "maps/again.tmx"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | own, check=True, capture_output=True)

    def terrains(map_key):
        sets = (it for each in tilesets_in(Change(bench.project), map_key) for it in each.wang_sets)
        return [(it.name, it.kind, it.colors, it.marks) for it in sets]

    assert summary(loaded(bench, "maps/again.tmx")) == summary(loaded(bench, key))
    assert terrains("maps/again.tmx") == terrains(key)


def test_every_example_map_is_read_and_written_to_the_byte():
    files = list((Path(__file__).parents[3] / "examples").glob("*/maps/*.t[ms]x"))
    assert len(files) >= 2
    for file in files:
        assert parse(file.read_text(), file.name).text() == file.read_text()


def test_an_edit_changes_only_its_own_lines(tmp_path):
    bench, key = bench_for(tmp_path, "csv")
    bench.run(layers.paint, key, 0, {(2, 1): 1 + NUMBERS[9] % 6})
    assert len(changed_lines(bench, key)) == 2
    bench.documents.save()
    assert b"\n" not in (tmp_path / key).read_bytes().replace(b"\r\n", b"")
    bench.run(objects.place, key, 1, [Vec2(24, 40)], "coin.prefab")
    assert changed_lines(bench, key)[2:] == [
        '+ \t\t<object id="8" x="24" y="40">',
        "+ \t\t <properties>",
        '+ \t\t  <property name="prefab" type="file" value="../coin.prefab"/>',
        "+ \t\t </properties>",
        "+ \t\t <point/>",
        "+ \t\t</object>",
    ]


@pytest.mark.parametrize("form", ["csv", "json"])
def test_taking_a_mark_back_leaves_no_trace(tmp_path, form):
    bench, key = bench_for(tmp_path, form)
    for form_of_tile in ("Slope up", "Never", "As its layer"):
        bench.run(tilesets.set_collision, TilesetAddress(key, 0), [0, 4], form_of_tile)
    bench.run(
        marking.remove_terrain,
        TilesetAddress(key, 0),
        bench.run(marking.add_terrain, TilesetAddress(key, 0)),
    )
    for is_solid in (True, False):
        bench.run(layers.set_switch, key, 0, "solid", is_solid)
    assert changed_lines(bench, key) == []


def test_resizing_moves_tiles_and_objects_together(tmp_path):
    bench, key = bench_for(tmp_path, "zlib")
    before = cells_in(loaded(bench, key).layers[0])
    bench.run(layers.resize, key, 9, 4, (2, -2))
    tiled = loaded(bench, key)
    assert cells_in(tiled.layers[0]) == {
        (x + 2, y - 2): it for (x, y), it in before.items() if y > 1
    }
    assert tiled.area == (0, 0, 9, 4) and tiled.layers[1].objects[0].center == (40.5, -24)


@pytest.mark.parametrize(
    ("command", "arguments", "reason"),
    [
        (layers.paint, (1, {(0, 0): 1}), 'the layer "things" holds no tiles'),
        (layers.rename_layer, (0, "things"), "already"),
        (layers.move_layer, (0, True), "front of its group"),
        (layers.resize, (5000, 5000), "1,000,000 cells"),
        (creating.add_tileset, ("other.png", Cut(64, 64)), "32 by 32 pixels"),
        (creating.create_map, ("other.png", Cut(), (4, 4)), "already"),
    ],
)
def test_refusals(tmp_path, command, arguments, reason):
    bench, key = bench_for(tmp_path, "csv")
    with pytest.raises(Refusal, match=reason):
        bench.run(command, key, *arguments)


def test_a_locked_or_damaged_map_is_refused_by_name(tmp_path):
    bench, key = bench_for(tmp_path, "csv")
    bench.run(layers.set_switch, key, 0, "locked", True)
    with pytest.raises(Refusal, match='"one" is locked'):
        bench.run(layers.paint, key, 0, {(0, 0): 1})
    for damaged in (bench.documents.text(key)[:-20], "", "[1]", '{"layers": [}'):
        bench.documents.change("type", {key: damaged})
        with pytest.raises(Refusal, match=r"maps/a\.tmx: it is damaged"):
            bench.run(layers.add_layer, key, "layer")


def test_moving_a_file_mends_the_maps_and_tilesets_that_name_it(tmp_path):
    bench, key = bench_for(tmp_path, "json")
    bench.run(creating.add_tileset, key, "other.png", Cut())
    bench.run(objects.place, key, 1, [Vec2()], "coin.prefab")
    assert (
        'source="../art/b.png"'
        in relink_all(bench.project, "other.png", "art/b.png")["maps/other.tsx"]
    )
    assert (
        '"../things/c.prefab"' in relink_all(bench.project, "coin.prefab", "things/c.prefab")[key]
    )
    moved = json.loads(relink_all(bench.project, key, "a.tmj")[key])["tilesets"]
    assert (moved[0]["image"], moved[1]["source"]) == ("sheet.png", "maps/other.tsx")
    assert relink_all(bench.project, "maps", "levels") == {}
    outside = relinked('<image source="../../a.png"/>', "maps/a.tsx", "a.tsx", lambda it: it)
    assert outside == '<image source="../a.png"/>'


@pytest.mark.parametrize("form", ["csv", "json"])
def test_links_between_objects_follow_a_copy_and_a_deletion(tmp_path, form):
    bench, key = bench_for(tmp_path, form)
    switch, door = both = bench.run(objects.place, key, 1, [Vec2(), Vec2(9, 9)])

    def now():
        return loaded(bench, key).layers[1].objects[1:]

    bench.run(objects.set_property, key, [switch], "target", ObjectId(now()[1].id))
    bench.run(objects.set_property, key, [switch], "tiny", 0.00001)
    bench.run(objects.duplicate, key, both, Vec2(1, 0))
    assert now()[2].properties == {"target": ObjectId(now()[3].id), "tiny": 0.00001}
    bench.run(objects.delete, key, [door])
    assert now()[0].properties["target"] == ObjectId(0) and "is now none" in bench.change.notes[0]


def test_graphs_follow_the_name_of_a_layer_or_an_object(tmp_path):
    bench, key = bench_for(tmp_path, "csv")
    graph = 'on start {{\n    let it = self.get(TileMap)\n    it.fill(0, layer = "{}")\n'
    graph += '    log("one", it.object_position("{}"))\n}}\n'
    bench.documents.change("type", {"a.graph": graph.format("one", "Start")})
    (start,) = bench.run(objects.place, key, 1, [Vec2()], name="Start")
    bench.run(layers.rename_layer, key, 0, "Floor")
    bench.run(objects.rename, key, start, "Home")
    assert bench.documents.text("a.graph") == graph.format("Floor", "Home")
    bench.documents.change("copy", {"maps/b.tmx": bench.documents.text(key)})
    bench.run(layers.rename_layer, key, 0, "Roof")
    assert "a.graph" not in bench.change.texts and "another map" in bench.change.notes[0]
    bench.run(objects.delete, key, [start])
    assert bench.change.notes == ['The map object "Home" is still named in a.graph']


def test_a_prop_that_may_name_a_renamed_layer_is_pointed_out(tmp_path):
    bench, key = bench_for(tmp_path, "csv")
    scene = 'object A { Script { graph = "a.graph"; floor = "one" } }'
    others = {"a.graph": "prop floor: string", "b.scene": 'object B { Text { text = "one" } }'}
    bench.documents.change("type", {"a.scene": scene, **others})
    bench.run(layers.rename_layer, key, 0, "Floor")
    assert bench.change.notes == ['A prop in a.scene is still "one"']


def test_new_numbers_and_ids_are_nobodys(tmp_path):
    bench, key = bench_for(tmp_path, "csv")
    bench.documents.change("type", {key: bench.documents.text(key).replace('nextlayerid="9"', "")})
    varied.blotches(48, 16).save(tmp_path / "sheet.png")  # it has lost a row
    bench.run(creating.add_tileset, key, "other.png", Cut())
    bench.run(layers.add_layer, key, "layer")
    assert (
        '<tileset firstgid="7"' in (text := bench.documents.text(key)) and '<layer id="6"' in text
    )


@pytest.mark.parametrize("form", ["csv", "elements", "json"])
def test_large_layers_are_compressed(tmp_path, form):
    bench, key = bench_for(tmp_path, form)
    before = cells_in(loaded(bench, key).layers[0])
    bench.run(layers.resize, key, 400, 300)
    bench.run(layers.paint, key, bench.run(layers.add_layer, key, "layer"), {(399, 299): 2})
    first, _, new = loaded(bench, key).layers
    assert (cells_in(first), cells_in(new)) == (before, {(399, 299): 2})
    assert len(bench.documents.text(key)) < 5000


class Painting:
    """A map of 8 by 6 whose tiles, from `a`, are 4 wide: a patch of 3 by 3, a column, and a row."""

    def __init__(self, folder, kind="mixed"):
        self.bench = bench = Workbench(folder, {"tiles.png": png(64, 80)})
        bench.run(creating.create_map, "a.tmx", "tiles.png", Cut(), (8, 6))
        self.home = home = TilesetAddress("tiles.tsx")
        self.terrain = bench.run(marking.add_terrain, home)
        bench.run(marking.set_kind, home, self.terrain, kind)
        for area in (Area(0, 0, 3, 3), Area(3, 0, 1, 3), Area(0, 3, 3, 1)):
            self.mark(self.terrain, area)

    def mark(self, terrain, area):
        patch = {(x, y): 4 * y + x for x, y in strokes.cells_of(area)}
        self.bench.run(marking.mark_patches, self.home, terrain, patch)

    def paint(self, cells, erases=False, color=1):
        tiled = loaded(self.bench, "a.tmx")
        (tileset,) = tilesets_in(Change(self.bench.project), "a.tmx")
        stroke = Stroke(tiled, tiled.layers[0], TerrainInk(tileset.wang_sets[0], color), erases)
        for cell in cells:
            stroke.dab(cell)
        self.bench.run(layers.paint, "a.tmx", 0, stroke.tiles)
        layer = loaded(self.bench, "a.tmx").layers[0]
        assert cells_in(layer) == cells_in(tiled.layers[0])
        letters = ".abcdefghijklmnopqrst"
        return ["".join(letters[layer.cells.at(x, y)] for x in range(8)) for y in range(6)]


@pytest.mark.parametrize("kind", ["mixed", "edge"])
def test_terrain_picks_its_edges_in_any_order_and_mends_them_when_erased(tmp_path, kind):
    painting = Painting(tmp_path, kind)
    cells = [*strokes.cells_of(Area(1, 1, 4, 3)), (6, 1), (6, 2), (6, 3)]
    cells += strokes.cells_of(Area(0, 5, 5, 1))
    random.Random(1).shuffle(cells)
    painting.paint(cells[:9])
    # The ground goes on past the edge of the map.
    assert painting.paint(cells[9:]) == [
        "........",
        ".abbc.d.",
        ".effg.h.",
        ".ijjk.l.",
        "........",
        "bbbbc...",
    ]
    erased = painting.paint([(1, 3), (2, 3), (3, 3), (4, 3), (4, 1), (4, 2)], erases=True)
    assert erased[1:4] == [".abc..d.", ".ijk..h.", "......l."]


def outlined(columns, rows):
    """Speckled patches of tiles of 16 pixels, side by side, each with a green border."""
    pixels = np.random.default_rng(0).integers(70, 130, (16 * sum(rows), 16 * sum(columns), 3))
    for sizes, lines in ((rows, pixels), (columns, pixels.swapaxes(0, 1))):
        for end in accumulate(sizes, initial=0):
            lines[max(0, 16 * end - 3) : 16 * end + 3] = (60, 200, 60)
    return Image.fromarray(pixels.astype(np.uint8))


@pytest.mark.parametrize(
    ("columns", "rows"), [([3, 1], [3, 1]), ([1, 3], [3, 1]), ([4], [4]), ([3], [3]), ([3, 3], [2])]
)
def test_patches_that_stand_side_by_side_are_told_apart(tmp_path, columns, rows):
    outlined(columns, rows).save(tmp_path / "tiles.png")
    bench, home = Workbench(tmp_path, {}), TilesetAddress("tiles.tsx")
    bench.run(creating.create_map, "a.tmx", "tiles.png", Cut(), (8, 6))
    cells = strokes.cells_of(Area(0, 0, sum(columns), sum(rows)))
    terrain = bench.run(marking.add_terrain, home)
    bench.run(marking.mark_patches, home, terrain, {cell: it for it, cell in enumerate(cells)})
    marks = tilesets.tileset_at(Change(bench.project), home).wang_sets[0].marks_of
    for number, (x, y) in enumerate(cells, 1):
        goes_on = x + 1 not in accumulate(columns), y + 1 not in accumulate(rows)
        assert (marks(number)[2], marks(number)[4]) == goes_on


def test_a_tileset_is_cut_again(tmp_path):
    painting = Painting(tmp_path)
    bench = painting.bench
    bench.run(layers.paint, "a.tmx", 0, {(0, 0): 4, (1, 0): 5 | FLIPPED_X})
    bench.run(creating.cut_again, "a.tmx", 0, Cut(32, 32))
    tiled = loaded(bench, "a.tmx")
    assert tiled.lattice.size == (32, 32) and tiled.tiles[4].source == (32, 32, 32, 32)
    assert cells_in(tiled.layers[0]) == {(0, 0): 4} and "erased" in bench.change.notes[0]
    assert max(tilesets_in(Change(bench.project), "a.tmx")[0].wang_sets[0].marks) == 4
    bench.run(creating.add_tileset, "a.tmx", "tiles.png", Cut(64, 64))
    with pytest.raises(Refusal, match="next tileset's numbers"):
        bench.run(creating.cut_again, "a.tmx", 0, Cut())
    bench.run(creating.create_map, "b.tmx", "tiles.png", Cut(32, 32), (2, 2))
    with pytest.raises(Refusal, match=r"b\.tmx uses tiles\.tsx too"):
        bench.run(creating.cut_again, "a.tmx", 0, Cut(64, 32))


def test_a_wall_thinner_than_its_terrain_keeps_to_one_side(tmp_path):
    painting = Painting(tmp_path)
    column = {(tile, spot): False for tile in (3, 7, 11) for spot in range(8)}
    painting.bench.run(marking.mark, painting.home, painting.terrain, column)
    assert set(painting.paint([(x, y) for x in (2, 5) for y in range(6)])) == {"..e..e.."}


def test_a_terrain_of_corners_is_painted_on_corners(tmp_path):
    painting = Painting(tmp_path, "corner")
    assert painting.paint([(2, 2), (3, 2)])[1:3] == [".abc....", ".ijk...."]
    assert painting.paint([(3, 2)], erases=True)[1:3] == [".ac.....", ".ik....."]
    assert set(painting.paint([(2, 2)], erases=True)) == {"........"}


def test_two_terrains_of_one_set_meet_through_their_shared_tiles(tmp_path):
    painting = Painting(tmp_path, "corner")
    bench, home = painting.bench, painting.home
    water = bench.run(marking.add_terrain, home, "Water", 0)
    (tileset,) = tilesets_in(Change(bench.project), home.key)
    free = {
        (tile - 1, spot): True
        for tile, marks in tileset.wang_sets[0].marks.items()
        for spot in (1, 3, 5, 7)
        if not marks[spot]
    }
    bench.run(marking.mark, home, water, free)
    painting.mark(water, Area(3, 4, 1, 1))
    assert set(painting.paint(strokes.cells_of(Area(0, 0, 9, 7)), color=2)) == {"tttttttt"}
    assert painting.paint([(2, 2), (3, 2)])[:4] == ["tttttttt", "tabctttt", "tijktttt", "tttttttt"]


def test_a_stamp_turns_as_its_picture_would():
    picture = np.asarray(varied.blotches(32, 16))

    def drawn(stamp):
        def tile(number):
            pixels = picture[:, 16 * (number % 4 - 1) :][:, :16]
            pixels = pixels.swapaxes(0, 1) if number >> 29 & 1 else pixels
            return pixels[:: -1 if number >> 30 & 1 else 1, :: -1 if number >> 31 else 1]

        return np.vstack([np.hstack([tile(it) for it in row]) for row in stamp.rows])

    stamp, wanted = Stamp(((1, 2),)), Image.fromarray(picture)
    ways = {
        Stamp.turned: Image.Transpose.ROTATE_270,
        Stamp.mirrored: Image.Transpose.FLIP_LEFT_RIGHT,
        Stamp.upside_down: Image.Transpose.FLIP_TOP_BOTTOM,
    }
    for turn in random.Random(2).choices(list(ways), k=12):
        stamp, wanted = turn(stamp), wanted.transpose(ways[turn])
        assert (drawn(stamp) == np.asarray(wanted)).all()


@pytest.mark.parametrize("lattice", varied.LATTICES)
def test_a_fill_crosses_only_shared_sides(tmp_path, lattice):
    key = varied.save_map(
        tmp_path, [varied.sheet(tmp_path)], [varied.tile_layer([1] * 42)], lattice
    )
    tiled = loaded(Workbench(tmp_path, {}), key)
    layer, grid = tiled.layers[0], tiled.lattice

    def corners(cell):
        return {Vec2(*point) + grid.corner(*cell) for point in grid.shape().points}

    for start in ((3, 2), (2, 3)):
        others = [it for it in strokes.cells_of(tiled.area) if it != start]
        for other in others:
            for cell in (start, other):
                layer.cells.put(*cell, 2)
            is_joined = other in strokes.region(tiled, layer, start)
            assert is_joined == (len(corners(start) & corners(other)) == 2)
            for cell in (start, other):
                layer.cells.put(*cell, 1)
