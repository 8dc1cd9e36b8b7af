"""What machine code reads of a hierarchy by itself is what Python would tell it."""

import random

import pytest

from support.graphs import Stage
from wireplay import Component, Vec2

WALKER = """
prop links: list[object]
on update {
    for link in links {
        if link == none { continue }
        if chance(0.1) { link.position += vec2(1, -2) }
        if chance(0.1) { link.rotation += 35 }
        if chance(0.05) { link.scale.x *= -1.5 }
        link.active = chance(0.9)
        let part = link.get(Component)
        part.enabled = chance(0.7)
        log("{link.world_position} {link.children} {link.active} {part.enabled} {part.active}")
    }
}
"""


def by_the_rule(link):
    """With nothing remembered."""
    link.scene._cells.are_chains_stale[0] = True
    return link.world_position


def play(tier, seed):
    stage, dice, links = Stage(tier=tier, seed=seed), random.Random(seed), []
    for number in range(24):
        parent = dice.choice([*links[-1:] * 8, *links[-3:]]) if links else None
        links.append(stage.scene.create_object(f"L{number}", parent, position=Vec2(3, number)))
        links[-1].add_component(Component)
    stage.add(WALKER, links=links)
    lines = []
    for _ in range(12):
        lines += stage.tick()
        alive = [it for it in links if it.is_valid]
        one, other = sorted(dice.sample(alive, 2), key=links.index)
        other.world_position  # noqa: B018 (so that its parents are remembered)
        if dice.random() < 0.5:
            other.parent = one
        one.position += Vec2(1, 1)
        assert [it.world_position for it in alive] == [by_the_rule(it) for it in alive]
        if dice.random() < 0.3:
            alive[-1].destroy()
    assert stage.errors == []
    return lines


@pytest.mark.parametrize("seed", range(3))
def test_the_tiers_agree(seed):
    assert play("python", seed) == play("native", seed)
