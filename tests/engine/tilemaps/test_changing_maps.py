import random

import pytest

from support.tiled import write_map
from support.varied_maps import (
    LATTICES,
    chunked_layer,
    properties,
    save_map,
    scattered,
    sheet,
    tile_layer,
)
from wireplay_engine.files.assets import Assets
from wireplay_engine.pathfinding.nav_grid import NavGrid
from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.service import Physics
from wireplay_engine.rendering.batch import SpriteBatch
from wireplay_engine.rendering.view import View
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.scene import Scene
from wireplay_engine.tilemaps.editing import ChangedBlock, LayerState, MapState
from wireplay_engine.tilemaps.lattices import Area
from wireplay_engine.tilemaps.tile_map import TileMap
from wireplay_engine.world.values import Vec2


def add_map(root, strict=True, **fields):
    scene = Scene(strict=strict)
    scene.services[Assets].root = root
    return scene.create_object("Level").add_component(TileMap, **fields)


@pytest.fixture
def made(tmp_path):
    sheet(tmp_path, size=(8, 10), margin=1, spacing=2)
    cut = {"tile_size": Vec2(8, 10), "margin": 1, "spacing": 2}
    return add_map(tmp_path, tileset="sheet.png", solid_tiles=[2], **cut)


def sources(level):
    batch = SpriteBatch()
    for paint in level.scene.services[View].painters:
        paint(batch)
    return [each.draw.sources.tolist() for each in batch.commands]


def tiles(level, layer=""):
    return [
        [level.tile_at(Vec2(x, y), layer) for x in range(level.columns)] for y in range(level.rows)
    ]


def test_a_map_is_made_from_a_picture(made):
    assert (made.columns, made.size, sources(made)) == (0, (0, 0), [])
    made.resize(2, 1)
    made.fill(6)
    made.set_tile(Vec2(1, 0), 2)
    assert (made.size, sources(made)) == ((16, 10), [[[21, 13, 8, 10], [11, 1, 8, 10]]])
    physics = made.scene.services[Physics]
    assert [len(physics.overlap_point(Vec2(x, 5))) for x in (4, 12)] == [0, 1]
    made.add_layer("Items")
    made.set_tile(Vec2(0, 0), 1)
    assert (tiles(made), tiles(made, "Ground")) == ([[1, 2]], [[6, 2]])


def test_a_map_is_made_from_a_tiled_tileset(tmp_path):
    write_map(tmp_path, ["."])
    level = add_map(tmp_path, tileset="art/ground.tsx")
    level.resize(2, 1)
    level.set_tile(Vec2(1, 0), 2)
    assert (level.size, level.is_solid_at(Vec2(1, 0))) == ((32, 16), True)


def test_resizing_keeps_what_fits_and_another_tileset_keeps_everything(made, tmp_path):
    made.resize(40, 40)
    made.fill(2)
    made.resize(1, 2)
    made.resize(2, 3)
    assert tiles(made) == [[2, 0], [2, 0], [0, 0]]
    assert made.scene.services[Physics].overlap_point(Vec2(300, 300)) == []
    sheet(tmp_path, name="winter.png")
    made.tileset, made.solid_tiles = "winter.png", []
    assert (tiles(made), made.is_solid_at(Vec2(0, 0))) == ([[2, 0], [2, 0], [0, 0]], False)


@pytest.mark.parametrize(("field", "bad"), [("tileset", "gone.png"), ("tile_size", Vec2(0, 0))])
def test_the_cells_outlast_a_tileset_that_cannot_be_used(tmp_path, field, bad):
    sheet(tmp_path)
    made = add_map(tmp_path, strict=False, tileset="sheet.png", solid_tiles=[2])
    good = getattr(made, field)
    made.resize(2, 1)
    made.set_tile(Vec2(1, 0), 2)
    setattr(made, field, bad)
    made.scene.tick(1 / 60)
    assert (len(made.scene.errors), made.is_solid_at(Vec2(1, 0))) == (1, False)
    assert not any(sources(made))
    setattr(made, field, good)
    assert (tiles(made), made.is_solid_at(Vec2(1, 0))) == ([[0, 2]], True)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda it: it.set_tile(Vec2(0, 0), 1), "sheet.png: there is no cell 0, 0"),
        (lambda it: it.fill(7), "no tileset has a tile 7"),
        (lambda it: it.fill(1, "Sky"), 'no tile layer "Sky"; it has "Ground"'),
        (lambda it: it.resize(-1, 3), "not -1 by 3"),
        (lambda it: it.resize(float("nan"), 3), "sheet.png: columns must be a number"),
        (lambda it: it.resize(10**6, 10**6), "32,000,000 cells"),
        (lambda it: (it.resize(1, 10**7), it.fill(1)), "32,000,000 cells"),
        (lambda it: it.add_layer("Ground"), "a name of its own"),
    ],
)
def test_impossible_changes_are_named(made, change, words):
    with pytest.raises(GameError, match=words):
        change(made)


def test_a_subclass_keeps_its_own_field_of_a_new_name(tmp_path):
    class Level(TileMap):
        tileset: int = 3

    scene = Scene(strict=True)
    assert scene.create_object("Level").add_component(Level).columns == 0


def test_an_infinite_map_grows(tmp_path):
    file = save_map(tmp_path, [sheet(tmp_path)], [chunked_layer([(-16, 0)])], infinite=True)
    level = add_map(tmp_path, file=file)
    assert (level.first_cell, level.top_left, level.columns) == ((-16, 0), (-256, 0), 16)
    level.set_tile(Vec2(5000, -1), 3)
    assert (level.first_cell, level.columns, level.tile_at(Vec2(5000, -1))) == ((-16, -16), 5024, 3)


def _shaped(root):
    """Tile 1 fills its cell. The others are boxes that overlap, a slope and a ledge."""
    shapes = [
        {"x": 0, "y": 0, "width": 16, "height": 8},
        {"x": -4.3, "y": 0, "width": 24.6, "height": 16},
        {"x": 0, "y": 16, "polygon": [{"x": 0, "y": 0}, {"x": 16, "y": -16}, {"x": 16, "y": 0}]},
    ]
    described = [{"id": n, "objectgroup": {"objects": [it]}} for n, it in enumerate(shapes, 1)]
    return sheet(root, tiles=[*described, {"id": 4, "properties": properties(one_way=True)}])


def keyed(level):
    return {it.key: it for it in level._outlines()}


@pytest.mark.parametrize(
    "lattice", ["orthogonal", "isometric", "staggered-x-odd", "hexagonal-y-even"]
)
def test_edited_shapes_are_those_of_a_map_that_was_loaded_so(tmp_path, lattice):
    solid, numbers = properties(collision=True), [0, 0, 1, 1, 1, 1, 2, 3, 4, 5]
    layers = [
        tile_layer(scattered(42, numbers, 3, seed), name=str(seed), properties=solid, offsetx=shift)
        for seed, shift in enumerate([0, 0, 8.1])
    ]
    file = save_map(tmp_path, [_shaped(tmp_path)], layers, lattice)
    level, twin = add_map(tmp_path, file=file), add_map(tmp_path, file=file)
    shapes, dice = keyed(level), random.Random(1)
    for _ in range(40):
        for _ in range(dice.randrange(1, 8)):
            cell = Vec2(dice.randrange(7), dice.randrange(6))
            level.set_tile(cell, dice.choice(numbers), dice.choice("012"))
        dropped, added = level._terrain.edits()
        for key in dropped:
            del shapes[key]
        assert not shapes.keys() & added.keys()
        shapes |= added
        twin._restore(level._capture())
        plain = [
            {key: (it.convex.points, it.surface) for key, it in each.items()}
            for each in (shapes, keyed(twin))
        ]
        assert plain[0] == plain[1]


def test_one_tile_changes_only_the_shapes_beside_it(made):
    made.resize(300, 300)
    made.fill(2)
    made._outlines()
    made.set_tile(Vec2(100, 100), 0)
    dropped, added = made._terrain.edits()
    assert (len(dropped), len(added)) == (1, 4)


def test_a_checkpoint_brings_back_tiles_layers_size_and_paths(made):
    made.resize(40, 2)
    made.set_tile(Vec2(1, 0), 2)
    grid = made.game_object.add_component(NavGrid, tile_map=made)
    grid.set_cost(Vec2(4, 15), 0.5)
    scene, ends = made.scene, (Vec2(4, 5), Vec2(20, 5))
    before, point = (tiles(made), sources(made), grid.find_path(*ends)), scene.checkpoint()
    assert len(before[2]) == 5
    for _ in range(2):
        made.resize(3, 3)
        made.add_layer("More")
        made.fill(2)
        grid.set_blocked(Vec2(12, 15))
        assert not grid.has_path(*ends)
        made.game_object.destroy()
        scene.tick(0.1)
        scene.restore(point)
        assert (tiles(made), sources(made), grid.find_path(*ends)) == before
        assert grid.cost_at(Vec2(4, 15)) == 0.5


def fixtures(level):
    rigs = level.scene.services[Physics]._world.rigs
    return {it.order[1]: it for it in rigs.fixtures_of(level)}


def test_a_restore_remakes_only_the_shapes_whose_tiles_differ(tmp_path):
    level = add_map(tmp_path, file=write_map(tmp_path, ["#." * 10, "." * 20] * 10))
    level.add_layer("More")
    level.scene.tick(1 / 60)
    point, before = level.scene.checkpoint(), fixtures(level)
    level.scene.restore(point)
    assert fixtures(level) == before and len(before) == 100
    level.set_tile(Vec2(0, 0), 0, "Ground")
    level.scene.tick(1 / 60)
    level.scene.restore(point)
    after = fixtures(level)
    assert after.keys() == before.keys()
    assert sum(after[key] is not before[key] for key in before) == 1


@pytest.mark.parametrize("seed", range(3))
def test_shapes_and_paths_go_back_with_a_map_however_it_was_changed(made, seed):
    scene, owner, dice, points = made.scene, made.game_object, random.Random(seed), []
    made.resize(6, 6)
    grid = owner.add_component(NavGrid, tile_map=made)
    block = scene.create_object("Block")
    block.add_component(Collider, size=Vec2(4, 4))

    def cell():
        return Vec2(dice.randrange(5), dice.randrange(5))

    def sight():
        places = [Vec2(x * 8 + 1, y * 10 + 1) for x in range(7) for y in range(7)]
        physics = scene.services[Physics]
        hit = [physics.overlap_point(it, [layer]) for it in places for layer in ("default", "wall")]
        return hit, [grid.is_free(it) for it in places]

    changes = [
        *[lambda: made.set_tile(cell(), dice.choice([0, 2, 2]))] * 6,
        lambda: made.fill(dice.choice([0, 2])),
        lambda: made.resize(dice.randrange(5, 8), 6),
        lambda: made.add_layer(str(dice.random())),
        lambda: setattr(made, "physics_layer", dice.choice(["default", "wall"])),
        lambda: setattr(made, "solid_tiles", dice.choice([[], [2], [2]])),
        lambda: setattr(made, "enabled", dice.random() < 0.8),
        lambda: setattr(owner, "position", cell() * 4),
        lambda: setattr(owner, "scale", Vec2(1, dice.choice([1, 2]))),
        lambda: setattr(block, "position", cell() * (8, 10)),
        *[lambda: scene.tick(1 / 60)] * 3,
    ]
    for _ in range(25):
        for change in dice.choices(changes, k=4):
            change()
        points.append((scene.checkpoint(), sight()))
        dice.choice(changes)()
        point, seen = dice.choice(points[-3:])
        scene.restore(point)
        assert sight() == seen


def test_a_state_has_only_what_differs_from_the_file(tmp_path):
    level = add_map(tmp_path, file=write_map(tmp_path, ["#" * 100] * 100))
    assert level._capture() == MapState()
    level.set_tile(Vec2(70, 40), 0)
    ((name, _, _, ((x, y, runs),)),) = level._capture().layers
    assert (name, x, y, len(runs)) == ("Ground", 2, 1, 24)
    level.set_tile(Vec2(70, 40), 1)
    assert level._capture() == MapState()


@pytest.mark.parametrize(
    "state",
    [
        MapState(Area(0, 0, -1, 4)),
        MapState(Area(0, 0, 10**15, 4)),
        MapState(None, (LayerState("Ground", blocks=(ChangedBlock(0, 0, b"\xff" * 8),)),)),
        MapState(None, (LayerState("Ground", blocks=(ChangedBlock(0, 0, b"abc"),)),)),
        MapState(None, (LayerState("Ground", blocks=(ChangedBlock(2**62, 0, b""),)),)),
    ],
)
def test_a_senseless_state_is_refused_and_changes_nothing(made, state):
    made.resize(1, 1)
    made.fill(3)
    with pytest.raises(ValueError):
        made._restore(state)
    assert tiles(made) == [[3]]


def test_a_nav_grid_follows_the_tiles_and_keeps_what_was_set_by_hand(made):
    made.resize(3, 2)
    grid = made.game_object.add_component(NavGrid, tile_map=made)
    ends = Vec2(4, 5), Vec2(20, 5)
    assert len(grid.find_path(*ends)) == 3
    made.set_tile(Vec2(1, 0), 2)
    assert len(grid.find_path(*ends)) == 5
    grid.set_blocked(Vec2(12, 15))
    assert not grid.has_path(*ends)
    made.resize(4, 3)
    assert (len(grid.find_path(*ends)), grid.columns) == (7, 4)


@pytest.mark.parametrize("lattice", LATTICES)
def test_cells_shapes_and_paths_agree_on_each_lattice(tmp_path, lattice):
    walls = tile_layer(scattered(42, [0, 0, 1]), properties=properties(collision=True))
    level = add_map(tmp_path, file=save_map(tmp_path, [sheet(tmp_path)], [walls], lattice))
    level.game_object.position, level.game_object.scale = Vec2(7, -30), Vec2(2, 1.5)
    physics, dice = level.scene.services[Physics], random.Random(2)
    cells = [Vec2(x, y) for x in range(-3, 10) for y in range(-3, 9)]
    assert [level.world_to_cell(level.cell_to_world(cell)) for cell in cells] == cells
    for _ in range(300):
        point = level.top_left + level.size * (dice.uniform(-0.1, 1.1), dice.uniform(-0.1, 1.1))
        assert bool(physics.overlap_point(point)) == level.is_solid_at(level.world_to_cell(point))
    grid = level.game_object.add_component(NavGrid, tile_map=level)
    free = [level.cell_to_world(it) for it in cells if grid.is_free(level.cell_to_world(it))]

    # Two cells are neighbours if they share an edge: the line between them meets no third.
    def adjoin(a, b):
        met = (a + (b - a) * share + Vec2(0.01, 0.02) for share in (0.25, 0.4, 0.5, 0.6, 0.75))
        beside = ((a + b) / 2 + (b - a).rotated(turn) * 0.02 for turn in (90, -90))
        return {grid.snap_to_cell(it) for it in (*met, *beside)} == {a, b}

    steps, edge = {free[0]: 1}, [free[0]]
    for a in edge:
        for b in (it for it in free if it not in steps and (it - a).length < 70 and adjoin(a, it)):
            steps[b] = steps[a] + 1
            edge.append(b)
    assert [len(grid.find_path(free[0], it)) for it in free] == [steps.get(it, 0) for it in free]
    grid.diagonal = True
    assert all(0 < len(grid.find_path(free[0], it)) <= steps[it] for it in steps)
