"""What `check` accepts plays, and what it refuses gets a located message.

For a longer search, set WIREPLAY_FUZZ to the number of seeds.
"""

import os
import random
import re
from pathlib import Path

import pytest

from support.ordeal import faults_in
from support.syntax_samples import mutated

GAME = Path(__file__).parent.parent / "fixtures" / "format-1" / "game"
FILES = {file.name: file.read_text("utf-8") for file in sorted(GAME.glob("*.*"))}
TARGETS = ["everything.graph", "main.scene"] * 3 + ["foe.prefab", "tools.graph", "game.toml"]
TOKEN = re.compile(r'"[^"\n]*"|\w+\([^()\n]*\)|[\w.]+|[-+*/<=]+')
WORDS = """[] {} none _ 0 -1 1e999 -1e308 99999999999999999999 "" "." ".." "/" ":" "\\n" "{" true
self ref() ref("") ref(":") ref("..") ref(1) ref("Boss:Tally") graph() graph("") graph(1) [none]
[[1]] {1:2} {[]:1} {none:none} [ref(".")] vec2() vec2("a",1) vec2(1e999,0) color() color(9,9,9)
color("#") Wave() Wave(Wave(1)) Mode.Nope Mode "foe.prefab" "main.scene" "foe.graph" "foe.graph:"
"tools.graph:split" "everything.graph" "parts.py" "game.toml" Script Sprite Body Collider TileMap
Animator Button Row Networked Component graph enabled on_component_update on_component_destroy
__class__ _life name scene game_object parent lambda None"""


def damaged(text, dice):
    tokens, lines = list(TOKEN.finditer(text)), text.split("\n")
    way, (one, other) = dice.random(), dice.choices(range(len(lines)), k=2)
    if way < 0.1:
        return mutated(text, dice).encode(errors="surrogatepass")
    if way < 0.3:
        lines.insert(one, lines[other] if way < 0.2 else lines.pop(other))
        return "\n".join(lines)
    token = dice.choice(tokens)
    word = dice.choice(WORDS.split()) if way < 0.8 else dice.choice(tokens)[0]
    return text[: token.start()] + word + text[token.end() :]


@pytest.mark.parametrize("seed", range(int(os.environ.get("WIREPLAY_FUZZ", 1))))
@pytest.mark.slow
def test_a_damaged_project_plays_or_is_refused(seed):
    dice, cases = random.Random(seed), {}
    for number in range(150):
        key = dice.choice(TARGETS)
        cases[number] = {key: damaged(FILES[key], dice)}
    faults = faults_in(cases, shared=FILES)
    assert not faults, "\n".join(f"{fault}\n{change(cases[it])}" for it, fault in faults.items())


def change(case):
    ((key, text),) = case.items()
    lines = (text.decode(errors="replace") if isinstance(text, bytes) else text).split("\n")
    return key, [line for line in lines if line not in FILES[key].split("\n")]
