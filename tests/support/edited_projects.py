"""A project whose files lean on each other in every way, and random edits to it.

A file is a list of parts. Each part has variants, of which the first ones agree with each other.
"""

import posixpath

from support.projects import png, write_files

PARTS = {
    "lib/maths.graph": [
        ["", "# A comment.\n", "\n\n"],
        ["const LIMIT = 3", "const LIMIT = 4", "const LIMIT = 2.5", "const LIMIT = nope", ""],
        [
            "record Purse { gold: int = 5, gems: int = LIMIT }",
            "record Purse { gold: int = 7, gems: int = 1 }",
            "record Purse { gold: int = LIMIT, gems: int = 1 }",
            "record Purse { keys: int = 0, gold: int = 7, gems: int = 1 }",
            'record Purse { gold: int = "x", gems: int }',
        ],
        ["enum Mode { Easy, Hard }", "enum Mode { Hard, Easy }", "enum Mode { Easy }"],
        [
            "func twice(n: int = LIMIT) -> int { return n * 2 }",
            "func twice(n: int = LIMIT) -> int {\n    return n + n\n}",
            "func twice(n: int = 1) -> int { return n + n }",
            "func twice(n: int = LIMIT) -> int { log(n); return n }",
            "func twice(n: int = LIMIT) -> int { return nope }",
            'func twice(n: int = LIMIT) -> int { return len("ab") }',
            "func twice(n: int = LIMIT) -> int { return (n + }",
            "func twice(n: float) -> float { return n }",
            "func double(n: int) -> int { return n }",
        ],
        [
            "func tint() { self.get(Shape).layer = 1 }",
            "func tint() { self.get(Sprite).layer = 1 }",
            "func tint() {\n    self.get(Sprite).layer = 2\n}",
            "func tint() { self.add(Sprite).layer = 1 }",
            "func tint() { wait(1) }",
        ],
        ["", 'on start { log("maths") }', "var uses = 0\nfunc count() { uses += 1 }"],
    ],
    "game.graph": [
        ['use "lib/maths.graph"', '\nuse "lib/maths.graph"', 'use "lib/math.graph" as maths'],
        [
            "global score = 0",
            "global score: int = maths.LIMIT",
            "global score = 0.5",
            "global score = (",
            "",
        ],
        ["global purse = maths.Purse()", "global purse = maths.Purse(gems = 2)", "global purs = 1"],
        ["event paid(gold: int = 1)", "event paid(gold: int = 2)", "event paid(gold: string)", ""],
        ["", "const A = 1", "const A = B\nconst B = A", "const A = nope", "global extra = 1"],
        [
            'on start { spawn("enemy.prefab", props = {speed: 2}) }',
            'on start {\n    spawn("boss.prefab", props = {speed: 3})\n}',
            'on start { spawn("enemy.prefab", props = {sped: 2}) }',
            'on start { spawn("enemies.prefab") }',
            "on start { nope() }",
        ],
    ],
    "player.graph": [
        ['use "enemy.graph"\nuse "lib/maths.graph"'],
        ["prop rival: enemy = none", "prop rival: enemy", "prop foe: enemy = none"],
        [
            "record Team { size: int = 1, against: list[enemy.Gang] = [] }",
            "record Team { size: int = 2, against: list[enemy.Gang] = [] }",
            "record Team { size: int = 2 }",
        ],
        ["const NEAR = 1", "const NEAR = 2", "const NEAR = enemy.FAR"],
        [
            "func flee(n: int) { if n > 0 { rival.chase(n - 1) } }",
            "func flee(n: int) { if n > 1 { rival.chase(n - 2) } }",
            "func flee(n: int) { wait(1); rival.chase(n) }",
            "func flee(n: int) { log(n) }",
        ],
        [
            "on update { score += maths.twice(); emit paid() }",
            "on update { purse.gold += 1; log(rival.current_state) }",
            "on update { log(enemy.Gang().leaders); log(rival.speed) }",
            "on update { rival.get(Sprite).layer = 3 }",
            'on update { log(raycast(vec2(0, 0), vec2(1, 0), 5, layers = ["walls"])) }',
            "on update { scor += 1 }",
            "on update { extra += 1 }",
        ],
    ],
    "enemy.graph": [
        ['use "player.graph"\nuse "lib/maths.graph"'],
        ["prop speed: float = 1", "prop speed: float = 2", "prop speed: string = 1", ""],
        ["prop mode: maths.Mode = maths.Mode.Easy\nprop loot: maths.Purse = maths.Purse()"],
        ["var prey: player = none"],
        ["record Gang { leaders: list[player.Team] = [], size: int = 3 }"],
        ["const FAR = player.NEAR + 1", "const FAR = 9"],
        ["", "global score = 0", "global score = 1", "event paid(gold: int = 1)"],
        ['record Step { by: int }\nconst STEPS: list[Step] = data("steps.csv")'],
        [
            "func chase(n: int) { if n > 0 { prey.flee(n - 1) } }",
            "func chase(n: int) {\n    prey.flee(STEPS[0].by)\n}",
            "func chase(n: int) { log(player.Team()) }",
            "func chase(n: int, m: int) { wait(m) }",
        ],
        [
            "state Idle { on update { maths.tint() } }",
            "state Idle { on update { chase(2); goto Idle } }",
            "state Idle {}\nstate Angry {}",
        ],
        ["on paid(gold) { score += gold }", "on paid(gold) { log(gold + FAR) }", ""],
    ],
    "glow.graph": [
        ['use "lib/maths.graph"'],
        ["on pixel { pixel.color.r = maths.twice(1) }", "on pixel { pixel.color.r = maths.LIMIT }"],
    ],
    "enemy.prefab": [
        ["object Enemy {", "\nobject Enemy {"],
        [
            'Script { graph = "enemy.graph"; speed = 2; loot = Purse(gems = 4) }',
            'Script { graph = "enemy.graph"; mode = Mode.Hard }',
            'Script { graph = "enemy.graph"; sped = 2 }',
            'Script { graph = "foe.graph" }',
        ],
        ["Shape {}", 'Shape {}\nSprite { image = "art/a.png" }', 'Sprite { image = "art/b.png" }'],
        ["", 'Collider { layer = "walls" }', 'object Pet from "boss.prefab" {}', "object {"],
        ["}"],
    ],
    "boss.prefab": [
        ['object Boss from "enemy.prefab" {'],
        ["Script { speed = 5 }", "", "Script { speed = true }"],
        ["", 'Collider { on_component_start = "lib/maths.graph:tint" }'],
        ["}"],
    ],
    "main.scene": [
        ['object Game { Script { graph = "game.graph" } }', ""],
        ['object Foe from "boss.prefab" {}', 'object Foe from "enemy.prefab" {}', "object Foe {}"],
        [
            'object Me { Script { graph = "player.graph"; rival = ref("Foe") } }',
            'object Me { Script { graph = "player.graph" } }',
            'object Me { Shape { on_component_update = "player.graph" } }',
        ],
    ],
    "steps.csv": [["by"], ["1", "2\n3", "many"]],
}
PICTURES = ("art/a.png", "art/b.png")
NAMES = {
    "enemy.graph": "foe.graph",
    "lib/maths.graph": "lib/math.graph",
    "enemy.prefab": "enemies.prefab",
    "game.graph": "zone/game.graph",
    "main.scene": "other.scene",
}


class EditedProject:
    """It tells `project` of each edit. `unsaved` has the texts that are not on the disk."""

    def __init__(self, folder, random):
        self.folder, self.random = folder, random
        self.project = None
        self.unsaved = {}
        self.history = []
        self._chosen = {name: [0] * len(parts) for name, parts in PARTS.items()}
        self._keys = {name: name for name in PARTS}  # None while it is deleted
        write_files(folder, {"game.toml": "", "art/a.png": png()})
        write_files(folder, {name: self._text(name) for name in PARTS})

    def edit(self):
        steps = (self._vary, self._mend, self._rename, self._delete, self._picture, self._folder)
        step = self.random.choices(steps, (12, 8, 1, 1, 1, 0.3))[0]
        step(self.random.choice(list(PARTS)))

    def _text(self, name):
        return "\n".join(it[n] for it, n in zip(PARTS[name], self._chosen[name], strict=True))

    def _vary(self, name):
        part = self.random.randrange(len(PARTS[name]))
        count = len(PARTS[name][part])
        self._chosen[name][part] = self.random.randrange(self.random.choice([count, min(2, count)]))
        self._write(name)

    def _mend(self, _):
        """Or else it would soon be nothing but errors."""
        for folder in ("lib", "art"):
            if not (self.folder / folder).exists():
                self._move(folder)
        for name in self.random.sample(list(PARTS), 4):
            if self._keys[name] != name or max(self._chosen[name]) > 1:
                self._chosen[name] = [it if it < 2 else 0 for it in self._chosen[name]]
                if self._keys[name] != name:
                    self._delete(name)
                self._keys[name] = name
                self._write(name)

    def _rename(self, name):
        self._delete(name)
        self._keys[name] = NAMES.get(name, name)
        self._write(name)

    def _delete(self, name):
        if key := self._keys[name]:
            self._keys[name] = None
            self.history.append(("delete", key))
            if self.unsaved.pop(key, None) is not None:
                self.project.edit(key, None)
            (self.folder / key).unlink(missing_ok=True)
            self.project.files_changed([key])

    def _write(self, name):
        if (key := self._keys[name]) is None:
            return
        text, is_saved = self._text(name), self.random.random() < 0.5
        self.history.append(("save" if is_saved else "type", key, list(self._chosen[name])))
        if is_saved:
            write_files(self.folder, {key: text})
            self.project.files_changed([key])
            if self.unsaved.pop(key, None) is not None:
                self.project.edit(key, None)
        else:
            self.unsaved[key] = text
            self.project.edit(key, text)

    def _picture(self, _):
        key, content = self.random.choice(PICTURES), self.random.choice([png(), b"broken", None])
        self.history.append(("picture", key, content and len(content)))
        if content is None:
            (self.folder / key).unlink(missing_ok=True)
        else:
            write_files(self.folder, {key: content})
        self.project.files_changed([key])

    def _folder(self, _):
        """A watcher tells only of the folder."""
        self._move(posixpath.dirname(self.random.choice(["lib/maths.graph", *PICTURES])))

    def _move(self, name):
        """Away, or back again."""
        here, away = self.folder / name, self.folder / f"old {name}"
        if here.exists() != away.exists():
            self.history.append(("move", name))
            here.rename(away) if here.exists() else away.rename(here)
            self.project.files_changed([name, away.name])
