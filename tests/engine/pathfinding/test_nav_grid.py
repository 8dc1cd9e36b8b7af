import math
import random
from itertools import pairwise, product

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wireplay_engine.pathfinding.nav_grid import NavGrid
from wireplay_engine.scene.errors import GameError
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2


def new_grid(position=(0, 0), **fields):
    return Scene(strict=True).create_object(position=position).add_component(NavGrid, **fields)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([1, 1, 0.5, 4, None]), min_size=30, max_size=30), st.booleans())
def test_a_path_is_the_cheapest_and_cuts_no_corner(cells, diagonal):
    grid = new_grid(columns=6, rows=5, cell_size=Vec2(2, 2), diagonal=diagonal)
    costs = dict(zip(product(range(1, 12, 2), range(1, 10, 2)), [1, *cells[1:]], strict=True))
    for at, cost in costs.items():
        grid.set_cost(at, cost) if cost else grid.set_blocked(at)
    graph = networkx.DiGraph()
    graph.add_nodes_from(costs)
    for a, b in product(costs, costs):
        length = math.dist(a, b) / 2
        is_open = costs[b] and costs[a[0], b[1]] and costs[b[0], a[1]]
        if is_open and 0 < length < (1.5 if diagonal else 1.1):
            graph.add_edge(a, b, weight=length * costs[b])
    path = grid.find_path(Vec2(1, 1), Vec2(11, 9))
    assert bool(path) == networkx.has_path(graph, (1, 1), (11, 9))
    assert grid.has_path(Vec2(1, 1), Vec2(11, 9)) == bool(path)
    if path:
        total = sum(graph[a][b]["weight"] for a, b in pairwise(path))
        assert total == pytest.approx(networkx.dijkstra_path_length(graph, (1, 1), (11, 9)))


@pytest.mark.parametrize("diagonal", [False, True])
def test_has_path_agrees_with_find_path_between_any_cells(diagonal):
    chance, answers = random.Random(1), set()
    grid = new_grid(columns=5, rows=4, cell_size=Vec2(1, 1), diagonal=diagonal)
    cells = [Vec2(x, y) for x, y in product(range(5), range(4))]
    for _ in range(12):
        for cell in cells:
            grid.set_blocked(cell, chance.random() < 0.35)
        for start, goal in product([*cells, Vec2(-1, 0)], repeat=2):
            answers.add(found := grid.has_path(start, goal))
            assert found is bool(grid.find_path(start, goal))
    assert answers == {False, True}


def test_placing_towers():
    grid = new_grid((100, 0), columns=3, rows=2, cell_size=Vec2(10, 10))
    start, goal, top, bottom = Vec2(101, 1), Vec2(129, 1), Vec2(115, 5), Vec2(115, 15)
    assert grid.snap_to_cell(Vec2(111, 19)) == bottom
    assert not grid.would_cut_path(top, start, goal)
    grid.set_blocked(top)
    assert [grid.is_free(it) for it in (top, bottom, Vec2(99, 5))] == [False, True, False]
    assert all(grid.would_cut_path(it, start, goal) for it in (bottom, start, goal))
    assert len(grid.find_path(start, goal)) == 5
    assert len(grid.find_path(top, goal)) == 2  # whoever was built on can still leave
    assert grid.find_path(start, Vec2(500, 0)) == grid.find_path(start, top) == []
    grid.reset()
    assert len(grid.find_path(start, goal)) == 3


def test_bad_input_is_refused():
    with pytest.raises(GameError, match="outside"):
        new_grid().set_blocked(Vec2(-1, 0))
    with pytest.raises(GameError, match="cost"):
        new_grid().set_cost(Vec2(1, 1), 0)
    with pytest.raises(GameError, match="position"):
        new_grid().is_free(Vec2(math.nan, 0))
    with pytest.raises(GameError, match="cells"):
        new_grid(columns=10**9).is_free(Vec2(0, 0))
