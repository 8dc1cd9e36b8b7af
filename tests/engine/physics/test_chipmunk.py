"""The calls that go round pymunk's classes do what its public ones do."""

import tomllib
from pathlib import Path

import pymunk
import pytest

from wireplay_engine.physics import chipmunk


def test_pymunk_is_pinned_to_the_version_that_is_tested():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())
    assert f"pymunk=={pymunk.version}" in project["project"]["dependencies"]


def test_a_body_that_is_kept_in_place_moves_only_when_it_is_advanced():
    space, body = pymunk.Space(), pymunk.Body(1, 1)
    space.add(body)
    chipmunk.keep_in_place(body)
    chipmunk.place(body, 1, 2, 3)
    chipmunk.set_motion(body, 4, 6, 2)
    space.step(0.5)
    assert (*body.position, body.angle) == (1, 2, 3)
    chipmunk.advance([body], 0.5)
    assert (*body.position, body.angle) == (3, 5, 4)


@pytest.mark.parametrize("order", [1, -1])
def test_a_contact_reads_as_the_arbiter_has_it(order):
    space, body, seen = pymunk.Space(), pymunk.Body(1, 1), []
    body.position = 0, -9
    shapes = [pymunk.Circle(body, 5), pymunk.Poly.create_box(space.static_body, (10, 10))]
    shapes[0].collision_type, shapes[1].collision_type = (1, 2)[::order]
    space.add(body, *shapes)

    def compare(arbiter, *_):
        touch = arbiter.contact_point_set
        handles = tuple(map(chipmunk.handle_of, arbiter.shapes))
        seen.append(chipmunk.shapes_of(arbiter) == handles)
        seen.append(chipmunk.contact_of(arbiter) == (touch.points[0].point_b, -touch.normal))

    space.on_collision(1, 2, begin=compare)
    space.step(0.01)
    assert seen == [True, True]
