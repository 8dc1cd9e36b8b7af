"""Whole ticks of a crowd that chases the player, separates and tests for hits, as it is squeezed.

Each figure is set against the same enemies when they only chase. Times are the thread's CPU time.
"""

import math
import random
import statistics
from time import thread_time

from wireplay import Crowd, GameObject, Scene, parse_graph

_CHASE = """
prop target: object
var hits = 0
on update { self.position += self.direction_to(target) * 60 * time.delta }
"""
_MINGLE = """
on update {
    self.position += crowd.separation("enemy") * 0.5
    if crowd.overlap("shot") != none { hits += 1 }
}
"""
_RADIUS, _SHOTS, _FRAMES = 8.0, 100, 150


def _scatter(scene: Scene, tag: str, count: int, reach: float) -> list[GameObject]:
    dice, members = random.Random(tag), []
    for _ in range(count):
        angle, distance = dice.uniform(0, math.tau), reach * math.sqrt(dice.random())
        member = scene.create_object(tag)
        member.position = (distance * math.cos(angle), distance * math.sin(angle))
        member.tags = [tag]
        member.add_component(Crowd, radius=_RADIUS)
        members.append(member)
    return members


def _build(text: str, count: int) -> tuple[Scene, list[GameObject]]:
    scene, graph = Scene(headless=True, strict=True, tier="native"), parse_graph(text)
    player, reach = scene.create_object("Player"), 1.5 * _RADIUS * math.sqrt(count)
    _scatter(scene, "shot", _SHOTS, reach / 2)
    enemies = _scatter(scene, "enemy", count, reach)
    for enemy in enemies:
        graph.attach(enemy, target=player)
    return scene, enemies


def _median_tick(scene: Scene) -> float:
    seconds = []
    for _ in range(_FRAMES):
        started = thread_time()
        scene.tick(1 / 60)
        seconds.append(thread_time() - started)
    return statistics.median(seconds)


def main(count: int = 10_000) -> None:
    chasing, _ = _build(_CHASE, count)
    mingling, enemies = _build(_CHASE + _MINGLE, count)
    print("circles over a point   tick, ms   times chasing alone")
    for _ in range(5):
        alone, together = _median_tick(chasing), _median_tick(mingling)
        half_way = statistics.median(enemy.position.length for enemy in enemies)
        depth = count / 2 * (_RADIUS / half_way) ** 2
        print(f"{depth:20.1f} {together * 1000:10.2f} {together / alone:21.0f}")


if __name__ == "__main__":
    main()
