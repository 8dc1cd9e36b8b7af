"""Grids: in graphs, in scenes, in saved data and in Python."""

import random

import networkx as nx
import pytest

from support.graphs import Stage, problems_of, run, run_on_both_tiers
from support.projects import write_project
from wireplay import CellGrid, GraphError, node
from wireplay.editing.scenes.spelling import spell
from wireplay.testing import Game

BASICS = """
const SHAPE = grid(["#.", ".#"])
var who: grid[object] = grid(2, 1, none)
var grid: grid[float] = grid(2, 1, 0)
var unset: grid[int]

on start {
    let alias = grid
    alias[vec2(1.5, 0)] += 2
    who[vec2(0, 0)] = self
    log("{grid} {who.values()[1]} {unset.columns} {vec2(1, 0) in grid} {vec2(-0.5, 0) in grid}")
    let bags = grid(2, 1, [0])
    bags[vec2(0, 0)].append(1)
    log(bags)
    let mine = SHAPE
    for cell, sign in mine {
        mine.fill("!")
        if sign == "#" { log(cell) }
    }
    log([cell.x for cell in SHAPE if SHAPE[cell] == "."])
    log(length(SHAPE.neighbors(vec2(0, 0), diagonal = true)))
    tween(grid[vec2(0, 0)], 4, 0.1)
    log(grid)
    log(grid[vec2(2, 0)])
}
on start { log(grid([[1], [2, 3]])) }
on start { log(grid(-1, 2, 0)) }
on start { log(grid(99999, 99999, 0)) }
on start { log(grid([1, 2, 3], 2)) }
"""


def test_a_grid_is_shared_and_indexed_by_cells():
    assert run_on_both_tiers(BASICS) == [
        *("grid([[0.0, 2.0]]) none 0 true false", "grid([[[0, 1], [0]]])"),
        *("(0.0, 0.0)", "(1.0, 1.0)", "[1.0, 0.0]", "3", "grid([[4.0, 2.0]])"),
        "a grid's rows must all have the same length",
        "a grid cannot have a negative size",
        "a string, a list or a map cannot be longer than 16,777,216",
        "the values do not fill a whole number of rows",
        "there is no cell (2, 0) in a grid of 2 by 1",
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("log(g[0])", "a grid's cell needs a vec2"),
        ("log(g[0, 1])", "write `[vec2(x, y)]`"),
        ("g.columns = 3", "read-only"),
        ("g.values.append(1)", "changes only the copy"),
        ("K[vec2()] = 1", "is a const"),
        ("K.fill(1)", "is a const"),
        ("let other: grid = g", "as in `grid[int]`"),
        ("let other = grid(1, 1, none)", "is unclear"),
        ("g.neighbours(vec2())", "did you mean `neighbors`"),
    ],
)
def test_mistakes(text, words):
    source = f"const K = grid(1, 1, 0)\nvar g = K\non start {{ {text} }}"
    assert words in problems_of(source)[0].message


@pytest.mark.slow
def test_a_destroyed_object_is_the_same_wall_as_none():
    text = """on start { let gone = create_object("A"); let g = grid([[self, gone, self]])
    gone.destroy(); log(g.distances(vec2(), [none])) }"""
    assert run_on_both_tiers(text) == ["grid([[0, -1, -1]])"]


def test_a_games_own_names_hide_the_new_ones():
    text = "record grid { n: int }\nfunc cells() -> grid { return grid(3) }\n"
    assert run(text + "on start { log(cells().n) }") == ["3"]


SIGHT = """
prop walls: grid[bool]
func view(cell: vec2, radius: float) -> list[vec2] {
    return walls.field_of_view(cell, radius, [true])
}
func singly(cell: vec2) -> list[vec2] {
    return [it for it in walls if walls.can_see(cell, it, [true])]
}
func steps(cell: vec2) -> grid[int] { return walls.distances(cell, [true]) }
"""
VIEW = [
    "ooooooooo",
    "oooooo   ",
    "o@o#     ",
    "oooooo   ",
    "oo#oooooo",
    "oo  ooooo",
]


def test_a_wall_casts_a_shadow():
    walls = CellGrid(9, 6, [sign == "#" for sign in "".join(VIEW)])
    seen = Stage().add(SIGHT, walls=walls).view((1, 2), 99)
    shown = ["".join(" o"[(x, y) in seen] for x in range(9)) for y in range(6)]
    assert shown == [row.replace("#", "o").replace("@", "o") for row in VIEW]


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(it, marks=pytest.mark.slow) for it in range(1, 6))]
)
def test_sight_is_mutual_and_distances_are_shortest(seed):
    dice, cells = random.Random(seed), [(x, y) for y in range(7) for x in range(9)]
    walls = CellGrid(9, 7, [dice.random() < 0.1 + seed * 0.05 for _ in cells])
    instance = Stage().add(SIGHT, walls=walls)
    floors = [cell for cell in cells if not walls.at(cell)]
    views = {cell: instance.view(cell, 99) for cell in floors}
    for cell, seen in views.items():
        assert all(cell in views[other] for other in seen if other in views)
        assert sorted(seen) == sorted(instance.singly(cell))
    start, near = floors[0], instance.view(floors[0], 2.5)
    assert near == [it for it in views[start] if (it - start).length <= 2.5]
    ways = nx.shortest_path_length(nx.grid_2d_graph(9, 7).subgraph(floors), start)
    assert instance.steps(start).values == [ways.get(cell, -1) for cell in cells]


@node("test/dig")
def dig(cave: CellGrid[int]) -> CellGrid[int]:
    cave.put((1, 0), cave.at((0, 0)) + 1)
    return CellGrid(cave.columns, cave.values[0], [7, 8])


def test_python_shares_a_grid():
    text = "on start { let g = grid(2, 1, 1); for _ in range(2) { let r = dig(g); log([g, r]); "
    assert run_on_both_tiers(text + "g.fill(3) } }", things=[dig]) == [
        "[grid([[1, 2]]), grid([[7, 8]])]",
        "its result is wrong: a grid of 2 by 3 cannot have 2 values",
    ]


KEEPER = """
enum Tile { Floor, Wall }
prop tiles: grid[Tile]
prop signs: grid[string]
on start {
    tiles[vec2(0, 0)] = Tile.Wall
    save("floor", tiles)
    log(saved("floor", grid(0, 0, Tile.Floor)) == tiles)
    log("{tiles} {signs}")
}
"""


def test_scenes_and_saved_data_hold_grids(tmp_path):
    props = 'tiles = grid(2, 1, Tile.Floor); signs = grid(["ab", "cd"])'
    scene = f'object A {{ Script {{ graph = "keeper.graph"; {props} }} }}'
    game = Game(write_project(tmp_path, {"main.scene": scene, "keeper.graph": KEEPER}))
    game.step()
    assert game.log == ["true", 'grid([["Wall", "Floor"]]) grid([["a", "b"], ["c", "d"]])']
    game.close()


def test_each_spawn_has_its_own_grid_and_json_can_hold_one(tmp_path):
    files = {
        "main.scene": 'object A { Script { graph = "a.graph" } }',
        "a.graph": 'const G: grid[int] = data("g.json")\n'
        'on start { log(G); spawn("p.prefab"); spawn("p.prefab") }',
        "g.json": "[[1, 2], [3, 4]]",
        "p.prefab": 'object P { Script { graph = "p.graph"; g = grid([[1, 2]]) } }',
        "p.graph": "prop g: grid[int]\non start { g[vec2()] += 1; log(g) }",
    }
    game = Game(write_project(tmp_path, files))
    game.step(2)
    assert game.log == ["grid([[1, 2], [3, 4]])", "grid([[2, 2]])", "grid([[2, 2]])"]
    with pytest.raises(GraphError, match=r"g.json:1:7: .*the same length"):
        Game(write_project(tmp_path / "uneven", files | {"g.json": "[[1], [2, 3]]"}))


def test_the_inspector_spells_a_grid():
    assert spell(CellGrid(2, 1, [1, 2])) == "grid([[1, 2]])"
    assert spell(CellGrid(2, 1, [1, 1])) == "grid(2, 1, 1)"


def test_a_saved_cell_that_no_longer_fits_starts_afresh():
    text = 'enum Tile { Floor, Wall }\non start { save("g", grid([["Wall", "Lava"]]))\n'
    stage = Stage()
    stage.add(text + 'log(saved("g", grid(0, 0, Tile.Wall))) }')
    assert stage.tick() == ['grid([["Wall", "Floor"]])']
    assert "not a choice of Tile" in stage.errors[0]
