"""The keywords: what each does, and finding them. Some are keywords only where they stand."""

from __future__ import annotations

import keyword
import re
from collections.abc import Iterator

from wireplay_graphs.text.syntax import CONSTANTS, RESERVED

_TOKEN = re.compile(r'#.*|"(?:[^"\\]|\\.)*"?|(?P<word>\w+)')
_NAME_FOLLOWS = re.compile(r'[ \t]+(?:[^\W\d]|")|[ \t]*\{')
_GRAPH_LEADS = {
    *("use", "as", "prop", "var", "global", "const", "enum", "record", "event", "on", "state"),
    *("sync", "server", "client", "start", "branch", "to"),
}
_SCENE_LEADS = {"scene", "object", "from"}

# By where a keyword may stand: an example of each, and what it does.
DECLARATIONS = {
    "on": ("on update { }", "A root: it runs at a callback, an event or a component's hook."),
    "func": ("func f(a: int) -> float { }", "A subgraph. It may wait and recurse."),
    "prop": ("prop speed: float = 240", "A value that a scene, a prefab or `spawn` may set."),
    "var": ("var hits = 0", "A value for each component."),
    "const": ("const GRAVITY = 980", "A constant."),
    "global": ("global score = 0", "One value for the game. It outlasts scene changes."),
    "event": ("event scored(side: int)", "Something to `emit`, which `on` roots hear."),
    "state": ("state Idle { }", "Its roots run only while it is the current state."),
    "enum": ("enum Mode { Easy, Hard }", "A type with named choices."),
    "record": ("record Hit { power: int }", "A value with fields."),
    "use": ('use "enemy.graph" as Enemy', "Gives access to another graph."),
    "sync": ("sync var hits = 0", "In multiplayer, this var, global or event reaches clients."),
    "server": ("server on update { }", "In multiplayer, this root runs only on the server."),
    "client": ("client on update { }", "In multiplayer, this root runs only on clients."),
}
STATEMENTS = {
    "if": ("if a < b { } else { }", "Branches on a bool."),
    "else": ("if a < b { } else { }", "Runs when nothing above it did."),
    "let": ("let x = value", "Evaluates a value here, into a local."),
    "for": ("for item in items { }", "Walks a range, a list, a map, a grid or a string."),
    "while": ("while a < b { }", "Repeats while a condition holds."),
    "switch": ("switch(n) { 1 { } else { } }", "Branches on a number, string, bool or enum."),
    "return": ("return value", "Ends this root or func."),
    "break": ("break", "Leaves the loop."),
    "continue": ("continue", "Goes on with the loop's next turn."),
    "emit": ("emit hurt(3) to other", "Sends an event to the whole scene, or to one object."),
    "goto": ("goto Chase", "Changes state, and ends this run."),
    "start": ("start blink()", "Runs a func on its own, and goes on at its first wait."),
    "fork": ("fork { branch { } }", "Starts each branch, and goes on when all have ended."),
    "node": ("node d = value", "Names an expression, which each reader evaluates anew."),
    "loose": ("loose { }", "Holds nodes that no signal reaches. They never run."),
}
VALUES = {
    "true": ("true: bool", ""),
    "false": ("false: bool", ""),
    "none": ("none", "No object, component or file."),
    "not": ("not value", "True for false."),
}
IN_SCENES = {
    "object": ('object Boss from "enemy.prefab" { }', "An object, perhaps a copy of a prefab."),
    "scene": ("scene { gravity = vec2(0, 900) }", "The settings of this scene."),
    "ref": ('ref("Court/Paddle")', "An object of this file, or one of its components."),
}


def marked_words(line: str, is_graph: bool) -> Iterator[tuple[int, str, bool]]:
    """The column and text of each keyword, and with False of each that is only Python's."""
    reserved, leads = (RESERVED, _GRAPH_LEADS) if is_graph else (CONSTANTS, _SCENE_LEADS)
    calls, previous = ("switch",) if is_graph else ("ref", "tr", "graph"), ""
    for token in _TOKEN.finditer(line):
        if word := token["word"]:
            before = line[: token.start()].rstrip()[-1:]
            is_name = previous in ("on", "object", "state") or before in (":", ">")
            leads_in = word in leads and not is_name and _NAME_FOLLOWS.match(line, token.end())
            is_called = word in calls and line.startswith("(", token.end())
            is_keyword = before != "." and bool(word in reserved or leads_in or is_called)
            if is_keyword or keyword.iskeyword(word):
                yield token.start(), word, is_keyword
            previous = word if is_keyword else ""
