"""Whole ticks of the `survivors` example, deep in a crowd, with every weapon at its top rank."""

import math
import statistics
from pathlib import Path

from timing import time_ticks

from wireplay import Vec2
from wireplay.testing import Game

SURVIVORS = Path(__file__).parents[1] / "examples" / "survivors"
KINDS = ["slime"] * 8 + ["bat"] * 6 + ["ghost"] * 5 + ["brute"]
SPACING = 20  # between neighbours, so that each starts out touching some
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
WARM_UP_FRAMES = 180  # for the crowd to close in, and each weapon to fire


def crowded_game(enemies: int) -> Game:
    """The horde is at its limit and has more due, so it replaces the slain at once."""
    game = Game(SURVIVORS, scene="scenes/play.scene", tier="native")
    horde = game.graph("Horde")
    horde.most = horde.alive = horde.owed = enemies
    horde.night = 0.8
    game.graph("Game").needed = 10**9  # a level-up would pause the game
    for weapon in ("Wand", "Moons", "Flare", "Storm"):
        game.graph(weapon, "graphs/upgrade.graph").level = 6
    for i in range(enemies):
        far = SPACING * math.sqrt((i + 30) / math.pi)
        place = Vec2(math.cos(i * GOLDEN_ANGLE), math.sin(i * GOLDEN_ANGLE)) * far
        game.spawn(f"prefabs/{KINDS[i % len(KINDS)]}.prefab", place)
    return game


def time_survivors(enemies: int = 10_000) -> list[float]:
    game = crowded_game(enemies)
    hero, rules = game.graph("Hero"), game.graph("Game")
    for _ in range(WARM_UP_FRAMES):
        hero.health = 100
        game.step()
    kills = rules.kills
    seconds = time_ticks(game.scene)
    assert rules.current_state == "Playing" and rules.kills > kills
    assert len(game.tagged("enemy")) >= 0.98 * enemies
    return seconds


if __name__ == "__main__":
    ticks = [1000 * seconds for seconds in time_survivors()]
    print(f"ms a tick: median {statistics.median(ticks):.2f}, ", end="")
    print(f"mean {statistics.mean(ticks):.2f}, worst {max(ticks):.2f}")
