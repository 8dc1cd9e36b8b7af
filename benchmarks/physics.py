"""The cost of a fixed step with physics, against bare pymunk doing the nearest thing.

python benchmarks/physics.py
"""

import statistics
from collections.abc import Callable
from time import process_time

import pymunk

from wireplay import Body, CharacterController, Collider, Physics, Scene, Vec2

COUNT = 200
CHARACTERS = 50
DELTA = 1 / 60
WARM_UP, ROUNDS, STEPS = 180, 9, 20
GRAVITY = Vec2(0, 900)
RADIUS = 8
PIT = [
    (Vec2(200, 20), Vec2(4000, 40)),
    (Vec2(-20, -400), Vec2(40, 800)),
    (Vec2(420, -400), Vec2(40, 800)),
]

Step = Callable[[], None]


def place(i: int, spacing: float) -> Vec2:
    return Vec2(10 + i % 20 * spacing + i // 20 % 2 * 5, -20 - i // 20 * spacing)


def new_scene(walls: list[tuple[Vec2, Vec2]]) -> Scene:
    scene = Scene(headless=True, fixed_rate=1 / DELTA)
    for center, size in walls:
        scene.create_object("Wall", position=center).add_component(Collider, size=size)
    return scene


def new_space(walls: list[tuple[Vec2, Vec2]]) -> pymunk.Space:
    space = pymunk.Space()
    space.iterations = 20
    for center, size in walls:
        body = pymunk.Body(body_type=pymunk.Body.STATIC)
        body.position = center
        space.add(body, shape := pymunk.Poly.create_box(body, size))
        shape.friction = 0.7
    return space


def add_ball(space: pymunk.Space, position: Vec2, is_sensor: bool = False) -> pymunk.Body:
    body = pymunk.Body(1, pymunk.moment_for_circle(1, 0, RADIUS))
    body.position = position
    space.add(body, shape := pymunk.Circle(body, RADIUS))
    shape.friction, shape.sensor = 0.7, is_sensor
    return body


def reading(space: pymunk.Space, bodies: list[pymunk.Body]) -> Step:
    """A game must at least learn where its bodies went."""
    poses = []

    def step() -> None:
        space.step(DELTA)
        poses[:] = [(body.position, body.angle) for body in bodies]

    return step


def balls(is_piled: bool) -> tuple[Step, Step]:
    walls = PIT if is_piled else []
    scene, space, bodies = new_scene(walls), new_space(walls), []
    if is_piled:
        scene.services[Physics].gravity = space.gravity = GRAVITY
    for i in range(COUNT):
        position, velocity = place(i, 19 if is_piled else 60), Vec2(20, 10)
        ball = scene.create_object("Ball", position=position)
        ball.add_component(Body, velocity=velocity)
        ball.add_component(Collider, shape="circle", radius=RADIUS)
        bodies.append(add_ball(space, position))
        bodies[-1].velocity = velocity
    return lambda: scene.tick(DELTA), reading(space, bodies)


def triggers() -> tuple[Step, Step]:
    scene, space = new_scene([]), new_space([])
    shots = [scene.create_object("Shot", position=place(i, 60)) for i in range(COUNT)]
    bodies = [add_ball(space, shot.position, is_sensor=True) for shot in shots]
    for shot in shots:
        shot.add_component(Collider, shape="circle", radius=RADIUS, trigger=True)

    def ours() -> None:
        for shot in shots:
            shot.position += (3, 0)
        scene.tick(DELTA)

    def bare() -> None:
        for body in bodies:
            body.position += (3, 0)
        space.step(DELTA)

    return ours, bare


def characters() -> tuple[Step, Step]:
    """pymunk has no character controller, so it slides upright boxes along the floor."""
    floor = [(Vec2(0, 20), Vec2(20_000, 40))]
    scene, space, bodies = new_scene(floor), new_space(floor), []
    space.gravity = GRAVITY
    for i in range(CHARACTERS):
        walker = scene.create_object("Walker", position=Vec2(i * 60, -17))
        walker.add_component(CharacterController, velocity=Vec2(100, 0))
        bodies.append(body := pymunk.Body(1, float("inf")))
        body.position, body.velocity = walker.position, (100, 0)
        space.add(body, pymunk.Poly.create_box(body, (24, 32)))
    return lambda: scene.tick(DELTA), reading(space, bodies)


def seconds_of(step: Step, steps: int) -> float:
    started = process_time()
    for _ in range(steps):
        step()
    return (process_time() - started) / steps


def first_step_at_one_point(count: int) -> float:
    """Seconds for each contact."""
    scene = new_scene([])
    for _ in range(count):
        ball = scene.create_object("Ball")
        ball.add_component(Body)
        ball.add_component(Collider, shape="circle", radius=RADIUS)
    return seconds_of(lambda: scene.tick(DELTA), 1) / (count * (count - 1) / 2)


def main() -> None:
    workloads = {
        f"{COUNT} bodies apart": balls(is_piled=False),
        f"{COUNT} bodies in a pile": balls(is_piled=True),
        f"{COUNT} moved triggers": triggers(),
        f"{CHARACTERS} walking characters": characters(),
    }
    print("| Workload | Wireplay, ms | Bare pymunk, ms | Ratio |\n|---|---|---|---|")
    for name, steps in workloads.items():
        for step in steps:
            seconds_of(step, WARM_UP)
        rounds = [[seconds_of(step, STEPS) for step in steps] for _ in range(ROUNDS)]
        ours, bare = map(statistics.median, zip(*rounds, strict=True))
        print(f"| {name} | {ours * 1e3:.2f} | {bare * 1e3:.2f} | {ours / bare:.1f} |")
    print("\n| Bodies at one point | The first step, µs for each contact |\n|---|---|")
    for count in (50, 100, 200, 400):
        seconds = statistics.median(first_step_at_one_point(count) for _ in range(3))
        print(f"| {count} | {seconds * 1e6:.1f} |")


if __name__ == "__main__":
    main()
