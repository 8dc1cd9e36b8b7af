import math
import random

import pytest

from support.graphs import Stage, problems_of
from wireplay import Crowd
from wireplay_engine.crowds.grid import Grid

both_tiers = pytest.mark.parametrize("tier", ["python", "native"])

ASKER = """
prop reach: float
var count = 0
var looped = 0.0
var one: object = none
var nearest: object = none
var near: object = none
on update {
    count = crowd.count("c", self.position, reach)
    looped = 0
    crowd.for_each("c", self.position, reach) { each(other) { looped += other.rotation } }
    one = crowd.overlap("c", self.position, reach)
    nearest = crowd.nearest("c", self.position)
    near = crowd.nearest("c", self.position, reach)
}
"""
SEPARATES = 'on update { self.position += crowd.separation("c") * 0.5 }'


def member(stage, position, radius=8, tag="c", **options):
    thing = stage.scene.create_object(position=position, **options)
    thing.tags = [tag]
    thing.add_component(Crowd, radius=radius)
    return thing


def scattered(dice, spread):
    return dice.uniform(-spread, spread), dice.uniform(-spread, spread)


LAYOUTS = {
    "empty": lambda dice: [],
    "few": lambda dice: [(scattered(dice, 50), 8) for _ in range(5)],
    "dense": lambda dice: [(scattered(dice, 90), dice.uniform(2, 8)) for _ in range(300)],
    "wider than the grid": lambda dice: [(scattered(dice, 700), 4) for _ in range(1100)],
    "giants": lambda dice: [(scattered(dice, 300), 150 if n < 3 else 3) for n in range(200)],
    "points": lambda dice: [(scattered(dice, 200), 0) for _ in range(100)],
    "far-flung": lambda dice: [(scattered(dice, 10.0 ** (n % 16 * 10)), 8) for n in range(160)],
    "identical": lambda dice: [((5, 5), 8)] * 50,
    "lost": lambda dice: [((it, 0), 8) for it in (math.nan, math.inf, 1, 2, 30)] * 5,
}


@both_tiers
@pytest.mark.parametrize("layout", LAYOUTS)
def test_queries_match_a_search_of_everyone(layout, tier):
    stage, dice = Stage(tier=tier), random.Random(1)
    circles = LAYOUTS[layout](dice)
    everyone = {member(stage, *it, rotation=n): it for n, it in enumerate(circles)}
    everyone = {thing: it for thing, it in everyone.items() if math.isfinite(it[0][0])}
    graph, askers = stage.graph(ASKER), []
    for reach in (0, 5, 30, 120, 127, 250, 1e9, math.inf) * 4:
        thing = stage.scene.create_object(position=scattered(dice, dice.choice((20, 300, 3000))))
        askers.append((thing.position, graph.attach(thing, reach=reach)))
    stage.tick(2)
    assert stage.errors == []
    for point, asker in askers:
        distances = {thing: math.dist(point, at) for thing, (at, _) in everyone.items()}
        touching = [it for it in everyone if distances[it] <= asker.reach + everyone[it][1]]
        assert (asker.count, asker.looped) == (len(touching), sum(it.rotation for it in touching))
        assert asker.one in (touching or [None])
        least = min(distances.values(), default=None)
        assert distances.get(asker.nearest) == least
        assert distances.get(asker.near) == (least if everyone and least <= asker.reach else None)


@both_tiers
@pytest.mark.parametrize("place", [math.nan, math.inf, -1e300])
def test_a_lost_asker_finds_nothing(place, tier):
    stage = Stage(tier=tier)
    for number in range(20):
        member(stage, (number, 0))
    asker = stage.graph(ASKER).attach(member(stage, (place, place)), reach=50)
    stage.tick(2)
    assert (stage.errors, asker.count, asker.near) == ([], 0, None)


def positions_after(tier, points, frames, backwards=False):
    stage = Stage(tier=tier)
    graph, things = stage.graph(SEPARATES), [member(stage, point) for point in points]
    for thing in things[::-1] if backwards else things:
        graph.attach(thing)
    stage.tick(frames)
    assert stage.errors == []
    return [thing.position for thing in things]


def test_separation_is_the_same_on_both_tiers_and_in_any_order():
    dice = random.Random(2)
    points = [scattered(dice, 40) for _ in range(300)]
    expected = positions_after("python", points, 4)
    assert positions_after("native", points, 4, backwards=True) == expected != points


def test_a_pile_on_one_point_spreads_out_in_place():
    points = positions_after("native", [(7, 7)] * 200, 400)
    gaps = [math.dist(a, b) for n, a in enumerate(points) for b in points[:n]]
    assert min(gaps) > 15
    assert max(math.dist(point, (7, 7)) for point in points) < 200


def test_two_end_up_the_gap_apart_and_the_smaller_moves_further():
    stage = Stage()
    small, large = member(stage, (0, 0), 4), member(stage, (15, 0), 14)
    for thing in (small, large):
        stage.graph('on update { self.position += crowd.separation("c", 2) }').attach(thing)
    stage.tick()
    assert (small.position.x, large.position.x) == pytest.approx((-3.75, 16.25))


@both_tiers
@pytest.mark.parametrize(
    "leave",
    [
        "destroy(it)",
        "it.active = false",
        "it.get(Crowd).enabled = false",
        "it.get(Crowd).destroy()",
        'it.remove_tag("c")',
    ],
)
def test_a_member_that_leaves_is_not_found_again(leave, tier):
    stage = Stage(tier=tier)
    member(stage, (0, 0))
    graph = stage.graph(
        f'on update {{ let it = crowd.overlap("c"); if it != none {{ log(1); {leave} }} }}'
    )
    for _ in range(3):
        graph.attach(stage.scene.create_object())
    assert (stage.tick(2), stage.errors) == (["1"], [])


def test_members_are_where_they_were_in_the_world_when_the_phase_began():
    stage = Stage()
    parent = stage.scene.create_object(position=(100, 0), rotation=90)
    mover = member(stage, (50, 0), parent=parent)
    stage.graph("on update { self.position.x += 50 }").attach(mover)
    stage.add('on update { log(crowd.count("c", vec2(100, 50), 0)) }')
    assert stage.tick(2) == ["1", "0"]


def test_a_grid_is_built_once_in_a_phase_and_only_while_it_is_used(monkeypatch):
    built, build = [], Grid.build
    monkeypatch.setattr(Grid, "build", lambda self, it: (built.append(self.tag), build(self, it)))
    stage = Stage(tier="native")
    graph = stage.graph(
        'var n = 0\nfunc never() { log(crowd.overlap("unused")) }\n'
        'on update { if time.frame <= 3 { n = crowd.count("c", self.position, 9) } }'
    )
    for _ in range(20):
        graph.attach(member(stage, (0, 0)))
    stage.tick(9)
    assert built == ["c"] * 4


@both_tiers
def test_a_crowd_may_grow_while_it_is_searched(tier):
    stage = Stage(tier=tier)
    member(stage, (0, 0))
    stage.add(
        'on update { log(crowd.count("c", vec2(), 1))\n'
        'crowd.for_each("c", vec2(), 1) { each(it) { it.clone(); it.clone() } } }'
    )
    assert stage.tick(6) == ["1", "3", "9", "27", "81", "243"]


@both_tiers
def test_break_and_continue(tier):
    stage = Stage(tier=tier)
    for number in range(30):
        member(stage, (0, number * 9))
    asker = stage.add(
        'var n = 0\non update { n = 0; crowd.for_each("c", vec2(), 200) { each {\n'
        "n += 1; if n < 12 { continue }; break } } }"
    )
    stage.tick(2)
    assert asker.n == 12


def test_a_wait_in_the_loop_is_an_error():
    stage = Stage()
    member(stage, (0, 0))
    stage.add('on start { crowd.for_each("c", vec2(), 1) { each { wait(0) } } }')
    stage.tick(2)
    assert "cannot wait; loop over `crowd.within(...)`" in stage.errors[0]


def test_the_tag_must_be_written_out():
    (problem,) = problems_of("on start { log(crowd.overlap(self.name)) }")
    assert "must be written out" in problem.message
