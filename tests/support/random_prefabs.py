"""Writes random games in which prefabs spawn, look at and destroy one another."""

import random

from support.projects import png

COMMON = """
event ping(n: int)
record Stop { at: vec2; who: object; notes: list[string] }
global flock: list[object] = []
global marks: map[object, int] = {}
global budget = 0
"""
PROPS = """
use "common.graph"
prop life = 6
prop pal: object
prop look: Sprite
prop route: list[float] = [0.5]
prop friends: list[object] = []
prop scores: map[object, float] = {}
prop stop = common.Stop(vec2(), none, [])
"""
SPAWN = (
    'if budget > 0 {{ budget -= 1; let it = spawn("p{n}.prefab"{more}); flock.append(it) }}',
    "if budget > 0 {{ budget -= 1; let it = spawn(kind{more}); marks[it] = time.frame }}",
)
PINS = (
    "",
    ", self.position + vec2(1, 2)",
    ", rotation = -0.0, props = {life: 2, pal: self}",
    ", parent = self",
    ", vec2(2, 1), 30, pick(flock) if length(flock) > 0 else none",
    ", parent = self.parent, props = {route: [1, 2], friends: flock, pal: none}",
    ', props = {route: route, scores: marks, stop: common.Stop(vec2(1, 1), pal, ["a"])}',
)
IN_THE_FILE = ("", "route = [1, 2.5]", 'friends = [ref("."), none]', 'pal = ref(".")')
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
    'route.append(life); stop.notes.append("b"); log("{route} {stop.notes} {length(scores)}")',
    'log("{length(friends)} {none in friends} {look != none} {self.world_position}")',
    'log("{length(self.children)} {self.active} {self.parent != none}")',
    'log("{self.find("Part0") != none} {self.find("Part1/../P1/Part0") != none}")',
    'if chance(0.2) { let it = self.find("P2"); it.destroy() }',
    'log(length(find("Director").children))',
    'if chance(0.1) and self.parent != find("Director") { self.parent.destroy() }',
    """if budget > 0 {
        budget -= 1
        let holder = spawn("holder.prefab", parent = self if chance(0.5) else none)
        flock.append(holder)
        spawn(kind, parent = holder)
    }""",
)
WAKING = (
    "if chance(0.1) { log(self.name) }",
    "if chance(0.05) { self.active = false }",
    "if chance(0.1) { for it in self.children { it.active = not it.active } }",
    "if chance(0.05) { log(1 // (life - life)) }",
    'if chance(0.05) { self.add_tag("blue") }',
    'if chance(0.05) { log("{flock} {marks}") }',
    'if chance(0.05) { let it = create_object("Extra"); it.destroy() }',
    'if chance(0.03) { let it = create_object("Extra", parent = self); it.add(Sprite) }',
    'if chance(0.1) { log(find("P0") == self) }',
    'if chance(0.1) { log(find("Director").find("P1") == self) }',
    "if chance(0.05) { self.parent = none }",
    'if chance(0.1) { let it = find("Lamp").get(Script); it.enabled = not it.enabled }',
    "if chance(0.05) { self.run_when_paused = not self.run_when_paused }",
)
MEDDLING = tuple(
    f"if chance(0.12) {{ meddle({way}, {whom}) }}"
    for way in range(9)
    for whom in ("self", "pick(flock) if length(flock) > 0 else none")
)
MEDDLER = """
from wireplay import Component, GameObject, Scene, node
from wireplay_nodes.running.runtime import Runtime

class Talker(Component):
    def say(self, text): self.scene.services[Runtime].on_log(f"a talker's {text}")
    def on_awake(self): self.say("awake")
    def on_start(self): self.say("start")
    def on_disabled(self): self.say("disabled")
    def on_destroy(self): self.say("destroy")

@node
def meddle(scene: Scene, way: int, it: GameObject | None) -> None:
    if way == 0:
        scene.create_object().add_component(Talker).game_object.destroy_immediate()
    elif way == 1:
        scene.snapshot()
    elif it is None or it.name == "Director" or not it.components:
        return
    elif way == 2:
        it.destroy_immediate()
    elif way == 3:
        it.add_component(Talker)
    elif way == 4:
        with scene.batch():
            it.active = False
            it.active = True
    elif way == 5:
        it.components[-1].destroy()
    elif way == 6:
        it.components[0].enabled = not it.components[0].enabled
    elif way == 7:
        it.parent = scene.find("Lamp")
    else:
        it.persistent = True
"""
ROOTS = ("start", "update", "update", "fixed_update", "late_update", "ping(n)")
ARRIVING = ("validate", "awake", "enabled", "enabled")
LEAVING = ("disabled", "destroy", "destroy")
SWITCHES = ("active = false", "persistent = true", "run_when_paused = true")
SPARKS = "Particles { start_burst = 2; lifetime = 0.1; destroy_when_done = true }"
EFFECT = 'Effect { graph = "glow.graph" }'
GLOW = "var heat = 0.0\non update { heat += 1; log(heat) }\non pixel { pixel.color.r = heat }"
LAMP = 'on enabled { log("lit") }\non disabled { log("out") }\non start { log("lamp") }'


class Writer:
    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        self.wakes = dice.choice([0, 0.1, 0.3])
        self.roots = ROOTS + dice.choice([(), ARRIVING, LEAVING, ARRIVING + LEAVING])
        self.waking = WAKING + dice.choice([(), MEDDLING])
        self.roots_of = []
        self.oddness = dice.choice([0, 0.1, 0.2])

    def spawn(self):
        return self.dice.choice(SPAWN).format(n=self.dice.randrange(3), more=self.dice.choice(PINS))

    def statement(self, may_wait):
        pick, roll = self.dice.choice, self.dice.random()
        if roll < 0.15:
            return self.spawn()
        if roll < 0.3 and may_wait:
            return pick(["wait(0.03)", "wait_frames(2)", "tween(speed, 5, 0.05)"])
        return pick(self.waking if self.dice.random() < self.wakes else QUIET)

    def graph(self):
        first = self.dice.choice(["1.0", "random(1, 2)", "float(length(self.children))"])
        lines = [PROPS, f"var speed = {first}"]
        lines.append(f'prop kind: prefab = "p{self.dice.randrange(3)}.prefab"')
        self.roots_of.append(
            self.dice.sample(self.roots, self.dice.randint(1, len(self.roots) // 2))
        )
        for root in self.roots_of[-1]:
            body = [self.statement(root not in LEAVING) for _ in range(self.dice.randint(1, 3))]
            lines += [f"on {root} {{", f'log("{root} {{life}}")', *body, "}"]
        return "\n".join(lines)

    def oddly(self, text):
        return text if self.dice.random() < self.oddness else ""

    def scripted(self, has_sprite):
        pick = self.dice.choice
        number, life = self.dice.randrange(3), self.dice.randint(2, 9)
        if self.oddly("hooks") and (roots := set(self.roots_of[number]) - {"ping(n)"}):
            graph = f'graph("g{number}.graph", life = {life})'
            hooks = [f"on_component_{it} = {graph}" for it in sorted(roots)[:3]]
            return f"Shape {{ {'; '.join(hooks)} }}"
        lines = [f'graph = "g{number}.graph"', f"life = {life}"]
        lines += [pick(IN_THE_FILE), pick(["", 'look = ref(".")' * has_sprite])]
        lines.append(self.oddly("enabled = false"))
        return "\n".join(["Script {", *lines, "}"])

    def thing(self, name, depth, graphs):
        pick = self.dice.choice
        lines = [f"object {name} {{", pick(["", 'tags = ["red"]', 'tags = ["blue", "red"]'])]
        lines += [pick(["", "position = vec2(3, 4)"]), pick(["", "Crowd { radius = 3 }"])]
        lines += [*map(self.oddly, SWITCHES), self.oddly(SPARKS), self.oddly(EFFECT)]
        sprites = pick([0, 0, 1, 1, 2])
        lines += [f'Sprite {{ image = "a.png"; frame = {it} }}' for it in range(sprites)]
        lines += [self.scripted(sprites == 1) for _ in range(graphs)]
        for child in range(pick([0, 0, 1, 2]) if depth < 2 else 0):
            lines.append(self.thing(f"Part{child}", depth + 1, pick([0, 1])))
        return "\n".join([*lines, "}"])

    def files(self):
        roots = ["on update { budget = 12 }", f"on start {{ budget = 9\n{self.spawn()} }}"]
        for root in ("update", "fixed_update", "late_update"):
            roots.append(f"on {root} {{ if chance(0.5) {{ {self.spawn()} }} }}")
        roots.append(f"on start {{ while true {{ wait(0.05)\n{self.spawn()} }} }}")
        director = "\n".join([PROPS, 'prop kind: prefab = "p0.prefab"', *roots])
        files = {"common.graph": COMMON, "director.graph": director, "lamp.graph": LAMP}
        files["main.scene"] = """
            object Director { position = vec2(5, 5); Script { graph = "director.graph" } }
            object Lamp { Script { graph = "lamp.graph" } }"""
        for number in range(3):
            files[f"g{number}.graph"] = self.graph()
        for number in range(3):
            files[f"p{number}.prefab"] = self.thing(f"P{number}", 0, self.dice.randint(1, 2))
        files |= {"game.toml": 'modules = ["meddler.py"]', "meddler.py": MEDDLER}
        files["holder.prefab"] = "object Holder { Sprite {} }"
        return files | {"a.png": png(), "glow.graph": GLOW}
