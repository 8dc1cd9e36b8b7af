"""Machine code spawns a prefab as rows alone, and nothing can tell those from ordinary objects."""

import gc
import os
import random

import pytest

from support.continuing import state_of
from support.projects import png, write_project
from support.random_programs.player import first_difference
from wireplay import GameObject
from wireplay.testing import Game
from wireplay_nodes.running.profiling import Profile

COMMON = """
event ping(n: int)
global flock: list[object] = []
global marks: map[object, int] = {}
global budget = 0
"""
SPAWN = (
    'if budget > 0 {{ budget -= 1; let it = spawn("p{n}.prefab"{more}); flock.append(it) }}',
    "if budget > 0 {{ budget -= 1; let it = spawn(kind{more}); marks[it] = time.frame }}",
)
PINS = ("", ", self.position + vec2(1, 2)", ", rotation = -0.0, props = {life: 2, pal: self}")
# Those of the first kind need no Python object.
QUIET = (
    "self.position.x += speed",
    "life -= 1\nif life < 0 { self.destroy() }",
    "if chance(0.15) { self.destroy() }",
    'log("{count_with_tag("red")} {length(all_with_tag("blue"))} {life} {speed}")',
    "if budget > 0 and chance(0.3) { budget -= 1; emit ping(life) }",
    "if budget > 0 and pal != none { budget -= 1; emit ping(1) to pal }",
    'if chance(0.1) { first_with_tag("red").destroy() }',
    "if self.get(Sprite) != none { self.get(Sprite).frame += 1 }",
    "if length(flock) > 0 and chance(0.2) { let it = flock.pop(0); it.destroy() }",
    "log(random_int(0, 99))",
)
WAKING = (
    "if chance(0.1) { log(self.name) }",
    "if chance(0.05) { self.active = false }",
    "if chance(0.05) { log(1 // (life - life)) }",
    'if chance(0.05) { self.add_tag("blue") }',
    'if chance(0.05) { log("{flock} {marks}") }',
    'if chance(0.05) { let it = create_object("Extra"); it.destroy() }',
    'if chance(0.03) { let it = create_object("Extra"); it.add(Sprite) }',
)
ROOTS = ("start", "update", "update", "fixed_update", "late_update", "ping(n)", "destroy")


class Writer:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.wakes = self.dice.choice([0, 0.1, 0.3])

    def spawn(self):
        return self.dice.choice(SPAWN).format(n=self.dice.randrange(3), more=self.dice.choice(PINS))

    def statement(self, may_wait):
        pick, roll = self.dice.choice, self.dice.random()
        if roll < 0.15:
            return self.spawn()
        if roll < 0.3 and may_wait:
            return pick(["wait(0.03)", "wait_frames(2)", "tween(speed, 5, 0.05)"])
        return pick(WAKING if self.dice.random() < self.wakes else QUIET)

    def graph(self):
        first = self.dice.choice(["1.0", "random(1, 2)"])
        lines = ['use "common.graph"', "prop life = 6", "prop pal: object", f"var speed = {first}"]
        lines.append(f'prop kind: prefab = "p{self.dice.randrange(3)}.prefab"')
        for root in self.dice.sample(ROOTS[: self.dice.choice([6, 6, 7])], self.dice.randint(1, 3)):
            body = [self.statement(root != "destroy") for _ in range(self.dice.randint(1, 3))]
            lines += [f"on {root} {{", f'log("{root} {{life}}")', *body, "}"]
        return "\n".join(lines)

    def thing(self, name, depth, graphs):
        pick = self.dice.choice
        lines = [f"object {name} {{", pick(["", 'tags = ["red"]', 'tags = ["blue", "red"]'])]
        lines += [pick(["", "position = vec2(3, 4)"]), pick(["", "Crowd { radius = 3 }"])]
        lines.append(pick(["", 'Sprite { image = "a.png"; frame = 2 }']))
        for number in self.dice.sample(range(3), graphs):
            lines.append(
                f'Script {{ graph = "g{number}.graph"; life = {self.dice.randint(2, 9)} }}'
            )
        for child in range(pick([0, 0, 1, 2]) if depth < 2 else 0):
            lines.append(self.thing(f"{name}Part{child}", depth + 1, pick([0, 1])))
        return "\n".join([*lines, "}"])

    def files(self):
        roots = ["on update { budget = 12 }", f"on start {{ budget = 9\n{self.spawn()} }}"]
        for root in ("update", "fixed_update", "late_update"):
            roots.append(f"on {root} {{ if chance(0.5) {{ {self.spawn()} }} }}")
        roots.append(f"on start {{ while true {{ wait(0.05)\n{self.spawn()} }} }}")
        director = "\n".join(['use "common.graph"', 'prop kind: prefab = "p0.prefab"', *roots])
        files = {"common.graph": COMMON, "director.graph": director, "a.png": png()}
        files["main.scene"] = 'object Director { Script { graph = "director.graph" } }'
        for number in range(3):
            files[f"g{number}.graph"] = self.graph()
            files[f"p{number}.prefab"] = self.thing(f"P{number}", 0, self.dice.randint(1, 2))
        return files


def history(folder, seed, tier):
    """With how many frames ended with a bare object."""
    game, dice, lines, bare_frames = Game(folder, seed=seed, tier=tier), random.Random(seed), [], 0
    scene, game._runtime.on_log = game.scene, lines.append
    for frame in range(60):
        scene.paused = dice.random() < 0.05
        scene.tick(dice.choice([0, 1 / 60, 1 / 60, 1 / 25]))
        lines += [f"{it.object_name} {it.message} {it.count}" for it in scene.errors]
        scene.errors.clear()
        recipes = scene.tables["objects"].columns.get("recipe")
        bare_frames += bool(recipes and recipes.array.any())
        if frame in (25, 59):
            lines += state_of(game)
        elif frame == 40:
            point = scene.checkpoint()
        elif frame == 45:
            scene.restore(point)
    return lines, bare_frames


SEEDS = range(*map(int, os.environ.get("WIREPLAY_SEEDS", "0:6").split(":")))


@pytest.mark.parametrize(
    "seed", [pytest.param(it, marks=[pytest.mark.slow] * (it > 0)) for it in SEEDS]
)
def test_random_prefabs_play_as_on_the_python_tier(tmp_path, seed):
    folder = write_project(tmp_path, Writer(seed).files())
    (python, none), (native, some) = (history(folder, seed, it) for it in ("python", "native"))
    assert not (difference := first_difference(python, native, context=8)), difference
    assert none == 0 < some


GUN = 'on update { for i in range(5) { spawn("shot.prefab", props = {life: 3 + i}) } }'
SHOT = """
prop life: int
event hit
var sprite = self.get(Sprite)
on start { sprite.frame = life }
on hit { life = 0 }
on late_update { sprite.frame += 0 }
on start {
    wait_frames(life)
    self.destroy()
}
"""
PREFAB = """object Shot {
    tags = ["shot"]
    Sprite { image = "a.png" }
    Script { graph = "shot.graph" }
    object Trail { Shape { kind = "circle" } }
}"""


@pytest.fixture
def shooting(tmp_path):
    files = {"gun.graph": GUN, "shot.graph": SHOT, "shot.prefab": PREFAB, "a.png": png()}
    files["main.scene"] = 'object Gun { Script { graph = "gun.graph" } }'
    game = Game(write_project(tmp_path, files), tier="native")
    game.step(40)
    return game


def test_spawning_and_destroying_make_no_python_object_and_no_call(shooting):
    profile = Profile(shooting.scene)
    shooting.step(10)
    profile.close()
    gc.collect()
    objects = [
        it for it in gc.get_objects() if type(it) is GameObject and it.scene is shooting.scene
    ]
    assert [it.name for it in objects if it.is_valid] == ["Gun"]
    assert [call.name for call in profile.host_calls] == []


def test_one_that_python_has_asked_for_keeps_its_identity(shooting):
    youngest = shooting.tagged("shot")[-1]
    shooting.step(2)
    assert youngest in shooting.tagged("shot") and youngest.find("Trail").parent is youngest
    assert shooting.graph(youngest).life == shooting.component(youngest, "Sprite").frame == 7
    shooting.step(8)
    assert not youngest.is_valid
