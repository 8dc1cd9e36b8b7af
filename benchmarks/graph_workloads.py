"""The workloads as Wireplay graphs. The graphs are in `game/`."""

import math
from functools import cache

from timing import GAME, Result, motion_sum, place, time_ticks, velocity

from wireplay import Assets, GameObject, Graph, Input, Scene, Sprite, load_game, load_graph
from wireplay_nodes.instance import instances_on
from wireplay_nodes.runtime import Runtime

MIXED = ("bounce", "orbit", "chase", "patrol", "fade", "wander", "steer", "blink")


@cache
def graph(name: str) -> Graph:
    return load_graph(GAME / f"{name}.graph")


def new_scene(tier: str) -> Scene:
    return load_game(GAME, headless=True, tier=tier)


def add_movers(scene: Scene, count: int) -> list:
    return [
        graph("bounce").attach(
            scene.create_object("Mover", position=place(i)), velocity=velocity(i)
        )
        for i in range(count)
    ]


def movers(tier: str, count: int = 10_000, idle: int = 0, asleep: int = 0) -> Result:
    scene = new_scene(tier)
    for _ in range(idle):
        scene.create_object("Idle")
    for _ in range(asleep):
        graph("sleeper").attach(scene.create_object("Sleeper"))
    everyone = add_movers(scene, count)
    seconds = time_ticks(scene)
    sums = (motion_sum(each.game_object.position, each.velocity) for each in everyone)
    return Result(seconds, sum((i % 97 + 1) * part for i, part in enumerate(sums)))


def idle(tier: str) -> Result:
    return movers(tier, 100, idle=100_000)


def loop(tier: str) -> Result:
    scene = new_scene(tier)
    counter = graph("loop").attach(scene.create_object("Counter"))
    return Result(time_ticks(scene, 5), counter.total)


def mixed_props(i: int, objects: list[GameObject]) -> dict[str, object]:
    return {
        "bounce": {"velocity": velocity(i)},
        "orbit": {"center": place(i), "speed": 1 + i % 5},
        "chase": {"target": objects[max(0, i - 2)]},
        "patrol": {"reach": 16 + i % 33},
        "fade": {"phase": i % 50 / 32},
        "blink": {"countdown": (1 + i % 15) / 64},
    }.get(MIXED[i % 8], {})


def mixed_objects(scene: Scene) -> list[GameObject]:
    objects = [scene.create_object(MIXED[i % 8], position=place(i)) for i in range(10_000)]
    for each in objects:
        if each.name in ("fade", "blink"):
            each.add_component(Sprite, columns=2)
    scene.services[Input].press("right")
    return objects


def mixed_checksum(objects: list[GameObject], blinks: int) -> int:
    """Positions count in steps of four, as Godot's vectors have only 32 bits."""
    total = blinks
    for i, each in enumerate(objects):
        x, y = (math.floor(part / 4 + 0.3) for part in each.position)
        sprite = each.get_component(Sprite)
        look = 5 * int(sprite.color.a * 64) + 7 * sprite.frame if sprite else 0
        total += (i % 97 + 1) * (x + 3 * y + look)
    return total


def mixed(tier: str) -> Result:
    scene = new_scene(tier)
    objects = mixed_objects(scene)
    for i, each in enumerate(objects):
        graph(each.name).attach(each, **mixed_props(i, objects))
    seconds = time_ticks(scene)
    blinks = scene.services[Runtime].globals.get(None, "blinks")
    return Result(seconds, mixed_checksum(objects, blinks))


def churn(tier: str) -> Result:
    scene = new_scene(tier)
    for i in range(5000):
        props = {"velocity": velocity(i), "frames_left": 1 + i % 100}
        scene.services[Assets].spawn("bullet.prefab", place(i), props=props)
    seconds = time_ticks(scene)
    bullets = [instances_on(each)[0] for each in scene.objects]
    sums = (it.frames_left * motion_sum(it.game_object.position, it.velocity) for it in bullets)
    return Result(seconds, sum(sums))
