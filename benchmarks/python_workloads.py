"""The workloads as ordinary Python components, written the way a user would."""

import math
from dataclasses import dataclass

from graph_workloads import mixed_checksum, mixed_objects, mixed_props, new_scene
from timing import Result, motion_sum, place, time_ticks, velocity, weighted_sum
from workloads import WORKLOADS

from wireplay import Component, GameObject, Input, Random, Sprite, Vec2


class Bounce(Component):
    velocity: Vec2 = Vec2()

    def on_update(self, dt: float) -> None:
        self.game_object.position = position = self.game_object.position + self.velocity * dt
        if position.x < 0 or position.x > 800:
            self.velocity = Vec2(-self.velocity.x, self.velocity.y)
        if position.y < 0 or position.y > 600:
            self.velocity = Vec2(self.velocity.x, -self.velocity.y)


class Counter(Component):
    total: int = 0

    def on_update(self, dt: float) -> None:
        total = 0
        for i in range(1_000_000):
            if i % 3 == 0:
                total += i * 2
            else:
                total -= 1
        self.total = total


class Orbit(Component):
    center: Vec2 = Vec2()
    speed: float = 0.0
    angle: float = 0.0

    def on_update(self, dt: float) -> None:
        self.angle += self.speed * dt
        offset = Vec2(math.cos(self.angle), math.sin(self.angle)) * 40
        self.game_object.position = self.center + offset


class Chase(Component):
    target: GameObject | None = None

    def on_update(self, dt: float) -> None:
        if self.target is not None and self.target.is_valid:
            here, there = self.game_object.position, self.target.position
            gap = there - here
            is_near = gap.length <= 90 * dt
            self.game_object.position = there if is_near else here + gap.normalized() * (90 * dt)


class Patrol(Component):
    reach: float = 0.0
    is_resting: bool = False
    walked: float = 0.0
    rested: float = 0.0
    heading: float = 1.0

    def on_update(self, dt: float) -> None:
        if self.is_resting:
            self.rested += dt
            if self.rested >= 0.125:
                self.heading, self.is_resting, self.walked = -self.heading, False, 0.0
        else:
            self.game_object.position += Vec2(self.heading * 128 * dt, 0)
            self.walked += 128 * dt
            if self.walked >= self.reach:
                self.is_resting, self.rested = True, 0.0


class Fade(Component):
    phase: float = 0.0

    def on_update(self, dt: float) -> None:
        self.phase += dt
        sprite = self.game_object.get_component(Sprite)
        sprite.color = sprite.color._replace(a=1 - abs(self.phase % 2 - 1))


class Wander(Component):
    def on_update(self, dt: float) -> None:
        between = self.scene.services[Random].between
        self.game_object.position += Vec2(int(between(0, 3)) - 1, int(between(0, 3)) - 1)


class Steer(Component):
    def on_update(self, dt: float) -> None:
        axis = self.scene.services[Input].axis
        self.game_object.position += Vec2(axis("left", "right"), axis("up", "down")) * (128 * dt)


@dataclass
class Tally:
    blinks: int = 0


class Blink(Component):
    countdown: float = 0.0

    def on_update(self, dt: float) -> None:
        self.countdown -= dt
        if self.countdown <= 0:
            self.blink()

    def blink(self) -> None:
        self.countdown += 0.25
        sprite = self.game_object.get_component(Sprite)
        sprite.frame = 1 - sprite.frame
        self.scene.services[Tally].blinks += 1


class Bullet(Component):
    velocity: Vec2 = Vec2()
    frames_left: int = 100

    def on_update(self, dt: float) -> None:
        self.game_object.position += self.velocity * dt
        self.frames_left -= 1
        if self.frames_left == 0:
            successor = self.scene.create_object("Bullet", position=self.game_object.position)
            successor.add_component(Bullet, velocity=-self.velocity)
            self.game_object.destroy()


def movers(count: int = 10_000, idle: int = 0) -> Result:
    scene = new_scene("python")
    for _ in range(idle):
        scene.create_object("Idle")
    everyone = [
        scene.create_object("Mover", position=place(i)).add_component(Bounce, velocity=velocity(i))
        for i in range(count)
    ]
    seconds = time_ticks(scene)
    sums = (motion_sum(each.game_object.position, each.velocity) for each in everyone)
    return Result(seconds, weighted_sum(sums))


def idle() -> Result:
    return movers(100, idle=100_000)


def loop() -> Result:
    scene = new_scene("python")
    counter = scene.create_object("Counter").add_component(Counter)
    return Result(time_ticks(scene, WORKLOADS["loop"].frames), counter.total)


def mixed() -> Result:
    scene = new_scene("python")
    tally = scene.services.add(Tally())
    objects = mixed_objects(scene)
    kinds = (Bounce, Orbit, Chase, Patrol, Fade, Wander, Steer, Blink)
    for i, each in enumerate(objects):
        each.add_component(kinds[i % 8], **mixed_props(i, objects))
    return Result(time_ticks(scene), mixed_checksum(objects, tally.blinks))


def churn() -> Result:
    scene = new_scene("python")
    for i in range(5000):
        bullet = scene.create_object("Bullet", position=place(i))
        bullet.add_component(Bullet, velocity=velocity(i), frames_left=1 + i % 100)
    seconds = time_ticks(scene)
    bullets = [each.get_component(Bullet) for each in scene.objects]
    sums = (it.frames_left * motion_sum(it.game_object.position, it.velocity) for it in bullets)
    return Result(seconds, sum(sums))
