import pytest

from support.physics import Ear, box, character, step
from support.tiled import write_map
from wireplay_engine.files.assets import Assets
from wireplay_engine.pathfinding.nav_grid import NavGrid
from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.service import Physics
from wireplay_engine.rendering.batch import FLIP_X, SpriteBatch
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.scene import Scene
from wireplay_engine.tilemaps.inspection import inspect_map
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.world.values import Vec2

HILL = [
    "--..........",
    "..../#\\.....",
    ".../###\\..~~",
    "############",
    "############",
]
formats = pytest.mark.parametrize("suffix", ["tmx", "tmj"])


class Spawner(Assets):
    def spawn(self, prefab, position=None, rotation=None, parent=None, props=None):
        self.spawned.append((prefab, position, props))
        game_object = parent.scene.create_object("prefab", parent, position=position)
        game_object.add_component(Collider, trigger=True)
        return game_object


def load(root, path, strict=True, **options):
    scene = Scene(strict=strict, **options)
    assets = scene.services.add(Spawner(scene), Assets)
    assets.root, assets.spawned = root, []
    return scene.create_object("Level").add_component(TileMap, file=path)


def drawn(scene):
    batch = SpriteBatch()
    for paint in scene.services[View].painters:
        paint(batch)
    return [command.draw for command in batch.commands]


@formats
@pytest.mark.parametrize("packed", [False, True])
def test_sizes_and_tile_queries(tmp_path, suffix, packed):
    level = load(tmp_path, write_map(tmp_path, HILL, suffix, packed=packed))
    level.game_object.position, level.game_object.scale = Vec2(100, 0), Vec2(2, 2)
    assert (level.columns, level.rows, level.size) == (12, 5, (384, 160))
    assert level.world_to_cell(Vec2(99, 70)) == (-1, 2)
    assert level.cell_to_world(Vec2(1, 2)) == (148, 80)
    assert [level.tile_at(Vec2(x, 1)) for x in (-1, 3, 4, 5, 6)] == [0, 0, 2, 1, 2]
    assert level.tile_class_at(Vec2(5, 1), "Ground") == "rock"
    assert level.tile_property_at(Vec2(0, 0), "one_way") == 1
    assert [level.is_solid_at(Vec2(x, 2)) for x in (0, 5, 10)] == [False, True, False]
    assert level.scene.services[Physics].raycast(Vec2(110, 40), Vec2(110, 400)).point == (110, 96)


@formats
def test_a_character_walks_over_flipped_slopes_into_water(tmp_path, suffix):
    level = load(tmp_path, write_map(tmp_path, HILL, suffix))
    hero = character(level.scene, 20, 48)
    ear = hero.game_object.add_component(Ear)
    heights = []
    for _ in range(80):
        hero.velocity = Vec2(120, hero.velocity.y)
        step(level.scene)
        assert hero.is_on_ground
        heights.append(hero.game_object.position.y)
    assert (min(heights), heights[-1]) == pytest.approx((16, 48), abs=0.05)
    assert ear.heard == ["start Level", "landed", "enter Level"]
    assert len(level._outlines()) == 9  # four slopes, three boxes, the ledge and the water


def test_set_tile_changes_the_collision_at_once(tmp_path):
    level = load(tmp_path, write_map(tmp_path, HILL))
    physics = level.scene.services[Physics]
    assert physics.overlap_point(Vec2(8, 56)) == [level.game_object]
    level.set_tile(Vec2(0, 3), 0, "Ground")
    assert physics.overlap_point(Vec2(8, 56)) == []


def test_a_trigger_hears_the_map_only_once_it_has_moved(tmp_path):
    level = load(tmp_path, write_map(tmp_path, HILL))
    coin = box(level.scene, 8, 48, 8, 8, trigger=True).add_component(Ear)
    step(level.scene, 2)
    assert coin.heard == []
    coin.game_object.position += Vec2(1, 0)
    step(level.scene)
    assert coin.heard == ["enter Level"]


@formats
def test_objects_spawn_prefabs(tmp_path, suffix):
    coin = {"prefab": "../coin.prefab", "value": 5, "rare": True}
    zone = {"prefab": "../zone.prefab", "fit_collider": True}
    objects = [
        {"x": 16, "y": 32, "width": 16, "height": 16, "gid": 1, "properties": coin},
        {"name": "Pit", "x": 0, "y": 0, "width": 60, "height": 10, "properties": zone},
        {"name": "Start", "x": 5, "y": 6},
    ]
    path = write_map(tmp_path, HILL, suffix, objects)
    level = load(tmp_path, path)
    scene = level.scene
    assert scene.services[Assets].spawned == [
        ("coin.prefab", (24, 24), {"value": 5, "rare": True}),
        ("zone.prefab", (30, 5), {}),
    ]
    assert scene.find("Pit").get_component(Collider).size == (60, 10)
    assert level.object_position("Start") == (5, 6)
    level.game_object.clone().destroy()
    assert len(scene.services[Assets].spawned) == 2
    level.file = ""
    assert scene.find("Pit") is None
    assert load(tmp_path, path, mode="editor").scene.services[Assets].spawned == []
    (tmp_path / "coin.prefab").touch()
    problem = f'{path}: object 2 ("Pit"): there is no file "zone.prefab"'
    report = inspect_map(tmp_path, path)
    assert report.problems[0].startswith(problem)
    assert report[2:] == (["coin.prefab"], ["art/tiles.png"], ["art/ground.tsx"], ["water"])


@formats
@pytest.mark.parametrize("mode", ["game", "editor"])
def test_drawing_is_culled_and_follows_the_layer(tmp_path, suffix, mode):
    path = write_map(tmp_path, ["\\" * 300] * 200, suffix, opacity=0.5, parallaxx=0.5, offsety=3)
    (quads,) = drawn(load(tmp_path, path, mode=mode).scene)
    assert (quads.image, quads.color.a, len(quads.targets)) == ("art/tiles.png", 0.5, 38 * 38)
    assert quads.targets[0].tolist() == [200, 3, 16, 16]
    assert (quads.sources[0].tolist(), quads.flips[0]) == ([16, 0, 16, 16], FLIP_X)


def test_animated_tiles_decorations_and_image_layers(tmp_path):
    path = write_map(tmp_path, ["~"], objects=[{"x": 4, "y": 40, "gid": 1}])
    sky = '<group offsetx="2"><imagelayer repeatx="1"><image source="../art/tiles.png"/>'
    file = tmp_path / path
    file.write_text(file.read_text().replace("</map>", f"{sky}</imagelayer></group></map>"))
    scene = load(tmp_path, path).scene
    water, rock, picture = drawn(scene)
    assert (water.sources[0, 0], rock.targets.tolist()) == (0, [[4, 24, 16, 16]])
    assert picture.targets[:, 0].tolist() == list(range(-46, 800, 48))
    step(scene, 6)
    assert drawn(scene)[0].sources[0, 0] == 16


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@formats
def test_a_map_as_people_save_it(tmp_path, suffix, encoding):
    file = tmp_path / write_map(tmp_path, HILL, suffix)
    file.write_bytes(("\r\n" + file.read_text()).encode(encoding))
    assert load(tmp_path, f"maps\\level.{suffix}").columns == 12


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("maps/level.tmx", "orthogonal", "oblique", "oblique maps are not supported"),
        ("maps/level.tmx", "<layer ", '<layer mode="multiply" ', "the blend mode multiply"),
        ("maps/level.tmx", "<object ", '<object template="../../a.tx" ', "outside the project"),
        ("maps/level.tmx", "<object ", '<object gid="1" opacity="0.5" ', "own opacity"),
        ("maps/level.tmx", '"csv"', '"base85"', 'the encoding "base85"'),
        ("maps/level.tmx", "</map>", "", "damaged"),
        ("maps/level.tmx", "3,3,", "3,", "does not match"),
        ("maps/level.tmx", "3,3,", "3,77,", "tile 77"),
        ("maps/level.tmx", "3,3,", "3,-1,", "damaged"),
        ("maps/level.tmx", '"12"', '"99999999"', "cells"),
        ("maps/level.tmx", "ground.tsx", "gone.tsx", 'no file "art/gone.tsx"'),
        ("maps/level.tmx", "../art", "../../art", "outside the project"),
        ("maps/level.tmj", '"tilewidth"', '"tw"', "'tilewidth' is missing"),
        ("maps/level.tmj", "]}", "", "damaged"),
        ("art/ground.tsx", "</tileset>", "", "damaged"),
        ("art/ground.tsx", "tiles.png", "gone.png", 'no file "art/gone.png"'),
        ("art/ground.tsx", "tiles.png", "../../tiles.png", "outside the project"),
        ("art/ground.tsx", 'height="4"/>', 'height="4"><capsule/></object>', "object 1: capsule"),
        ("art/ground.tsx", 'source="tiles.png"', 'source="data:image/png;base64,"', "inside the"),
    ],
)
def test_a_bad_file_is_named_with_who_asked(tmp_path, file, old, new, words):
    suffix = "tmj" if file.endswith("tmj") else "tmx"
    path = write_map(tmp_path, HILL, suffix, [{"x": 1, "y": 1}])
    (tmp_path / file).write_text((tmp_path / file).read_text().replace(old, new))
    scene = load(tmp_path, path, strict=False).scene
    step(scene, 2)
    drawn(scene)
    (error,) = scene.errors
    assert error.message.startswith(f"{file}: ") and words in error.message
    assert (error.object_name, error.count) == ("Level", 1)
    assert inspect_map(tmp_path, path).problems == [error.message]


@formats
def test_compressed_data_is_not_unpacked_past_its_size(tmp_path, suffix):
    path = write_map(tmp_path, HILL, suffix, packed=True, width=2)
    assert "does not match its size" in inspect_map(tmp_path, path).problems[0]


def test_a_nav_grid_takes_walls_and_costs_from_a_map(tmp_path):
    level = load(tmp_path, write_map(tmp_path, [".m.", ".#.", "..."]))
    grid = level.game_object.add_component(NavGrid, tile_map=level)
    path = grid.find_path(Vec2(1, 1), Vec2(40, 1))
    assert path == [(8, 8), (8, 24), (8, 40), (24, 40), (40, 40), (40, 24), (40, 8)]
