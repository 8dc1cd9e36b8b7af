import random
from collections import Counter

import pytest

from support.physics import Ear, box, new_scene, step
from wireplay_engine.physics.body import Body
from wireplay_engine.physics.character import CharacterController
from wireplay_engine.physics.collider import Collider
from wireplay_engine.physics.joint import Joint
from wireplay_engine.physics.service import Physics
from wireplay_engine.world.values import Vec2

KINDS = ["dynamic", "dynamic", "kinematic", "static"]


class Meddler:
    """Spawns, edits and destroys at random, also from inside hooks."""

    def __init__(self, scene, seed):
        self.scene, self.dice, self.objects = scene, random.Random(seed), []

    def act(self):
        self.objects = [each for each in self.objects if each.is_valid]
        if not self.objects or (self.dice.random() < 0.25 and len(self.objects) < 20):
            self.spawn()
        else:
            self.edit(self.dice.choice(self.objects))

    def spawn(self):
        dice = self.dice
        made = box(self.scene, dice.uniform(-60, 60), dice.uniform(0, 90), dice.uniform(2, 30), 12)
        collider = made.get_component(Collider)
        collider.shape, collider.bounce = (
            dice.choice(["box", "circle", "capsule"]),
            dice.choice([0, 0.5, 1]),
        )
        collider.trigger, collider.one_way = dice.random() < 0.2, dice.random() < 0.1
        if dice.random() < 0.3:
            collider.on_collision_start = collider.on_trigger_enter = self.act
        if dice.random() < 0.6:
            made.add_component(Body, kind=dice.choice(KINDS), velocity=Vec2(200, 0))
        elif dice.random() < 0.5:
            made.add_component(CharacterController)
        self.objects.append(made)

    def join(self, target):
        dice = self.dice
        joint = target.get_component(Joint) or target.add_component(Joint)
        joint.kind = dice.choice(["hinge", "slider", "spring", "rope", "weld"])
        joint.other, joint.anchor = dice.choice([None, *self.objects]), Vec2(dice.randint(-9, 9), 0)
        joint.limited, joint.motor, joint.collide = (dice.random() < 0.4 for _ in range(3))
        joint.break_force, joint.on_joint_broken = dice.choice([0, 2000]), self.act

    def edit(self, target):
        dice = self.dice
        match dice.randrange(13):
            case 0:
                target.destroy()
            case 1:
                target.destroy_immediate()
            case 2:
                target.active = not target.active
            case 3:
                component = dice.choice(target.components)
                component.enabled = not component.enabled
            case 4:
                target.parent = dice.choice([None, *self.objects[: self.objects.index(target)]])
            case 5:
                target.scale, target.rotation = Vec2(dice.randint(-1, 2), 1), dice.uniform(0, 360)
            case 6 if body := target.get_component(Body):
                body.kind = dice.choice(KINDS)
            case 7 | 8 if target.get_component(Body):
                self.join(target)
            case 9 if body := target.get_component(Body):
                body.fixed_rotation, body.mass = dice.random() < 0.5, dice.choice([0.01, 1, 500])
            case 10 if body := target.get_component(Body):
                body.let_go() if body.is_held else body.grab(target.world_position)
                body.drag_to(Vec2(dice.uniform(-60, 60), 0))
            case 11:
                self.scene.services[Physics].allow_sleep = dice.random() < 0.7
            case _:
                found = self.scene.services[Physics].overlap_circle(Vec2(0, 50), 80)
                assert all(each.is_valid and each.active_in_hierarchy for each in found)


@pytest.mark.parametrize("seed", range(3))
def test_hooks_stay_paired_and_nothing_is_left_behind(seed):
    scene = new_scene(500, strict=False)
    floor = box(scene, 0, 120, 900, 20).add_component(Ear)
    zone = box(scene, 0, 50, 100, 100, trigger=True).add_component(Ear)
    meddler = Meddler(scene, seed)
    for _ in range(400):
        meddler.act()
        step(scene)
    for each in meddler.objects:
        each.destroy()
    step(scene, 2)
    excuses = "same body", "needs a Body", "axis must not be zero"
    assert not [it for it in scene.errors if not any(words in it.message for words in excuses)]
    heard = Counter(entry.split()[0] for entry in floor.heard + zone.heard)
    assert heard["enter"] == heard["exit"] > 0
    assert heard["start"] == heard["end"] > 0
    step(scene, 20)
    world = scene.services[Physics]._world
    assert world.solver.space is None
    assert len(world.rigs.rig_of) == sum(len(it.members) for it in world.rigs.index.everything) == 2
