"""The workloads as Wireplay graphs. The graphs are in `game/`.

This runs on the first release too, so it uses only the public API.
"""

import math
from functools import cache

from timing import GAME, Result, motion_sum, place, text_sum, time_ticks, velocity, weighted_sum
from workloads import WORKLOADS

from wireplay import (
    Body,
    CharacterController,
    Collider,
    GameObject,
    Graph,
    Input,
    Physics,
    Scene,
    Sprite,
    Vec2,
    load_game,
    load_graph,
)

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
    return Result(seconds, weighted_sum(sums))


def idle(tier: str) -> Result:
    return movers(tier, 100, idle=100_000)


def loop(tier: str) -> Result:
    scene = new_scene(tier)
    counter = graph("loop").attach(scene.create_object("Counter"))
    return Result(time_ticks(scene, WORKLOADS["loop"].frames), counter.total)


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
    blinks = graph("blink").instance_on(objects[-1]).all_blinks()
    return Result(seconds, mixed_checksum(objects, blinks))


def churn(tier: str) -> Result:
    scene = new_scene(tier)
    gun = graph("gun").attach(scene.create_object("Gun"))
    for i in range(5000):
        gun.fire(place(i), velocity(i), 1 + i % 100)
    gun.game_object.destroy()
    seconds = time_ticks(scene)
    bullets = [graph("bullet").instance_on(each) for each in scene.objects]
    sums = (it.frames_left * motion_sum(it.game_object.position, it.velocity) for it in bullets)
    return Result(seconds, sum(sums))


def search(tier: str) -> Result:
    scene = new_scene(tier)
    seeker = graph("search").attach(scene.create_object("Seeker"))
    seconds = time_ticks(scene, WORKLOADS["search"].frames)
    return Result(seconds, weighted_sum([seeker.walked, *seeker.path]))


def crowd(scene: Scene, name: str, count: int) -> list[GameObject]:
    return [scene.create_object(name, position=place(i)) for i in range(count)]


def signals(tier: str, count: int = 5000) -> Result:
    scene = new_scene(tier)
    objects = crowd(scene, "Fighter", count)
    fighters = [
        graph("fighter").attach(each, target=objects[(i * 37 + 11) % count], power=1 + i % 9)
        for i, each in enumerate(objects)
    ]
    seconds = time_ticks(scene, WORKLOADS["signals"].frames)
    return Result(seconds, weighted_sum(it.damage for it in fighters))


def routines(tier: str) -> Result:
    scene, sentries = new_scene(tier), []
    for i, each in enumerate(crowd(scene, "Sentry", 10_000)):
        pause = 2 + i % 4
        delay = 1 + i // 4 % (pause + 3)  # so that about as many wake in every frame
        sentries.append(graph("sentry").attach(each, delay=delay, pause=pause))
    seconds = time_ticks(scene, WORKLOADS["routines"].frames)
    places = ((*it.game_object.position, it.laps) for it in sentries)
    return Result(seconds, weighted_sum(int(x + 3 * y) + 5 * laps for x, y, laps in places))


def inventories(tier: str) -> Result:
    scene = new_scene(tier)
    objects = crowd(scene, "Herbalist", 2000)
    owners = [graph("inventory").attach(each, luck=i) for i, each in enumerate(objects)]
    seconds = time_ticks(scene, WORKLOADS["inventories"].frames)
    sums = (
        it.health
        + sum(text_sum(herb) * count for herb, count in it.herbs.items())
        + sum((text_sum(each.herb) + each.strength) * each.frames_left for each in it.brewing)
        for it in owners
    )
    return Result(seconds, weighted_sum(sums))


def captions(tier: str) -> Result:
    scene = new_scene(tier)
    orcs = [
        graph("caption").attach(each, title=f"Orc {i}", age=i)
        for i, each in enumerate(crowd(scene, "Orc", 2000))
    ]
    seconds = time_ticks(scene, WORKLOADS["captions"].frames)
    return Result(seconds, weighted_sum(text_sum(it.caption) + it.changes for it in orcs))


def tweens(tier: str) -> Result:
    """The tweens outlast the run. Their times are powers of two, so 32-bit floats agree exactly."""
    scene = new_scene(tier)
    gliders = crowd(scene, "Glider", 5000)
    for i, each in enumerate(gliders):
        graph("glide").attach(each, goal=place(i) + velocity(i), seconds=2 << i % 3)
    seconds = time_ticks(scene, WORKLOADS["tweens"].frames)
    places = (each.position for each in gliders)
    return Result(seconds, weighted_sum(int(512 * x) + 3 * int(512 * y) for x, y in places))


def add_wall(scene: Scene, x: float, y: float, width: float, height: float) -> None:
    wall = scene.create_object("Wall", position=(x, y))
    wall.add_component(Collider, size=Vec2(width, height))


def pile(tier: str) -> Result:
    """No two solvers give the same pile, so the checksum says which balls ended in the box."""
    scene = new_scene(tier)
    scene.services[Physics].gravity = Vec2(0, 900)
    add_wall(scene, 400, 20, 900, 40)
    for x in (-20, 820):
        add_wall(scene, x, -600, 40, 1200)
    balls = []
    for i in range(1000):
        position = 12 + i % 40 * 19.5 + i // 40 % 2 * 7, -10 - i // 40 * 18
        balls.append(ball := scene.create_object("Ball", position=position))
        ball.add_component(Body)
        ball.add_component(Collider, shape="circle", radius=8)
    seconds = time_ticks(scene, WORKLOADS["pile"].frames)
    places = (ball.position for ball in balls)
    return Result(seconds, weighted_sum(0 < x < 800 and -450 < y < 0 for x, y in places))


def walkers(tier: str) -> Result:
    """The checksum says which room each one ended in, and whether it stood on the floor."""
    scene = new_scene(tier)
    for level in range(25):
        add_wall(scene, 2000, level * 100 + 10, 4040, 20)
    for wall in range(21):
        add_wall(scene, wall * 200, 1150, 20, 2500)
    everyone = []
    for i in range(500):
        position = i % 20 * 200 + 30 + i * 37 % 140, i // 20 * 100 - 17
        walker = scene.create_object("Walker", position=position)
        everyone.append(walker.add_component(CharacterController))
        graph("walker").attach(walker, speed=80 + i % 7 * 20)
    seconds = time_ticks(scene, WORKLOADS["walkers"].frames)
    places = ((*each.game_object.position, each.is_on_ground) for each in everyone)
    rooms = (int(x / 200) + 20 * int(y / 100 + 1) + stands for x, y, stands in places)
    return Result(seconds, weighted_sum(rooms))
