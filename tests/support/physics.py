"""Short ways to build a physics scene and hear its hooks."""

from wireplay_engine.physics.body import Body
from wireplay_engine.physics.character import CharacterController
from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.service import Physics
from wireplay_engine.scene.component import Component
from wireplay_engine.scene.scene import Scene
from wireplay_engine.world.values import Vec2


class Ear(Component):
    def __init__(self):
        self.heard = []
        self.contacts = []

    def on_collision_start(self, other, point, normal):
        self.heard.append(f"start {other.name}")
        self.contacts.append((point, normal))

    def on_collision_end(self, other):
        self.heard.append(f"end {other.name}")

    def on_trigger_enter(self, other):
        self.heard.append(f"enter {other.name}")

    def on_trigger_exit(self, other):
        self.heard.append(f"exit {other.name}")

    def on_landed(self):
        self.heard.append("landed")


def new_scene(gravity=0, strict=True):
    scene = Scene(headless=True, strict=strict)
    scene.services[Physics].gravity = Vec2(0, gravity)
    return scene


def step(scene, count=1):
    for _ in range(count):
        scene.tick(1 / 60)


def box(scene, x, y, width, height, name="box", **settings):
    game_object = scene.create_object(name, position=(x, y))
    game_object.add_component(Collider, size=Vec2(width, height), **settings)
    return game_object


def polygon(scene, *points, **settings):
    game_object = scene.create_object("polygon")
    game_object.add_component(Collider, shape="polygon", points=list(points), **settings)
    return game_object


def ball(scene, x, y, velocity=(0, 0), radius=8, name="ball", **settings):
    game_object = scene.create_object(name, position=(x, y))
    game_object.add_component(Collider, shape="circle", radius=radius, **settings)
    return game_object.add_component(Body, velocity=Vec2(*velocity))


def character(scene, x, feet, **settings):
    game_object = scene.create_object("hero", position=(x, feet))
    size, offset = Vec2(12, 20), Vec2(0, -10)
    return game_object.add_component(CharacterController, size=size, offset=offset, **settings)
