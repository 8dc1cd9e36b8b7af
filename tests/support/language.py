"""A small game to write in, and a client of `wireplay lsp`."""

import json
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager

from support.projects import environment, png, write_project

CODE = '''from wireplay import Component, Hook, node


class Armor(Component):
    """Takes the edge off hits.

    plates: how many are left.
    """

    plates: int = 3
    on_cracked = Hook("A plate is gone.", left=int)

    def dent(self, depth: float) -> None:
        """Wears a plate."""


@node("combat/falloff", pure=True)
def falloff(damage: float, reach: float = 200) -> float:
    """Fades with distance."""
    return damage
'''
ENEMY = """# Walks and is hurt.

enum Mood { Calm, Angry }
record Loot { gold: int, rare: bool = false }
event hurt(amount: int)
global kills = 0
prop health: int = 10  # hits that it can take
prop mood = Mood.Calm
prop loot = Loot(1)
prop target: object

# Runs from a point.
func flee(away: vec2, pace: float = 1) -> (far: bool, left: float) {
    self.position += (self.position - away) * pace
    return far = true, left = pace
}

func rest(seconds: float) {
    wait(seconds)
}

state Idle {
    on hurt(amount) {
        health -= amount
        goto Fleeing
    }
}

state Fleeing {
    on enter { self.get(Armor).dent(falloff(2)) }
}
"""
HERO = """use "enemy.graph" as Enemy

var best: Enemy.Mood = Enemy.Mood.Angry

on collision_start(other) {
    let foe = other.get(Enemy)
    log("🙂 {foe.health}"); foe.health -= 1
    let run = foe.flee(self.position, pace = 2)
    if run.far and input.pressed("dash") { emit hurt(amount = 1) to other }
    spawn("enemy.prefab", props = {health: kills})
    find("Boss").add_tag("seen")
}
"""
FILES = {
    "game.toml": 'modules = ["combat.py"]\n[input]\ndash = ["left_shift"]\n',
    "combat.py": CODE,
    "enemy.graph": ENEMY,
    "hero.graph": HERO,
    "art/hero.png": png(),
    "enemy.prefab": """object Enemy {
    tags = ["foe"]
    Armor { plates = 2 }
    Script { graph = "enemy.graph"; health = 3; mood = Mood.Angry; loot = Loot(gold = 5) }
    object Gun {}
}
""",
    "main.scene": """object Hero {
    Sprite { image = "art/hero.png"; on_component_start = graph("enemy.graph:rest", seconds = 1) }
    Script { graph = "hero.graph" }
    Camera { target = ref("Boss/Gun") }
}

object Boss from "enemy.prefab" {
    Script { health = 50; target = ref("Hero") }
}
""",
}


def write_game(folder, changes=None):
    return write_project(folder, FILES | (changes or {}))


def position(text, marked):
    """Of the `|` in a part of a text, in UTF-16 units."""
    before = text[: text.index(marked.replace("|", "")) + marked.index("|")]
    line = before.rpartition("\n")[2]
    return {"line": before.count("\n"), "character": len(line.encode("utf-16-le")) // 2}


def edited(text, edits):
    """As a client that counts in UTF-16 makes them."""
    lines = [line.encode("utf-16-le") for line in text.split("\n")]

    def offset(at):
        return sum(len(line) + 2 for line in lines[: at["line"]]) + 2 * at["character"]

    data = text.encode("utf-16-le")
    for each in sorted(edits, key=lambda it: -offset(it["range"]["start"])):
        start, end = offset(each["range"]["start"]), offset(each["range"]["end"])
        data = data[:start] + each["newText"].encode("utf-16-le") + data[end:]
    return data.decode("utf-16-le")


class Client:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.diagnostics, self.messages = {}, []
        self._heard, self._count = queue.Queue(), 0
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        stream = self.process.stdout
        while line := stream.readline():
            if not line.startswith(b"Content-Length: "):
                break
            while stream.readline().strip():
                pass
            self._heard.put(json.loads(stream.read(int(line.split()[1]))))
        self._heard.put({"broken": line})

    def _next(self):
        message = self._heard.get(timeout=60)
        assert "broken" not in message, message
        if message.get("method") == "textDocument/publishDiagnostics":
            self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
        elif message.get("method") == "window/showMessage":
            self.messages.append(message["params"]["message"])
        return message

    def notify(self, method, **message):
        body = json.dumps({"jsonrpc": "2.0", "method": method} | message).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def reply_to(self, method, params=None):
        self._count += 1
        self.notify(method, id=self._count, params=params)
        while (message := self._next()).get("id") != self._count:
            pass
        return message

    def uri(self, key):
        return key if key.startswith("untitled:") else (self.folder / key).as_uri()

    def ask(self, method, key, **params):
        params["textDocument"] = {"uri": self.uri(key)}
        reply = self.reply_to(f"textDocument/{method}", params)
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, key, text=None):
        text = (self.folder / key).read_text("utf-8") if text is None else text
        document = {"uri": self.uri(key), "languageId": "wireplay-graph", "version": 1}
        self.notify("textDocument/didOpen", params={"textDocument": document | {"text": text}})

    def change(self, key, text):
        document = {"uri": self.uri(key), "version": 2}
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.notify("textDocument/didChange", params=params)

    def close(self, key):
        self.notify("textDocument/didClose", params={"textDocument": {"uri": self.uri(key)}})

    def problems(self, key, count):
        """Waits until a file has that many."""
        while len(self.diagnostics.get(self.uri(key), [None] * 99)) != count:
            self._next()
        return self.diagnostics[self.uri(key)]


@contextmanager
def language_server(folder, trusted, errors=None, workspace=None):
    command = [sys.executable, "-m", "wireplay", "lsp"]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
    with subprocess.Popen(command, env=environment(), **streams) as process:
        try:
            client = Client(process, folder)
            edits = {"documentChanges": True, "resourceOperations": ["rename"]}
            params = {"processId": None, "capabilities": {"workspace": {"workspaceEdit": edits}}}
            params["rootUri"] = (workspace or folder).as_uri()
            params["initializationOptions"] = {"trusted": trusted}
            client.capabilities = client.reply_to("initialize", params)["result"]["capabilities"]
            client.notify("initialized", params={})
            yield client
            client.reply_to("shutdown")
            client.notify("exit")
            assert process.wait(30) == 0
        finally:
            process.kill()
